// The line at the foot of the window that says what is being waited for, or what went wrong.

const notice = document.getElementById("notice");
const [words, bar, close] = notice.children;
const waits = new Map();
let trouble = "";

close.onclick = () => complain("");

// Gives what reports its progress, from 0 to 1. At 1 it is over.
export function waitFor(doing) {
  const wait = { doing };
  const report = (part) => {
    if (part >= 1) waits.delete(wait);
    else waits.set(wait, part);
    show();
  };
  report(0);
  return report;
}

export function complain(message) {
  trouble = message;
  show();
}

function show() {
  const [wait, part] = [...waits].at(-1) ?? [];
  notice.hidden = !trouble && !wait;
  notice.classList.toggle("error", !!trouble);
  notice.role = trouble ? "alert" : "status";
  const said = trouble || (wait ? `${wait.doing}…` : "");
  if (words.textContent !== said) words.textContent = said;
  [bar.hidden, close.hidden] = [!!trouble, !trouble];
  if (part) bar.value = part;
  else bar.removeAttribute("value");
}
