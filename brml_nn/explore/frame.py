"""The frame that every explorer shares: controls, a picture that follows them, a line of words.

Redrawing a whole figure is too slow to follow a slider. The frame draws the still parts once and
paints only the moving artists over a copy of them.
"""

from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Mapping
from html import escape
from io import BytesIO
from os import PathLike
from typing import IO, Any

import ipywidgets as widgets
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont, ImageOps

from .._core.reports import PLAIN_TEXT
from ..plots.style import CSS_WIDTH, GREY, INK, Picture, pixels, still_bundle
from ..saving import STILL_NOTE, WIDGET_VIEW

DATA_URL = b"data:image/jpeg;base64,"  # a browser shows one sooner than the same bytes as a blob


class Explorer:
    """A picture that follows its controls.

    `draw` takes the controls' values by name, updates the `moving` artists and returns a sentence
    that says what is on screen. All else in the figure, axis limits included, must stay as it is.
    """

    def __init__(
        self,
        figure: Picture,
        controls: Mapping[str, widgets.ValueWidget],
        moving: Iterable[Artist],
        draw: Callable[..., str],
    ) -> None:
        self.figure, self.controls = figure, dict(controls)
        self._moving = sorted(moving, key=Artist.get_zorder)
        self._draw, self._defaults, self._held = draw, self.values, False
        self._canvas = FigureCanvasAgg(figure)

        self._image = widgets.Image(format="url")
        self._image.layout = widgets.Layout(width=f"{CSS_WIDTH}px", max_width="100%")
        self._words = widgets.HTML(layout=widgets.Layout(max_width=f"{CSS_WIDTH}px"))
        panel = widgets.HBox(list(controls.values()))
        panel.layout = widgets.Layout(flex_flow="row wrap", max_width=f"{CSS_WIDTH}px")
        self.widget = widgets.VBox([panel, self._image, self._words]).add_class("brml-explorer")

        self.caption = draw(**self.values)
        self._layout = figure.get_layout_engine()
        self._lay_out()
        for control in self.controls.values():
            control.observe(self._update, "value")

    @property
    def values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    @property
    def picture(self) -> bytes:
        """The frame on screen, as JPEG."""
        return b64decode(bytes(self._image.value).removeprefix(DATA_URL))

    def set(self, **values: Any) -> "Explorer":
        """Move controls by name, and redraw once. Sliders stop at their ends."""
        if unknown := sorted(values.keys() - self.controls.keys()):
            raise ValueError(f"There is no control {unknown}; there are {list(self.controls)}.")
        self._held = True
        try:
            for name, value in values.items():
                self.controls[name].value = value
        finally:
            self._held = False
            self._update()
        return self

    def reset(self) -> "Explorer":
        return self.set(**self._defaults)

    def save(self, file: str | PathLike[str] | IO[bytes], format: str | None = None) -> None:
        """Save the current frame. A file name ending in .png, .svg or .pdf sets the format."""
        self.figure.savefig(file, format=format, dpi=240)

    def resize(self, height: float, dpi: float) -> None:
        """Change the height in inches, and the pixels per inch, as for a projector."""
        self.figure.set(figheight=height, dpi=dpi)
        self._lay_out()

    def _lay_out(self) -> None:
        if self._layout:
            for _ in range(2):  # panels of fixed shape settle only on a second pass
                self._layout.execute(self.figure)
            self.figure.set_layout_engine("none")
        visible = [artist for artist in self._moving if artist.get_visible()]
        for artist in visible:
            artist.set_visible(False)
        self._canvas.draw()
        self._background = self._canvas.copy_from_bbox(self.figure.bbox)
        for artist in visible:
            artist.set_visible(True)
        self._show()

    def _update(self, _: object = None) -> None:
        if self._held:
            return
        try:
            self.caption = self._draw(**self.values)
            self._show()
        except Exception as error:
            # Jupyter hides what a control's handler raises, so say it on the page as well.
            self.caption = f"This picture could not be drawn. {type(error).__name__}: {error}"
            self._say("color:var(--jp-error-color1);font-weight:bold")
            raise

    def _paint(self) -> Image.Image:
        self._canvas.restore_region(self._background)
        for artist in self._moving:
            self.figure.draw_artist(artist)
        return pixels(self.figure)

    def _show(self) -> None:
        jpeg = BytesIO()  # several times quicker to encode than PNG
        self._paint().save(jpeg, "JPEG", quality=90, subsampling=0)
        self._image.value = DATA_URL + b64encode(jpeg.getvalue())
        self._say()

    def _say(self, style: str = "") -> None:
        described = escape(self.figure.description)  # an Image widget has no alt text
        attributes = f'class="brml-caption {PLAIN_TEXT}" role="status" title="{described}"'
        self._words.value = (
            f'<div {attributes} style="line-height:1.4;{style}">{escape(self.caption)}</div>'
        )

    def __repr__(self) -> str:
        return f"Explorer: {self.figure.description}\n{self.caption}\n{STILL_NOTE}"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """The live widget, and a still for wherever there is no kernel."""
        data, metadata = still_bundle(_captioned(self._paint(), self.caption), repr(self))
        view = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
        return data | {WIDGET_VIEW: view}, metadata


def _captioned(image: Image.Image, caption: str) -> Image.Image:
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
