//! The home screen: a sidebar of shelves, a header, and sections of covers. It costs only what is visible.

mod bars;
mod layout;
mod tiles;

use eframe::egui::{self, Align, Align2, Rect, Response, Sense, Ui, UiBuilder, vec2};

use crate::reader::Action;
use crate::render::{Mask, Texture};
use crate::session::{Command, Filter, GridCommand, Home, LibraryCommand, Selecting, Shelf, Tile};
use crate::ui::widgets::canvas::Canvas;
use crate::ui::widgets::controls::{Controls, named, primary_button};
use crate::ui::widgets::grid::ZoomSteps;
use crate::ui::widgets::scroller::{Placement, Scroller, Track};
use crate::ui::widgets::sparkler::Sparkler;
use crate::ui::widgets::{menus, theme};
use layout::{Band, HEADING_PT, Layout};
use tiles::{Look, Painter, Words};

/// Between the list and the sidebar, and the window's right edge.
const MARGIN: f32 = 16.0;

/// What the home screen keeps between frames.
#[derive(Default)]
pub struct HomeScreen {
    scroller: Scroller,
    sparkler: Sparkler,
    zoom: ZoomSteps,
    /// The list's width, as last shown.
    width: f32,
    /// The shelf's serial and the cursor, when that was last scrolled into view.
    revealed: Option<(u64, usize)>,
}

/// The parts of the screen.
struct Areas {
    side: Rect,
    header: Rect,
    list: Rect,
}

impl Areas {
    fn of(area: Rect) -> Self {
        let (side, main) = area.split_left_right_at_x(area.left() + bars::side_width(area));
        let main = main.with_min_x(main.left() + MARGIN / 2.0);
        let (header, list) = main.split_top_bottom_at_y((main.top() + bars::HEADER_HEIGHT).min(main.bottom()));
        Self { side, header: header.with_max_x((header.right() - MARGIN).max(header.left())), list }
    }
}

impl HomeScreen {
    /// The tile that a reading key takes the cursor to, if this is one.
    pub fn tile_after(&self, action: Action, home: &Home<Texture>, scale: f32) -> Option<usize> {
        Layout::new(home.view(), self.width, scale).tile_after(action, home.cursor())
    }

    /// What was typed into the search. It is applied before the list is drawn, which then answers in the same frame.
    pub fn read_search(ui: &mut Ui, area: Rect, home: &Home<Texture>, has_dialog: bool) -> Option<Command> {
        bars::search(ui, Areas::of(area).header, home, !has_dialog && !ui.ctx().any_popup_open())
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        canvas: &mut Canvas,
        controls: &mut Controls<'_>,
        area: Rect,
        home: &Home<Texture>,
    ) {
        let Areas { side, header, list } = Areas::of(area);
        bars::side(ui, side, controls, home);
        bars::header(ui, header, controls, home);

        let scale = controls.session().settings().grid_scale();
        self.width = (list.width() - MARGIN / 2.0).max(1.0);
        let layout = Layout::new(home.view(), self.width, scale);
        let track = Track { viewport: list, onward: egui::Vec2::DOWN, content: layout.height };
        let before = self.revealed.replace((home.serial(), home.cursor()));
        if before != self.revealed {
            let is_new = before.is_none_or(|(serial, _)| serial != home.serial());
            self.scroller.offset = if is_new { 0.0 } else { self.scroller.offset };
            self.scroller.reveal(track, layout.span_of(home.cursor()), Placement::Nearest, is_new);
        }
        self.scroller.update(ui, canvas, track, "Books");
        canvas.scene.masks = vec![Mask::hard(canvas.pixels(list))];

        let mut hovered = None;
        for band in &layout.bands {
            hovered = self.show_band(ui, canvas, controls, list, band, home).or(hovered);
        }
        if home.is_loaded() && (home.catalogue().series.is_empty() || layout.bands.is_empty()) {
            let below = list.with_min_y(list.top() + (layout.height - self.scroller.offset) as f32);
            explain_emptiness(ui, below, controls, home, layout.bands.is_empty());
        }
        self.sparkler.light(ui, canvas, hovered.into_iter().collect());
        self.scroller.bar(ui, track);
        controls.give(self.zoom.read(ui));
    }

