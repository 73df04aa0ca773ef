// The bars, the thumbnail strip, the contents, the search panel and the keys.

import { book, create, cssColour, element, labelOf, loadData } from "./document.js";
import { clamp } from "./motion.js";
import { listed } from "./pictures.js";
import { Index } from "./search.js";

/** @import { Reader } from "./reader.js" */

const ZOOM_STEP = 1.5;
const PAN_STEP_PX = 80;
const THUMBNAIL_HEIGHT_PX = 80;
const PANELS = ["contents", "search"];

/** @type {(button: Element, isCurrent: boolean) => void} */
const markCurrent = (button, isCurrent) => {
  if (isCurrent) button.setAttribute("aria-current", "true");
  else button.removeAttribute("aria-current");
};

export class Controls {
  slider = /** @type {HTMLInputElement} */ (element("slider"));
  query = /** @type {HTMLInputElement} */ (element("query"));
  /** @type {Promise<Index> | null} */
  index = null;

  /** @param {Reader} reader */
  constructor(reader) {
    this.reader = reader;
    /** @type {Record<string, () => void>} */
    const buttons = {
      previous: () => reader.step(-1),
      next: () => reader.step(1),
      "zoom-in": () => reader.zoomTo(reader.zoom * ZOOM_STEP),
      "zoom-out": () => reader.zoomTo(reader.zoom / ZOOM_STEP),
      "full-screen": () => this.toggleFullScreen(),
      "contents-button": () => this.togglePanel("contents"),
      "search-button": () => this.togglePanel("search"),
      "strip-button": () => this.toggleStrip(),
    };
    for (const [id, action] of Object.entries(buttons)) {
      element(id).addEventListener("click", action);
      element(id).title = element(id).getAttribute("aria-label") ?? "";
    }
    const click = (/** @type {string} */ id) => () => element(id).hidden || buttons[id]();
    /** @type {Record<string, () => void>} */
    this.keys = {
      ArrowRight: () => reader.step(book.direction),
      ArrowLeft: () => reader.step(-book.direction),
      ArrowDown: () => (reader.zoom > 1 ? reader.panBy(0, -PAN_STEP_PX) : reader.step(1)),
      ArrowUp: () => (reader.zoom > 1 ? reader.panBy(0, PAN_STEP_PX) : reader.step(-1)),
      "Shift+ArrowRight": () => reader.panBy(-PAN_STEP_PX, 0),
      "Shift+ArrowLeft": () => reader.panBy(PAN_STEP_PX, 0),
      PageDown: buttons.next,
      PageUp: buttons.previous,
      " ": buttons.next,
      "Shift+ ": buttons.previous,
      Home: () => reader.goTo(0),
      End: () => reader.goTo(book.pages.length - 1),
      "+": buttons["zoom-in"],
      "=": buttons["zoom-in"],
      "-": buttons["zoom-out"],
      0: () => reader.zoomTo(1),
      f: click("full-screen"),
      c: click("contents-button"),
      t: click("strip-button"),
      "/": click("search-button"),
      Escape: () => this.escape(),
    };
    element("contents-button").hidden = book.chapters.length === 0;
    element("search-button").hidden = !book.hasWords;
    element("full-screen").hidden = !document.fullscreenEnabled;
    document.addEventListener("fullscreenchange", () => {
      element("full-screen").setAttribute("aria-pressed", String(document.fullscreenElement !== null));
    });
    document.addEventListener("keydown", (event) => this.pressKey(event));
    this.slider.addEventListener("input", () => reader.goTo(reader.stage.layout.pagesOf(this.slider.valueAsNumber)[0]));
    this.query.addEventListener("input", () => void this.search());
    this.query.addEventListener("keydown", (event) => {
      if (event.key === "Enter") element("hits").querySelector("button")?.click();
    });
    for (const [page, depth, title] of book.chapters) {
      const row = this.row(page, title);
      row.style.paddingInlineStart = `${10 + 16 * depth}px`;
      element("contents").append(row);
    }
    reader.addEventListener("change", () => this.update());
    this.update();
  }

  update() {
    const { spread, openPages, zoom } = this.reader;
    const lastSpread = this.reader.stage.layout.spreads.length - 1;
    const labels = openPages.map(labelOf).join("–");
    const place = `${labels} / ${book.pages.length}`;
    if (element("place").textContent !== place) element("place").textContent = place;
    this.slider.max = String(lastSpread);
    this.slider.valueAsNumber = spread;
    this.slider.setAttribute("aria-valuetext", labels);
    // A button that is truly disabled would lose the focus.
    element("previous").setAttribute("aria-disabled", String(spread === 0));
    element("next").setAttribute("aria-disabled", String(spread === lastSpread));
    element("zoom-out").setAttribute("aria-disabled", String(zoom === 1));

    const chapter = book.chapters.filter(([page]) => page <= Math.max(...openPages)).length - 1;
    for (const [index, row] of [...element("contents").children].entries()) markCurrent(row, index === chapter);
    const strip = element("strip");
    if (strip.hidden) return;
    for (const [page, button] of [...strip.children].entries()) {
      markCurrent(button, openPages.includes(page));
      button.setAttribute("tabindex", page === openPages[0] ? "0" : "-1");
    }
    // `scrollIntoView` would also scroll a page that the book is embedded in.
    const current = /** @type {HTMLElement} */ (strip.children[openPages[0]]);
    const { left, width } = current.getBoundingClientRect();
    if (left < width || left + 3 * width > strip.clientWidth) strip.scrollBy(left + (width - strip.clientWidth) / 2, 0);
    if (strip.contains(document.activeElement)) current.focus({ preventScroll: true });
  }

