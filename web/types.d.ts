// The data that `src/export/web/` writes for the player.

/** A page's index, and which part of it is shown: 0 for all, 1 for the half that is read first, 2 for the other. */
type Face = [page: number, part: number];
type Spread = [verso: Face | null, recto: Face | null];
type Colour = [red: number, green: number, blue: number];

interface BookData {
  /** Names the book in the browser's storage. */
  key: string;
  isSite: boolean;
  hasWords: boolean;
  /** 1 where later pages lie to the right, else -1. */
  direction: number;
  pages: [width: number, height: number, label: string, paper: Colour][];
  /** The proportions of most of its sheets. */
  sheet: [width: number, height: number];
  pairs: Spread[];
  singles: Spread[];
  chapters: [page: number, depth: number, title: string][];
}

interface Table {
  axes: { from: number; to: number; count: number }[];
  scale: number;
  results: number[][];
}

/** `src/turn/tables.rs` says what each is. */
interface Tables {
  paper: Table;
  board: Table;
  held: Table;
  fall: Table;
  lead: Table;
  outline: Table;
  freeWidth: number;
  freeTilt: number;
  relaxS: number;
  pushSpeed: number;
  easeInPx: number;
  lookAheadS: number;
  speedWindowS: number;
  threshold: number;
  lonePageGain: number;
}

interface PaperData {
  face: [vertex: string, fragment: string];
  shadow: [vertex: string, fragment: string];
  rows: number;
  fewestColumns: number;
  mostColumns: number;
  columnsPerCurvature: number;
  shadowDarkness: number;
  showThrough: number;
  facingMargin: number;
  tables: Tables;
}

interface PageWords {
  words: string[];
  boxes: number[];
}

interface WordsData {
  pages: PageWords[];
  boxScale: number;
  plainLetters: Record<string, string>;
}

// What the player's modules hand one another. Lengths are in CSS pixels.

interface Point {
  x: number;
  y: number;
}

/** A face as it lies at rest. */
interface Outline {
  /** From the book's centre, towards the recto. */
  spineX: number;
  width: number;
  height: number;
}

/** One side of an open book. */
interface Half extends Outline {
  /** `null` stands for blank paper. */
  page: number | null;
  paper: Colour;
  /** The whole page's size, and its left edge on the screen, measured from the spine. */
  pageWidth: number;
  pageHeight: number;
  pageLeft: number;
  hasGutter: boolean;
}

/** The paper of one leaf. A lone page has no back. */
interface Sheet {
  front: Half;
  back: Half | null;
  isBoard: boolean;
}

/** A leaf as `shaders/leaf.wgsl` draws it. */
interface DrawnLeaf {
  sheet: Sheet;
  bend: number[];
  spine: Point;
  width: number;
  height: number;
  opacity: number;
}

/** A stretch of a page, in fractions of its size. */
interface HitBox {
  page: number;
  box: number[];
}
