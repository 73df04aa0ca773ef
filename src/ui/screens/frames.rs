//! Frames over the open pages, which the pointer draws, moves and resizes.

use eframe::egui::{self, Align2, Color32, CursorIcon, Pos2, Response, Sense, Stroke, StrokeKind, Ui};

use crate::book::Position;
use crate::geometry::Rect;
use crate::reader::{PageLayout, PageTransform};
use crate::ui::ActiveBook;
use crate::ui::widgets::canvas::Canvas;
use crate::ui::widgets::theme;

/// How near a side the pointer takes that side.
const GRIP_PT: f32 = 7.0;
const SMALLEST_PT: f32 = 10.0;
const BADGE_PT: f32 = 11.0;
const FRAME_COLOUR: Color32 = Color32::from_rgb(0x1F, 0x6F, 0xE5);
const SELECTED_COLOUR: Color32 = Color32::from_rgb(0xE0, 0x5A, 0x00);

/// A part of a page.
#[derive(Clone, Copy)]
pub struct Part {
    /// What its owner knows it by.
    pub index: usize,
    /// What it shows.
    pub number: usize,
    /// In fractions of the upright picture.
    pub rect: Rect,
    /// Only such a one can be dragged.
    pub is_selected: bool,
}

/// A part as it lies on the screen.
#[derive(Clone, Copy)]
struct Frame {
    page: Position,
    part: Part,
    rect: egui::Rect,
    /// Where the whole page lies.
    page_rect: egui::Rect,
}

/// What a drag has hold of.
#[derive(Clone, Copy)]
enum Hold {
    /// The left, top, right and bottom sides of a frame. All four move it.
    Sides(Frame, [bool; 4]),
    /// The first corner of a new one.
    Corner(Position),
}

/// What the pointer did in this frame.
pub struct Outcome {
    pub response: Response,
    /// The smallest part under it, so that an inset can be taken.
    pub under: Option<(Position, Part)>,
    /// Where a drag left the part of this index, or else a new one.
    pub dragged: Option<(Position, Option<usize>, Rect)>,
}

/// What is kept between frames.
#[derive(Default)]
pub struct Frames {
    /// With where the drag began.
    hold: Option<(Hold, Pos2)>,
}

impl Hold {
    /// The frame that the drag would leave.
    fn rect(self, from: Pos2, to: Pos2) -> egui::Rect {
        let Self::Sides(Frame { rect, page_rect, .. }, sides) = self else { return egui::Rect::from_two_pos(from, to) };
        if sides == [true; 4] {
            // A frame that left the page would be cut down to what stayed on it.
            return rect.translate((to - from).min(page_rect.max - rect.max).max(page_rect.min - rect.min));
        }
        let moved = |corner: Pos2, x: bool, y: bool| corner + (to - from) * egui::vec2(x.into(), y.into());
        egui::Rect::from_two_pos(moved(rect.min, sides[0], sides[1]), moved(rect.max, sides[2], sides[3]))
    }

    fn part(self) -> (Position, Option<usize>) {
        match self {
            Self::Sides(frame, _) => (frame.page, Some(frame.part.index)),
            Self::Corner(page) => (page, None),
        }
    }

    fn cursor(self) -> CursorIcon {
        match self {
            Self::Sides(_, [true, true, true, true]) => CursorIcon::Move,
            Self::Sides(_, [_, false, _, false]) => CursorIcon::ResizeHorizontal,
            Self::Sides(_, [false, _, false, _]) => CursorIcon::ResizeVertical,
            Self::Sides(_, [true, true, ..] | [.., true, true]) => CursorIcon::ResizeNwSe,
            Self::Sides(..) => CursorIcon::ResizeNeSw,
            Self::Corner(_) => CursorIcon::Crosshair,
        }
    }
}

/// A selected frame is moved or resized, but one that fills its page has nowhere to move to.
fn hold_at(frames: &[Frame], point: Pos2) -> Option<Hold> {
    let frame = *frames.iter().find(|frame| frame.part.is_selected && frame.rect.expand(GRIP_PT).contains(point))?;
    let rect = frame.rect;
    let distances = [point.x - rect.left(), point.y - rect.top(), point.x - rect.right(), point.y - rect.bottom()];
    let sides = distances.map(|distance| distance.abs() <= GRIP_PT);
    let sides = if sides.contains(&true) { Some(sides) } else { (frame.part.rect != Rect::UNIT).then_some([true; 4]) };
    Some(Hold::Sides(frame, sides?))
}

