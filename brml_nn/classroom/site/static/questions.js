// Cards that check a typed number or a chosen option.
{
  /** Follows `Question.judge` in exercises/checking/question.py, and a test compares the two. */
  function judge({ answer, tolerance, mistakes, otherwise }, typed, unreadable) {
    const values = readings(typed);
    const near = (value, within) => values.some((x) => Math.abs(x - value) <= within);
    if (!values.length) return { right: false, words: unreadable };
    if (near(answer, tolerance)) return { right: true, words: "" };
    const mistake = mistakes.find(({ value, tolerance }) => near(value, tolerance));
    return { right: false, words: mistake?.words ?? otherwise };
  }

  function field(words, properties) {
    const input = make("input", { name: "answer", ...properties });
    return input.type === "radio" ? make("label", {}, input, words) : make("label", {}, words, input);
  }

  function card(box) {
    const { key, title, unreadable, variants } = JSON.parse(box.firstChild.text);
    box.insertAdjacentHTML("beforeend", `
      <p class="heading"><b></b> <small></small></p>
      <div class="task"></div>
      <form autocomplete="off">
        <fieldset class="mathjax_ignore" aria-label="Your answer"></fieldset>
        <button>Check</button>
        <button type="button">Another</button>
      </form>
      <p class="feedback mathjax_ignore" role="status"></p>
      <details><summary>Solution</summary><div></div></details>`);
    const part = (selector) => box.querySelector(selector);
    const [form, fold, feedback, heading, another] = ["form", "details", ".feedback", ".heading", "[type=button]"].map(part);
    const [counter, solutionBox] = ["small", "details div"].map(part);
    // `place` is the variant's index, `typed` the answer last checked, and `draft` what the box holds.
    let place, typed, solved, draft;

    function load() {
      const stored = answers.get(key);
      const [newPlace, newTyped] = variants[stored.place] ? [stored.place, String(stored.typed ?? "")] : [0, ""];
      const isNew = newPlace !== place, changed = isNew || newTyped !== typed;
      [place, typed, solved] = [newPlace, newTyped, Boolean(stored.solved)];
      if (isNew) showQuestion();
      if (changed) draft = typed;
      showAnswer();
    }

    function save(newPlace, newTyped) {
      const right = Boolean(newTyped) && judge(variants[newPlace], newTyped, unreadable).right;
      answers.set(key, { place: newPlace, typed: newTyped, solved: solved || right });
      load();
    }

    function showQuestion() {
      const { task, options, solution } = variants[place];
      counter.textContent = `${place + 1} of ${variants.length}`;
      another.textContent = place + 1 < variants.length ? "Another" : "Start again";
      part(".task").innerHTML = task;
      solutionBox.innerHTML = solution;
      part("fieldset").replaceChildren(...(options.length
        ? options.map((words, value) => field(words, { type: "radio", value }))
        : [field("Answer", { autocapitalize: "off", spellcheck: false })]));
      fold.open = false;
      // If MathJax has not started yet, it will find these formulas by itself.
      window.MathJax?.startup?.promise.then(() => MathJax.typeset([box]));
    }

    function showAnswer() {
      for (const input of form.querySelectorAll("input")) {
        // After Back, Safari resets the form to its defaults, so those must be right too.
        if (input.type === "radio") {
          input.checked = input.defaultChecked = input.value === draft;
        } else {
          if (input.value !== draft) input.value = draft;
          input.defaultValue = draft;
        }
      }
      feedback.replaceChildren();
      delete box.dataset.right;
      box.classList.toggle("solved", solved);
      if (!typed || draft.trim() !== typed) return; // feedback must never stand beside another answer
      const { right, words } = judge(variants[place], typed, unreadable);
      feedback.append(make("b", {}, right ? "Correct." : "Not yet."), ` ${words}`);
      box.dataset.right = right;
      fold.open ||= right;
    }

    form.onsubmit = (event) => {
      event.preventDefault();
      draft = form.elements.answer.value;
      save(place, draft.trim());
      if (!typed) feedback.append(variants[place].options.length ? "Choose one first." : unreadable);
    };
    form.oninput = () => {
      draft = form.elements.answer.value;
      showAnswer();
    };
    another.onclick = () => {
      save((place + 1) % variants.length, "");
      heading.scrollIntoView({ block: "nearest" });
    };
    part("b").textContent = title;
    // A lesson's own exercise has its task above the card, and its solution below.
    if (!title) for (const extra of [heading, another, fold]) extra.remove();
    answers.watch(load);
  }

  addEventListener("DOMContentLoaded", () => document.querySelectorAll(".brml-question").forEach(card));
}
