//! What the strip, the overview and the shelf share: small pictures, their labels and their sparkles.

use eframe::egui::{self, Align2, Color32, FontId, Ui};
use glam::Vec2;
use lucide_icons::Icon;

use super::canvas::{Canvas, repaint_after};
use super::theme;
use crate::book::{Bounds, PageId};
use crate::display::shortened;
use crate::geometry::{Rect, fit};
use crate::loader::{Key, Kind, Urgency, Want};
use crate::render::{Mask, Quad, Sparkles, Texture};
use crate::session::{THUMBNAIL_PT, small_picture_bounds};
use crate::source;

/// The room of a picture in the strip.
pub const THUMBNAIL: egui::Vec2 = egui::vec2(THUMBNAIL_PT.x, THUMBNAIL_PT.y);
/// With the life of the last sparkle, this makes three seconds.
const EMITS_S: f64 = 2.1;
/// Sparkles look as good at this pace, for half the power of a display's.
const SPARKLE_FRAME_S: f64 = 1.0 / 40.0;
const MOST_BURSTS: usize = 8;

/// A small picture of a page or a cover, and how it is to look.
pub struct Card<'a> {
    /// The picture stands on this rectangle's bottom edge.
    pub room: egui::Rect,
    pub texture: Option<&'a Texture>,
    pub frame: Option<Color32>,
    pub opacity: f32,
}

impl Canvas {
    fn bounds_of(&self, room: egui::Vec2) -> Bounds {
        small_picture_bounds(Vec2::new(room.x, room.y), self.pixels_per_point)
    }

    /// Asks for a page's picture for a room of this size in points.
    pub fn want_small_picture(&mut self, page: PageId, kind: Kind, room: egui::Vec2) {
        self.wants.push(Want {
            key: Key { page, kind },
            bounds: self.bounds_of(room),
            is_draft: false,
            urgency: Urgency::Soon,
        });
    }

    /// Returns where the picture lies.
    pub fn card(&mut self, card: &Card<'_>) -> Rect {
        let room = self.bounds_of(card.room.size()).upright;
        let size = fit(card.texture.map_or(Vec2::new(0.7, 1.0), Texture::size), room);
        let foot = self.pixel(card.room.center_bottom()).round();
        let rect = Rect::new(foot - Vec2::new((size.x / 2.0).floor(), size.y), size);
        if let Some(colour) = card.frame {
            let line = self.pixels_per_point.round().max(1.0);
            self.block(rect.expand(Vec2::splat(3.0 * line)), colour);
            self.block(rect.expand(Vec2::splat(line)), self.palette.desk);
        }
        let fade = |colour: Color32| colour.gamma_multiply(card.opacity);
        match card.texture {
            Some(texture) => {
                self.scene.cards.push(Quad { colour: fade(Color32::WHITE).to_array(), ..Quad::picture(rect, texture) })
            }
            None => self.block(rect, fade(self.palette.raised)),
        }
        rect
    }

    /// Text that fades with the mask, as the pictures do, and is cut short to `width`.
    pub fn label(
        &self,
        ui: &Ui,
        (position, anchor): (egui::Pos2, Align2),
        width: f32,
        text: &str,
        font: FontId,
        colour: Color32,
    ) {
        let colour = colour.gamma_multiply(Mask::coverage(&self.scene.masks, self.pixel(position)));
        let mut job = egui::text::LayoutJob::simple_singleline(shortened(text).into(), font, colour);
        job.wrap = egui::text::TextWrapping::truncate_at_width(width);
        let galley = ui.painter().layout_job(job);
        let clip = self.scene.masks.iter().fold(ui.clip_rect(), |clip, mask| clip.intersect(self.points(mask.rect)));
        ui.painter().with_clip_rect(clip).galley(anchor.anchor_size(position, galley.size()).min, galley, colour);
    }

    /// An icon on a card whose picture cannot be had.
    pub fn failure_mark(&self, ui: &Ui, picture: Rect, failure: Option<&source::Error>) {
        let Some(error) = failure else { return };
        let icon = if error.is_about_password() { Icon::Lock } else { Icon::FileX };
        let card = self.points(picture);
        let font = theme::icon_font((0.45 * card.width()).clamp(8.0, 30.0).round());
        let place = (card.center(), Align2::CENTER_CENTER);
        self.label(ui, place, card.width(), &icon.unicode().to_string(), font, self.palette.quiet_text);
    }

    /// A ribbon that hangs from a picture's top right corner.
    pub fn ribbon(&mut self, picture: Rect) {
        let unit = self.pixels_per_point.round().max(1.0);
        for (column, length) in [16.0, 15.0, 14.0, 13.0, 12.0, 13.0, 14.0, 15.0, 16.0].into_iter().enumerate() {
            let corner = Vec2::new(picture.max.x + (column as f32 - 13.0) * unit, picture.min.y - 2.0 * unit);
            self.block(Rect::new(corner, Vec2::new(1.0, length) * unit), Color32::from_rgb(0xE0, 0x4B, 0x4B));
        }
    }
}

/// Remembers which items sparkle, and since when.
#[derive(Default)]
pub struct Sparkler {
    bursts: Vec<Burst>,
    lit: Vec<usize>,
}

struct Burst {
    item: usize,
    start_s: f64,
    stop_s: f64,
}

impl Sparkler {
    /// An item sparkles for a while from when it joins `lit`, and stops when it leaves.
    pub fn light(&mut self, ui: &Ui, canvas: &Canvas, lit: Vec<usize>) {
        let now_s = canvas.now_s;
        self.bursts.retain(|burst| canvas.has_sparkles && now_s < burst.stop_s + f64::from(Sparkles::LIFE_S));
        for burst in self.bursts.iter_mut().filter(|burst| !lit.contains(&burst.item)) {
            burst.stop_s = burst.stop_s.min(now_s);
        }
        for (index, &item) in lit.iter().enumerate() {
            let count = |items: &[usize]| items.iter().filter(|&&other| other == item).count();
            if canvas.has_sparkles && count(&lit[..=index]) > count(&self.lit) {
                self.bursts.push(Burst { item, start_s: now_s, stop_s: now_s + EMITS_S });
                repaint_after(ui.ctx(), SPARKLE_FRAME_S);
            }
        }
        self.bursts.drain(..self.bursts.len().saturating_sub(MOST_BURSTS));
        self.lit = lit;
    }

    pub fn paint(&self, ui: &Ui, canvas: &mut Canvas, item: usize, picture: Rect) {
        for burst in self.bursts.iter().filter(|burst| burst.item == item) {
            canvas.scene.sparkles.push(Sparkles {
                rect: picture.to_array(),
                age_s: (canvas.now_s - burst.start_s) as f32,
                emits_s: (burst.stop_s - burst.start_s) as f32,
                seed: ((item as f64 * 37.0 + burst.start_s * 100.0) % 4096.0) as f32,
                pixels_per_point: canvas.pixels_per_point,
            });
            repaint_after(ui.ctx(), SPARKLE_FRAME_S);
        }
    }
}
