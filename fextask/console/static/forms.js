// A download leaves the page as it is, and with it the faults of an earlier try.
addEventListener("submit", () => {
  for (const fault of document.querySelectorAll(".fault, .notice[role=status]")) fault.hidden = true;
  for (const field of document.querySelectorAll("[aria-invalid]")) field.removeAttribute("aria-invalid");
});

// Each option of such a list suggests a value for another box, which follows it until the user types a value there.
for (const list of document.querySelectorAll("select[data-suggests-for]")) {
  const box = document.getElementById(list.dataset.suggestsFor);
  let suggested = list.selectedOptions[0].dataset.suggestion;
  list.form.addEventListener("reset", () => (suggested = box.defaultValue));
  list.addEventListener("change", () => {
    if (box.value !== suggested) return;
    box.value = suggested = list.selectedOptions[0].dataset.suggestion;
    box.dispatchEvent(new Event("input", { bubbles: true }));
  });
}

// Such a button ticks or unticks a whole list of boxes. The event keeps the form's draft up to date.
for (const button of document.querySelectorAll("button[data-ticks]")) {
  button.addEventListener("click", () => {
    const boxes = button.form.querySelectorAll(`[name=${button.dataset.ticks}]`);
    for (const box of boxes) box.checked = button.value === "all" && !("notWithAll" in box.dataset);
    boxes[0]?.dispatchEvent(new Event("input", { bubbles: true }));
  });
}
