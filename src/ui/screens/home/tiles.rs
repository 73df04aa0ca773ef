//! Painting one of the home screen's tiles: a book, a series, a folder, or a book to go on with.

use eframe::egui::{self, Align2, Color32, FontId, Pos2, Rect, Ui, vec2};
use glam::Vec2;
use lucide_icons::Icon;

use crate::book::Name;
use crate::display::{counted, with_number};
use crate::geometry;
use crate::library::{Condition, Entry, Status};
use crate::loader::Kind;
use crate::render::{Quad, Texture};
use crate::session::{Home, Tile};
use crate::ui::widgets::canvas::Canvas;
use crate::ui::widgets::cards::Card;
use crate::ui::widgets::text::Typesetter;
use crate::ui::widgets::theme;

const COVER_TOP: f32 = 14.0;
const CARD_MARGIN: f32 = 14.0;
const CARD_COVER: egui::Vec2 = vec2(132.0, 186.0);
/// The darkness of each point's width of a cover's shadow, from the outside in.
const SHADOW: [f32; 4] = [0.03, 0.07, 0.12, 0.2];

/// What a tile says.
pub struct Words {
    pub name: String,
    /// What follows the name, and is never cut.
    pub numbering: String,
    pub note: String,
}

impl Words {
    pub fn of(home: &Home<Texture>, tile: &Tile) -> Self {
        let catalogue = home.catalogue();
        let of_book = |entry: &Entry| {
            let note = match (entry.is_away, entry.condition) {
                (true, _) => "Away".into(),
                (_, Condition::Locked) => "Locked".into(),
                (_, Condition::Damaged | Condition::Unreadable) => "Cannot be opened".into(),
                _ if !entry.naming.subtitle.is_empty() => entry.naming.subtitle.clone(),
                _ if entry.pages > 0 => counted(entry.pages, "page"),
                _ => String::new(),
            };
            Self { name: entry.naming.series.clone(), numbering: entry.naming.numbering(), note }
        };
        let of_many = |name, count: usize| {
            let is_away = count > 0 && tile.books(catalogue).all(|book| catalogue.books[book].is_away);
            Self { name, numbering: String::new(), note: counted(count, "book") + if is_away { ", away" } else { "" } }
        };
        match tile {
            &Tile::Book(book) | &Tile::Continuing(book, _) => of_book(&catalogue.books[book]),
            &Tile::Series(series) => match &catalogue.books[catalogue.series[series].books.clone()] {
                [only] => of_book(only),
                books => of_many(books[0].naming.series_label(), books.len()),
            },
            Tile::Folder(folder) => of_many(Name::of_file(&folder.path).to_string(), folder.books.len()),
        }
    }

    pub fn label(&self) -> String {
        with_number(&self.name, &self.numbering)
    }
}

/// Paints tiles within the list's viewport.
pub struct Painter<'a> {
    pub ui: &'a Ui,
    pub canvas: &'a mut Canvas,
    pub home: &'a Home<Texture>,
    pub viewport: Rect,
}

/// How one tile stands.
#[derive(Clone, Copy)]
pub struct Look {
    pub cell: Rect,
    pub cover_room: egui::Vec2,
    pub frame: Option<Color32>,
}

