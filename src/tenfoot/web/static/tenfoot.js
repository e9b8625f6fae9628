// What any page may ask for in its markup: data-confirm on a button, data-copy="ID" to copy that element's text,
// and data-filter="SELECTOR" on a box that narrows a list.

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-confirm], [data-copy]");
  if (!button) return;
  if (button.dataset.confirm && !confirm(button.dataset.confirm)) event.preventDefault();
  if (button.dataset.copy) {
    const source = document.getElementById(button.dataset.copy);
    await copy(source.value ?? (source.content ?? source).textContent);
    button.dataset.wording ??= button.textContent;
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = button.dataset.wording), 1500);
  }
});

document.addEventListener("input", ({ target }) => {
  if (!target.dataset.filter) return;
  const wanted = target.value.trim().toLowerCase();
  for (const item of document.querySelectorAll(target.dataset.filter)) {
    item.hidden = ![item.textContent, item.dataset.one, item.dataset.many].some((name) => name?.toLowerCase().includes(wanted));
  }
});

// A box may have been changed before the page's scripts arrived, by a quick reader or by the browser.
addEventListener("DOMContentLoaded", () => {
  for (const control of document.querySelectorAll("input, select, textarea")) {
    if (hasChanged(control)) control.dispatchEvent(new Event("input", { bubbles: true }));
  }
});

function hasChanged(control) {
  if (control.matches("[type=checkbox], [type=radio]")) return control.checked !== control.defaultChecked;
  if (control.matches("select")) return control.selectedIndex > 0 ? !control.selectedOptions[0].defaultSelected : !!control.querySelector("[selected]:not(:checked)");
  return control.value !== control.defaultValue;
}

async function copy(text) {
  if (await navigator.clipboard?.writeText(text).then(() => true, () => false)) return;
  // A phone that came in over plain HTTP is given no clipboard, and a blog may not lend its own to a frame.
  const holder = Object.assign(document.createElement("textarea"), { value: text, className: "unseen" });
  (document.querySelector("dialog[open]") ?? document.body).append(holder);
  holder.select();
  document.execCommand("copy");
  holder.remove();
}
