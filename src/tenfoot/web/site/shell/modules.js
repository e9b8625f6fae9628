// Assembles and runs a compiled rule, for engines/native/in_a_browser.py.

const MOST_KEPT = 16;
const compiled = new Map();

export function instantiate(wabt, text) {
  let exports;
  try {
    if (!compiled.has(text)) compiled.set(text, compile(wabt, text));
  } catch (error) {
    if (isTooDeep(error) || /too many|too large|too big|exceed|limit/i.test(error.message)) return "too long";
    throw error;
  }
  try {
    exports = new WebAssembly.Instance(compiled.get(text)).exports;
  } catch {
    return "no room";
  }
  if (compiled.size > MOST_KEPT) compiled.delete(compiled.keys().next().value);
  return {
    numberIn: (name) => String(exports[name].value),
    bytes: (start, end) => new Uint8Array(exports.memory.buffer, start, end - start),
    call(name) {
      try {
        exports[name]();
        return "ended";
      } catch (error) {
        if (isTooDeep(error)) return "too deep";
        if (error instanceof WebAssembly.RuntimeError && /unreachable/i.test(error.message)) return "stopped";
        throw error;
      }
    },
  };
}

function compile(wabt, text) {
  const parsed = wabt.parseWat("rule.wat", text);
  try {
    return new WebAssembly.Module(parsed.toBinary({}).buffer);
  } finally {
    parsed.destroy();
  }
}

// Each browser has its own name and words for this.
function isTooDeep(error) {
  return /call stack|too much recursion/i.test(error.message);
}
