//! Renders a list on every renderer, checks that they agree, and saves the pictures in `target/pictures` to look at.

pub mod art;
mod gpus;
mod picture;

use emberlay::{Color, ColorSpace, DrawList, Painter, Pixmap, Viewport};

pub use self::{
    gpus::{for_each_gpu, with_own_device},
    picture::Picture,
};

/// How far a pixel may be from its expected value, in levels of 255.
pub const TOLERANCE: u8 = 2;

/// Paints a list at scale 1.
pub fn paint(width: u32, height: u32, draw: impl FnOnce(&mut Painter)) -> DrawList {
    paint_in(Viewport::new(width, height), draw)
}

pub fn paint_in(viewport: Viewport, draw: impl FnOnce(&mut Painter)) -> DrawList {
    let mut list = DrawList::default();
    draw(&mut Painter::new(&mut list, viewport));
    list
}

pub trait WholeScreen {
    /// Covers the target with white, whatever the transform, so that the picture shows the coverage.
    fn whiten(&mut self);
}

impl WholeScreen for Painter<'_> {
    fn whiten(&mut self) {
        self.scoped(|painter| {
            painter.set_target_from_local(glam::Affine2::IDENTITY);
            painter.fill(emberlay::Rect::from_size(painter.viewport().size.as_vec2()), Color::WHITE);
        });
    }
}

/// Renders over black, in gamma space.
#[track_caller]
pub fn render(name: &str, list: &DrawList) -> Pictures {
    render_on(name, list, Color::BLACK, ColorSpace::Gamma)
}

/// Renders on every renderer, and checks that each GPU's picture is within the bounds for whole scenes of the CPU's.
#[track_caller]
pub fn render_on(name: &str, list: &DrawList, background: Color, space: ColorSpace) -> Pictures {
    let mut pixmap = Pixmap::default();
    emberlay_cpu::Renderer::new().render(list, background, space, &mut pixmap).unwrap();
    let mut pictures = vec![Picture::saved(name, "cpu", pixmap)];
    pictures.extend(render_on_gpus(name, list, background, space).0);
    for picture in &pictures[1..] {
        let difference = picture.difference(&pictures[0]);
        assert!(difference.is_within_scene_bounds(), "{} differs from the CPU's picture: {difference:?}", picture.name);
    }
    Pictures(pictures)
}

/// For what only a GPU draws. It has no pictures where there is no adapter.
pub fn render_on_gpus(name: &str, list: &DrawList, background: Color, space: ColorSpace) -> Pictures {
    let mut pictures = Vec::new();
    for_each_gpu(|gpu| {
        let mut pixmap = Pixmap::default();
        gpu.render(list, background, space, &mut pixmap).unwrap();
        pictures.push(Picture::saved(name, gpu.adapter().backend.to_str(), pixmap));
    });
    Pictures(pictures)
}

/// One list as each renderer drew it, the CPU's first. Every assertion holds for all of them.
pub struct Pictures(pub Vec<Picture>);

impl Pictures {
    pub fn iter(&self) -> impl Iterator<Item = &Picture> {
        self.0.iter()
    }

    #[track_caller]
    pub fn assert_pixel(&self, x: u32, y: u32, expected: [u8; 3]) {
        self.assert_pixels(|at_x, at_y| ((at_x, at_y) == (x, y)).then_some(expected));
    }

    /// Checks each pixel for which `expected` gives a colour, and that there is one.
    #[track_caller]
    pub fn assert_pixels(&self, expected: impl Fn(u32, u32) -> Option<[u8; 3]>) {
        self.assert_pixels_within(TOLERANCE, expected);
    }

    #[track_caller]
    pub fn assert_pixels_within(&self, tolerance: u8, expected: impl Fn(u32, u32) -> Option<[u8; 3]>) {
        for picture in self.iter() {
            let mut checked = 0;
            for (x, y) in picture.places() {
                let Some(expected) = expected(x, y) else { continue };
                let found = picture.rgb(x, y);
                let close = found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= tolerance);
                assert!(close, "{} has {found:?} at ({x}, {y}), not {expected:?}", picture.name);
                checked += 1;
            }
            assert!(checked > 0, "no pixel of {} was checked", picture.name);
        }
    }

    /// Checks a white drawing on black against its coverage at each pixel's centre.
    #[track_caller]
    pub fn assert_coverage(&self, coverage: impl Fn(glam::Vec2) -> Option<f32>) {
        self.assert_pixels(|x, y| coverage(glam::vec2(x as f32, y as f32) + 0.5).map(grey));
    }

    /// Checks that each renderer drew the same for another list, rounding aside.
    #[track_caller]
    pub fn assert_same(&self, other: &Self) {
        for (ours, theirs) in self.iter().zip(other.iter()) {
            let difference = ours.difference(theirs);
            assert!(difference.most <= TOLERANCE, "{} differs from {}: {difference:?}", ours.name, theirs.name);
        }
    }

    /// Checks that the renderers agree at every pixel, as they must on single draws whose edges are anti-aliased.
    #[track_caller]
    pub fn assert_agree_everywhere(&self) {
        for picture in self.iter() {
            let difference = picture.difference(&self.0[0]);
            assert!(difference.most <= TOLERANCE, "{} differs from the CPU's picture: {difference:?}", picture.name);
        }
    }
}

/// A share of white.
pub fn grey(share: f32) -> [u8; 3] {
    [(share.clamp(0.0, 1.0) * 255.0).round() as u8; 3]
}
