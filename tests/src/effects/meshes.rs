//! Mesh particles and props, on every renderer.

use std::{f32::consts::PI, sync::Arc};

use emberlay::{
    Blend, Color, ColorSpace, DrawList, Image, MaterialDesc, Mesh, MeshData, Rect, Resources,
    effect::{EffectAsset, EffectPlayer},
    particles::{
        Angles, Cull, CustomData, DissolveDesc, Draw, DrawMode, Effect, Emitter, Prop, PropLine, Region, Shape, Sheet,
        View,
    },
};
use glam::{Affine2, UVec2, Vec2, Vec3, vec2, vec3};

use super::{around, asset, run};
use crate::harness::{Picture, art, grey, paint, render};

fn started(asset: &EffectAsset) -> EffectPlayer {
    let mut player = EffectPlayer::new(asset).with_seed(1);
    player.place(around(0.0, 0.0));
    run(&mut player, 2);
    player
}

fn painted(asset: &EffectAsset, transform: Affine2) -> DrawList {
    paint(100, 100, |painter| {
        painter.transform(transform);
        started(asset).paint(painter);
    })
}

fn at(x: f32, y: f32) -> Affine2 {
    Affine2::from_translation(vec2(x, y))
}

fn prop(prop: Prop) -> Effect {
    Effect::default().props([prop])
}

fn particle(mesh: &str, size: f32) -> Emitter {
    let draw = Draw::new().mode(DrawMode::Mesh).meshes([mesh]);
    Emitter::new().once(1).lifetime(9).speed(0).size(size).draw(draw)
}

fn ink(picture: &Picture) -> f32 {
    picture.places().map(|(x, y)| f32::from(picture.rgb(x, y)[0]) / 255.0).sum()
}

#[test]
fn the_edges_of_a_quad_are_smoothed_over_one_pixel_under_any_transform() {
    let kinds = [prop(Prop::new().scale((40.0, 40.0, 1.0))), particle("builtin:quad", 40.0).into()];
    for (kind, asset) in kinds.map(asset).iter().enumerate() {
        for (index, scale) in [vec2(1.0, 1.0), vec2(0.4, 1.7), vec2(-1.3, 0.8)].into_iter().enumerate() {
            let transform = Affine2::from_scale_angle_translation(scale, 0.3, vec2(50.2, 49.6));
            render(&format!("mesh-quad-{kind}-{index}"), &painted(asset, transform)).assert_pixels_within(4, |x, y| {
                let local = transform.inverse().transform_point2(vec2(x as f32, y as f32) + 0.5);
                let inside = (20.0 - local.abs()) * scale.abs();
                let coverage = (inside + 0.5).saturate();
                // The particle is a sprite, whose edges multiply in a corner. The prop's triangles take the lesser.
                if kind == 1 {
                    return Some(grey(coverage.element_product()));
                }
                // The tip of a long triangle cannot carry the ramp, and squeezing makes the triangles long.
                let is_tip = scale.x == 0.4 && inside.abs().max_element() < 4.0;
                (!is_tip).then(|| grey(coverage.min_element()))
            });
        }
    }
}

#[test]
fn a_quad_on_the_pixel_grid_shows_its_texels_as_they_are() {
    let texel = |x: u32, y: u32| [(x % 2 * 255) as u8, (y % 2 * 255) as u8, 128, 255];
    let mut resources = Resources::default();
    resources.insert_image("checks", art::image(16, 16, texel));
    let quad = Prop::new().scale((16.0, 16.0, 1.0)).material(MaterialDesc::new().texture("checks"));
    let list = painted(&EffectAsset::new(prop(quad), &resources).unwrap(), at(18.0, 18.0));
    render("mesh-texels", &list).assert_pixels(|x, y| {
        let [red, green, blue, _] = texel(x, y);
        Some(if x.min(y) >= 10 && x.max(y) < 26 { [red, green, blue] } else { [0; 3] })
    });
}

#[test]
fn a_quad_that_is_nearly_edge_on_stays_whole() {
    for width in [0.15, 0.5, 1.2] {
        let asset = asset(prop(Prop::new().scale((80.0, width, 1.0)).orientation((0.0, 0.0, 6.0))));
        for picture in render(&format!("mesh-thin-{width}"), &painted(&asset, at(50.0, 50.0))).iter() {
            assert!((12..88).all(|x| (40..60).any(|y| picture.rgb(x, y)[0] > 0)), "{}", picture.name);
            assert!((ink(picture) / (80.0 * width) - 1.0).abs() < 0.05, "{}: {}", picture.name, ink(picture));
        }
    }
}

