// The rule editor: a plain textarea over a mirror of its text, which has the colours, line numbers and mistakes.

import { helpWithNames } from "./completing.js";
import { keepDrafts } from "./drafts.js";
import { findNames } from "./finding.js";
import { guard } from "./leaving.js";
import { INDENT, replace } from "./typing.js";

const KINDS = {
  docstring: /"""[\s\S]*?(?:"""|$)/,
  note: /#.*/,
  words: /f?"(?:[^"\\\n]|\\.)*"?|f?'(?:[^'\\\n]|\\.)*'?/,
  dice: /\b\d*d\d+\w*/,
  keyword: /@\w+|\b(?:def|class|if|elif|else|for|while|in|is|and|or|not|return|break|continue|pass|lambda|True|False|None)\b/,
};
const TOKEN = new RegExp(Object.entries(KINDS).map(([kind, { source }]) => `(?<${kind}>${source})`).join("|"), "g");

const text = document.getElementById("text");
const mirror = document.querySelector(".mirror");
// The text that can be left without loss: what is on disk, or a starting text that nobody has touched.
let safe = text.defaultValue;
// The text that the mistakes on show were found in.
let checked = text.defaultValue;
let wasSaved = Boolean(document.querySelector("[data-saved]"));

text.parentElement.classList.add("mirrored");
text.addEventListener("input", () => {
  document.querySelector("[data-saved]")?.replaceChildren("Not saved yet.");
  document.getElementById("faults").classList.add("stale");
  draw();
});
text.form.addEventListener("followed", ({ detail: { page, regions, isLatest } }) => {
  // The text on disk is the one that was sent, and typing may have gone on since.
  const sent = page.getElementById("text").value;
  if (regions.some((region) => region.id === "faults" && region.isConnected)) checked = sent;
  if (regions.some((region) => region.querySelector("[data-saved]"))) [safe, wasSaved] = [sent, true];
  else if (wasSaved && isLatest && sent === safe) safe = null;
  document.querySelector("#saved [role=alert]")?.scrollIntoView({ block: "center" });
  document.getElementById("faults").classList.toggle("stale", checked !== text.value);
  markFaults();
  keepDraft();
});
text.form.addEventListener("submit", ({ submitter }) => {
  if (!submitter?.matches("[data-leaves]")) return;
  safe = text.value;
  keepDraft();
});
const keepDraft = keepDrafts(text, () => text.value === safe);
guard(text, () => text.value === safe, () => `${text.form.elements.name.value.trim() || "my book"}.rules`);
draw();
helpWithNames(text, mirror);
findNames(text, document.getElementById("finder"));

let escaped = false;
text.addEventListener("keydown", (event) => {
  const { key, ctrlKey, metaKey, shiftKey, isComposing } = event;
  if (event.defaultPrevented) return;
  if (key === "Tab" && !escaped) indent(event, shiftKey);
  if (key === "Enter" && !ctrlKey && !metaKey && !isComposing) carryIndent(event);
  if (key === "Backspace" && !ctrlKey && !metaKey) dedent(event);
  if (key !== "Shift") escaped = key === "Escape";
});

document.addEventListener("click", ({ target }) => {
  if (!target.dataset.line) return;
  const before = text.value.split("\n").slice(0, target.dataset.line - 1);
  const at = before.join("").length + before.length + Number(target.dataset.column) - 1;
  text.focus({ preventScroll: true });
  text.setSelectionRange(at, at);
  mirror.children[target.dataset.line - 1]?.scrollIntoView({ block: "center" });
});

document.addEventListener("click", (event) => {
  if (!event.target.dataset.mend) return;
  event.preventDefault();
  if (text.value !== checked) return; // its lines may have moved, and fresh advice is on its way
  const { line, replaced, lines } = JSON.parse(event.target.dataset.mend);
  const mended = text.value.split("\n");
  mended.splice(line - 1, replaced, ...lines);
  replace(text, 0, text.value.length, mended.join("\n"));
  const end = mended.slice(0, line - 1 + Math.min(1, lines.length)).join("\n").length;
  text.setSelectionRange(end, end);
});

function draw() {
  const lines = [document.createElement("div")];
  const add = (piece, kind) =>
    piece.split("\n").forEach((part, n) => {
      if (n) lines.push(document.createElement("div"));
      lines.at(-1).append(kind ? Object.assign(document.createElement("span"), { className: kind, textContent: part }) : part);
    });
  let done = 0;
  for (const match of text.value.matchAll(TOKEN)) {
    add(text.value.slice(done, match.index));
    add(match[0], Object.keys(KINDS).find((kind) => match.groups[kind]));
    done = match.index + match[0].length;
  }
  add(text.value.slice(done));
  mirror.replaceChildren(...lines);
  markFaults();
}

function markFaults() {
  const guilty = [...document.querySelectorAll("#faults [data-line]")].map((button) => Number(button.dataset.line));
  const mark = document.querySelector("#faults.cautions") ? "doubted" : "guilty";
  [...mirror.children].forEach((line, n) => (line.className = guilty.includes(n + 1) ? mark : ""));
}

function type(event, inserted) {
  event.preventDefault();
  replace(text, text.selectionStart, text.selectionEnd, inserted);
}

function lineStart() {
  return text.value.slice(0, text.selectionStart).lastIndexOf("\n") + 1;
}

function carryIndent(event) {
  const line = text.value.slice(lineStart(), text.selectionStart);
  type(event, `\n${line.match(/^ */)[0]}${/^[^#"]*:\s*$/.test(line) ? INDENT : ""}`);
}

function dedent(event) {
  const before = text.value.slice(lineStart(), text.selectionStart);
  if (text.selectionStart !== text.selectionEnd || !/^( {4})+$/.test(before)) return;
  event.preventDefault();
  replace(text, text.selectionStart - INDENT.length, text.selectionStart, "");
}

function indent(event, outward) {
  if (!outward && text.selectionStart === text.selectionEnd) return type(event, INDENT);
  const start = lineStart();
  const end = `${text.value}\n`.indexOf("\n", Math.max(text.selectionStart, text.selectionEnd - 1));
  const lines = text.value.slice(start, end);
  const moved = outward ? lines.replace(/^ {1,4}/gm, "") : lines.replace(/^(?=.)/gm, INDENT);
  text.setSelectionRange(start, end);
  type(event, moved);
  text.setSelectionRange(start, start + moved.length);
}
