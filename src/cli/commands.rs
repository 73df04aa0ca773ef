//! The commands that need no display, GPU or home folder. An error is the message to print.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::arguments::{Command, Writing};
use crate::export::{self, Finding, Hashes, Overwrite, Problem, Target};
use crate::source::{self, Volume};
use crate::terminal::complain;
use crate::work::Progress;

const PASSWORD_VARIABLE: &str = "RIFFLE_PASSWORD";

pub fn run(command: Command) -> Result<(), String> {
    match command {
        Command::Manifest { book, output, writing } => {
            with_book(&book, |volume| manifest(volume, output.as_deref(), &writing))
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
        Command::Check { books } => check(&books.into_iter().flat_map(volumes).collect::<Vec<_>>()),
        Command::Pack { book, output, writing } => with_book(&book, |volume| {
            let target = Target::new(&output, volume, overwrite(writing.force))?;
            with_progress(|progress| export::pack(volume, volume.book.clone(), &target, hashes(&writing), progress))
        }),
    }
}

fn about(book: &Path, message: impl Display) -> String {
    format!("{}: {message}", book.display())
}

fn explain(book: &Path, error: &export::Error) -> String {
    if matches!(error, export::Error::Page(_)) { about(book, error) } else { error.to_string() }
}

fn overwrite(force: bool) -> Overwrite {
    if force { Overwrite::Always } else { Overwrite::IfSame }
}

fn hashes(writing: &Writing) -> Hashes {
    if writing.rehash { Hashes::Renew } else { Hashes::Keep }
}

fn open(book: &Path) -> Result<Volume, String> {
    let password = std::env::var(PASSWORD_VARIABLE).ok().filter(|password| !password.is_empty());
    let opened = source::open(book, source::Options { password: password.as_deref(), preview: None });
    // Without its manifest the book would be in another order, and every command's result wrong.
    let volume = opened.and_then(|mut volume| volume.manifest_fault.take().map_or(Ok(volume), Err));
    let volume = volume.map_err(|error| match error.is_about_password() {
        true => about(book, format!("{error}; set {PASSWORD_VARIABLE} to it")),
        false => about(book, error),
    })?;
    volume.faults.iter().for_each(|fault| complain(&about(book, fault)));
    Ok(volume)
}

/// Runs an export, and prints what it found amiss as warnings.
fn with_book(book: &Path, export: impl FnOnce(&Volume) -> Result<Vec<Finding>, export::Error>) -> Result<(), String> {
    for finding in export(&open(book)?).map_err(|error| explain(book, &error))? {
        let advice = if matches!(finding.problem, Problem::Changed) {
            "; its old hash is kept until you give --rehash"
        } else {
            ""
        };
        complain(&about(book, format!("{finding}{advice}")));
    }
    Ok(())
}

fn manifest(volume: &Volume, output: Option<&Path>, writing: &Writing) -> Result<Vec<Finding>, export::Error> {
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

/// The books of a folder that holds only books, or else the path itself.
fn volumes(path: PathBuf) -> Vec<PathBuf> {
    match path.is_dir().then(|| source::open(&path, Default::default())) {
        Some(Err(source::Error::Collection(books))) => books,
        _ => vec![path],
    }
}

fn check(books: &[PathBuf]) -> Result<(), String> {
    let check_one = |book: &Path| {
        let volume = open(book)?;
        let findings =
            with_progress(|progress| export::check(&volume, progress)).map_err(|error| about(book, error))?;
        findings.iter().for_each(|finding| complain(&about(book, finding)));
        let count = volume.book.pages.len();
        let pages = format!("{count} page{}", if count == 1 { "" } else { "s" });
        match findings.len() + volume.faults.len() {
            0 => print(about(book, format!("{pages}, all sound\n")).as_bytes()).map_err(|error| error.to_string()),
            1 => Err(about(book, format!("{pages}, 1 problem"))),
            problems => Err(about(book, format!("{pages}, {problems} problems"))),
        }
    };
    match books {
        [book] => check_one(book),
        _ => {
            match books.iter().filter(|book| check_one(book).inspect_err(|message| complain(message)).is_err()).count()
            {
                0 => Ok(()),
                failed => Err(format!("{failed} of {} books have problems", books.len())),
            }
        }
    }
}

/// Shows a bar on a terminal while `job` runs.
fn with_progress<T>(job: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    if !io::stderr().is_terminal() {
        return job(progress);
    }
    thread::scope(|scope| {
        let (_running, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} pages, {eta} left");
            let bar = ProgressBar::new(0).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
            while finished.recv_timeout(Duration::from_millis(100)) == Err(mpsc::RecvTimeoutError::Timeout) {
                let (done, total) = progress.counts();
                bar.set_length(total as u64);
                bar.set_position(done as u64);
            }
            bar.finish_and_clear();
        });
        job(progress)
    })
}
