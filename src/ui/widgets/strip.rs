//! The thumbnail strip. It costs only what is visible.

use eframe::egui::{self, Align2, FontId, Rect, Sense, Ui, vec2};

use super::canvas::Canvas;
use super::cards::{Card, Sparkler, THUMBNAIL};
use super::scroller::{Scroller, Track};
use crate::book::{PageRange, Position};
use crate::loader::Kind;
use crate::reader::Action;
use crate::render::Mask;
use crate::session::Command;
use crate::ui::ActiveBook;

pub const HEIGHT: f32 = 108.0;
const PITCH: f64 = 62.0;
const TOP: f32 = 11.0;
/// Between the strip's ends and the window's.
const INSET: f32 = 10.0;

/// What the strip keeps between frames.
#[derive(Default)]
pub struct Strip {
    scroller: Scroller,
    sparkler: Sparkler,
    /// The pages, and the strip's width, when it last followed the reader.
    followed: Option<(PageRange, f32)>,
}

impl Strip {
    /// `panel` slides partly out of the window while the strip comes and goes.
    pub fn show(&mut self, ui: &Ui, canvas: &mut Canvas, panel: Rect, book: &ActiveBook) -> Option<Command> {
        let count = book.reader.page_count();
        let open = book.reader.open_pages();
        let onward = egui::Vec2::RIGHT * book.reader.mode().direction.sign();
        let track = Track { viewport: panel.shrink2(vec2(INSET, 0.0)), onward, content: count as f64 * PITCH };
        self.follow(track, open);
        self.scroller.update(ui, canvas, track, "Thumbnails");
        let outer = [ui.ctx().viewport_rect(), panel].map(|rect| Mask::hard(canvas.pixels(rect)));
        canvas.scene.masks = outer.into_iter().chain([self.scroller.mask(canvas, track)]).collect();

        // A short book is centred.
        let width = f64::from(track.viewport.width());
        let offset = self.scroller.offset - ((width - track.content) / 2.0).max(0.0);
        let visible = (offset / PITCH - 0.5) as usize..(((offset + width) / PITCH + 1.5) as usize).min(count);
        let mut lit: Vec<_> = open.iter().map(|page| page.0).collect();
        let mut clicked = None;
        for page in visible.clone().map(Position) {
            let centre_x = panel.center().x + onward.x * ((page.0 as f64 + 0.5) * PITCH - offset - width / 2.0) as f32;
            let room = Rect::from_min_size(egui::pos2(centre_x - THUMBNAIL.x / 2.0, panel.top() + TOP), THUMBNAIL);
            let cell = room.expand2(vec2(5.0, 0.0)).with_max_y(room.bottom() + 16.0);
            let response =
                ui.interact(cell.intersect(track.viewport), ui.scope_id().with(("thumbnail", page.0)), Sense::CLICK);
            response.widget_info(|| {
                egui::WidgetInfo::selected(
                    egui::Role::Button,
                    true,
                    open.contains(page),
                    format!("Page {}", page.number()),
                )
            });
            lit.extend(response.hovered().then_some(page.0));
            clicked = clicked.or(response.clicked().then_some(page));
            self.paint_thumbnail(ui, canvas, room, book, page, response.hovered());
        }
        self.sparkler.light(ui, canvas, lit);
        self.scroller.bar(ui, canvas, track);

        let mut nearest_first: Vec<_> = visible.collect();
        nearest_first.sort_by_key(|page| page.abs_diff(open.first.0));
        for page in nearest_first {
            canvas.want_small_picture(book.page(Position(page)).id, Kind::Thumbnail, THUMBNAIL);
        }
        clicked.map(|page| Command::Read(Action::GoTo(page)))
    }

    /// Centres the open pages, if they or the strip's width have changed.
    fn follow(&mut self, track: Track, open: PageRange) {
        let width = track.viewport.width();
        let before = self.followed.replace((open, width));
        if before != self.followed {
            let span = open.first.0 as f64 * PITCH..(open.last.0 + 1) as f64 * PITCH;
            let is_instant = before.is_none_or(|(_, width_before)| width_before != width);
            self.scroller.reveal(track, span, true, is_instant);
        }
    }

    fn paint_thumbnail(
        &self,
        ui: &Ui,
        canvas: &mut Canvas,
        room: Rect,
        book: &ActiveBook,
        position: Position,
        is_hovered: bool,
    ) {
        let page = book.page(position);
        let palette = canvas.palette;
        let is_open = book.reader.open_pages().contains(position);
        let frame = if is_open { Some(palette.accent) } else { is_hovered.then_some(palette.quiet_text) };
        let texture = book.loader.get(page.id, Kind::Thumbnail);
        let picture = canvas.card(&Card { room, texture, frame, opacity: 1.0 });
        canvas.failure_mark(ui, picture, book.loader.failure(page.id));
        if book.is_bookmarked(page) {
            canvas.ribbon(picture);
        }
        self.sparkler.paint(ui, canvas, position.0, picture);
        let place = (room.center_bottom() + vec2(0.0, 11.0), Align2::CENTER_CENTER);
        let colour = frame.unwrap_or(palette.quiet_text);
        canvas.label(ui, place, PITCH as f32, &position.number().to_string(), FontId::proportional(10.5), colour);
    }
}
