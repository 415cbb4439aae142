"use strict";

// Each frame is as tall as its page.
addEventListener("load", () => {
  for (const frame of document.querySelectorAll(".slant-preview")) {
    const page = frame.contentDocument.documentElement;
    new ResizeObserver(() => (frame.style.height = `${page.offsetHeight + 2}px`)).observe(page);
  }
});
