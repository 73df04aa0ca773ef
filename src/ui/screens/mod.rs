//! What fills the window under the toolbar. Each screen draws from the session and returns commands.

mod frame_tools;
mod frames;
mod home;
mod loupe;
mod overview;
mod pages;
mod panels;
mod reader;
mod words;

use eframe::egui::{self, Modifiers, Ui};

use super::Session;
use super::input::pointer::PointerUse;
use super::widgets::canvas::Canvas;
use super::widgets::controls::Controls;
use crate::reader::Action;
use crate::session::{Arrange, Command, GridCommand, LibraryCommand, MendCommand, PanelCommand, Screen, Selecting};
use crate::turn::Way;
use home::HomeScreen;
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
    home: HomeScreen,
    panel_state: PanelState,
}

impl Screens {
    pub fn lay_out(&mut self, ctx: &egui::Context, session: &Session) -> Panels {
        self.sync(session);
        self.panel_state.panels(ctx, session)
    }

    fn sync(&mut self, session: &Session) {
        if self.serial != session.screen_serial() {
            let panel_state = std::mem::take(&mut self.panel_state);
            *self = Self { serial: session.screen_serial(), panel_state, ..Self::default() };
        }
    }

    /// What a key means on the present screen. In a grid, the reading keys move the cursor.
    pub fn interpret_key(&mut self, session: &Session, command: Command, modifiers: Modifiers) -> Command {
        let command = as_meant_on(session.screen(), command);
        let Command::Read(action) = command else { return command };
        let cell = match (session.screen(), session.book()) {
            (Screen::Overview(overview), Some(book)) => {
                self.overview.grid.cell_after(action, overview::contents(overview, book))
            }
            (Screen::Home, _) if action == Action::Retrace(Way::Backward) => {
                return Command::Library(LibraryCommand::Back);
            }
            (Screen::Home, _) => {
                session.home().and_then(|home| self.home.tile_after(action, home, session.settings().grid_scale()))
            }
            (Screen::Reader(_) | Screen::Overview(_), _) => {
                self.reader.pointer.stop_hovering();
                None
            }
        };
        cell.map_or(command, |cell| {
            Command::Grid(GridCommand::Select { cell, how: Selecting { extends: modifiers.shift, toggles: false } })
        })
    }

    /// What the pointer did to the book, or what was typed into the search. It is applied before drawing, so that a leaf
    /// does not trail the hand, nor a search the keys.
    pub fn read_input(&mut self, ui: &mut Ui, canvas: &Canvas, panels: Panels, session: &Session) -> Vec<Command> {
        match (session.screen(), session.book()) {
            (&Screen::Reader(tools), Some(book)) => self.reader.read_pointer(
                ui,
                canvas,
                panels,
                &book.reader,
                PointerUse {
                    takes_wheel: !tools.has_loupe,
                    has_words: session.text().has_words(),
                    is_selecting: session.text().is_selecting(),
                    takes_buttons: !tools.edits_panels && !tools.crops,
                },
            ),
            _ => {
                let area = grid_area(ui, panels);
                Vec::from_iter(
                    session.home().and_then(|home| HomeScreen::read_search(ui, area, home, session.dialog().is_some())),
                )
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, canvas: &mut Canvas, controls: &mut Controls<'_>, panels: Panels) {
        let session = controls.session();
        let grid_area = grid_area(ui, panels);
        match (session.screen(), session.book()) {
            (&Screen::Reader(tools), Some(book)) => self.reader.show(ui, canvas, controls, panels, book, tools),
            (Screen::Overview(overview), Some(book)) => {
                self.overview.show(ui, canvas, controls, grid_area, overview, book)
            }
            (Screen::Home, _) => {
                if let Some(home) = session.home() {
                    self.home.show(ui, canvas, controls, grid_area, home);
                }
            }
            (Screen::Reader(_) | Screen::Overview(_), None) => {}
        }
    }
}

/// Some keys act on whatever the screen has selected: pages, panels or books.
fn as_meant_on(screen: &Screen, command: Command) -> Command {
    match (screen, command) {
        (Screen::Overview(_), Command::Read(Action::Rotate)) => Command::Mend(MendCommand::Rotate(1)),
        (Screen::Overview(_), Command::Read(Action::TrimMargins)) => Command::Mend(MendCommand::Crop),
        (Screen::Overview(_), Command::Read(Action::SplitWidePages)) => Command::Mend(MendCommand::Split),
        (Screen::Reader(_), Command::Arrange(Arrange::Move(way))) => Command::Panels(PanelCommand::Move(way)),
        (Screen::Reader(_), Command::Arrange(Arrange::Hide)) => Command::Panels(PanelCommand::Remove),
        (Screen::Home, Command::Arrange(Arrange::Hide)) => Command::Library(LibraryCommand::Remove),
        (_, command) => command,
    }
}

/// A screen without a strip has all of the window under the toolbar.
fn grid_area(ui: &Ui, panels: Panels) -> egui::Rect {
    ui.ctx().content_rect().with_min_y(panels.stage.top())
}
