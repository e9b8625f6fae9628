// Run by building.py, in the folder of fetched parts: node snapshot.mjs PACKAGES OUT
// Starts the browser's Python, warms Tenfoot in it, and saves its memory, so that a reader's starts warm.

import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { constants, deflateSync, zstdCompressSync } from "node:zlib";

const [packages, out] = process.argv.slice(2);
const part = (name) => resolve("node_modules", name);
const write = (name, data) => writeFileSync(join(out, name), data);

// Neither this computer's time zone nor its paths may be left in the memory.
process.env.TZ = "UTC";
const { loadPyodide } = await import(pathToFileURL(part("pyodide/pyodide.mjs")));
const pyodide = await loadPyodide({
  _makeSnapshot: true,
  _sysExecutable: "/python",
  env: { TENFOOT_HOME: "/kept", PYTHONDONTWRITEBYTECODE: "1" },
});
pyodide.mountNodeFS(pyodide._api.sitePackages, packages);
pyodide.mountNodeFS("/out", out);
pyodide.runPython("import importlib; importlib.invalidate_caches()");
pyodide.runPython("from tenfoot.web.browser import preparing; preparing.warm()");
const memory = pyodide.makeMemorySnapshot();
pyodide.runPython("preparing.write_packs('/out')");

// Python unpacks these. The browser itself unpacks the rest, and knows only deflate.
const params = { [constants.ZSTD_c_compressionLevel]: 15 };
for (const name of readdirSync(out)) write(name, zstdCompressSync(readFileSync(join(out, name)), { params }));
write("memory.bin", deflateSync(memory));
write("python.bin", deflateSync(readFileSync(part("pyodide/pyodide.asm.wasm")), { level: 9 }));
// Some hosts do not know .mjs for a script.
write("pyodide.js", readFileSync(part("pyodide/pyodide.mjs"), "utf8").replace(/^\/\/# sourceMappingURL.*/m, ""));
write("pyodide.asm.js", readFileSync(part("pyodide/pyodide.asm.mjs")));
write("wabt.js", `${readFileSync(part("wabt/index.js"), "utf8")}\nexport default WabtModule;\n`);
