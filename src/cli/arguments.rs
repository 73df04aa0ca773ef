//! The command line. The manual page and the shell completions are generated from this.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueHint};

use crate::book::{Direction, Layout};
use crate::export::PackageKind;

#[derive(Debug, Parser)]
#[command(name = "riffle", version, about, args_conflicts_with_subcommands = true)]
#[command(after_help = "A password for the commands is read from RIFFLE_PASSWORD.\n\
                        The exit status is 0, 1 for a failure, or 2 for wrong usage.")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub read: Read,
}

// The arguments that open the window. A doc comment here would replace the program's own in the help.
#[derive(Debug, Args)]
pub struct Read {
    /// A folder, image, comic archive, PDF, DjVu, EPUB, Kindle comic or manifest
    pub book: Option<PathBuf>,
    /// Open at this page, counted from 1
    #[arg(long, value_name = "N", value_parser = from_one)]
    pub page: Option<usize>,
    /// Two pages at a time, one, a continuous column, or panel by panel
    #[arg(long, value_parser = layouts())]
    pub layout: Option<Layout>,
    #[command(flatten)]
    pub reading: Reading,
    /// Start in full screen
    #[arg(long)]
    pub fullscreen: bool,
    /// Turn pages at once, without sparkles
    #[arg(long)]
    pub no_animation: bool,
}

// The flags that give a direction.
#[derive(Debug, Args)]
pub struct Reading {
    /// Read from right to left
    #[arg(long, conflicts_with = "ltr")]
    rtl: bool,
    /// Read from left to right
    #[arg(long)]
    ltr: bool,
}

impl Reading {
    pub fn direction(&self) -> Option<Direction> {
        self.rtl.then_some(Direction::RightToLeft).or(self.ltr.then_some(Direction::LeftToRight))
    }
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Write a book's Readium Divina manifest
    Manifest {
        book: PathBuf,
        /// The file to write, instead of standard output
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        #[command(flatten)]
        writing: Writing,
    },
    /// Write one page as an upright sRGB image
    Page {
        book: PathBuf,
        /// The page, counted from 1, or "cover" for the one that the book marks as its cover
        #[arg(value_name = "N", value_parser = page_choice)]
        page: PageChoice,
        /// The .png, .jpg, .webp or .bmp file to write
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        /// Scale the longer side to this many pixels
        #[arg(long, value_name = "PX", value_parser = clap::value_parser!(u32).range(1..))]
        size: Option<u32>,
        /// Replace a file that differs
        #[arg(long)]
        force: bool,
    },
    /// Print a book's words, with a form feed between pages
    Text {
        book: PathBuf,
        /// Only this page, counted from 1
        #[arg(value_name = "N", value_parser = from_one)]
        page: Option<usize>,
        /// First have Tesseract recognise the pages that have no words, and keep what it finds
        #[arg(long, alias = "recognize")]
        recognise: bool,
        /// The language to recognise, such as de or ja, instead of the book's
        #[arg(long, value_name = "TAG", requires = "recognise", value_parser = language)]
        language: Option<String>,
    },
    /// Print the page, its printed number and the context of each place that has these words
    Find {
        book: PathBuf,
        #[arg(required = true)]
        words: Vec<String>,
    },
    /// Write each page's panels as a Readium Guided Navigation document
    Panels {
        book: PathBuf,
        #[command(flatten)]
        reading: Reading,
        /// The file to write, instead of standard output
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        /// Replace a file that differs
        #[arg(long)]
        force: bool,
    },
    /// Decode every page, and name those that are damaged, changed, missing or new
    Check {
        #[arg(value_name = "BOOK", required = true)]
        books: Vec<PathBuf>,
        /// Report as JSON on standard output
        #[arg(long)]
        json: bool,
    },
    /// Turn a book into a comic archive, a PDF, an EPUB or a flip-book for the web
    Pack {
        book: PathBuf,
        /// The .cbz, .pdf, .epub, .html or .divina file to write, or a folder with a / at its end for a site
        #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
        #[arg(value_parser = PathBufValueParser::new().try_map(package_path))]
        output: PathBuf,
        /// Pack what there is of a damaged book, and name the rest
        #[arg(long)]
        allow_incomplete: bool,
        /// Make a small copy, whose pages are at most this many pixels on their longer side
        #[arg(long, value_name = "PX", value_parser = clap::value_parser!(u32).range(1..))]
        max_size: Option<u32>,
        /// Make a small copy, in JPEG of this quality from 1 to 100
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=100))]
        quality: Option<u8>,
        #[command(flatten)]
        writing: Writing,
    },
    /// Keep a library of folders, and list its books
    #[command(subcommand)]
    Library(LibraryCommand),
}

#[derive(Debug, Subcommand)]
pub enum LibraryCommand {
    /// Add a folder, and index its books
    Add {
        #[arg(value_hint = ValueHint::DirPath)]
        folder: PathBuf,
    },
    /// Look for new, changed, moved and missing books
    Scan,
    /// Take a folder out of the library; its files, places and bookmarks are kept
    Remove {
        #[arg(value_hint = ValueHint::DirPath)]
        folder: PathBuf,
    },
    /// Take over read state, places and bookmarks from YACReader or MComix
    Import {
        /// A YACReader library's folder, which is added too, or MComix's library.db
        path: PathBuf,
    },
    /// List the books, or those that have all of these words
    List {
        words: Vec<String>,
        /// Print a JSON array
        #[arg(long)]
        json: bool,
    },
}

// The flags that `manifest` and `pack` share.
#[derive(Debug, Args)]
pub struct Writing {
    /// Replace a file that differs
    #[arg(long)]
    pub force: bool,
    /// Accept this page, which changed since its hash was recorded; may be given many times
    #[arg(long, value_name = "NAME")]
    pub accept: Vec<String>,
    /// Accept every page that changed since its hash was recorded
    #[arg(long)]
    pub rehash: bool,
    /// Give the book this title
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    /// Give it this author, who may be "Surname, Given"; may be given many times
    #[arg(long, value_name = "NAME")]
    pub author: Vec<String>,
    /// Put it in this series
    #[arg(long, value_name = "TEXT")]
    pub series: Option<String>,
    /// Give it this number in its series
    #[arg(long, value_name = "N")]
    pub number: Option<String>,
    /// Give it this language, such as en or pt-BR
    #[arg(long, value_name = "TAG", value_parser = language)]
    pub language: Option<String>,
    #[command(flatten)]
    pub reading: Reading,
}

fn from_one(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&number| number > 0).ok_or("pages are counted from 1")
}

fn language(text: &str) -> Result<String, &'static str> {
    crate::book::language_tag(text).ok_or("a language is given by its tag, such as en or pt-BR")
}

/// The page that `riffle page` writes.
#[derive(Clone, Copy, Debug)]
pub enum PageChoice {
    Cover,
    /// From 1.
    Number(usize),
}

fn page_choice(text: &str) -> Result<PageChoice, &'static str> {
    if text == "cover" { Ok(PageChoice::Cover) } else { from_one(text).map(PageChoice::Number) }
}

fn layouts() -> impl TypedValueParser<Value = Layout> {
    PossibleValuesParser::new(["spread", "single", "scroll", "panels"])
        .try_map(|name| serde_json::from_value(name.into()))
}

fn package_path(path: PathBuf) -> Result<PathBuf, &'static str> {
    PackageKind::of(&path).map(|_| path).ok_or(PackageKind::HINT)
}
