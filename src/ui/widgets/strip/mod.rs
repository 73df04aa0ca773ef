//! The thumbnail strip, along the window's foot or up its side. It costs only what is visible.

mod preview;
mod slots;

use eframe::egui::{self, Align2, FontId, Rect, Sense, Ui, vec2};

use super::canvas::Canvas;
use super::cards::{Card, THUMBNAIL};
use super::controls::Controls;
use super::menus;
use super::scroller::{Placement, Scroller, Track};
use super::sparkler::Sparkler;
use crate::book::{Layout, PageRange, Position};
use crate::geometry;
use crate::library::StripPlace;
use crate::loader::Kind;
use crate::reader::{Action, Spot};
use crate::render::Mask;
use crate::session::{Command, Search};
use crate::ui::ActiveBook;
use preview::Hovered;
use slots::{CAPTION, Slots};

/// Of a strip along the foot.
pub const HEIGHT: f32 = 108.0;
/// Of a strip at the side.
pub const WIDTH: f32 = 140.0;
const TOP: f32 = 11.0;
/// Between the strip's ends and the window's.
const INSET: f32 = 10.0;
/// Sparkles and frames reach this far beyond their slot.
const REACH: f64 = 30.0;

/// What the strip keeps between frames.
#[derive(Default)]
pub struct Strip {
    scroller: Scroller,
    sparkler: Sparkler,
    slots: Slots,
    /// The pages, and the strip's size, when it last followed the reader.
    followed: Option<(PageRange, egui::Vec2)>,
    /// Whether the pointer has been on the strip since then, and so may have scrolled it.
    may_be_scrolled: bool,
    /// The page in the middle of the strip, which holds still when the slots change.
    middle: Position,
    /// A preview is for a pointer that comes to a thumbnail, not for one that was left there.
    previews: bool,
    spot: Spot,
}

/// One page's thumbnail.
struct Thumbnail<'a> {
    page: Position,
    card: Card<'a>,
}

impl Strip {
    /// `panel` slides partly out of the window while the strip comes and goes.
    pub fn show(&mut self, ui: &Ui, canvas: &mut Canvas, controls: &mut Controls<'_>, panel: Rect, book: &ActiveBook) {
        let place = controls.session().settings().strip_place;
        let is_upright = place != StripPlace::Bottom;
        let open = book.reader.open_pages();
        let middle_before = self.slots.span_of(self.middle).start;
        if self.slots.follow(&book.reader, is_upright) {
            self.scroller.offset += self.slots.span_of(self.middle).start - middle_before;
            // Thumbnails have changed their widths, so the open pages may no longer be where the strip was heading.
            self.followed.take_if(|_| !self.may_be_scrolled);
        }
        self.may_be_scrolled |= ui.rect_contains_pointer(panel);
        let onward =
            if is_upright { egui::Vec2::DOWN } else { egui::Vec2::RIGHT * book.reader.mode().direction.sign() };
        let track = Track { viewport: panel.shrink2(onward.abs() * INSET), onward, content: self.slots.length() };
        self.follow(track, open);
        self.scroller.update(ui, canvas, track, "Thumbnails");
        let outer = [ui.ctx().viewport_rect(), panel].map(|rect| Mask::hard(canvas.pixels(rect)));
        canvas.scene.masks = outer.into_iter().chain([self.scroller.mask(canvas, track)]).collect();

        // A short book is centred.
        let length = f64::from(track.view());
        let offset = self.scroller.offset - ((length - track.content) / 2.0).max(0.0);
        let centre = if is_upright {
            panel.center() - vec2(0.0, CAPTION / 2.0)
        } else {
            panel.center_top() + vec2(0.0, TOP + THUMBNAIL.y / 2.0)
        };
        let visible: Vec<_> = self.slots.within(offset - REACH..offset + length + REACH).collect();
        self.middle = visible.get(visible.len() / 2).map_or(open.first, |(group, _)| group.first);
        let mut hovered = None;
        for &(group, middle) in &visible {
            let thumbnails = thumbnails(book, group, centre + onward * (middle - offset - length / 2.0) as f32);
            for thumbnail in &thumbnails {
                hovered = interact(ui, controls, track.viewport, book, thumbnail).or(hovered);
            }
            self.paint(
                ui,
                canvas,
                book,
                &thumbnails,
                hovered.map(|hovered| hovered.page),
                controls.session().text().search(),
            );
        }
        let lit = [self.first_of_group(open.first)].into_iter().chain(hovered.map(|it| self.first_of_group(it.page)));
        self.sparkler.light(ui, canvas, lit.map(|page| page.0).collect());
        self.scroller.bar(ui, track);

        let mut nearest_first: Vec<_> = visible.iter().flat_map(|(group, _)| group.iter()).collect();
        nearest_first.sort_by_key(|page| page.0.abs_diff(open.first.0));
        for page in nearest_first {
            canvas.want_thumbnail(book.page(page).id);
        }
        self.previews |= ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO);
        self.previews &= std::mem::replace(&mut self.spot, book.reader.spot()) == self.spot;
        // Pages that lie open are in sight already, but a column and guided view show only a part of one.
        let is_in_sight = |page| open.contains(page) && matches!(book.reader.layout(), Layout::Spread | Layout::Single);
        if let Some(hovered) =
            hovered.filter(|hovered| self.previews && !is_in_sight(hovered.page) && !ui.ctx().any_popup_open())
        {
            preview::draw(canvas, book, hovered, beside(ui.ctx().content_rect(), panel, place));
        }
    }

    fn first_of_group(&self, page: Position) -> Position {
        self.slots.within(self.slots.span_of(page)).next().map_or(page, |(group, _)| group.first)
    }

    /// Centres the open pages, if they or the strip's size have changed.
    fn follow(&mut self, track: Track, open: PageRange) {
        let size = track.viewport.size().round();
        let before = self.followed.replace((open, size));
        if before != self.followed {
            self.may_be_scrolled = false;
            let is_instant = before.is_none_or(|(_, size_before)| size_before != size);
            self.scroller.reveal(track, self.slots.span_of(open.first), Placement::Centre, is_instant);
        }
    }

    /// The thumbnails of one group share a frame and their sparkles.
    fn paint(
        &self,
        ui: &Ui,
        canvas: &mut Canvas,
        book: &ActiveBook,
        group: &[Thumbnail<'_>],
        hovered: Option<Position>,
        search: Option<&Search>,
    ) {
        let palette = canvas.palette;
        let first = group[0].page;
        let is_open = book.reader.open_pages().contains(first);
        let is_hovered = group.iter().any(|thumbnail| Some(thumbnail.page) == hovered);
        let frame = if is_open { Some(palette.accent) } else { is_hovered.then_some(palette.quiet_text) };
        let pictures = group.iter().map(|thumbnail| canvas.picture_rect(&thumbnail.card));
        let outline = pictures.reduce(geometry::Rect::union).unwrap_or_default();
        if let Some(colour) = frame {
            canvas.frame(outline, colour);
        }
        for Thumbnail { page: position, card } in group {
            let page = book.page(*position);
            let picture = canvas.card(card);
            canvas.failure_mark(ui, picture, book.loader.failure(page.id));
            if let Some(search) = search {
                canvas.hit_count(ui, picture, search.on(*position).len());
            }
            if book.is_bookmarked(page) {
                canvas.ribbon(picture);
            }
            let place = (card.room.center_bottom() + vec2(0.0, 11.0), Align2::CENTER_CENTER);
            let number = book.page_name(*position);
            canvas.label(
                ui,
                place,
                THUMBNAIL.x,
                &number,
                FontId::proportional(10.5),
                frame.unwrap_or(palette.quiet_text),
            );
        }
        self.sparkler.paint(ui, canvas, first.0, outline);
    }
}

