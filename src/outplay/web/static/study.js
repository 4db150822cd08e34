// All that lasts only until the board changes: the move looked at, the coach, a hint, the review.

import { call, sleep } from "./api.js";
import { notify } from "./page.js";

const PASSING = [0, 409, 429, 503];
const PATIENT_TRIES = 3;

export class Study {
  /** Null while the latest move is shown. */
  ply = null;
  review = null;
  hint = "";
  hinted = null;
  #id;
  #onChange;
  #boards = new Map();
  #open = true;

  /** `onChange` gets the path of a move to animate, if there is one. */
  constructor(id, onChange) {
    this.#id = id;
    this.#onChange = (played) => this.#open && onChange(played);
  }

  close() {
    this.#open = false;
  }

  /** A board from the server, or `{ failure }`, or undefined while it is being fetched. */
  board(ply, coach, played = null) {
    const [boards, key] = [this.#boards, `${ply}?coach=${coach}`];
    if (!boards.has(key)) {
      boards.set(key, undefined);
      this.#fetch(key).then((answer) => {
        boards.set(key, answer);
        this.#onChange(ply === this.ply || this.ply === null ? played : null);
      });
    }
    return boards.get(key);
  }

  async #fetch(key) {
    for (let tries = 1; ; tries++) {
      try {
        return await call(`matches/${this.#id}/boards/${key}`);
      } catch (error) {
        if (!this.#open || tries === PATIENT_TRIES || !PASSING.includes(error.status)) return { failure: error.message };
        await sleep(700);
      }
    }
  }

  forgetFailures() {
    for (const [key, answer] of this.#boards) if (answer?.failure) this.#boards.delete(key);
  }

  /** Whether the review came while it was still wanted. */
  async askForReview() {
    this.review = { ready: false, progress: 0, steps: [] };
    try {
      while (this.#open && !this.review.ready) {
        this.#onChange();
        this.review = await call(`matches/${this.#id}/review`);
      }
    } catch (error) {
      this.review = null;
      if (this.#open) notify(error.message);
      this.#onChange();
      return false;
    }
    this.#boards = new Map();
    return this.#open;
  }

  async askForHint(seat) {
    this.hint = "Looking for a hint…";
    this.#onChange();
    try {
      this.hinted = await call(`matches/${this.#id}/hint`, seat);
      this.hint = `Hint: ${this.hinted.text}${this.hinted.proven ? "" : " (estimate)"}`;
    } catch (error) {
      this.hint = "";
      if (this.#open) notify(error.message);
    }
    this.#onChange();
    return this.#open && this.hint;
  }
}
