// Shows one of Tenfoot's pages in a frame, where it finds all as it would be on a desk: its own address, its
// styles and scripts, and a fetch that reaches Tenfoot.

import { ENGINE, SITE, Trouble } from "./files.js";
import { respond } from "./server.js";

const LARGEST_UPLOAD = 65 * 1024 * 1024;

export const addressIn = (url) => url.pathname + url.search + url.hash;
export const outside = (address) => `${location.href.split("#")[0]}#${address}`;

// `shell` has go(address, options), moved(address, isNew) and reload().
export async function framed(address, html, shell) {
  const frame = Object.assign(document.createElement("iframe"), { src: new URL("frame.html", ENGINE), title: "Tenfoot" });
  document.body.append(frame);
  await loaded(frame);
  const inside = frame.contentWindow;
  if (!frame.contentDocument?.getElementById("frame")) {
    frame.remove();
    throw new Trouble("Tenfoot could not fetch frame.html. Check the connection, and try again.");
  }
  const replaceState = inside.history.replaceState.bind(inside.history, null, "");
  replaceState(address);
  for (const [method, isNew] of [["replaceState", false], ["pushState", true]]) {
    inside.history[method] = (_, __, to) => {
      replaceState(to);
      shell.moved(frame, addressIn(inside.location), isNew);
    };
  }
  inside.fetch = (to, options) => fetchFor(frame, to, options);
  inside.addEventListener("reload", (event) => (event.preventDefault(), shell.reload(frame)));
  takeOver(inside, shell);
  await fill(inside.document, new DOMParser().parseFromString(html, "text/html"));
  return frame;
}

async function fill(document, page) {
  for (const fallback of page.querySelectorAll("noscript")) fallback.remove();
  const own = (element, attribute) => new URL(element.getAttribute(attribute).replace("/static/", ""), ENGINE);
  const made = (tag, properties) => document.head.appendChild(Object.assign(document.createElement(tag), properties));
  const scripts = [...page.querySelectorAll("script[src]")].map((script) => own(script, "src"));
  document.title = page.title;
  document.documentElement.dataset.site = SITE.pathname;
  await Promise.all([...page.querySelectorAll("link[rel=stylesheet]")].map((link) => loaded(made("link", { rel: "stylesheet", href: own(link, "href") }))));
  document.body.replaceWith(page.body);
  await Promise.all(scripts.map((src) => loaded(made("script", { type: "module", async: false, src }))));
}

function loaded(element) {
  return new Promise((resolve) => (element.onload = element.onerror = resolve));
}

// Links and forms that no script of the page has dealt with would leave the site, so the shell follows them.
export function takeOver(inside, shell) {
  const addressOf = (link) => {
    const written = link?.getAttribute("href") ?? "";
    if (written.startsWith(outside("/"))) return written.slice(outside("").length);
    if (written.startsWith("#/")) return written.slice(1);
    return /^(\/(?!\/)|\?)/.test(written) ? addressIn(link) : null;
  };
  // So that a link can be copied, or opened in a new tab.
  for (const nearing of ["pointerover", "pointerdown", "focusin"]) {
    inside.addEventListener(nearing, ({ target }) => {
      const link = target.closest?.("a");
      if (addressOf(link)) link.href = outside(addressOf(link));
    });
  }
  inside.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const anchor = /^#([^/].*)/.exec(link.getAttribute("href"))?.[1];
    if (!anchor && !addressOf(link)) return void (link.target = "_blank");
    event.preventDefault();
    if (anchor) scrollToAnchor(inside.document, anchor);
    else shell.go(addressOf(link), { staysPut: link.hasAttribute("download") });
  });
  inside.addEventListener("submit", (event) => {
    if (event.defaultPrevented) return;
    event.preventDefault();
    const { target: form, submitter } = event;
    const chosen = (name) => submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name);
    const to = new URL(chosen("action") ?? "", inside.location);
    const fields = new FormData(form, submitter);
    if (chosen("method") !== "post") return shell.go(`${to.pathname}?${new URLSearchParams(fields)}`);
    const body = chosen("enctype") === "multipart/form-data" ? fields : new URLSearchParams(fields);
    shell.go(to.pathname + to.search, { method: "POST", body });
  });
}

export function scrollToAnchor(document, anchor) {
  const place = document.getElementById(decodeURIComponent(anchor));
  place?.scrollIntoView();
  if (place && place.tabIndex < 0) place.tabIndex = -1;
  place?.focus({ preventScroll: true });
}

// Takes what fetch takes, and gives what `respond` gives.
export async function request(address, { method = "GET", headers, body } = {}) {
  if (body?.getAll && [...body.values()].some((field) => field.size > LARGEST_UPLOAD)) {
    throw new Trouble("That file is too large: nothing over 64 MB can be brought in.");
  }
  const sent = new Request(SITE, { method, headers, body });
  return respond(method, address.split("#")[0], Object.fromEntries(sent.headers), new Uint8Array(await sent.arrayBuffer()));
}

async function fetchFor(frame, to, options) {
  const { location } = frame.contentWindow;
  // A page that is only kept for Back must not keep its work alive.
  if (frame.inert) await new Promise((resolve) => frame.addEventListener("shown", resolve, { once: true }));
  try {
    const { status, headers, body, address, redirected } = await request(addressIn(new URL(to, location)), options);
    const whence = { url: { value: new URL(address, location).href }, redirected: { value: !!redirected } };
    return Object.defineProperties(new Response(body, { status, headers }), whence);
  } catch (error) {
    return new Response(error.message, { status: 503 });
  }
}
