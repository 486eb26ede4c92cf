"""What matplotlib would draw for an artist, as plain data that static/paint.js draws instead.

A position is measured across and down its panel, whose sides are `PANEL_UNITS` long. A size is in
points. So the same shapes suit the wide picture and the phone's, whose panels differ.
"""

from collections.abc import Callable, Sequence
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.collections import PathCollection
from matplotlib.colors import to_hex
from matplotlib.font_manager import FontProperties
from matplotlib.image import AxesImage
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D, Bbox, BboxTransform, Transform
from PIL import Image

PANEL_UNITS = 4000  # along each side of a panel
MARKER_UNITS = 20  # to a point, in a marker's outline
ON_PANEL = Bbox([[0, PANEL_UNITS], [PANEL_UNITS, 0]])

Shape = dict[str, Any]


class Tracer(RendererBase):
    """A matplotlib renderer that records shapes, and paints nothing.

    `store_file` stores an image file, and returns a reference to it.
    """

    def __init__(self, store_file: Callable[[bytes], object]) -> None:
        super().__init__()
        self.panels: list[Axes] = []
        self._store_file = store_file
        self._files: dict[tuple[object, int], object] = {}

    def trace(self, artist: Artist) -> list[Shape]:
        assert isinstance(artist.axes, Axes), "A moving artist must belong to a panel."
        if artist.axes not in self.panels:
            self.panels.append(artist.axes)
        if not artist.get_visible():
            return []
        self._artist, self._box = artist, artist.axes.bbox.frozen()
        self._to_panel = BboxTransform(self._box, ON_PANEL).frozen()
        self._dpi = artist.axes.figure.dpi
        self._shapes: list[Shape] = []
        if isinstance(artist, AxesImage):
            self._shapes.append(self._image(artist))
        elif isinstance(artist, PathCollection):
            self._shapes.append(self._discs(artist))
        else:
            artist.draw(self)
        owner = {"panel": self.panels.index(artist.axes), "name": artist.get_gid()}
        shapes = [owner | shape for shape in self._shapes]
        return [{k: v for k, v in shape.items() if v is not None} for shape in shapes]

    def points_to_pixels(self, points: Any) -> Any:
        return points * self._dpi / 72

    def flipy(self) -> bool:
        return False

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self._artist.figure.bbox.size

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        # A line, unlike a filled shape, can be simplified, and cut off far outside its panel.
        is_line = rgbFace is None
        clip_box = self._box.expanded(3, 3).extents if is_line else None
        cleaned = path.cleaned(transform, remove_nans=True, clip=clip_box, simplify=is_line)
        self._shapes.append(_style(gc, rgbFace) | {"path": _outline(cleaned, self._to_panel)})

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        self._add_markers(gc, marker_path, marker_trans, trans.transform(path.vertices), rgbFace)

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Text | None = None,
    ) -> None:
        text = self._artist
        assert isinstance(text, Text)
        anchor = text.get_transform().transform([text.get_unitless_position()])
        offset = (x, y) - anchor[0]
        if ismath or angle:
            turned = Affine2D().scale(self._dpi / 72).rotate_deg(angle).translate(*offset)
            gc.set_linewidth(0)
            self._add_markers(gc, TextPath((0, 0), s, prop=prop), turned, anchor, gc.get_rgb())
            return
        align = text.get_horizontalalignment()
        width = self.get_text_width_height_descent(s, prop, False)[0]
        offset[0] += width * {"left": 0, "center": 0.5, "right": 1}[align]
        self._shapes.append(
            {
                "text": s,
                "at": self._positions(anchor),
                "offset": np.round(offset * [1, -1] * 72 / self._dpi, 1).tolist(),
                "align": align,
                "size": prop.get_size_in_points(),
                "weight": prop.get_weight(),
                "fill": to_hex(gc.get_rgb(), keep_alpha=True),
            }
        )

    def _add_markers(
        self, gc: GraphicsContextBase, marker: Path, size: Transform, at: np.ndarray, face: Any
    ) -> None:
        scale = MARKER_UNITS * 72 / self._dpi
        outline = _outline(marker.cleaned(size + Affine2D().scale(scale, -scale)), Affine2D())
        self._shapes.append(_style(gc, face) | {"marker": outline, "at": self._positions(at)})

    def _positions(self, pixels: np.ndarray) -> list[list[int]]:
        places = self._to_panel.transform(pixels[np.isfinite(pixels).all(axis=1)])
        return np.rint(places).astype(int).tolist()

    def _discs(self, scatter: PathCollection) -> Shape:
        """A scatter plot of plain, round markers. To trace them one by one would be too slow."""
        scatter.update_scalarmappable()
        centres = scatter.get_offset_transform().transform(scatter.get_offsets())
        radii = np.sqrt(scatter.get_sizes()) / 2
        colours = np.rint(255 * np.asarray(scatter.get_facecolor())).astype(np.uint8)
        return {
            "at": self._positions(centres),
            # As in matplotlib, a list that is shorter than the points repeats.
            "radii": radii.round(1).tolist(),
            "fills": [f"#{colour.tobytes().hex()}" for colour in colours],
            "clip": scatter.get_clip_on(),
        }

    def _image(self, image: AxesImage) -> Shape:
        cells = np.asarray(
            image.to_rgba(np.ma.asarray(image.get_array()), image.get_alpha(), bytes=True)
        )
        smooth = image.get_interpolation() in ("bilinear", "bicubic")
        if (key := (cells.shape, hash(cells.tobytes()))) not in self._files:
            # Shading loses nothing that shows by lossy coding; digits and cells would.
            options = {"quality": 92} if smooth else {"lossless": True, "method": 1, "quality": 30}
            Image.fromarray(cells).save(file := BytesIO(), "WEBP", **options)
            self._files[key] = self._store_file(file.getvalue())
        left, right, bottom, top = image.get_extent()
        first, last = (bottom, top) if image.origin == "lower" else (top, bottom)
        corners = self._positions(image.get_transform().transform([(left, first), (right, last)]))
        clip = image.get_clip_on()
        return {"image": self._files[key], "at": corners, "smooth": smooth, "clip": clip}


def _style(gc: GraphicsContextBase, face: Sequence[float] | None) -> Shape:
    style: Shape = {"clip": gc.get_clip_rectangle() is not None}
    if face is not None:
        alpha = gc.get_alpha() if gc.get_forced_alpha() or len(face) == 3 else face[3]
        style["fill"] = to_hex((face[0], face[1], face[2], alpha), keep_alpha=True)
    if gc.get_linewidth():
        dashes = gc.get_dashes()[1]
        style |= {
            "stroke": to_hex(gc.get_rgb(), keep_alpha=True),
            "width": float(gc.get_linewidth()),
            "cap": gc.get_capstyle().replace("projecting", "square"),
            "join": gc.get_joinstyle(),
            "dashes": None if dashes is None else np.asarray(dashes).round(1).tolist(),
        }
    return style


def _outline(path: Path, transform: Transform) -> str:
    """A path of straight lines in SVG's notation. Steps are relative, so they pack well."""
    places = np.rint(transform.transform(path.vertices)).astype(int)
    steps = np.diff(places, axis=0, prepend=0).tolist()
    commands = []
    for code, (x, y), (dx, dy) in zip(np.asarray(path.codes).tolist(), places.tolist(), steps):  # noqa: B905
        if code == Path.MOVETO:
            commands.append(f"M{x} {y}")
        elif code == Path.CLOSEPOLY:
            commands.append("z")
        elif code == Path.LINETO and (dx or dy):
            commands.append(f"l{dx} {dy}")
    return "".join(commands)
