// Joins deck.js to the recorded explorers.
{
  const frame = document.querySelector(".frame");
  const explorers = document.querySelector(".stage").children;
  deck(frame, JSON.parse(frame.dataset.screens), {
    home: "index.html",
    shown() {},
    reset: (place) => explorers[place].dispatchEvent(new Event("reset")),
  });
}
