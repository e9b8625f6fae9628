// Guards the text of a kept file while it is edited: it says whether it is saved, and warns before it is left.

import { guard } from "./leaving.js";

const text = document.getElementById("text");
let saved = text.matches("[data-saved]") ? text.defaultValue : null;

function sayIfUnsaved() {
  const state = document.querySelector("[data-state]");
  if (state && text.value === saved) state.textContent = "Saved.";
  else if (state?.textContent === "Saved.") state.textContent = "Not saved yet.";
}

text.addEventListener("input", sayIfUnsaved);
text.form.addEventListener("followed", ({ detail: { page } }) => {
  // The text on disk is the one that was sent, and typing may have gone on since.
  saved = page.querySelector("#text[data-saved]")?.defaultValue ?? saved;
  sayIfUnsaved();
});
guard(text, () => text.value === saved, () => text.dataset.file);
sayIfUnsaved();
