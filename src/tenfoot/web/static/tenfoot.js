// What any page may ask for in its markup: data-confirm on a button, and data-copy="ID" to copy that element's text.

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-confirm], [data-copy]");
  if (!button) return;
  if (button.dataset.confirm && !confirm(button.dataset.confirm)) event.preventDefault();
  if (button.dataset.copy) {
    const source = document.getElementById(button.dataset.copy);
    await copy(source.value ?? source.textContent);
    button.dataset.wording ??= button.textContent;
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = button.dataset.wording), 1500);
  }
});

async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // A phone that came in over plain HTTP is given no clipboard object.
  const holder = Object.assign(document.createElement("textarea"), { value: text, className: "unseen" });
  document.body.append(holder);
  holder.select();
  document.execCommand("copy");
  holder.remove();
}
