//! Fill: 5,000 rotated, bilinear, blended 32x32 sprites at 1080p on one thread, against vello_cpu.
//!
//! Each side records the frame and renders it over black, and the two pictures are compared.

use std::sync::Arc;

use anyhow::{Result, ensure};
use emberlay::{
    Color, ColorSpace, DrawList, Geometry, Image, Painter, Pixmap, Rect, Sprite, Viewport,
    glam::{Affine2, Vec2},
};
use vello_cpu::{
    RasterizerSettings, RenderContext, RenderMode, RenderSettings, TargetInit,
    color::{AlphaColor, palette::css},
    kurbo,
    peniko::{ImageQuality, ImageSampler},
};

use super::{Report, Target, interleaved};

pub(super) const WIDTH: u16 = 1920;
pub(super) const HEIGHT: u16 = 1080;
const SPRITES: usize = 5000;
/// Of a sprite and of its texture.
const SIDE: u16 = 32;

pub fn run(report: &mut Report) -> Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    // All of each sprite is in view, however it is turned.
    let (margin, size) = (f32::from(SIDE), Vec2::new(WIDTH.into(), HEIGHT.into()));
    let places: Vec<_> = (0..SPRITES)
        .map(|_| Place {
            center: Vec2::new(random.f32(), random.f32()) * (size - 2.0 * margin) + margin,
            angle: random.f32() * std::f32::consts::TAU,
        })
        .collect();
    let (mut ours, mut vello) = (Ours::new()?, Vello::new());
    let image = vello_image();
    let mut theirs = || vello.frame(|context| record(context, &image, &places));
    let [our_time, vello_time] = interleaved([&mut || ours.frame(&places), &mut theirs]);

    let difference = mean_difference(&ours.pixmap, &vello);
    ensure!(difference < 2.0, "the two pictures differ by {difference:.1} levels on average");

    let megapixels = (SPRITES * usize::from(SIDE * SIDE)) as f64 / 1e6;
    report.figure("fill_mpixels", megapixels / our_time, "Mpixel/s");
    report.figure("fill_vello_cpu_mpixels", megapixels / vello_time, "Mpixel/s");
    report.figure("fill_mean_difference", difference, "levels of 255");
    report.target("fill_vs_vello_cpu", vello_time / our_time, Target::AtLeast(2.0));
    Ok(())
}

struct Place {
    center: Vec2,
    angle: f32,
}

/// Straight RGBA. No texel is opaque or wholly transparent, so that neither side can skip one.
fn texels() -> impl Iterator<Item = [u8; 4]> {
    (0..SIDE * SIDE).map(|index| {
        let (x, y) = ((index % SIDE) as u8, (index / SIDE) as u8);
        let from_edge = x.min(y).min(31 - x).min(31 - y);
        [8 * x, 8 * y, 255 - 4 * (x + y), 8 + 14 * from_edge]
    })
}

struct Ours {
    image: Image,
    geometry: Arc<Geometry>,
    list: DrawList,
    renderer: emberlay_cpu::Renderer,
    pixmap: Pixmap,
}

impl Ours {
    fn new() -> Result<Self> {
        Ok(Self {
            image: Image::from_rgba8(SIDE.into(), SIDE.into(), &texels().flatten().collect::<Vec<_>>())?,
            geometry: Arc::default(),
            list: DrawList::default(),
            renderer: emberlay_cpu::Renderer::new().single_threaded(),
            pixmap: Pixmap::default(),
        })
    }

    fn frame(&mut self, places: &[Place]) {
        self.list.clear();
        let geometry = Arc::make_mut(&mut self.geometry);
        geometry.clear();
        geometry.sprites.extend(places.iter().map(|place| {
            let right = Vec2::from_angle(place.angle) * f32::from(SIDE / 2);
            Sprite { center: place.center, right, up: -right.perp(), color: [255; 4], depth_and_frame: 0 }
        }));
        geometry.bounds = geometry.sprites.iter().map(Sprite::bounds).fold(Rect::NOTHING, Rect::union);
        let viewport = Viewport::new(WIDTH.into(), HEIGHT.into());
        Painter::new(&mut self.list, viewport).geometry(&self.geometry, Affine2::IDENTITY, &self.image);
        self.renderer.render(&self.list, Color::BLACK, ColorSpace::Gamma, &mut self.pixmap).expect("1080p is allowed");
    }
}

/// In levels of 255.
pub(super) fn mean_difference(ours: &Pixmap, vello: &Vello) -> f64 {
    let our_bytes = ours.pixels().as_flattened();
    let total: u64 =
        our_bytes.iter().zip(vello.pixmap.data_as_u8_slice()).map(|(a, b)| u64::from(a.abs_diff(*b))).sum();
    total as f64 / our_bytes.len() as f64
}

fn vello_image() -> vello_cpu::Image {
    let mut texture = vello_cpu::Pixmap::new(SIDE, SIDE);
    for (texel, [r, g, b, a]) in texture.data_mut().iter_mut().zip(texels()) {
        *texel = AlphaColor::from_rgba8(r, g, b, a).premultiply().to_rgba8();
    }
    let sampler = ImageSampler { quality: ImageQuality::Medium, ..Default::default() };
    vello_cpu::Image { image: vello_cpu::ImageSource::Pixmap(Arc::new(texture)), sampler }
}

/// With no anti-aliasing, as a sprite has none.
fn record(context: &mut RenderContext, image: &vello_cpu::Image, places: &[Place]) {
    let side = f64::from(SIDE);
    context.set_aliasing_threshold(Some(128));
    context.set_paint(image.clone());
    for place in places {
        let placed = kurbo::Affine::rotate(place.angle.into())
            .then_translate((place.center.x.into(), place.center.y.into()).into());
        context.set_transform(placed.pre_translate((-side / 2.0, -side / 2.0).into()));
        context.fill_rect(&kurbo::Rect::new(0.0, 0.0, side, side));
    }
}

/// With its fast 8-bit pipeline and the best SIMD level that it finds.
pub(super) struct Vello {
    context: RenderContext,
    resources: vello_cpu::Resources,
    pixmap: vello_cpu::Pixmap,
}

impl Vello {
    pub fn new() -> Self {
        Self {
            context: RenderContext::new_with(WIDTH, HEIGHT, RenderSettings { num_threads: 0, ..Default::default() }),
            resources: vello_cpu::Resources::new(),
            pixmap: vello_cpu::Pixmap::new(WIDTH, HEIGHT),
        }
    }

    pub fn frame(&mut self, record: impl FnOnce(&mut RenderContext)) {
        self.context.reset();
        record(&mut self.context);
        self.context.flush();
        let settings = RasterizerSettings {
            render_mode: RenderMode::OptimizeSpeed,
            target_init: TargetInit::Clear(css::BLACK),
            ..Default::default()
        };
        self.context.render_with(&mut self.pixmap, &mut self.resources, settings);
    }
}