#[test]
fn a_solid_has_a_smooth_outline_and_no_seams_within() {
    let solids = [("cube", vec3(25.0, 40.0, 10.0)), ("cube", vec3(0.3, 0.4, 12.0)), ("sphere", vec3(20.0, 7.0, 0.0))];
    for (index, (name, orientation)) in solids.into_iter().enumerate() {
        let solid = Prop::new().mesh(format!("builtin:{name}").as_str()).scale((40.0, 40.0, 40.0)).cull(Cull::Back);
        let asset = asset(prop(solid.orientation(orientation).color(Color::WHITE.with_alpha(0.5))));
        assert_smooth(&format!("mesh-solid-{index}"), &asset, 24);
    }
}

/// Compares a grey drawing with one that is eight times as large, in which anti-aliasing is too narrow to matter.
#[track_caller]
fn assert_smooth(name: &str, asset: &EffectAsset, tolerance: u8) {
    let large = paint(800, 800, |painter| {
        painter.transform(Affine2::from_scale_angle_translation(Vec2::splat(8.0), 0.0, Vec2::splat(400.0)));
        started(asset).paint(painter);
    });
    let large = render(&format!("{name}-large"), &large);
    let large = large.iter().next().unwrap();
    render(name, &painted(asset, at(50.0, 50.0))).assert_pixels_within(tolerance, |x, y| {
        let sum: u32 = (0..64).map(|at| u32::from(large.rgb(8 * x + at % 8, 8 * y + at / 8)[0])).sum();
        Some([(sum / 64) as u8; 3])
    });
}

fn mesh_of(positions: impl IntoIterator<Item = Vec3>, indices: &[u32]) -> MeshData {
    let mut mesh = MeshData::default();
    mesh.positions.extend(positions);
    mesh.indices.extend(indices);
    mesh
}

#[test]
fn shards_concave_corners_and_odd_windings_have_a_smooth_outline_and_no_seams() {
    let corners = [vec3(-30.0, -22.0, 0.0), vec3(33.0, -15.0, 0.0), vec3(4.0, 31.0, 0.0), vec3(2.0, -3.0, 40.0)];
    let grid = || (0..9).map(|at| Vec2::from_angle(0.2).rotate(vec2((at % 3) as f32, (at / 3) as f32) * 30.0 - 30.0));
    let cells = |indices: &[u32]| mesh_of(grid().map(|point| point.extend(0.0)), indices);
    let meshes = [
        ("shard", mesh_of(corners, &[0, 1, 2]), Cull::Nothing),
        ("tetrahedron", mesh_of(corners, &[0, 1, 2, 1, 0, 3, 2, 1, 3, 0, 2, 3]), Cull::Back),
        ("ell", cells(&[0, 1, 3, 1, 4, 3, 1, 2, 5, 1, 5, 4, 3, 4, 7, 3, 7, 6]), Cull::Nothing),
        ("mixed-windings", cells(&[0, 1, 4, 0, 3, 4, 1, 5, 2, 1, 5, 4]), Cull::Nothing),
        ("back-to-back", cells(&[0, 2, 8, 0, 8, 6, 0, 8, 2, 0, 6, 8]), Cull::Back),
    ];
    for (name, mesh, cull) in meshes {
        let mut resources = Resources::default();
        resources.insert_mesh("mesh", Mesh::new(mesh).unwrap());
        let solid = Prop::new().mesh("mesh").cull(cull).color(Color::WHITE.with_alpha(0.5));
        // At a right angle the lower of two ramps is up to a quarter more than the area covered.
        assert_smooth(&format!("mesh-{name}"), &EffectAsset::new(prop(solid), &resources).unwrap(), 34);
    }
}

#[test]
fn a_small_solid_has_about_the_ink_of_its_area() {
    for (size, slack) in [(1.0, 0.3), (2.0, 0.2), (6.0, 0.05)] {
        let spheres =
            particle("builtin:sphere", size).once(200).shape(Shape::circle(45.0)).color(Color::WHITE.with_alpha(0.25));
        let spheres = spheres.rotation(Angles::xyz(0..360, 0..360, 0)).material(MaterialDesc::from(Blend::Additive));
        let asset = asset(spheres.draw(Draw::mesh("builtin:sphere").cull(Cull::Back)));
        for picture in render(&format!("mesh-small-{size}"), &painted(&asset, at(50.0, 50.0))).iter() {
            let share = ink(picture) / (200.0 * 0.25 * PI * size * size / 4.0);
            assert!((share - 1.0).abs() < slack, "{}: {share}", picture.name);
        }
    }
}

