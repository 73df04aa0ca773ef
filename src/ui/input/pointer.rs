//! The pointer, the wheel and fingers on the book itself.

use eframe::egui::{self, Event, PointerButton, Rect, Response, Sense, Ui};
use glam::Vec2;

use super::wheel::{self, TurnCounter};
use crate::reader::{Action, PointerInput, Reader, WheelInput};
use crate::session::{Command, TextCommand};
use crate::text::Unit;
use crate::turn::Way;
use crate::ui::widgets::canvas::Canvas;
use crate::ui::widgets::menus;

const NEXT_CLICK_S: f64 = 0.45;
const SAME_PLACE_PT: f32 = 4.0;
/// What one click selects, and two, and so on.
const UNITS: [Option<Unit>; 4] = [None, Some(Unit::Word), Some(Unit::Line), Some(Unit::Paragraph)];

/// What is known of the pointer over the book from one frame to the next.
#[derive(Default)]
pub struct BookPointer {
    turn_counter: TurnCounter,
    position: Option<Vec2>,
    is_pressed: bool,
    /// A corner lifts for a pointer that comes to it, not for one that was left there.
    is_hovering: bool,
    /// What egui says of the book's area in this frame.
    response: Option<Response>,
    /// A right button that was held for the wheel opens no menu.
    has_rolled_with_right_button: bool,
    menu_asked_at: Option<Vec2>,
    /// The last press that selects words.
    selecting: Option<SelectingPress>,
}

#[derive(Clone, Copy)]
struct SelectingPress {
    at: egui::Pos2,
    time_s: f64,
    /// How many came quickly before it, at the same place.
    earlier_clicks: usize,
    is_down: bool,
}

/// What the pointer is used for, besides the book itself.
#[derive(Clone, Copy)]
pub struct PointerUse {
    pub takes_wheel: bool,
    pub takes_buttons: bool,
    /// Whether the book has words, which a drag with Shift selects.
    pub has_words: bool,
    /// Whether any drag selects them.
    pub is_selecting: bool,
}

impl BookPointer {
    /// In pixels, if it is over the book's part of the window.
    pub fn position(&self) -> Option<Vec2> {
        self.position
    }

    /// Call this when the keyboard takes over.
    pub fn stop_hovering(&mut self) {
        self.is_hovering = false;
    }

    /// Where a right click or a long touch asked for the context menu, if one did in this frame.
    pub fn menu_asked_at(&self) -> Option<Vec2> {
        self.menu_asked_at
    }

    pub fn show_menu(&self, contents: impl FnOnce(&mut Ui)) {
        if let Some(response) = self.response.as_ref().filter(|_| !self.has_rolled_with_right_button) {
            menus::on_right_click(response, contents);
        }
    }

    /// This frame's commands, in the order of their events.
    pub fn read(&mut self, ui: &Ui, canvas: &Canvas, area: Rect, reader: &Reader, uses: PointerUse) -> Vec<Command> {
        let response = ui.interact(area, ui.scope_id().with("book"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Document, true, "Book"));
        let is_under_dialog = ui.memory(|memory| memory.top_modal_layer().is_some());
        let mut commands = self.read_buttons(
            ui,
            canvas,
            if is_under_dialog || !uses.takes_buttons { Rect::NOTHING } else { area },
            uses,
        );

        let mut inputs = Vec::new();
        let pinch = ui.input(|input| input.multi_touch());
        if let Some(pinch) = pinch {
            inputs.extend(self.let_go());
            inputs.push(PointerInput::Zoom { about: canvas.pixel(pinch.center_pos), factor: pinch.zoom_delta });
            inputs.push(PointerInput::Pan(-canvas.pixel(pinch.translation_delta.to_pos2())));
        }
        let hover = ui.ctx().pointer_hover_pos().filter(|_| response.contains_pointer() && !is_under_dialog);
        self.position = hover.map(|position| canvas.pixel(position));
        inputs.push(PointerInput::Hover(
            self.position.filter(|_| self.is_hovering && !uses.is_selecting && uses.takes_buttons),
        ));
        if let Some(about) = self.position.filter(|_| uses.takes_wheel && !ui.ctx().any_popup_open()) {
            let factor = ui.input(|input| input.zoom_delta());
            if factor != 1.0 && pinch.is_none() {
                inputs.push(PointerInput::Zoom { about, factor });
            }
            for roll in wheel::rolls(ui.ctx()) {
                // A swipe that scrolled to the page's edge is spent; only a new one turns the page.
                let turns = self.turn_counter.turns(roll, reader.mode().direction.sign(), canvas.now_s);
                let distance = roll.points * canvas.pixels_per_point;
                inputs.push(PointerInput::Wheel(WheelInput { distance, is_notched: roll.is_notched, turns }));
                self.is_hovering = false;
            }
        }
        let asked_at = response.interact_pointer_pos().or(hover).filter(|_| response.secondary_clicked());
        self.menu_asked_at = asked_at.map(|position| canvas.pixel(position));
        if self.menu_asked_at.is_some() {
            inputs.extend(self.let_go());
        }
        self.response = Some(response);
        commands.extend(inputs.into_iter().map(Command::Point));
        commands
    }

