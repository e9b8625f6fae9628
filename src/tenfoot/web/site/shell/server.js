// Stands in for the desk's server: a request goes to one Python, and what it changed is stored before its reply.

import { PUBLISHED, SITE, Trouble, kept } from "./files.js";
import { Hands } from "./hands.js";
import { Python } from "./python.js";
import { store, storedSince } from "./storage.js";

const REVIEW_MS = 250;
const BROKE_OFF = "That broke off, most likely for lack of memory. Nothing was changed.";

let python = new Python();
let opened, known;
let queue = Promise.resolve();
let isReviewing = false;
const endings = new EventTarget();
const hands = new Hands(async (call, given, isOver) => {
  await inTurn(() => ask(call, given)).catch(() => {});
  if (isOver) endings.dispatchEvent(new Event("end"));
});

setInterval(async () => {
  if (!hands.haveWork || isReviewing) return;
  isReviewing = true;
  await inTurn(() => ask("review", [])).catch(() => {});
  isReviewing = false;
}, REVIEW_MS);

export const awake = () => inTurn(open);
export const warm = () => Promise.all([hands.warm, inTurn(() => catchUp().then(() => ask("warm to serve", [])))]);
export const isAtWork = () => hands.haveWork;

// Gives the status, headers and body, and the address that it came from in the end.
export async function respond(method, address, headers = {}, body = new Uint8Array()) {
  const reply = await inTurn(() => stored([method, address, headers, body]));
  if (reply.headers.location) {
    const onward = new URL(reply.headers.location, new URL(address, SITE));
    return { ...(await respond("GET", onward.pathname + onward.search, headers)), redirected: true };
  }
  return { ...reply, address, body: reply.pause ? await afterAPause(reply) : reply.body };
}

// Quick work is shown finished, as on a desk, with no flicker of progress.
async function afterAPause({ body, pause }) {
  const parsed = (bytes) => new DOMParser().parseFromString(new TextDecoder().decode(bytes), "text/html");
  const page = parsed(body);
  const work = page.querySelector("[data-work]");
  if (!work) return body;
  await new Promise((resolve) => {
    endings.addEventListener("end", resolve, { signal: AbortSignal.timeout(1000 * pause) });
    setTimeout(resolve, hands.haveWork ? 1000 * pause : 0);
  });
  const later = await inTurn(() => stored(["GET", work.dataset.work, {}, new Uint8Array()]));
  work.replaceWith(parsed(later.body).querySelector(".work") ?? work);
  return new TextEncoder().encode(`<!doctype html>${page.documentElement.outerHTML}`);
}

function inTurn(act) {
  const turn = queue.then(act).catch((error) => {
    known = null;
    throw error instanceof Trouble ? error : new Trouble(BROKE_OFF, { cause: error });
  });
  queue = turn.catch(() => {});
  return turn;
}

async function open() {
  if (python.isDead) [python, opened, known] = [new Python(), false, null];
  opened ||= await python.call("open", [SITE.href, new Uint8Array(await (await kept(PUBLISHED)).arrayBuffer())]);
}

async function ask(call, given, afresh) {
  await open();
  const { value, orders } = await python.call(call, given, afresh);
  for (const { begin, job, stop } of orders) {
    if (begin) hands.begin(begin, job);
    if (stop) hands.stop(stop);
  }
  return { ...value, pause: orders.findLast((order) => order.pause)?.pause };
}

async function catchUp() {
  await open();
  const { revision, pieces } = await storedSince(known);
  if (pieces) await ask("restore", [pieces]);
  known = revision;
}

function startOver() {
  known = null;
  return catchUp();
}

// If another tab stored something meanwhile, the request is made again on top of that.
async function stored(request) {
  for (await catchUp(); ; await startOver()) {
    const reply = await ask("respond", request, startOver);
    const [changed, forgotten] = reply.changes;
    if (!Object.keys(changed).length && !forgotten.length) return reply;
    if ((known = await store(known, reply.changes))) return reply;
  }
}
