// The drawing pad, which is computed as the maps of maps.js are. It follows pad.py and
// explore/lesson00.py.

/** Strokes on a pad of side 1, as an image like MNIST's. */
function digitImage(strokes, centre, { SIDE, BOX, PEN, MIDDLE }) {
  const pixels = Array.from({ length: SIDE ** 2 }, (_, i) => [i % SIDE + 0.5, Math.floor(i / SIDE) + 0.5]);
  const moved = (lines, move) => lines.map((line) => line.map((point) => point.map(move)));
  const ink = (lines) => pixels.map(([x, y]) => {
    let r2 = Infinity;
    for (const line of lines) {
      line.forEach(([a, b], i) => {
        const [c, d] = line[i + 1] ?? line[i];
        const dx = x - a, dy = y - b, sx = c - a, sy = d - b;
        const along = Math.min(Math.max((dx * sx + dy * sy) / (sx ** 2 + sy ** 2 + 1e-12), 0), 1);
        r2 = Math.min(r2, (dx - along * sx) ** 2 + (dy - along * sy) ** 2);
      });
    }
    return 255 * Math.min(Math.max(PEN / 2 + 0.5 - Math.sqrt(r2), 0), 1);
  });
  if (!centre || !strokes.length) return ink(moved(strokes, (v) => SIDE * v));

  const [low, high] = [Math.min, Math.max].map((end) =>
    [0, 1].map((axis) => end(...strokes.flat().map((point) => point[axis]))));
  const scale = (BOX - PEN) / Math.max(high[0] - low[0], high[1] - low[1], 0.01);
  const boxed = moved(strokes, (v, axis) => (v - (low[axis] + high[axis]) / 2) * scale + MIDDLE);
  const shades = ink(boxed);
  const mass = [0, 1].map((axis) => sum(shades.map((s, i) => s * pixels[i][axis])) / sum(shades));
  return ink(moved(boxed, (v, axis) => v + MIDDLE - mass[axis]));
}

COMPUTED.draw_digit = (data, { file }) => {
  const { labels, pair, cases, INKS, PAIR, ROWS, COLUMNS, SIDE, GAP, CAPTION, FAINT } = data;
  const images = file(data.images), D = SIDE ** 2, all = [...labels.keys()];
  const image = (n) => images.subarray(n * D, (n + 1) * D);
  const lengths = all.map((n) => image(n).reduce((total, shade) => total + shade * shade, 0));

  /** Most of a drawing is blank, and adds nothing to a dot product. */
  function distancesToImages(query, rows) {
    const inked = Int32Array.from(query.keys()).filter((d) => query[d]);
    const shades = Float64Array.from(inked, (d) => query[d]), length = sum(query.map((shade) => shade * shade));
    return rows.map((n) => {
      let dot = 0;
      for (let i = 0, start = n * D; i < inked.length; i++) dot += images[start + inked[i]] * shades[i];
      return lengths[n] - 2 * dot + length;
    });
  }

  /** As plots/digit_grid.py draws them. A digit is its shades, its ink and its strength. */
  function grid(rows, columns, down, digits) {
    const sheet = new ImageData(columns * (SIDE + GAP) - GAP, rows * down), cells = sheet.data.fill(255);
    digits.forEach(([shades, colour, strength], i) => {
      const ink = rgb(colour), corner = Math.floor(i / columns) * down * sheet.width + (i % columns) * (SIDE + GAP);
      shades.forEach((shade, d) => {
        const cell = corner + Math.floor(d / SIDE) * sheet.width + (d % SIDE);
        for (let c = 0; c < 3; c++) cells[4 * cell + c] = 255 - strength * (255 - 0.96 * (255 - shade) - (ink[c] * shade) / 255);
      });
    });
    return sheet;
  }

  return {
    cases,
    blank: [],
    change: (strokes, stroke) => [...strokes, stroke],
    draw({ named, lines, bar }, { drawing, digits, sigma2, k, centre }, words) {
      const strokes = cases[drawing], rows = digits === PAIR ? pair : all;
      const query = digitImage(strokes, centre, data), r2 = distancesToImages(query, rows);
      const weights = kernelWeights(r2, sigma2), posterior = INKS.map(() => 0);
      if (strokes.length) rows.forEach((n, i) => (posterior[labels[n]] += weights[i]));
      const near = strokes.length ? argsort(r2).slice(0, ROWS * COLUMNS) : [];

      // A stroke ends in a hair, so that a dot shows.
      lines(named("strokes")[0], strokes.map((stroke) => [...stroke, stroke.at(-1).map((v) => v + 1e-3)]));
      const [seen, nearest] = named("digits");
      seen.image = grid(1, 1, SIDE + GAP, [[query, INKS[0], 1]]);
      nearest.image = grid(ROWS, COLUMNS, SIDE + CAPTION,
        near.map((i, rank) => [image(rows[i]), INKS[labels[rows[i]]], rank < k ? 1 : FAINT]));
      named("caption").forEach((shape, rank) => (shape.text = weights[near[rank]]?.toFixed(2) ?? ""));
      named("bar").forEach((shape, digit) => bar(shape, digit, posterior[digit]));
      if (!strokes.length) return "The pad is empty. Draw a digit on it.";

      const best = argmin(posterior, (p) => -p), voterLabels = near.slice(0, k).map((i) => labels[rows[i]]);
      const sure = posterior[best] > 0.999 ? "over 99.9" : (100 * posterior[best]).toFixed(1);
      const grouped = (number) => Math.round(number).toLocaleString("en");
      return `${capitalised(drawing)}, ${centre ? "sized and centred" : "as drawn"}, among ` +
        `${grouped(rows.length)} ${digits === PAIR ? PAIR : "images"}. ` +
        `At σ² = ${words.sigma2} it is classified as ${best === 8 ? "an" : "a"} ${best}, with probability ${sure}%. ` +
        `At k = ${k} the vote is for ${vote(voterLabels)}, with ${countOf(voterLabels, vote(voterLabels))} of ${k}. ` +
        `The nearest image is at distance ${grouped(Math.sqrt(Math.max(r2[near[0]], 0)))}.`;
    },
  };
};
