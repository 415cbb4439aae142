// The check runs after the page has loaded, since a service may take many seconds.
{
  const form = document.getElementById("service-check");
  const status = form.querySelector("[role=status]");

  const check = async (event) => {
    event?.preventDefault();
    status.textContent = "Asking the services…";
    try {
      const response = await fetch(form.action, { method: "POST", body: new FormData(form) });
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      status.replaceChildren(...page.querySelector("#service-check [role=status]").childNodes);
    } catch {
      status.textContent = "The check did not finish. Reload the page.";
    }
  };

  form.addEventListener("submit", check);
  check();
}
