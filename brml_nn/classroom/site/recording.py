"""An explorer as files: two stills, and scripts that hold each setting's shapes and caption."""

import json
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from io import BytesIO
from itertools import product
from pathlib import Path
from typing import Any
from zlib import compress

import ipywidgets as widgets
from matplotlib.axes import Axes
from PIL import Image

from ...explore.controls import stops
from ...explore.frame.explorer import Explorer
from ...explore.frame.gestures import region
from ...explore.frame.slider_box import SLIDERS, printed
from ...plots import phone_layout
from ...plots.settings import under_defaults
from ...plots.style import pixels
from .computed import COMPUTED
from .thinning import thin
from .tracing import Tracer

NEVER_THINNED = ("sigma2", "k")  # these controls keep every stop, whatever that costs
SUMMARY = "summary.json"
# Characters in a script: few enough that a stall can be told from a slow network.
PART_LENGTH = 150_000


@dataclass(frozen=True)
class Recording:
    """What a page needs to show the opening picture and the controls, before the rest has come."""

    name: str
    description: str
    caption: str
    controls: dict[str, dict[str, Any]]
    sizes: dict[str, tuple[int, int]]  # of the wide still and the narrow one
    parts: int  # the number of scripts that hold the frames
    thinned: bool  # some sliders have lost stops


class Store(bytearray):
    """Several files, stored one after another."""

    def add(self, file: bytes) -> list[int]:
        """Returns where the file starts and ends."""
        self.extend(file)
        return [len(self) - len(file), len(self)]


def describe_control(control: widgets.ValueWidget, values: Sequence[Any]) -> dict[str, Any]:
    """A control with these stops, as controls.js takes it."""
    if isinstance(control, SLIDERS):
        kind, words = "slider", list(map(printed, values))
    elif isinstance(control, widgets.Checkbox):
        kind, words = "switch", ["off", "on"]
    else:
        kind = "menu"
        words = [str(item[0] if isinstance(item, tuple) else item) for item in control.options]
    return {
        "kind": kind,
        "label": control.description,
        "values": words if kind == "menu" else list(values),
        "words": words,
        "start": values.index(control.value),
    }


@under_defaults
def record(
    explorer: Explorer, folder: Path, max_frames: int, starts: Sequence[Mapping[str, Any]] = ()
) -> None:
    """Write an explorer to an empty folder. This leaves its figure laid out for a phone.

    A frame is one setting of all the controls. Beyond `max_frames` of them, sliders other than σ²
    and k lose stops, though none that a lesson names or that is among the settings `starts`. An
    explorer that the browser computes needs only its opening frame.
    """
    all_stops, required = _stops(explorer, starts)
    browser_data = COMPUTED.get(folder.name)
    if browser_data:
        kept, settings = all_stops, [explorer.values]
    else:
        chosen = thin([len(values) for values in all_stops.values()], required, max_frames)
        kept = {
            name: [values[i] for i in indices]
            for (name, values), indices in zip(all_stops.items(), chosen, strict=True)
        }
        settings = [dict(zip(kept, values, strict=True)) for values in product(*kept.values())]

    store = Store()
    tracer = Tracer(store.add)
    scene = _trace_frames(explorer, tracer, settings)
    scene["computed"] = browser_data and {"name": folder.name, **browser_data(store.add)}

    explorer.set()  # draws the opening setting again
    explorer.resize(explorer.figure.get_figheight(), phone_layout.DPI)
    wide = _layout(explorer, tracer.panels, kept, store, folder / "wide.webp")
    explorer.narrow()
    narrow = _layout(explorer, tracer.panels, kept, store, folder / "narrow.webp")
    scene["layouts"] = {"wide": wide, "narrow": narrow}

    recording = Recording(
        name=folder.name,
        description=explorer.figure.description,
        caption=explorer.caption,
        controls={name: describe_control(explorer.controls[name], kept[name]) for name in kept},
        sizes={"wide": wide["size"], "narrow": narrow["size"]},
        parts=_write_scripts(scene, store, folder),
        thinned=kept != all_stops,
    )
    (folder / SUMMARY).write_text(json.dumps(asdict(recording)), encoding="utf-8")


def read_recordings(site: Path) -> dict[str, Recording]:
    """The summary that `record` left in each of the site's explorers, by name."""
    summaries = sorted(site.glob(f"explorers/*/{SUMMARY}"))
    return {file.parent.name: Recording(**json.loads(file.read_bytes())) for file in summaries}


def _trace_frames(
    explorer: Explorer, tracer: Tracer, settings: Sequence[Mapping[str, Any]]
) -> dict[str, Any]:
    # Most artists depend on only some of the controls, so each distinct drawing is kept once.
    drawing_numbers: dict[str, int] = {}
    captions, frames = [], []
    for setting in settings:
        captions.append(explorer.pose(**setting))
        drawings = [json.dumps(tracer.trace(artist)) for artist in explorer.moving]
        frames.append([drawing_numbers.setdefault(d, len(drawing_numbers)) for d in drawings])
    return {
        "drawings": [json.loads(drawing) for drawing in drawing_numbers],
        "frames": frames,
        "captions": captions,
        "limits": [[ax.get_xlim(), ax.get_ylim()[::-1]] for ax in tracer.panels],
    }


def _write_scripts(scene: Mapping[str, Any], store: Store, folder: Path) -> int:
    """A page that is opened from a folder can load data only as scripts. Returns their number."""
    content = json.dumps(scene, separators=(",", ":")).encode() + b"\n" + store
    text = b64encode(compress(content)).decode()
    parts = [text[start : start + PART_LENGTH] for start in range(0, len(text), PART_LENGTH)]
    for number, part in enumerate(parts):
        script = f'document.currentScript.part = "{part}";\n'
        (folder / f"{number}.js").write_text(script, encoding="utf-8")
    return len(parts)


def _stops(
    explorer: Explorer, starts: Sequence[Mapping[str, Any]]
) -> tuple[dict[str, list[Any]], list[list[int]]]:
    """Each control's stops, and the indices among them of those that thinning must keep."""
    all_stops, required = {}, []
    for name, control in explorer.controls.items():
        wanted = [*explorer.named[name], *(start[name] for start in starts if name in start)]
        values = stops(control)
        if isinstance(control, SLIDERS):  # one stop for each number as it is printed
            by_text = {printed(float(value)): value for value in [*values, *wanted, control.value]}
            values = sorted(by_text.values())
        all_stops[name] = values
        required.append([i for i, v in enumerate(values) if name in NEVER_THINNED or v in wanted])
    return all_stops, required


def _layout(
    explorer: Explorer,
    panels: Sequence[Axes],
    kept: Mapping[str, Sequence[Any]],
    store: Store,
    still: Path,
) -> dict[str, Any]:
    """Where the panels and gestures now are, and what lies behind the shapes."""
    picture = pixels(explorer.figure)
    still.write_bytes(webp(picture))
    gestures = explorer.gestures
    for gesture in gestures:
        if gesture["kind"] == "pick":  # it has a dot for each stop, and some stops may be gone
            control = gesture["control"]
            dots = dict(zip(stops(explorer.controls[control]), gesture["places"], strict=True))
            gesture["places"] = [dots[value] for value in kept[control]]
    return {
        "size": picture.size,
        "point": explorer.figure.dpi / 72,
        "backdrop": store.add(webp(explorer.backdrop())),
        "panels": list(map(region, panels)),
        "gestures": gestures,
    }


def webp(picture: Image.Image) -> bytes:
    picture.save(file := BytesIO(), "WEBP", quality=80)
    return file.getvalue()
