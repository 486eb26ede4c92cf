// Plays an explorer. The page shows a still until all of its recording has come; after that a
// canvas shows any setting, with no more requests.
const NARROW = matchMedia("screen and (max-width: 640px)");
const OWN = "your own"; // the menu's option for what the reader has drawn or edited

/** From fractions of a gesture's region, across and down, to the units of its axes. */
function pointAt({ across, down }, u, v) {
  const between = ([from, to], fraction) => from + fraction * (to - from);
  return [between(across, u), between(down, v)];
}

class Player {
  constructor(explorer, { folder, parts, description, controls, start }) {
    Object.assign(this, { folder, parts, description });
    this.picture = explorer.querySelector(".brml-picture");
    this.caption = explorer.querySelector(".brml-caption");
    this.canvas = make("canvas", { role: "img" });
    this.controls = controlPanel(explorer, controls, start, () => this.show());
    this.loading = null; // a promise, from the first call of `show`
    this.scene = null; // what recording.py wrote
    this.computed = null; // from COMPUTED, for an explorer that is not recorded
    this.layout = null; // the scene's wide or narrow one, whichever is on the canvas
    this.backdrop = null; // that layout's picture, without the shapes
    this.surfaces = []; // one over each region that follows the pointer
    this.isPainting = false;
    this.needsPaint = false;
  }

  async load() {
    const sign = make("div", { className: "brml-loading", role: "status" });
    this.picture.append(sign);
    this.scene = await loadScene(this.folder, this.parts, (words) => (sign.textContent = words));
    const data = this.scene.computed;
    if (data) this.computed = COMPUTED[data.name](data, this.scene);
    if (this.computed?.blank) {
      const menu = this.controls[this.scene.layouts.wide.gestures[0].control];
      const clear = () => this.showOwnCase(menu, this.computed.blank);
      menu.element.append(make("button", { onclick: clear }, "Clear"));
    }
  }

  /** One picture is painted at a time, so a drag skips the settings that it has already passed. */
  async show() {
    this.needsPaint = true;
    if (this.isPainting) return;
    this.isPainting = true;
    this.loading ??= this.load();
    await this.loading;
    while (this.needsPaint) {
      this.needsPaint = false;
      await this.paintFrame();
      await new Promise(requestAnimationFrame);
    }
    this.isPainting = false;
  }

  async paintFrame() {
    const layout = this.scene.layouts[NARROW.matches ? "narrow" : "wide"];
    const isNewLayout = layout !== this.layout;
    const { shapes, caption } = this.computed ? this.computedFrame() : this.recordedFrame();
    if (isNewLayout) this.backdrop = await this.decode(layout.backdrop);
    const withBitmap = async (shape) => (shape.image ? { ...shape, image: await this.decode(shape.image) } : shape);
    const decoded = await Promise.all(shapes.map(withBitmap));
    paint(this.canvas, layout, this.backdrop, decoded);
    for (const shape of decoded) shape.image?.close();
    this.caption.textContent = caption;
    this.canvas.ariaLabel = `${this.description} ${caption}`;
    if (isNewLayout) this.useLayout(layout);
    for (const surface of this.surfaces) surface.settle();
  }

  /** The frames are in the order of nested loops over the controls, with the last one innermost. */
  recordedFrame() {
    let number = 0;
    for (const { stops, place } of Object.values(this.controls)) number = number * stops.length + place;
    const { frames, drawings, captions } = this.scene;
    return { shapes: frames[number].flatMap((drawing) => drawings[drawing]), caption: captions[number] };
  }

  computedFrame() {
    const values = {};
    const words = {};
    for (const [name, control] of Object.entries(this.controls)) {
      values[name] = control.value;
      words[name] = control.words;
    }
    const drawing = sketch(this.scene);
    const caption = this.computed.draw(drawing, values, words);
    return { shapes: drawing.shapes, caption };
  }

  /** An image is a reference to one of the scene's files, or else pixels that were computed. */
  decode(image) {
    return createImageBitmap(Array.isArray(image) ? new Blob([this.scene.file(image)]) : image);
  }

  useLayout(layout) {
    this.layout = layout;
    for (const surface of this.surfaces) surface.remove();
    this.picture.replaceChildren(this.canvas);
    // A recording can't show what the reader draws or edits.
    const gestures = layout.gestures.filter((gesture) => this.computed || !gesture.cases);
    this.surfaces = gestures.map((gesture) => this.addSurface(gesture));
  }

  // The rest follows explore/frame/gestures.py. The pointer is at `u` across and `v` down its region.

  addSurface(gesture) {
    if (gesture.kind === "drag") return pointerSurface(this.canvas, gesture, (_, u, v) => this.drag(gesture, u, v));
    if (gesture.kind === "pick") return pointerSurface(this.canvas, gesture, (_, u, v) => this.pick(gesture, u, v));
    const listener = this.strokeListener(gesture);
    if (!this.computed.isOnPoint) return pointerSurface(this.canvas, gesture, listener);

    const shownCase = () => this.computed.cases[this.controls[gesture.control].value];
    const isOnPoint = (u, v) => this.computed.isOnPoint(shownCase(), pointAt(gesture, u, v));
    const finger = forFingers(listener, isOnPoint);
    const surface = pointerSurface(this.canvas, gesture, finger.report);
    finger.attach(this.picture.lastElementChild);
    return surface;
  }

  /** Sets two sliders to the pointer's place. A recording has their stops only. */
  drag(gesture, u, v) {
    const point = pointAt(gesture, u, v);
    [gesture.x, gesture.y].forEach((name, axis) => {
      const slider = this.controls[name];
      if (this.computed) slider.set(Number(point[axis].toFixed(2)));
      else slider.moveTo(slider.nearest(point[axis]));
    });
    this.show();
  }

  /** Sets a slider to the dot that is nearest on the screen. */
  pick({ control, places, region }, u, v) {
    const width = this.layout.size[0] * region[2];
    const height = this.layout.size[1] * region[3];
    const distance = ([dotU, dotV]) => Math.hypot((dotU - u) * width, (dotV - v) * height);
    this.controls[control].moveTo(argmin(places, distance));
    this.show();
  }

  /** A stroke turns the menu's case into the reader's own. On a pad, their own starts blank. */
  strokeListener(gesture) {
    const menu = this.controls[gesture.control];
    const { cases, blank, change } = this.computed;
    let stroke, caseBefore;
    return (phase, u, v) => {
      if (phase === "down") {
        stroke = [];
        caseBefore = blank && menu.value !== OWN ? blank : cases[menu.value];
      }
      stroke = [...stroke, pointAt(gesture, u, v)];
      this.showOwnCase(menu, change(caseBefore, stroke, phase === "up"));
    };
  }

  showOwnCase(menu, ownCase) {
    this.computed.cases[OWN] = ownCase;
    menu.set(OWN);
    this.show();
  }
}

/** The page calls this from inside the explorer's element. */
function play(options) {
  const explorer = document.currentScript.parentElement;
  const player = new Player(explorer, options);
  NARROW.addEventListener("change", () => player.scene && player.show());
  // A lecture may print its hidden screens, so it loads them all.
  if (explorer.closest(".stage")) return player.show();

  // A lesson loads an explorer as the reader nears it.
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    player.show();
  }, { rootMargin: "100%" });
  observer.observe(explorer);
}