  /** @param {KeyboardEvent} event */
  pressKey(event) {
    const isTaken =
      event.target instanceof HTMLInputElement
        ? event.key !== "Escape"
        : event.target instanceof HTMLButtonElement && event.key === " ";
    const action = (event.shiftKey && this.keys[`Shift+${event.key}`]) || this.keys[event.key];
    if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  escape() {
    const open = PANELS.find((id) => !element(id).hidden);
    if (open) this.togglePanel(open);
    else this.highlight([]);
    if (!open) this.reader.zoomTo(1);
  }

  toggleFullScreen() {
    const change = document.fullscreenElement
      ? document.exitFullscreen()
      : document.documentElement.requestFullscreen();
    change.catch(() => {
      element("full-screen").hidden = true;
    });
  }

  /**
   * @param {string} id
   * @param {boolean} isOpen
   */
  setOpen(id, isOpen) {
    element(id).hidden = !isOpen;
    element(`${id}-button`).setAttribute("aria-expanded", String(isOpen));
  }

  /** @param {string} id */
  togglePanel(id) {
    const opens = Boolean(element(id).hidden);
    for (const panel of PANELS) this.setOpen(panel, opens && panel === id);
    const first = element(id).querySelector("input, [aria-current]") ?? element(id).firstElementChild;
    (opens && first instanceof HTMLElement ? first : element(`${id}-button`)).focus();
  }

  /**
   * A line of a panel that leads to a page.
   * @param {number} page
   * @param {(Node | string)[]} children
   */
  row(page, ...children) {
    const text = create("span", ...children);
    text.dir = "auto";
    const button = create("button", text, create("small", labelOf(page)));
    button.addEventListener("click", () => {
      this.reader.goTo(page);
      // On a phone the panel covers the book.
      const panel = button.closest(".panel");
      if (panel && getComputedStyle(panel).position === "absolute") this.togglePanel(panel.id);
    });
    return button;
  }

  toggleStrip() {
    const strip = element("strip");
    if (strip.children.length === 0) this.fillStrip(strip);
    this.setOpen("strip", Boolean(strip.hidden));
    this.update();
  }

  /**
   * Only the thumbnails in sight have pictures.
   * @param {HTMLElement} strip
   */
  fillStrip(strip) {
    /** @type {Element[]} */
    const frames = [];
    /** @param {IntersectionObserverEntry} sighting */
    const refill = async ({ target, isIntersecting }) => {
      const entry = await listed(frames.indexOf(target));
      target.replaceChildren();
      if (isIntersecting) target.append(Object.assign(new Image(), { alt: "", src: entry.dataset.thumbnail }));
    };
    const observer = new IntersectionObserver((sightings) => sightings.forEach(refill), {
      root: strip,
      rootMargin: "0px 200px",
    });
    for (const [page, [width, height, label, paper]] of book.pages.entries()) {
      const frame = create("span");
      frame.style.width = `${Math.round(THUMBNAIL_HEIGHT_PX * clamp(width / height, 0.4, 1.75))}px`;
      frame.style.background = cssColour(paper);
      frames.push(frame);
      observer.observe(frame);
      const button = create("button", frame, label);
      button.setAttribute("aria-label", `Page ${label}`);
      button.addEventListener("click", () => this.reader.goTo(page));
      strip.append(button);
    }
  }

  /** @param {HitBox[]} highlights */
  highlight(highlights) {
    this.reader.stage.highlights = highlights;
    this.reader.redraw();
  }

  async search() {
    const status = element("hit-count");
    this.index ??= loadData("words").then((data) => new Index(/** @type {WordsData} */ (data)));
    const index = await this.index.catch(() => null);
    if (!index) {
      this.index = null;
      status.textContent = "The book's words cannot be loaded.";
      return;
    }
    const { hits, count } = index.find(this.query.value);
    const total = count === 1 ? "1 match" : `${count || "No"} matches`;
    status.textContent =
      count > hits.length ? `The first ${hits.length} of ${total}` : this.query.value.trim() && total;
    const rows = hits.map(({ page, context: [before, hit, after] }) =>
      this.row(page, before, create("mark", hit), after),
    );
    element("hits").replaceChildren(...rows);
    this.highlight(hits.flatMap((hit) => hit.highlights));
  }
}
