//! What the library's tests share: a home that the commands and the window both use, and books that differ.

use std::ffi::OsStr;
use std::path::PathBuf;

use serde_json::Value;

use crate::fixtures::{Files, Outcome, Scratch, finish, flat, program, zip};

/// Pages that no other book with another `mark` has.
pub fn pages_of(mark: u32, count: usize) -> Files {
    (0..count).map(|index| (format!("{}.png", index + 1), flat(index, 70, 100 + mark))).collect()
}

impl Scratch {
    /// Archives of five pages under `books`, each with pages of its own.
    pub fn archives(&self, names: &[&str]) -> Vec<PathBuf> {
        let write = |(name, mark)| self.file(format!("books/{name}.cbz"), zip(&pages_of(mark, 5)));
        names.iter().zip(0..).map(write).collect()
    }

    /// Runs `riffle library` on the folders that `Scratch::window` uses.
    pub fn library(&self, arguments: &[&dyn AsRef<OsStr>]) -> Outcome {
        let mut command = program(&[&"library"]);
        command.args(arguments.iter().map(|argument| argument.as_ref())).env("HOME", self.path("home"));
        for (variable, folder) in [("XDG_DATA_HOME", self.home().data), ("XDG_CACHE_HOME", self.home().cache)] {
            let base = self.path(variable);
            if std::fs::create_dir(&base).is_ok() {
                std::fs::create_dir_all(&folder).unwrap();
                std::os::unix::fs::symlink(folder, base.join("riffle")).unwrap();
            }
            command.env(variable, base);
        }
        finish(&mut command)
    }

    pub fn add_books(&self) {
        self.library(&[&"add", &self.path("books")]).succeeded();
    }

    /// One line for each book that these words find, with the named fields of `list --json`.
    pub fn listed(&self, words: &str, fields: &str) -> Vec<String> {
        let output = self.library(&[&"list", &"--json", &words]).succeeded().output;
        let books: Vec<Value> = serde_json::from_slice(&output).unwrap();
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        let line = |book: &Value| fields.split(' ').map(|field| text(&book[field])).collect::<Vec<_>>().join(" ");
        books.iter().map(line).collect()
    }
}
