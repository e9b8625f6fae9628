// The page's address holds all that a bookmark needs: the question, the seed that was drawn, and the chosen tab.

// A short address is easier to share.
export function shortened(form, fields) {
  for (const control of form.elements) {
    const isSent = control.checked || !control.matches("[type=radio]");
    if (isSent && control.value === control.dataset.usual) fields.delete(control.name);
  }
  return fields;
}

export function inAddress(name) {
  return new URLSearchParams(location.search).get(name);
}

export function putInAddress(name, value) {
  if (!value || !document.querySelector("[data-follow]:not([method=post])")) return;
  const address = new URL(location);
  address.searchParams.set(name, value);
  history.replaceState(null, "", address);
}
