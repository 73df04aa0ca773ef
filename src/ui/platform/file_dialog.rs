//! The system's own dialogs for choosing a file or folder.

use std::path::Path;
use std::pin::Pin;
use std::time::{Duration, Instant};

use crate::picture::Format;
use crate::session::{PathPurpose, Picked};
use crate::source::CONTAINER_EXTENSIONS;
use crate::work::{Task, Wake};

/// rfd reports a system without dialogs as a cancel, but sooner than a person could give one.
const QUICKEST_CANCEL: Duration = Duration::from_millis(350);

/// Linux's dialogs take an extension as a pattern, and mind its case. The others do neither.
fn in_any_case(extension: &str) -> String {
    if cfg!(any(windows, target_os = "macos")) {
        return extension.into();
    }
    extension.chars().map(|letter| format!("[{letter}{}]", letter.to_ascii_uppercase())).collect()
}

/// `suggestion` is a folder to start in or, for writing, a file in one.
pub fn pick(purpose: PathPurpose, suggestion: &Path, wake: &Wake) -> Task<Picked> {
    let dialog = rfd::AsyncFileDialog::new().set_title(purpose.title());
    // Made on this thread, as macOS requires, and awaited on another.
    let answer: Pin<Box<dyn Future<Output = _> + Send>> = match purpose {
        PathPurpose::OpenFolder | PathPurpose::AddFolder | PathPurpose::Import => {
            Box::pin(dialog.set_directory(suggestion).pick_folder())
        }
        PathPurpose::Replace => Box::pin(dialog.set_directory(suggestion).pick_file()),
        PathPurpose::OpenFile => {
            let pictures = Format::ALL.iter().flat_map(|format| format.extensions());
            let books: Vec<_> =
                CONTAINER_EXTENSIONS.iter().chain(pictures).chain(&["json", "001"]).map(|it| in_any_case(it)).collect();
            let dialog = dialog.add_filter("Books", &books).add_filter("All files", &["*"]);
            Box::pin(dialog.set_directory(suggestion).pick_file())
        }
        PathPurpose::Write(_) => {
            let name = suggestion.file_name().unwrap_or_default().to_string_lossy();
            let folder = suggestion.parent().unwrap_or(suggestion);
            Box::pin(dialog.set_directory(folder).set_file_name(name).save_file())
        }
    };
    let asked = Instant::now();
    Task::spawn(wake, move || match pollster::block_on(answer) {
        Some(file) => Picked::Path(file.path().into()),
        None if asked.elapsed() < QUICKEST_CANCEL => Picked::NoDialog,
        None => Picked::Cancelled,
    })
}
