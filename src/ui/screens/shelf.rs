//! A grid of books: the recent ones, or those in a folder.

use eframe::egui::{self, Align2, FontId, Rect, Sense, Ui, vec2};
use glam::Vec2;
use lucide_icons::Icon;

use crate::geometry;
use crate::loader::Kind;
use crate::render::Texture;
use crate::session::{Command, GridCommand, Selecting, Shelf};
use crate::ui::widgets::canvas::Canvas;
use crate::ui::widgets::cards::Card;
use crate::ui::widgets::controls::{Controls, icon_button, named};
use crate::ui::widgets::grid::{Cell, Grid, GridContents};
use crate::ui::widgets::{menus, text};

pub fn contents(shelf: &Shelf<Texture>) -> GridContents {
    GridContents { count: shelf.books.len(), cursor: shelf.cursor(), is_mirrored: false }
}

pub fn show(
    ui: &mut Ui,
    canvas: &mut Canvas,
    controls: &mut Controls<'_>,
    area: Rect,
    grid: &mut Grid,
    shelf: &Shelf<Texture>,
) {
    let mut commands = Vec::new();
    let mut hovered = None;
    for cell in &grid.begin(ui, canvas, area, contents(shelf), controls.session().settings().grid_scale()) {
        let book = &shelf.books[cell.index];
        let id = ui.scope_id().with(("book", book.cover));
        let response = ui.interact(cell.rect.shrink(8.0).intersect(area), id, Sense::CLICK);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &book.title));
        let is_hovered = response.contains_pointer();
        hovered = hovered.or(is_hovered.then_some(cell.index));
        let response = text::with_tooltip(response, &book.path.display().to_string());
        if response.clicked() || response.secondary_clicked() {
            commands.push(Command::Grid(GridCommand::Select { cell: cell.index, how: Selecting::default() }));
            commands.extend(response.clicked().then_some(Command::Choose));
        }
        menus::on_right_click(&response, |ui| menus::for_cover(ui, controls, cell.index, &book.path, shelf.is_recent));

        let picture = paint_card(ui, canvas, cell, shelf, is_hovered);
        grid.sparkler.paint(ui, canvas, cell.index, picture);
        canvas.want_card(book.cover, cell.room().size());
        if is_hovered && shelf.is_recent && area.contains_rect(cell.room()) && remove_button(ui, cell) {
            commands = vec![Command::Grid(GridCommand::TakeOffShelf(cell.index))];
        }
    }
    if shelf.books.is_empty() {
        let text = "Drop a folder, comic archive or PDF here, or open one above.";
        let place = (area.center(), Align2::CENTER_CENTER);
        canvas.label(ui, place, area.width(), text, FontId::proportional(15.0), canvas.palette.quiet_text);
    }
    grid.finish(ui, canvas, area, contents(shelf), hovered);
    controls.give(commands.into_iter().chain(grid.read_zoom(ui)));
}

/// Returns whether it was clicked.
fn remove_button(ui: &mut Ui, cell: &Cell) -> bool {
    let spot = Rect::from_center_size(cell.room().right_top() + vec2(-6.0, 6.0), vec2(26.0, 26.0));
    let button = ui.put(spot, icon_button(Icon::X).frame_when_inactive(true).corner_radius(13));
    named(button, "Remove from the shelf", None).clicked()
}

/// Returns where the cover lies.
fn paint_card(ui: &Ui, canvas: &mut Canvas, cell: &Cell, shelf: &Shelf<Texture>, is_hovered: bool) -> geometry::Rect {
    let book = &shelf.books[cell.index];
    let palette = canvas.palette;
    let frame =
        if cell.index == shelf.cursor() { Some(palette.accent) } else { is_hovered.then_some(palette.quiet_text) };
    let texture = shelf.covers.get(book.cover, Kind::Card);
    let picture = canvas.card(&Card { frame, ..Card::new(cell.room(), texture) });
    canvas.failure_mark(ui, picture, shelf.covers.failure(book.cover));
    canvas.label(ui, cell.caption(0), cell.rect.width() - 12.0, &book.title, FontId::proportional(12.5), palette.text);
    if book.progress > 0.0 {
        let bar = canvas.pixels(Rect::from_center_size(cell.caption(1).0, vec2(0.7 * cell.room().width(), 3.0)));
        canvas.block(bar, palette.hover);
        canvas.block(bar.part(geometry::Rect::new(Vec2::ZERO, Vec2::new(book.progress, 1.0))), palette.accent);
    }
    picture
}
