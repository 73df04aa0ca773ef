//! A page's panels, and the corrections that a person can make to them.

use std::collections::BTreeSet;

use glam::Vec2;

use crate::geometry::Rect;

/// No side of a panel is a smaller share of its page than this.
const LEAST_SIDE: f32 = 0.0005;

/// One stop in reading a page.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Panel {
    /// In fractions of the page, before any trimming.
    pub rect: Rect,
    /// What it shows, for someone who cannot see it.
    pub description: String,
    pub texts: Vec<PanelText>,
}

/// The words of a balloon or a caption, or a sound.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PanelText {
    pub text: String,
    pub rect: Option<Rect>,
    /// As Guided Navigation names them.
    pub roles: Vec<String>,
}

/// A change to a page's panels. All but `Draw` act on the selected ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PanelEdit {
    /// Adds one after the selection, or else at the end.
    Draw(Rect),
    Place(Rect),
    /// Replaces the first by these two.
    Split([Rect; 2]),
    Join,
    MoveEarlier,
    MoveLater,
    Remove,
}

impl Panel {
    /// Beyond this many on a page, the rest are taken as one.
    pub const MOST: usize = 500;

    /// `None` if it lies off the page, or is no rectangle at all.
    pub fn at(rect: Rect) -> Option<Self> {
        let is_finite = rect.min.is_finite() && rect.max.is_finite();
        let rect = rect.intersect(Rect::UNIT);
        (is_finite && rect.size().min_element() >= LEAST_SIDE).then(|| Self { rect, ..Self::default() })
    }

    /// The same panel, with each of its rectangles where `place` puts it. `None` if that drops its own.
    pub fn moved(&self, place: impl Fn(Rect) -> Option<Rect>) -> Option<Self> {
        let texts = self
            .texts
            .iter()
            .map(|panel_text| PanelText { rect: panel_text.rect.and_then(&place), ..panel_text.clone() });
        Some(Self { rect: place(self.rect)?, description: self.description.clone(), texts: texts.collect() })
    }

    pub fn has_words(&self) -> bool {
        !self.description.is_empty() || !self.texts.is_empty()
    }

    /// Its description and its texts, each with its place.
    pub fn words(&self) -> impl Iterator<Item = (&str, Rect)> {
        let texts = self.texts.iter().map(|panel_text| (&*panel_text.text, panel_text.rect.unwrap_or(self.rect)));
        [(&*self.description, self.rect)].into_iter().chain(texts).filter(|(text, _)| !text.is_empty())
    }

    fn take_in(&mut self, other: Self) {
        self.rect = self.rect.union(other.rect);
        self.description = format!("{} {}", self.description, other.description).trim().into();
        self.texts.extend(other.texts);
    }

    /// A publisher's list, as a page keeps it.
    pub fn list(mut panels: Vec<Self>) -> std::sync::Arc<[Self]> {
        let rest = panels.split_off(panels.len().min(Self::MOST));
        if let Some(last) = panels.last_mut() {
            last.rect = rest.iter().fold(last.rect, |all, panel| all.union(panel.rect));
            last.texts.extend(rest.into_iter().flat_map(|panel| panel.texts));
        }
        panels.into()
    }
}

/// The box around the corners of a shape.
pub fn bounds_of(numbers: &[f32]) -> Option<Rect> {
    numbers.as_chunks().0.iter().map(|&corner| Rect::new(Vec2::from(corner), Vec2::ZERO)).reduce(Rect::union)
}

impl PanelEdit {
    /// The selection follows. A page keeps one panel at least, and no words are lost.
    pub fn apply(self, panels: &mut Vec<Panel>, selection: &mut BTreeSet<usize>) {
        selection.retain(|&index| index < panels.len());
        let chosen = selection.first().copied().zip(selection.last().copied());
        let take =
            |panels: &mut Vec<Panel>| -> Vec<_> { selection.iter().rev().map(|&index| panels.remove(index)).collect() };
        match (self, chosen) {
            (Self::Draw(rect), _) => {
                let Some(panel) = Panel::at(rect) else { return };
                let index = chosen.map_or(panels.len(), |(_, last)| last + 1);
                panels.insert(index, panel);
                *selection = [index].into();
            }
            (_, None) => {}
            (Self::Place(rect), Some((first, _))) => {
                panels[first].rect = Panel::at(rect).map_or(panels[first].rect, |it| it.rect)
            }
            (Self::Split(parts), Some((first, _))) => {
                let [Some(earlier), Some(mut later)] = parts.map(Panel::at) else { return };
                let is_later =
                    |panel_text: &mut PanelText| panel_text.rect.is_some_and(|rect| later.rect.contains(rect.centre()));
                later.texts = panels[first].texts.extract_if(.., is_later).collect();
                panels[first].rect = earlier.rect;
                panels.insert(first + 1, later);
                *selection = [first].into();
            }
            (Self::Join, Some((first, _))) => {
                let mut taken = take(panels);
                let mut joined = taken.pop().unwrap_or_default();
                taken.into_iter().rev().for_each(|other| joined.take_in(other));
                panels.insert(first, joined);
                *selection = [first].into();
            }
            (Self::MoveEarlier | Self::MoveLater, Some((first, last))) => {
                let taken = take(panels);
                let to = if self == Self::MoveEarlier {
                    first.saturating_sub(1)
                } else {
                    (last + 2 - taken.len()).min(panels.len())
                };
                *selection = (to..to + taken.len()).collect();
                panels.splice(to..to, taken.into_iter().rev());
            }
            (Self::Remove, Some((first, _))) => {
                let taken = take(panels);
                if panels.is_empty() {
                    panels.extend(Panel::at(Rect::UNIT));
                }
                let heir = &mut panels[first.saturating_sub(1)];
                let rect = heir.rect;
                taken.into_iter().rev().for_each(|other| heir.take_in(other));
                heir.rect = rect;
                selection.clear();
            }
        }
    }
}
