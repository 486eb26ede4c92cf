"""A lecture as a widget. The browser changes screens by itself; the kernel draws and saves."""

from base64 import b64encode
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from .screen import Screen

FORMATS = {"png": "image/png", "svg": "image/svg+xml", "pdf": "application/pdf"}


def _read(*names: str) -> str:
    return "\n".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in names)


class _Frame(anywidget.AnyWidget):
    _esm = _read("deck.js", "live.js")
    _css = _read("deck.css", "live.css")
    screens: traitlets.List[dict[str, str]] = traitlets.List().tag(sync=True)


class Deck:
    def __init__(self, screens: Sequence[Screen]) -> None:
        self.screens, self.place = screens, 0
        # All are made now, so that no screen keeps the room waiting.
        self.explorers = [screen.open() for screen in screens]
        self._links = widgets.HTML().add_class("links")
        for explorer in self.explorers:
            for control in explorer.controls.values():
                control.observe(self._withdraw_links, "value")
        self._frame = _Frame(screens=[screen.words() for screen in screens]).add_class("frame")
        self._frame.on_msg(self._on_message)
        equations = widgets.Box([widgets.HTMLMath(screen.formula()) for screen in screens])
        stage = widgets.Box([explorer.widget for explorer in self.explorers])
        parts = [self._frame, equations.add_class("equations"), stage.add_class("stage")]
        self.widget = widgets.Box([*parts, self._links]).add_class("brml-deck")

    def offer_links(self) -> None:
        links = []
        for suffix, kind in FORMATS.items():
            self.explorers[self.place].save(file := BytesIO(), suffix)
            address = f"data:{kind};base64,{b64encode(file.getvalue()).decode()}"
            name = f"{self.screens[self.place].explorer.__name__}.{suffix}"
            links.append(f'<a download="{name}" href="{address}">{suffix.upper()}</a>')
        self._links.value = " ".join(links)

    def _on_message(self, _: object, message: dict[str, Any], buffers: object) -> None:
        if "place" in message:
            self.place = message["place"]
            self._withdraw_links()
        elif message["ask"] == "reset":
            self.explorers[self.place].reset().set(**self.screens[self.place].start)
        elif message["ask"] == "save":
            self.offer_links()
        else:
            self._frame.send({})  # a sign of life

    def _withdraw_links(self, _: object = None) -> None:
        """They hold the frame as it was when Save was clicked."""
        self._links.value = ""
