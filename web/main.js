// Starts the player at the page that the address asks for, or else where the reader left off.

import { Controls } from "./controls.js";
import { book } from "./document.js";
import { Gestures } from "./gestures.js";
import { clamp } from "./motion.js";
import { Reader } from "./reader.js";

const STORAGE_KEY = `riffle:${book.key}`;

/**
 * A number counts from the first page. Anything else is a printed number, such as `iv`.
 * @param {string | null} text
 */
function parsePage(text) {
  if (text && /^\d+$/u.test(text)) return clamp(Number(text), 1, book.pages.length) - 1;
  const page = book.pages.findIndex(([, , label]) => label === text);
  return page < 0 ? null : page;
}

function linkedPage() {
  return parsePage(new URLSearchParams(location.hash.slice(1)).get("page"));
}

/**
 * Storage and history may be refused, in a sandboxed frame for one. The book is then read without them.
 * @template Result
 * @param {() => Result} use
 */
function ifAllowed(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

function start() {
  document.documentElement.classList.add("scripted");
  document.documentElement.classList.toggle("framed", self !== top);
  const reader = new Reader(linkedPage() ?? parsePage(ifAllowed(() => localStorage.getItem(STORAGE_KEY))) ?? 0);
  let remembered = reader.page;
  reader.addEventListener("change", () => {
    ifAllowed(() => localStorage.setItem(STORAGE_KEY, String(reader.page + 1)));
    if (reader.page !== remembered) ifAllowed(() => history.replaceState(null, "", `#page=${reader.page + 1}`));
    remembered = reader.page;
  });
  addEventListener("hashchange", () => reader.goTo(linkedPage() ?? reader.page));
  return [new Gestures(reader), new Controls(reader)];
}

start();
