//! Showing the book, the overview or the shelf, under the toolbar.

use eframe::egui::{self, Rect, Ui};

use super::App;
use crate::render::Quad;
use crate::turn::Way;
use crate::ui::canvas::{Canvas, repaint_after};
use crate::ui::chrome::Panels;
use crate::ui::controls::Controls;
use crate::ui::desk::Desk;
use crate::ui::overview::Overview;
use crate::ui::reading::Reading;
use crate::ui::shelf::Shelf;
use crate::ui::strip::Strip;
use crate::ui::toolbar::{Subject, Toolbar};

const NIGHT_BRIGHTNESS: f32 = 0.55;
const GUTTER_PT: f32 = 34.0;
/// How often the toolbar's count is brought up to date while an archive is unpacked.
const PROGRESS_S: f64 = 0.25;

pub(super) enum Screen {
    Book(Box<BookScreen>),
    Overview(Box<Overview>),
    Shelf(Box<Shelf>),
}

#[derive(Default)]
pub(super) struct BookScreen {
    pub desk: Desk,
    strip: Strip,
    pub has_loupe: bool,
}

impl App {
    /// A leaf in the hand is let go, since no other screen would hear of its release.
    pub(super) fn set_screen(&mut self, screen: Screen) {
        self.books.reading_mut().into_iter().for_each(|reading| reading.reader.let_go());
        self.screen = screen;
    }

    pub(super) fn back_to_reading(&mut self) {
        self.set_screen(Screen::Book(Box::default()));
    }

    pub(super) fn show_shelf(&mut self, shelf: Shelf) {
        self.set_screen(Screen::Shelf(shelf.into()));
    }

    /// From a book to the folder's shelf that it was taken from, then to the recent books, then back.
    pub(super) fn next_shelf(&mut self) {
        let library = self.store.library.get();
        let open = self.books.reading().map(|it| it.volume.location.path());
        let series = self.series.clone().filter(|(_, books)| books.iter().any(|book| open == Some(Some(book))));
        match (&self.screen, series) {
            (Screen::Shelf(shelf), _) if shelf.is_recent && open.is_some() => self.back_to_reading(),
            (Screen::Shelf(_), _) | (_, None) => self.show_shelf(Shelf::of_recent(library, &self.wake)),
            (_, Some((folder, books))) => {
                self.show_shelf(Shelf::of_folder(&folder, books, library, &self.wake).at(open.flatten()))
            }
        }
    }

    pub(super) fn show_screen(&mut self, ui: &mut Ui, canvas: &mut Canvas, panels: Panels) {
        let ctx = &ui.ctx().clone();
        let settings = self.store.settings.get();
        canvas.scene.brightness = if settings.night { NIGHT_BRIGHTNESS } else { 1.0 };
        canvas.scene.gutter_px = f32::from(settings.gutter_shade) * GUTTER_PT * canvas.pixels_per_point;
        let grid_area = panels.stage.with_max_y(ctx.content_rect().bottom().max(panels.stage.bottom()));
        let is_editable = self.books.whole().is_some();
        match (&mut self.screen, self.books.reading_mut()) {
            (Screen::Book(screen), Some(reading)) => screen.show(ui, canvas, panels, reading),
            (Screen::Overview(overview), Some(reading)) => {
                let chosen =
                    overview.show(ui, canvas, grid_area, reading, is_editable).then(|| overview.chosen(reading));
                reading.load(None);
                chosen.into_iter().for_each(|page| self.go_to(page));
            }
            (Screen::Shelf(shelf), reading) => {
                reading.into_iter().for_each(|reading| reading.load(None));
                shelf
                    .show(ui, canvas, grid_area, &self.gpu.uploader)
                    .into_iter()
                    .for_each(|choice| self.take_choice(ctx, choice));
            }
            (Screen::Book(_) | Screen::Overview(_), None) => {}
        }
        if let Some(rect) = panels.toolbar {
            let standing = |command| self.standing(ctx, command);
            let mut controls = Controls { keymap: &self.keyboard.keymap, standing: &standing, given: Vec::new() };
            self.toolbar(ctx).show(ui, rect, &mut controls);
            let given = controls.given;
            self.keyboard.commands.extend(given.into_iter().map(|command| (command, egui::Modifiers::NONE)));
        }
    }

    fn toolbar(&self, ctx: &egui::Context) -> Toolbar<'_> {
        let opening = if self.books.is_opening() { "Opening…" } else { "" }.to_owned();
        let reading = match (&self.screen, self.books.reading()) {
            (Screen::Shelf(shelf), _) => {
                return Toolbar { subject: Subject::Shelf, title: &shelf.title, status: opening };
            }
            (_, None) => return Toolbar { subject: Subject::Shelf, title: "", status: opening },
            (_, Some(reading)) => reading,
        };
        let status = match reading.volume.progress() {
            Some(share) => {
                repaint_after(ctx, PROGRESS_S);
                format!("Unpacking, {:.0}%", share * 100.0)
            }
            None if self.books.is_opening() => opening,
            None if reading.editor.is_changed() => "Not saved".into(),
            None => reading.chapter().into(),
        };
        let subject = match &self.screen {
            Screen::Overview(overview) => Subject::Overview { is_arranging: overview.is_arranging },
            _ => Subject::Book { reader: &reading.reader, next_volume: self.books.neighbour(Way::Forward) },
        };
        Toolbar { subject, title: &reading.book().metadata.title, status }
    }
}

impl BookScreen {
    fn show(&mut self, ui: &Ui, canvas: &mut Canvas, panels: Panels, reading: &mut Reading) {
        let top = panels.toolbar.map_or(panels.stage.top(), |toolbar| toolbar.bottom());
        let bottom = panels.strip.map_or(panels.stage.bottom(), |strip| strip.top());
        let pointer = self.desk.interact(
            ui,
            canvas,
            Rect::from_x_y_ranges(panels.stage.x_range(), top..=bottom),
            &mut reading.reader,
        );
        if let Some(panel) = panels.strip {
            self.strip.show(ui, canvas, panel, reading);
        }
        let page_layout = reading.reader.page_layout();
        reading.compose(ui, canvas, &page_layout);
        if let Some(pointer) = pointer.filter(|_| self.has_loupe) {
            reading.compose_loupe(canvas, &page_layout, pointer);
        }
        if self.has_loupe && pointer.is_some() || panels.toolbar.is_none() && !reading.reader.is_grabbed() {
            ui.ctx().set_cursor_icon(egui::CursorIcon::None);
        }
        let backing = |panel| Quad::solid(canvas.pixels(panel), canvas.palette.desk.to_array());
        let backings: Vec<_> =
            [panels.toolbar, panels.strip].into_iter().flatten().filter(|_| panels.overlaps).map(backing).collect();
        canvas.scene.panels = backings;
        reading.load(Some(&page_layout));

        let reader = &reading.reader;
        // The player may be waiting for a page, which does not wake the window when it comes.
        let playing_s =
            reader.player().due_s().map(|due_s| if due_s > canvas.now_s { due_s } else { canvas.now_s + 0.005 });
        for due_s in [reader.is_moving().then_some(canvas.now_s), reader.skim_ends_s(), playing_s].into_iter().flatten()
        {
            repaint_after(ui.ctx(), due_s - canvas.now_s);
        }
    }
}
