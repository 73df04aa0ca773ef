// The pictures of the pages near the open ones, at the size that they are shown.

import { book, runDataScript, whenParsed } from "./document.js";

/** A picture serves until it would be enlarged by more than this. */
const MOST_ENLARGEMENT = 1.1;
/** Opened from a disk or in a sandboxed frame, a page may not put a neighbouring file into a texture. */
const needsTextureScripts = book.isSite && (location.protocol === "file:" || self.origin === "null");

/**
 * A page's element in the plain list, which says where its pictures are.
 * @param {number} page
 */
export function listed(page) {
  return whenParsed(() => document.getElementById("pages")?.children[page]);
}

/**
 * The smallest of a page's files that is wide enough, or else its largest.
 * @param {HTMLElement} entry
 * @param {number} widthPx
 */
function chooseSource(entry, widthPx) {
  const choices = entry.getAttribute("srcset")?.split(", ") ?? [];
  const parsed = choices.map((choice) => choice.split(" "));
  const wideEnough = parsed.find(([, width]) => parseInt(width, 10) * MOST_ENLARGEMENT >= widthPx);
  return wideEnough?.[0] ?? entry.getAttribute("src") ?? "";
}

/**
 * @param {string} address
 * @param {AbortSignal} signal
 * @returns {Promise<HTMLImageElement>}
 */
function loadImage(address, signal) {
  return new Promise((resolve, reject) => {
    const image = new Image();
    image.addEventListener("load", () => resolve(image));
    image.addEventListener("error", () => reject(new Error("a picture cannot be loaded")));
    signal.throwIfAborted();
    signal.addEventListener("abort", () => {
      if (!image.complete) image.removeAttribute("src");
      reject(signal.reason);
    });
    image.src = address;
  });
}

/** What is held of one page. */
class PagePicture {
  /** @type {HTMLImageElement | null} */
  image = null;
  hasFailed = false;
  /** The width that `loading` is good for. */
  widthPx = 0;
  loading = Promise.resolve();
  /** @type {Promise<HTMLImageElement> | null} */
  readable = null;
  /** Stops its downloads, so that pages which were only passed do not hold up the one that is wanted. */
  release = new AbortController();
}

export class Pictures {
  /** @type {Map<number, PagePicture>} */
  held = new Map();

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
  }

  /**
   * A smaller picture of the page stays until this one has come.
   * @param {number} page
   * @param {number} widthPx
   */
  load(page, widthPx) {
    const picture = this.held.get(page) ?? new PagePicture();
    this.held.set(page, picture);
    const wantedPx = Math.min(widthPx, book.pages[page][0]);
    if (wantedPx > picture.widthPx) {
      picture.widthPx = wantedPx;
      picture.loading = picture.loading.then(() => this.fetch(page, picture));
    }
    return picture.loading;
  }

  /**
   * @param {number} page
   * @param {PagePicture} picture
   */
  async fetch(page, picture) {
    try {
      const entry = await listed(page);
      const source = chooseSource(entry, picture.widthPx);
      if (picture.image?.getAttribute("src") === source) return;
      const image = await loadImage(source, picture.release.signal);
      image.alt = entry.getAttribute("alt") ?? "";
      picture.image = image;
      picture.hasFailed = false;
    } catch {
      // The next visit to the page tries again.
      picture.widthPx = 0;
      picture.hasFailed = true;
    }
    this.onChange();
  }

  /**
   * A picture of a loaded page that may go into a texture.
   * @param {number} page
   */
  async readable(page) {
    const picture = this.held.get(page);
    if (!picture?.image || !needsTextureScripts) return picture?.image;
    picture.readable ??= listed(page)
      .then((entry) => runDataScript(entry.dataset.texture ?? ""))
      .then((address) => loadImage(String(address), picture.release.signal));
    // Without it, the leaf is blank paper.
    return picture.readable.catch(() => null);
  }

  /** @param {number[]} pages */
  keepOnly(pages) {
    for (const [page, picture] of this.held) {
      if (pages.includes(page)) continue;
      picture.release.abort();
      this.held.delete(page);
    }
  }
}
