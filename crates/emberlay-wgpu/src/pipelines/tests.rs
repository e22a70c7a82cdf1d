//! Which pipelines lists take.

use std::sync::Arc;

use emberlay::{
    Blend, Clip, Color, ColorSpace, DrawList, Geometry, Image, Look, Mask, Material, Painter, Rect, RoundedRect,
    Sprite, Threshold, Viewport,
    effect::{EffectAsset, EffectPlayer},
    look::Shadow,
    particles::{Effect, Prop},
};
use glam::{Affine2, Vec2};

use super::*;
use crate::Offscreen;

const SCREEN: Rect = Rect::xywh(0.0, 0.0, 64.0, 64.0);

type Paint = fn(&mut Painter);

/// Clips and masks over an effect, and the variant that they leave it.
const SCENES: [(Paint, Variant); 11] = [
    (|_| {}, Variant::Bare),
    (|painter| painter.fill(SCREEN, &image()), Variant::Bare),
    (|painter| painter.clip(Clip::new(SCREEN.inset(9.5)).with_softness(8.0)), Variant::Clipped),
    (|painter| painter.clip(Clip::new(SCREEN).with_radius(20.0)), Variant::Clipped),
    (|painter| painter.mask(&Mask::image(SCREEN, &image())), Variant::Masked),
    (|painter| (0..3).for_each(|row| painter.fill(button(row), Color::WHITE)), Variant::Widgets),
    (|painter| painter.fill(SCREEN, &image().with_wrap(emberlay::Wrap::Repeat)), Variant::Triangles),
    (cube, Variant::Meshes),
    (|painter| (0..3).for_each(|row| painter.fill(button(row), &image().with_border(0.5))), Variant::Panels),
    (|painter| (0..3).for_each(|row| painter.border(button(row), 2.0, Color::WHITE)), Variant::Everyday),
    (|painter| painter.fill(SCREEN, &with_cutoff()), Variant::Full),
];

fn image() -> Image {
    Image::from_alpha8(2, 2, &[255; 4]).unwrap()
}

fn cube(painter: &mut Painter) {
    let effect = Effect::default().props([Prop::new().mesh("builtin:cube").scale((9.0, 9.0, 9.0))]);
    EffectPlayer::new(&EffectAsset::new(effect, &Default::default()).unwrap()).show(painter, SCREEN, 0.1);
}

fn with_cutoff() -> Material {
    let mut material = Material::new();
    material.cutoff = 0.5;
    material
}

fn button(row: u32) -> RoundedRect {
    RoundedRect::new(Rect::xywh(4.0, 20.0 * row as f32, 40.0, 16.0), 4.0)
}

/// Draws an effect after `first`.
fn draw(gpu: &mut Offscreen, first: Paint) {
    let mut effect = Geometry::default();
    let half = SCREEN.center();
    effect.sprites.push(Sprite { center: half, right: Vec2::X * half, up: Vec2::Y * half, ..Default::default() });
    effect.bounds = SCREEN;
    let mut list = DrawList::default();
    let mut painter = Painter::new(&mut list, Viewport::new(64, 64));
    first(&mut painter);
    painter.geometry(&Arc::new(effect), Affine2::IDENTITY, &image());
    painter.finish();
    gpu.render(&list, Color::BLACK, ColorSpace::Gamma, &mut Default::default()).unwrap();
}

/// None if there is no adapter, which the picture tests report.
fn open() -> Option<Offscreen> {
    Offscreen::new().ok()
}

#[test]
fn a_scene_takes_the_quickest_variant_that_can_draw_it() {
    let Some(mut gpu) = open() else { return };
    for (index, (first, variant)) in SCENES.into_iter().enumerate() {
        gpu.renderer_mut().pipelines.plain.pipelines.clear();
        draw(&mut gpu, first);
        let taken: Vec<_> = gpu.renderer_mut().pipelines.plain.pipelines.keys().map(|key| key.work).collect();
        assert_eq!(taken, [Work::Draws(BlendMode::OVER, variant)], "scene {index}");
    }
}

#[test]
fn common_scenes_compile_nothing_after_warming_up() {
    let Some(mut gpu) = open() else { return };
    let renderer = gpu.renderer_mut();
    renderer.warms_up = true;
    renderer.warm_up(Target::new(TextureFormat::Rgba8Unorm), []);
    let compiled = renderer.pipelines.plain.pipelines.len();
    let others: [Paint; 5] = [
        |painter| painter.isolate(),
        |painter| _ = painter.look(&Look::from(Shadow::new()), SCREEN, &Default::default()),
        |painter| painter.drawn_mask(Threshold::NONE, |painter| painter.fill(button(1), Color::WHITE)),
        |painter| painter.fill(SCREEN, &Material::new().with_blend(Blend::SoftAdditive)),
        |painter| painter.fill(SCREEN, &Material::new().with_blend(Blend::Multiply)),
    ];
    SCENES.map(|(first, _)| first).into_iter().chain(others).for_each(|first| draw(&mut gpu, first));
    assert_eq!((compiled, gpu.renderer_mut().pipelines.plain.pipelines.len()), (17, 17));
}
