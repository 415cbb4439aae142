// Extras only: every page works without this file.
"use strict";

function recordTiming(form) {
  const shown = performance.now();
  let hidden = 0;
  let hiddenSince = document.hidden ? shown : null;
  document.addEventListener("visibilitychange", () => {
    if (hiddenSince !== null) hidden += performance.now() - hiddenSince;
    hiddenSince = document.hidden ? performance.now() : null;
  });
  form.addEventListener("formdata", ({ formData }) => {
    formData.set("browser_ms", Math.round(performance.now() - shown));
    formData.set("hidden_ms", Math.round(hidden));
  });
}

function answerByKey(form, rows) {
  const firstOpen = () => rows.find((row) => !row.querySelector(":checked"));
  let current = null;
  const mark = (row) => {
    current = row;
    rows.forEach((each) => each.classList.toggle("current", each === row));
  };
  form.querySelector(".keys").hidden = false;
  mark(firstOpen());
  rows.forEach((row) => {
    row.addEventListener("focusin", () => mark(row));
    row.addEventListener("click", (event) => event.detail && setTimeout(() => mark(firstOpen())));
  });
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    const input = /^[1-4]$/.test(event.key) && current?.querySelectorAll("input")[event.key - 1];
    if (!input) return;
    input.checked = true;
    const next = rows[rows.indexOf(current) + 1] ?? firstOpen();
    mark(next);
    (next?.querySelector(":checked") ?? next?.querySelector("input") ?? form.querySelector("button")).focus();
  });
}

const form = document.querySelector("form[data-timed]");
if (form) {
  recordTiming(form);
  const rows = [...form.querySelectorAll(".rows fieldset")];
  if (rows.length) answerByKey(form, rows);
}
if (document.querySelector("form[data-poll]")) {
  const poll = setInterval(async () => {
    const response = await fetch(location.href, { method: "POST" });
    if (response.url === location.href) return;
    clearInterval(poll);
    location.replace(response.url);
  }, 1500);
}
// A page restored by Back may be stale; the server knows the current one.
addEventListener("pageshow", (event) => event.persisted && location.reload());
