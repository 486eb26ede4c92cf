// The unseen part of an explorer. It gives the picture its alt text, and sends the kernel what the
// pointer does. It follows pointer.js.
function attach(model, explorer) {
  const image = explorer.querySelector(":scope > img");
  let surfaces = [];
  let waiting = [];
  let busy = false;

  function describe() {
    const caption = explorer.querySelector(".brml-caption");
    if (caption) image.alt = `${caption.title} ${caption.textContent}`;
  }

  // One message is under way at a time. All that happens meanwhile goes in the next, and makes
  // one frame.
  function send() {
    busy = waiting.length > 0;
    if (busy) model.send(waiting.splice(0));
    else surfaces.forEach((surface) => surface.settle());
  }

  function cover() {
    surfaces.forEach((surface) => surface.remove());
    surfaces = model.get("gestures").map((gesture, i) =>
      pointerSurface(image, gesture, (...event) => {
        waiting.push([i, ...event]);
        if (!busy) send();
      }),
    );
  }

  const watcher = new MutationObserver(describe);
  watcher.observe(explorer, { childList: true, subtree: true });
  model.on("msg:custom", send);
  model.on("change:gestures", cover);
  describe();
  cover();
  return () => {
    watcher.disconnect();
    model.off("msg:custom", send);
    model.off("change:gestures", cover);
    surfaces.forEach((surface) => surface.remove());
  };
}

export default {
  render({ model, el }) {
    let detach;
    // A view is made before it is put in the page, and first has a size once it is there.
    const arrival = new ResizeObserver(() => {
      const explorer = el.closest(".brml-explorer");
      if (explorer?.querySelector(":scope > img")) detach ??= attach(model, explorer);
    });
    el.style.cssText = "display:block;min-width:1px;min-height:1px";
    arrival.observe(el);
    return () => {
      arrival.disconnect();
      detach?.();
    };
  },
};
