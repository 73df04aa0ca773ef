//! The numbered frames over the open pages while their panels are corrected, and what the pointer does to them.

use eframe::egui::{self, Align2, Color32, CursorIcon, Pos2, Response, Sense, Stroke, StrokeKind, Ui};
use lucide_icons::Icon;

use crate::book::Position;
use crate::reader::{PageLayout, PageTransform};
use crate::session::{Arrange, Command, PanelCommand};
use crate::turn::Way;
use crate::ui::ActiveBook;
use crate::ui::widgets::canvas::Canvas;
use crate::ui::widgets::controls::Controls;
use crate::ui::widgets::{menus, theme};

/// How near a side the pointer takes that side.
const GRIP_PT: f32 = 7.0;
const SMALLEST_PT: f32 = 10.0;
const BADGE_PT: f32 = 11.0;
const FRAME_COLOUR: Color32 = Color32::from_rgb(0x1F, 0x6F, 0xE5);
const SELECTED_COLOUR: Color32 = Color32::from_rgb(0xE0, 0x5A, 0x00);

/// A panel as it lies on the screen.
#[derive(Clone, Copy)]
struct Frame {
    page: Position,
    index: usize,
    rect: egui::Rect,
    is_selected: bool,
}

/// What a drag has hold of.
#[derive(Clone, Copy)]
enum Hold {
    /// The left, top, right and bottom sides of a frame. All four move it.
    Sides(Frame, [bool; 4]),
    /// The first corner of a new one.
    Corner(Position),
}

/// What is kept between frames.
#[derive(Default)]
pub struct Corrections {
    /// With where the drag began.
    hold: Option<(Hold, Pos2)>,
    menu_point: glam::Vec2,
}

