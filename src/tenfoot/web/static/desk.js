// A form marked data-follow asks again whenever it changes, and each region marked data-live follows.
// Work that is not over at once shows its progress until it is. Every form also works without this script.

import { inAddress, putInAddress, shortened } from "./address.js";
import { fetched, refusalIn } from "./fetching.js";
import { go, reload } from "./going.js";

const PAUSE_MS = 280;
const tab = Math.random().toString(36).slice(2);
const turnShown = new Map();
let turn = 0;
let stories = 0;
let edits = 0;
let pause;
// What was sent to get the answer that is showing, which the form may since have left behind.
let answered = new URLSearchParams(location.search);
let view = inAddress("view");

document.addEventListener("input", ({ target }) => {
  const form = target.form;
  if (!form?.matches("[data-follow]") || !target.name) return;
  target.closest(".ruling")?.classList.toggle("changed", hasChangedRuling(target.closest(".ruling")));
  if (target.dataset.resets) form.elements[target.dataset.resets].value = "";
  offerAnother(target);
  showRulingsInForce();
  edits++;
  if (form.dataset.follow === "when sent") return withdraw(form);
  answerIn(form).classList.add("stale");
  clearTimeout(pause);
  pause = setTimeout(() => ask(form), target.matches("select, [type=checkbox], [type=radio]") ? 0 : PAUSE_MS);
});

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (submitter?.matches("[data-cancel]")) {
    event.preventDefault();
    submitter.disabled = true;
    return fetched(submitter.formAction, { method: "POST" });
  }
  if (!form.matches("[data-follow]") || submitter?.matches("[data-download], [formmethod]")) return;
  event.preventDefault();
  if (submitter?.matches("[data-story]")) return narrate(form, submitter);
  clearTimeout(pause);
  ask(form, submitter);
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("dialog, [data-close]")) target.closest("dialog").close();
});

// A link that is made from the form must first catch up with it.
document.addEventListener("click", async (event) => {
  const link = event.target.closest("[data-follow]:not([method=post]) [data-live]:not(#answer) a");
  if (!link || !document.querySelector("#answer.stale") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const { id } = link.closest("[data-live]");
  const links = () => [...document.getElementById(id).querySelectorAll("a")];
  const at = links().indexOf(link);
  clearTimeout(pause);
  await ask(link.closest("form"));
  if (!link.isConnected) go(links()[at].getAttribute("href"));
});

// A page that the browser kept whole may be about a book that has since changed. An editor keeps its text.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted && document.body.matches("[data-afresh]:not(:has([data-follow][method=post]))")) reload();
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || !/^\w$/.test(event.key)) return;
  document.querySelector(`[data-key="${event.key.toLowerCase()}"]`)?.click();
});

document.addEventListener("change", ({ target }) => {
  if (!target.closest(".tabs")) return;
  view = target.parentElement.textContent;
  showView(document);
});

showRulingsInForce();
showView(document);
keepSeed();
document.querySelectorAll("[data-work]").forEach(watch);

// A book that is not ticked is in force all the same if a ticked one builds on it.
function showRulingsInForce() {
  const inForce = [...document.querySelectorAll("[data-brings]:checked")].flatMap((box) => box.dataset.brings.split("/"));
  for (const book of document.querySelectorAll(".house-rule")) {
    book.classList.toggle("in-force", inForce.includes(book.querySelector("[name=with]").value));
  }
}

function keepSeed() {
  if (!inAddress("seed")) putInAddress("drawn_seed", document.querySelector("#answer [data-seed]")?.dataset.seed);
}

// What was made from the form as it stood is no longer on offer, here or after Back.
function withdraw(form) {
  turnShown.set("answer", ++turn);
  answerIn(form).replaceChildren();
  answerIn(form).classList.remove("stale");
  history.replaceState(null, "", `?${fieldsOf(form)}`);
}

function answerIn(form) {
  return form.querySelector("#answer");
}

function hasChangedRuling(ruling) {
  const control = ruling.querySelector("[data-usual]");
  return ![control.dataset.usual, ""].includes(control.value.trim());
}

function offerAnother(box) {
  const boxes = box.closest("[data-repeat]");
  if (!boxes?.lastElementChild.value || boxes.children.length >= boxes.dataset.repeat) return;
  boxes.append(Object.assign(box.cloneNode(), { value: "", placeholder: "Another, to compare", autofocus: false }));
}

function fieldsOf(form, submitter) {
  const fields = new URLSearchParams(new FormData(form, submitter));
  return form.method === "post" ? fields : shortened(form, fields);
}

function send(form, fields, as) {
  const headers = { "Tenfoot-Tab": as };
  const address = new URL(form.getAttribute("action") ?? location.href, location);
  if (form.method === "post") return fetched(address, { method: "POST", body: fields, headers });
  address.search = fields;
  return fetched(address, { headers });
}

