// The creature picker. It only types for the user: whatever it can put in a box, they could have typed there.

import { fetched } from "./fetching.js";

let opener;

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-pick]")) open(target);
  if (target.matches(".creature-choice")) choose(target);
});

// Enter takes the creature of just that name, or the first that is showing, and must not send the form behind the picker.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("#picker input")) return;
  event.preventDefault();
  const wanted = document.querySelector("#picker [type=search]").value.trim().toLowerCase();
  const showing = [...document.querySelectorAll(".creature-choice:not([hidden])")];
  (showing.find(({ dataset }) => [dataset.one, dataset.many].some((name) => name.toLowerCase() === wanted)) ?? showing[0])?.click();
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
  const { one, many, owner, bestiary } = choice.dataset;
  const name = (count === "1" ? [owner, one] : [count, owner, many]).filter(Boolean).join(" ");
  const entry = changes.length ? `${name} (${changes.join(", ")})` : name;
  const box = document.getElementById(opener.dataset.into);
  const tick = [...box.form.querySelectorAll("[name=monsters]")].find(({ value }) => value === bestiary);
  if (tick && !tick.checked) {
    keepMeanings(box.form, dialog, bestiary);
    tick.checked = true;
  }
  box.value = dialog.querySelector("[data-adding]").control.checked ? `${box.value.trim()}, ${entry}` : entry;
  dialog.close();
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

// Ticking a bestiary would give its own ogre for an "ogre" that is already typed, so that gets its owner's name.
function keepMeanings(form, dialog, bestiary) {
  const shared = [...dialog.querySelectorAll(".creature-choice[data-owner]:not([data-owner=''])")];
  const key = (name) => name.trim().toLowerCase().replace(/[\s_–-]+/g, " ");
  const named = (name, from) =>
    shared.find(({ dataset }) => dataset.bestiary === from && [dataset.one, dataset.many].map(key).includes(key(name)));
  const inUse = ["", ...new FormData(form).getAll("monsters")].reverse();
  for (const button of form.querySelectorAll("[data-pick]")) {
    const box = document.getElementById(button.dataset.into);
    box.value = box.value.replace(/((?:^|,)\s*(?:[\d.]+\s*[x×]?\s+)?)([^,()]+)/g, (entry, count, name) => {
      const meant = named(name, bestiary) && inUse.map((from) => named(name, from)).find(Boolean);
      return meant ? `${count}${meant.dataset.owner} ${name}` : entry;
    });
  }
}
