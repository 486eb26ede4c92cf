"""The data for the one explorer that computes in the browser: static/pad.js."""

import json
from base64 import b64encode
from zlib import compress

import numpy as np

from ...datasets import load_nndata
from ...explore import draw_digit, pad
from ...explore.controls import stops
from .recording import describe


def script() -> str:
    x, labels, *_ = load_nndata()
    explorer = draw_digit()
    controls = {name: c for name, c in explorer.controls.items() if name != "digits"}
    data = {
        "images": b64encode(compress(x.astype(np.uint8).tobytes(), 9)).decode(),
        "labels": labels.tolist(),
        "shape": {name: getattr(pad, name) for name in ("SIDE", "BOX", "PEN", "MIDDLE")},
        "drawings": {name: [s.tolist() for s in strokes] for name, strokes in pad.DRAWINGS.items()},
        "controls": {name: describe(c, stops(c)) for name, c in controls.items()},
    }
    explorer.close()
    return f"pad({json.dumps(data)});\n"
