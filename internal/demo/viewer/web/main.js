import { ask, fetchFrame } from "./data.js";
import { steer } from "./gestures.js";
import { Orbit } from "./orbit.js";
import { Pause } from "./pause.js";
import { Renderer } from "./renderer.js";

/** @template {HTMLElement} T @param {string} id @param {new () => T} type @returns {T} */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

const canvas = element("view", HTMLCanvasElement);
const pause = new Pause(element("pause", HTMLButtonElement), failed);
const replay = element("replay", HTMLButtonElement);
const fit = element("fit", HTMLButtonElement);
const outfits = element("outfits", HTMLButtonElement);
const removed = element("removed", HTMLInputElement);
const undressed = element("undressed", HTMLElement);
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

/** Waits for a frame, and says so if none comes. The request stays open, for a process that goes on later. */
async function nextFrame() {
  const silence = setTimeout(complain, 2000, "No frames are coming. The demo is paused in the inspector, stopped or at a breakpoint.");
  try {
    return await fetchFrame();
  } finally {
    clearTimeout(silence);
  }
}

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
  const orbit = new Orbit();
  steer(orbit, canvas, redraw);
  fit.addEventListener("click", () => {
    orbit.fit();
    void redraw();
  });
  addEventListener("resize", redraw);
  removed.addEventListener("change", redraw);
  replay.addEventListener("click", () => ask("replay", "POST").catch(failed));
  outfits.addEventListener("click", () => ask("outfits", "POST").catch(failed));
  canvas.addEventListener("webglcontextlost", (e) => e.preventDefault()); // which asks for it back
  canvas.addEventListener("webglcontextrestored", () => location.reload());

  // One frame is on its way while the last is drawn, and no more are asked for until it has been.
  for (let drawn = Promise.resolve(); ; ) {
    try {
      const showPaused = pause.expect();
      const [next] = await Promise.all([nextFrame(), drawn]);
      await renderer.show(next);
      frame = next;
      drawn = redraw();
      showPaused(frame.paused);
      describe(frame, renderer.triangles());
      if (frame.fall === "held") await drawn.then(() => ask("seen", "POST"));
      if (frame.paused) await sleep(100);
    } catch (error) {
      failed(error);
      await sleep(1000);
    }
  }
}

/** @param {import("./data.js").Frame} frame @param {{kept: number, removed: number}} triangles */
function describe({ characters, dressed, fall }, triangles) {
  const [people, kept, gone] = [characters, triangles.kept, triangles.removed].map((n) => n.toLocaleString("en"));
  counts.textContent = `${people} ${characters === 1 ? "character" : "characters"} · ${kept} triangles drawn · ${gone} removed`;
  outfits.disabled = removed.disabled = !dressed;
  removed.checked &&= dressed;
  undressed.hidden = dressed;
  replay.hidden = fall !== "released";
  complain("");
}

const gl = canvas.getContext("webgl2", { alpha: false });
if (gl) run(gl).catch((error) => complain(String(error)));
else complain("This browser has no WebGL2, which the crowd needs. The inspector works without it.");