#[test]
fn the_far_side_is_drawn_first_unless_the_order_cannot_show() {
    // The near square comes first, and is green. The far one faces away, and is red.
    let square = |z: f32| Rect::xywh(-9.0, -9.0, 18.0, 18.0).corners().map(|corner| corner.extend(z));
    let mut mesh = mesh_of([square(-1.0), square(1.0)].concat(), &[0, 1, 2, 0, 2, 3, 4, 6, 5, 4, 7, 6]);
    mesh.colors = [[[0, 255, 0, 255]; 4], [[255, 0, 0, 255]; 4]].concat();
    let mut resources = Resources::default();
    resources.insert_mesh("mesh", Mesh::new(mesh).unwrap());
    for (blend, passes, color) in [(Blend::Alpha, 2, [0, 255, 0]), (Blend::Additive, 1, [255, 255, 0])] {
        let asset = EffectAsset::new(particle("mesh", 1.0).material(MaterialDesc::from(blend)), &resources).unwrap();
        for mirror in [1.0, -1.0] {
            let list = painted(&asset, at(50.0, 50.0) * Affine2::from_scale(vec2(mirror, 1.0)));
            let draw = &list.draws()[0];
            assert_eq!(draw.triangle_numbers(list.geometry(draw.geometry)).len(), 4 * passes);
            render(&format!("mesh-order-{blend:?}-{mirror}"), &list).assert_pixel(52, 47, color);
        }
    }
}

#[test]
fn copies_of_several_meshes_in_perspective_are_one_call_and_match_the_definition() {
    let mut resources = Resources::default();
    resources.insert_image("quarters", art::quarters(32));
    let draw = Draw::new().mode(DrawMode::Mesh).meshes(["builtin:cube", "builtin:quad", "builtin:cylinder"]);
    let dissolve = DissolveDesc::new().map("builtin:noise").softness(0.5);
    let emitter = (particle("builtin:cube", 14.0).once(9).shape(Shape::sphere(30.0)).draw(draw))
        .rotation(Angles::xyz(0..360, 0..360, 0))
        .custom_data(CustomData::new().x(0.0..0.5))
        .sheet(Sheet::new().sprites([Region::WHOLE, Region(1.0, 0.0, -1.0, 0.5)]).progress(0..1))
        .material(MaterialDesc::new().texture("quarters").dissolve(dissolve));
    let effect = Effect::new([emitter]).props([Prop::new().scale((9.0, 9.0, 1.0))]).view(View::new().distance(120.0));
    let list = painted(&EffectAsset::new(effect, &resources).unwrap(), at(50.0, 50.0));
    assert_eq!(list.batches().len(), 1);
    let pictures = render("mesh-several", &list);
    let cpu = pictures.iter().next().unwrap();
    assert!(ink(cpu) > 100.0);
    for (x, y) in cpu.places().step_by(7) {
        let defined = list.color_at(vec2(x as f32, y as f32) + 0.5, Color::BLACK, ColorSpace::Gamma).truncate();
        assert!((defined * 255.0).abs_diff_eq(cpu.rgb(x, y).map(f32::from).into(), 3.0), "at {x}, {y}");
    }
}

#[test]
fn a_sphere_is_framed_by_its_own_outline_however_it_is_turned() {
    let asset = asset(particle("builtin:sphere", 40.0).rotation(Angles::xyz(30, 45, 20)));
    assert!(started(&asset).bounds().size().abs_diff_eq(Vec2::splat(40.0), 1.0));
}

#[test]
fn a_flat_mesh_is_smoothed_around_its_hole_too() {
    let mut ring = MeshData::default();
    for step in 0..64 {
        // Each piece has corners of its own.
        for (turn, radius) in [(step, 20.0), (step, 30.0), (step + 1, 20.0), (step + 1, 30.0)] {
            ring.positions.push((Vec2::from_angle(turn as f32 * PI / 32.0) * radius).extend(0.0));
        }
        ring.indices.extend([0, 1, 2, 2, 1, 3].map(|corner| 4 * step + corner));
    }
    let list = painted(&half_clear(ring), at(50.0, 50.0));
    render("mesh-ring", &list).assert_pixels_within(8, |x, y| {
        let radius = (vec2(x as f32, y as f32) - 49.5).length();
        Some(grey((5.5 - (radius - 25.0).abs()).clamp(0.0, 1.0) / 2.0))
    });
}

