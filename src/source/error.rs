//! What can go wrong in opening a book or reading a page.

use std::io;
use std::path::PathBuf;

use crate::book::ProblemKind;
use crate::limits::Exceeded;
use crate::work::{Cancelled, Panicked};
use crate::{manifest, picture};

/// Why a book cannot be opened, or one of its pages cannot be read.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("no such file or folder; check the path")]
    NotFound,
    #[error("the file is missing")]
    Missing,
    #[error("{0}")]
    Unreadable(String),
    #[error("the book's file changed while it was being read")]
    FileChanged,
    #[error(
        "holds no pages; Riffle reads JPEG, PNG, WebP, GIF, BMP, TIFF, AVIF, JPEG XL, JPEG 2000, PNM and TGA pictures"
    )]
    NoPages,
    #[error("is a collection of {}, not one book; name one of them", crate::display::counted(*.0, "book"))]
    NotOneBook(usize),
    #[error("not a folder, picture, comic archive, PDF, DjVu, EPUB, Kindle book or manifest")]
    NotABook,
    #[error("is a web page, which Riffle can neither read nor check; open it in a browser")]
    WebPage,
    #[error("a password is needed")]
    PasswordNeeded,
    #[error("the password is wrong")]
    WrongPassword,
    #[error("this book is reflowable text; Riffle reads EPUBs and Kindle books whose pages are pictures")]
    Reflowable,
    #[error("this book is locked with DRM, so only its shop's own reader can open it")]
    Drm,
    #[error("is a split archive, and its part {0} is missing; put all of its parts in one folder")]
    MissingPart(usize),
    #[error("this page is text, not a picture")]
    TextPage,
    #[error("lies outside the book, and Riffle fetches nothing")]
    Outside,
    #[error("the archive is cut short or damaged, so pages may be missing ({0})")]
    BrokenOff(String),
    #[error("is cut short or damaged, so only its start is read")]
    CutXml,
    #[error("now describes another book, {}", .0.display())]
    OtherBook(PathBuf),
    #[error("{0}: {1}")]
    In(String, Box<Self>),
    #[error(transparent)]
    Manifest(#[from] manifest::Error),
    #[error(transparent)]
    Picture(#[from] picture::Error),
    #[error(transparent)]
    Limit(#[from] Exceeded),
    #[error(transparent)]
    Panicked(#[from] Panicked),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Error {
    /// Names the file within a book that the error is about.
    pub fn within(self, name: impl ToString) -> Self {
        Self::In(name.to_string(), Box::new(self))
    }

    /// The error of a path that the user gave.
    pub fn of_path(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::NotFound { Self::NotFound } else { error.into() }
    }

    pub fn cause(&self) -> &Self {
        if let Self::In(_, inner) = self { inner.cause() } else { self }
    }

    pub fn is_about_password(&self) -> bool {
        matches!(self.cause(), Self::PasswordNeeded | Self::WrongPassword)
    }

    pub fn is_cancellation(&self) -> bool {
        matches!(self.cause(), Self::Cancelled(_) | Self::Picture(picture::Error::Cancelled(_)))
    }

    /// Whether the same read could succeed later, as when a drive is away.
    pub fn may_pass(&self) -> bool {
        matches!(
            self.cause(),
            Self::Missing
                | Self::Unreadable(_)
                | Self::FileChanged
                | Self::BrokenOff(_)
                | Self::Picture(picture::Error::Unavailable(_))
        )
    }

    /// What kind of problem this is for a page.
    pub(super) fn page_problem(&self) -> ProblemKind {
        if matches!(self.cause(), Self::Missing) { ProblemKind::Missing } else { ProblemKind::Unreadable }
    }

    pub(super) fn unreadable(cause: impl ToString) -> Self {
        Self::Unreadable(format!("cannot be read: {}", cause.to_string()))
    }

    pub(super) fn for_password(password: Option<&str>) -> Self {
        if password.is_some() { Self::WrongPassword } else { Self::PasswordNeeded }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::NotFound { Self::Missing } else { Self::unreadable(error) }
    }
}
