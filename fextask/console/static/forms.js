// Send what is typed into a form marked data-keep to the console, which puts it back when the page is next opened.
const token = document.querySelector("[name=csrf_token]")?.value;
const drafts = JSON.parse(document.body.dataset.drafts ?? "{}");
const kept = [...document.querySelectorAll("form[data-keep] :is(textarea, select, input:not([type=hidden]))")];
const valueOf = (field) => (field.type === "checkbox" ? String(field.checked) : field.value);
let sending = Promise.resolve();
let unsent = 0;

for (const field of kept) {
  if (field.name in drafts && drafts[field.name] !== valueOf(field) && !field.form.querySelector(".fault")) {
    if (field.type === "checkbox") field.checked = drafts[field.name] === "true";
    else field.value = drafts[field.name];
    markUnsaved(field.form);
  }
  field.addEventListener("input", () => {
    unsent += 1;
    sending = sending.then(async () => {
      const body = new URLSearchParams({ csrf_token: token, page: location.pathname, [field.name]: valueOf(field) });
      await fetch("/draft", { method: "POST", body, keepalive: true }).catch(() => {});
      unsent -= 1;
    });
  });
}

function markUnsaved(form) {
  if (form.querySelector(".unsaved")) return;
  const notice = Object.assign(document.createElement("p"), { className: "notice warning unsaved" });
  notice.textContent = "You typed this earlier. It is not saved yet.";
  form.prepend(notice);
  form.closest("details")?.setAttribute("open", "");
}

addEventListener("submit", (event) => {
  if (unsent) {
    event.preventDefault();
    sending.then(() => event.target.requestSubmit(event.submitter));
    return;
  }
  // A download leaves the page as it is, and with it the faults of an earlier try.
  for (const fault of document.querySelectorAll(".fault, .notice[role=status]")) fault.hidden = true;
  for (const field of document.querySelectorAll("[aria-invalid]")) field.removeAttribute("aria-invalid");
});
