//! What the frames over the open pages stand for, while their panels are edited or they are cropped.

use eframe::egui::{self, Ui};
use lucide_icons::Icon;

use super::frames::{Frames, Outcome, Part};
use crate::book::{PageIndex, Position};
use crate::reader::PageLayout;
use crate::session::{Command, MendCommand, PanelCommand};
use crate::turn::Way;
use crate::ui::ActiveBook;
use crate::ui::widgets::canvas::Canvas;
use crate::ui::widgets::controls::Controls;
use crate::ui::widgets::menus;

/// What is kept between frames.
#[derive(Default)]
pub struct FrameTools {
    frames: Frames,
    menu_point: glam::Vec2,
}

impl FrameTools {
    pub fn show_panels(
        &mut self,
        ui: &Ui,
        canvas: &Canvas,
        controls: &mut Controls<'_>,
        area: egui::Rect,
        book: &ActiveBook,
        layout: &PageLayout,
    ) {
        let session = controls.session();
        let panels_of = |page: Position| {
            let part = |(index, rect)| Part {
                index,
                number: index + 1,
                rect,
                is_selected: session.is_panel_selected(book.page(page).id, index),
            };
            book.panels(page).into_iter().flatten().map(|panel| panel.rect).enumerate().map(part).collect()
        };
        let Outcome { response, under, dragged } = self.frames.show(ui, canvas, area, book, layout, panels_of);
        let mut commands = match dragged {
            Some((page, None, rect)) => vec![PanelCommand::Draw(page, rect)],
            Some((page, panel, rect)) => {
                vec![PanelCommand::Select { page, panel, toggles: false }, PanelCommand::Place(rect)]
            }
            None => Vec::new(),
        };
        let is_for_menu = response.secondary_clicked();
        if let Some(point) = response.interact_pointer_pos().filter(|_| response.clicked() || is_for_menu) {
            self.menu_point = canvas.pixel(point);
            if !(is_for_menu && under.is_some_and(|(_, part)| part.is_selected)) {
                let page = under.map_or(book.reader.spot().page, |(page, _)| page);
                let toggles = ui.input(|input| input.modifiers.shift || input.modifiers.command);
                commands.push(PanelCommand::Select { page, panel: under.map(|(_, part)| part.index), toggles });
            }
        }
        controls.give(commands.into_iter().map(Command::Panels));

        let here = Some(self.menu_point);
        menus::on_right_click(&response, |ui| {
            controls.own_item(ui, Icon::Rows2, "Split across here", Command::Panels(PanelCommand::SplitAcross(here)));
            controls.own_item(ui, Icon::Columns2, "Split down here", Command::Panels(PanelCommand::SplitDown(here)));
            let edits = [
                PanelCommand::Join,
                PanelCommand::Move(Way::Backward),
                PanelCommand::Move(Way::Forward),
                PanelCommand::Remove,
            ];
            controls.menu_items(ui, edits.map(Command::Panels));
            ui.separator();
            controls.menu_items(ui, [PanelCommand::Reset, PanelCommand::Edit].map(Command::Panels));
        });
    }

    /// The pages show uncropped meanwhile, so a split scan has a frame for each half.
    pub fn show_crops(
        &mut self,
        ui: &Ui,
        canvas: &Canvas,
        controls: &mut Controls<'_>,
        area: egui::Rect,
        book: &ActiveBook,
        layout: &PageLayout,
    ) {
        let crops_of = |page: Position| {
            let part = |index: usize| {
                let rect = book.page(page).mend.uncropped().seen(book.book().pages[index].mend.crop);
                Part { index, number: book.position_of(PageIndex(index)).number(), rect, is_selected: true }
            };
            book.book().parts_around(book.index_of(page)).map(part).collect()
        };
        if let Some((page, index, rect)) = self.frames.show(ui, canvas, area, book, layout, crops_of).dragged {
            controls.give([Command::Mend(MendCommand::CropTo(index.map_or(book.index_of(page), PageIndex), rect))]);
        }
    }
}
