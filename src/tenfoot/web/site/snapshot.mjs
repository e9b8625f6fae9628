// Run by building.py, in the folder of fetched parts: node snapshot.mjs PACKAGES OUT
// Starts the browser's Python, warms Tenfoot in it, and saves its memory, so that a reader's starts warm.

import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { constants, deflateSync, zstdCompress } from "node:zlib";

const [packages, out] = process.argv.slice(2);
const part = (name) => resolve("node_modules", name);
const write = (name, data) => writeFileSync(join(out, name), data);

// Neither this computer's time zone nor its paths may be left in the memory.
process.env.TZ = "UTC";
const { loadPyodide } = await import(pathToFileURL(part("pyodide/pyodide.mjs")));
const pyodide = await loadPyodide({
  _makeSnapshot: true,
  _sysExecutable: "/python",
  // Docstrings would only be more to fetch.
  env: { TENFOOT_HOME: "/kept", PYTHONDONTWRITEBYTECODE: "1", PYTHONOPTIMIZE: "2" },
});
pyodide.mountNodeFS(pyodide._api.sitePackages, packages);
pyodide.mountNodeFS("/out", out);
pyodide.runPython("import importlib; importlib.invalidate_caches()");
pyodide.runPython("from tenfoot.web.browser import preparing; preparing.warm()");
const memory = pyodide.makeMemorySnapshot();
pyodide.runPython("preparing.write_packs('/out')");

// Python's own zstd unpacks these. The browser must unpack Python itself, and knows only deflate.
write("memory.bin", memory);
async function pack(name) {
  const isWaitedFor = /^(memory|first|exact)/.test(name);
  const params = { [constants.ZSTD_c_compressionLevel]: isWaitedFor ? 19 : 12, [constants.ZSTD_c_windowLog]: 26 };
  write(name, await promisify(zstdCompress)(readFileSync(join(out, name)), { params }));
}
await Promise.all(readdirSync(out).map(pack));
write("python.bin", deflateSync(readFileSync(part("pyodide/pyodide.asm.wasm")), { level: 9 }));
write("runtime.js", `export const ABI = "${pyodide._api.abiVersion}", MEMORY_SIZE = ${memory.length};\n`);
// Some hosts do not know .mjs for a script.
write("pyodide.js", readFileSync(part("pyodide/pyodide.mjs"), "utf8").replace(/^\/\/# sourceMappingURL.*/m, ""));
write("pyodide.asm.js", readFileSync(part("pyodide/pyodide.asm.mjs")));
write("wabt.js", `${readFileSync(part("wabt/index.js"), "utf8")}\nexport default WabtModule;\n`);
