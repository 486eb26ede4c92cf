"""The HTML that Sphinx does not write: an explorer, the pad, and the pages that hold only those."""

import json
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from ..._core.reports import PLAIN_TEXT
from ..lectures.screens import Screen
from .recording import Recording

PLAYER = ["pointer.js", "controls.js", "player.js", "pad.js"]
MATHJAX = "tex-svg-full.js"  # one file, which needs no fonts
# Its menu would load files from elsewhere.
MATHJAX_SETTINGS = {"options": {"enableMenu": False}, "svg": {"scale": 0.92}}
PAD = "draw_digit"


def explorer(recording: Recording, root: str, start: Mapping[str, Any] | None = None) -> str:
    """`root` leads from the page to the top of the site."""
    folder, (width, height) = f"{root}explorers/{recording.name}", recording.size
    return (
        f'<div class="brml-explorer {PLAIN_TEXT}" data-start="{escape(json.dumps(start or {}))}">'
        f'<div class="brml-picture"><img src="{folder}/{recording.frame}.webp" width="{width}" '
        f'height="{height}" alt="{escape(f"{recording.description} {recording.caption}")}"></div>'
        f'<div class="brml-caption" role="status">{escape(recording.caption)}</div>'
        f'<script src="{folder}/recording.js"></script></div>'
    )


def limits(recording: Recording, root: str) -> str:
    """What the recording lacks."""
    said = []
    if "draw" in recording.gestures:
        pad = f'<a href="{root}index.html" target="_blank">the front page</a>'
        said.append(f"These drawings are prepared cases. Draw your own on {pad}.")
    if "edit" in recording.gestures:
        said.append("These are prepared cases. To change the points, run the notebook.")
    if recording.thinned:
        snaps = ", and the pointer goes to the nearest" * bool(
            recording.gestures & {"drag", "pick"}
        )
        said.append(f"The sliders have fewer stops here than in the notebook{snaps}.")
    return " ".join(said)


def in_lesson(recording: Recording) -> str:
    """Its limits come first, since the prose above may ask for what it cannot do."""
    own_page = f'<a href="../explorers/{recording.name}/index.html">'
    if recording.name == PAD:
        note = f"This pad knows fives and nines. {own_page}Try all ten, on prepared drawings</a>"
        return f'<p class="brml-note">{note}</p>{pad("../")}'
    note = f"{limits(recording, '../')} {own_page}Open it alone</a>"
    return f'<p class="brml-note">{note}</p>{explorer(recording, "../")}'


def pad(root: str) -> str:
    return f'<div class="brml-explorer brml-pad"><script src="{root}pad/data.js"></script></div>'


def alone(recording: Recording) -> str:
    note = f'<p class="brml-note">{limits(recording, "../../")}</p>'
    body = f'<main class="brml-alone">{explorer(recording, "../../")}{note}</main>'
    return _page(recording.description, "../../", body)


def pad_alone() -> str:
    return _page("Draw a digit", "../", f"<main>{pad('../')}</main>")


def lecture(number: int, screens: Sequence[Screen], recordings: Mapping[str, Recording]) -> str:
    equations = "".join(f"<div>{screen.formula()}</div>" for screen in screens)
    stage = "".join(
        pad("") if name == PAD else explorer(recordings[name], "", screen.start)
        for screen in screens
        for name in [screen.explorer.__name__]
    )
    words = escape(json.dumps([screen.words() for screen in screens]))
    body = (
        f'<main class="brml-deck"><div class="frame" data-screens="{words}"></div>'
        f'<div class="equations">{equations}</div><div class="stage">{stage}</div></main>'
        f"<script>MathJax = {json.dumps(MATHJAX_SETTINGS)}</script>"
    )
    title = f"Nearest neighbours, lecture {number}"
    return _page(title, "", body, ["deck.css"], ["deck.js", "lecture.js", MATHJAX])


def _page(
    title: str, root: str, body: str, styles: Sequence[str] = (), scripts: Sequence[str] = ()
) -> str:
    head = [f'<link rel="stylesheet" href="{root}_static/{s}">' for s in ["player.css", *styles]]
    head += [f'<script src="{root}_static/{name}"></script>' for name in PLAYER]
    head += [f'<script defer src="{root}_static/{name}"></script>' for name in scripts]
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<link rel="icon" href="data:,"><title>{escape(title)}</title>{"".join(head)}</head>\n'
        f'<body class="brml-plain">{body}</body></html>\n'
    )
