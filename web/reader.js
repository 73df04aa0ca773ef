// The reader's place, the zoom, and the leaf that is being turned.

import { book } from "./document.js";
import { Leaf, clamp } from "./motion.js";
import { Stage } from "./stage.js";

const MOST_ZOOM = 6;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
const nowS = () => performance.now() / 1000;

/** It sends `change` when the place or the zoom has changed. */
export class Reader extends EventTarget {
  /** @type {Leaf | null} */
  leaf = null;
  stage = new Stage(() => this.redraw());
  isFrameRequested = false;

  /** @param {number} page */
  constructor(page) {
    super();
    /** The page that stays in sight when the layout changes. */
    this.page = page;
    new ResizeObserver(() => this.zoomTo(this.zoom)).observe(this.stage.box);
    this.changed();
  }

  /** The spread at which the book lies, or will come to lie. */
  get spread() {
    return this.stage.layout.spreadOf(this.page);
  }

  get zoom() {
    return this.stage.layout.zoom;
  }

  get openPages() {
    return this.stage.layout.pagesOf(this.spread);
  }

  changed() {
    void this.stage.prepare(this.spread, this.leaf?.from ?? this.spread);
    this.redraw();
    this.dispatchEvent(new Event("change"));
  }

  redraw() {
    if (this.isFrameRequested) return;
    this.isFrameRequested = true;
    requestAnimationFrame(() => {
      this.isFrameRequested = false;
      if (!this.stage.paper || this.leaf?.advance(nowS())) this.leaf = null;
      this.stage.draw(this.spread, this.leaf);
      if (this.leaf?.fall) this.redraw();
    });
  }

  /**
   * The leaf that leads to a spread, unless pages are simply to change.
   * @param {number} to
   */
  leafTo(to) {
    const { layout, paper } = this.stage;
    if (!paper || reducedMotion.matches || this.zoom > 1 || !layout.spreads[to]) return null;
    const sheet = layout.sheet(this.spread, to);
    return sheet && new Leaf(paper.data.tables, sheet, this.spread, to);
  }

  /**
   * A leaf that is still in the air lands at once.
   * @param {number} page
   */
  goTo(page) {
    const to = this.stage.layout.spreadOf(page);
    if (to !== this.spread) {
      this.leaf = this.leafTo(to);
      this.leaf?.letFall(true, this.leaf.tables.pushSpeed, nowS());
      // A zoomed page is shown from where reading starts.
      this.stage.pan = this.stage.layout.limitPan(to, { x: book.direction * Infinity, y: Infinity });
    }
    this.page = page;
    this.changed();
  }

  /** @param {number} way 1 for onward, and -1 for back. */
  step(way) {
    const [page] = this.stage.layout.pagesOf(this.spread + way);
    if (page !== undefined) this.goTo(page);
  }

  /**
   * A point of the stage, from the book's centre and with x growing towards the recto.
   * @param {Point} point
   */
  onBook(point) {
    const centre = this.stage.centre();
    return { x: (point.x - centre.x) * book.direction, y: point.y - centre.y };
  }

  /**
   * Returns whether there is a leaf to hold.
   * @param {number} way
   * @param {Point} point
   */
  take(way, point) {
    this.leaf = this.leafTo(this.spread + way);
    this.leaf?.take(this.onBook(point));
    void this.stage.prepare(this.spread, this.leaf?.to ?? this.spread);
    this.redraw();
    return this.leaf !== null;
  }

  /**
   * @param {Point} point
   * @param {number} timeS
   */
  pull(point, timeS) {
    this.leaf?.follow(this.onBook(point), timeS);
    this.redraw();
  }

  /** @param {boolean} mayTurn */
  release(mayTurn) {
    if (!this.leaf?.grip) return;
    const [wouldTurn, speed] = this.leaf.outcome();
    const turns = mayTurn && wouldTurn;
    this.leaf.letFall(turns, speed, nowS());
    if (turns) [this.page] = this.stage.layout.pagesOf(this.leaf.to);
    this.changed();
  }

  /**
   * @param {number} zoom
   * @param {Point} fixed The point of the stage that stays where it is.
   */
  zoomTo(zoom, fixed = { x: this.stage.layout.width / 2, y: this.stage.layout.height / 2 }) {
    const stage = this.stage;
    const centre = stage.centre();
    // A page that is fitted very small, as a webtoon's strip is, can still be seen at its own size.
    const ownSizes = stage.layout
      .halves(this.spread)
      .map((half) => book.pages[half.page ?? this.page][1] / half.pageHeight);
    const limited = clamp(zoom, 1, Math.max(MOST_ZOOM, this.zoom * Math.max(...ownSizes)));
    const growth = limited / this.zoom - 1;
    this.leaf = null;
    stage.layout = stage.measure(limited < 1.001 ? 1 : limited);
    this.panBy((centre.x - fixed.x) * growth, (centre.y - fixed.y) * growth);
    this.changed();
  }

  /** @param {number} x 1 for to the right, and -1 for to the left. */
  canPan(x) {
    const { pan, layout } = this.stage;
    return layout.limitPan(this.spread, { x: pan.x + x, y: pan.y }).x !== pan.x;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  panBy(x, y) {
    const { pan, layout } = this.stage;
    this.stage.pan = layout.limitPan(this.spread, { x: pan.x + x, y: pan.y + y });
    this.redraw();
  }
}
