//! The geometry of an open book: where its spine, pages, stacks and leaves lie on the screen.

use glam::{FloatExt, Vec2};

use super::spreads::Spreads;
use crate::book::spread::{Face, Part};
use crate::book::{Bounds, Fit, Layout, Position, SpreadNumber};
use crate::geometry::{Rect, fit, smoothstep};
use crate::reader::camera::Camera;
use crate::reader::view::View;
use crate::reader::{FlyingLeaf, PageLayout, PlacedPage, Stack};
use crate::turn::{Leaf, Outline, Sheet, Way};

/// In points: the desk that shows beside the book, which includes the room for its page stacks.
const MARGIN: Vec2 = Vec2::new(22.0, 6.0);
const THICKEST_STACK_PT: f32 = 13.0;

/// As in a printed book, a panorama is set on the same paper as the other pages: its leaves are at
/// most this much wider than theirs, and have margins rather than be shorter than this share.
const WIDEST_SHEET: f32 = 1.04;
const SHORTEST_SHEET: f32 = 0.9;

/// A zoomed page's leaf is the part of it that is in sight. It reaches this share of the viewport's height beyond the
/// top and the bottom, so that its cut edges stay out of sight, and is at least this share of the viewport wide.
const ZOOMED_OVERLAP: f32 = 0.12;
const NARROWEST_ZOOMED: f32 = 0.4;

/// A book's spreads as the camera sees them.
pub struct Stage<'a> {
    view: &'a View,
    spreads: &'a Spreads,
    /// The spreads that lie at another pan than the camera's: those that a zoomed turn comes from, or may go to.
    pans: &'a [(SpreadNumber, Vec2)],
}

/// One side of a leaf, as it lies at rest.
#[derive(Clone, Copy)]
struct LeafFace {
    placed: PlacedPage,
    /// The part of its paper that turns.
    outline: Rect,
    hinge_x: f32,
}

impl<'a> Stage<'a> {
    pub fn new(view: &'a View, spreads: &'a Spreads, pans: &'a [(SpreadNumber, Vec2)]) -> Self {
        Self { view, spreads, pans }
    }

    pub fn is_spread(&self) -> bool {
        self.view.layout() == Layout::Spread
    }

    /// Where the book's centre is on the screen when it lies open at `spread`.
    pub fn centre(&self, spread: SpreadNumber) -> Vec2 {
        let mut camera = self.view.camera;
        camera.pan = self.pans.iter().find(|(other, _)| *other == spread).map_or(camera.pan, |&(_, pan)| pan);
        camera.centre_in(self.view.viewport.area)
    }

    pub fn margin(&self) -> Vec2 {
        (MARGIN * self.view.viewport.pixels_per_point).round()
    }

    fn room(&self) -> Vec2 {
        (self.view.viewport.area.size() - 2.0 * self.margin()).max(Vec2::splat(2.0))
    }

    /// The size at which whole pages are decoded. Anything shown at another size comes from tiles.
    pub fn bounds(&self) -> Bounds {
        let room = self.room();
        if !self.is_spread() {
            let wide = if self.view.splits_wide_pages() { room.with_x(2.0 * room.x) } else { room };
            return Bounds { upright: room, wide };
        }
        let upright = room.with_x((room.x / 2.0).floor());
        let typical = self.view.pages.known_typical().filter(|_| self.view.fit() == Fit::Page);
        let sheet = typical.map(|shape| Bounds::of(upright).fit(shape));
        let wide = sheet.map_or(room, |sheet| room.with_x((2.0 * sheet.x * WIDEST_SHEET).floor().min(room.x)));
        Bounds { upright, wide }
    }

    /// `None` stands for blank paper.
    fn page_size(&self, page: Option<Position>) -> Vec2 {
        let shape = page.map_or(self.view.pages.typical(), |page| self.view.pages.shape(page));
        let own = shape.size.as_vec2();
        let Bounds { upright, wide } = self.bounds();
        let room = if shape.is_wide { wide } else { upright };
        let room = match self.view.fit() {
            Fit::Page => room,
            Fit::Width => room.with_y(f32::INFINITY),
            Fit::Actual => own,
        };
        fit(own, room * self.view.camera.zoom)
    }