async function ask(form, submitter) {
  const [mine, editsThen, fields] = [++turn, edits, fieldsOf(form, submitter)];
  const answer = answerIn(form);
  if (!answer.matches("[data-on-request]") || submitter?.value === "try") answer.classList.add("stale");
  const { response, page } = await send(form, fields, `${tab} ${mine}`);
  const regions = [...page.querySelectorAll("[data-live]")];
  if (response?.redirected || (response && mine === turn && form.method === "get")) history.replaceState(null, "", response.url);
  if (!regions.length) return mine === turn && complain(form, page, submitter);
  for (const fresh of regions) {
    if (mine < turnShown.get(fresh.id)) continue;
    turnShown.set(fresh.id, mine);
    if (fresh.id === "answer") {
      answered = fields;
      fresh.classList.toggle("stale", editsThen < edits || (mine < turn && form.method === "get"));
    }
    swap(document.getElementById(fresh.id), fresh);
  }
  if (mine === turn) document.title = page.title;
  if (submitter && !submitter.closest("[data-live]") && submitter.value !== "save") reveal(answerIn(form));
  form.dispatchEvent(new CustomEvent("followed", { detail: { page, regions, isLatest: mine === turn } }));
}

// A form that is only being checked or saved may have a place for the news that stays in view.
function complain(form, page, submitter) {
  const place = (submitter?.value !== "try" && form.querySelector("[data-news]")) || answerIn(form);
  place.classList.remove("stale");
  place.replaceChildren(refusalIn(page));
  if (submitter && place.id === "answer") reveal(place);
}

// The reader keeps what they had open, chosen and focused. A box that they are typing in is left alone, and so
// are controls whose data-shape has not changed.
function swap(old, fresh) {
  if (fresh.dataset.shape && fresh.dataset.shape === old.dataset.shape) return;
  const focused = old.contains(document.activeElement) ? document.activeElement : null;
  if (focused?.matches("select, input:not([type=radio])")) return;
  const opened = [old, ...old.querySelectorAll("details[id]")].filter((details) => details.open).map((details) => details.id);
  old.replaceWith(fresh);
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  showView(fresh);
  if (fresh.closest("#answer:not(.stale)")) keepSeed();
  if (focused?.id) document.getElementById(focused.id)?.focus({ preventScroll: true });
  if (fresh.closest("dialog")) fresh.querySelector("[data-story]")?.focus({ preventScroll: true });
  fresh.querySelectorAll("[data-work]").forEach(watch);
}

function reveal(answer) {
  const { top, bottom } = answer.getBoundingClientRect();
  if (top > innerHeight - 120 || bottom < 120) answer.scrollIntoView({ block: "start", behavior: "smooth" });
}

function showView(within) {
  const labels = [...within.querySelectorAll(".tabs label")];
  const chosen = labels.findIndex((label) => label.textContent === view);
  if (chosen < 0) return;
  labels[chosen].control.checked = true;
  labels[chosen].closest(".views").querySelectorAll(".view").forEach((each, n) => each.toggleAttribute("data-later", n !== chosen));
  putInAddress("view", view);
}

// Asking after work keeps it alive, and the server holds each reply back a moment.
async function watch(work) {
  while (work.isConnected) {
    const { page } = await fetched(work.dataset.work);
    const fresh = page.querySelector(".work") ?? refusalIn(page);
    if (!work.isConnected) return;
    if (!fresh.dataset.work) return finish(work, fresh);
    for (const part of ["p", "progress"]) work.querySelector(part).replaceWith(fresh.querySelector(part));
    work.querySelector(".meanwhile:empty")?.replaceWith(fresh.querySelector(".meanwhile"));
  }
}

// A handout is only its buttons, which must be in view however far the reader has scrolled meanwhile.
function finish(work, fresh) {
  swap(work, fresh);
  fresh.closest(".handout")?.scrollIntoView({ block: "nearest", behavior: "smooth" });
}

async function narrate(form, submitter) {
  const dialog = document.getElementById("story");
  const body = dialog.querySelector(".dialog-body");
  const mine = ++stories;
  const fields = new URLSearchParams(answered);
  fields.set(submitter.name, submitter.value);
  const asking = send(form, fields, `${tab}-story ${mine}`);
  if (!dialog.open) {
    dialog.querySelector("h2").textContent = submitter.ariaLabel ?? dialog.ariaLabel;
    body.replaceChildren(Object.assign(document.createElement("p"), { className: "muted", textContent: "Looking for one…" }));
    dialog.addEventListener("close", () => body.replaceChildren(), { once: true });
    dialog.showModal();
  }
  const { page } = await asking;
  if (!dialog.open || mine < stories) return;
  body.replaceChildren(page.querySelector("#answer .work") ?? refusalIn(page));
  body.querySelectorAll("[data-work]").forEach(watch);
  body.querySelector("[data-story]")?.focus({ preventScroll: true });
}
