import { ask, fetchFrame } from "./data.js";
import { Orbit } from "./orbit.js";
import { Renderer } from "./renderer.js";

/** @template {HTMLElement} T @param {string} id @param {new () => T} type @returns {T} */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

const canvas = element("view", HTMLCanvasElement);
const pause = element("pause", HTMLButtonElement);
const outfits = element("outfits", HTMLButtonElement);
const removed = element("removed", HTMLInputElement);
const counts = element("counts", HTMLElement);
const problem = element("problem", HTMLElement);

/** @param {string} text */
function complain(text) {
  problem.textContent = text;
  problem.hidden = text === "";
}

/** @param {unknown} error */
function failed(error) {
  complain(error instanceof TypeError ? "The demo is not answering. Is weft still running?" : String(error));
}

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** @param {WebGL2RenderingContext} gl */
async function run(gl) {
  const renderer = new Renderer(gl);
  /** @type {import("./data.js").Frame | undefined} */
  let frame;
  /** @type {Promise<void> | undefined} */
  let drawing;

  // However often it is called, it draws once for each refresh of the screen.
  function redraw() {
    drawing ??= new Promise(requestAnimationFrame).then(() => {
      drawing = undefined;
      const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((x) => Math.max(Math.round(x * devicePixelRatio), 1));
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      if (frame) renderer.draw(orbit.view(frame, width / height), removed.checked);
    });
    return drawing;
  }
  const orbit = new Orbit(canvas, redraw);
  addEventListener("resize", redraw);
  removed.addEventListener("change", redraw);
  pause.addEventListener("click", () => ask(frame?.paused ? "resume" : "pause", "POST").catch(failed));
  outfits.addEventListener("click", () => ask("outfits", "POST").catch(failed));
  canvas.addEventListener("webglcontextlost", (e) => e.preventDefault()); // which asks for it back
  canvas.addEventListener("webglcontextrestored", () => location.reload());

  // One frame is on its way while the last is drawn, and no more are asked for until it has been.
  for (let drawn = Promise.resolve(); ; ) {
    try {
      const [next] = await Promise.all([fetchFrame(), drawn]);
      await renderer.show(next);
      frame = next;
      drawn = redraw();
      describe(frame, renderer.triangles());
      if (frame.paused) await sleep(100);
    } catch (error) {
      failed(error);
      await sleep(1000);
    }
  }
}

/** @param {import("./data.js").Frame} frame @param {{kept: number, removed: number}} triangles */
function describe({ characters, paused, dressed }, triangles) {
  const [people, kept, gone] = [characters, triangles.kept, triangles.removed].map((n) => n.toLocaleString("en"));
  counts.textContent = `${people} ${characters === 1 ? "character" : "characters"} · ${kept} triangles drawn · ${gone} removed`;
  const label = paused ? "Resume" : "Pause";
  if (pause.textContent !== label) pause.textContent = label;
  outfits.disabled = removed.disabled = !dressed;
  complain("");
}

const gl = canvas.getContext("webgl2", { alpha: false });
if (gl) run(gl).catch((error) => complain(String(error)));
else complain("This browser has no WebGL2, which the crowd needs. The inspector works without it.");
