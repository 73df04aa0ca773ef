//! A Guided Navigation document of every page's panels.

use super::{Error, Target, manifest};
use crate::book::{Direction, Page, Panel};
use crate::geometry::Rect;
use crate::manifest::guided;
use crate::source::{self, OpenBook};
use crate::work::{self, Progress};

/// The book's own panels, and those that are found on its other pages. A page that cannot be drawn is one panel.
pub fn list_panels(
    source: &OpenBook,
    direction: Direction,
    target: Option<&Target>,
    progress: &Progress,
) -> Result<Vec<u8>, Error> {
    let home = manifest::home(&source.location, target)?;
    let mut pages: Vec<Page> = source.book.shown().cloned().collect();
    let mut lacking: Vec<_> =
        pages.iter().map(|page| page.id).enumerate().filter(|&(index, _)| pages[index].panels().is_empty()).collect();
    source.sort_for_reading(&mut lacking, |&(_, page)| page);
    let find = |&(_, page): &_| {
        work::contain::<_, source::Error>(|| Ok(crate::panels::find(&*source.image(page)?, direction, 0)?))
    };
    work::in_order(&lacking, progress, find, |&(index, _), found| {
        let page = &mut pages[index];
        page.own_panels = found
            .unwrap_or(vec![Rect::UNIT])
            .into_iter()
            .filter_map(|rect| Panel::at(page.mend.in_file(rect)))
            .collect();
        Ok::<_, Error>(())
    })?;
    Ok(guided::write(pages.iter(), &home.prefix())?)
}
