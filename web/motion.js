// One leaf's motion, looked up in the tables that `src/turn/tables.rs` samples.
//
// The tables describe a forward turn. A backward one is worked out as its mirror image, and turned round in `bend`.

const BISECTIONS = 20;
/** A grip nearer the spine than this share of the page moves the edge no faster than one here. */
const NEAREST_GRIP = 0.5;

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(from: number, to: number, share: number) => number} */
export const mix = (from, to, share) => from + (to - from) * share;

/** @type {(from: number, to: number, value: number) => number} */
export const smoothstep = (from, to, value) => {
  const share = clamp((value - from) / (to - from), 0, 1);
  return share * share * (3 - 2 * share);
};

/**
 * A table's results, interpolated. Arguments beyond its range count as at its ends.
 * @param {Table} table
 * @param {number[]} values
 */
function lookUp(table, ...values) {
  /** @type {(list: number[], axis: number, cell: number) => number} */
  const interpolate = (list, axis, cell) => {
    if (axis === values.length) return list[cell] / table.scale;
    const { from, to, count } = table.axes[axis];
    const place = clamp((values[axis] - from) / (to - from), 0, 1) * (count - 1);
    const below = Math.min(Math.floor(place), count - 2);
    const first = cell * count + below;
    return mix(interpolate(list, axis + 1, first), interpolate(list, axis + 1, first + 1), place - below);
  };
  return table.results.map((list) => interpolate(list, 0, 0));
}

/** A leaf in the air. Points are measured from the book's centre, with x growing towards the recto. */
export class Leaf {
  /** How much of the turn is done. */
  done = 0;
  lead = 1;
  /** @type {{ start: Point, height: number, gain: number, threshold: number } | null} */
  grip = null;
  /** @type {{ timeS: number, reach: number, done: number }[]} */
  trail = [];
  /** @type {{ startS: number, from: number, end: number, speed: number, lead: number, curl: number[] } | null} */
  fall = null;

  /**
   * @param {Tables} tables
   * @param {Sheet} sheet
   * @param {number} from The spread that it is lifted from.
   * @param {number} to The spread that it leads to.
   */
  constructor(tables, sheet, from, to) {
    this.tables = tables;
    this.sheet = sheet;
    this.from = from;
    this.to = to;
    this.way = Math.sign(to - from);
    /** The Gaussian's width and tilt. */
    this.curl = [tables.freeWidth, tables.freeTilt];
  }

  /** 0 where it lies on the recto side, and 1 where it lies on the verso side. */
  progress(done = this.done) {
    return this.way > 0 ? done : 1 - done;
  }

  /** @returns {Outline} */
  outline(done = this.done) {
    const front = this.sheet.front;
    const back = this.sheet.back ?? front;
    const [slid, grown] = lookUp(this.tables.outline, this.progress(done));
    return {
      spineX: mix(front.spineX, back.spineX, slid),
      width: mix(front.width, back.width, grown),
      height: mix(front.height, back.height, grown),
    };
  }

  /** The fields of `Bend` in `shaders/bend.wgsl`. */
  bend() {
    const [hinge, amplitude] = this.sheet.isBoard
      ? [lookUp(this.tables.board, this.done)[0], 0]
      : lookUp(this.tables.paper, this.lead, this.done);
    return [this.way > 0 ? hinge : Math.PI - hinge, amplitude * this.way, ...this.curl];
  }

  /** @param {Point} start */
  take(start) {
    const { spineX, width, height } = this.outline();
    const isOutOfSight = this.way < 0 && !this.sheet.back;
    const reach = ((start.x - spineX) * this.way) / width;
    this.grip = {
      start,
      height: clamp(start.y / height, -0.5, 0.5),
      gain: isOutOfSight ? this.tables.lonePageGain : 1 / clamp(reach, NEAREST_GRIP, 1),
      threshold: isOutOfSight ? 0 : this.tables.threshold,
    };
  }

  /**
   * Finds the progress that puts the paper under the pointer.
   * @param {Point} pointer
   * @param {number} timeS
   */
  follow(pointer, timeS) {
    if (!this.grip) return;
    const { start, height, gain } = this.grip;
    const below = height < 0 ? -1 : 1;
    const raised = (start.y - pointer.y) / this.sheet.front.height;
    const held = (/** @type {number} */ done) => lookUp(this.tables.held, height * below, raised * below, done);
    const edgeX = (/** @type {number} */ done) => {
      const { spineX, width } = this.outline(done);
      const reach = this.sheet.isBoard ? lookUp(this.tables.board, done)[1] : held(done)[2];
      return spineX * this.way + width * reach;
    };
    const moved = (pointer.x - start.x) * this.way;
    const wantedX = edgeX(0) + gain * moved * (1 - Math.exp(-Math.abs(moved) / this.tables.easeInPx));
    let low = 0;
    let high = 1;
    for (let round = 0; round < BISECTIONS; round++) {
      const middle = (low + high) / 2;
      if (edgeX(middle) > wantedX) low = middle;
      else high = middle;
    }
    const [curlWidth, tilt] = held(low);
    this.done = low;
    this.curl = [curlWidth, tilt * below];

    const { spineX, width } = this.outline();
    this.trail.push({ timeS, reach: (wantedX - spineX * this.way) / width, done: low });
    while (this.trail.length > 1 && this.trail[1].timeS <= timeS - this.tables.speedWindowS) this.trail.shift();
  }

  /**
   * Whether the leaf turns if it is let go now, and how fast it is turning.
   * @returns {[boolean, number]}
   */
  outcome() {
    if (!this.grip || this.trail.length === 0) return [false, 0];
    const then = this.trail[0];
    const now = this.trail[this.trail.length - 1];
    const elapsedS = clamp(now.timeS - then.timeS, 0.008, 2 * this.tables.speedWindowS);
    const ahead = now.reach + ((now.reach - then.reach) / elapsedS) * this.tables.lookAheadS;
    return [ahead < this.grip.threshold, (now.done - then.done) / elapsedS];
  }

  /**
   * @param {boolean} turns Whether it falls onward, or back to where it lay.
   * @param {number} speed
   * @param {number} startS
   */
  letFall(turns, speed, startS) {
    this.grip = null;
    this.fall = { startS, from: this.done, end: Number(turns), speed, lead: this.lead, curl: this.curl };
  }

  /**
   * Returns whether it has landed.
   * @param {number} timeS
   */
  advance(timeS) {
    if (!this.fall) return false;
    const { startS, from, end, speed, lead, curl } = this.fall;
    const onward = end ? 1 : -1;
    const fallAt = (/** @type {number} */ time) => lookUp(this.tables.fall, Math.abs(end - from), speed * onward, time);
    const elapsedS = Math.max(timeS - startS, 0);
    const time = elapsedS / fallAt(0)[1];
    this.done = mix(from, end, fallAt(time)[0]);
    this.lead = onward * lookUp(this.tables.lead, time, lead * onward)[0];
    // A leaf that only sinks back keeps its curl.
    const relaxed = end * (1 - Math.exp(-elapsedS / this.tables.relaxS));
    this.curl = [mix(curl[0], this.tables.freeWidth, relaxed), mix(curl[1], this.tables.freeTilt, relaxed)];
    return time >= 1;
  }
}
