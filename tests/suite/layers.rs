//! Each module uses only the layers below it, and only the window's modules know a window or a GPU.

use std::collections::BTreeSet;
use std::path::Path;

/// From the bottom up, as in `docs/architecture.md`. Modules of one layer do not use each other.
const LAYERS: [&[&str]; 9] = [
    &["atomic", "display", "geometry", "limits", "testing", "xml"],
    &["book", "turn", "work"],
    &["manifest", "picture", "reader", "render", "text"],
    &["panels", "source"],
    &["words"],
    &["export", "library", "loader"],
    &["session"],
    &["ui"],
    &["cli"],
];
/// Libraries, and modules that stand for one, with the only modules that may use them.
const CONFINED: [(&str, &[&str]); 7] = [
    ("eframe", &["ui"]),
    ("egui", &["ui"]),
    ("winit", &["ui"]),
    ("rfd", &["ui"]),
    ("wgpu", &["render", "ui"]),
    ("render", &["render", "ui"]),
    ("clap", &["cli"]),
];

fn layer_of(module: &str) -> usize {
    LAYERS.iter().position(|layer| layer.contains(&module)).unwrap_or_else(|| panic!("`{module}` is in no layer"))
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The top modules that some code names. `depth` is how many `super`s lead from its file to the crate's root.
fn modules_named(code: &str, depth: usize) -> BTreeSet<String> {
    let mut modules = BTreeSet::new();
    let code = if depth > 1 { code.replace(&"super::".repeat(depth), "crate::") } else { code.into() };
    for path in code.split("crate::").skip(1) {
        let group = path.strip_prefix('{').map(|group| group.split('}').next().unwrap());
        for item in group.map_or(vec![path], |group| group.split(',').collect()) {
            modules.insert(item.trim().chars().take_while(|&it| is_in_name(it)).collect());
        }
    }
    modules
}

fn violations(module: &str, depth: usize, source: &str) -> Vec<String> {
    let lines: Vec<_> = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let code = lines.join("\n");
    let mut used = modules_named(&code, depth);
    // In a file's own `mod tests`, the same `super`s lead one step less far.
    used.retain(|name| LAYERS.concat().contains(&name.as_str()));
    let mut found: Vec<_> =
        used.iter().filter(|&used| used != module && layer_of(used) >= layer_of(module)).cloned().collect();
    let starts_a_path =
        |name: &str| code.match_indices(&format!("{name}::")).any(|(at, _)| !code[..at].ends_with("djvu_"));
    for (name, users) in CONFINED {
        if !users.contains(&module) && (used.contains(name) || starts_a_path(name)) {
            found.push(name.into());
        }
    }
    found
}

#[test]
fn no_module_imports_from_a_layer_that_it_may_not() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for entry in
        walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file())
    {
        let path = entry.path().strip_prefix(&root).unwrap().with_extension("");
        let module = path.iter().next().unwrap().to_str().unwrap();
        if module != "lib" && module != "main" {
            let depth = path.iter().count() - usize::from(path.ends_with("mod"));
            let found = violations(module, depth, &std::fs::read_to_string(entry.path()).unwrap());
            assert!(found.is_empty(), "{} may not use {found:?}", path.display());
        }
    }
}

#[test]
fn each_way_of_reaching_up_is_seen() {
    assert_eq!(violations("book", 2, "use crate::{limits, source::Error};"), ["source"]);
    assert_eq!(violations("loader", 2, "use super::super::library::Record;"), ["library"]);
    assert_eq!(violations("session", 2, "fn draw(_: crate::render::Scene, _: wgpu::Device) {}"), ["wgpu", "render"]);
    assert!(violations("session", 2, "// Not egui::Ui\nuse crate::book::Book;").is_empty());
}
