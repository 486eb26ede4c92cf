// The drawing pad, which is computed as the maps of maps.js are. It follows explore/pad.py and
// explore/lesson00.py. A stroke is a list of points, and a point is [across, down].

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** `move` takes a coordinate and its axis, 0 or 1, and returns the new coordinate. */
const moveStrokes = (strokes, move) => strokes.map((stroke) => stroke.map((point) => point.map(move)));

function pixelCentres(side) {
  return Array.from({ length: side ** 2 }, (_, i) => [(i % side) + 0.5, Math.floor(i / side) + 0.5]);
}

function squaredDistanceToSegment(point, start, end) {
  const dx = point[0] - start[0];
  const dy = point[1] - start[1];
  const stepX = end[0] - start[0];
  const stepY = end[1] - start[1];
  // How far along the segment, from 0 to 1, it comes closest to the point.
  const along = clamp((dx * stepX + dy * stepY) / (stepX ** 2 + stepY ** 2 + 1e-12), 0, 1);
  return (dx - along * stepX) ** 2 + (dy - along * stepY) ** 2;
}

/** Each pixel's shade, by its distance from the nearest stroke. Strokes are in pixels here. */
function pixelShades(strokes, { SIDE, PEN }) {
  return pixelCentres(SIDE).map((pixel) => {
    let r2 = Infinity;
    for (const stroke of strokes) {
      stroke.forEach((start, i) => {
        const end = stroke[i + 1] ?? start;
        r2 = Math.min(r2, squaredDistanceToSegment(pixel, start, end));
      });
    }
    return 255 * clamp(PEN / 2 + 0.5 - Math.sqrt(r2), 0, 1);
  });
}

function centreOfMass(shades, side) {
  const pixels = pixelCentres(side);
  const moment = (axis) => sum(shades.map((shade, i) => shade * pixels[i][axis]));
  return [moment(0) / sum(shades), moment(1) / sum(shades)];
}

/** Strokes on a pad of side 1, as an image like MNIST's. With `centre`, they are sized and centred. */
function digitImage(strokes, centre, sizes) {
  const { SIDE, BOX, PEN, MIDDLE } = sizes;
  if (!centre || !strokes.length) return pixelShades(moveStrokes(strokes, (v) => SIDE * v), sizes);

  const coordinates = [0, 1].map((axis) => strokes.flat().map((point) => point[axis]));
  const low = coordinates.map((values) => Math.min(...values));
  const high = coordinates.map((values) => Math.max(...values));
  const extent = Math.max(high[0] - low[0], high[1] - low[1], 0.01); // a dot stays a dot
  const scale = (BOX - PEN) / extent;
  const boxed = moveStrokes(strokes, (v, axis) => (v - (low[axis] + high[axis]) / 2) * scale + MIDDLE);
  const mass = centreOfMass(pixelShades(boxed, sizes), SIDE);
  const centred = moveStrokes(boxed, (v, axis) => v + MIDDLE - mass[axis]);
  return pixelShades(centred, sizes);
}

/** Digits side by side, as plots/digit_grid.py draws them. Each has `shades`, `colour` and `strength`. */
function digitGrid(digits, { rows, columns, rowHeight }, { SIDE, GAP }) {
  const PAPER = 0.96; // the brightness of a blank pixel
  const grid = new ImageData(columns * (SIDE + GAP) - GAP, rows * rowHeight);
  const channels = grid.data.fill(255);
  digits.forEach(({ shades, colour, strength }, i) => {
    const ink = rgb(colour);
    const left = (i % columns) * (SIDE + GAP);
    const top = Math.floor(i / columns) * rowHeight;
    shades.forEach((shade, d) => {
      const x = left + (d % SIDE);
      const y = top + Math.floor(d / SIDE);
      for (let c = 0; c < 3; c++) {
        const brightness = PAPER * (255 - shade) + (ink[c] * shade) / 255;
        channels[4 * (y * grid.width + x) + c] = 255 - strength * (255 - brightness);
      }
    });
  });
  return grid;
}

