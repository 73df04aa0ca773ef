//! Reading a flip-book by mouse, keys and fingers.

use serde_json::json;

use super::browser::{Browser, DESK, Host, PHONE};
use super::{described, pack};
use crate::fixtures::{Scratch, colour, flat, is_near, numbered, text};

impl Browser {
    /// `x` is a share of the open book's width.
    #[track_caller]
    fn assert_shows(&mut self, x: f32, page: usize) {
        let at = self.settle().on_book(x, 0.5);
        let seen = self.colour_at(at);
        assert!(is_near(&seen, colour(page), 6), "{seen:?} is not the page at index {page}");
    }
}

#[test]
fn one_file_is_read_on_a_desk_and_its_text_stays_text() {
    let scratch = Scratch::new();
    let title = "</script><!--<script> <b>\"Bold\"</b> &amp; {{script}}";
    let manifest = json!({
        "metadata": { "title": title, "author": title },
        "toc": [{ "href": "1.png", "title": "Start" }, { "href": "6.png", "title": title }],
        "pageList": [{ "href": "1.png", "title": title }, { "href": "9.png", "title": "ix" }],
    });
    let address = pack(&scratch, &scratch.folder("book", &described(numbered(9), manifest)), "book.html");
    let mut browser = Browser::new(DESK);
    assert_eq!(browser.open(&address).place(), title);
    assert_eq!([browser.text_of("title"), browser.text_of("h1")], [title; 2]);
    assert_eq!(browser.evaluate("document.querySelector('#recto img').alt"), format!("Page {title}"));

    assert_eq!(browser.drag([0.95, 0.9], [0.0, 0.8]).place(), "2–3");
    browser.assert_shows(0.25, 1);
    assert_eq!(browser.drag([0.98, 0.9], [0.85, 0.9]).place(), "2–3", "a leaf that is let go early falls back");
    let right = browser.on_book(0.8, 0.5);
    assert_eq!(browser.click_at(right).place(), "4–5");
    assert_eq!(browser.press("ArrowLeft").place(), "2–3");
    assert_eq!(browser.press("End").press("ArrowRight").place(), "8–ix");

    browser.click("[aria-label=Contents][aria-controls]").settle();
    assert_eq!(browser.text_of("#contents button:last-child span"), title);
    assert_eq!(browser.click("#contents button:last-child").place(), "6–7");
    assert_eq!(browser.press("Escape").evaluate("document.activeElement.ariaLabel"), "Contents");
    assert_eq!(browser.press("t").settle().click("[aria-label='Page 5']").place(), "4–5");
    browser.wait_for("document.querySelector('#strip img')?.naturalWidth");
    assert_eq!(browser.evaluate("location.hash"), "#page=5");
    browser.click("[aria-label='Full screen']").wait_for("document.fullscreenElement");
    assert_eq!(browser.count("b, button:not([aria-label], .panel *), img:not([alt])"), 0);

    assert_eq!(browser.open(&address).place(), "4–5", "the place is remembered");
    assert_eq!(browser.open(&format!("{address}#page=2")).place(), "2–3");
    browser.evaluate("location.hash = 'page=ix'");
    assert_eq!(browser.place(), "8–ix");
    assert!(browser.requests.iter().all(|request| *request == address), "{:?}", browser.requests);
}

#[test]
fn a_hosted_manga_is_read_on_a_phone_and_loads_only_what_it_shows() {
    let scratch = Scratch::new();
    let mut pages = numbered(12);
    pages[0].1 = flat(0, 1600, 2000);
    let manifest = json!({ "metadata": { "title": "Manga", "readingProgression": "rtl" } });
    pack(&scratch, &scratch.folder("book", &described(pages, manifest)), "site/");
    let host = Host::new(scratch.path("site"));
    let mut browser = Browser::new(PHONE);
    assert_eq!(browser.open(&format!("{}/index.html", host.address)).place(), "1");
    let mut served = host.served.lock().unwrap().clone();
    assert_eq!(served.drain(..2).as_slice(), ["index.html", "small/001-1200.jpg"]);
    served.sort();
    assert_eq!(served, ["pages/002.jpg", "pages/003.jpg", "paper.js"]);

    assert_eq!(browser.swipe(&[[[60.0, 400.0], [360.0, 400.0]]]).place(), "2");
    browser.assert_shows(0.5, 1);
    assert_eq!(browser.swipe(&[[[330.0, 400.0], [60.0, 400.0]]]).place(), "1");

    let width = |browser: &mut Browser| browser.settle().on_book(1.0, 0.0).x - browser.on_book(0.0, 0.0).x;
    let fitted = width(&mut browser);
    browser.swipe(&[[[150.0, 400.0], [60.0, 400.0]], [[240.0, 400.0], [330.0, 400.0]]]);
    assert!((width(&mut browser) / fitted - 3.0).abs() < 0.1);
    assert_eq!(browser.count("#recto img[src='pages/001.jpg']"), 1, "zooming fetches a sharper picture");
    let left = browser.on_book(0.0, 0.0).x;
    assert_eq!(browser.swipe(&[[[100.0, 400.0], [300.0, 400.0]]]).place(), "1");
    assert!((browser.on_book(0.0, 0.0).x - left - 200.0).abs() < 2.0, "a zoomed page is panned");
    assert_eq!(browser.swipe(&[[[20.0, 400.0], [370.0, 400.0]]]).place(), "1", "a pan that overshoots turns nothing");
    assert_eq!(browser.swipe(&[[[100.0, 400.0], [300.0, 400.0]]]).place(), "2");

    browser.press("0").resize(DESK);
    assert_eq!(browser.place(), "2–3");
    browser.assert_shows(0.75, 1);
    assert!(browser.requests.iter().all(|request| request.starts_with(&host.address)), "{:?}", browser.requests);
}

