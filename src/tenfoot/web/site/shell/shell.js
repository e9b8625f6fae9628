// The site's one real page. What follows the # in its address is an address of Tenfoot's, such as /rules/bx.

import { keepForOffline } from "./files.js";
import { framed, outside, request, scrollToAnchor, takeOver } from "./frames.js";
import { complain, waitFor } from "./notice.js";
import { awake, isAtWork, warm } from "./server.js";

const MOST_FRAMES = 4;
const SLOW_MS = 400;
const front = document.getElementById("front");
const frontTitle = document.title;
// The last few pages are kept whole, by their entries in the history, so that Back finds each as it was left.
const frames = new Map();
let shown = null;
let turn = 0;
let going = 0;

const shell = {
  go(address, options = {}) {
    const mayLose = !options.staysPut && shown && !shown.contentWindow.dispatchEvent(new Event("beforeunload", { cancelable: true }));
    if (!mayLose || confirm("Leave this page? What you changed is not saved.")) visit(address, options, true);
  },
  moved(frame, address, isNew) {
    if (frame !== shown) return;
    if (isNew) frames.delete(history.state);
    frames.set(enter(address, isNew), frame);
  },
  reload: (frame) => frame === shown && visit(addressNow()),
};

takeOver(window, shell);
addEventListener("popstate", () => {
  const frame = frames.get(history.state);
  if (!frame) return visit(addressNow());
  turn++;
  show(frame);
  frame.contentWindow.dispatchEvent(new PageTransitionEvent("pageshow", { persisted: true }));
});
start();

async function start() {
  const report = waitFor("Waking Tenfoot");
  const visiting = visit(addressNow());
  await awake().catch((error) => complain(error.message));
  report(1);
  await visiting;
  document.body.dataset.stage = "awake";
  await warm().catch(() => {});
  // Whoever came for an answer gets it before anything else is fetched.
  for (let calm = 0; calm < 3; calm = going || isAtWork() ? 0 : calm + 1) await new Promise((resolve) => setTimeout(resolve, 500));
  await keepForOffline("post" in document.body.dataset).then(() => (document.body.dataset.stage = "kept"), console.warn);
}

function addressNow() {
  return location.hash.startsWith("#/") ? location.hash.slice(1) : "/";
}

function enter(address, isNew) {
  const entry = (!isNew && history.state) || Math.random().toString(36).slice(2);
  history[isNew ? "pushState" : "replaceState"](entry, "", address === "/" ? location.href.split("#")[0] : outside(address));
  return entry;
}

async function visit(address, options, isNew = false) {
  const mine = ++turn;
  complain("");
  if (address === "/") {
    if (isNew) enter(address, true);
    return show(null);
  }
  let report;
  const slow = setTimeout(() => (report = document.body.dataset.stage && waitFor("Working")), SLOW_MS);
  document.body.ariaBusy = ++going > 0;
  try {
    const reply = await request(address, options);
    const name = /^attachment.*''(.*)/.exec(reply.headers["content-disposition"])?.[1];
    if (name) return save(decodeURIComponent(name), reply);
    if (mine !== turn) return;
    const reached = reply.redirected ? reply.address : address;
    const frame = await framed(reached, new TextDecoder().decode(reply.body), shell);
    if (mine !== turn) return frame.remove();
    const { location, document: page } = frame.contentWindow;
    keep(enter(location.pathname + location.search + location.hash, isNew), frame);
    show(frame);
    page.querySelector("[autofocus]")?.focus();
    if (location.hash) scrollToAnchor(page, location.hash.slice(1));
  } catch (error) {
    complain(error.message);
  } finally {
    clearTimeout(slow);
    if (report) report(1);
    document.body.ariaBusy = --going > 0;
  }
}

function keep(entry, frame) {
  frames.get(entry)?.remove();
  frames.delete(entry);
  frames.set(entry, frame);
  for (const [old, oldFrame] of [...frames].slice(0, -MOST_FRAMES)) {
    oldFrame.remove();
    frames.delete(old);
  }
}

function show(frame) {
  shown = frame;
  for (const each of frames.values()) {
    each.classList.toggle("shown", each === frame);
    each.inert = each !== frame;
  }
  front.inert = !!frame;
  document.title = frame?.contentDocument.title ?? frontTitle;
  frame?.dispatchEvent(new Event("shown"));
  if (frame) frame.contentWindow.focus();
  else if (document.body.dataset.stage) front.querySelector("[autofocus]")?.focus();
}

function save(download, { body, headers }) {
  const href = URL.createObjectURL(new Blob([body], { type: headers["content-type"] }));
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
}
