"""What every explorer has: controls, a picture that follows them, and a caption.

Redrawing a whole figure is too slow to follow a slider. So the parts that never change are drawn
once, as a background. Each new frame paints only the moving artists over a copy of it.
"""

from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from html import escape
from io import BytesIO
from os import PathLike
from typing import IO, Any, NoReturn

import ipywidgets as widgets
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont, ImageOps

from ..._core.reports import PLAIN_TEXT
from ...plots import phone_layout
from ...plots.settings import under_defaults
from ...plots.style import CSS_WIDTH, GREY, INK, Picture, pixels, still_bundle
from ...saving import STILL_NOTE, WIDGET_VIEW
from ..controls import stops
from .gestures import Draw, Gesture
from .lifetime import close_with_cell, widget_parts
from .slider_box import SLIDERS, slider_with_box
from .touch import Touch, view_of

DATA_URL = b"data:image/jpeg;base64,"  # a browser shows one sooner than the same bytes as a blob


class Explorer:
    """A picture that follows its controls.

    `draw` takes the controls' values by name, updates the `moving` artists and returns a sentence
    that says what is on screen. All else in the figure, axis limits included, must stay as it is.
    """

    @under_defaults
    def __init__(
        self,
        figure: Picture,
        controls: Mapping[str, widgets.ValueWidget],
        moving: Iterable[Artist],
        draw: Callable[..., str],
        gestures: Iterable[Gesture] = (),
    ) -> None:
        self.figure, self.controls = figure, dict(controls)
        self.moving = sorted(moving, key=Artist.get_zorder)
        self._draw, self._defaults = draw, self.values
        self._paused = False  # while several controls are being moved at once
        self._gestures = list(gestures)
        self._stroke: list[list[float]] = []
        self._canvas = FigureCanvasAgg(figure)
        self.caption = draw(**self.values)

        self._touch = Touch()
        self._touch.on_msg(self._on_message)
        wide = {"max_width": f"{CSS_WIDTH}px"}
        self._image = widgets.Image(
            format="url", layout={"width": f"{CSS_WIDTH}px", "max_width": "100%"}
        )
        self._caption_box = widgets.HTML(layout=wide)
        panel = widgets.HBox(self._control_widgets(), layout=wide | {"flex_flow": "row wrap"})
        self.widget = widgets.VBox(
            [panel, self._image, self._touch.hidden_holder(), self._caption_box]
        )
        self.widget.add_class("brml-explorer")

        self._layout = figure.get_layout_engine()
        self._lay_out()
        for control in self.controls.values():
            control.observe(self._update, "value")
        close_with_cell(self.close)

    @property
    def values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    @property
    def named(self) -> dict[str, list[Any]]:
        """For each control, the stops that the web edition must keep if it has to drop some.

        They are a slider's two ends, its opening value and its named values, and all of a menu's.
        """
        kept = {}
        for name, control in self.controls.items():
            every = stops(control)
            named = {every[0], every[-1], self._defaults[name], *getattr(control, "named", every)}
            kept[name] = [stop for stop in every if stop in named]
        return kept

    @property
    def gestures(self) -> list[dict[str, Any]]:
        """What the pointer does where, as plain data."""
        return [gesture.data() for gesture in self._gestures]

    @property
    def picture(self) -> bytes:
        """The frame on screen, as JPEG."""
        return b64decode(bytes(self._image.value).removeprefix(DATA_URL))

    def set(self, **values: Any) -> "Explorer":
        """Move controls by name, and redraw once. Sliders stop at their ends."""
        if unknown := sorted(values.keys() - self.controls.keys()):
            raise ValueError(f"There is no control {unknown}; there are {list(self.controls)}.")
        with self._redraw_once():
            for name, value in values.items():
                self.controls[name].value = value
        return self

    @under_defaults
    def pose(self, **values: Any) -> str:
        """Update the moving artists for these values, without painting. Returns the caption."""
        return self._draw(**self.values | values)

    def reset(self) -> "Explorer":
        return self.set(**self._defaults)

    def save(self, file: str | PathLike[str] | IO[bytes], format: str | None = None) -> None:
        """Save the current frame. A file name ending in .png, .svg or .pdf sets the format."""
        self.figure.savefig(file, format=format, dpi=240)

    @under_defaults
    def resize(self, height: float, dpi: float) -> None:
        """Change the height in inches, and the pixels per inch, as for a projector."""
        self.figure.set(figheight=height, dpi=dpi)
        self._lay_out()

    @under_defaults
    def narrow(self) -> None:
        """Stack the panels to suit a phone. This cannot be undone."""
        phone_layout.narrow(self.figure, phone_layout.UNDER_SLIDERS)
        self._layout = None
        self._lay_out()

    def backdrop(self) -> Image.Image:
        """The picture without the parts that move."""
        self._canvas.restore_region(self._background)
        bare = pixels(self.figure)
        self._paint()
        return bare

    def close(self) -> None:
        """Take the explorer off the page and free its memory. It cannot be used again."""
        if vars(self):
            for widget in (self.widget, self._touch, *self.controls.values()):
                for part in widget_parts(widget):
                    part.close()
            vars(self).clear()

    def __getattr__(self, name: str) -> NoReturn:
        closed = "This explorer was closed, or its cell was run again. Make a new one."
        raise AttributeError(f"An explorer has no {name!r}." if vars(self) else closed)

    def _control_widgets(self) -> list[widgets.Widget]:
        shown = [
            slider_with_box(control, self._warn) if isinstance(control, SLIDERS) else control
            for control in self.controls.values()
        ]
        for pad in self._gestures:
            if isinstance(pad, Draw):
                shown.append(widgets.Button(description="Clear"))
                shown[-1].on_click(partial(self._clear, pad))
        return shown

    def _clear(self, pad: Draw, _: object) -> None:
        with self._redraw_once():
            pad.keep([], self.controls)

    def _on_message(self, _: object, events: list[list[Any]], __: object = None) -> None:
        """Follow all that the pointer did since the last frame, and draw only where it ended."""
        try:
            with self._redraw_once():
                for i, (number, phase, *place) in enumerate(events, 1):
                    self._stroke = [place] if phase == "down" else [*self._stroke, place]
                    is_last = i == len(events)
                    if phase != "move" or is_last:
                        stroke = np.array(self._stroke, dtype=np.float64)
                        self._gestures[number].follow(stroke, self.controls, phase == "up")
        finally:
            self._touch.send("ready")

    @contextmanager
    def _redraw_once(self) -> Iterator[None]:
        self._paused = True
        try:
            yield
        finally:
            self._paused = False
            self._update()

    def _lay_out(self) -> None:
        if self._layout:
            for _ in range(2):  # panels of fixed shape settle only on a second pass
                self._layout.execute(self.figure)
            self.figure.set_layout_engine("none")
        visible = [artist for artist in self.moving if artist.get_visible()]
        for artist in visible:
            artist.set_visible(False)
        self._canvas.draw()
        self._background = self._canvas.copy_from_bbox(self.figure.bbox)
        for artist in visible:
            artist.set_visible(True)
        self._touch.gestures = self.gestures
        self._show()

    @under_defaults
    def _update(self, _: object = None) -> None:
        if self._paused:
            return
        try:
            self.caption = self._draw(**self.values)
            self._show()
        except Exception as error:
            # Jupyter hides what a control's handler raises, so say it on the page as well.
            self.caption = f"This picture could not be drawn. {type(error).__name__}: {error}"
            self._warn(self.caption)
            raise

    @under_defaults
    def _paint(self) -> Image.Image:
        self._canvas.restore_region(self._background)
        for artist in self.moving:
            self.figure.draw_artist(artist)
        return pixels(self.figure)

    def _show(self) -> None:
        jpeg = BytesIO()  # several times quicker to encode than PNG
        self._paint().save(jpeg, "JPEG", quality=90, subsampling=0)
        self._image.value = DATA_URL + b64encode(jpeg.getvalue())
        self._show_caption(self.caption)

    def _warn(self, words: str) -> None:
        self._show_caption(words, "color:var(--jp-error-color1,#b00);font-weight:bold")

    def _show_caption(self, words: str, style: str = "") -> None:
        described = escape(self.figure.description)  # touch.js makes the alt text from this
        attributes = f'class="brml-caption {PLAIN_TEXT}" role="status" title="{described}"'
        self._caption_box.value = (
            f'<div {attributes} style="line-height:1.4;{style}">{escape(words)}</div>'
        )

    def __repr__(self) -> str:
        if not vars(self):
            return "A closed explorer."
        return f"Explorer: {self.figure.description}\n{self.caption}\n{STILL_NOTE}"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """The live widget, and a still for wherever there is no kernel."""
        if not vars(self):
            return {"text/plain": repr(self)}, {}
        data, metadata = still_bundle(_with_caption(self._paint(), self.caption), repr(self))
        return data | {WIDGET_VIEW: view_of(self.widget)}, metadata


def _with_caption(image: Image.Image, caption: str) -> Image.Image:
    size, leading, margin = 17, 24, 12
    font = ImageFont.truetype(findfont("DejaVu Sans"), size)
    lines = [""]
    for word in caption.split():
        if font.getlength(lines[-1] + word) > image.width - 2 * margin:
            lines.append("")
        lines[-1] += word + " "
    page = ImageOps.expand(image, (0, 0, 0, leading * (len(lines) + 1) + margin), "white")
    pen = ImageDraw.Draw(page)
    for i, line in enumerate([*lines, STILL_NOTE]):
        colour = INK if i < len(lines) else GREY
        pen.text((margin, image.height + 4 + i * leading), line, colour, font)
    return page
