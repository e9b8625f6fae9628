// Sends a campaign's forms without leaving the page, so the referee's place on it is kept.
// Every form also works without this script.

import { fetched, refusalIn } from "./fetching.js";

// An answer can come back between the two halves of a double tap, and put a fresh button under the finger.
const DOUBLE_TAP_MS = 400;
let busy = false;

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches("[data-move]")) return;
  event.preventDefault();
  if (busy) return;
  const body = new URLSearchParams(new FormData(form, event.submitter));
  const settled = new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP_MS));
  setBusy(true);
  const { response, page } = await fetched(location.pathname + location.search, { method: "POST", body });
  if (page.getElementById("campaign")) show(page, form, response);
  else complain(page);
  if (response?.ok) confirmDone(event.submitter?.id);
  setBusy(true);
  await settled;
  setBusy(false);
});

// Going back, whether to a page swapped away or one that the browser kept, must show the campaign as it is now.
addEventListener("popstate", () => location.hash || location.reload());
addEventListener("pageshow", (event) => event.persisted && location.reload());

function setBusy(now) {
  busy = now;
  const campaign = document.getElementById("campaign");
  campaign.ariaBusy = now;
  for (const button of campaign.querySelectorAll("[data-move] button")) button.ariaDisabled = now;
}

function show(page, form, response) {
  const fresh = page.getElementById("campaign");
  const old = document.getElementById("campaign");
  const anchor = form.parentElement.closest("[id]");
  const top = anchor.getBoundingClientRect().top;
  const focused = document.activeElement.id;
  page.getElementById(form.closest("details")?.id)?.setAttribute("open", "");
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
  if (atTheTable && response.ok && form.closest("#dock, .fight-links")) showLatest();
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

function complain(page) {
  document.querySelector(".refusal")?.remove();
  const alert = refusalIn(page);
  alert.classList.add("refusal");
  document.querySelector(".campaign-head").after(alert);
}

document.addEventListener("click", (event) => {
  const boxes = [...(event.target.closest("[data-tick-all]")?.parentElement.querySelectorAll("label:not(.fallen) input") ?? [])];
  const ticked = boxes.every((box) => box.checked);
  for (const box of boxes) box.checked = !ticked;
});
