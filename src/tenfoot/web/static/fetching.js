// Fetches a page to take parts from. A failure is a page too, whose only content is its message.

const NO_ANSWER = "Tenfoot did not answer. Check that it is running, and try again: nothing is lost, or done twice.";

export async function fetched(address, options) {
  try {
    const response = await fetch(address, options);
    return { response, page: parsed(await response.text()) };
  } catch {
    return { page: parsed(NO_ANSWER) };
  }
}

export function refusalIn(page) {
  const alert = Object.assign(document.createElement("p"), { className: "message error", role: "alert" });
  alert.textContent = (page.querySelector("[role=alert]") ?? page.body).textContent.trim();
  return alert;
}

function parsed(text) {
  const page = new DOMParser().parseFromString(text, "text/html");
  // This parser reads as if scripts were off, so a refresh meant for such browsers would take the reader away.
  for (const fallback of page.querySelectorAll("noscript")) fallback.remove();
  return page;
}