#[test]
fn words_are_found_and_marked_in_both_forms() {
    let scratch = Scratch::new();
    let hocr = r#"<div class="ocr_page" title="bbox 0 0 70 100">
        <span class="ocr_line" title="bbox 7 20 63 30"><span class="ocrx_word" title="bbox 7 20 28 30">Café</span>
        <span class="ocrx_word" title="bbox 35 20 63 30">Stra-</span></span>
        <span class="ocr_line" title="bbox 7 32 63 42"><span class="ocrx_word" title="bbox 7 32 21 42">ße</span>
        <span class="ocrx_word" title="bbox 28 32 63 42">&lt;/script&gt;</span></span></div>"#;
    let mut files = numbered(6);
    files.push(text("4.hocr", hocr));
    let book = scratch.folder("book", &files);
    let mut browser = Browser::new(DESK);
    for output in ["book.html", "site/"] {
        browser.open(&format!("{}#page=1", pack(&scratch, &book, output))).press("/");
        browser.call("Input.insertText", json!({ "text": "CAFE strasse" }));
        browser.wait_for("document.querySelector('#hits button')");
        assert_eq!(browser.text_of("#hit-count"), "1 match");
        assert!(browser.text_of("#hits button").contains("</script>"));
        assert_eq!(browser.press("Enter").place(), "4–5");
        let corner = browser.point_in("#verso mark", 0.0, 0.0);
        assert!(corner.distance(browser.point_in("#verso", 0.1, 0.2)) < 2.0);
    }
}

#[test]
fn it_can_be_read_in_a_frame_and_without_webgl_motion_or_scripts() {
    let scratch = Scratch::new();
    let address = pack(&scratch, &scratch.folder("book", &numbered(40)), "site/");
    let mut browser = Browser::new(DESK);
    let has_leaf_in_hand = |browser: &mut Browser| {
        let at = browser.open(&format!("{address}#page=2")).pull([0.95, 0.5], [0.3, 0.5]);
        let has_leaf = browser.count("#leaf:not([hidden])") == 1;
        browser.mouse("Released", at);
        assert_eq!(browser.place(), "4–5");
        has_leaf
    };
    assert!(has_leaf_in_hand(&mut browser));
    let motion = |value: &str| json!({ "features": [{ "name": "prefers-reduced-motion", "value": value }] });
    browser.call("Emulation.setEmulatedMedia", motion("reduce"));
    assert!(!has_leaf_in_hand(&mut browser));
    browser.call("Emulation.setEmulatedMedia", motion(""));

    // A sandboxed frame has no storage, and no origin of its own.
    let frame = "<iframe sandbox=allow-scripts src=site/index.html width=900 height=600></iframe>";
    scratch.file("outer.html", frame);
    browser.navigate(&format!("{}/outer.html", Host::new(scratch.path("")).address));
    let [middle, right] = [0.55, 0.7].map(|x| browser.point_in("iframe", x, 0.5));
    let wait_for_page = |browser: &mut Browser, at, page| {
        let is_shown = |_| is_near(&browser.colour_at(at), colour(page), 6);
        assert!((0..200).any(is_shown), "the frame does not show the page at index {page}");
    };
    wait_for_page(&mut browser, middle, 0);
    browser.click_at(right);
    wait_for_page(&mut browser, right, 2);

    let no_webgl = json!({ "source": "HTMLCanvasElement.prototype.getContext = () => null" });
    browser.call("Page.addScriptToEvaluateOnNewDocument", no_webgl);
    assert!(!has_leaf_in_hand(&mut browser));

    browser.call("Emulation.setScriptExecutionDisabled", json!({ "value": true }));
    browser.navigate(&address);
    assert_eq!(browser.evaluate("[...document.images].filter((it) => it.checkVisibility() && it.alt).length"), 40);
    let first = browser.point_in("#pages img:first-child", 0.5, 0.3);
    wait_for_page(&mut browser, first, 0);
}

#[test]
fn pages_that_are_left_behind_are_let_go() {
    let scratch = Scratch::new();
    let address = pack(&scratch, &scratch.folder("book", &numbered(30)), "site/");
    let mut browser = Browser::new([400, 300, 1]);
    let count_textures = "const gl = WebGL2RenderingContext.prototype;
        window.textures = 0;
        for (const [name, change] of [['createTexture', 1], ['deleteTexture', -1]]) {
            const own = gl[name];
            gl[name] = function (...values) { textures += change; return own.apply(this, values); };
        }";
    browser.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": count_textures }));
    browser.open(&address);
    for _ in 0..12 {
        browser.press("PageDown").wait_for("document.querySelector('#stage:not([data-loading])')");
    }
    assert_eq!(browser.place(), "24–25");
    assert_eq!(browser.evaluate("textures"), 9, "those of four spreads, and the blank one");
    assert_eq!(browser.count("head script"), 0);
}
