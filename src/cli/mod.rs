//! The program's entry: arguments, the windowless commands, and the exit status.

mod arguments;
mod commands;
mod progress;

use std::process::ExitCode;

use clap::Parser;

use crate::book::Direction;
use crate::picture::avif;
use crate::ui;
pub use arguments::Arguments;

pub fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|first| first == avif::CHILD_FLAG) {
        return avif::serve().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    let Arguments { command, read } = Arguments::parse();
    let outcome = match command {
        Some(command) => commands::run(command),
        None => {
            let direction = read.rtl.then_some(Direction::RightToLeft).or(read.ltr.then_some(Direction::LeftToRight));
            let launch = ui::Launch {
                book: read.book,
                overrides: ui::Overrides { page: read.page.map(|number| number - 1), layout: read.layout, direction },
                is_fullscreen: read.fullscreen,
                is_still: read.no_animation,
                has_dialogs: true,
            };
            ui::run(launch).map_err(|error| error.to_string())
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            crate::terminal::complain(&message);
            ExitCode::FAILURE
        }
    }
}
