// Fetches the site's files, once: each name stands for one content, so the browser may keep it for good.

import { waitFor } from "./notice.js";

export const ENGINE = new URL(".", import.meta.url);
export const SITE = new URL("..", ENGINE);
export const PUBLISHED = new URL(document.body.dataset.published, SITE);

// Only a secure page has a cache, and a private window may refuse it.
const cache = Promise.resolve().then(() => caches.open(`tenfoot ${SITE.pathname}`)).catch(() => null);
const underWay = new Map();
let sizes;

// Its message is for the reader.
export class Trouble extends Error {}

export async function sizesText() {
  return (sizes ??= await (await kept(new URL("sizes.json", ENGINE))).text());
}

// Files of the engine, as bytes by name. `doing` is shown meanwhile.
export async function engineFiles(names, doing) {
  const report = waitFor(doing);
  try {
    const size = JSON.parse(await sizesText());
    const whole = names.reduce((sum, name) => sum + size[name], 1);
    let done = 0;
    const one = async (name) => {
      const file = await kept(new URL(name, ENGINE), size[name], (bytes) => report((done += bytes) / whole));
      return [name, new Uint8Array(await file.arrayBuffer())];
    };
    return Object.fromEntries(await Promise.all(names.map(one)));
  } finally {
    report(1);
  }
}

export function kept(address, size, count = () => {}) {
  if (!underWay.has(address.href)) {
    underWay.set(address.href, fetchOnce(address, size, count).finally(() => underWay.delete(address.href)));
  }
  return underWay.get(address.href);
}

async function fetchOnce(address, size, count) {
  const had = await (await cache)?.match(address).catch(() => null);
  if (had) return had.blob();
  const name = address.pathname.split("/").at(-1);
  const unreached = () => {
    throw new Trouble(`Tenfoot could not fetch ${name}. Check the connection, and try again.`);
  };
  const response = await fetch(address).catch(unreached);
  if (!response.ok) throw new Trouble(`This site lacks ${name} (error ${response.status}). Reload the page, in case the site has been renewed.`);
  const counter = new TransformStream({ transform: (chunk, onward) => (count(chunk.length), onward.enqueue(chunk)) });
  const headers = { "Content-Type": response.headers.get("Content-Type") ?? "" };
  const file = await new Response(response.body.pipeThrough(counter), { headers }).blob().catch(unreached);
  if (name.endsWith(".bin") && file.size !== size) throw new Trouble(`This site's ${name} is damaged or cut short. Try again, or tell its author.`);
  await (await cache)?.put(address, new Response(file, { headers })).catch(() => {});
  return file;
}

// A post keeps what its readers soon need. The whole workbench keeps everything.
export async function keepForOffline(isPost) {
  const store = await cache;
  if (!store || !navigator.serviceWorker) return;
  await navigator.serviceWorker.register(new URL("tenfoot-offline.js", SITE));
  const had = new Set((await store.keys()).map((request) => request.url));
  const names = Object.keys(JSON.parse(await sizesText())).filter((name) => !had.has(new URL(name, ENGINE).href));
  const small = names.filter((name) => !name.endsWith(".bin"));
  const large = names.filter((name) => name.endsWith(".bin") && (!isPost || /^(exact|rest)/.test(name)));
  await Promise.all(small.map((name) => kept(new URL(name, ENGINE))));
  if (large.length) await engineFiles(large, "Ready. Fetching the rest, so that it works offline");
  // Only now can this page stand in for the last one that was kept, whose files then go.
  const front = await fetch(location.href.split("#")[0], { cache: "force-cache" }).catch(() => null);
  if (!front?.ok) return;
  const text = await front.text();
  if (!text.includes(document.body.dataset.published)) return;
  await store.put(SITE, new Response(text, { headers: { "Content-Type": "text/html; charset=utf-8" } }));
  for (const address of had) {
    if (!address.startsWith(ENGINE.href) && ![SITE.href, PUBLISHED.href].includes(address)) await store.delete(address);
  }
}
