//! A page's links, as annotations. They are written last, since they may lead to any page.

use std::collections::HashMap;
use std::io::{self, Write};

use glam::{Affine2, Vec2};

use super::file::{File, Id, numbers};
use crate::book::Name;
use crate::export::packed_page::PackedPage;
use crate::text::Target;

/// A link, where it lies in its page's own space. A page that it leads to is named from the book's root.
pub struct Annotation {
    corners: [Vec2; 2],
    target: Target,
}

impl Annotation {
    /// `place` goes from fractions of the page as it is seen, with y downwards, to the page's own space.
    pub fn all_of(packed: &PackedPage<'_>, place: Affine2) -> Vec<Self> {
        let annotation = |link: &crate::text::Link| {
            let [first, second] = [link.rect.min, link.rect.max].map(|corner| place.transform_point2(corner));
            let target = match &link.target {
                Target::Page(name, share) => Target::Page(packed.page.name.folder().join(name), *share),
                address => address.clone(),
            };
            Self { corners: [first.min(second), first.max(second)], target }
        };
        packed.text.links.iter().map(annotation).collect()
    }

    /// One that leads to a page which is not in the package does nothing.
    pub fn write(&self, file: &mut File<impl Write>, id: Id, pages: &HashMap<&Name, Id>) -> io::Result<()> {
        let action = match &self.target {
            Target::Page(name, _) => pages.get(name).map(|page| format!("/Dest[{page}/Fit]")).unwrap_or_default(),
            Target::Address(address) => format!("/A<</S/URI/URI<{}>>>", hex::encode(address)),
        };
        let rect = numbers(self.corners.into_iter().flat_map(<[f32; 2]>::from));
        file.set(id, &format!("/Type/Annot/Subtype/Link/Border[0 0 0]/Rect[{rect}]{action}")).map(drop)
    }
}
