/**
 * Lets the mouse, fingers and the keyboard move a camera.
 * @param {import("./orbit.js").Orbit} orbit @param {HTMLCanvasElement} canvas @param {() => void} moved
 */
export function steer(orbit, canvas, moved) {
  /** Where each pointer that is down was last. @type {Map<number, {x: number, y: number}>} */
  const pointers = new Map();

  canvas.addEventListener("pointerdown", (e) => {
    canvas.setPointerCapture(e.pointerId);
    pointers.set(e.pointerId, { x: e.clientX, y: e.clientY });
  });
  for (const end of /** @type {const} */ (["pointerup", "pointercancel"])) canvas.addEventListener(end, (e) => pointers.delete(e.pointerId));
  canvas.addEventListener("contextmenu", (e) => e.preventDefault());
  canvas.addEventListener("pointermove", (e) => {
    const from = pointers.get(e.pointerId);
    if (!from) return;
    const to = { x: e.clientX, y: e.clientY };
    const [right, down] = [to.x - from.x, to.y - from.y];
    const other = [...pointers.values()].find((p) => p !== from);
    pointers.set(e.pointerId, to);
    if (other) {
      // The point between two fingers moves half as far as one of them.
      const [before, after] = [from, to].map((p) => Math.max(Math.hypot(p.x - other.x, p.y - other.y), 1));
      orbit.recede(before / after);
      orbit.pan(right / 2 / canvas.clientHeight, down / 2 / canvas.clientHeight);
    } else if (e.shiftKey || e.buttons > 1) {
      orbit.pan(right / canvas.clientHeight, down / canvas.clientHeight);
    } else {
      orbit.turn(right / 200, down / 200);
    }
    moved();
  });

  canvas.addEventListener("wheel", (e) => {
    e.preventDefault(); // a touchpad's pinch would zoom the page as well
    orbit.recede(Math.exp(Math.min(Math.max(e.deltaY / (e.ctrlKey ? 100 : 600), -0.2), 0.2)));
    moved();
  });

  /** @type {Record<string, [number, number] | undefined>} */
  const arrows = { ArrowLeft: [-0.1, 0], ArrowRight: [0.1, 0], ArrowUp: [0, 0.1], ArrowDown: [0, -0.1] };
  /** @type {Record<string, number | undefined>} */
  const zooms = { "+": 0.86, "=": 0.86, "-": 1 / 0.86 };
  addEventListener("keydown", (e) => {
    const [arrow, zoom] = [arrows[e.key], zooms[e.key]];
    if (e.ctrlKey || e.metaKey || e.altKey) return;
    if (arrow && e.shiftKey) orbit.pan(-arrow[0], arrow[1]);
    else if (arrow) orbit.turn(...arrow);
    else if (zoom) orbit.recede(zoom);
    else return;
    moved();
  });
}
