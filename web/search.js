// Finds words in the book, whatever their case and accents, and across the ends of lines.

const MOST_HITS = 200;
const CONTEXT_CHARACTERS = 40;
const UNSPACED = /[\u2E80-\u30FF\u31F0-\u9FFF\uF900-\uFAFF]/u;
const ACCENTS = /[\u0300-\u036F]/gu;
const BROKEN_WORD = /^[-\u2010\u00AC]\n\p{Ll}/u;

/**
 * @typedef {object} Hit
 * @property {number} page
 * @property {string[]} context What stands before it, the hit itself, and what follows.
 * @property {HitBox[]} highlights
 */

export class Index {
  /** @param {WordsData} data */
  constructor(data) {
    this.data = data;
    this.texts = data.pages.map((page) => page.words.join(""));
    this.folded = this.texts.map((text) => this.fold(text).letters);
  }

  /**
   * Text as it is compared, with the place in the text of each of its letters.
   * @param {string} text
   */
  fold(text) {
    const letters = [];
    const places = [];
    let at = 0;
    let resumeAt = 0;
    for (const character of text) {
      if (BROKEN_WORD.test(text.slice(at, at + 3))) resumeAt = at + 2;
      let plain = "";
      if (/\s/u.test(character)) {
        const last = letters[letters.length - 1] ?? " ";
        if (last !== " " && !UNSPACED.test(last)) plain = " ";
      } else {
        const bare = character.normalize("NFKD").toLowerCase().replace(ACCENTS, "").replace("\u2019", "'");
        for (const letter of bare) plain += this.data.plainLetters[letter] ?? letter;
      }
      for (let unit = 0; at >= resumeAt && unit < plain.length; unit++) {
        letters.push(plain[unit]);
        places.push(at);
      }
      at += character.length;
    }
    places.push(at);
    return { letters: letters.join(""), places };
  }

  /**
   * The first hits, and how many there are in all.
   * @param {string} query
   */
  find(query) {
    const wanted = this.fold(query).letters.trim();
    /** @type {Hit[]} */
    const hits = [];
    let count = 0;
    if (!wanted) return { hits, count };
    for (const [page, letters] of this.folded.entries()) {
      let places;
      for (let at = letters.indexOf(wanted); at >= 0; at = letters.indexOf(wanted, at + wanted.length)) {
        if (++count > MOST_HITS) continue;
        places ??= this.fold(this.texts[page]).places;
        hits.push(this.hit(page, places[at], Math.max(places[at + wanted.length], places[at] + 1)));
      }
    }
    return { hits, count };
  }

  /**
   * @param {number} page
   * @param {number} start
   * @param {number} end
   * @returns {Hit}
   */
  hit(page, start, end) {
    const { words, boxes } = this.data.pages[page];
    const highlights = [];
    let at = 0;
    for (const [index, word] of words.entries()) {
      if (at < end && at + word.length > start) {
        highlights.push({ page, box: boxes.slice(4 * index, 4 * index + 4).map((side) => side / this.data.boxScale) });
      }
      at += word.length;
    }
    const text = this.texts[page];
    const before = text.slice(Math.max(start - CONTEXT_CHARACTERS, 0), start);
    const after = text.slice(end, end + CONTEXT_CHARACTERS);
    const context = [
      start > CONTEXT_CHARACTERS ? before.replace(/^\S*\s/u, "") : before,
      text.slice(start, end),
      end + CONTEXT_CHARACTERS < text.length ? after.replace(/\s\S*$/u, "") : after,
    ];
    return { page, context, highlights };
  }
}
