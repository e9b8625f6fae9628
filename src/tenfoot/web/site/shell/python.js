// Starts Pythons, each in a Worker, and makes calls on them one at a time.

import { ENGINE, Trouble, engineFiles, sizesText } from "./files.js";

const FIRST = "first.pack.bin";
const EXACT = "exact.pack.bin";
const FETCHING = {
  [EXACT]: "Fetching the exact solver",
  "sampled.pack.bin": "Fetching the sampler",
  "stored.pack.bin": "Fetching the record keeper",
  "printed.pack.bin": "Fetching the typesetter",
};
let runtime;

// Python itself gave out, most likely for lack of memory.
export class BrokeOff extends Error {}

export class Python {
  #worker = new Worker(new URL("worker.js", ENGINE), { type: "module" });
  #files = {};
  #waiting;
  isDead = false;
  onnews = () => {};

  constructor() {
    this.#worker.onerror = () => this.kill();
    this.#worker.onmessage = ({ data }) => {
      if (data.news) this.onnews(data.news);
      else if (data.failure) this.kill();
      else this.#waiting.resolve(data.reply);
    };
    this.awake = this.#wake().catch((error) => {
      this.kill();
      throw error;
    });
    this.awake.catch(() => {});
  }

  async #wake() {
    runtime ??= loadRuntime();
    const { first, ...start } = await runtime.catch((error) => {
      runtime = null;
      throw error;
    });
    this.#files[FIRST] = first.slice();
    await this.#send({ start, name: "wake", given: [] });
  }

  // Gets ready for the exact solver, unless work comes while that is fetched.
  async warm(isIdle) {
    await this.awake;
    const files = await engineFiles([EXACT], FETCHING[EXACT]);
    if (!isIdle()) return;
    this.#files = files;
    await (this.awake = this.#send({ name: "warm to work", given: [] }));
  }

  // `afresh` is awaited before a call is made again, which it is if it lacked a file.
  async call(name, given, afresh) {
    await this.awake;
    for (;;) {
      const reply = await this.#send({ name, given });
      if (!reply.lacks.length) return reply;
      const files = await engineFiles(reply.lacks, (!reply.lacks[2] && reply.lacks.map((name) => FETCHING[name]).find(Boolean)) || "Fetching more of Tenfoot");
      Object.assign(this.#files, files);
      await afresh?.();
    }
  }

  #send(message) {
    if (this.isDead) throw new BrokeOff();
    const files = this.#files;
    this.#files = {};
    this.#worker.postMessage({ ...message, files }, Object.values(files).map((file) => file.buffer));
    return new Promise((resolve, reject) => (this.#waiting = { resolve, reject }));
  }

  kill() {
    this.isDead = true;
    this.#worker.terminate();
    this.#waiting?.reject(new BrokeOff());
  }
}

async function loadRuntime() {
  const files = await engineFiles(["python.bin", "memory.bin", FIRST], "Fetching Tenfoot");
  const unpacked = new Response(new Blob([files["python.bin"]]).stream().pipeThrough(new DecompressionStream("deflate")));
  const python = await WebAssembly.compile(await unpacked.arrayBuffer()).catch(() => {
    throw new Trouble(document.getElementById("too-old").textContent);
  });
  return { python, memory: files["memory.bin"], first: files[FIRST], engine: ENGINE.pathname.split("/").at(-2), sizes: await sizesText() };
}
