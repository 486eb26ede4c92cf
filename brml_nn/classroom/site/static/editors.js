// Editors for the coding exercises. worker.js runs their code, with the package's own checks.
{
  const STATIC = new URL(".", document.currentScript.src).href;
  const EDITOR = `${STATIC}../python/editor/`;
  const CODE_IS_SAFE = "Your code is still here.";
  const FAILURES = {
    load: ["Python could not be loaded.", `Check your connection, and try again. ${CODE_IS_SAFE}`],
    crash: ["Python stopped.", `It may have run out of memory, or a function may call itself without end. ${CODE_IS_SAFE}`],
    stop: ["Stopped.", `If the check took too long, look for a loop that never ends. ${CODE_IS_SAFE}`],
  };
  const OUT_OF_MEMORY = `Python ran out of memory. Look for an array that is larger than you meant. ${CODE_IS_SAFE}`;

  /** One worker serves the page, one check at a time. Ending it is the only way to stop Python. */
  const python = {
    worker: null,
    wasStarted: false,
    listener: null, // hears the messages about the check that is under way

    start() {
      if (this.worker) return;
      this.wasStarted = true;
      const worker = (this.worker = new Worker(`${STATIC}worker.js`, { type: "module" }));
      worker.onmessage = ({ data }) => worker === this.worker && this.hear(data);
      worker.onerror = () => worker === this.worker && this.hear({ failure: "load" });
      worker.postMessage({ hasOwnFiles: COURSE.hasOwnFiles });
    },

    check(request, listener) {
      if (this.listener) this.hear({ failure: "stop" });
      this.start();
      this.listener = listener;
      this.worker.postMessage({ request });
    },

    hear(message) {
      const { listener } = this;
      // WebAssembly never gives memory back, so running out of it also needs a new worker.
      message.outOfMemory = /MemoryError|array is too big/.test(message.result?.message);
      if (message.failure || message.outOfMemory) {
        this.worker.terminate();
        this.worker = null;
      }
      if (message.failure || message.result) this.listener = null;
      listener?.(message);
    },
  };

  /** The lesson's notebook, with the reader's code in place of each stub. */
  function notebookWithCode(exercises) {
    const base64 = document.querySelector(".brml-notebook").href.split(",")[1];
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    const notebook = JSON.parse(new TextDecoder().decode(bytes));
    for (const { cell, code, ending } of exercises) {
      notebook.cells[cell].source = [code().trimEnd(), ending].filter(Boolean).join("\n\n\n");
    }
    return notebook;
  }

  function earlierCells(exercises, before) {
    return notebookWithCode([]).cells.slice(0, before).flatMap(({ cell_type, source }, index) => {
      const exercise = exercises.find(({ cell }) => cell === index);
      if (cell_type !== "code") return [];
      return { source: exercise ? exercise.code() : [source].flat().join(""), edited: Boolean(exercise) };
    });
  }

  function offerDownload(exercises) {
    const plain = document.querySelector(".brml-notebook");
    const link = make("a", { href: "#", download: plain.download }, "with your code");
    link.onclick = () => {
      const text = JSON.stringify(notebookWithCode(exercises), null, 1);
      link.href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
    };
    plain.after(" (or ", link, ")");
  }

  /**
   * Tab indents only while the reader is editing: from a click or any other key, until Esc.
   * At other times it moves the focus, so that a keyboard can pass the editor in both directions.
   */
  function letTabPass(container) {
    let isEditing = false;
    container.addEventListener("pointerdown", () => (isEditing = true));
    container.addEventListener("keydown", (event) => {
      if (!["Tab", "Shift"].includes(event.key)) isEditing = event.key !== "Escape";
      if (event.key === "Tab" && !isEditing) event.stopPropagation();
    }, { capture: true });
  }

  /** Builds one exercise in its box. `exercises` lists all of the page's, once they are built. */
  function exercise(box, library, exercises) {
    const { key, cell, stub, ending, call } = JSON.parse(box.firstChild.text);
    box.previousElementSibling.hidden = true; // the same cell, as a page with no Python shows it
    box.classList.add("ready", "mathjax_ignore");
    box.insertAdjacentHTML("beforeend", `
      <div class="code"></div>
      <div class="buttons">
        <button name="check">Check</button>
        <button name="reset">Reset</button>
        <small id="keys-${cell}">Shift + Enter checks. Tab indents as you edit. Esc leaves the editor.</small>
      </div>
      <p class="unsaved" role="alert" hidden>This browser will not store your code. Before you leave,
        download the notebook with your code, from the top of the page.</p>
      <progress hidden></progress>
      <pre class="printed" tabindex="0" role="region" aria-label="What your code printed" hidden></pre>
      <p class="feedback" role="status"></p>`);
    const part = (selector) => box.querySelector(selector);
    const [checkButton, resetButton, bar, printed, feedback] =
      ["[name=check]", "[name=reset]", "progress", ".printed", ".feedback"].map(part);
    let code = stub, editor, running = false, stage;

    function save(solved) {
      part(".unsaved").hidden = answers.set(key, { code, solved });
      box.classList.toggle("solved", solved);
    }

    function load() {
      const stored = answers.get(key);
      const storedCode = typeof stored.code === "string" ? stored.code : stub;
      box.classList.toggle("solved", Boolean(stored.solved));
      if (storedCode !== code) clearFeedback();
      code = storedCode;
      if (editor && editor.textarea.value !== code) {
        editor.textarea.value = code;
        editor.update();
      }
    }

    function edited(newCode) {
      if (newCode === code) return;
      code = newCode;
      save(Boolean(answers.get(key).solved));
      // Advice stays while the reader acts on it, but "Correct" must not stand beside other code.
      if (box.dataset.right === "true") clearFeedback();
      part(".wrong-line")?.classList.remove("wrong-line");
      if (!python.wasStarted) python.start(); // so that it is ready by the first check
    }

    function clearFeedback() {
      feedback.replaceChildren();
      printed.replaceChildren();
      printed.hidden = true;
      delete box.dataset.right;
      part(".wrong-line")?.classList.remove("wrong-line");
    }

    function say(heading, words) {
      const pieces = words.split(/`([^`\n]+)`/).map((piece, i) => (i % 2 ? make("code", {}, piece) : piece));
      feedback.replaceChildren(make("b", {}, heading), " ", ...pieces);
    }

    function setRunning(value, label) {
      running = value;
      checkButton.textContent = label;
      bar.hidden = !running;
    }

    function showProgress(description, done, total) {
      if (total) bar.value = done / total;
      else bar.removeAttribute("value");
      // A screen reader announces each stage once, and not each step.
      if (description !== stage) feedback.textContent = `${(stage = bar.ariaLabel = description)}…`;
    }

    function check() {
      const checkedCode = code;
      python.check({ code, call, earlier: earlierCells(exercises, cell) }, (message) => {
        const { progress, result, failure, outOfMemory } = message;
        if (progress) showProgress(...progress);
        if (message.printed) {
          printed.hidden = false;
          printed.append(message.printed);
        }
        if (failure) {
          setRunning(false, failure === "load" ? "Try again" : "Check");
          say(...FAILURES[failure]);
          if (message.detail) console.warn(message.detail);
        }
        if (result) {
          setRunning(false, "Check");
          if (code !== checkedCode) return say("Not checked.", "You changed the code meanwhile. Press Check again.");
          say(result.heading, outOfMemory ? `${OUT_OF_MEMORY}\n${result.message}` : result.message);
          box.dataset.right = result.passed;
          if (result.line) editor.lines[result.line].classList.add("wrong-line");
          if (result.line && !result.message.includes(`line ${result.line}`)) feedback.append(`\nSee line ${result.line}.`);
          if (result.passed) save(true);
        }
      });
      clearFeedback();
      stage = null;
      setRunning(true, "Stop");
      showProgress("Starting Python");
    }

    checkButton.onclick = () => (running ? python.hear({ failure: "stop" }) : check());
    resetButton.onclick = () => {
      if (code !== stub && !confirm("Delete your code for this exercise, and start again?")) return;
      answers.set(key, {});
      load();
    };

    load();
    if (stub) {
      const keys = {
        ...library.defaultKeymap,
        "8+Enter": () => (running || check(), true), // 8 is the editor's code for Shift
        Escape: () => (checkButton.focus(), true),
      };
      const options = { language: "python", value: code, tabSize: 4, wordWrap: true, onUpdate: edited };
      editor = library.createEditor(part(".code"), options, library.editorCommands(keys, []), library.editHistory());
      letTabPass(part(".code"));
      editor.textarea.ariaLabel = `Your code for ${call.match(/\((.*)\)$/s)[1]}`;
      editor.textarea.setAttribute("aria-describedby", `keys-${cell}`);
    } else {
      // This cell only checks code from an earlier one.
      part(".code").append(make("pre", {}, call));
      for (const extra of [resetButton, part("small")]) extra.remove();
    }
    answers.watch(load);
    return { cell, ending, code: () => code };
  }

  async function loadEditorLibrary() {
    document.head.prepend(make("link", { rel: "stylesheet", href: `${EDITOR}layout.css` }));
    const files = ["index.js", "extensions/commands/index.js", "languages/python.js", "prism/languages/python.js"];
    return Object.assign({}, ...(await Promise.all(files.map((file) => import(EDITOR + file)))));
  }

  addEventListener("DOMContentLoaded", async () => {
    const boxes = [...document.querySelectorAll(".brml-editor")];
    const explain = (why) => boxes.forEach((box) => box.append(make("p", { className: "brml-note" },
      `${why} Write your answer on paper or in the notebook, and compare it with the solution.`)));
    if (!boxes.length) return;
    if (!COURSE.hasPython) return explain("This copy of the site was built without Python, so it cannot check code.");
    if (!CAN_RUN_PYTHON) return explain("A page that is opened from a folder cannot run Python. From a web server, it can.");
    const library = await loadEditorLibrary().catch(() => null);
    if (!library) return explain("The editor could not be loaded. To try again, reload the page.");
    const exercises = [];
    for (const box of boxes) exercises.push(exercise(box, library, exercises));
    offerDownload(exercises);
  });
}
