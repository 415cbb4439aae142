"use strict";

// Ask before leaving a form that holds unsaved work. Such a form carries what it first showed.
const keepsWork = (form) => form?.matches("#content-main > form[novalidate], :has([name$=shown])");
let unsaved = [...document.forms].find((form) => keepsWork(form) && form.querySelector(".errorlist"));

document.addEventListener("input", ({ target }) => {
  if (keepsWork(target.form)) unsaved = target.form;
});
document.addEventListener("submit", ({ target }) => {
  if (target === unsaved) unsaved = null;
});
addEventListener("beforeunload", (event) => {
  if (unsaved) event.preventDefault();
});