impl Frames {
    pub fn show(
        &mut self,
        ui: &Ui,
        canvas: &Canvas,
        area: egui::Rect,
        book: &ActiveBook,
        layout: &PageLayout,
        parts_of: impl Fn(Position) -> Vec<Part>,
    ) -> Outcome {
        let resting = layout.resting.iter().filter(|_| layout.leaves.is_empty());
        let mut pages: Vec<(Position, PageTransform)> = resting
            .filter_map(|placed| Some((placed.page?, book.reader.transform_at(placed.page?, placed.page_rect))))
            .collect();
        pages.dedup_by_key(|(page, _)| *page);
        let frames_on = |&(page, transform): &(Position, PageTransform)| {
            parts_of(page).into_iter().map(move |part| Frame {
                page,
                part,
                rect: canvas.points(transform.screen_from_fractions(part.rect)),
                page_rect: canvas.points(transform.screen_from_fractions(Rect::UNIT)),
            })
        };
        let mut frames: Vec<_> = pages.iter().flat_map(frames_on).collect();

        let response = ui.interact(area, ui.scope_id().with("frames"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Document, true, "Frames"));
        let hold_or_corner =
            |point| hold_at(&frames, point).or_else(|| layout.page_nearest(canvas.pixel(point)).map(Hold::Corner));
        if response.drag_started_by(egui::PointerButton::Primary) {
            self.hold =
                ui.input(|input| input.pointer.press_origin()).and_then(|from| Some((hold_or_corner(from)?, from)));
        }
        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        let held = self.hold.zip(pointer).map(|((hold, from), to)| (hold, hold.rect(from, to)));
        if let Some(hold) = held.map(|(hold, _)| hold).or_else(|| hold_or_corner(response.hover_pos()?)) {
            ui.ctx().set_cursor_icon(hold.cursor());
        }
        self.hold.take_if(|_| !response.dragged());
        let dragged = held.filter(|(_, rect)| self.hold.is_none() && rect.size().min_elem() >= SMALLEST_PT).and_then(
            |(hold, rect)| {
                let (page, index) = hold.part();
                Some((page, index, pages.iter().find(|(it, _)| *it == page)?.1.fractions_of_rect(canvas.pixels(rect))))
            },
        );
        let around = frames.iter().filter(|frame| pointer.is_some_and(|point| frame.rect.contains(point)));
        let under = around.min_by(|a, b| a.rect.area().total_cmp(&b.rect.area())).map(|frame| (frame.page, frame.part));

        let painter = ui.painter().with_clip_rect(area);
        frames.sort_by_key(|frame| frame.part.is_selected);
        for Frame { page, part, rect, .. } in frames {
            let rect = held.filter(|(hold, _)| hold.part() == (page, Some(part.index))).map_or(rect, |(_, rect)| rect);
            paint(&painter, rect, Some(part.number), part.is_selected);
        }
        if let Some((Hold::Corner(_), rect)) = held {
            paint(&painter, rect, None, true);
        }
        Outcome { response, under, dragged }
    }
}

/// The colours are the same in both themes, since they lie on the page.
fn paint(painter: &egui::Painter, rect: egui::Rect, number: Option<usize>, is_selected: bool) {
    let colour = if is_selected { SELECTED_COLOUR } else { FRAME_COLOUR };
    let fill = if is_selected { colour.gamma_multiply(0.1) } else { Color32::TRANSPARENT };
    painter.rect_stroke(rect.shrink(2.0), 0.0, Stroke::new(1.0, Color32::WHITE), StrokeKind::Inside);
    painter.rect(rect, 0.0, fill, Stroke::new(2.0, colour), StrokeKind::Inside);
    if let Some(number) = number {
        let centre = rect.center_top() + egui::vec2(0.0, BADGE_PT + 5.0);
        painter.circle(centre, BADGE_PT, colour, Stroke::new(1.0, Color32::WHITE));
        painter.text(centre, Align2::CENTER_CENTER, number, theme::strong_font(12.5), Color32::WHITE);
    }
}
