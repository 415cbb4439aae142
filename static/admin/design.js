"use strict";

// Numbers the design's lines, marks those that a problem names, and fills in a preset.
addEventListener("DOMContentLoaded", () => {
  const text = document.querySelector(".slant-code textarea");
  const numbers = document.querySelector(".slant-code ol");
  const presets = [...document.querySelectorAll("[data-design]")];
  const faulty = new Set();

  for (const problem of text.closest(".form-row").querySelectorAll(".errorlist li")) {
    const [place, line] = problem.textContent.match(/^Line (\d+)/) ?? [];
    if (!place) continue;
    faulty.add(Number(line));
    const link = Object.assign(document.createElement("a"), { href: `#${text.id}`, text: place });
    problem.replaceChildren(link, problem.textContent.slice(place.length));
    link.addEventListener("click", (event) => {
      event.preventDefault();
      const lines = text.value.split("\n").slice(0, line);
      const end = lines.join("\n").length;
      text.focus();
      text.setSelectionRange(end - lines.at(-1).length, end);
    });
  }

  function draw() {
    const count = text.value.split("\n").length;
    if (numbers.children.length && count !== numbers.children.length) faulty.clear(); // they have moved
    const line = (_, at) => Object.assign(document.createElement("li"), { className: faulty.has(at + 1) ? "faulty" : "" });
    numbers.replaceChildren(...Array.from({ length: count }, line));
    text.rows = count + 1;
  }

  for (const button of presets) {
    button.addEventListener("click", () => {
      const untouched = presets.some((each) => each.dataset.design.trim() === text.value.trim());
      if (!untouched && !confirm("Replace your own design with this preset?")) return;
      text.value = button.dataset.design;
      faulty.clear();
      text.dispatchEvent(new Event("input", { bubbles: true }));
      text.focus();
    });
  }
  text.addEventListener("input", draw);
  draw();
});