fn half_clear(mesh: MeshData) -> EffectAsset {
    let mut resources = Resources::default();
    resources.insert_mesh("mesh", Mesh::new(mesh).unwrap());
    EffectAsset::new(prop(Prop::new().mesh("mesh").color(Color::WHITE.with_alpha(0.5))), &resources).unwrap()
}

#[test]
fn faces_that_touch_without_sharing_corners_have_no_seam() {
    let mut mesh = MeshData::default();
    for rect in [Rect::xywh(-20., -20., 20., 40.), Rect::xywh(0., -20., 20., 15.), Rect::xywh(0., -5., 20., 25.)] {
        mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| mesh.positions.len() as u32 + corner));
        mesh.positions.extend(rect.corners().map(|corner| corner.extend(0.0)));
    }
    render("mesh-junction", &painted(&half_clear(mesh), at(50.4, 50.4)))
        .assert_coverage(|at| ((at - 50.4).abs().max_element() < 19.0).then_some(0.5));
}

/// Three cells by three. The middle one is green, and the others are red.
fn cells() -> Image {
    art::image(150, 150, |x, y| if (x / 50, y / 50) == (1, 1) { [0, 255, 0, 255] } else { [255, 0, 0, 255] })
}

#[test]
fn nothing_outside_a_frame_or_a_region_shows_at_any_size() {
    const THIRD: f32 = 1.0 / 3.0;
    let mut resources = Resources::default();
    resources.insert_image("cells", cells());
    let (material, middle) = (MaterialDesc::new().texture("cells"), Region(THIRD, THIRD, THIRD, THIRD));
    let framed = |mesh, sheet: Sheet| particle(mesh, 60.0).material(material.clone()).sheet(sheet.progress(0));
    let grid = Sheet::new().grid(UVec2::splat(3)).start_frame(4);
    let quad = Prop::new().scale((60.0, 60.0, 1.0)).material(material.clone());
    let line = PropLine::new().points([Vec3::NEG_X / 2.0, Vec3::X / 2.0]).width(60);
    let kinds = [
        ("grid", framed("builtin:quad", grid.clone()).into()),
        ("sphere", framed("builtin:sphere", grid).into()),
        ("list", framed("builtin:cube", Sheet::new().sprites([Region::WHOLE, middle]).start_frame(1)).into()),
        ("prop", prop(quad.clone().region(middle))),
        ("mirrored", prop(quad.clone().region(Region(2.0 * THIRD, THIRD, -THIRD, THIRD)))),
        ("line", prop(quad.region(middle).line(line))),
    ];
    for (name, effect) in kinds {
        let asset = EffectAsset::new(effect, &resources).unwrap();
        for scale in [1.1, 0.3, 0.05] {
            let list =
                painted(&asset, Affine2::from_scale_angle_translation(Vec2::splat(scale), 0.2, vec2(50.5, 50.5)));
            for picture in render(&format!("mesh-frame-{name}-{scale}"), &list).iter() {
                assert!(picture.rgb(50, 50)[1] > 250 && ink(picture) == 0.0, "{}", picture.name);
            }
        }
    }
}

#[test]
fn a_region_with_a_negative_width_is_mirrored() {
    let mut resources = Resources::default();
    resources.insert_image("steps", art::image(4, 1, |x, _| [60 * x as u8, 0, 0, 255]));
    let quad = Prop::new().scale((40.0, 40.0, 1.0)).material(MaterialDesc::new().texture("steps"));
    let asset = EffectAsset::new(prop(quad.region(Region(0.75, 0.0, -0.5, 1.0))), &resources).unwrap();
    let pictures = render("mesh-mirrored", &painted(&asset, at(50.0, 50.0)));
    pictures.assert_pixel(32, 50, [120, 0, 0]);
    pictures.assert_pixel(68, 50, [60, 0, 0]);
}

#[test]
fn players_share_the_geometry_of_a_prop() {
    let asset = asset(prop(Prop::new().scale((9.0, 9.0, 1.0))));
    let [first, second] = [20.0, 70.0].map(|x| painted(&asset, at(x, 50.0)));
    assert!(Arc::ptr_eq(&first.shared_geometry()[0], &second.shared_geometry()[0]));
}