impl Painter<'_> {
    /// Returns where its cover lies.
    pub fn tile(&mut self, tile: &Tile, words: &Words, look: Look) -> geometry::Rect {
        if let &Tile::Continuing(book, cause) = tile {
            return self.wide_card(tile, words, look, book, book != cause);
        }
        let catalogue = self.home.catalogue();
        let palette = self.canvas.palette;
        let room = Rect::from_min_size(look.cell.min + vec2(6.0, COVER_TOP), look.cover_room);
        let (count, unread) = match tile {
            &Tile::Series(series) => (catalogue.series[series].books.len(), catalogue.series[series].unread),
            Tile::Folder(folder) => (folder.books.len().max(2), folder.unread),
            Tile::Book(_) | Tile::Continuing(..) => (1, 0),
        };
        let cover = self.cover(tile, room, look.frame, palette.desk, count > 1);
        let picture = self.canvas.points(cover);
        if count > 1 && unread > 0 {
            self.badge(
                picture.right_top(),
                &unread.to_string(),
                theme::strong_font(11.5),
                palette.accent,
                palette.on_accent,
            );
        } else if let Some(entry) = tile.books(catalogue).next().map(|book| &catalogue.books[book]) {
            self.badges(entry, picture, count == 1);
        }

        let left = room.left_bottom();
        let mut width = look.cell.width() - 18.0;
        let mut name_at = left + vec2(0.0, 19.0);
        if matches!(tile, Tile::Folder(_)) {
            self.text(name_at, &Icon::Folder.unicode().to_string(), theme::icon_font(14.0), palette.quiet_text, width);
            name_at.x += 19.0;
            width -= 19.0;
        }
        let name = Typesetter { ui: self.ui, font: theme::strong_font(13.0), colour: palette.text };
        self.galley(name_at, name.line_ending_in(&words.name, &words.numbering, width));
        self.text(left + vec2(0.0, 37.0), &words.note, FontId::proportional(12.0), palette.quiet_text, width);
        cover
    }

    /// A card in the colour of its cover.
    fn wide_card(&mut self, tile: &Tile, words: &Words, look: Look, book: usize, is_next: bool) -> geometry::Rect {
        let entry = &self.home.catalogue().books[book];
        let palette = self.canvas.palette;
        let card = Rect::from_min_max(look.cell.min + vec2(6.0, 6.0), look.cell.max - vec2(12.0, 12.0));
        let tone = self.home.cover_of(tile).and_then(|cover| self.home.covers.tone(cover));
        let tint =
            tone.map_or(palette.surface, |tone| Color32::from_rgb(tone.ground[0], tone.ground[1], tone.ground[2]));
        let colour = palette.surface.lerp_to_gamma(tint, if self.ui.visuals().dark_mode { 0.09 } else { 0.1 });
        let (reach, outline) = look.frame.map_or((1.0, palette.edge), |frame| (2.0, frame));
        self.rounded(card.expand(reach), 10.0 + reach, outline);
        self.rounded(card, 10.0, colour);
        let room = Rect::from_min_size(card.min + egui::Vec2::splat(CARD_MARGIN), CARD_COVER);
        let cover = self.cover(tile, room, None, colour, false);

        let width = card.right() - room.right() - 2.0 * CARD_MARGIN - 4.0;
        let left = room.right_top() + vec2(CARD_MARGIN + 4.0, 0.0);
        let kicker = match entry.state.status {
            _ if entry.is_away => "AWAY",
            _ if is_next => "NEXT VOLUME",
            Status::Read => "READ",
            Status::Reading => "READING",
            Status::Unread => "UNREAD",
        };
        self.text(left + vec2(0.0, 12.0), kicker, theme::strong_font(10.5), palette.accent, width);
        let name = Typesetter { ui: self.ui, font: theme::strong_font(18.0), colour: palette.text };
        let mut lines = name.paragraph(&words.label(), width);
        if lines.rows.len() > 3 {
            lines = name.line_ending_in(&words.name, &words.numbering, width);
        }
        let below = left + vec2(0.0, 26.0 + lines.size().y);
        self.galley(below - vec2(0.0, lines.size().y / 2.0), lines);
        self.text(
            below + vec2(0.0, 14.0),
            &entry.naming.subtitle,
            FontId::proportional(13.0),
            palette.quiet_text,
            width,
        );

        let foot = egui::pos2(left.x, room.bottom());
        let place = match (entry.state.status, entry.pages) {
            (_, 0) => String::new(),
            (Status::Reading, pages) => format!("Page {} of {pages}", entry.state.page + 1),
            (_, pages) => counted(pages, "page"),
        };
        self.text(foot - vec2(0.0, 21.0), &place, FontId::proportional(12.5), palette.quiet_text, width);
        let share = if entry.state.status == Status::Read { 1.0 } else { entry.progress() };
        self.bar(Rect::from_min_size(foot - vec2(0.0, 5.0), vec2(width, 4.0)), share);
        cover
    }

    /// A cover with its shadow on `ground`. One that stands for several books has more behind it.
    fn cover(
        &mut self,
        tile: &Tile,
        room: Rect,
        frame: Option<Color32>,
        ground: Color32,
        is_stack: bool,
    ) -> geometry::Rect {
        let catalogue = self.home.catalogue();
        let id = self.home.cover_of(tile);
        let texture = id.and_then(|id| self.home.covers.get(id, Kind::Card));
        let is_away = tile.books(catalogue).all(|book| catalogue.books[book].is_away);
        let card = Card { leaning: -1.0, frame, opacity: if is_away { 0.35 } else { 1.0 }, ..Card::new(room, texture) };
        let picture = self.canvas.card(&card);
        let unit = self.canvas.pixels_per_point.round().max(1.0);
        let strength = if self.ui.visuals().dark_mode { 2.4 } else { 1.0 };
        for (ring, darkness) in SHADOW.into_iter().enumerate() {
            let reach = (SHADOW.len() - ring) as f32 * unit;
            let shadow = picture.expand(Vec2::splat(reach)).translate(Vec2::new(0.0, 2.0 * unit));
            self.backdrop(shadow, ground.lerp_to_gamma(Color32::BLACK, darkness * strength), picture);
        }
        let tone = id.and_then(|id| self.home.covers.tone(id)).map_or([128; 3], |tone| tone.ground);
        for depth in [2.0, 1.0].into_iter().filter(|_| is_stack && frame.is_none()) {
            let behind = picture.expand(Vec2::new(0.0, -6.0 * depth * unit)).translate(Vec2::X * 5.0 * depth * unit);
            let colour = Color32::from_rgb(tone[0], tone[1], tone[2]).lerp_to_gamma(self.canvas.palette.handle, 0.5);
            self.backdrop(behind.expand(Vec2::splat(unit)), ground, picture);
            self.backdrop(behind, colour.lerp_to_gamma(ground, 0.25 * depth), picture);
        }
        if let Some(id) = id {
            self.canvas.failure_mark(self.ui, picture, self.home.covers.failure(id));
            self.canvas.want_card(id, room.size());
        }
        picture
    }

    /// Whether it has been read, is being read, or is a favourite.
    fn badges(&mut self, entry: &Entry, picture: Rect, is_one_book: bool) {
        let palette = self.canvas.palette;
        let icon = |icon: Icon| icon.unicode().to_string();
        match entry.state.status {
            Status::Read => {
                self.badge(picture.right_top(), &icon(Icon::Check), theme::icon_font(13.0), palette.hover, palette.text)
            }
            Status::Reading if is_one_book => {
                self.bar(
                    Rect::from_min_size(picture.left_bottom() + vec2(0.0, 5.0), vec2(picture.width(), 3.0)),
                    entry.progress(),
                );
            }
            Status::Reading | Status::Unread => {}
        }
        if entry.state.is_favourite && is_one_book {
            let corner = picture.right_top() + vec2(0.0, if entry.state.status == Status::Read { 25.0 } else { 0.0 });
            self.badge(corner, &icon(Icon::Heart), theme::icon_font(12.0), theme::RIBBON, Color32::WHITE);
        }
    }

    fn bar(&mut self, rect: Rect, share: f32) {
        let palette = self.canvas.palette;
        let whole = self.canvas.pixels(rect);
        self.canvas.block(whole, palette.handle.gamma_multiply(0.6));
        self.canvas.block(whole.part(geometry::Rect::new(Vec2::ZERO, Vec2::new(share, 1.0))), palette.accent);
    }

    fn badge(&self, corner: Pos2, text: &str, font: FontId, fill: Color32, colour: Color32) {
        let galley = Typesetter { ui: self.ui, font, colour }.line(text, 80.0);
        let size = vec2((galley.size().x + 12.0).max(21.0), 21.0);
        let size = if text.is_ascii() { size } else { egui::Vec2::splat(21.0) };
        let pill = Align2::RIGHT_TOP.anchor_size(corner + vec2(-5.0, 5.0), size);
        let painter = self.ui.painter().with_clip_rect(self.viewport);
        painter.rect_filled(pill, 11.0, fill);
        painter.galley(pill.center() - galley.size() / 2.0, galley, colour);
    }

    /// An opaque rectangle under the covers, without what `hole` hides.
    fn backdrop(&mut self, rect: geometry::Rect, colour: Color32, hole: geometry::Rect) {
        let clipped = Quad::solid(rect, colour.to_array()).clipped(self.canvas.pixels(self.viewport));
        self.canvas.scene.pages.extend(clipped.iter().flat_map(|quad| quad.outside(hole)));
    }

    /// A rectangle with round corners under the covers, as one band for each row of a corner.
    fn rounded(&mut self, rect: Rect, radius_pt: f32, colour: Color32) {
        let rect = self.canvas.pixels(rect);
        let radius = (radius_pt * self.canvas.pixels_per_point).round();
        self.backdrop(rect.expand(Vec2::NEG_Y * radius), colour, geometry::Rect::default());
        for row in (0..radius as usize).map(|row| row as f32) {
            let inset = (radius - (radius * radius - (radius - row - 0.5).powi(2)).sqrt()).round();
            for top in [rect.min.y + row, rect.max.y - row - 1.0] {
                let band = geometry::Rect::new(
                    Vec2::new(rect.min.x + inset, top),
                    Vec2::new(rect.size().x - 2.0 * inset, 1.0),
                );
                self.backdrop(band, colour, geometry::Rect::default());
            }
        }
    }

    /// `left` is the middle of the line's left end.
    pub fn text(&self, left: Pos2, text: &str, font: FontId, colour: Color32, width: f32) {
        self.galley(left, Typesetter { ui: self.ui, font, colour }.line(text, width));
    }

    fn galley(&self, left: Pos2, galley: std::sync::Arc<egui::Galley>) {
        let corner = left - vec2(0.0, galley.size().y / 2.0);
        self.ui.painter().with_clip_rect(self.viewport).galley(corner, galley, Color32::PLACEHOLDER);
    }
}
