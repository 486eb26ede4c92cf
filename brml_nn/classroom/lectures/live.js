// Joins deck.js to the kernel, and says so when the kernel stops answering.

const BEAT_MS = 1500;
const MISSED_BEATS = 4;

export default {
  render({ model, el }) {
    deck(el, model.get("screens"), {
      shown: (place) => model.send({ place }),
      reset: () => model.send({ ask: "reset" }),
      save: () => model.send({ ask: "save" }),
    });

    const sign = Object.assign(document.createElement("p"), { className: "stopped", role: "alert" });
    el.append(sign);
    let missed = 0;
    const pulse = setInterval(() => {
      if (++missed > MISSED_BEATS) {
        sign.textContent = "The lecture's server has stopped, so the pictures will not move. " +
          "Start it again if need be, and reload this page. Your place is kept.";
      }
      model.send({ ask: "beat" });
    }, BEAT_MS);

    model.on("msg:custom", () => {
      missed = 0;
      sign.textContent = "";
    });
    return () => clearInterval(pulse);
  },
};
