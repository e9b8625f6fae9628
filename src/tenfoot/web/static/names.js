// The names that the book in the editor can use, as the server describes them.

import { INDENT } from "./typing.js";

const DECLARING = /^(builds_on|def |class |@|\w+ *[:=]| +\w+: )/;
let known = [];
let asked;

export function names() {
  return known;
}

export async function fromServer(text, path, more = {}) {
  const body = new URLSearchParams({ name: text.form.elements.name.value, text: text.value, ...more });
  const response = await fetch(`/write/${path}`, { method: "POST", body }).catch(() => null);
  return response?.ok ? response.json() : null;
}

// A book with mistakes gives only the names beneath it, so its own are kept from when it last had none.
export async function learnNames(text) {
  const isSound = !document.querySelector("#faults:not(.cautions) .fault");
  const declared = text.value.split("\n").filter((line) => (isSound ? DECLARING : /^builds_on/).test(line)).join("\n");
  if (declared === asked || (!isSound && known.length && asked.startsWith(declared))) return;
  asked = declared;
  const learnt = await fromServer(text, "names");
  if (declared !== asked && known.length) return; // a later text has been asked about since
  known = learnt ?? known;
  text.dispatchEvent(new Event("learnt"));
}

// The start of a change to a rule, which so far changes nothing.
export function beginning(rule, mark, indent = "") {
  return `${rule.usage}:\n${indent}${INDENT}"""Say here what your players should read."""\n${indent}${INDENT}${rule.steps[mark]}`;
}