    /// Reading space has x growing towards the recto.
    pub fn reading_from_screen(&self, point: Vec2) -> Vec2 {
        point * Vec2::new(self.view.onward(), 1.0)
    }

    /// Whether the book is shut at this spread, with the face on this side as its cover.
    fn is_shut(&self, spread: SpreadNumber, side: Way) -> bool {
        let open = self.spreads[spread];
        let is_at_end = match side {
            Way::Forward => spread.0 == 0 && open.verso.is_none(),
            Way::Backward => spread.0 > 0 && spread == self.spreads.last() && open.recto.is_none(),
        };
        self.is_spread() && is_at_end
    }

    pub fn is_board(&self, [before, after]: [SpreadNumber; 2]) -> bool {
        self.is_shut(before, Way::Forward) || self.is_shut(after, Way::Backward)
    }

    fn face(&self, spread: SpreadNumber, side: Way) -> Option<Face> {
        let spread = self.spreads[spread];
        if side == Way::Forward { spread.recto } else { spread.verso }
    }

    fn face_width(&self, face: Option<Face>) -> f32 {
        let width = self.page_size(face.map(|face| face.page)).x;
        match face.map_or(Part::Whole, |face| face.part) {
            Part::Whole => width,
            Part::FirstHalf => (width / 2.0).floor(),
            Part::SecondHalf => (width / 2.0).ceil(),
        }
    }

    /// A shut book, or a single page, is centred.
    fn spine_x(&self, spread: SpreadNumber) -> f32 {
        let lone =
            [Way::Forward, Way::Backward].into_iter().find(|&side| !self.is_spread() || self.is_shut(spread, side));
        let shift = lone.map_or(0.0, |side| (self.face_width(self.face(spread, side)) / 2.0).floor() * side.sign());
        self.centre(spread).x - shift * self.view.onward()
    }

    /// What lies on the recto (`Forward`) or verso side when the book rests open at `spread`.
    pub fn half(&self, spread: SpreadNumber, side: Way) -> Option<PlacedPage> {
        let face = self.face(spread, side);
        if face.is_none() && (!self.is_spread() || self.is_shut(spread, side.reversed())) {
            return None;
        }
        // Blank paper matches the page opposite.
        let model = face.or(self.face(spread, side.reversed()));
        let size = self.page_size(model.map(|face| face.page));
        let width = self.face_width(model);
        let spine_x = self.spine_x(spread);
        let onward = self.view.onward();
        let top = (self.centre(spread).y - size.y / 2.0).floor();
        let span = |from: f32, length: f32| {
            Rect::new(Vec2::new(from.min(from + length), top), Vec2::new(length.abs(), size.y))
        };
        let start_x = if side == Way::Forward { spine_x } else { spine_x - onward * width };
        let part = face.map_or(Part::Whole, |face| face.part);
        let hidden = if part == Part::SecondHalf { size.x - width } else { 0.0 };
        let is_panorama = self.is_spread() && part != Part::Whole && self.view.fit() == Fit::Page;
        let paper = self.view.pages.known_typical().filter(|_| is_panorama).map_or(size.y, |_| self.page_size(None).y);
        let margin = if size.y < SHORTEST_SHEET * paper { ((paper - size.y) / 2.0).round() } else { 0.0 };
        Some(PlacedPage {
            page: face.map(|face| face.page),
            facing: model.filter(|_| face.is_none()).map(|face| face.page),
            page_rect: span(start_x - onward * hidden, onward * size.x),
            sheet: span(start_x, onward * width).expand(Vec2::Y * margin),
            gutter_x: (self.is_spread() && part == Part::Whole && !self.is_shut(spread, side)).then_some(spine_x),
        })
    }

    pub fn halves(&self, spread: SpreadNumber) -> impl Iterator<Item = PlacedPage> {
        [Way::Backward, Way::Forward].map(|side| self.half(spread, side)).into_iter().flatten()
    }

