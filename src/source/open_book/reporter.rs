//! Putting what goes wrong in reading or drawing a page on its book's list of problems.

use std::sync::Arc;

use crate::book::{Name, PageId, Problem, ProblemKind, Problems};
use crate::picture::{self, Header, PageImage, Picture, Request, unsupported};
use crate::source::Error;
use crate::source::blob::Blob;

/// Adds what goes wrong with one page to its book's list.
pub struct Reporter {
    pub problems: Arc<Problems>,
    pub page: PageId,
    pub name: Name,
    pub container: Option<Blob>,
}

impl Reporter {
    fn add(&self, kind: ProblemKind, message: impl ToString) {
        self.problems.add(Problem::of_page(kind, self.page, &self.name, message));
    }

    pub fn failure(&self, error: &Error) {
        if !error.is_cancellation() {
            self.add(error.page_problem(), error);
        }
    }

    /// Nothing counts that was read from a file which has been written to since it was listed.
    pub fn checked<T>(&self, result: Result<T, Error>) -> Result<T, Error> {
        let unchanged = self.container.as_ref().map_or(Ok(()), Blob::check_unchanged);
        let result = unchanged.and(result).map_err(|error| {
            // Some formats have no magic number, and some pass for another.
            match (&error, unsupported::by_extension(&self.name.extension())) {
                (Error::Picture(picture::Error::Unknown | picture::Error::Damaged(_)), Some(format)) => {
                    picture::Error::Unsupported(format).into()
                }
                _ => error,
            }
        });
        result.inspect_err(|error| self.failure(error))
    }
}

/// A page whose every draw reports its damage.
pub struct Reported {
    pub image: Arc<dyn PageImage>,
    pub reporter: Reporter,
}

impl PageImage for Reported {
    fn header(&self) -> Header {
        self.image.header()
    }

    fn draw(&self, request: &Request) -> Result<Picture, picture::Error> {
        let drawn = self.reporter.checked(self.image.draw(request).map_err(Error::from));
        let picture = drawn.map_err(|error| match error {
            Error::Picture(error) => error,
            error => picture::Error::Unavailable(error.to_string()),
        })?;
        if let Some(damage) = &picture.damage {
            self.reporter.add(ProblemKind::Incomplete, damage);
        }
        Ok(picture)
    }

    fn has_draft(&self, size: glam::UVec2) -> bool {
        self.image.has_draft(size)
    }

    fn dpi(&self) -> Option<f32> {
        self.image.dpi()
    }

    fn stream(&self) -> Option<picture::Stream> {
        self.image.stream()
    }

    fn animation(&self) -> Option<picture::Animation<'_>> {
        let animation = self.image.animation()?;
        let frames = animation.frames.enumerate().map(|(index, frame)| {
            // A first frame that fails is the page's own failure, which drawing it reports.
            if let Some(error) = frame.as_ref().err().filter(|_| index > 0) {
                self.reporter.add(ProblemKind::Incomplete, format!("frame {} of its animation {error}", index + 1));
            }
            frame
        });
        Some(picture::Animation { frames: Box::new(frames), ..animation })
    }
}
