// The document's elements, and the data that is in it or beside it.

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export function element(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the document has no element called ${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {(Node | string)[]} children
 */
export function create(tag, ...children) {
  const created = document.createElement(tag);
  created.append(...children);
  return created;
}

/** @type {BookData} */
export const book = JSON.parse(element("book-data").textContent);

/**
 * An element that comes after the player, and so may still be on its way.
 * @param {() => Element | null | undefined} find
 */
export async function whenParsed(find) {
  while (!find() && document.readyState === "loading") {
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  const found = find();
  if (!(found instanceof HTMLElement)) throw new Error("the document is cut short");
  return found;
}

/**
 * The value of a script that `data_script` in `src/export/web/markup.rs` wrote.
 * @param {string} address
 * @returns {Promise<unknown>}
 */
export function runDataScript(address) {
  const script = create("script");
  const loaded = new Promise((resolve, reject) => {
    script.addEventListener("load", () => resolve(Reflect.get(script, "riffleData")));
    script.addEventListener("error", () => reject(new Error(`${address} cannot be loaded`)));
  });
  script.src = address;
  document.head.append(script);
  return loaded.finally(() => script.remove());
}

/**
 * @param {"paper" | "words"} name
 * @returns {Promise<unknown>}
 */
export async function loadData(name) {
  if (book.isSite) return runDataScript(`${name}.js`);
  // A script's text is whole once something follows it.
  const data = await whenParsed(() => {
    const found = document.getElementById(`${name}-data`);
    return found?.nextSibling ? found : null;
  });
  return JSON.parse(data.textContent);
}

/** @param {number} page */
export function labelOf(page) {
  return book.pages[page][2];
}

/** @param {Colour} colour */
export function cssColour(colour) {
  return `rgb(${colour.join(" ")})`;
}
