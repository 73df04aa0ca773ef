//! `riffle library`.

use std::fmt::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use super::arguments::LibraryCommand;
use super::progress::with_progress_in;
use super::{Outcome, print};
use crate::display::{complain, printable, printable_json};
use crate::library::{Entry, Error, Folders, Library, Query, Report, ScanHooks, Scanned, Status};

pub fn run(command: LibraryCommand) -> Outcome {
    let folders = Folders::standard().ok_or("there is no home folder to keep a library in; set HOME")?;
    let report: Report = Arc::new(|error| complain(&error.to_string()));
    let library = Library::new(&folders, &report);
    let text = carry_out(&library, command).map_err(|error| match error {
        Error::Unsaved(cause) => format!("the library cannot be written: {cause}"),
        error => error.to_string(),
    });
    library.back_up(Duration::ZERO).unwrap_or_else(&*report);
    print(text?.as_bytes())
}

/// Returns what is to be printed.
fn carry_out(library: &Library, command: LibraryCommand) -> Result<String, Error> {
    let hooks = ScanHooks::default();
    let scan =
        || with_progress_in("books", |progress| library.scan(progress, &hooks)).map(|scanned| describe(&scanned));
    match command {
        LibraryCommand::Add { folder } => library.add_folder(&folder).and_then(|_| scan()),
        LibraryCommand::Scan => scan(),
        LibraryCommand::Remove { folder } => {
            library.remove_folder(&folder)?;
            Ok("Removed from the library. Its files, places and bookmarks are kept.\n".into())
        }
        LibraryCommand::Import { path } => {
            let imported = with_progress_in("books", |progress| library.import(&path, progress, &hooks))?;
            name_problems(&imported.problems);
            Ok(imported.scanned.as_ref().map(describe).unwrap_or_default() + &format!("{imported}\n"))
        }
        LibraryCommand::List { words, json } => {
            let catalogue = library.catalogue(&[])?;
            let query = Query::new(&words.join(" "));
            let found = catalogue.books.iter().filter(|entry| entry.is_in_library && query.finds(&entry.words));
            if json { as_json(library, found) } else { Ok(as_lines(found)) }
        }
    }
}

fn name_problems(problems: &[(PathBuf, String)]) {
    for (path, problem) in problems {
        complain(&format!("{}: {problem}", path.display()));
    }
}

fn describe(scanned: &Scanned) -> String {
    name_problems(&scanned.problems);
    for folder in &scanned.away_folders {
        complain(&format!("{}: is missing or empty; any books that it had are kept as away", folder.display()));
    }
    format!("{scanned}\n")
}

fn as_lines<'a>(books: impl Iterator<Item = &'a Entry>) -> String {
    let mut text = String::new();
    for entry in books {
        let status = match entry.state.status {
            _ if entry.is_away => "away",
            Status::Unread => "unread",
            Status::Reading => "reading",
            Status::Read => "read",
        };
        let label = printable(&entry.naming.label());
        // Writing to a string cannot fail.
        let _ = writeln!(text, "{status:8}{label}\t{}", printable(&entry.opens_at().to_string_lossy()));
    }
    text
}

fn as_json<'a>(library: &Library, books: impl Iterator<Item = &'a Entry>) -> Result<String, Error> {
    let titles = library.titles()?;
    let given = |text: &'a String| Some(text).filter(|text| !text.is_empty());
    let object = |entry: &'a Entry| {
        let corrected = entry.state.correction.as_ref().and_then(|correction| correction.title.as_ref());
        json!({
            "path": entry.opens_at().to_string_lossy(),
            "title": corrected.or(titles.get(entry.path.as_str())),
            "series": entry.naming.series,
            "volume": given(&entry.naming.volume),
            "number": given(&entry.naming.number),
            "year": entry.naming.year,
            "pages": Some(entry.pages).filter(|&pages| pages > 0),
            "page": entry.state.page + 1,
            "status": entry.state.status,
            "away": entry.is_away,
        })
    };
    let lines: Vec<_> = books.map(|entry| format!("\n  {}", object(entry))).collect();
    Ok(printable_json(&format!("[{}\n]\n", lines.join(","))))
}
