//! What the commands share: opening a book, accepting its changed pages, and naming its problems.

use std::fmt::Display;
use std::path::Path;

use super::arguments::Writing;
use super::progress::with_progress;
use crate::book::{Book, DetailsForm, Metadata, Name, Problem, ProblemKind, Role};
use crate::display::complain;
use crate::export::{self, Overwrite, Target};
use crate::source::{self, Extent, OpenBook, Opened, Options, Suspects};

const PASSWORD_VARIABLE: &str = "RIFFLE_PASSWORD";

/// A message about the book at this path.
pub fn about(path: &Path, message: impl Display) -> String {
    format!("{}: {message}", path.display())
}

pub fn open_path(path: &Path, extent: Extent) -> Result<Opened, source::Error> {
    let password = std::env::var(PASSWORD_VARIABLE).ok().filter(|password| !password.is_empty());
    source::open(path, &Options { password, extent, ..Options::default() })
}

/// Opens one book, in the order that its manifest gives.
pub fn open(path: &Path, extent: Extent) -> Result<OpenBook, String> {
    let book = open_path(path, extent).and_then(Opened::into_book).map_err(|error| about(path, refusal(&error)))?;
    match &book.manifest_error {
        // Without its manifest the book would be in another order, and the command's result wrong.
        Some(error) => Err(about(path, error)),
        None => Ok(book),
    }
}

/// Why a book did not open, and what to do about it.
pub fn refusal(error: &source::Error) -> String {
    if error.is_about_password() { format!("{error}; set {PASSWORD_VARIABLE} to it") } else { error.to_string() }
}

/// Opens a whole book as the window does: files that changed after its manifest are hashed, and renamed pages followed.
pub fn open_arranged(path: &Path) -> Result<OpenBook, String> {
    let book = open(path, Extent::Whole)?;
    Ok(following_renames(path, &book, Suspects::Touched)?.unwrap_or(book))
}

/// Hashes every recorded page, and follows those that were renamed.
pub fn follow_renames(path: &Path, book: OpenBook) -> Result<OpenBook, String> {
    Ok(following_renames(path, &book, Suspects::All)?.unwrap_or(book))
}

/// Runs `work`, which hashes the pages that it reads, on the book with its renamed pages followed.
///
/// Following them reads the whole book, so it waits until a page turns out to be missing or changed, unless it
/// `must_come_first`. If pages have moved by then, `work` runs again.
pub fn with_renames_followed<T>(
    path: &Path,
    book: OpenBook,
    must_come_first: bool,
    work: impl Fn(&OpenBook) -> Result<T, String>,
) -> Result<(OpenBook, T), String> {
    let is_in_doubt = |book: &OpenBook| {
        let problems = book.problems.of(&book.book);
        problems.iter().any(|problem| matches!(problem.kind, ProblemKind::Missing | ProblemKind::Changed))
    };
    let book = if must_come_first || is_in_doubt(&book) {
        follow_renames(path, book)?
    } else {
        let done = work(&book)?;
        let followed = if is_in_doubt(&book) { following_renames(path, &book, Suspects::All)? } else { None };
        let Some(followed) = followed else { return Ok((book, done)) };
        followed
    };
    let done = work(&book)?;
    Ok((book, done))
}

/// Whether the flags accept changed pages, which then have to be known before anything is written.
pub fn accepts_changes(writing: &Writing) -> bool {
    writing.rehash || !writing.accept.is_empty()
}

fn following_renames(path: &Path, book: &OpenBook, suspects: Suspects) -> Result<Option<OpenBook>, String> {
    with_progress(|progress| book.following_renames(suspects, progress)).map_err(|error| about(path, error))
}

pub fn overwrite(force: bool) -> Overwrite {
    if force { Overwrite::Always } else { Overwrite::IfSame }
}

pub fn target(path: &Path, output: &Path, book: &OpenBook, force: bool) -> Result<Target, String> {
    Target::new(output, book, overwrite(force)).map_err(|error| explain(path, &error))
}

fn with_details(metadata: &Metadata, writing: &Writing) -> Result<Metadata, &'static str> {
    let shown = DetailsForm::of(metadata);
    let mut form = DetailsForm { direction: writing.reading.direction().unwrap_or(shown.direction), ..shown.clone() };
    let fields = [
        (&writing.title, &mut form.title),
        (&writing.series, &mut form.series),
        (&writing.number, &mut form.number),
        (&writing.language, &mut form.language),
    ];
    for (given, field) in fields {
        if let Some(given) = given {
            field.clone_from(given);
        }
    }
    let mut metadata = if form == shown { metadata.clone() } else { form.applied_to(metadata)? };
    if !writing.author.is_empty() {
        metadata.set_people(Role::Author, writing.author.iter().map(String::as_str));
    }
    Ok(metadata)
}

/// The book with the details that the flags give, and new records for the changed pages that the flags accept. Each of them is named.
pub fn with_changes_accepted(path: &Path, source: &OpenBook, writing: &Writing) -> Result<Book, String> {
    let is_called = |name: &Name, given: &String| {
        let file = name.clone().with_frame(0);
        [name, &file].iter().any(|name| name.to_string() == *given || name.href() == *given)
    };
    if let Some(unknown) =
        writing.accept.iter().find(|it| !source.book.pages.iter().any(|page| is_called(&page.name, it)))
    {
        return Err(about(path, format!("has no page called {unknown}")));
    }
    let metadata = with_details(&source.book.metadata, writing).map_err(|error| about(path, error))?;
    let mut book = Book { metadata, ..source.book.clone() };
    let mut changes = source.problems.of(&book).into_iter().filter(|it| it.kind == ProblemKind::Changed).peekable();
    for page in &mut book.pages {
        let found = changes.next_if(|change| change.page == Some(page.id)).and_then(|change| change.found);
        if let Some(found) =
            found.filter(|_| writing.rehash || writing.accept.iter().any(|it| is_called(&page.name, it)))
        {
            complain(&about(path, format!("{}: has changed, and is accepted as it now is", page.name)));
            page.recorded = found;
        }
    }
    Ok(book)
}

/// Names the problems that remain after a list of a book's pages is written. New pages are on that list, and files that
/// are no pages do not belong there, so neither is named.
pub fn report_after_listing(path: &Path, problems: &[Problem]) {
    report(path, problems.iter().filter(|problem| !matches!(problem.kind, ProblemKind::New | ProblemKind::NotAPage)));
}

/// Names each problem on standard error.
pub fn report<'a>(path: &Path, problems: impl IntoIterator<Item = &'a Problem>) {
    for problem in problems {
        let advice = match problem.kind {
            ProblemKind::Changed => format!("; if that was meant, give --accept {:?}", problem.file.to_string()),
            _ => String::new(),
        };
        complain(&about(path, format!("{problem}{advice}")));
    }
}

pub fn explain(path: &Path, error: &export::Error) -> String {
    match error {
        export::Error::Page(_) | export::Error::ManifestTooLong(_) => about(path, error),
        export::Error::Exists(_) => format!("{error}; give --force to replace it"),
        export::Error::Incomplete(..) => format!("{error}; give --allow-incomplete to pack what there is"),
        _ => error.to_string(),
    }
}
