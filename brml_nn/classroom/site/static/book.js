// Whatever scrolls sideways must be within the keyboard's reach.
addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  const mark = () => {
    for (const part of document.querySelectorAll("article :is(pre, div, mjx-container)")) {
      const scrolls = /auto|scroll/.test(getComputedStyle(part).overflowX);
      if (scrolls && part.scrollWidth > part.clientWidth) part.tabIndex = 0;
    }
  };
  new ResizeObserver(mark).observe(document.querySelector("article") ?? document.body);
});
