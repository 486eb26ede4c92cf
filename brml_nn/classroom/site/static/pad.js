// The drawing pad, on the fives and nines. Its sums are those of explore/pad.py and
// explore/draw_digit.py, and tests hold them to that.

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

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

/** Soft nearest neighbours, and the vote of the k nearest. A tie goes to the nearest of all. */
function classify(query, images, labels, sigma2, k) {
  const r2 = images.map((image) => {
    let total = 0;
    for (let d = 0; d < image.length; d++) total += (image[d] - query[d]) ** 2;
    return total;
  });
  const order = [...r2.keys()].sort((m, n) => r2[m] - r2[n]);
  const kernels = r2.map((r) => Math.exp((r2[order[0]] - r) / (2 * sigma2)));
  const total = sum(kernels);
  const weights = kernels.map((kernel) => kernel / total);
  const posterior = (digit) => sum(weights.filter((_, n) => labels[n] === digit));
  const ballots = order.slice(0, k).map((n) => labels[n]);
  const votes = (digit) => ballots.filter((ballot) => ballot === digit).length;
  const winner = ballots[least(ballots, (digit) => -votes(digit))];
  return { order, weights, posterior: { 5: posterior(5), 9: posterior(9) }, winner, votes: votes(winner) };
}

async function unpack(text, size) {
  const bytes = new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]);
  const stream = bytes.stream().pipeThrough(new DecompressionStream("deflate"));
  const all = new Uint8Array(await new Response(stream).arrayBuffer());
  return Array.from({ length: all.length / size }, (_, n) => all.subarray(n * size, (n + 1) * size));
}

/** pad/data.js calls this from inside the pad's element. */
async function pad({ images: packed, labels, shape, drawings, controls: descriptions }) {
  const OWN = "your own", WIDTH = 0.05, SHOWN = 9;
  const INKS = { 5: [0, 114, 178], 9: [230, 159, 0] };
  const explorer = document.currentScript.parentElement;
  const images = await unpack(packed, shape.SIDE ** 2);

  const tile = () => make("canvas", { width: shape.SIDE, height: shape.SIDE });
  const titled = (title, ...parts) => make("div", {}, make("div", { className: "brml-title" }, title), ...parts);
  const sheet = make("img", { alt: "The pad" });
  const seen = tile();
  const near = Array.from({ length: SHOWN }, () => make("div", {}, tile(), make("span")));
  const bars = [5, 9].map((digit) => make("div", {}, make("i"), make("span", {}, digit)));
  const caption = make("div", { className: "brml-caption", role: "status" });
  explorer.append(
    make("div", { className: "brml-panels" },
      titled("Draw here", make("div", { className: "brml-sheet" }, sheet)),
      titled("As pixels", seen),
      titled("Nearest, with weights", make("div", { className: "brml-near" }, ...near)),
      titled("Posterior", make("div", { className: "brml-bars" }, ...bars))),
    caption);

  drawings[OWN] = [];
  descriptions.drawing.values = descriptions.drawing.words = Object.keys(drawings);
  const { drawing, sigma2, k, centre } = panel(explorer, descriptions, show);
  const keep = (strokes) => {
    drawings[OWN] = strokes;
    drawing.place = drawing.nearest(OWN);
    show();
  };
  explorer.querySelector(".brml-title").append(make("button", { onclick: () => keep([]) }, "Clear"));

  let due = false;
  const surface = pointerSurface(sheet, { region: [0, 0, 1, 1], pen: WIDTH, cases: true }, (phase, ...at) => {
    if (phase === "down") keep([...(drawing.value === OWN ? drawings[OWN] : []), [at]]);
    else drawings[OWN].at(-1)?.push(at);
    if (!due) requestAnimationFrame(() => { due = false; show(); });
    due = true;
  });
  sheet.addEventListener("load", surface.settle);

  function paint(canvas, shades, ink) {
    const colours = Array.from(shades).flatMap((shade) => [...ink, shade]);
    canvas.getContext("2d").putImageData(new ImageData(Uint8ClampedArray.from(colours), shape.SIDE), 0, 0);
  }

  function show() {
    const strokes = drawings[drawing.value];
    const path = strokes.map((stroke) => `M${stroke[0]}L${stroke.join(" ")}`).join("");
    sheet.src = "data:image/svg+xml," + encodeURIComponent(
      `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1" width="600" height="600"><path d="${path}"
        fill="none" stroke="#222" stroke-width="${WIDTH}" stroke-linecap="round" stroke-linejoin="round"/></svg>`);
    const query = digitImage(strokes, centre.place, shape);
    paint(seen, query, [34, 34, 34]);
    explorer.classList.toggle("brml-empty", !strokes.length);
    if (!strokes.length) {
      caption.textContent = "The pad is empty. Draw a digit on it.";
      return;
    }
    const { order, weights, posterior, winner, votes } = classify(query, images, labels, sigma2.value, k.value);
    near.forEach((cell, i) => {
      paint(cell.firstChild, images[order[i]], INKS[labels[order[i]]]);
      cell.firstChild.style.opacity = i < k.value ? 1 : 0.35;
      cell.lastChild.textContent = weights[order[i]].toFixed(2);
    });
    [5, 9].forEach((digit, i) => {
      bars[i].firstChild.style.cssText = `height:${100 * posterior[digit]}%;background:rgb(${INKS[digit]})`;
    });
    const best = posterior[9] > posterior[5] ? 9 : 5;
    const sure = posterior[best] > 0.999 ? "over 99.9" : (100 * posterior[best]).toFixed(1);
    caption.textContent = `At σ² = ${sigma2.input.ariaValueText} it is a ${best}, with probability ${sure}%. ` +
      `At k = ${k.value} the vote is for ${winner}, with ${votes} of ${k.value}.`;
  }
  show();
}
