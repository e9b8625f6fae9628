// In the rule editor: the names that fit what is being typed, and what the name at the cursor means.

import { beginning, learnNames, names } from "./names.js";
import { element, replace } from "./typing.js";

const MOST_OFFERED = 40;

export function helpWithNames(text, mirror) {
  const list = document.getElementById("completions");
  const help = document.getElementById("help");
  let offered = [];
  let chosen = 0;
  let hasMoved = false;
  let typedTooSoon;

  learnNames(text);
  text.form.addEventListener("followed", () => learnNames(text));
  text.addEventListener("learnt", () => {
    if (document.activeElement === text && text.selectionEnd === typedTooSoon) offer(fitting(text));
    typedTooSoon = undefined;
    explain();
  });
  document.addEventListener("selectionchange", () => document.activeElement === text && explain());
  text.addEventListener("input", ({ data, inputType }) => {
    const isTyped = /^[\w.@{ ]$/.test(data ?? "") || (inputType === "deleteContentBackward" && !list.hidden);
    typedTooSoon = isTyped && !names().length ? text.selectionEnd : undefined;
    offer(isTyped ? fitting(text) : []);
  });
  for (const away of ["blur", "click"]) text.addEventListener(away, () => offer([]));
  // The text keeps the focus while a name is tapped.
  list.addEventListener("pointerdown", (event) => event.preventDefault());

  text.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === " " && event.ctrlKey) offer(fitting(text, true));
    else if (list.hidden) return;
    else if (step) choose((chosen + step + offered.length) % offered.length, true);
    else if ((event.key === "Tab" && !event.shiftKey) || (event.key === "Enter" && hasMoved)) take(offered[chosen]);
    else if (event.key === "Escape") offer([]);
    else return /^(Arrow|Home|End|Enter)/.test(event.key) && offer([]);
    event.preventDefault();
  });

  function offer(found) {
    offered = found.slice(0, MOST_OFFERED);
    list.hidden = !offered.length;
    const rows = offered.map((each, n) =>
      element("li", { id: `completion-${n}`, role: "option", onclick: () => take(each) }, element("code", {}, each.name), ` ${each.about}`),
    );
    list.replaceChildren(...rows);
    text.removeAttribute("aria-activedescendant");
    if (list.hidden) return;
    const [caret, frame] = [caretIn(mirror, text), mirror.getBoundingClientRect()];
    list.style.left = `${Math.max(0, Math.min(caret.left - frame.left, frame.width - list.offsetWidth))}px`;
    const isLow = caret.bottom + list.offsetHeight > innerHeight - 90 && caret.top > list.offsetHeight;
    list.style.top = `${(isLow ? caret.top - list.offsetHeight : caret.bottom) - frame.top}px`;
    choose(0, false);
  }

  function choose(place, moved) {
    [chosen, hasMoved] = [place, moved];
    [...list.children].forEach((row, n) => (row.ariaSelected = n === place));
    if (moved) list.children[place].scrollIntoView({ block: "nearest" });
    text.setAttribute("aria-activedescendant", list.children[place].id);
    show(offered[place]);
  }

  function take(name) {
    const { start, end, mark, indent } = around(text);
    const isAlone = /^ *(\n|$)/.test(text.value.slice(end));
    const isCalled = name.kind === "rule" && text.value[end] !== "(";
    replace(text, start, end, mark && isAlone ? beginning(name, mark, indent) : isCalled ? name.usage : name.name);
    offer([]);
  }

  function explain() {
    if (!list.hidden) return;
    const { word, ...place } = around(text);
    const all = [...inReach(text, place), ...names().filter((each) => each.kind === "word" && place.after !== ".")];
    show(all.find((each) => each.name === word) ?? all.find((each) => each.name === place.called));
  }

  function show(name) {
    help.hidden = !name;
    if (!name) return;
    const takes = Object.entries(name.takes ?? {}).map(([each, kind]) => `${each} is ${kind}`).join("; ");
    help.replaceChildren(element("code", {}, name.usage), ` ${name.about}`, takes && element("span", { className: "muted" }, ` Here ${takes}.`));
  }
}

