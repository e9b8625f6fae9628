// One Python, in a Worker. It fetches nothing: the page hands it every file. See web/browser/calls.py.

import { instantiate } from "./modules.js";
import createPyodideModule from "./pyodide.asm.js";
import { loadPyodide } from "./pyodide.js";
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
  const loading = loadPyodide({
    indexURL: new URL(".", import.meta.url).href,
    lockFileContents: { info: {}, packages: {} },
    createPyodideModule,
    _loadSnapshot: memory,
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

// Pyodide only logs this, and would then wait for ever.
function giveUp(error) {
  postMessage({ failure: true });
  throw error;
}
