// Where the pages of each spread lie. A side is 1 for the recto and -1 for the verso.

import { book } from "./document.js";
import { clamp } from "./motion.js";

/** The desk that shows around the book. On a phone it is narrower at the sides. */
const MARGIN_PX = { x: 22, y: 6 };
/** A panorama is set on the same paper as the other pages, within these shares of its size, as in the window. */
const WIDEST_SHEET = 1.04;
const SHORTEST_SHEET = 0.9;
const FIRST_HALF = 1;
const SECOND_HALF = 2;

/** @type {(length: number) => number} */
export const wholePixels = (length) => Math.round(length * devicePixelRatio) / devicePixelRatio;

/** @type {(length: number) => number} */
const evenPixels = (length) => Math.max(2 * wholePixels(length / 2), 1);

/** The book's spreads on a stage of some size, at some zoom. */
export class Layout {
  /**
   * @param {number} width
   * @param {number} height
   * @param {number} zoom
   */
  constructor(width, height, zoom) {
    this.width = width;
    this.height = height;
    this.zoom = zoom;
    this.isPaired = width > 1.05 * height && book.pages.length > 1;
    this.spreads = this.isPaired ? book.pairs : book.singles;
    this.room = {
      x: Math.max(width - 2 * (this.isPaired ? MARGIN_PX.x : MARGIN_PX.y), 2),
      y: Math.max(height - 2 * MARGIN_PX.y, 2),
    };
  }

  /** @param {number} page */
  spreadOf(page) {
    return this.spreads.findIndex((spread) => spread.some((face) => face?.[0] === page));
  }

  /** @param {number} spread */
  pagesOf(spread) {
    const faces = this.spreads[spread] ?? [];
    return [...new Set(faces.flatMap((face) => (face ? [face[0]] : [])))];
  }

  /**
   * @param {number} spread
   * @param {number} side
   */
  face(spread, side) {
    return this.spreads[spread][side > 0 ? 1 : 0];
  }

  /**
   * Whether the book is shut at this spread, with the face on this side as its cover.
   * @param {number} spread
   * @param {number} side
   */
  isShut(spread, side) {
    const isAtEnd = side > 0 ? spread === 0 : spread > 0 && spread === this.spreads.length - 1;
    return this.isPaired && isAtEnd && !this.face(spread, -side);
  }

  /**
   * @param {number} spread
   * @param {number} side
   * @returns {Half | null}
   */
  half(spread, side) {
    const face = this.face(spread, side);
    // Blank paper matches the page opposite.
    const model = face ?? this.face(spread, -side);
    if (!model || (!face && (!this.isPaired || this.isShut(spread, -side)))) return null;
    const [page, part] = model;
    const [ownWidth, ownHeight, , paper] = book.pages[page];
    const isSplit = part === FIRST_HALF || part === SECOND_HALF;
    const sheets = isSplit ? 2 : 1;
    const sheetRoomX = this.room.x / (this.isPaired ? 2 : 1);
    const typicalScale = Math.min(sheetRoomX / book.sheet[0], this.room.y / book.sheet[1]);
    const roomX = isSplit ? 2 * Math.min(sheetRoomX, book.sheet[0] * typicalScale * WIDEST_SHEET) : sheetRoomX;
    const scale = Math.min(roomX / ownWidth, this.room.y / ownHeight) * this.zoom;
    const pageHeight = evenPixels(ownHeight * scale);
    const typicalHeight = evenPixels(book.sheet[1] * typicalScale * this.zoom);
    const width = Math.max(wholePixels((ownWidth * scale) / sheets), 1);
    const isCentred = !this.isPaired || this.isShut(spread, side);
    return {
      page: face ? page : null,
      paper,
      spineX: isCentred ? -side * wholePixels(width / 2) : 0,
      width,
      height: isSplit && pageHeight < SHORTEST_SHEET * typicalHeight ? typicalHeight : pageHeight,
      pageWidth: width * sheets,
      pageHeight,
      pageLeft: isSplit || side * book.direction < 0 ? -width : 0,
      hasGutter: !isCentred && !isSplit,
    };
  }

  /** @param {number} spread */
  halves(spread) {
    if (!this.spreads[spread]) return [];
    return [this.half(spread, -1), this.half(spread, 1)].filter((half) => half !== null);
  }

  /**
   * The leaf between two spreads.
   * @param {number} from
   * @param {number} to
   * @returns {Sheet | null}
   */
  sheet(from, to) {
    const before = Math.min(from, to);
    const after = Math.max(from, to);
    const front = this.half(before, 1);
    const isBoard = this.isShut(before, 1) || this.isShut(after, -1);
    return front && { front, back: this.half(after, -1), isBoard };
  }

  /**
   * The nearest pan that shows no needless desk.
   * @param {number} spread
   * @param {Point} pan
   * @returns {Point}
   */
  limitPan(spread, pan) {
    const halves = this.halves(spread);
    const width = halves.length * Math.max(...halves.map((half) => half.width));
    const height = Math.max(...halves.map((half) => half.height));
    const spareX = Math.max(width - this.room.x, 0) / 2;
    const spareY = Math.max(height - this.room.y, 0) / 2;
    return { x: clamp(pan.x, -spareX, spareX), y: clamp(pan.y, -spareY, spareY) };
  }
}
