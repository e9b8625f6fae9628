// Sends a campaign's forms without leaving the page, so the referee's place on it is kept.
// Every form also works without this script.

import { fetched, refusalIn } from "./fetching.js";
import { reload } from "./going.js";

// An answer can come back between the two halves of a double tap, and put a fresh button under the finger.
const DOUBLE_TAP_MS = 400;
let busy = false;
let isSending = false;
// Faces are read off real dice faster than answers come back, so each waits its turn.
const faces = [];

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[data-move]")) return;
  event.preventDefault();
  if (form.matches(".faces") && isSending) faces.push(event.submitter.value);
  else if (form.matches(".faces") || !busy) send(form, new FormData(form, event.submitter), event.submitter?.id);
});

let settling;
async function send(form, fields, button) {
  const began = Date.now();
  clearTimeout(settling);
  isSending = true;
  setBusy(true);
  const { response, page } = await fetched(location.pathname + location.search, { method: "POST", body: new URLSearchParams(fields) });
  if (page.getElementById("campaign")) show(page, form, response);
  else complain(refusalIn(page));
  if (response?.ok) confirmDone(button);
  isSending = false;
  setBusy(true);
  settling = setTimeout(setBusy, DOUBLE_TAP_MS - (Date.now() - began), false);
  if (faces.length) sendTheNextFace(response?.ok);
}

function sendTheNextFace(mayGoOn) {
  const form = document.querySelector("#faces")?.form;
  if (mayGoOn && form) {
    const fields = new FormData(form);
    fields.set("reply", faces.shift());
    return send(form, fields);
  }
  const before = document.querySelector(".refusal")?.textContent ?? "No die was wanted just then.";
  const alert = Object.assign(document.createElement("p"), { className: "message error", role: "alert" });
  alert.textContent = `${before} So this was not used: ${faces.splice(0).join(", ")}.`;
  complain(alert);
}

// Going back, whether to a page swapped away or one that the browser kept, must show the campaign as it is now.
addEventListener("popstate", () => location.hash || reload());
addEventListener("pageshow", (event) => event.persisted && reload());

function setBusy(now) {
  busy = now;
  const campaign = document.getElementById("campaign");
  campaign.ariaBusy = now;
  for (const button of campaign.querySelectorAll("[data-move]:not(.faces) button")) button.ariaDisabled = now;
}

function show(page, form, response) {
  const fresh = page.getElementById("campaign");
  const old = document.getElementById("campaign");
  const anchor = form.parentElement.closest("[id]");
  const top = anchor.getBoundingClientRect().top;
  const focused = document.activeElement.id;
  for (let within = form; (within = within.parentElement.closest("details")); ) page.getElementById(within.id)?.setAttribute("open", "");
  old.replaceWith(fresh);
  document.title = page.title;
  if (new URL(response.url).pathname !== location.pathname) {
    history.pushState(null, "", response.url);
    scrollTo(0, 0);
    return document.getElementById("latest")?.focus({ preventScroll: true });
  }
  history.replaceState(null, "", response.url);

  const next = [focused, ...(anchor.id === "dock" ? ["usual", "roll-for-me", "next"] : [])];
  next.map((id) => document.getElementById(id)).find(Boolean)?.focus({ preventScroll: true });
  const again = document.getElementById(anchor.id);
  const atTheTable = !document.querySelector(".after-the-cast");
  if (atTheTable && response.ok && (form.closest("#dock, .fight-links, .deeds, #rolling, #latest") || document.querySelector(".asked"))) showLatest();
  else if (again && anchor.id !== "dock") scrollBy(0, again.getBoundingClientRect().top - top);
}

// A finished step is read from its start, and a waiting one at its end.
function showLatest() {
  const latest = document.getElementById("latest").getBoundingClientRect();
  const dock = document.getElementById("dock").getBoundingClientRect();
  const docked = dock.bottom >= innerHeight - 1;
  const [ceiling, floor] = docked ? [12, dock.top - 12] : [dock.height, innerHeight - 12];
  const tooLow = latest.bottom - floor;
  const tooHigh = latest.top - ceiling;
  const waiting = document.querySelector(".asked");
  scrollBy(0, waiting && tooLow > tooHigh ? tooLow : Math.min(tooHigh, Math.max(0, tooLow)));
}

function confirmDone(id) {
  const button = document.getElementById(id);
  if (!button?.dataset.done) return;
  const wording = button.textContent;
  button.textContent = button.dataset.done;
  button.classList.add("done");
  setTimeout(() => {
    button.textContent = wording;
    button.classList.remove("done");
  }, 1500);
}

function complain(alert) {
  document.querySelector(".refusal")?.remove();
  alert.classList.add("refusal");
  document.querySelector(".campaign-head").after(alert);
}

document.addEventListener("click", (event) => {
  const boxes = [...(event.target.closest("[data-tick-all]")?.parentElement.querySelectorAll("label:not(.fallen) input") ?? [])];
  const ticked = boxes.every((box) => box.checked);
  for (const box of boxes) box.checked = !ticked;
});
