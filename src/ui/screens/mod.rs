//! What fills the window under the toolbar. Each screen draws from the session and returns commands.

mod loupe;
mod overview;
mod pages;
mod panels;
mod reader;
mod shelf;

use eframe::egui::{self, Modifiers, Ui};

use super::Session;
use super::widgets::canvas::Canvas;
use super::widgets::controls::Controls;
use super::widgets::grid::Grid;
use crate::session::{Command, GridCommand, Screen, Selecting};
use overview::OverviewScreen;
use panels::PanelState;
pub use panels::Panels;
use reader::ReaderScreen;

/// What the screens keep between frames, such as how far they are scrolled. A new screen starts afresh.
#[derive(Default)]
pub struct Screens {
    serial: u64,
    reader: ReaderScreen,
    overview: OverviewScreen,
    shelf: Grid,
    panel_state: PanelState,
}

impl Screens {
    pub fn lay_out(&mut self, ctx: &egui::Context, session: &Session) -> Panels {
        self.follow(session);
        self.panel_state.panels(ctx, session)
    }

    fn follow(&mut self, session: &Session) {
        if self.serial != session.screen_serial() {
            let panel_state = std::mem::take(&mut self.panel_state);
            *self = Self { serial: session.screen_serial(), panel_state, ..Self::default() };
        }
    }

    /// In a grid, the reading keys move the cursor.
    pub fn interpret_key(&mut self, session: &Session, command: Command, modifiers: Modifiers) -> Command {
        let Command::Read(action) = command else { return command };
        let cell = match (session.screen(), session.book()) {
            (Screen::Overview(overview), Some(book)) => {
                self.overview.grid.cell_after(action, overview::contents(overview, book))
            }
            (Screen::Shelf(shelf), _) => self.shelf.cell_after(action, shelf::contents(shelf)),
            (Screen::Reader(_) | Screen::Overview(_), _) => {
                self.reader.pointer.stop_hovering();
                None
            }
        };
        cell.map_or(command, |cell| {
            Command::Grid(GridCommand::Select { cell, how: Selecting { extends: modifiers.shift, toggles: false } })
        })
    }

    /// What the pointer did to the book. It is applied before drawing, so that a leaf does not trail the hand.
    pub fn read_pointer(&mut self, ui: &Ui, canvas: &Canvas, panels: Panels, session: &Session) -> Vec<Command> {
        match (session.screen(), session.book()) {
            (&Screen::Reader(tools), Some(book)) => self.reader.read_pointer(ui, canvas, panels, &book.reader, tools),
            _ => Vec::new(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, canvas: &mut Canvas, controls: &mut Controls<'_>, panels: Panels) {
        let session = controls.session();
        let grid_area = ui.ctx().content_rect().with_min_y(panels.stage.top());
        match (session.screen(), session.book()) {
            (&Screen::Reader(tools), Some(book)) => self.reader.show(ui, canvas, controls, panels, book, tools),
            (Screen::Overview(overview), Some(book)) => {
                self.overview.show(ui, canvas, controls, grid_area, overview, book)
            }
            (Screen::Shelf(shelf), _) => shelf::show(ui, canvas, controls, grid_area, &mut self.shelf, shelf),
            (Screen::Reader(_) | Screen::Overview(_), None) => {}
        }
    }
}
