//! Decoding every page, and holding it against what the manifest recorded.

use std::collections::HashSet;
use std::fmt;

use glam::Vec2;

use crate::book::{FileInfo, Name, Page};
use crate::geometry::fit;
use crate::picture::Request;
use crate::source::{self, OpenBook};
use crate::work::{self, Cancelled, Progress};

/// Every sample is decoded, but nothing is gained by resampling to more than this.
const CHECKED_PX: f32 = 256.0;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Problem {
    #[error(transparent)]
    Unreadable(source::Error),
    #[error("the picture is cut short or damaged")]
    Partial,
    #[error("its size cannot be read")]
    NoSize,
    #[error("changed since the manifest recorded it")]
    Changed,
    #[error("is new: the manifest does not list it")]
    New,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub name: Name,
    pub problem: Problem,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.problem)
    }
}

pub(super) fn differs(recorded: &FileInfo, measured: &FileInfo) -> bool {
    recorded.sha256.as_ref().is_some_and(|sha256| !measured.has_hash(sha256))
}

pub fn check(volume: &OpenBook, progress: &Progress) -> Result<Vec<Finding>, Cancelled> {
    let (new_pages, mut findings): (HashSet<_>, _) = (volume.new_pages.iter().collect(), Vec::new());
    let problems = |page: &Page| {
        let is_changed =
            page.recorded.sha256.is_some() && volume.file_info(page.id).is_ok_and(|it| differs(&page.recorded, &it));
        [
            is_changed.then_some(Problem::Changed),
            damage(volume, page),
            new_pages.contains(&page.id).then_some(Problem::New),
        ]
    };
    work::in_order(&volume.book.pages, progress, problems, |page, problems| {
        findings.extend(problems.into_iter().flatten().map(|problem| Finding { name: page.name.clone(), problem }));
        Ok::<_, Cancelled>(())
    })?;
    Ok(findings)
}

fn damage(volume: &OpenBook, page: &Page) -> Option<Problem> {
    let drawn = volume.verify(page.id).and_then(|()| volume.image(page.id)).and_then(|image| {
        let own = image.header().size.as_vec2();
        Ok(image.draw(&Request::whole(fit(own, own.min(Vec2::splat(CHECKED_PX))).as_uvec2()))?)
    });
    match drawn {
        Ok(picture) => picture.is_partial.then_some(Problem::Partial),
        Err(source::Error::TextPage) => None,
        Err(error) => Some(Problem::Unreadable(error)),
    }
}
