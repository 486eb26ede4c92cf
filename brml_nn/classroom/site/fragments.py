"""The HTML that Sphinx does not write: an explorer, and the pages that hold only explorers."""

import json
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from ..._core.reports import PLAIN_TEXT
from .recording import Recording

PLAYER = [
    "numbers.js",
    "pointer.js",
    "finger.js",
    "controls.js",
    "paint.js",
    "maps.js",
    "pad.js",
    "loading.js",
    "player.js",
]
MATHJAX = "tex-svg-full.js"  # one file, which needs no fonts
# Its menu would load files from elsewhere.
MATHJAX_SETTINGS = {"options": {"enableMenu": False}, "svg": {"scale": 0.92}}
PAD = "draw_digit"
ALL_DIGITS = {"digits": "all ten"}  # how the front page sets the pad


def explorer(recording: Recording, root: str, start: Mapping[str, Any] | None = None) -> str:
    """`root` leads from the page to the top of the site. `start` moves some of its controls."""
    folder = f"{root}explorers/{recording.name}"
    # The recording's caption is that of its own opening setting, so another start shows none yet.
    words = "" if start else escape(recording.caption)
    wide, narrow = (
        f'"{folder}/{layout}.webp" width="{width}" height="{height}"'
        for layout, (width, height) in recording.sizes.items()
    )
    given = {
        "folder": folder,
        "parts": recording.parts,
        "description": recording.description,
        "controls": recording.controls,
        "start": start or {},
    }
    argument = json.dumps(given).replace("<", r"\u003c")  # or a label could end the script
    kind = "brml-pad" if recording.name == PAD else ""
    return (
        f'<div class="brml-explorer {kind} {PLAIN_TEXT}"><div class="brml-picture"><picture>'
        f'<source media="screen and (max-width: 640px)" srcset={narrow}>'
        f'<img src={wide} alt="{escape(recording.description)} {words}"></picture></div>'
        f'<div class="brml-caption" role="status">{words}</div>'
        f"<script>play({argument})</script></div>"
    )


def _note(recording: Recording, link: str) -> str:
    fewer = "Sliders other than σ² and k have fewer stops here than in the notebook. "
    return f'<p class="brml-note">{fewer if recording.thinned else ""}{link}</p>'


def in_lesson(recording: Recording, start: Mapping[str, Any]) -> str:
    link = f'<a href="../explorers/{recording.name}/index.html">Open it alone</a>'
    return explorer(recording, "../", start) + _note(recording, link)


def alone(
    recording: Recording, root: str = "../../", start: Mapping[str, Any] | None = None
) -> str:
    link = f'<a class="brml-home" href="{root}index.html" target="_top">To the course</a>'
    body = explorer(recording, root, start) + _note(recording, link)
    return _page(recording.description, root, f'<main class="brml-alone">{body}</main>')


def lecture(captured: Mapping[str, Any], recordings: Mapping[str, Recording]) -> str:
    """The page of a lecture, from what `Capture.record_lecture` reported."""
    screens = captured["screens"]
    equations = "".join(f"<div>{screen['formula']}</div>" for screen in screens)
    stage = "".join(explorer(recordings[screen["name"]], "", screen["start"]) for screen in screens)
    words = escape(json.dumps([screen["words"] for screen in screens]))
    body = (
        f'<main class="brml-deck"><div class="frame" data-screens="{words}"></div>'
        f'<div class="equations">{equations}</div><div class="stage">{stage}</div></main>'
        f"<script>MathJax = {json.dumps(MATHJAX_SETTINGS)}</script>"
    )
    return _page(captured["title"], "", body, ["deck.css"], ["deck.js", "lecture.js", MATHJAX])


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
