const focal = 2.8; // the cotangent of half the vertical field of view

/** @param {number} x @param {number} low @param {number} high */
const clamp = (x, low, high) => Math.min(Math.max(x, low), high);

/** @param {number[]} a @param {number[]} b */
const dot = (a, b) => a.reduce((sum, x, i) => sum + x * b[i], 0);

/** @param {number} yaw @param {number} pitch */
function axes(yaw, pitch) {
  const [sinYaw, cosYaw, sinPitch, cosPitch] = [Math.sin(yaw), Math.cos(yaw), Math.sin(pitch), Math.cos(pitch)];
  return {
    right: [cosYaw, 0, -sinYaw],
    up: [-sinPitch * sinYaw, cosPitch, -sinPitch * cosYaw],
    back: [cosPitch * sinYaw, sinPitch, cosPitch * cosYaw],
  };
}

/**
 * Returns how far a camera has to be from the middle of the crowd to see all of it, clear of the controls.
 * @param {import("./data.js").Frame} frame @param {number} aspect @param {number} pitch
 */
function fitting({ radius, size }, aspect, pitch) {
  const { right, up, back } = axes(0, pitch);
  let distance = 0;
  for (let angle = 0; angle < 2 * Math.PI; angle += Math.PI / 16) {
    for (const height of [-0.5 * size, 0.7 * size]) {
      const p = [radius * Math.sin(angle), height, radius * Math.cos(angle)];
      const depth = focal * Math.max(Math.abs(dot(p, right)) / aspect / 0.96, Math.abs(dot(p, up)) / 0.8);
      distance = Math.max(distance, depth + dot(p, back));
    }
  }
  return distance;
}

/** A camera that turns about a point of the floor. It starts with the whole crowd in view. */
export class Orbit {
  yaw = 0.5;
  /** Beyond the first pitch, which depends on the shape of the window. */
  tilt = 0;
  /** The distance, as a share of that which fits the crowd. */
  zoom = 1;
  /** The point, by x and z. */
  centre = [0, 0];
  /** These are as of the last view: the first pitch, the least zoom, and the length that the window's height shows at the centre. */
  #seen = { pitch: 0.3, closest: 0.1, height: 1 };

  /** @param {number} right @param {number} down in radians */
  turn(right, down) {
    this.yaw -= right;
    this.tilt = clamp(this.#seen.pitch + this.tilt + down, 0.02, 1.5) - this.#seen.pitch;
  }

  /** @param {number} factor of the distance */
  recede(factor) {
    this.zoom = clamp(this.zoom * factor, this.#seen.closest, 4);
  }

  /** Drags the floor. @param {number} right @param {number} down in heights of the window */
  pan(right, down) {
    const [sin, cos, { pitch, height }] = [Math.sin(this.yaw), Math.cos(this.yaw), this.#seen];
    const [across, along] = [right * height, (down * height) / Math.max(Math.sin(pitch + this.tilt), 0.25)];
    this.centre = [this.centre[0] - across * cos - along * sin, this.centre[1] + across * sin - along * cos];
  }

  fit() {
    Object.assign(this, { tilt: 0, zoom: 1, centre: [0, 0] });
  }

  /**
   * @param {import("./data.js").Frame} frame
   * @param {number} aspect
   * @returns {import("./renderer.js").View}
   */
  view(frame, aspect) {
    const pitch = aspect < 1 && frame.characters > 1 ? 0.6 : 0.3; // a tall window has room for the crowd's depth
    const whole = fitting(frame, aspect, pitch);
    const distance = this.zoom * whole;
    this.#seen = { pitch, closest: (0.4 * frame.size) / whole, height: (2 * distance) / focal };
    const { right, up, back } = axes(this.yaw, clamp(pitch + this.tilt, 0.02, 1.5));
    const eye = [this.centre[0], frame.floor + 0.42 * frame.size, this.centre[1]].map((target, i) => target + distance * back[i]);

    // Rows of a perspective matrix with no far plane.
    /** @param {number[]} axis @param {number} scale */
    const row = (axis, scale) => [...axis, -dot(axis, eye)].map((x) => x * scale);
    const rows = [row(right, focal / aspect), row(up, focal), row(back, -1), row(back, -1)];
    rows[2][3] -= distance / 10; // twice the distance to the near plane
    return { eye, distance, viewProjection: [0, 1, 2, 3].flatMap((column) => rows.map((r) => r[column])) };
  }
}
