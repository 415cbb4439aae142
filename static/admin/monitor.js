"use strict";

setInterval(async () => {
  const shown = document.getElementById("monitor");
  if (document.hidden || shown.contains(document.activeElement)) return;
  const response = await fetch(location.href);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  // After a logout or an error the old figures stay, with their time.
  shown.replaceWith(fresh.getElementById("monitor") ?? shown);
}, 10000);
