// Draws the shapes that tracing.py traces. A position is in PANEL_UNITS of its panel, and a size in points.
const PANEL_UNITS = 4000, MARKER_UNITS = 20;

/** `layout` has the picture's size, its backdrop and its panels. Images are already decoded. */
function paint(canvas, { size: [W, H], point, panels }, backdrop, shapes) {
  if (canvas.width !== W || canvas.height !== H) [canvas.width, canvas.height] = [W, H];
  const ink = canvas.getContext("2d");
  ink.drawImage(backdrop, 0, 0);
  for (const shape of shapes) {
    const [left, top, width, height] = panels[shape.panel].map((share, i) => share * [W, H][i % 2]);
    const places = shape.at?.map(([u, v]) => [left + (u * width) / PANEL_UNITS, top + (v * height) / PANEL_UNITS]);
    const scaled = (outline, matrix) => {
      const path = new Path2D();
      path.addPath(new Path2D(outline), new DOMMatrix(matrix));
      return path;
    };
    const draw = (path) => {
      if (shape.fill) ink.fill(path);
      if (shape.stroke) ink.stroke(path);
    };
    ink.save();
    if (shape.clip) {
      ink.beginPath();
      ink.rect(left, top, width, height);
      ink.clip();
    }
    ink.fillStyle = shape.fill;
    if (shape.stroke) {
      Object.assign(ink, { strokeStyle: shape.stroke, lineWidth: shape.width * point, lineCap: shape.cap, lineJoin: shape.join });
      ink.setLineDash((shape.dashes ?? []).map((length) => length * point));
    }
    if ("path" in shape) {
      draw(scaled(shape.path, [width / PANEL_UNITS, 0, 0, height / PANEL_UNITS, left, top]));
    } else if ("marker" in shape) {
      const marker = scaled(shape.marker, [point / MARKER_UNITS, 0, 0, point / MARKER_UNITS, 0, 0]);
      for (const [x, y] of places) {
        ink.setTransform(1, 0, 0, 1, x, y);
        draw(marker);
      }
    } else if ("radii" in shape) {
      places.forEach(([x, y], i) => {
        ink.fillStyle = shape.fills[i % shape.fills.length];
        ink.beginPath();
        ink.arc(x, y, shape.radii[i % shape.radii.length] * point, 0, 2 * Math.PI);
        ink.fill();
      });
    } else if ("text" in shape) {
      // Where matplotlib's face is missing, a system's own is narrower, and so still fits.
      ink.font = `${shape.weight} ${shape.size * point}px "DejaVu Sans", system-ui, sans-serif`;
      Object.assign(ink, { textAlign: shape.align, textRendering: "geometricPrecision" });
      ink.fillText(shape.text, ...places[0].map((v, axis) => v + shape.offset[axis] * point));
    } else {
      const [[x0, y0], [x1, y1]] = places; // the corners of its first cell and its last
      ink.imageSmoothingEnabled = shape.smooth || Math.abs(x1 - x0) < shape.image.width;
      ink.transform(x1 - x0, 0, 0, y1 - y0, x0, y0);
      ink.drawImage(shape.image, 0, 0, 1, 1);
    }
    ink.restore();
  }
}

/** For a computed explorer: its opening shapes, to be changed by name, in the axes' own units. */
function sketch(scene) {
  const shapes = scene.frames[0].flatMap((drawing) => scene.drawings[drawing]).map((shape) => ({ ...shape }));
  const place = ({ panel }) => (point) =>
    scene.limits[panel].map(([from, to], axis) => (PANEL_UNITS * (point[axis] - from)) / (to - from));
  const lines = (shape, list) =>
    (shape.path = list.map((line) => `M${line.map(place(shape)).join("L")}`).join(""));
  return {
    shapes,
    named: (name) => shapes.filter((shape) => shape.name === name),
    dots: (shape, points) => (shape.at = points.map(place(shape))),
    lines,
    bar: (shape, x, height) =>
      lines(shape, [[[x - 0.4, 0], [x + 0.4, 0], [x + 0.4, height], [x - 0.4, height]]]),
  };
}

const rgb = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
