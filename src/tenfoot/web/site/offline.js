// Serves this site from the browser's cache, which the page fills. Only the front page is asked for again.

const site = new URL(".", location);

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

addEventListener("fetch", (event) => {
  const { request } = event;
  const path = request.url.startsWith(site.href) ? request.url.slice(site.href.length).split(/[?#]/)[0] : null;
  const kept = (address) => caches.match(address, { cacheName: `tenfoot ${site.pathname}` });
  if (path === "" || path === "index.html") event.respondWith(fetch(request).catch(async () => (await kept(site)) ?? Response.error()));
  else if (/^tenfoot-[0-9a-f]+\/.*(?<!\.bin)$/.test(path)) event.respondWith(kept(request).then((had) => had ?? fetch(request)));
});
