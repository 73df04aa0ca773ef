//! The thumbnail strip. It costs only what is visible.

use std::ops::RangeInclusive;

use eframe::egui::{self, Align2, FontId, Rect, Sense, Ui, vec2};

use super::canvas::{Canvas, repaint_after};
use super::gallery::{Card, Sparkler, THUMBNAIL};
use super::reading::Reading;
use super::scroller::{Scroller, Track};
use crate::loader::Kind;
use crate::reader::Action;
use crate::render::Mask;

pub const HEIGHT: f32 = 108.0;
const PITCH: f64 = 62.0;
const TOP: f32 = 11.0;
/// Between the strip's ends and the window's.
const INSET: f32 = 10.0;

#[derive(Default)]
pub struct Strip {
    scroller: Scroller,
    sparkler: Sparkler,
    /// The pages, and the strip's width, when it last followed the reader.
    followed: Option<(RangeInclusive<usize>, f32)>,
}

impl Strip {
    /// `panel` slides partly out of the window while the strip comes and goes.
    pub fn show(&mut self, ui: &Ui, canvas: &mut Canvas, panel: Rect, reading: &mut Reading) {
        let count = reading.reader.page_count();
        let open = reading.reader.open_pages();
        let onward = egui::Vec2::RIGHT * reading.reader.mode().direction.sign();
        let track = Track { viewport: panel.shrink2(vec2(INSET, 0.0)), onward, content: count as f64 * PITCH };
        let before = self.followed.replace((open.clone(), panel.width()));
        if before != self.followed {
            let span = *open.start() as f64 * PITCH..(open.end() + 1) as f64 * PITCH;
            self.scroller.reveal(track, span, true, before.is_none_or(|(_, width)| width != panel.width()));
        }
        self.scroller.update(ui, canvas, track, "Thumbnails");
        let outer = [ui.ctx().viewport_rect(), panel].map(|rect| Mask::hard(canvas.pixels(rect)));
        canvas.scene.masks = outer.into_iter().chain([self.scroller.mask(canvas, track)]).collect();

        // A short book is centred.
        let width = f64::from(track.viewport.width());
        let offset = self.scroller.offset - ((width - track.content) / 2.0).max(0.0);
        let visible = (offset / PITCH - 0.5) as usize..(((offset + width) / PITCH + 1.5) as usize).min(count);
        let mut hovered = None;
        let mut clicked = None;
        for page in visible.clone() {
            let centre_x = panel.center().x + onward.x * ((page as f64 + 0.5) * PITCH - offset - width / 2.0) as f32;
            let room = Rect::from_min_size(egui::pos2(centre_x - THUMBNAIL.x / 2.0, panel.top() + TOP), THUMBNAIL);
            let cell = room.expand2(vec2(5.0, 0.0)).with_max_y(room.bottom() + 16.0);
            let response =
                ui.interact(cell.intersect(track.viewport), ui.scope_id().with(("thumbnail", page)), Sense::CLICK);
            let is_open = open.contains(&page);
            response.widget_info(|| {
                egui::WidgetInfo::selected(egui::Role::Button, true, is_open, format!("Page {}", page + 1))
            });
            hovered = hovered.or(response.hovered().then_some(page));
            clicked = clicked.or(response.clicked().then_some(page));

            let palette = canvas.palette;
            let frame = if is_open { Some(palette.accent) } else { response.hovered().then_some(palette.quiet_text) };
            let texture = reading.loader.get(reading.page(page).id, Kind::Thumbnail);
            let picture = canvas.card(&Card { room, texture, frame, opacity: 1.0 });
            canvas.failure_mark(ui, picture, reading.loader.failure(reading.page(page).id));
            if reading.is_bookmarked(reading.page(page)) {
                canvas.ribbon(picture);
            }
            self.sparkler.paint(ui, canvas, page, picture);
            let place = (room.center_bottom() + vec2(0.0, 11.0), Align2::CENTER_CENTER);
            let colour = frame.unwrap_or(palette.quiet_text);
            canvas.label(ui, place, PITCH as f32, &(page + 1).to_string(), FontId::proportional(10.5), colour);
        }
        self.sparkler.light(ui, canvas, open.chain(hovered).collect());
        self.scroller.bar(ui, canvas, track);
        reading.want_thumbnails(visible);
        if let Some(page) = clicked {
            reading.reader.act(Action::GoTo(page));
            repaint_after(ui.ctx(), 0.0);
        }
    }
}
