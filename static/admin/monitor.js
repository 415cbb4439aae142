"use strict";

const FOCUSABLE = "a, [tabindex]";

setInterval(async () => {
  if (document.hidden) return;
  const response = await fetch(location.href);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const [shown, fresh] = [document, page].map((each) => each.getElementById("monitor"));
  if (!fresh) return; // After a logout or an error the old figures stay, with their time.
  // The keyboard's place and each panel's scrolling outlast the refresh.
  const [before, after] = [shown, fresh].map((each) => [...each.querySelectorAll(FOCUSABLE)]);
  const focused = document.activeElement;
  const twin = (old) => (old.href ? after.find((each) => each.href === old.href) : after.find((each) => each.firstChild.isEqualNode(old.firstChild)));
  const scrolled = before.filter((each) => each.scrollTop).map((each) => [each, each.scrollTop]);
  shown.replaceWith(fresh);
  for (const [old, top] of scrolled) twin(old)?.scrollTo({ top });
  if (before.includes(focused)) twin(focused)?.focus({ preventScroll: true });
}, 10000);
