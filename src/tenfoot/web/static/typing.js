// What the parts of the rule editor share: changing its text, and making an element.

export const INDENT = "    ";

// Unlike setting the value, this keeps the browser's own undo.
export function replace(text, start, end, inserted) {
  text.focus({ preventScroll: true });
  text.setSelectionRange(start, end);
  document.execCommand(inserted ? "insertText" : "delete", false, inserted);
}

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
