// Text that was not saved is kept in the browser, so that it outlives its tab. Each tab keeps its own.

import { element, replace } from "./typing.js";

// Sites on one host share this storage.
const PREFIX = `tenfoot ${document.documentElement.dataset.site ?? ""}draft `;
const place = document.getElementById("drafts");

if (!document.getElementById("text")) {
  const links = stored().map((draft) => offer(draft, element("a", { href: `${draft.address}#${encodeURIComponent(draft.key)}` }, draft.name || "No name")));
  place.append(...(links.length ? [element("h2", { className: "eyebrow" }, "Drafts that you did not save")] : []), ...links);
}

// Gives what stores the draft, or forgets it once the text is safe.
export function keepDrafts(text, isSafe) {
  const key = PREFIX + Math.random().toString(36).slice(2);
  const fields = text.form.elements;
  const address = () => (/^\/write\/(new|kept\/[^/]+)$/.test(location.pathname) ? location.pathname + location.search : "/write/new");
  const keep = () => {
    const draft = { key, address: address(), name: fields.name.value, text: text.value, seen: fields.seen.value, at: Date.now() };
    try {
      if (isSafe()) localStorage.removeItem(key);
      else localStorage.setItem(key, JSON.stringify(draft));
    } catch {
      place.replaceChildren(element("p", { className: "message warning" }, "This browser will not keep a draft, so save before you leave."));
    }
  };
  // With what it had seen on disk, saving it over a later version is still noticed.
  const bringBack = (draft) => {
    [fields.name.value, fields.seen.value] = [draft.name, draft.seen];
    replace(text, 0, text.value.length, draft.text);
    localStorage.removeItem(draft.key);
    place.replaceChildren();
  };
  text.form.addEventListener("input", keep);
  for (const draft of stored().filter((each) => each.address === address() && each.text !== text.value)) {
    if (location.hash === `#${encodeURIComponent(draft.key)}`) setTimeout(bringBack, 0, draft);
    else place.append(offer(draft, element("button", { type: "button", className: "compact", onclick: () => bringBack(draft) }, `Bring back the draft of “${draft.name}”`)));
  }
  return keep;
}

function stored() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => JSON.parse(localStorage[key])).sort((a, b) => b.at - a.at);
  } catch {
    return [];
  }
}

function offer(draft, opener) {
  const forget = element("button", { type: "button", className: "quiet compact danger" }, "Forget it");
  const when = new Date(draft.at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const row = element("div", { className: "row" }, opener, element("span", { className: "small grow" }, when), forget);
  forget.onclick = () => {
    if (!confirm(`Forget the draft of “${draft.name}” for good?`)) return;
    localStorage.removeItem(draft.key);
    row.remove();
  };
  return row;
}
