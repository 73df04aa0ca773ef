//! The web flip-book: what is written, and how it reads in Chromium.

mod browser;
mod files;
mod paper;
mod reading;

use std::path::Path;

use serde_json::{Value, json};

use crate::fixtures::{Files, Scratch, run, text};

/// Packs a book as `output` in the scratch folder, and returns the address of its document.
fn pack(scratch: &Scratch, book: &Path, output: &str) -> String {
    let path = scratch.path(output);
    run(&[&"pack", &book, &"-o", &path]).succeeded();
    format!("file://{}{}", path.display(), if output.ends_with('/') { "index.html" } else { "" })
}

/// The pages with a manifest, which has the fields of `manifest` and lists them all.
fn described(mut pages: Files, mut manifest: Value) -> Files {
    manifest["readingOrder"] = pages.iter().map(|(name, _)| json!({ "href": name, "type": "image/png" })).collect();
    pages.push(text("manifest.json", &manifest.to_string()));
    pages
}
