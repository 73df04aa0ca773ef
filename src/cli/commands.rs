//! The commands that need no display, GPU or home folder. An error is the message to print.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::arguments::{Command, Writing};
use super::progress::with_progress;
use crate::export::{self, Finding, Hashes, Overwrite, Problem, Target};
use crate::source::{self, OpenBook};
use crate::terminal::{complain, printable};

const PASSWORD_VARIABLE: &str = "RIFFLE_PASSWORD";

pub fn run(command: Command) -> Result<(), String> {
    match command {
        Command::Manifest { book, output, writing } => {
            with_book(&book, output.as_deref(), |volume| manifest(volume, output.as_deref(), &writing))
        }
        Command::Page { book, number, output, size, force } => {
            let volume = open(&book)?;
            let count = volume.book.shown().count();
            let page = volume
                .book
                .shown()
                .nth(number - 1)
                .ok_or_else(|| about(&book, format!("has no page {number}; its last is {count}")))?;
            let saved = Target::new(&output, &volume, overwrite(force))
                .and_then(|target| export::save_page(&volume, page, size, &target));
            saved.map_err(|error| explain(&book, &error))
        }
        Command::Check { books } => check(books),
        Command::Pack { book, output, writing } => with_book(&book, Some(&output), |volume| {
            let target = Target::new(&output, volume, overwrite(writing.force))?;
            with_progress(|progress| export::pack(volume, volume.book.clone(), &target, hashes(&writing), progress))
        }),
    }
}

fn about(book: &Path, message: impl Display) -> String {
    format!("{}: {message}", book.display())
}

fn explain(book: &Path, error: &export::Error) -> String {
    match error {
        export::Error::Page(_) => about(book, error),
        export::Error::Exists(_) => format!("{error}; give --force to replace it"),
        _ => error.to_string(),
    }
}

fn overwrite(force: bool) -> Overwrite {
    if force { Overwrite::Always } else { Overwrite::IfSame }
}

fn hashes(writing: &Writing) -> Hashes {
    if writing.rehash { Hashes::Renew } else { Hashes::Keep }
}

fn open_quietly(book: &Path) -> Result<OpenBook, source::Error> {
    let password = std::env::var(PASSWORD_VARIABLE).ok().filter(|password| !password.is_empty());
    let mut volume = source::open(book, source::Options { password: password.as_deref(), preview: None })?;
    // Without its manifest the book would be in another order, and every command's result wrong.
    volume.manifest_fault.take().map_or(Ok(volume), Err)
}

fn refusal(book: &Path, error: &source::Error) -> String {
    match error.is_about_password() {
        true => about(book, format!("{error}; set {PASSWORD_VARIABLE} to it")),
        false => about(book, error),
    }
}

fn warn_of(book: &Path, volume: &OpenBook) {
    for fault in &volume.faults {
        complain(&about(book, fault));
    }
    if volume.omits_subfolders {
        complain(&about(book, OpenBook::OMITS_SUBFOLDERS));
    }
}

fn open(book: &Path) -> Result<OpenBook, String> {
    let volume = open_quietly(book).map_err(|error| refusal(book, &error))?;
    warn_of(book, &volume);
    Ok(volume)
}

/// Runs an export, and prints what it left out or found amiss as warnings.
fn with_book(
    book: &Path,
    output: Option<&Path>,
    export: impl FnOnce(&OpenBook) -> Result<Vec<Finding>, export::Error>,
) -> Result<(), String> {
    let volume = open(book)?;
    let output = output.and_then(|path| path.canonicalize().ok());
    for other in volume.other_books.iter().filter(|&other| Some(other) != output.as_ref()) {
        complain(&about(other, "is left out: an archive or PDF in a folder is a book of its own"));
    }
    for finding in export(&volume).map_err(|error| explain(book, &error))? {
        let advice = if matches!(finding.problem, Problem::Changed) {
            "; its old hash is kept until you give --rehash"
        } else {
            ""
        };
        complain(&about(book, format!("{finding}{advice}")));
    }
    Ok(())
}

fn manifest(volume: &OpenBook, output: Option<&Path>, writing: &Writing) -> Result<Vec<Finding>, export::Error> {
    let target = output
        .filter(|&path| path != "-")
        .map(|path| Target::new(path, volume, overwrite(writing.force)))
        .transpose()?;
    let described = with_progress(|progress| {
        export::describe(volume, volume.book.clone(), target.as_ref(), hashes(writing), progress)
    })?;
    match target {
        Some(target) => target.write(&described.json)?,
        None => print(&described.json).map_err(|error| export::Error::Write("standard output".into(), error))?,
    }
    Ok(described.findings)
}

/// A reader that has seen enough, such as `head`, is no failure.
fn print(bytes: &[u8]) -> io::Result<()> {
    let mut output = io::stdout();
    let written = output.write_all(bytes).and_then(|()| output.flush());
    written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// Checks each book, and then the archives and PDFs in its folder.
fn check(named: Vec<PathBuf>) -> Result<(), String> {
    let mut books = 0;
    let mut failed = 0;
    let mut waiting: Vec<_> = named.into_iter().rev().map(|book| (book, true)).collect();
    while let Some((book, must_be_book)) = waiting.pop() {
        let outcome = match open_quietly(&book) {
            Err(source::Error::Collection(volumes)) => {
                waiting.extend(volumes.into_iter().rev().map(|volume| (volume, true)));
                continue;
            }
            // Beside a book's own pages, a zip need not be a comic.
            Err(source::Error::NoPages | source::Error::Reflowable) if !must_be_book => continue,
            Err(error) => Err(refusal(&book, &error)),
            Ok(volume) => {
                waiting.extend(volume.other_books.iter().rev().map(|other| (other.clone(), false)));
                check_volume(&book, &volume)
            }
        };
        books += 1;
        match outcome {
            Err(message) if books == 1 && waiting.is_empty() => return Err(message),
            Err(message) => {
                complain(&message);
                failed += 1;
            }
            Ok(()) => {}
        }
    }
    match failed {
        0 => Ok(()),
        failed => Err(format!("{failed} of {books} books have problems")),
    }
}

fn check_volume(book: &Path, volume: &OpenBook) -> Result<(), String> {
    warn_of(book, volume);
    let findings = with_progress(|progress| export::check(volume, progress)).map_err(|error| about(book, error))?;
    for finding in findings.iter() {
        complain(&about(book, finding));
    }
    let count = volume.book.pages.len();
    let pages = format!("{count} page{}", if count == 1 { "" } else { "s" });
    match findings.len() + volume.faults.len() {
        0 => {
            let line = printable(&about(book, format!("{pages}, all sound"))) + "\n";
            print(line.as_bytes()).map_err(|error| error.to_string())
        }
        1 => Err(about(book, format!("{pages}, 1 problem"))),
        problems => Err(about(book, format!("{pages}, {problems} problems"))),
    }
}
