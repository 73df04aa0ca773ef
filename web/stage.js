// Shows the book. Pages at rest are ordinary pictures, and only a leaf in the air is drawn with WebGL2, over them.

import { book, create, cssColour, element, labelOf, loadData } from "./document.js";
import { Layout, wholePixels } from "./layout.js";
import { mix, smoothstep } from "./motion.js";
import { Paper } from "./paper.js";
import { Pictures } from "./pictures.js";

/** @import { Leaf } from "./motion.js" */

/** The spreads that are held besides the open one, in the order that they are fetched. */
const NEIGHBOURS = [1, -1, 2];

/** @type {(target: HTMLElement, box: number[], unit: string) => void} */
const position = (target, box, unit) => {
  const [left, top, width, height] = box.map((length) => length + unit);
  Object.assign(target.style, { left, top, width, height });
};

/** The element that shows one side of the open book. */
class HalfView {
  /** @type {unknown[]} What its children were made from. */
  shown = [];

  /** @param {HTMLElement} box */
  constructor(box) {
    this.box = box;
  }

  /**
   * @param {Half} half
   * @param {Pictures} pictures
   * @param {HitBox[]} highlights
   */
  fill(half, pictures, highlights) {
    const picture = half.page === null ? undefined : pictures.held.get(half.page);
    const shown = [half.page, picture?.image, picture?.hasFailed, highlights];
    if (shown.every((part, index) => part === this.shown[index])) return;
    this.shown = shown;
    const print = create("div");
    print.style.position = "absolute";
    if (picture?.image) {
      // Both halves of a wide page show it.
      const image = /** @type {HTMLImageElement} */ (picture.image.cloneNode());
      image.decoding = "sync";
      position(image, [0, 0, 100, 100], "%");
      print.append(image);
    } else if (picture?.hasFailed && half.page !== null) {
      print.append(create("p", `Page ${labelOf(half.page)} cannot be loaded.`));
    }
    for (const { box } of highlights.filter(({ page }) => page === half.page)) {
      const mark = create("mark");
      const percentages = box.map((share) => share * 100);
      position(mark, percentages, "%");
      print.append(mark);
    }
    this.box.replaceChildren(print);
  }

  /**
   * @param {Half} half
   * @param {Point} spine
   * @param {number} outward 1 if it lies to the right of the spine, else -1.
   * @param {Outline} visible
   */
  place(half, spine, outward, visible) {
    const left = outward > 0 ? 0 : -visible.width;
    position(this.box, [spine.x + left, spine.y - visible.height / 2, visible.width, visible.height], "px");
    this.box.style.backgroundColor = cssColour(half.paper);
    this.box.style.setProperty("--outward", outward > 0 ? "to right" : "to left");
    this.box.toggleAttribute("data-gutter", half.hasGutter);
    const print = /** @type {HTMLElement} */ (this.box.firstElementChild);
    position(
      print,
      [half.pageLeft - left, (visible.height - half.pageHeight) / 2, half.pageWidth, half.pageHeight],
      "px",
    );
  }
}

