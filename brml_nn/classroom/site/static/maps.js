// The maps, which have too many states to record. Each repeats the explorer of the same name in
// explore/, and a test compares the two. Each takes its data from computed.py, and returns an object
// whose `draw` changes the shapes and returns the caption.
const COMPUTED = {};

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const squaredDistances = (points, [x, y]) => points.map(([a, b]) => (a - x) ** 2 + (b - y) ** 2);
const argsort = (r2) => [...r2.keys()].sort((m, n) => r2[m] - r2[n]);
const countOf = (items, wanted) => items.filter((item) => item === wanted).length;
/** The voters come nearest first, so a tie goes to the class with the nearest voter. */
const vote = (voterLabels) => voterLabels[argmin(voterLabels, (label) => -countOf(voterLabels, label))];
const capitalised = (words) => words[0].toUpperCase() + words.slice(1);
/** A number as Python prints a float. */
const decimal = (x) => (Number.isInteger(x) ? x.toFixed(1) : x);
const circle = ([x, y], radius) =>
  Array.from({ length: 73 }, (_, i) => (i * Math.PI) / 36).map((t) => [x + radius * Math.cos(t), y + radius * Math.sin(t)]);

function kernelWeights(r2, sigma2) {
  const nearest = Math.min(...r2);
  const kernels = r2.map((r) => Math.exp((nearest - r) / (2 * sigma2)));
  const total = sum(kernels);
  return kernels.map((kernel) => kernel / total);
}

COMPUTED.query_voters = ({ points, labels }) => ({
  draw({ named, dots, lines, bar }, { k, x1, x2 }) {
    const query = [x1, x2], r2 = squaredDistances(points, query), voters = argsort(r2).slice(0, k);
    const voterLabels = voters.map((n) => labels[n]), votes = [0, 1].map((c) => countOf(voterLabels, c));
    named("spokes").forEach((shape, c) =>
      lines(shape, voters.filter((n) => labels[n] === c).map((n) => [points[n], query])));
    named("bar").forEach((shape, c) => bar(shape, c, votes[c]));
    dots(named("rings")[0], voters.map((n) => points[n]));
    dots(named("query")[0], [query]);
    lines(named("reach")[0], [circle(query, Math.sqrt(r2[voters.at(-1)]))]);
    return `Query (${decimal(x1)}, ${decimal(x2)}), k = ${k}. Votes: ${votes[0]} for class 0, ` +
      `${votes[1]} for class 1. The prediction is class ${vote(voterLabels)}` +
      (votes[0] === votes[1] ? ", which has the nearest voter." : ".");
  },
});

COMPUTED.query_weights = ({ points, labels, COLOURS, HALO_AREA }) => ({
  draw({ named, dots, bar }, { sigma2, x1, x2 }) {
    const r2 = squaredDistances(points, [x1, x2]), weights = kernelWeights(r2, sigma2), order = argsort(r2);
    named("halo")[0].radii = weights.map((weight) => Math.sqrt(HALO_AREA * weight) / 2);
    named("bar").forEach((shape, i) => {
      bar(shape, i + 1, weights[order[i]]);
      shape.fill = COLOURS[labels[order[i]]];
    });
    dots(named("query")[0], [[x1, x2]]);
    const posterior = (label) => sum(weights.filter((_, n) => labels[n] === label)).toFixed(2);
    return `Query (${decimal(x1)}, ${decimal(x2)}), σ² = ${Number(sigma2.toPrecision(3))}. ` +
      `The nearest point has weight ${weights[order[0]].toFixed(2)}. ` +
      `Posterior: p(0 | x) = ${posterior(0)}, p(1 | x) = ${posterior(1)}.`;
  },
});

/** Where `heights`, at the points of a square mesh, change sign: a segment or two for each cell. */
function boundary(mesh, heights) {
  const side = Math.sqrt(mesh.length), segments = [];
  for (let m = 0; m < mesh.length - side; m++) {
    if (m % side === side - 1) continue;
    const corners = [m, m + 1, m + side + 1, m + side, m], cuts = [];
    for (let i = 0; i < 4; i++) {
      const a = corners[i], b = corners[i + 1], share = heights[a] / (heights[a] - heights[b]);
      if (heights[a] > 0 !== heights[b] > 0) cuts.push(mesh[a].map((v, axis) => v + share * (mesh[b][axis] - v)));
    }
    while (cuts.length) segments.push(cuts.splice(0, 2));
  }
  return segments;
}

