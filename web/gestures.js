// Clicks, drags, swipes, pinches and the wheel, on the stage.

import { book } from "./document.js";

/** @import { Reader } from "./reader.js" */

/** A press that moves less than this is a click. */
const SLOP_PX = 5;
/** Where no leaf follows the hand, a drag this long changes the page. */
const SWIPE_PX = 40;
const ZOOM_PER_WHEEL_PX = 0.005;
const WHEEL_LINE_PX = 32;

export class Gestures {
  /** @type {Map<number, Point>} */
  pointers = new Map();
  /** @type {"press" | "leaf" | "swipe" | "pan"} */
  kind = "press";
  start = { x: 0, y: 0 };

  /** @param {Reader} reader */
  constructor(reader) {
    this.reader = reader;
    const box = reader.stage.box;
    box.addEventListener("pointerdown", (event) => this.press(event));
    box.addEventListener("pointermove", (event) => this.move(event));
    box.addEventListener("pointerup", (event) => this.lift(event));
    box.addEventListener("pointercancel", (event) => {
      this.pointers.delete(event.pointerId);
      reader.release(false);
    });
    box.addEventListener("wheel", (event) => this.roll(event), { passive: false });
  }

  /** @param {MouseEvent} event */
  pointOf(event) {
    const { left, top } = this.reader.stage.box.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  /** @param {PointerEvent} event */
  press(event) {
    if (event.button !== 0) return;
    this.reader.stage.box.setPointerCapture(event.pointerId);
    this.reader.release(false);
    this.start = this.pointOf(event);
    this.pointers.set(event.pointerId, this.start);
    this.kind = this.pointers.size > 1 ? "pan" : "press";
  }

  /** @param {PointerEvent} event */
  move(event) {
    const last = this.pointers.get(event.pointerId);
    if (!last) return;
    const point = this.pointOf(event);
    this.pointers.set(event.pointerId, point);
    const other = [...this.pointers.values()].find((each) => each !== point);
    if (other) {
      this.pinch(other, last, point);
      return;
    }
    if (this.kind === "press") this.decide(point);
    if (this.kind === "pan") this.reader.panBy(point.x - last.x, point.y - last.y);
    if (this.kind === "leaf") this.reader.pull(point, event.timeStamp / 1000);
  }

  /**
   * Finds what a press that starts to move is meant for.
   * @param {Point} point
   */
  decide(point) {
    const movedX = point.x - this.start.x;
    const movedY = point.y - this.start.y;
    if (Math.hypot(movedX, movedY) < SLOP_PX) return;
    if (this.reader.zoom > 1) {
      // Only a drag that starts at the page's edge goes on to the next, so a pan that overshoots turns nothing.
      const isSideways = Math.abs(movedX) > 2 * Math.abs(movedY);
      this.kind = isSideways && !this.reader.canPan(Math.sign(movedX)) ? "swipe" : "pan";
    } else if (Math.abs(movedX) >= SLOP_PX) {
      this.kind = this.reader.take(-Math.sign(movedX) * book.direction, this.start) ? "leaf" : "swipe";
    }
  }

  /**
   * @param {Point} still
   * @param {Point} from
   * @param {Point} to
   */
  pinch(still, from, to) {
    const span = (/** @type {Point} */ point) => Math.max(Math.hypot(point.x - still.x, point.y - still.y), 1);
    const middle = { x: (still.x + from.x) / 2, y: (still.y + from.y) / 2 };
    this.reader.zoomTo((this.reader.zoom * span(to)) / span(from), middle);
    this.reader.panBy((to.x - from.x) / 2, (to.y - from.y) / 2);
  }

  /** @param {PointerEvent} event */
  lift(event) {
    if (!this.pointers.delete(event.pointerId)) return;
    const point = this.pointOf(event);
    const movedX = point.x - this.start.x;
    if (this.kind === "leaf") {
      this.reader.pull(point, event.timeStamp / 1000);
      this.reader.release(true);
    } else if (this.kind === "swipe" && Math.abs(movedX) >= SWIPE_PX) {
      this.reader.step(-Math.sign(movedX) * book.direction);
    } else if (this.kind === "press" && Math.abs(point.y - this.start.y) < SWIPE_PX) {
      this.reader.step(point.x >= this.reader.stage.layout.width / 2 ? book.direction : -book.direction);
    }
  }

  /**
   * A touchpad's pinch comes as a wheel with Ctrl. Without zoom, the plain wheel is left to the embedding page.
   * @param {WheelEvent} event
   */
  roll(event) {
    const unitPx = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE_PX;
    if (event.ctrlKey) {
      event.preventDefault();
      this.reader.zoomTo(this.reader.zoom * Math.exp(-event.deltaY * unitPx * ZOOM_PER_WHEEL_PX), this.pointOf(event));
    } else if (this.reader.zoom > 1) {
      event.preventDefault();
      this.reader.panBy(-event.deltaX * unitPx, -event.deltaY * unitPx);
    }
  }
}
