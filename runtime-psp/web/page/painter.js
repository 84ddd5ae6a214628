// The WebGL 2 back end. src/painter.rs decides what to upload and draw, and calls this.

import { Problem } from "./messages.js";

const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;
uniform mat4 toClip;
uniform vec3 origin, eye, offset;
uniform float pull, depthBias;
uniform bool onScreen;
out vec2 fraction;
out vec4 shade;
void main() {
  vec3 point = position + offset;
  if (pull != 0.0) point = trunc(point + normalize(eye - point) * pull);
  gl_Position = onScreen ? vec4(position, 1.0) : toClip * vec4(point - origin, 1.0);
  gl_Position.z += depthBias * gl_Position.w;
  fraction = uv / 32768.0;
  shade = color;
}`;

const FRAGMENT_SHADER = `#version 300 es
precision highp float;
precision highp int;
uniform highp usampler2D texels;
uniform highp sampler2D palettes;
uniform int palette;
in vec2 fraction;
in vec4 shade;
out vec4 pixel;
void main() {
  pixel = shade;
  if (palette < 0) return;
  ivec2 size = textureSize(texels, 0);
  ivec2 at = clamp(ivec2(fraction * vec2(size)), ivec2(0), size - 1);
  vec4 texel = texelFetch(palettes, ivec2(int(texelFetch(texels, at, 0).r), palette), 0);
  if (texel.a == 0.0) discard;
  pixel = vec4(texel.rgb * floor(shade.rgb * 255.0 + 0.5) / 255.0, texel.a);
}`;

const UNIFORMS = /** @type {const} */ ([
  "toClip",
  "origin",
  "eye",
  "offset",
  "pull",
  "depthBias",
  "onScreen",
  "palettes",
  "palette",
]);

/** In the order of `Pass` in src/page.rs. */
const PASSES = /** @type {const} */ ([
  { depth: "LESS", writesDepth: true, blends: false },
  { depth: "LESS", writesDepth: false, blends: true },
  { depth: "GREATER", writesDepth: false, blends: true },
  { depth: "ALWAYS", writesDepth: false, blends: false },
  { depth: "ALWAYS", writesDepth: false, blends: true },
]);

/** A pak's `Vertex`, and `Corner` in src/painter.rs. The numbers are bytes. */
const LAYOUTS = /** @type {const} */ ({
  vertex: { size: 16, position: ["SHORT", 8], uv: ["UNSIGNED_SHORT", 0], color: 4 },
  corner: { size: 24, position: ["FLOAT", 0], uv: ["FLOAT", 12], color: 20 },
});
const PALETTE_COLORS = 256;

/**
 * @param {HTMLCanvasElement} canvas
 * @returns {WebGL2RenderingContext}
 */
export function openContext(canvas) {
  const gl = canvas.getContext("webgl2", { alpha: false, antialias: false });
  if (gl) return gl;
  throw new Problem(
    "This browser has no WebGL 2.",
    "The game needs it to draw. Turn on graphics acceleration, or try another browser.",
  );
}

/** Everything that lives in a context, and so is made anew when a lost one comes back. */
export class Painter {
  #gl;
  #uniforms;
  #corners;
  #cornerArray;
  #palettes;
  #blank;
  /** @type {{ array: WebGLVertexArrayObject, buffers: WebGLBuffer[], count: number }[]} */
  #meshes = [];
  /** @type {WebGLTexture[]} */
  #textures = [];

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.#gl = gl;
    const program = link(gl);
    this.#uniforms = /** @type {Record<(typeof UNIFORMS)[number], WebGLUniformLocation>} */ (
      Object.fromEntries(UNIFORMS.map((name) => [name, gl.getUniformLocation(program, name)]))
    );
    gl.useProgram(program);
    gl.enable(gl.DEPTH_TEST);
    gl.disable(gl.DITHER);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    gl.uniform1i(this.#uniforms.palettes, 1);
    this.#corners = gl.createBuffer();
    this.#cornerArray = this.#vertexArray(this.#corners, LAYOUTS.corner);
    this.#palettes = this.#texture();
    this.#blank = this.#indexed(new Uint8Array(1), 1, 1);
  }

  /**
   * @param {Uint8Array} vertices
   * @param {Uint16Array} indices
   */
  addMesh(vertices, indices) {
    const gl = this.#gl;
    const buffers = [gl.createBuffer(), gl.createBuffer()];
    const array = this.#vertexArray(buffers[0], LAYOUTS.vertex);
    gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, buffers[1]);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    this.#meshes.push({ array, buffers, count: indices.length });
  }

  /**
   * @param {Uint8Array} rows
   * @param {number} width
   * @param {number} height
   */
  addTexture(rows, width, height) {
    this.#textures.push(this.#indexed(rows, width, height));
  }

  dropUploads() {
    const gl = this.#gl;
    for (const { array, buffers } of this.#meshes.splice(0)) {
      gl.deleteVertexArray(array);
      for (const buffer of buffers) gl.deleteBuffer(buffer);
    }
    for (const texture of this.#textures.splice(0)) gl.deleteTexture(texture);
  }

  /**
   * @param {Float32Array} view a matrix, its origin and the eye
   * @param {Uint8Array} palettes
   * @param {Uint8Array} corners
   */
  beginFrame(view, palettes, corners) {
    const gl = this.#gl;
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.uniformMatrix4fv(this.#uniforms.toClip, false, view.subarray(0, 16));
    gl.uniform3fv(this.#uniforms.origin, view.subarray(16, 19));
    gl.uniform3fv(this.#uniforms.eye, view.subarray(19, 22));
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#corners);
    gl.bufferData(gl.ARRAY_BUFFER, corners, gl.STREAM_DRAW);
    gl.activeTexture(gl.TEXTURE1);
    gl.bindTexture(gl.TEXTURE_2D, this.#palettes);
    const { TEXTURE_2D, RGBA8, RGBA, UNSIGNED_BYTE } = gl;
    const rows = palettes.length / 4 / PALETTE_COLORS;
    gl.texImage2D(TEXTURE_2D, 0, RGBA8, PALETTE_COLORS, rows, 0, RGBA, UNSIGNED_BYTE, palettes);
    gl.activeTexture(gl.TEXTURE0);
  }

  /**
   * @param {number} pass
   * @param {number} texture -1 for none
   * @param {number} palette
   */
  setPaint(pass, texture, palette) {
    const gl = this.#gl;
    const { depth, writesDepth, blends } = PASSES[pass];
    gl.depthFunc(gl[depth]);
    gl.depthMask(writesDepth);
    gl[blends ? "enable" : "disable"](gl.BLEND);
    gl.uniform1i(this.#uniforms.onScreen, Number(depth === "ALWAYS"));
    gl.bindTexture(gl.TEXTURE_2D, texture < 0 ? this.#blank : this.#textures[texture]);
    gl.uniform1i(this.#uniforms.palette, texture < 0 ? -1 : palette);
  }

  /**
   * @param {number} mesh
   * @param {number[]} offset
   * @param {number} pull
   * @param {number} depthBias
   */
  drawMesh(mesh, offset, pull, depthBias) {
    const { array, count } = this.#meshes[mesh];
    this.#place(array, offset, pull, depthBias);
    this.#gl.drawElements(this.#gl.TRIANGLES, count, this.#gl.UNSIGNED_SHORT, 0);
  }

  /**
   * @param {number} first
   * @param {number} count
   */
  drawCorners(first, count) {
    this.#place(this.#cornerArray, [0, 0, 0], 0, 0);
    this.#gl.drawArrays(this.#gl.TRIANGLES, first, count);
  }

  /**
   * @param {WebGLVertexArrayObject} array
   * @param {number[]} offset
   * @param {number} pull
   * @param {number} depthBias
   */
  #place(array, offset, pull, depthBias) {
    const gl = this.#gl;
    gl.bindVertexArray(array);
    gl.uniform3fv(this.#uniforms.offset, offset);
    gl.uniform1f(this.#uniforms.pull, pull);
    gl.uniform1f(this.#uniforms.depthBias, depthBias);
  }

  /**
   * Leaves the array and the buffer bound.
   * @param {WebGLBuffer} buffer
   * @param {(typeof LAYOUTS)[keyof typeof LAYOUTS]} layout
   */
  #vertexArray(buffer, { size, position, uv, color }) {
    const gl = this.#gl;
    const array = gl.createVertexArray();
    gl.bindVertexArray(array);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.vertexAttribPointer(0, 3, gl[position[0]], false, size, position[1]);
    gl.vertexAttribPointer(1, 2, gl[uv[0]], false, size, uv[1]);
    gl.vertexAttribPointer(2, 4, gl.UNSIGNED_BYTE, true, size, color);
    for (const attribute of [0, 1, 2]) gl.enableVertexAttribArray(attribute);
    return array;
  }

  /**
   * @param {Uint8Array} rows
   * @param {number} width
   * @param {number} height
   */
  #indexed(rows, width, height) {
    const texture = this.#texture();
    const { TEXTURE_2D, R8UI, RED_INTEGER, UNSIGNED_BYTE } = this.#gl;
    this.#gl.texImage2D(TEXTURE_2D, 0, R8UI, width, height, 0, RED_INTEGER, UNSIGNED_BYTE, rows);
    return texture;
  }

  /** Leaves it bound. */
  #texture() {
    const gl = this.#gl;
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    return texture;
  }
}

/** @param {WebGL2RenderingContext} gl */
function link(gl) {
  const program = gl.createProgram();
  /** @type {[number, string][]} */
  const sources = [
    [gl.VERTEX_SHADER, VERTEX_SHADER],
    [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
  ];
  for (const [kind, source] of sources) {
    const shader = gl.createShader(kind);
    if (!shader) continue;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, gl.LINK_STATUS) || gl.isContextLost()) return program;
  const text = `Try another browser.\n${gl.getProgramInfoLog(program)}`;
  throw new Problem("This graphics driver cannot draw the game.", text);
}