    /// Returns the tile that the pointer is on.
    fn show_band(
        &self,
        ui: &mut Ui,
        canvas: &mut Canvas,
        controls: &mut Controls<'_>,
        list: Rect,
        band: &Band<'_>,
        home: &Home<Texture>,
    ) -> Option<usize> {
        let offset = self.scroller.offset;
        let at = |across: f32, down: f64| list.min + vec2(across, (down - offset) as f32);
        let heading = Rect::from_min_size(at(6.0, band.top), vec2(self.width - 18.0, HEADING_PT + 6.0));
        if let Some(more) = band.section.more.as_ref().filter(|_| list.contains_rect(heading)) {
            let place = Align2::RIGHT_CENTER.align_size_within_rect(vec2(70.0, 26.0), heading);
            let button = egui::Button::new(egui::RichText::new("See all").color(canvas.palette.accent))
                .frame_when_inactive(false);
            let is_clicked =
                named(ui.place(place, button), &format!("See all: {}", band.section.title), None).clicked();
            controls.give(is_clicked.then(|| Command::Library(LibraryCommand::Enter(more.clone()))));
        }

        let palette = canvas.palette;
        let cover_room = Layout::cover_room(controls.session().settings().grid_scale());
        let mut painter = Painter { ui, canvas, home, viewport: list };
        painter.text(
            heading.left_center(),
            band.section.title,
            theme::strong_font(16.5),
            palette.text,
            heading.width(),
        );
        let mut hovered = None;
        for index in band.tiles_within(&(offset..offset + f64::from(list.height()))) {
            let tile = &home.view().tiles[index];
            let (across, down) = band.corner_of(index);
            let cell = Rect::from_min_size(at(across, down), band.cell);
            let words = Words::of(home, tile);
            let is_chosen = home.is_selected(tile) || index == home.cursor() && home.selected_count() == 0;
            let response =
                ui.interact(cell.shrink(4.0).intersect(list), ui.scope_id().with(("tile", index)), Sense::CLICK);
            response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_chosen, words.label()));
            let is_marked = response.hovered() || index == home.cursor();
            let frame = if is_chosen { Some(palette.accent) } else { is_marked.then_some(palette.quiet_text) };
            let cover = painter.tile(tile, &words, Look { cell, cover_room, frame });
            self.sparkler.paint(ui, painter.canvas, index, cover);
            hovered = hovered.or(response.hovered().then_some(index));
            take_clicks(&response, controls, home, index, tile);
        }
        hovered
    }
}

/// A plain click opens a tile, and one with Shift or Ctrl selects it.
fn take_clicks(response: &Response, controls: &mut Controls<'_>, home: &Home<Texture>, index: usize, tile: &Tile) {
    let modifiers = response.ctx.input(|input| input.modifiers);
    let select = |how| Command::Grid(GridCommand::Select { cell: index, how });
    let how = Selecting { extends: modifiers.shift, toggles: modifiers.command };
    if response.clicked() {
        controls.give([select(how)].into_iter().chain((how == Selecting::default()).then_some(Command::Choose)));
    } else if response.secondary_clicked() && !home.is_selected(tile) {
        controls.give([select(Selecting::default())]);
    }
    menus::on_right_click(response, |ui| menus::for_cover(ui, controls, home));
}

/// Says why a shelf is empty. With no library, it offers to start one.
fn explain_emptiness(ui: &mut Ui, rect: Rect, controls: &mut Controls<'_>, home: &Home<Texture>, is_empty: bool) {
    let query = home.query();
    let has_no_library = home.catalogue().folders.is_empty();
    let offers_start = has_no_library
        && query.search.is_empty()
        && matches!(query.shelf, Shelf::Front | Shelf::AllBooks | Shelf::Folders)
        && (query.filter == Filter::All || !is_empty);
    let (title, text) = match &query.shelf {
        _ if offers_start => (
            "Start your library",
            "Add the folders that your books are in. Riffle sorts them into series, and never writes in them.",
        ),
        _ if !query.search.trim().is_empty() && is_empty => {
            ("Nothing found", "No title, series, person or tag has all of these words.")
        }
        _ if query.filter != Filter::All && is_empty => ("Nothing here", "No book here passes the filter."),
        Shelf::Favourites if is_empty => ("No favourites yet", "Right-click a book or a series to make it one."),
        _ if !is_empty => return,
        _ if home.scan_progress().is_some() => ("Looking for books…", ""),
        _ => ("No books here", ""),
    };
    let middle = Align2::CENTER_CENTER.align_size_within_rect(vec2(rect.width().min(420.0), 170.0), rect);
    let middle = middle.translate(vec2(0.0, (rect.top() - middle.top()).max(0.0)));
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(middle).layout(egui::Layout::top_down(Align::Center)));
    ui.label(egui::RichText::new(title).font(theme::strong_font(19.0)));
    ui.weak(text);
    if offers_start {
        ui.add_space(6.0);
        let adds = primary_button(ui, "Add a folder").clicked();
        let imports = ui.add(egui::Button::new("Import from YACReader or MComix").frame_when_inactive(false)).clicked();
        controls.give(
            adds.then_some(LibraryCommand::AddFolder)
                .or(imports.then_some(LibraryCommand::Import))
                .map(Command::Library),
        );
    }
}
