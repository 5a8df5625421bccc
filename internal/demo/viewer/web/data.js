// Fetches frames and shapes. Their layout is described in the server's packet.go, frame.go and assets.go.

/**
 * @typedef {object} FrameHeader
 * @property {number} tick
 * @property {boolean} paused
 * @property {boolean} dressed
 * @property {"" | "held" | "released"} fall
 * @property {number} characters
 * @property {number} radius
 * @property {number} floor
 * @property {number} size
 * @property {number} matrices
 * @property {{asset: string, count: number}[]} batches
 *
 * @typedef {object} ShapeHeader
 * @property {number} vertices
 * @property {number} offsets
 * @property {number} kept
 * @property {number} removed
 * @property {number} cutoff
 * @property {{width: number, height: number, wrap: number[], nearest: boolean}} texture
 *
 * @typedef {FrameHeader & {elements: Float32Array, instances: Int32Array}} Frame
 * @typedef {ShapeHeader & {attributes: Float32Array, morph: Float32Array, indices: Uint32Array, pixels: Uint8Array}} Shape
 */

export const vertexFloats = 22;

/** @param {string} path @param {string} method */
export async function ask(path, method = "GET") {
  const response = await fetch(`crowd/${path}`, { method });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** @param {string} path */
async function packet(path) {
  const buffer = await (await ask(path)).arrayBuffer();
  const length = new DataView(buffer).getUint32(0, true);
  return { header: JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length))), buffer, start: 4 + length };
}

/** Waits for the simulation's next frame. @returns {Promise<Frame>} */
export async function fetchFrame() {
  const { header, buffer, start } = await packet("frame");
  const elements = new Float32Array(buffer, start, 16 * header.matrices);
  return { ...header, elements, instances: new Int32Array(buffer, start + elements.byteLength) };
}

/** @param {string} name @returns {Promise<Shape>} */
export async function fetchShape(name) {
  const { header, buffer, start } = await packet(`assets/${name}`);
  const attributes = new Float32Array(buffer, start, vertexFloats * header.vertices);
  const morph = new Float32Array(buffer, start + attributes.byteLength, 4 * header.offsets);
  const indices = new Uint32Array(buffer, morph.byteOffset + morph.byteLength, header.kept + header.removed);
  return { ...header, attributes, morph, indices, pixels: new Uint8Array(buffer, indices.byteOffset + indices.byteLength) };
}
