// Extras only: the grid works without this file.
"use strict";

function unmarkBySecondPress(tile) {
  const unseen = tile.querySelector("[value=unseen]");
  let marked = null;
  tile.addEventListener("pointerdown", () => (marked = tile.querySelector(":checked")));
  tile.addEventListener("keydown", () => (marked = null));
  tile.addEventListener("click", ({ target }) => {
    const again = target === marked && target !== unseen;
    marked = null;
    if (again) setTimeout(() => unseen.click());
  });
}

function markByKey(tiles, form) {
  form.querySelector(".keys").hidden = false;
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    const tile = event.target.closest(".tile");
    // Nothing is required here, so Enter would send a page that is half read.
    if (tile && event.key === "Enter") {
      event.preventDefault();
      form.querySelector(".actions button").focus();
    }
    if (!/^[1-4]$/.test(event.key) || event.target.closest(".actions")) return;
    const current = tile ?? tiles[0];
    current.querySelectorAll("input")[event.key - 1].click();
    (current.nextElementSibling?.querySelector(":checked") ?? form.querySelector(".actions button")).focus();
  });
}

const tiles = [...document.querySelectorAll("fieldset.tile")];
tiles.forEach(unmarkBySecondPress);
markByKey(tiles, tiles[0].form);
