//! What the strip, the overview and the library share: small pictures and their labels.

use eframe::egui::{self, Align2, Color32, FontId, Ui};
use glam::Vec2;
use lucide_icons::Icon;

use super::canvas::Canvas;
use super::text::Typesetter;
use super::theme;
use crate::book::{Bounds, Levels, PageId};
use crate::geometry::{Rect, fit};
use crate::loader::{Key, Kind, Urgency, Want};
use crate::render::{Mask, Quad, Texture};
use crate::session::{THUMBNAIL_PT, small_picture_bounds, thumbnail_bounds};
use crate::source;

/// The room of a page or a cover in a grid, at the normal size.
pub const PICTURE_ROOM_PT: egui::Vec2 = egui::vec2(148.0, 208.0);
/// The room of a picture in the strip.
pub const THUMBNAIL: egui::Vec2 = egui::vec2(THUMBNAIL_PT.x, THUMBNAIL_PT.y);

/// A small picture of a page or a cover, and how it is to look.
pub struct Card<'a> {
    /// The picture stands on this rectangle's bottom edge.
    pub room: egui::Rect,
    /// From -1 to stand at the room's left, to 1 for its right.
    pub leaning: f32,
    pub texture: Option<&'a Texture>,
    /// Given for a page of the open book, whose adjustments then apply.
    pub levels: Option<Levels>,
    pub frame: Option<Color32>,
    pub opacity: f32,
}

impl<'a> Card<'a> {
    pub fn new(room: egui::Rect, texture: Option<&'a Texture>) -> Self {
        Self { room, leaning: 0.0, texture, levels: None, frame: None, opacity: 1.0 }
    }
}

/// A bookmark's ribbon with a notched end, as one strand for each column of pixels.
pub fn ribbon(rect: Rect) -> impl Iterator<Item = Quad> {
    let size = rect.size();
    (0..size.x as usize).map(move |column| {
        let from_edge = (column as f32).min(size.x - 1.0 - column as f32);
        let colour = if from_edge < 1.0 { theme::RIBBON.lerp_to_gamma(Color32::BLACK, 0.25) } else { theme::RIBBON };
        Quad::solid(
            Rect::new(rect.min + Vec2::X * column as f32, Vec2::new(1.0, size.y - from_edge)),
            colour.to_array(),
        )
    })
}

impl Canvas {
    fn bounds_of(&self, room: egui::Vec2) -> Bounds {
        small_picture_bounds(Vec2::new(room.x, room.y), self.pixels_per_point)
    }

    fn want_small(&mut self, key: Key, bounds: Bounds) {
        self.wants.push(Want { key, bounds, is_draft: false, urgency: Urgency::Soon });
    }

    pub fn want_thumbnail(&mut self, page: PageId) {
        self.want_small(Key { page, kind: Kind::Thumbnail }, thumbnail_bounds(self.pixels_per_point));
    }

    /// Asks for a page's picture for a grid's room of this size in points.
    pub fn want_card(&mut self, page: PageId, room: egui::Vec2) {
        self.want_small(Key { page, kind: Kind::Card }, self.bounds_of(room));
    }

    /// Where a card's picture lies.
    pub fn picture_rect(&self, card: &Card<'_>) -> Rect {
        let own = card.texture.map_or(Vec2::new(0.7, 1.0), Texture::size);
        let fitted = fit(own, self.bounds_of(card.room.size()).upright);
        // Rounding must not cost a picture its sharpness.
        let size = if fitted.abs_diff_eq(own, 2.0) { own } else { fitted };
        let room = self.pixels(card.room);
        let left = room.min.x + ((room.size().x - size.x) * (card.leaning + 1.0) / 2.0).floor();
        Rect::new(Vec2::new(left, room.max.y - size.y), size)
    }

    fn outline(&mut self, rect: Rect, [inner, outer]: [f32; 2], colour: Color32) {
        let line = Vec2::splat(self.pixels_per_point.round().max(1.0));
        for part in rect.expand(line * outer).around(rect.expand(line * inner)) {
            self.block(part, colour);
        }
    }

    /// The frame around pictures that are chosen or pointed at.
    pub fn frame(&mut self, pictures: Rect, colour: Color32) {
        self.outline(pictures, [2.0, 4.0], colour);
    }

    /// Returns where the picture lies.
    pub fn card(&mut self, card: &Card<'_>) -> Rect {
        let rect = self.picture_rect(card);
        if let Some(colour) = card.frame {
            self.frame(rect, colour);
        }
        let fade = |colour: Color32| colour.gamma_multiply(card.opacity);
        self.outline(rect, [0.0, 1.0], fade(self.palette.edge));
        match card.texture {
            Some(texture) => {
                let colour = fade(Color32::WHITE).to_array();
                self.scene.cards.push(Quad { colour, levels: card.levels, ..Quad::picture(rect, texture) });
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
        let galley = Typesetter { ui, font, colour }.line(text, width);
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

    /// A tab at a picture's foot, if it has any hits.
    pub fn hit_count(&mut self, ui: &Ui, picture: Rect, hits: usize) {
        const INK: Color32 = Color32::from_rgb(0x2A, 0x22, 0x08);
        const PAPER: Color32 = Color32::from_rgb(0xFF, 0xD4, 0x3C);
        if hits > 0 {
            let size = (Vec2::new(22.0, 14.0) * self.pixels_per_point).round();
            let tab = Rect::new(Vec2::new((picture.centre().x - size.x / 2.0).round(), picture.max.y - size.y), size);
            self.block(tab, PAPER);
            let text = if hits > 99 { "99+".into() } else { hits.to_string() };
            self.label(
                ui,
                (self.points(tab).center(), Align2::CENTER_CENTER),
                30.0,
                &text,
                theme::strong_font(10.0),
                INK,
            );
        }
    }

    /// A ribbon that hangs from a picture's top right corner.
    pub fn ribbon(&mut self, picture: Rect) {
        let unit = self.pixels_per_point.round().max(1.0);
        let corner = picture.min.with_x(picture.max.x) - Vec2::new(13.0, 2.0) * unit;
        self.scene.cards.extend(ribbon(Rect::new(corner, Vec2::new(9.0, 18.0) * unit)));
    }
}
