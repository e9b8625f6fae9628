// One Python, in a Worker. It fetches nothing: the page hands it every file. See web/browser/calls.py.

import { instantiate } from "./modules.js";
import createPyodideModule from "./pyodide.asm.js";
import { loadPyodide } from "./pyodide.js";
import { ABI, MEMORY_SIZE } from "./runtime.js";
import loadWabt from "./wabt.js";

let pyodide, call;

onmessage = async ({ data: { start, files, name, given } }) => {
  try {
    if (start) await begin(start);
    for (const [file, data] of Object.entries(files)) pyodide.FS.writeFile(`/engine/${file}`, data, { canOwn: true });
    const asked = pyodide.toPy(given);
    const reply = call(name, asked);
    postMessage({ reply: reply.toJs({ dict_converter: Object.fromEntries, create_pyproxies: false }) });
    asked.destroy();
    reply.destroy();
  } catch (error) {
    console.error(error);
    postMessage({ failure: true });
  }
};

async function begin({ python, memory, engine, sizes }) {
  // Pyodide would fetch and compile these itself. It was compiled once for all, and the memory holds the rest.
  self.fetch = async () => new Response();
  WebAssembly.instantiateStreaming = async (_, imports) => ({ module: python, instance: await WebAssembly.instantiate(python, imports).catch(giveUp) });
  const snapshot = new Uint8Array(MEMORY_SIZE);
  const loading = loadPyodide({
    indexURL: new URL(".", import.meta.url).href,
    lockFileContents: { info: { abi_version: ABI }, packages: {} },
    createPyodideModule: async (settings) => unpackWith(await createPyodideModule(settings), memory, snapshot),
    _loadSnapshot: snapshot,
  });
  const wabt = await loadWabt();
  pyodide = await loading;
  pyodide.FS.mkdirTree("/engine");
  pyodide.registerJsModule("browser", {
    engine,
    sizes,
    instantiate: (text) => instantiate(wabt, text),
    tell: (news) => postMessage({ news: news.toJs() }),
  });
  call = pyodide.pyimport("tenfoot.web.browser.calls").call;
}

// With the zstd inside a Python that has not started. That also grows its memory to hold the snapshot.
function unpackWith(python, packed, snapshot) {
  const [from, to] = [python._malloc(packed.length), python._malloc(snapshot.length)];
  python.HEAPU8.set(packed, from);
  if (python._ZSTD_decompress(to, snapshot.length, from, packed.length) !== snapshot.length) throw new Error("The snapshot is damaged.");
  snapshot.set(python.HEAPU8.subarray(to, to + snapshot.length));
  return python;
}

// Pyodide only logs this, and would then wait for ever.
function giveUp(error) {
  postMessage({ failure: true });
  throw error;
}