impl Hold {
    /// The frame that the drag would leave.
    fn rect(self, from: Pos2, to: Pos2) -> egui::Rect {
        let Self::Sides(Frame { rect, .. }, sides) = self else { return egui::Rect::from_two_pos(from, to) };
        let moved = |corner: Pos2, x: bool, y: bool| corner + (to - from) * egui::vec2(x.into(), y.into());
        egui::Rect::from_two_pos(moved(rect.min, sides[0], sides[1]), moved(rect.max, sides[2], sides[3]))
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

/// The smallest frame at a point, so that an inset can be taken.
fn frame_at(frames: &[Frame], point: Pos2) -> Option<Frame> {
    frames
        .iter()
        .filter(|frame| frame.rect.contains(point))
        .min_by(|a, b| a.rect.area().total_cmp(&b.rect.area()))
        .copied()
}

/// A selected frame is moved or resized. A drag anywhere else draws a new one.
fn hold_at(frames: &[Frame], point: Pos2) -> Option<Hold> {
    let frame = *frames.iter().find(|frame| frame.is_selected && frame.rect.expand(GRIP_PT).contains(point))?;
    let rect = frame.rect;
    let distances = [point.x - rect.left(), point.y - rect.top(), point.x - rect.right(), point.y - rect.bottom()];
    let sides = distances.map(|distance| distance.abs() <= GRIP_PT);
    Some(Hold::Sides(frame, if sides.contains(&true) { sides } else { [true; 4] }))
}

impl Corrections {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        canvas: &Canvas,
        controls: &mut Controls<'_>,
        area: egui::Rect,
        book: &ActiveBook,
        layout: &PageLayout,
    ) {
        let mut pages: Vec<_> =
            layout.resting.iter().filter_map(|placed| Some((placed.page?, placed.page_rect))).collect();
        pages.dedup_by_key(|(page, _)| *page);
        pages.retain(|_| layout.leaves.is_empty());
        let transforms: Vec<(Position, PageTransform)> =
            pages.into_iter().map(|(page, rect)| (page, book.reader.transform_at(page, rect))).collect();
        let mut frames = Vec::new();
        for &(page, transform) in &transforms {
            for (index, panel) in book.panels(page).into_iter().flatten().enumerate() {
                let is_selected = controls.session().is_panel_selected(book.page(page).id, index);
                frames.push(Frame {
                    page,
                    index,
                    rect: canvas.points(transform.screen_from_fractions(panel.rect)),
                    is_selected,
                });
            }
        }

        let response = ui.interact(area, ui.scope_id().with("panels"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Document, true, "Panels"));
        let hold_or_corner =
            |point| hold_at(&frames, point).or_else(|| layout.page_nearest(canvas.pixel(point)).map(Hold::Corner));
        if response.drag_started_by(egui::PointerButton::Primary) {
            self.hold =
                ui.input(|input| input.pointer.press_origin()).and_then(|from| Some((hold_or_corner(from)?, from)));
        }
        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        let dragged = self.hold.zip(pointer).map(|((hold, from), to)| (hold, hold.rect(from, to)));
        if let Some(hold) = dragged.map(|(hold, _)| hold).or_else(|| hold_or_corner(response.hover_pos()?)) {
            ui.ctx().set_cursor_icon(hold.cursor());
        }
        if !response.dragged() {
            self.hold = None;
            let on_page = |page, rect| {
                Some(transforms.iter().find(|(it, _)| *it == page)?.1.fractions_of_rect(canvas.pixels(rect)))
            };
            let commands = match dragged.filter(|(_, rect)| rect.size().min_elem() >= SMALLEST_PT) {
                Some((Hold::Corner(page), rect)) => {
                    [None, on_page(page, rect).map(|rect| PanelCommand::Draw(page, rect))]
                }
                Some((Hold::Sides(frame, _), rect)) => {
                    [Some(select(frame, false)), on_page(frame.page, rect).map(PanelCommand::Place)]
                }
                None => [None; 2],
            };
            controls.give(commands.into_iter().flatten().map(Command::Panels));
        }
        self.read_clicks(ui, canvas, controls, &response, &frames, book);

        let painter = ui.painter().with_clip_rect(area);
        frames.sort_by_key(|frame| frame.is_selected);
        for frame in &frames {
            let rect = match dragged {
                Some((Hold::Sides(held, _), rect)) if (held.page, held.index) == (frame.page, frame.index) => rect,
                _ => frame.rect,
            };
            paint(&painter, rect, Some(frame.index + 1), frame.is_selected);
        }
        if let Some((Hold::Corner(_), rect)) = dragged {
            paint(&painter, rect, None, true);
        }
    }

    fn read_clicks(
        &mut self,
        ui: &Ui,
        canvas: &Canvas,
        controls: &mut Controls<'_>,
        response: &Response,
        frames: &[Frame],
        book: &ActiveBook,
    ) {
        if let Some(point) =
            response.interact_pointer_pos().filter(|_| response.clicked() || response.secondary_clicked())
        {
            self.menu_point = canvas.pixel(point);
            let toggles = ui.input(|input| input.modifiers.shift || input.modifiers.command);
            let command = match frame_at(frames, point) {
                Some(frame) if frame.is_selected && response.secondary_clicked() => None,
                Some(frame) => Some(select(frame, toggles)),
                None => Some(PanelCommand::Select { page: book.reader.spot().page, panel: None, toggles: false }),
            };
            controls.give(command.map(Command::Panels));
        }
        let here = Some(self.menu_point);
        menus::on_right_click(response, |ui| {
            controls.own_item(ui, Icon::Rows2, "Split across here", Command::Panels(PanelCommand::SplitAcross(here)));
            controls.own_item(ui, Icon::Columns2, "Split down here", Command::Panels(PanelCommand::SplitDown(here)));
            let arranging =
                [Arrange::Move(Way::Backward), Arrange::Move(Way::Forward), Arrange::Hide].map(Command::Arrange);
            controls.menu_items(ui, [Command::Panels(PanelCommand::Join)].into_iter().chain(arranging));
            ui.separator();
            controls.menu_items(ui, [PanelCommand::Reset, PanelCommand::Correct].map(Command::Panels));
        });
    }
}

fn select(frame: Frame, toggles: bool) -> PanelCommand {
    PanelCommand::Select { page: frame.page, panel: Some(frame.index), toggles }
}

/// The colours are the same in both themes, since they lie on the page.
fn paint(painter: &egui::Painter, rect: egui::Rect, number: Option<usize>, is_selected: bool) {
    let colour = if is_selected { SELECTED_COLOUR } else { FRAME_COLOUR };
    let fill = if is_selected { colour.gamma_multiply(0.14) } else { Color32::TRANSPARENT };
    painter.rect_stroke(rect.shrink(2.0), 0.0, Stroke::new(1.0, Color32::WHITE), StrokeKind::Inside);
    painter.rect(rect, 0.0, fill, Stroke::new(2.0, colour), StrokeKind::Inside);
    if let Some(number) = number {
        let centre = rect.center_top() + egui::vec2(0.0, BADGE_PT + 5.0);
        painter.circle(centre, BADGE_PT, colour, Stroke::new(1.0, Color32::WHITE));
        painter.text(centre, Align2::CENTER_CENTER, number, theme::strong_font(12.5), Color32::WHITE);
    }
}