    /// The pans that show no needless desk around a spread.
    pub fn pan_range(&self, spread: SpreadNumber) -> Rect {
        let content = self.halves(spread).map(|placed| placed.sheet).reduce(Rect::union).unwrap_or_default();
        Camera::pan_range(content.translate(-self.centre(spread)), self.view.viewport.area, self.margin())
    }

    /// Where leaves turn: at the spine, or at the viewport's edge if the spine is beyond that.
    fn hinge_x(&self, spread: SpreadNumber) -> f32 {
        let area = self.view.viewport.area;
        self.spine_x(spread).max(area.min.x).min(area.max.x)
    }

    /// The part of the screen that is on this side of the hinge, as far out as `reach`.
    fn beside_hinge(&self, spread: SpreadNumber, side: Way, reach: f32) -> Rect {
        let area = self.view.viewport.area;
        let ends = [0.0, reach * side.sign() * self.view.onward()].map(|offset| self.hinge_x(spread) + offset);
        let beside = Rect { min: area.min.with_x(ends[0].min(ends[1])), max: area.max.with_x(ends[0].max(ends[1])) };
        beside.expand(Vec2::Y * (ZOOMED_OVERLAP * area.size().y).round())
    }

    /// A half as it is bound at the hinge: without what lies behind that, or moved up to it from out of sight.
    fn hinged_half(&self, spread: SpreadNumber, side: Way) -> Option<PlacedPage> {
        let gap = self.hinge_x(spread) - self.spine_x(spread);
        let is_out_of_sight = gap * side.sign() * self.view.onward() < 0.0;
        let placed = self.half(spread, side)?.translate(Vec2::X * if is_out_of_sight { gap } else { 0.0 });
        Some(PlacedPage { sheet: placed.sheet.intersect(self.beside_hinge(spread, side, f32::INFINITY)), ..placed })
    }

    /// A leaf's front and back, as they lie at rest. A single page's back is plain paper.
    fn faces(&self, [before, after]: [SpreadNumber; 2]) -> [LeafFace; 2] {
        let area = self.view.viewport.area;
        let face = |spread, side: Way| {
            let placed = self.hinged_half(spread, side)?;
            let hinge_x = self.hinge_x(spread);
            let is_rightwards = side.sign() * self.view.onward() > 0.0;
            let in_sight = if is_rightwards { area.max.x - hinge_x } else { hinge_x - area.min.x };
            let reach = in_sight.max((NARROWEST_ZOOMED * area.size().x).round());
            Some(LeafFace { placed, outline: placed.sheet.intersect(self.beside_hinge(spread, side, reach)), hinge_x })
        };
        let blank = PlacedPage::of_page(None, Rect::UNIT);
        let front = face(before, Way::Forward);
        let front = front.unwrap_or(LeafFace { placed: blank, outline: Rect::UNIT, hinge_x: self.hinge_x(before) });
        let unprinted = LeafFace { placed: PlacedPage { page: None, ..front.placed }, ..front };
        [front, face(after, Way::Backward).unwrap_or(unprinted)]
    }

    pub fn sheet(&self, between: [SpreadNumber; 2]) -> Sheet {
        let [front, back] = self.faces(between).map(|face| Outline {
            spine: self.reading_from_screen(Vec2::new(face.hinge_x, face.outline.centre().y)),
            // A face that lies wholly out of sight has an outline that is inside out.
            size: face.outline.size().max(Vec2::ONE),
        });
        let uncovered = || self.face_width(self.face(between[1], Way::Forward)).min(self.view.viewport.area.size().x);
        Sheet { front, back, lone_page_width: (!self.is_spread()).then(uncovered) }
    }