COMPUTED.draw_digit = (data, { file }) => {
  const { labels, pair, cases, INKS, PAIR, ROWS, COLUMNS, SIDE, GAP, CAPTION, FAINT } = data;
  const D = SIDE ** 2;
  const pixels = file(data.images); // of all the images, one after another
  const image = (n) => pixels.subarray(n * D, (n + 1) * D);
  const squaredLength = (shades) => shades.reduce((total, shade) => total + shade * shade, 0);
  const allRows = [...labels.keys()];
  const squaredLengths = allRows.map((n) => squaredLength(image(n)));

  /** Most of a drawing is blank, so the dot products need only its inked pixels. */
  function squaredDistancesToImages(query, rows) {
    const inked = Int32Array.from(query.keys()).filter((d) => query[d] > 0);
    const shades = Float64Array.from(inked, (d) => query[d]);
    const queryLength = squaredLength(query);
    return rows.map((n) => {
      const start = n * D;
      let dot = 0;
      for (let i = 0; i < inked.length; i++) dot += pixels[start + inked[i]] * shades[i];
      return squaredLengths[n] - 2 * dot + queryLength;
    });
  }

  /** The posterior of each digit, and the images nearest to the query, nearest first. */
  function classify(query, rows, sigma2) {
    const r2 = squaredDistancesToImages(query, rows);
    const weights = kernelWeights(r2, sigma2);
    const posterior = INKS.map(() => 0);
    rows.forEach((n, i) => (posterior[labels[n]] += weights[i]));
    const neighbours = argsort(r2).slice(0, ROWS * COLUMNS).map((i) => ({
      shades: image(rows[i]),
      label: labels[rows[i]],
      weight: weights[i],
      distance: Math.sqrt(Math.max(r2[i], 0)),
    }));
    return { posterior, neighbours };
  }

  function drawDigits([queryShape, neighboursShape], query, neighbours, k) {
    const alone = { rows: 1, columns: 1, rowHeight: SIDE + GAP };
    queryShape.image = digitGrid([{ shades: query, colour: INKS[0], strength: 1 }], alone, data);
    const digits = neighbours.map(({ shades, label }, rank) => ({
      shades,
      colour: INKS[label],
      strength: rank < k ? 1 : FAINT,
    }));
    neighboursShape.image = digitGrid(digits, { rows: ROWS, columns: COLUMNS, rowHeight: SIDE + CAPTION }, data);
  }

  function caption({ drawing, digits, k, centre }, sigma2Text, nImages, { posterior, neighbours }) {
    const rounded = (number) => Math.round(number).toLocaleString("en");
    const best = posterior.indexOf(Math.max(...posterior));
    const percent = posterior[best] > 0.999 ? "over 99.9" : (100 * posterior[best]).toFixed(1);
    const voterLabels = neighbours.slice(0, k).map(({ label }) => label);
    const winner = vote(voterLabels);
    return `${capitalised(drawing)}, ${centre ? "sized and centred" : "as drawn"}, among ` +
      `${rounded(nImages)} ${digits === PAIR ? PAIR : "images"}. ` +
      `At σ² = ${sigma2Text} it is classified as ${best === 8 ? "an" : "a"} ${best}, with probability ${percent}%. ` +
      `At k = ${k} the vote is for ${winner}, with ${countOf(voterLabels, winner)} of ${k}. ` +
      `The nearest image is at distance ${rounded(neighbours[0].distance)}.`;
  }

  return {
    cases,
    blank: [],
    change: (strokes, stroke) => [...strokes, stroke],
    draw({ named, lines, bar }, values, words) {
      const strokes = cases[values.drawing];
      const isEmpty = strokes.length === 0;
      const rows = values.digits === PAIR ? pair : allRows;
      const query = digitImage(strokes, values.centre, data);
      const noResult = { posterior: INKS.map(() => 0), neighbours: [] };
      const result = isEmpty ? noResult : classify(query, rows, values.sigma2);

      // Each stroke gets a tiny last step, or a dot would not show.
      const lengthened = strokes.map((stroke) => [...stroke, stroke.at(-1).map((v) => v + 1e-3)]);
      lines(named("strokes")[0], lengthened);
      drawDigits(named("digits"), query, result.neighbours, values.k);
      const printed = result.neighbours.map(({ weight }) => (weight < 0.005 ? "<0.01" : weight.toFixed(2)));
      named("caption").forEach((shape, rank) => (shape.text = printed[rank] ?? ""));
      named("bar").forEach((shape, digit) => bar(shape, digit, result.posterior[digit]));
      return isEmpty ? "The pad is empty. Draw a digit on it." : caption(values, words.sigma2, rows.length, result);
    },
  };
};
