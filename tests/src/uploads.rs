//! What the wgpu renderer uploads, and that what it keeps is never stale.

use emberlay::{
    Color, ColorSpace, DrawList, Glyph, Mesh, MeshData, Painter, Pixmap, Rect, Resources,
    effect::{EffectAsset, EffectPlayer},
    line::{Line, LineDesc},
    particles::{Draw, Emitter},
};
use emberlay_wgpu::Offscreen;
use glam::{Affine2, Vec2, Vec3, vec2};

use crate::harness::{art, for_each_gpu, paint, with_own_device};

const SIDE: u32 = 128;

fn draw(gpu: &mut Offscreen, list: &DrawList) -> (Pixmap, u64) {
    let mut pixmap = Pixmap::default();
    let stats = gpu.render(list, Color::BLACK, ColorSpace::Gamma, &mut pixmap).unwrap();
    (pixmap, stats.uploaded_bytes)
}

fn wave(points: u32, height: f32) -> Vec<Vec2> {
    let shares = (0..points).map(|index| index as f32 / points as f32);
    shares.map(|share| vec2(4.0 + 120.0 * share, height + 6.0 * (9.0 * share).sin())).collect()
}

fn line(points: u32, height: f32) -> Line {
    Line::new(LineDesc::new(wave(points, height)).with_width(3.0), &Resources::default()).unwrap()
}

fn sparks(painter: &mut Painter, count: u32) {
    let place = |index: u32| Rect::xywh((index * 7 % 120) as f32, (index * 13 % 119) as f32, 2.0, 2.0);
    let sparks = art::sprites((0..count).map(|index| art::sprite(place(index), Color::hex(0x4080ff).with_alpha(0.1))));
    painter.geometry(&sparks, Affine2::IDENTITY, Color::WHITE);
}

#[test]
fn unchanged_lines_meshes_and_text_are_not_uploaded_again() {
    let mut still = line(2000, 30.0);
    let mut triangles = MeshData::default();
    triangles.positions = [Vec3::ZERO, Vec3::X, Vec3::Y].repeat(1000);
    triangles.indices = (0..3000).collect();
    let mesh = Mesh::new(triangles).unwrap();
    let letter = art::blob(8);
    with_own_device(|mut gpu| {
        let mut uploaded = |particles: u32| {
            let list = paint(SIDE, SIDE, |painter| {
                sparks(painter, particles);
                still.paint(painter);
                painter.mesh(&mesh, Vec2::splat(64.0), 20.0, Color::WHITE);
                let places = (0..1000).map(|index| Rect::xywh((index % 120) as f32, 100.0, 8.0, 8.0));
                painter.glyphs(places.map(|place| Glyph::new(&letter, place)), Color::WHITE);
            });
            draw(&mut gpu, &list).1
        };
        let [first, _, still] = [0, 0, 0].map(&mut uploaded);
        assert!(first > 200_000 && still == 0, "{first} and then {still} bytes");
        let [_, beside_particles] = [10, 20].map(&mut uploaded);
        assert!((20 * 32..2000).contains(&beside_particles), "{beside_particles} bytes");
    });
}

#[test]
fn an_effects_mesh_is_not_uploaded_again_when_the_widgets_around_it_change() {
    let spheres = Emitter::new().once(2).lifetime(9).speed(0).size(20).draw(Draw::mesh("builtin:sphere"));
    let mut player = EffectPlayer::new(&EffectAsset::new(spheres, &Resources::default()).unwrap());
    with_own_device(|mut gpu| {
        let [first, second] = [1, 5].map(|fills| {
            let list = paint(SIDE, SIDE, |painter| {
                (0..fills).for_each(|row| painter.fill(Rect::xywh(0.0, 9.0 * row as f32, 8.0, 8.0), Color::WHITE));
                player.show(painter, Rect::xywh(0.0, 0.0, 128.0, 128.0), 0.1);
            });
            draw(&mut gpu, &list).1
        });
        assert!(first > 30_000 && second < 3000, "{first} and then {second} bytes");
    });
}

/// Lines come, change and go while particles swell and fade, so that every area of the data texture moves.
#[test]
fn what_is_kept_is_never_stale() {
    for_each_gpu(|gpu| {
        let mut random = fastrand::Rng::with_seed(3);
        let mut lines: Vec<_> = (0..6).map(|index| line(10, 12.0 + 20.0 * index as f32)).collect();
        let mut hidden = 0;
        for frame in 0..40 {
            let index = random.usize(..lines.len());
            match random.u8(..3) {
                0 => lines[index].set_points(&wave(1 << random.u32(3..12), random.f32() * 128.0)).unwrap(),
                1 => hidden = index,
                _ => {}
            }
            let counts = [random.u32(..50), random.u32(..3000), if frame % 13 == 5 { 40_000 } else { 0 }];
            let list = paint(SIDE, SIDE, |painter| {
                counts.into_iter().for_each(|count| sparks(painter, count));
                lines.iter_mut().enumerate().filter(|line| line.0 != hidden).for_each(|line| line.1.paint(painter));
                painter.fill(Rect::xywh(frame as f32, 0.0, 8.0, 8.0), Color::WHITE);
            });
            let mut expected = Pixmap::default();
            emberlay_cpu::Renderer::new().render(&list, Color::BLACK, ColorSpace::Gamma, &mut expected).unwrap();
            let found = draw(gpu, &list).0;
            // Many faint layers round differently, but a stale line or particle would be far off.
            let pairs = found.pixels().as_flattened().iter().zip(expected.pixels().as_flattened());
            let most = pairs.map(|(found, expected)| found.abs_diff(*expected)).max();
            assert!(most < Some(40), "frame {frame} is off by {most:?}");
        }
    });
}
