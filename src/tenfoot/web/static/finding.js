// Beside the rule editor: finds a rule or a field by a referee's own words, and starts a change to it.

import { beginning, fromServer, names } from "./names.js";
import { element, replace } from "./typing.js";

const MOST_FOUND = 10;

export function findNames(text, finder) {
  const [box, found] = [finder.querySelector("input"), finder.querySelector(".found")];
  finder.hidden = false;
  box.addEventListener("input", find);
  text.addEventListener("learnt", find);
  let shown;

  function find() {
    if (!names().length) return;
    const words = box.value.toLowerCase().match(/[a-z0-9]+/g) ?? [];
    const ranked = names().map((name) => [score(name, words), name]).filter(([points]) => points > 0).sort((a, b) => b[0] - a[0]);
    const best = ranked.slice(0, MOST_FOUND).map(([, name]) => name);
    // Drawing the same list again would close an entry that is being read.
    const listing = JSON.stringify([words, best]);
    if (listing === shown) return;
    shown = listing;
    found.replaceChildren(...best.map((name) => entry(text, name)));
    if (words.length && !best.length) found.append(element("p", { className: "hint" }, "Nothing has those words. Try fewer, or others."));
  }
}

// A word counts for most in a name. Its ending is let go, so that "saves" finds "save".
function score({ name, title, usage, about, kind }, words) {
  const [head, body] = [`${name.replaceAll("_", " ")} ${title}`, `${about} ${usage}`].map((each) => ` ${each.toLowerCase().replace(/\W+/g, " ")} `);
  const stems = words.filter((word) => /\d|\w{3}|ac|hp/.test(word)).map((word) => ` ${word.replace(/(?<=\w{3})(ing|ed|s)$/, "").replace("armor", "armour")}`);
  const points = stems.reduce((sum, stem) => sum + (head.includes(stem) ? 3 : body.includes(stem) ? 2 : 0), 0);
  return points && points + 3 * (head + body).includes(` ${words.join(" ")} `) + (kind === "rule") - name.length / 100;
}

function entry(text, name) {
  const heading = [element("code", {}, name.usage), element("p", { className: "hint" }, name.about)];
  if (!name.steps.replaces) return element("div", {}, ...heading);
  const source = element("pre", { className: "source" });
  const add = (label, start) => element("button", { type: "button", className: "compact", onclick: () => append(text, start()) }, label);
  const ways = element(
    "p",
    { className: "row" },
    add("Change its text", () => source.dataset.whole),
    add("Step in before it", () => `@replaces\ndef ${beginning(name, "replaces")}`),
    name.steps.adds ? add("Add to it", () => `@adds\ndef ${beginning(name, "adds")}`) : "",
  );
  const details = element("details", {}, element("summary", {}, ...heading), source);
  details.addEventListener("toggle", async () => {
    source.dataset.whole = (await fromServer(text, "text", { rule: name.name })) ?? "";
    source.textContent = source.dataset.whole.replace(/^@.*\n/, "");
    details.append(ways);
  }, { once: true });
  return details;
}

function append(text, rule) {
  replace(text, text.value.trimEnd().length, text.value.length, `\n\n\n${rule}\n`);
  text.previousElementSibling.lastElementChild.scrollIntoView({ block: "center" });
}
