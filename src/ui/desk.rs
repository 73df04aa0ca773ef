//! The pointer, the wheel and fingers on the book itself.

use eframe::egui::{self, CursorIcon, Event, PointerButton, Rect, Sense, Ui};
use glam::Vec2;

use super::canvas::Canvas;
use super::wheel::{self, Swipe};
use crate::reader::{Action, Reader};
use crate::turn::Way;

#[derive(Default)]
pub struct Desk {
    swipe: Swipe,
    is_pressed: bool,
    /// A corner lifts for a pointer that comes to it, not for one that was left there.
    is_hovering: bool,
}

impl Desk {
    /// Returns the pointer's position, if it is over the book's part of the window.
    pub fn interact(&mut self, ui: &Ui, canvas: &Canvas, area: Rect, reader: &mut Reader) -> Option<Vec2> {
        let response = ui.interact(area, ui.scope_id().with("book"), Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Document, true, "Book"));
        let (events, velocity, pinch, zoom) =
            ui.input(|input| (input.events.clone(), input.pointer.velocity(), input.multi_touch(), input.zoom_delta()));
        // A click that closes a menu must not turn a page too.
        let is_open_to = |position| {
            area.contains(position)
                && !ui.ctx().any_popup_open()
                && ui.ctx().layer_id_at(position) == Some(ui.layer_id())
        };
        let is_modal = ui.memory(|memory| memory.top_modal_layer().is_some());

        for event in events {
            match event {
                Event::PointerButton { pos, button, pressed: true, .. } if is_open_to(pos) && !is_modal => match button
                {
                    PointerButton::Primary => {
                        self.is_pressed = true;
                        reader.press(canvas.pixel(pos));
                    }
                    PointerButton::Extra1 => reader.act(Action::Retrace(Way::Backward)),
                    PointerButton::Extra2 => reader.act(Action::Retrace(Way::Forward)),
                    PointerButton::Secondary | PointerButton::Middle => {}
                },
                Event::PointerButton { pos, button: PointerButton::Primary, pressed: false, .. } if self.is_pressed => {
                    reader.drag(canvas.pixel(pos));
                    reader.release(canvas.pixel(velocity.to_pos2()));
                    self.is_pressed = false;
                    self.is_hovering = false;
                }
                Event::PointerMoved(pos) if self.is_pressed => reader.drag(canvas.pixel(pos)),
                Event::PointerMoved(_) => self.is_hovering = true,
                // No release may follow either of these.
                Event::PointerGone | Event::WindowFocused(false) => self.let_go(reader),
                _ => {}
            }
        }
        if let Some(pinch) = pinch {
            self.let_go(reader);
            reader.zoom_about(canvas.pixel(pinch.center_pos), pinch.zoom_delta);
            reader.scroll(-canvas.pixel(pinch.translation_delta.to_pos2()));
        }
        let pointer = ui
            .ctx()
            .pointer_hover_pos()
            .filter(|_| response.contains_pointer() && !is_modal)
            .map(|it| canvas.pixel(it));
        reader.hover(pointer.filter(|_| self.is_hovering));
        if let Some(pointer) = pointer {
            if zoom != 1.0 && pinch.is_none() {
                reader.zoom_about(pointer, zoom);
            }
            self.roll(ui, canvas, reader);
            if reader.can_grab(pointer) || reader.is_grabbed() {
                ui.ctx().set_cursor_icon(if reader.is_grabbed() { CursorIcon::Grabbing } else { CursorIcon::Grab });
            }
        }
        pointer
    }

    /// Call this when the keyboard takes over.
    pub fn stop_hovering(&mut self) {
        self.is_hovering = false;
    }

    pub fn let_go(&mut self, reader: &mut Reader) {
        if std::mem::take(&mut self.is_pressed) {
            reader.let_go();
        }
    }

    fn roll(&mut self, ui: &Ui, canvas: &Canvas, reader: &mut Reader) {
        for roll in wheel::rolls(ui.ctx()) {
            let distance = roll.points * canvas.pixels_per_point;
            // A swipe that scrolled to the page's edge is spent; only a new one turns the page.
            let turns = self.swipe.turns(roll, reader.mode().direction.sign(), canvas.now_s);
            if reader.takes_scroll(distance) {
                if roll.is_notched { reader.scroll_smoothly(distance) } else { reader.scroll(distance) }
            } else {
                (0..turns.abs()).for_each(|_| reader.act(Action::Turn(Way::of(turns as f32))));
            }
            self.is_hovering = false;
        }
    }
}