/// The thumbnails of a group that lies about `centre`. The two of a spread meet there.
fn thumbnails(book: &ActiveBook, group: PageRange, centre: egui::Pos2) -> Vec<Thumbnail<'_>> {
    let onward = book.reader.mode().direction.sign();
    let is_pair = group.first != group.last;
    let thumbnail = |page: Position| {
        let side = if !is_pair {
            0.0
        } else if page == group.first {
            -onward
        } else {
            onward
        };
        let width = if is_pair { THUMBNAIL.x } else { THUMBNAIL.x * slots::columns(&book.reader, group) };
        let room = Rect::from_center_size(centre + vec2(side * (width + 1.0) / 2.0, 0.0), vec2(width, THUMBNAIL.y));
        let id = book.page(page).id;
        let levels = book.loader.tone(id).map(|tone| tone.levels);
        Thumbnail {
            page,
            card: Card { leaning: -side, levels, ..Card::new(room, book.loader.get(id, Kind::Thumbnail)) },
        }
    };
    group.iter().map(thumbnail).collect()
}

/// Takes the clicks on one thumbnail, and returns it if the pointer is on it.
fn interact(
    ui: &Ui,
    controls: &mut Controls<'_>,
    viewport: Rect,
    book: &ActiveBook,
    thumbnail: &Thumbnail<'_>,
) -> Option<Hovered> {
    let &Thumbnail { page, card: Card { room, leaning, .. } } = thumbnail;
    // The cell reaches into the gap beside it, unless its neighbour touches it there.
    let left = if leaning < 0.0 { 0.5 } else { 7.0 };
    let right = if leaning > 0.0 { 0.5 } else { 7.0 };
    let cell = Rect::from_min_max(room.min - vec2(left, 0.0), room.max + vec2(right, CAPTION));
    let response = ui.interact(cell.intersect(viewport), ui.scope_id().with(("thumbnail", page.0)), Sense::CLICK);
    let is_open = book.reader.open_pages().contains(page);
    response.widget_info(|| {
        egui::WidgetInfo::selected(egui::Role::Button, true, is_open, format!("Page {}", page.number()))
    });
    controls.give(response.clicked().then_some(Command::Read(Action::GoTo(page))));
    menus::on_right_click(&response, |ui| menus::for_thumbnail(ui, controls, book.index_of(page)));
    let pointer = response.hover_pos()?;
    Some(Hovered { page, cell, depth: ((pointer.y - room.top()) / room.height()).clamp(0.0, 1.0) })
}

/// The part of the window that is not the strip's or the toolbar's.
fn beside(window: Rect, panel: Rect, place: StripPlace) -> Rect {
    let below = window.with_min_y(window.top() + super::toolbar::HEIGHT);
    match place {
        StripPlace::Bottom => below.with_max_y(panel.top()),
        StripPlace::Left => below.with_min_x(panel.right()),
        StripPlace::Right => below.with_max_x(panel.left()),
    }
}
