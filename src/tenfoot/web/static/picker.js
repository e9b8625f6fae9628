// The creature picker. It only types for the user: whatever it can put in a box, they could have typed there.

import { fetched } from "./fetching.js";

let opener;

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-pick]")) open(target);
  if (target.matches(".creature-choice")) choose(target);
});

// Enter takes the first creature that is showing, and must not send the form behind the picker.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("#picker input")) return;
  event.preventDefault();
  document.querySelector(".creature-choice:not([hidden])")?.click();
});

async function open(button) {
  opener = button;
  const dialog = document.getElementById("picker");
  const body = dialog.querySelector(".dialog-body");
  const address = new URL(button.dataset.pick, location);
  for (const book of new FormData(button.form).getAll("with")) address.searchParams.append("with", book);
  body.textContent = "Fetching the creatures…";
  dialog.showModal();
  const { response, page } = await fetched(address);
  if (!response?.ok) return body.replaceChildren("The creatures could not be listed. You can still type their names.");
  if (opener !== button) return;
  body.replaceChildren(...page.body.children);
  const box = document.getElementById(button.dataset.into);
  const adding = body.querySelector("[data-adding]");
  body.querySelector("[data-count]").hidden = !("several" in button.dataset);
  adding.hidden = !("several" in button.dataset && box.value.trim());
  adding.querySelector("i").textContent = box.value;
  // The first pick would usually replace the example that a box began with, and later ones add to the side.
  adding.control.checked = !adding.hidden && box.value !== box.defaultValue;
  if (matchMedia("(pointer: fine)").matches) body.querySelector("[type=search]").focus();
}

function choose(choice) {
  const dialog = choice.closest("dialog");
  const count = dialog.querySelector("[data-count] input").value.trim() || "1";
  const changes = [...dialog.querySelectorAll("[data-field]")].flatMap(({ type, checked, value, dataset }) => {
    if (type === "checkbox") return checked ? [dataset.field] : [];
    return value.trim() ? [`${dataset.field}=${value.trim()}`] : [];
  });
  const name = count === "1" ? choice.dataset.one : `${count} ${choice.dataset.many}`;
  const entry = changes.length ? `${name} (${changes.join(", ")})` : name;
  const box = document.getElementById(opener.dataset.into);
  box.value = dialog.querySelector("[data-adding]").control.checked ? `${box.value.trim()}, ${entry}` : entry;
  for (const bestiary of box.form.querySelectorAll("[name=monsters]")) bestiary.checked ||= bestiary.value === choice.dataset.bestiary;
  dialog.close();
  box.dispatchEvent(new Event("input", { bubbles: true }));
}
