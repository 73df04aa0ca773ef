//! The program's entry: arguments, one file for each windowless command, and the exit status.

mod arguments;
mod book;
mod check;
mod library;
mod manifest;
mod pack;
mod page;
mod panels;
mod progress;
mod text;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::book::Position;
use crate::display::{complain, printable};
use crate::export::{Losses, Reduction};
use crate::picture::avif;
use crate::session::{Launch, Overrides};
use crate::{ui, work};
pub use arguments::Arguments;
use arguments::{Command, Read};

const WRONG_USAGE: u8 = 2;

/// A command's error is the message to print.
type Outcome = Result<(), String>;

pub fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|first| first == avif::CHILD_FLAG) {
        return avif::serve().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    work::install_panic_hook();
    start_log();
    let Arguments { command, read } = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) => return explain_usage(&error),
    };
    let outcome = match command {
        Some(Command::Manifest { book, output, writing }) => manifest::run(&book, output.as_deref(), &writing),
        Some(Command::Page { book, page, output, size, force }) => page::run(&book, page, &output, size, force),
        Some(Command::Check { books, json }) => check::run(books, json),
        Some(Command::Pack { book, output, allow_incomplete, max_size, quality, writing }) => {
            let losses = if allow_incomplete { Losses::Allow } else { Losses::Refuse };
            pack::run(&book, &output, losses, Reduction { max_side_px: max_size, quality }, &writing)
        }
        Some(Command::Text { book, page, recognise, language }) => text::text(&book, page, recognise, language),
        Some(Command::Find { book, words }) => text::find(&book, &words.join(" ")),
        Some(Command::Panels { book, reading, output, force }) => {
            panels::run(&book, reading.direction(), output.as_deref(), force)
        }
        Some(Command::Library(command)) => library::run(command),
        None => open_window(read),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            complain(&message);
            ExitCode::FAILURE
        }
    }
}

/// Logs to standard error what `RUST_LOG` asks for, and nothing without it.
fn start_log() {
    let Ok(wanted) = std::env::var("RUST_LOG") else { return };
    match wanted.parse::<Targets>() {
        Ok(targets) => {
            let lines = tracing_subscriber::fmt::layer().with_writer(io::stderr);
            tracing_subscriber::registry().with(lines).with(targets).init();
        }
        Err(error) => complain(&format!("RUST_LOG is ignored: {error}")),
    }
}

fn explain_usage(error: &clap::Error) -> ExitCode {
    if !error.use_stderr() {
        error.exit();
    }
    // It may repeat an argument, which may be a name out of someone else's archive.
    for line in error.to_string().lines() {
        let _ = writeln!(io::stderr(), "{}", printable(line));
    }
    ExitCode::from(WRONG_USAGE)
}

fn open_window(read: Read) -> Outcome {
    let direction = read.reading.direction();
    let launch = Launch {
        book: read.book,
        overrides: Overrides { page: read.page.map(|number| Position(number - 1)), layout: read.layout, direction },
        is_fullscreen: read.fullscreen,
        no_animation: read.no_animation,
        has_dialogs: true,
        restores_draft: false,
    };
    ui::run(launch).map_err(|error| error.to_string())
}

fn print(bytes: &[u8]) -> Outcome {
    let mut output = io::stdout();
    printed(output.write_all(bytes).and_then(|()| output.flush()))
}

/// What came of writing to standard output. A reader that has seen enough, such as `head`, is no failure.
fn printed(written: io::Result<()>) -> Outcome {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("standard output: cannot be written: {error}"))
        }
        _ => Ok(()),
    }
}
