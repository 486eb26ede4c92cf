// Sliders, menus and switches, from the descriptions that recording.py writes.

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** The index of the item with the least cost. */
function argmin(items, cost) {
  const costs = items.map(cost);
  return costs.indexOf(Math.min(...costs));
}

/** A control's `place` is the index of its stop. `changed` is called when the reader moves it. */
function control({ kind, label, values, words, start }, changed) {
  const nearest = (value) =>
    kind === "slider" ? argmin(values, (stop) => Math.abs(stop - value)) : values.indexOf(value);
  const input = {
    slider: () => make("input", { type: "range", min: 0, max: values.length - 1 }),
    menu: () => make("select", {}, ...words.map((text) => new Option(text))),
    switch: () => make("input", { type: "checkbox" }),
  }[kind]();
  const property = { slider: "valueAsNumber", menu: "selectedIndex", switch: "checked" }[kind];
  const box = make("input", { type: "text", ariaLabel: `${label}, typed` });
  // Otherwise Back would refill them with values that the picture does not show.
  for (const field of [input, box]) field.setAttribute("autocomplete", "off");
  const self = {
    nearest,
    start,
    stops: values,
    element: make("div", { className: `brml-${kind}` }, make("label", {}, make("span", {}, label), input)),
    moveTo(place) {
      Object.assign(self, { place, value: values[place], words: words[place] });
      self.show();
    },
    show() {
      input[property] = self.place;
      if (kind === "slider") box.value = input.ariaValueText = self.words;
      // After Back, Safari resets each <input> to its default, so the defaults must be right too.
      if (kind === "slider") [input.defaultValue, box.defaultValue] = [input.value, box.value];
      if (kind === "switch") input.defaultChecked = input.checked;
    },
    /** To any value: a slider's handle rests on the nearest stop, and a menu gains an option. */
    set(value) {
      if (kind === "menu" && !values.includes(value)) {
        values.push(value);
        input.add(new Option(value));
      }
      self.moveTo(nearest(value));
      if (kind !== "slider") return;
      self.value = self.words = Math.min(Math.max(value, values[0]), values.at(-1));
      self.show();
    },
  };
  input.oninput = () => {
    self.moveTo(Number(input[property]));
    changed();
  };
  box.onchange = () => {
    // As in explore/frame/slider_box.py: "1,500" is 1500, unless only 1.5 is within the range.
    const meanings = readings(box.value);
    const inRange = meanings.filter((x) => x >= values[0] && x <= values.at(-1));
    const value = inRange.at(-1) ?? meanings.at(-1);
    self.moveTo(value === undefined ? self.place : nearest(value));
    changed();
  };
  if (kind === "slider") self.element.append(box);
  return self;
}

/** Puts controls at the top of an explorer. A "reset" event on the explorer puts them back. */
function controlPanel(explorer, descriptions, starts, changed) {
  const controls = {};
  for (const [name, description] of Object.entries(descriptions)) {
    controls[name] = control(description, changed);
    if (name in starts) controls[name].start = controls[name].nearest(starts[name]);
  }
  const all = Object.values(controls);
  const reset = () => all.forEach((one) => one.moveTo(one.start));
  explorer.prepend(make("div", { className: "brml-controls" }, ...all.map((one) => one.element)));
  explorer.addEventListener("reset", () => {
    reset();
    changed();
  });
  reset();
  return controls;
}
