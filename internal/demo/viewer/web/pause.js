import { ask } from "./data.js";

/** The Pause button. It answers a click at once, and goes by the server again when that has caught up. */
export class Pause {
  #button;
  #paused = false;
  #clicks = 0;
  #answered = 0;
  #requests = Promise.resolve();

  /** @param {HTMLButtonElement} button @param {(error: unknown) => void} failed */
  constructor(button, failed) {
    this.#button = button;
    button.addEventListener("click", () => {
      this.#show(!this.#paused);
      const path = this.#paused ? "pause" : "resume";
      this.#clicks++;
      // One after another, so that the last click counts.
      this.#requests = this.#requests.then(() => ask(path, "POST")).catch(failed).then(() => void this.#answered++);
    });
  }

  /** Call it before asking for a frame, and its result with what that frame says. */
  expect() {
    const answered = this.#answered;
    return (/** @type {boolean} */ paused) => {
      if (answered === this.#clicks) this.#show(paused);
    };
  }

  /** @param {boolean} paused */
  #show(paused) {
    if (paused !== this.#paused) this.#button.textContent = paused ? "Resume" : "Pause";
    this.#paused = paused;
  }
}
