import { fetchShape, vertexFloats } from "./data.js";
import { fragmentShader, Pass, rowMatrices, rowTexels, vertexShader } from "./shaders.js";

/**
 * @typedef {import("./data.js").Frame} Frame
 * @typedef {{vertexArray: WebGLVertexArrayObject, image: WebGLTexture, offsets: WebGLTexture, kept: number, removed: number, cutoff: number}} Loaded
 * @typedef {{viewProjection: number[], eye: number[], distance?: number}} View
 */

const attributeSizes = [3, 3, 2, 4, 4, 4, 2];
const instanceAttribute = attributeSizes.length;

/** Draws frames: one upload of all matrices, then one instanced call for each shape. */
export class Renderer {
  /** @type {Map<string, Loaded>} */
  #shapes = new Map();
  /** @type {Frame | undefined} */
  #frame;
  #rows = 0;
  #gl;
  #program;
  #instances;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.#gl = gl;
    this.#program = link(gl);
    this.#instances = gl.createBuffer();
    gl.useProgram(this.#program);
    gl.uniform1i(this.#uniform("matrices"), 1);
    gl.uniform1i(this.#uniform("offsets"), 2);
    gl.activeTexture(gl.TEXTURE1);
    bindTable(gl);
    gl.activeTexture(gl.TEXTURE0);
  }

  /** Makes a frame the one that is drawn, once its shapes have come. @param {Frame} frame */
  async show(frame) {
    const missing = frame.batches.filter(({ asset }) => !this.#shapes.has(asset));
    await Promise.all(missing.map(async ({ asset }) => this.#shapes.set(asset, this.#load(await fetchShape(asset)))));
    const gl = this.#gl;
    this.#uploadMatrices(frame);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#instances);
    gl.bufferData(gl.ARRAY_BUFFER, frame.instances, gl.STREAM_DRAW);
    this.#frame = frame;
  }

  /** Counts the frame's triangles. */
  triangles() {
    const total = { kept: 0, removed: 0 };
    for (const { shape, count } of this.#batches()) {
      total.kept += (count * shape.kept) / 3;
      total.removed += (count * shape.removed) / 3;
    }
    return total;
  }

  /** Draws the crowd on its floor. @param {View} view @param {boolean} showRemoved */
  draw(view, showRemoved) {
    const gl = this.#gl;
    this.begin(view, [0.805, 0.85, 0.904, 1]); // the haze, in sRGB
    gl.disable(gl.DEPTH_TEST);
    gl.bindVertexArray(null);
    gl.vertexAttribI4i(instanceAttribute, -1, 0, 0, 0);
    gl.uniform1i(this.#uniform("pass"), Pass.floor);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    this.drawPass(Pass.shadow);
    gl.enable(gl.DEPTH_TEST);
    if (!showRemoved) return this.drawPass(Pass.surface);

    // What is left goes over the removed triangles like tinted glass: first its depth, then its nearest colour.
    this.drawPass(Pass.removed);
    gl.colorMask(false, false, false, false);
    this.drawPass(Pass.surface);
    gl.colorMask(true, true, true, true);
    gl.enable(gl.BLEND);
    gl.blendColor(0, 0, 0, 0.4);
    gl.blendFunc(gl.CONSTANT_ALPHA, gl.ONE_MINUS_CONSTANT_ALPHA);
    this.drawPass(Pass.surface);
    gl.disable(gl.BLEND);
  }

  /** Clears the canvas and sets the view. @param {View} view @param {[number, number, number, number]} background */
  begin(view, background) {
    const gl = this.#gl;
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clearColor(...background);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.depthFunc(gl.LEQUAL);
    gl.uniformMatrix4fv(this.#uniform("viewProjection"), false, view.viewProjection);
    gl.uniform3fv(this.#uniform("eye"), view.eye);
    const size = this.#frame?.size ?? 1;
    gl.uniform3f(this.#uniform("ground"), this.#frame?.floor ?? 0, size, Math.max(45 * size, 5 * (view.distance ?? 0)));
  }

  /** Draws every instance. @param {number} pass */
  drawPass(pass) {
    const gl = this.#gl;
    const cutoff = this.#uniform("cutoff");
    gl.uniform1i(this.#uniform("pass"), pass);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#instances);
    for (const { shape, first, count } of this.#batches()) {
      const [from, indices] = pass === Pass.removed ? [shape.kept, shape.removed] : [0, shape.kept];
      if (indices === 0) continue;
      gl.bindVertexArray(shape.vertexArray);
      gl.vertexAttribIPointer(instanceAttribute, 3, gl.INT, 12, 12 * first);
      gl.activeTexture(gl.TEXTURE2);
      gl.bindTexture(gl.TEXTURE_2D, shape.offsets);
      gl.activeTexture(gl.TEXTURE0);
      gl.bindTexture(gl.TEXTURE_2D, shape.image);
      gl.uniform1f(cutoff, shape.cutoff);
      gl.drawElementsInstanced(gl.TRIANGLES, indices, gl.UNSIGNED_INT, 4 * from, count);
    }
  }

  *#batches() {
    let first = 0;
    for (const { asset, count } of this.#frame?.batches ?? []) {
      const shape = this.#shapes.get(asset);
      if (shape) yield { shape, first, count };
      first += count;
    }
  }

  /** @param {string} name */
  #uniform(name) {
    return this.#gl.getUniformLocation(this.#program, name);
  }

  /** @param {Frame} frame */
  #uploadMatrices({ matrices, elements }) {
    const gl = this.#gl;
    const [whole, rest] = [Math.floor(matrices / rowMatrices), matrices % rowMatrices];
    if (whole >= gl.getParameter(gl.MAX_TEXTURE_SIZE)) throw new Error("the crowd is too large for this browser; ask for fewer --characters");
    gl.activeTexture(gl.TEXTURE1);
    if (whole >= this.#rows) {
      this.#rows = whole + 1;
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, rowTexels, this.#rows, 0, gl.RGBA, gl.FLOAT, null);
    }
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, rowTexels, whole, gl.RGBA, gl.FLOAT, elements, 0);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, whole, 4 * rest, 1, gl.RGBA, gl.FLOAT, elements, 16 * rowMatrices * whole);
    gl.activeTexture(gl.TEXTURE0);
  }

  /** @param {import("./data.js").Shape} shape @returns {Loaded} */
  #load({ attributes, morph, indices, pixels, texture, kept, removed, cutoff }) {
    const gl = this.#gl;
    const vertexArray = gl.createVertexArray();
    gl.bindVertexArray(vertexArray);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, attributes, gl.STATIC_DRAW);
    let offset = 0;
    for (const [location, size] of attributeSizes.entries()) {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, size, gl.FLOAT, false, 4 * vertexFloats, 4 * offset);
      offset += size;
    }
    gl.enableVertexAttribArray(instanceAttribute);
    gl.vertexAttribDivisor(instanceAttribute, 1);

    const rows = Math.floor(morph.length / 4 / rowTexels) + 1;
    if (rows > gl.getParameter(gl.MAX_TEXTURE_SIZE)) throw new Error("a mesh has too many morph targets for this browser");
    const padded = new Float32Array(4 * rowTexels * rows);
    padded.set(morph);
    const offsets = bindTable(gl);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, rowTexels, rows, 0, gl.RGBA, gl.FLOAT, padded);

    const image = gl.createTexture();
    const [wrapU, wrapV] = texture.wrap.map((mode) => [gl.REPEAT, gl.CLAMP_TO_EDGE, gl.MIRRORED_REPEAT][mode]);
    gl.bindTexture(gl.TEXTURE_2D, image);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.SRGB8_ALPHA8, texture.width, texture.height, 0, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, texture.nearest ? gl.NEAREST : gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, wrapU);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, wrapV);
    return { vertexArray, image, offsets, kept, removed, cutoff };
  }
}

/** Binds a new texture whose texels are fetched, not sampled. @param {WebGL2RenderingContext} gl */
function bindTable(gl) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  return texture;
}

/** @param {WebGL2RenderingContext} gl */
function link(gl) {
  const program = gl.createProgram();
  for (const { type, source } of [
    { type: gl.VERTEX_SHADER, source: vertexShader },
    { type: gl.FRAGMENT_SHADER, source: fragmentShader },
  ]) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(type));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(`a shader does not compile: ${gl.getShaderInfoLog(shader)}`);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`the shaders do not link: ${gl.getProgramInfoLog(program)}`);
  return program;
}
