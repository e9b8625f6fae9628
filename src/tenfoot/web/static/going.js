// Leaving a page, or loading it again, in ways that a published site's shell can hear of.

export function go(href) {
  const link = document.body.appendChild(Object.assign(document.createElement("a"), { href }));
  link.click();
  link.remove();
}

export function reload() {
  if (dispatchEvent(new Event("reload", { cancelable: true }))) location.reload();
}
