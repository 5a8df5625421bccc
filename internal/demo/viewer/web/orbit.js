const focal = 2.8; // the cotangent of half the vertical field of view

/** @param {number} x @param {number} low @param {number} high */
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);

/** A camera that the pointer and the keyboard turn about the middle of the crowd. */
export class Orbit {
  yaw = 0.5;
  pitch = 0.3;
  zoom = 1;

  /** @param {HTMLCanvasElement} canvas @param {() => void} moved */
  constructor(canvas, moved) {
    /** @param {number} right @param {number} down @param {number} away */
    const move = (right, down, away) => {
      this.yaw -= right;
      this.pitch = clamp(this.pitch + down, 0.02, 1.5);
      this.zoom = clamp(this.zoom * Math.exp(away), 0.15, 8);
      moved();
    };
    canvas.addEventListener("pointerdown", (e) => canvas.setPointerCapture(e.pointerId));
    canvas.addEventListener("pointermove", (e) => {
      if (canvas.hasPointerCapture(e.pointerId)) move(e.movementX / 200, e.movementY / 200, 0);
    });
    canvas.addEventListener("wheel", (e) => move(0, 0, clamp(e.deltaY / 600, -0.2, 0.2)), { passive: true });

    /** @type {Record<string, [number, number, number] | undefined>} */
    const keys = {
      ArrowLeft: [-0.1, 0, 0],
      ArrowRight: [0.1, 0, 0],
      ArrowUp: [0, 0.1, 0],
      ArrowDown: [0, -0.1, 0],
      "+": [0, 0, -0.15],
      "=": [0, 0, -0.15],
      "-": [0, 0, 0.15],
    };
    addEventListener("keydown", (e) => {
      const step = keys[e.key];
      if (step && !e.ctrlKey && !e.metaKey && !e.altKey) move(...step);
    });
  }

  /**
   * Starts far enough to see a small crowd whole, and above the middle of a large one.
   * @param {import("./data.js").Frame} frame
   * @param {number} aspect
   * @returns {import("./renderer.js").View}
   */
  view({ floor, size, characters }, aspect) {
    const distance = this.zoom * size * Math.min(1.4 + 1.1 * Math.sqrt(characters), 7.5);
    const [sinYaw, cosYaw, sinPitch, cosPitch] = [Math.sin(this.yaw), Math.cos(this.yaw), Math.sin(this.pitch), Math.cos(this.pitch)];
    const right = [cosYaw, 0, -sinYaw];
    const up = [-sinPitch * sinYaw, cosPitch, -sinPitch * cosYaw];
    const back = [cosPitch * sinYaw, sinPitch, cosPitch * cosYaw];
    const eye = [0, floor + 0.42 * size, 0].map((target, i) => target + distance * back[i]);

    // Rows of a perspective matrix with no far plane.
    /** @param {number[]} axis @param {number} scale */
    const row = (axis, scale) => [...axis, -axis.reduce((sum, x, i) => sum + x * eye[i], 0)].map((x) => x * scale);
    const rows = [row(right, focal / aspect), row(up, focal), row(back, -1), row(back, -1)];
    rows[2][3] -= distance / 10; // twice the distance to the near plane
    return { eye, viewProjection: [0, 1, 2, 3].flatMap((column) => rows.map((r) => r[column])) };
  }
}