// The word at the cursor, and where it stands.
function around({ value, selectionStart: at }) {
  const start = at - value.slice(0, at).match(/\w{0,80}$/)[0].length;
  const end = at + value.slice(at).match(/^\w*/)[0].length;
  const above = value.slice(0, start);
  const line = above.slice(above.lastIndexOf("\n") + 1);
  const isQuoted = above.split('"""').length % 2 === 0 || /#|^([^"]*"[^"]*")*[^"]*"[^"]*$/.test(line);
  const marked = above.slice(-200).match(/(?:@(replaces|adds) *)?\n( *)def +$/);
  return {
    start,
    end,
    word: value.slice(start, end),
    typed: value.slice(start, at),
    isProse: isQuoted && !/\{[^}]*$/.test(line),
    after: above.at(-1),
    owner: line.match(/(\w+)\.$/)?.[1],
    called: line.match(/(\w+)\([^()]*$/)?.[1],
    isNaming: /\b(def|class|for) +$/.test(line),
    mark: marked && (marked[1] ?? (marked[2] ? "adds" : undefined)),
    indent: marked?.[2] ?? "",
  };
}

function inReach(text, { start, after, owner, mark, isProse }) {
  const ofKind = (...kinds) => names().filter((each) => kinds.includes(each.kind));
  if (isProse) return [];
  if (mark) return ofKind("rule").filter((rule) => rule.steps[mark]);
  if (after === "@") return ofKind("word").filter((word) => word.usage.startsWith("@"));
  if (after === ".") return ofKind(owner === "scene" ? "scene field" : "field");
  return [...localsAt(text.value, start), ...ofKind("rule", "ruling", "constant", "word")];
}

// A rule's parameters are known by their places, whatever a house rule calls them.
function localsAt(value, at) {
  const heading = [...value.matchAll(/^ *def +(\w+)\(([^)]*)\)/gm)].findLast((each) => each.index < at);
  if (!heading) return [];
  const rule = names().find((each) => each.kind === "rule" && each.name === heading[1]);
  const kinds = Object.values(rule?.takes ?? {});
  const given = heading[2].split(",").map((each) => each.match(/\w*/g).find(Boolean)).filter(Boolean);
  const set = [...value.slice(heading.index, at).matchAll(/^ +(?:for +(\w+) +in|(\w+) *=[^=])/gm)].map((each) => each[1] ?? each[2]);
  return [
    ...given.map((name, n) => ({ name, usage: name, about: `What ${heading[1]} is given${kinds[n] ? `: ${kinds[n]}` : ""}.` })),
    ...[...new Set(set)].filter((name) => !given.includes(name)).map((name) => ({ name, usage: name, about: "Set in this rule." })),
    ...(rule ? [{ ...rule, name: "usual", usage: `usual(${given.join(", ")})`, about: `Carries on by the book. ${rule.about}` }] : []),
  ];
}

function fitting(text, isAsked = false) {
  const place = around(text);
  const typed = place.typed.toLowerCase();
  const isOpen = isAsked || place.mark || ".@".includes(place.after) || typed.length >= 2;
  if (!isOpen || /^\d|^d\d/.test(typed) || (place.isNaming && !place.mark)) return [];
  const all = inReach(text, place).filter((each, n, every) => every.findIndex(({ name }) => name === each.name) === n);
  const starting = all.filter(({ name }) => name.toLowerCase().startsWith(typed));
  const found = [...starting, ...all.filter(({ name }) => typed.length > 2 && name.toLowerCase().indexOf(typed) > 0)];
  return !isAsked && !place.mark && found.some(({ name }) => name === place.typed) ? [] : found;
}

function caretIn(mirror, { value, selectionStart }) {
  const lines = value.slice(0, selectionStart).split("\n");
  const line = mirror.children[lines.length - 1];
  const pieces = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
  let left = lines.at(-1).length;
  while (pieces.nextNode()) {
    if (left > 0 && left <= pieces.currentNode.length) {
      const range = new Range();
      range.setStart(pieces.currentNode, left - 1);
      range.setEnd(pieces.currentNode, left);
      return range.getBoundingClientRect();
    }
    left -= pieces.currentNode.length;
  }
  return line.getBoundingClientRect();
}
