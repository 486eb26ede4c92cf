// A lecture's title, question, buttons and keys, for Voilà and the web edition alike.
// Beside `frame`, the page supplies .equations and .stage, each with one child for each screen.

const CLICKER = { PageDown: "next", PageUp: "previous" };
const ARROWS = {
  ArrowRight: "next", ArrowDown: "next", ArrowLeft: "previous", ArrowUp: "previous",
  Home: "first", End: "last",
};
// A clicker's third button, which blanks a slide show, sends "b" or a full stop.
const LETTERS = { a: "answer", b: "answer", ".": "answer", r: "reset" };
const TAKES_ARROWS = "[role=slider], [role=application], input[type=range], select";
const TAKES_TEXT = "[contenteditable=true], input[type=text], input[type=number]";

/** `host` has reset(place) and shown(place), and may have save() and home, an address.
    Places count from 0. */
function deck(frame, screens, host) {
  frame.innerHTML = `
    <style></style>
    <div class="bar">
      <select aria-label="Go to a screen" autocomplete="off"></select>
      <h1 class="title"></h1>
      ${host.home ? `<a href="${host.home}">Course</a>` : ""}
      <button name="print">Print</button>
      ${host.save ? '<button name="save">Save</button>' : ""}
      <button name="reset" title="R">Reset</button>
      <button name="previous" title="Page Up">Previous</button>
      <button name="next" title="Page Down">Next</button>
    </div>
    <div class="ask">
      <p aria-live="polite"><b class="question"></b> <span class="answer"></span></p>
      <button name="answer" title="A">Answer</button>
    </div>
    <dialog aria-label="Print">
      <p>Print every screen, one to a page, with its picture as it is now.</p>
      <form method="dialog">
        <button value="without">Without answers</button>
        <button value="with">With answers</button>
        <button>Cancel</button>
      </form>
    </dialog>`;
  const part = (selector) => frame.querySelector(selector);
  const menu = part("select");
  screens.forEach((screen, i) => menu.add(new Option(`${i + 1}/${screens.length} ${screen.title}`)));
  let place = 0;

  function answer(shown) {
    part(".answer").textContent = shown ? screens[place].answer : "";
    part("[name=answer]").setAttribute("aria-pressed", shown);
  }

  function go(to) {
    if (!(to in screens)) return;
    place = menu.selectedIndex = to;
    // A rule, since Voilà may not have drawn the children yet.
    part("style").textContent =
      `.brml-deck:not(.sheet) :is(.equations, .stage) > :not(:nth-child(${to + 1})) { display: none; }`;
    part(".title").textContent = screens[to].title;
    part(".question").textContent = screens[to].question;
    part("[name=previous]").disabled = to === 0;
    part("[name=next]").disabled = to === screens.length - 1;
    answer(false);
    if (document.activeElement.matches(`${TAKES_ARROWS}, ${TAKES_TEXT}, :disabled`)) {
      document.activeElement.blur();
    }
    history.replaceState(null, "", `#${to + 1}`);
    host.shown(to);
  }

  const actions = {
    next: () => go(place + 1),
    previous: () => go(place - 1),
    first: () => go(0),
    last: () => go(screens.length - 1),
    answer: () => answer(!part(".answer").textContent),
    reset: () => { answer(false); host.reset(place); },
    save: host.save,
    print: () => part("dialog").showModal(),
  };

  function meaning({ key, target }) {
    if (part("dialog").open) return null;
    if (key in CLICKER) return actions[CLICKER[key]];
    if (key === "Escape") return () => target.blur();
    if (target.matches(TAKES_TEXT) && !/^[abr]$/i.test(key)) return null; // no number has those
    if (key in ARROWS) return target.matches(TAKES_ARROWS) ? null : actions[ARROWS[key]];
    return /^[1-9]$/.test(key) ? () => go(key - 1) : actions[LETTERS[key.toLowerCase()]];
  }

  // Caught on the way down, before a focused slider can take Page Down for itself.
  addEventListener("keydown", (event) => {
    const action = !(event.ctrlKey || event.metaKey || event.altKey) && meaning(event);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }, { capture: true });
  // Enter ends a typed number, so that a clicker's full stop is the lecture's again.
  addEventListener("keyup", ({ key, target }) => {
    if (key === "Enter" && target.matches(TAKES_TEXT)) target.blur();
  }, { capture: true });
  handout(frame, screens);
  for (const button of frame.querySelectorAll("button[name]")) button.onclick = actions[button.name];
  menu.onchange = () => go(menu.selectedIndex);
  const addressed = () => (location.hash.slice(1) - 1 in screens ? location.hash.slice(1) - 1 : place);
  addEventListener("hashchange", () => go(addressed()));
  go(addressed());
}

/** While the page prints, each screen's equation and explorer move to a sheet of their own. */
function handout(frame, screens) {
  const dialog = frame.querySelector("dialog");
  const sheets = Object.assign(document.createElement("div"), { className: "brml-handout" });
  const rows = (within) => [".equations", ".stage"].map((row) => within.querySelector(row));
  const homes = () => rows(frame.closest(".brml-deck"));

  dialog.onclose = () => dialog.returnValue && print();
  addEventListener("beforeprint", () => {
    if (sheets.isConnected) return;
    screens.forEach(({ title, question, answer }, i) => {
      sheets.insertAdjacentHTML("beforeend", `
        <section class="brml-deck sheet">
          <div class="bar"><h1 class="title"></h1>${i + 1}/${screens.length}</div>
          <div class="equations"></div><div class="stage"></div>
          <div class="ask"><p><b></b> <span class="answer"></span></p></div>
        </section>`);
      const sheet = sheets.lastChild;
      sheet.querySelector("h1").textContent = title;
      sheet.querySelector("b").textContent = question;
      if (dialog.returnValue === "with") sheet.querySelector(".answer").textContent = answer;
      homes().forEach((home, j) => rows(sheet)[j].append(home.firstElementChild ?? ""));
    });
    document.body.append(sheets);
  });
  addEventListener("afterprint", () => {
    for (const sheet of sheets.children) {
      homes().forEach((home, j) => home.append(...rows(sheet)[j].children));
    }
    sheets.replaceChildren();
    sheets.remove();
    dialog.returnValue = ""; // the browser's own Print gives no answers away
  });
}
