//! Filters, backdrops, tilts and wipes.

mod backdrops;
pub mod costs;
mod custom;
mod filters;
mod tilts;
mod wipes;

use emberlay::{Color, Look, Painter, Rect, Resources, look::*, particles::Gradient};
use glam::{Vec2, vec2};

use crate::harness::art;

trait Looks {
    /// Paints `content` with a look that names no file.
    fn with_look(&mut self, look: impl Into<Look>, node: Rect, content: impl FnOnce(&mut Self));

    /// A box of one colour with a look.
    fn block(&mut self, look: impl Into<Look>, node: Rect, color: Color);

    /// Parts that overlap, one of which adds light and sticks out.
    fn card(&mut self, node: Rect);
}

impl Looks for Painter<'_> {
    fn with_look(&mut self, look: impl Into<Look>, node: Rect, content: impl FnOnce(&mut Self)) {
        self.scoped(|painter| {
            painter.look(&look.into(), node, &Resources::default());
            content(painter);
        });
    }

    fn block(&mut self, look: impl Into<Look>, node: Rect, color: Color) {
        self.with_look(look, node, |painter| painter.fill(node, color));
    }

    fn card(&mut self, node: Rect) {
        self.fill(emberlay::RoundedRect::new(node, 8.0), Color::hex(0x3060c0));
        self.fill(node.inset(6.0), &art::blob(32));
        let light = emberlay::Material::new().with_blend(emberlay::Blend::Additive).with_tint(Color::hex(0x806020));
        self.fill(Rect::from_center_size(node.max - 4.0, Vec2::splat(14.0)), &light);
    }
}

fn center(x: u32, y: u32) -> Vec2 {
    vec2(x as f32, y as f32) + 0.5
}

/// The share of a Gaussian that lies before a distance from its middle.
fn below(distance: f32, deviation: f32) -> f32 {
    // This logistic curve is within 0.0003 of it.
    let z = distance / deviation;
    0.5 + 0.5 * ((2.0 / std::f32::consts::PI).sqrt() * (z + 0.044_715 * z * z * z)).tanh()
}

/// The coverage of a blurred rectangle.
fn blurred(rect: Rect, deviation: Vec2, point: Vec2) -> f32 {
    let along = |axis: usize| {
        below(point[axis] - rect.min[axis], deviation[axis]) - below(point[axis] - rect.max[axis], deviation[axis])
    };
    along(0) * along(1)
}

/// Each filter, and each of their variants that has code of its own, but for the custom one.
pub fn every_filter() -> Vec<Filter> {
    use TransitionStyle::{Band, Burn, Cutoff, Dissolve, Fade, Melt, Tint};
    let rainbow =
        Gradient::new([(0.0, Color::hex(0xff2040)), (0.5, Color::hex(0x20ff60)), (1.0, Color::hex(0x4040ff))]);
    let red = Color::hex(0xff3020);
    let image = ImageMap::new().path("builtin:star").channel(Channel::Alpha).tiling(vec2(2.0, 2.0)).rotation(20.0);
    let mut filters = vec![
        Filter::Blur(1.5),
        Filter::Blur(5.0),
        Shadow::new().into(),
        Shadow::new().blur(0.0).offset(vec2(3.5, 4.0)).into(),
        Shadow::new().inside(true).color(Color::BLACK).into(),
        Outline::new().color(red).into(),
        Outline::new().width(7.0).color(red).into(),
        Outline::new().width(4.0).inside(true).into(),
        Outline::new().width(4.0).inside(true).color(red).mix(Mix::Add).into(),
        Outline::new().width(4.0).inside(true).mix(Mix::Mask).into(),
        Glow::new().blur(4.0).into(),
        Glow::new().blur(4.0).additive(true).into(),
        Glow::new().blur(4.0).inside(true).into(),
        Bloom::new().blur(4.0).into(),
        Bloom::new().blur(4.0).threshold(0.5).into(),
        Filter::Grayscale(1.0),
        Filter::Saturate(2.0),
        Filter::Sepia(1.0),
        Filter::HueRotate(120.0),
        Filter::Invert(1.0),
        Filter::Brightness(1.5),
        Filter::Contrast(0.5),
        Filter::Light(0.7),
        Fill::new().corners([red, Color::WHITE, Color::BLACK, Color::hex(0x00ff00)]).into(),
        Detail::new().scroll(vec2(0.1, 0.0)).into(),
        Detail::new().tiling(vec2(3.0, 3.0)).offset(vec2(-1.2, -1.2)).wrap(emberlay::Wrap::Clamp).into(),
        Shine::new().position(0.5).into(),
        EdgeShine::new().into(),
        Filter::Pixelate(6.0),
        Filter::RgbShift(2.5),
        Edges::new().into(),
        Edges::new().by_alpha(true).into(),
        Reflection::new().length(0.3).into(),
        Haze::new().size(14.0).into(),
    ];
    let maps = [Map::Angle(30.0), Map::Radial, Map::Conic(0.0), Noise::new().into(), image.into(), Map::Luminance];
    let fill = Fill::new().gradient(rainbow).wrap(emberlay::Wrap::Mirror).offset(0.1);
    filters.extend(maps.map(|map| fill.clone().by(map).into()));
    let mixes = [Mix::Multiply, Mix::Add, Mix::Subtract, Mix::Brighten, Mix::Colorize, Mix::Mask];
    filters.extend(mixes.map(|mix| Fill::new().color(red.with_alpha(0.8)).mix(mix).into()));
    let transition = Transition::new().width(0.5).by(Map::Angle(60.0));
    filters.extend(
        [Fade, Cutoff, Dissolve, Melt, Burn, TransitionStyle::Shine, Tint, Band]
            .map(|style| transition.clone().style(style).into()),
    );
    filters
}
