// What both editors do so that typed text is never lost: a warning on leaving, a download, and Ctrl-S.

export function guard(text, isSafe, fileName) {
  addEventListener("beforeunload", (event) => isSafe() || event.preventDefault());

  // A download needs no server, so the text can be rescued when Tenfoot has stopped.
  text.form.addEventListener("submit", (event) => {
    if (!event.submitter?.matches("[data-download]")) return;
    event.preventDefault();
    const download = fileName();
    // Without the byte order mark, Excel garbles whatever is not ASCII.
    const href = URL.createObjectURL(new Blob([/\.csv$/i.test(download) ? "\ufeff" : "", text.value]));
    Object.assign(document.createElement("a"), { href, download }).click();
  });

  // Otherwise the browser takes an answer's download for leaving the page.
  document.addEventListener("click", ({ target }) => target.matches(".downloads a") && (target.download = ""));

  document.addEventListener("keydown", (event) => {
    const button = (event.ctrlKey || event.metaKey) && { Enter: "try", s: "save" }[event.key];
    if (!button) return;
    event.preventDefault();
    document.getElementById(button).click();
  });
}
