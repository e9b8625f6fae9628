// The Pythons that work out answers. A job is stopped by ending its Worker. See web/browser/crew.py.

import { Trouble } from "./files.js";
import { Python } from "./python.js";

const MOST_HANDS = 3;
// By then, a question that another has taken the place of has been stopped.
const PATIENCE_MS = 1500;

export class Hands {
  #idle = [];
  #busy = new Map();
  #waiting = new Map();

  // `report` takes the name of a call on the serving Python, and its arguments.
  constructor(report) {
    this.report = report;
    const hand = new Python();
    this.#idle.push(hand);
    this.warm = hand.warm(() => this.#idle.includes(hand)).catch(() => {});
  }

  get haveWork() {
    return this.#busy.size + this.#waiting.size > 0;
  }

  begin(name, job) {
    this.#waiting.set(name, job);
    this.#next();
    setTimeout(() => this.#waiting.has(name) && this.#next(true), PATIENCE_MS);
  }

  stop(name) {
    this.#waiting.delete(name);
    this.#busy.get(name)?.kill();
  }

  #next(mayHire = false) {
    this.#idle = this.#idle.filter((hand) => !hand.isDead);
    if (!this.#idle.length && (mayHire || !this.#busy.size) && this.#busy.size < MOST_HANDS) this.#idle.push(new Python());
    // The latest question is the one that somebody is waiting for.
    const [name, job] = [...this.#waiting].at(-1) ?? [];
    if (name && this.#idle.length) this.#work(this.#idle.pop(), name, job);
  }

  async #work(hand, name, job) {
    this.#waiting.delete(name);
    this.#busy.set(name, hand);
    hand.onnews = (news) => this.report("hear", [name, news]);
    const ending = await hand.call("work", [job]).then(
      ({ value }) => ["hear", [name, value]],
      (error) => ["fail", [name, error instanceof Trouble ? error.message : ""]],
    );
    this.#busy.delete(name);
    this.#idle.push(hand);
    this.report(...ending, true);
    this.#next(this.#waiting.size > 0);
  }
}