COMPUTED.one_outlier = ({ cases, COLOURS, TINT, LARGEST_K, REACH, STILL, MESH }, { limits }) => {
  const [[left, right], [top, bottom]] = limits[0], inks = COLOURS.map(rgb);
  const mesh = Array.from({ length: MESH ** 2 }, (_, m) => [
    left + ((right - left) * ((m % MESH) + 0.5)) / MESH,
    bottom + ((top - bottom) * (Math.floor(m / MESH) + 0.5)) / MESH,
  ]);

  /**
   * How far class 1 is ahead at one place: by the kNN vote, and by the log posterior.
   * This runs for every cell of the map, so it uses plain loops.
   */
  function leads({ points, labels }, place, k, sigma2) {
    const r2 = [];
    const smallest = []; // the k + 1 smallest of r2, in order
    const nearestOfClass = [Infinity, Infinity];
    for (let n = 0; n < points.length; n++) {
      const dx = points[n][0] - place[0], dy = points[n][1] - place[1];
      r2[n] = dx * dx + dy * dy;
      if (r2[n] < nearestOfClass[labels[n]]) nearestOfClass[labels[n]] = r2[n];
      let i = Math.min(n, k + 1);
      for (; i > 0 && smallest[i - 1] > r2[n]; i--) smallest[i] = smallest[i - 1];
      smallest[i] = r2[n];
    }

    const kernelSums = [0, 0];
    let margin = 0, votesLeft = k, tied = 0, tiedMargin = 0;
    for (let n = 0; n < r2.length; n++) {
      const exponent = (nearestOfClass[labels[n]] - r2[n]) / (2 * sigma2);
      if (exponent > -40) kernelSums[labels[n]] += Math.exp(exponent);
      const sign = 2 * labels[n] - 1;
      if (r2[n] < smallest[k - 1]) {
        margin += sign;
        votesLeft--;
      } else if (r2[n] === smallest[k - 1]) {
        tiedMargin += sign;
        tied++;
      }
    }
    // Points at the k-th distance share the votes that are left. The nearest point breaks a tie.
    const nearestLead = nearestOfClass[0] - nearestOfClass[1];
    const wins = (margin * tied + tiedMargin * votesLeft || nearestLead) > 0;
    // Where the prediction changes, the last voter ties with the next point. So the difference of
    // their distances is 0 exactly on the decision boundary.
    const voteLead = (wins ? 1 : -1) * (smallest[k] - smallest[k - 1] + 1e-9);
    return [voteLead, nearestLead / (2 * sigma2) + Math.log(kernelSums[1] / kernelSums[0])];
  }

  return {
    cases,
    isOnPoint: ({ points }, place) => Math.min(...squaredDistances(points, place)) <= REACH ** 2,
    change(before, stroke, ended) {
      const adding = ({ points, labels }, point, label) => ({ points: [...points, point], labels: [...labels, label] });
      const r2 = squaredDistances(before.points, stroke[0]), n = argsort(r2)[0], label = before.labels[n];
      if (r2[n] > REACH ** 2) return adding(before, stroke.at(-1), 1 - label);
      const rest = { points: before.points.filter((_, m) => m !== n), labels: before.labels.filter((_, m) => m !== n) };
      const moved = stroke.some((point) => point.some((v, axis) => Math.abs(v - stroke[0][axis]) > STILL));
      if (moved) return adding(rest, stroke.at(-1), label);
      const canRemove = rest.labels.length > LARGEST_K && rest.labels.includes(label);
      return ended && canRemove ? rest : adding(rest, before.points[n], label);
    },
    draw({ named, dots, lines }, { case: name, k, sigma2 }, words) {
      const { points, labels } = cases[name];
      const both = mesh.map((place) => leads(cases[name], place, k, sigma2));
      named("shade").forEach((shape, soft) => {
        const heights = both.map((pair) => pair[soft]);
        shape.image = new ImageData(MESH, MESH);
        const cells = shape.image.data.fill(255);
        heights.forEach((lead, m) => {
          const tint = TINT * (soft ? Math.abs(Math.tanh(lead / 2)) : 1), ink = inks[Number(lead > 0)];
          for (let c = 0; c < 3; c++) cells[4 * m + c] = 255 - tint * (255 - ink[c]);
        });
        lines(named("line")[soft], boundary(mesh, heights));
      });
      named("points").forEach((shape, i) => dots(shape, points.filter((_, n) => labels[n] === i % 2)));
      named("rings").forEach((shape) => dots(shape, points.slice(-1)));
      const [byVote, byWeight] = leads(cases[name], points.at(-1), k, sigma2).map((lead) => Number(lead > 0));
      return `${capitalised(name)}: ${points.length} points. The ringed point is labelled ${labels.at(-1)}. ` +
        `At its place, kNN with k = ${k} predicts ${byVote}, ` +
        `and soft nearest neighbours with σ² = ${words.sigma2} predicts ${byWeight}.`;
    },
  };
};