    pub fn book(&self, spread: SpreadNumber, leaves: &[Leaf]) -> PageLayout {
        let between = |leaf: &Leaf| leaf.between.map(SpreadNumber);
        let ends = [
            leaves.first().map_or(spread, |leaf| between(leaf)[0]),
            leaves.last().map_or(spread, |leaf| between(leaf)[1]),
        ];
        let gone = |amount: &dyn Fn(&Leaf) -> f32| leaves.iter().map(amount).sum::<f32>();
        let slide = |leaf: &Leaf| {
            (self.hinge_x(between(leaf)[1]) - self.hinge_x(between(leaf)[0])) * Sheet::slide(leaf.progress)
        };
        let shared_hinge_x = self.is_spread().then(|| self.hinge_x(ends[0]) + gone(&slide));
        let position = ends[0].0 as f32 + gone(&|leaf| (leaf.between[1] - leaf.between[0]) as f32 * leaf.progress);
        let slid = |hinge_x: f32| Vec2::X * shared_hinge_x.map_or(0.0, |x| x - hinge_x);

        let mut layout = PageLayout::default();
        for (side, spread, over) in [(Way::Backward, ends[0], leaves.first()), (Way::Forward, ends[1], leaves.last())] {
            let placed = if over.is_some() { self.hinged_half(spread, side) } else { self.half(spread, side) };
            let Some(mut placed) = placed.map(|placed| placed.translate(slid(self.hinge_x(spread)))) else { continue };
            // The book's outline goes over from the leaf's to this page's, so that neither end of a turn pops.
            let outline = over.map_or(placed.sheet, |leaf| {
                let face = self.faces(between(leaf))[usize::from(side == Way::Backward)];
                let cover = face.outline.translate(slid(face.hinge_x));
                let shown =
                    smoothstep(0.05, 0.4, if side == Way::Forward { leaf.progress } else { 1.0 - leaf.progress });
                Rect { min: cover.min.lerp(placed.sheet.min, shown), max: cover.max.lerp(placed.sheet.max, shown) }
            });
            placed.sheet = placed.sheet.intersect(outline);
            layout.stacks.extend(self.stack(outline, side, position));
            layout.resting.push(placed);
        }
        layout.leaves = leaves.iter().map(|leaf| self.flying(leaf, shared_hinge_x)).collect();
        layout
    }

    fn flying(&self, leaf: &Leaf, shared_hinge_x: Option<f32>) -> FlyingLeaf {
        let between = leaf.between.map(SpreadNumber);
        let sheet = self.sheet(between);
        let outline = sheet.at(leaf.progress);
        let own_spine = self.reading_from_screen(outline.spine);
        let spine = own_spine.with_x(shared_hinge_x.unwrap_or(own_spine.x));
        // The sheet goes over from one face's size to the other's, so each may show as much as the larger.
        let width = sheet.front.size.x.max(sheet.back.size.x);
        let faces = self.faces(between).map(|LeafFace { placed, hinge_x, .. }| {
            let reach = Rect::new(Vec2::new(hinge_x, 0.0), Vec2::ZERO).expand(Vec2::new(width, f32::INFINITY));
            PlacedPage { sheet: placed.sheet.intersect(reach), ..placed }.translate(-Vec2::new(hinge_x, spine.y))
        });
        FlyingLeaf {
            bend: leaf.bend,
            spine,
            size: outline.size,
            faces,
            is_one_sided: !self.is_spread(),
            opacity: if self.is_spread() { 1.0 } else { 1.0 - smoothstep(0.7, 0.97, leaf.progress) },
        }
    }

    /// `position` is the open spread, with a fraction while leaves are in the air.
    fn stack(&self, sheet: Rect, side: Way, position: f32) -> Option<Stack> {
        let last = self.spreads.last().0 as f32;
        let beneath = (if side == Way::Forward { last - position } else { position } - 1.0).max(0.0);
        let whole = 3.0.lerp(THICKEST_STACK_PT, (last / 60.0).min(1.0).sqrt()) * self.view.viewport.pixels_per_point;
        let outward = side.sign() * self.view.onward();
        let thickness = (whole * beneath / last.max(1.0) + 0.45).round() * outward;
        let corner = Vec2::new(if outward > 0.0 { sheet.max.x } else { sheet.min.x }, sheet.min.y);
        (thickness != 0.0).then_some(Stack { corner, height: sheet.size().y, thickness })
    }
}
