// Plays a recorded explorer. Its recording.js calls this from inside the explorer's element.
function play({ description, controls: descriptions, gestures, captions }) {
  const script = document.currentScript;
  const explorer = script.parentElement;
  const [image, caption] = ["img", ".brml-caption"].map((part) => explorer.querySelector(part));
  const controls = panel(explorer, descriptions, show);
  const address = (frame) => new URL(`${frame}.webp`, script.src).href;
  // Not the natural size, which is 0 while a frame loads.
  const size = ["width", "height"].map((side) => image.getAttribute(side));
  let loading = null;

  // One frame loads at a time, so a drag skips those that it has already passed.
  function show() {
    const frame = Object.entries(controls).reduce(
      (frame, [name, { place }]) => frame * descriptions[name].values.length + place, 0);
    if (loading !== null || image.src === address(frame)) return;
    loading = frame;
    image.src = address(frame);
  }

  // The words change when the picture does, never before.
  function arrived({ type }) {
    if (loading === null) return;
    caption.textContent = type === "load" ? captions[loading] : "This picture could not be loaded.";
    image.alt = `${description} ${caption.textContent}`;
    loading = null;
    show();
  }
  image.addEventListener("load", arrived);
  image.addEventListener("error", arrived);

  const between = ([from, to], share) => from + share * (to - from);
  const follow = {
    drag({ x, y, across, down }, u, v) {
      controls[x].place = controls[x].nearest(between(across, u));
      controls[y].place = controls[y].nearest(between(down, v));
    },
    pick({ control, places, region: [, , width, height] }, u, v) {
      const [w, h] = [width * size[0], height * size[1]];
      controls[control].place = least(places, ([a, b]) => Math.hypot((a - u) * w, (b - v) * h));
    },
  };
  for (const gesture of gestures) {
    pointerSurface(image, gesture, (_, u, v) => {
      follow[gesture.kind](gesture, u, v);
      show();
    });
  }
  show();
}