export class Stage {
  box = element("stage");
  canvas = /** @type {HTMLCanvasElement} */ (element("leaf"));
  views = [new HalfView(element("verso")), new HalfView(element("recto"))];
  /** @type {Paper | null} */
  paper = null;
  /** @type {Promise<void> | null} */
  paperLoading = null;
  /** @type {HitBox[]} */
  highlights = [];
  pan = { x: 0, y: 0 };
  layout = this.measure(1);
  /** Counts the calls of `prepare`, so that a later one stops an earlier. */
  round = 0;
  /** Called for each frame that has no leaf. */
  onRest = () => {};

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    this.pictures = new Pictures(onChange);
  }

  /** @param {number} zoom */
  measure(zoom) {
    return new Layout(this.box.clientWidth, this.box.clientHeight, zoom);
  }

  /** @returns {Point} */
  centre() {
    return { x: wholePixels(this.layout.width / 2 + this.pan.x), y: wholePixels(this.layout.height / 2 + this.pan.y) };
  }

  async loadPaper() {
    const data = /** @type {PaperData | null} */ (await loadData("paper").catch(() => null));
    if (!data) return;
    this.paper = Paper.create(this.canvas, data);
    // Until the context is restored, pages simply change.
    this.canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault();
      this.paper = null;
    });
    this.canvas.addEventListener("webglcontextrestored", () => {
      this.paper = Paper.create(this.canvas, data);
    });
  }

  /**
   * Loads the open spread, and only then its neighbours and the paper, which would share the link with it.
   * @param {number} spread
   * @param {number} from The other spread that a leaf in the air lies between.
   */
  async prepare(spread, from) {
    const round = ++this.round;
    this.box.toggleAttribute("data-loading", true);
    const atRest = new Promise((resolve) => {
      this.onRest = () => resolve(null);
    });
    const layout = this.layout;
    const fitted = new Layout(layout.width, layout.height, 1);
    const near = [...new Set([spread, from, ...NEIGHBOURS.map((step) => spread + step)])];
    const pages = near.flatMap((other) => layout.pagesOf(other));
    this.pictures.keepOnly(pages);
    this.paper?.keepOnly(pages);
    /** @type {(half: Half) => Promise<void> | null} */
    const load = ({ page, pageWidth }) =>
      page === null ? null : this.pictures.load(page, pageWidth * devicePixelRatio);
    await Promise.all(layout.halves(spread).map(load));
    this.paperLoading ??= this.loadPaper();
    const uploads = [];
    for (const other of near) {
      if (round !== this.round) return;
      await Promise.all([...fitted.halves(other).map(load), this.paperLoading]);
      // Making a texture takes several frames, so those that the leaf does not need wait until it has landed.
      const turn = other === spread || other === from ? Promise.resolve() : atRest;
      for (const half of fitted.halves(other)) {
        uploads.push(turn.then(() => (round === this.round ? this.upload(half) : undefined)));
      }
    }
    await Promise.all(uploads);
    if (round === this.round) this.box.removeAttribute("data-loading");
  }

  /** @param {Half} half */
  async upload(half) {
    if (half.page === null || !this.paper) return;
    const source = await this.pictures.readable(half.page);
    if (!source || !this.pictures.held.has(half.page)) return;
    this.paper?.upload(half.page, half, source);
    this.onChange();
  }

  /**
   * @param {number} spread
   * @param {Leaf | null} leaf
   */
  draw(spread, leaf) {
    const centre = this.centre();
    const outline = leaf?.outline();
    const spineAt = (/** @type {number} */ x) => ({ x: centre.x + x * book.direction, y: centre.y });
    for (const [index, view] of this.views.entries()) {
      const side = index ? 1 : -1;
      const beneath = leaf ? (side === leaf.way ? leaf.to : leaf.from) : spread;
      const half = this.layout.half(beneath, side);
      view.box.hidden = !half;
      if (!half) continue;
      // The book's outline goes over from the leaf's to this page's, so that neither end of a turn pops.
      const cover = (side > 0 ? leaf?.sheet.front : leaf?.sheet.back) ?? half;
      const progress = leaf?.progress() ?? 0;
      const uncovered = smoothstep(0.05, 0.4, side > 0 ? progress : 1 - progress);
      const width = Math.min(half.width, mix(cover.width, half.width, uncovered));
      const height = Math.min(half.height, mix(cover.height, half.height, uncovered));
      const spineX = outline && this.layout.isPaired ? outline.spineX : mix(cover.spineX, half.spineX, uncovered);
      view.fill(half, this.pictures, this.highlights);
      view.place(half, spineAt(spineX), side * book.direction, { spineX, width, height });
      // A wide page is read out once.
      view.box.setAttribute("aria-hidden", String(side > 0 && half.pageWidth > half.width));
    }
    this.box.classList.toggle("zoomed", this.layout.zoom > 1);
    this.canvas.hidden = !leaf;
    if (!leaf) this.onRest();
    if (leaf && outline) {
      // A lone page has nowhere to land, and fades instead.
      const opacity = leaf.sheet.back ? 1 : 1 - smoothstep(0.7, 0.97, leaf.progress());
      const { left, top } = this.box.getBoundingClientRect();
      const { x, y } = spineAt(outline.spineX);
      const spine = { x: x + wholePixels(left), y: y + wholePixels(top) };
      const drawn = { ...outline, sheet: leaf.sheet, bend: leaf.bend(), spine, opacity };
      this.paper?.draw(drawn, this.canvas.clientWidth, this.canvas.clientHeight);
    }
  }
}
