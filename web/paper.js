// Draws a leaf and its shadow with WebGL2, by the shaders that `src/export/web/paper.rs` translates.
//
// The order of the draws, and the attributes, are those of `src/render/leaf.rs`, and the mesh is that of `mesh.rs`.

import { book, create } from "./document.js";
import { clamp } from "./motion.js";

/** The reach of the gutter's shade. */
const GUTTER_PX = 34;
const LARGEST_TEXTURE_PX = 4096;

export class Paper {
  /** @type {Map<number, { texture: WebGLTexture, width: number, source: HTMLImageElement }>} */
  textures = new Map();
  /** Scales a picture on its way into a texture. */
  scratch = create("canvas");

  /**
   * `null` where the browser has no WebGL2 that can run the shaders.
   * @param {HTMLCanvasElement} canvas
   * @param {PaperData} data
   */
  static create(canvas, data) {
    const gl = canvas.getContext("webgl2", { antialias: false, depth: false });
    const paper = gl && new Paper(gl, data);
    const isLinked = (/** @type {WebGLProgram} */ program) => gl?.getProgramParameter(program, gl.LINK_STATUS);
    return paper && isLinked(paper.faceProgram) && isLinked(paper.shadowProgram) ? paper : null;
  }

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {PaperData} data
   */
  constructor(gl, data) {
    this.gl = gl;
    this.data = data;
    this.faceProgram = this.link(data.face);
    this.shadowProgram = this.link(data.shadow);

    const indices = [];
    for (let column = 0; column < data.mostColumns; column++) {
      for (let row = 0; row < data.rows - 1; row++) {
        const near = column * data.rows + row;
        const far = near + data.rows;
        indices.push(near, near + 1, far, far, near + 1, far + 1);
      }
    }
    this.indicesPerColumn = indices.length / data.mostColumns;
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint16Array(indices), gl.STATIC_DRAW);
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, gl.createBuffer());
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    this.blank = this.createTexture();
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  }

  /** @param {[string, string]} sources */
  link(sources) {
    const gl = this.gl;
    const program = gl.createProgram();
    for (const [index, stage] of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].entries()) {
      const shader = gl.createShader(stage);
      if (!shader) continue;
      gl.shaderSource(shader, sources[index]);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    return program;
  }

  createTexture() {
    const gl = this.gl;
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    return texture;
  }

  /**
   * The shaders have no mipmaps, and so expect a picture at the size that it is shown.
   * @param {number} page
   * @param {Half} half
   * @param {HTMLImageElement} source
   */
  upload(page, half, source) {
    const gl = this.gl;
    const scale = Math.min(devicePixelRatio, LARGEST_TEXTURE_PX / Math.max(half.pageWidth, half.pageHeight));
    const width = Math.ceil(half.pageWidth * scale - 0.01);
    const present = this.textures.get(page);
    const context = this.scratch.getContext("2d", { willReadFrequently: true });
    if (!context || (present?.width === width && present.source === source)) return;
    this.scratch.width = width;
    this.scratch.height = Math.ceil(half.pageHeight * scale - 0.01);
    context.imageSmoothingQuality = "high";
    context.drawImage(source, 0, 0, width, this.scratch.height);
    const texture = present?.texture ?? this.createTexture();
    this.textures.set(page, { texture, width, source });
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, this.scratch);
  }

  /** @param {number[]} pages */
  keepOnly(pages) {
    for (const [page, { texture }] of this.textures) {
      if (pages.includes(page)) continue;
      this.gl.deleteTexture(texture);
      this.textures.delete(page);
    }
  }

  /**
   * @param {DrawnLeaf} leaf
   * @param {number} canvasWidth
   * @param {number} canvasHeight
   */
  draw(leaf, canvasWidth, canvasHeight) {
    const gl = this.gl;
    const scale = devicePixelRatio;
    const width = Math.round(canvasWidth * scale);
    const height = Math.round(canvasHeight * scale);
    if (gl.canvas.width !== width || gl.canvas.height !== height) Object.assign(gl.canvas, { width, height });
    gl.viewport(0, 0, width, height);
    gl.disable(gl.SCISSOR_TEST);
    gl.clear(gl.COLOR_BUFFER_BIT);

    // `Frame` in `shaders/frame.wgsl`. The fields after these are not read.
    const frameBytes = gl.getActiveUniformBlockParameter(this.faceProgram, 0, gl.UNIFORM_BLOCK_DATA_SIZE);
    const frame = new Float32Array(Math.max(frameBytes / 4, 4));
    frame.set([width, height, 1, GUTTER_PX * scale]);
    gl.bufferData(gl.UNIFORM_BUFFER, frame, gl.DYNAMIC_DRAW);
    gl.vertexAttrib4fv(0, leaf.bend);
    gl.vertexAttrib4f(1, leaf.spine.x * scale, leaf.spine.y * scale, leaf.width * scale, leaf.height * scale);

    const [hinge, amplitude, curlWidth] = leaf.bend;
    const { fewestColumns, mostColumns, columnsPerCurvature } = this.data;
    const wantedColumns = Math.ceil((columnsPerCurvature * Math.abs(amplitude)) / curlWidth) + 2;
    const columns = clamp(wantedColumns, fewestColumns, mostColumns);
    // How much the leaf leans to a side: nothing at 0, and fully from 1.
    const lean = (/** @type {number} */ side) =>
      Math.max(
        ...[hinge, hinge + amplitude].map((angle) => ((Math.PI / 2 - angle) * side) / this.data.facingMargin + 1),
      );
    const sides = [1, -1].filter((side) => lean(side) > 0);

    gl.useProgram(this.shadowProgram);
    gl.disable(gl.CULL_FACE);
    for (const side of sides) {
      gl.vertexAttrib4f(3, book.direction, side, leaf.opacity * this.data.shadowDarkness * Math.min(lean(side), 1), 0);
      this.drawMesh(Math.max(Math.floor(columns / 2), fewestColumns));
    }

    gl.useProgram(this.faceProgram);
    gl.enable(gl.CULL_FACE);
    gl.enable(gl.SCISSOR_TEST);
    const spineX = Math.round(leaf.spine.x * scale);
    for (const side of sides) {
      if (side * book.direction > 0) gl.scissor(spineX, 0, width, height);
      else gl.scissor(0, 0, Math.max(spineX, 0), height);
      for (const face of [side, -side]) {
        if (sides.includes(face)) this.drawFace(leaf, face, columns);
      }
    }
  }

  /**
   * @param {DrawnLeaf} leaf
   * @param {number} face 1 for the front, and -1 for the back.
   * @param {number} columns
   */
  drawFace(leaf, face, columns) {
    const gl = this.gl;
    const { front, back } = leaf.sheet;
    const half = face < 0 && back ? back : front;
    // A print that shows through lies where it does on the front, and so is seen mirrored.
    const showsThrough = face < 0 && !back;
    const outward = (showsThrough ? 1 : face) * book.direction;
    const texture = half.page === null ? undefined : this.textures.get(half.page)?.texture;
    const strength = showsThrough ? this.data.showThrough : 1;
    const [red, green, blue] = half.paper.map((channel) => channel / 255);
    const widthPx = half.pageWidth * devicePixelRatio;
    gl.bindTexture(gl.TEXTURE_2D, texture ?? this.blank);
    gl.vertexAttrib4f(
      2,
      -half.pageLeft / half.pageWidth,
      0.5,
      outward / widthPx,
      1 / (half.pageHeight * devicePixelRatio),
    );
    gl.vertexAttrib4f(3, book.direction, face, leaf.opacity, Number(half.hasGutter));
    gl.vertexAttrib4f(5, red, green, blue, texture ? strength : 0);
    this.drawMesh(columns);
  }

  /** @param {number} columns */
  drawMesh(columns) {
    const gl = this.gl;
    gl.vertexAttrib4f(6, columns, 0, 0, 0);
    gl.drawElements(gl.TRIANGLES, columns * this.indicesPerColumn, gl.UNSIGNED_SHORT, 0);
  }
}
