//! What the GPU is timed on.

use anyhow::{Result, ensure};
use emberlay::{
    Clip, Color, DrawList, Gradient, Image, Mask, MaskShape, Material, Painter, Rect, Resources, Viewport,
    effect::{EffectAsset, EffectPlayer},
    glam::{UVec2, Vec2},
};
use emberlay_particles::{Angles, Axis, Curve, Draw, DrawMode, Emitter, MaterialDesc, Shape, Trail};

pub const SCREEN: Rect = Rect::xywh(0.0, 0.0, 1920.0, 1080.0);
pub const CORNER_RADIUS: f32 = 60.0;

/// Something that covers the screen.
pub enum Content {
    Effect(Box<EffectPlayer>),
    Images { image: Image, count: u32 },
}

impl Content {
    /// Soft dots of 8 pixels.
    pub fn dots(count: u32) -> Result<Self> {
        Self::effect(count, Emitter::new().speed(0).size(8))
    }

    /// Sprites of 128 pixels, with a coloured image that reaches their edges.
    pub fn sprites(count: u32) -> Result<Self> {
        Self::effect(count, Emitter::new().speed(0).size(128).material(MaterialDesc::new().texture("colors")))
    }

    /// Trails of 0.2 s, which are textured and taper from 4 pixels, without their particles.
    pub fn trails(count: u32) -> Result<Self> {
        let trail = Trail::new()
            .lifetime(0.2)
            .width(Curve::line(1.0, 0.0))
            .material(MaterialDesc::new().texture("builtin:dot"));
        Self::effect(
            count,
            Emitter::new().speed(0).size(4).gravity(400).trail(trail).draw(Draw::new().mode(DrawMode::Hidden)),
        )
    }

    /// Turned cubes of 24 pixels.
    pub fn cubes(count: u32) -> Result<Self> {
        let material = MaterialDesc::new().texture("colors");
        Self::effect(
            count,
            Emitter::new()
                .speed(0)
                .size(24)
                .rotation(Angles::xyz(0..360, 0..360, 0))
                .draw(Draw::mesh("builtin:cube"))
                .material(material),
        )
    }

    fn effect(count: u32, emitter: Emitter) -> Result<Self> {
        let shape = Shape::rectangle(SCREEN.size()).axis(Axis::Z);
        let emitter = emitter.shape(shape).rate(count as f32).lifetime(1).max_particles(count);
        let mut resources = Resources::default();
        resources.insert_image("colors", colors(UVec2::splat(128))?);
        let mut player = EffectPlayer::new(&EffectAsset::new(emitter, &resources)?);
        player.place(SCREEN);
        (0..90).for_each(|_| player.update(1.0 / 60.0));
        ensure!(player.particle_count() as f32 > 0.95 * count as f32, "the effect is thin");
        Ok(Self::Effect(Box::new(player)))
    }

    /// A translucent image of the screen's size, over and over.
    pub fn images(count: u32) -> Result<Self> {
        Ok(Self::Images { image: colors(SCREEN.size().as_uvec2())?, count })
    }

    /// The content, after whatever `first` paints or clips.
    pub fn painted(&mut self, first: impl FnOnce(&mut Painter)) -> DrawList {
        let mut list = DrawList::default();
        let mut painter = Painter::new(&mut list, Viewport::new(SCREEN.max.x as u32, SCREEN.max.y as u32));
        first(&mut painter);
        match self {
            Self::Effect(player) => player.paint(&mut painter),
            Self::Images { image, count } => (0..*count).for_each(|_| painter.fill(SCREEN, &*image)),
        }
        painter.finish();
        list
    }
}

/// A scene's one clip. Each is as large as the screen, so that none saves work by hiding particles.
pub enum Cover {
    Nothing,
    Rounded,
    Image(Image),
}

impl Cover {
    pub fn image() -> Result<Self> {
        let vignette = |at: Vec2| Color::WHITE.with_alpha(1.0 - at.distance(Vec2::splat(0.5)));
        Ok(Self::Image(image(UVec2::splat(256), vignette)?))
    }

    pub fn apply(&self, painter: &mut Painter) {
        match self {
            Self::Nothing => {}
            Self::Rounded => painter.clip(Clip::new(SCREEN).with_radius(CORNER_RADIUS)),
            Self::Image(image) => painter.mask(&Mask::image(SCREEN, image)),
        }
    }
}

fn colors(size: UVec2) -> Result<Image> {
    image(size, |at| Color::new(at.x, at.y, 0.5, 0.75))
}

fn image(size: UVec2, color: impl Fn(Vec2) -> Color) -> Result<Image> {
    let shares =
        (0..size.element_product()).map(|index| UVec2::new(index % size.x, index / size.x).as_vec2() / size.as_vec2());
    let bytes: Vec<_> = shares.flat_map(|at| color(at).to_rgba8()).collect();
    Ok(Image::from_rgba8(size.x, size.y, &bytes)?)
}

pub fn three_soft_clips(painter: &mut Painter) {
    for softness in [100.0, 200.0, 300.0] {
        painter.clip(Clip::new(SCREEN).with_softness(softness));
    }
}

pub fn three_kinds_of_mask(painter: &mut Painter) {
    let fade = Gradient::linear(Vec2::ZERO, Vec2::X, &[(0.0, Color::WHITE), (1.0, Color::WHITE.with_alpha(0.2))]);
    painter.clip(Clip::new(SCREEN).with_radius(CORNER_RADIUS).with_softness(100.0));
    painter.mask(&Mask::new(MaskShape::gradient(SCREEN, &fade)));
    painter.mask(&Mask::new(MaskShape::ellipse(SCREEN.expand(SCREEN.size() / 4.0), 400.0)));
}

/// A cutoff takes the slowest shader, as a dissolve does.
pub fn icon_with_a_cutoff(painter: &mut Painter) {
    let mut material = Material::new();
    material.cutoff = 0.5;
    painter.fill(Rect::xywh(100.0, 100.0, 64.0, 64.0), &material);
}