    fn read_buttons(&mut self, ui: &Ui, canvas: &Canvas, area: Rect, uses: PointerUse) -> Vec<Command> {
        // A click that closes a menu must not turn a page too.
        let is_on_book = |position| {
            area.contains(position)
                && !ui.ctx().any_popup_open()
                && ui.ctx().layer_id_at(position) == Some(ui.layer_id())
        };
        let mut commands = Vec::new();
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::PointerButton { pos, button, pressed: true, modifiers } if is_on_book(pos) => match button {
                    PointerButton::Primary if uses.is_selecting || uses.has_words && modifiers.shift => {
                        let unit = self.start_selecting(pos, canvas.now_s);
                        commands.push(Command::Text(TextCommand::SelectAt(canvas.pixel(pos), unit)));
                    }
                    PointerButton::Primary => {
                        self.is_pressed = true;
                        commands.push(Command::Point(PointerInput::Press(canvas.pixel(pos))));
                    }
                    PointerButton::Extra1 => commands.push(Command::Read(Action::Retrace(Way::Backward))),
                    PointerButton::Extra2 => commands.push(Command::Read(Action::Retrace(Way::Forward))),
                    PointerButton::Middle => commands.push(Command::Loupe),
                    PointerButton::Secondary => self.has_rolled_with_right_button = false,
                },
                Event::PointerButton { pos, button: PointerButton::Primary, pressed: false, .. } if self.is_pressed => {
                    let velocity = ui.input(|input| input.pointer.velocity());
                    commands.push(Command::Point(PointerInput::Drag(canvas.pixel(pos))));
                    commands.push(Command::Point(PointerInput::Release(canvas.pixel(velocity.to_pos2()))));
                    self.is_pressed = false;
                    self.is_hovering = false;
                }
                Event::PointerMoved(pos) if self.is_pressed => {
                    commands.push(Command::Point(PointerInput::Drag(canvas.pixel(pos))))
                }
                Event::PointerMoved(pos)
                    if self.selecting.is_some_and(|it| it.is_down && it.at.distance(pos) > SAME_PLACE_PT) =>
                {
                    commands.push(Command::Text(TextCommand::SelectTo(canvas.pixel(pos))));
                }
                Event::PointerButton { button: PointerButton::Primary, pressed: false, .. } => {
                    commands.extend(self.let_go().map(Command::Point))
                }
                Event::MouseWheel { .. } => {
                    self.has_rolled_with_right_button |= ui.input(|input| input.pointer.secondary_down());
                }
                Event::PointerMoved(_) => self.is_hovering = true,
                // No release may follow either of these.
                Event::PointerGone | Event::WindowFocused(false) => commands.extend(self.let_go().map(Command::Point)),
                _ => {}
            }
        }
        commands
    }

    fn start_selecting(&mut self, at: egui::Pos2, time_s: f64) -> Option<Unit> {
        let earlier =
            self.selecting.filter(|it| time_s - it.time_s < NEXT_CLICK_S && it.at.distance(at) <= SAME_PLACE_PT);
        let earlier_clicks = earlier.map_or(0, |it| (it.earlier_clicks + 1).min(UNITS.len() - 1));
        self.selecting = Some(SelectingPress { at, time_s, earlier_clicks, is_down: true });
        UNITS[earlier_clicks]
    }

    fn let_go(&mut self) -> Option<PointerInput> {
        self.selecting = self.selecting.map(|press| SelectingPress { is_down: false, ..press });
        std::mem::take(&mut self.is_pressed).then_some(PointerInput::LetGo)
    }
}
