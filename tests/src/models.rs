//! Flat meshes, and 3D models from files to pixels.

use std::{f32::consts::PI, sync::Arc};

use emberlay::{
    Clip, Color, ColorSpace, DrawList, Geometry, Mask, MaskShape, Material, Mesh, MeshData, Model, ModelInstance,
    Painter, Pixmap, Rect, Vertex, Viewport, Wrap,
    effect::{EffectPlayer, EffectPool, EffectSettings, NodeKey},
    model::{
        AlphaMode, AnimationClip, Bone, Channel, ClipOptions, Joint, Light, ModelData, ModelFraming, MorphOffset,
        MorphTarget, Node, Part, Playback, Property,
    },
};
use emberlay_assets::{Loader, MemoryFiles};
use glam::{Affine2, Quat, Vec2, Vec3, vec2, vec3};

use crate::harness::{Pictures, art, grey, paint, paint_in, render, render_on, with_own_device};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const YELLOW: [u8; 3] = [255, 255, 0];
const BLACK: [u8; 3] = [0; 3];
const WHITE: [u8; 3] = [255; 3];
const WHOLE: Rect = Rect::xywh(0.0, 0.0, 96.0, 96.0);

fn loader() -> Loader {
    let sparks = "(version: 1, emitters: [
        (position: (-1, 0, 2), rate: 0, bursts: [(count: 1)], speed: 0, size: 1, material: (texture: \"builtin:white\")),
        (position: (1, 0, -2), rate: 0, bursts: [(count: 1)], speed: 0, size: 1, material: (texture: \"builtin:white\")),
    ])";
    let files = MemoryFiles::new()
        .with("arm.gltf", include_bytes!("../fixtures/arm.gltf"))
        .with("die.obj", include_bytes!("../fixtures/die.obj"))
        .with("die.mtl", include_bytes!("../fixtures/die.mtl"))
        .with("flag.fbx", include_bytes!("../../crates/emberlay-assets/fixtures/flag.fbx"))
        .with("sparks.effect.ron", sparks.as_bytes());
    Loader::new(files)
}

/// At 20 pixels to its unit.
fn unlit(model: Model) -> ModelInstance {
    let mut instance = ModelInstance::new(model);
    (instance.scale, instance.lit) = (Some(20.0), false);
    instance
}

fn load(name: &str) -> ModelInstance {
    unlit(loader().model(name).unwrap())
}

fn show(name: &str, model: &mut ModelInstance) -> Pictures {
    render(&format!("model-{name}"), &paint(96, 96, |painter| painter.model(model, WHOLE)))
}

/// The first of the boxes that holds the pixel gives its colour. Outside them it is black.
fn boxes(boxes: &[(Rect, [u8; 3])]) -> impl Fn(u32, u32) -> Option<[u8; 3]> {
    |x, y| Some(boxes.iter().find(|(rect, _)| rect.contains(vec2(x as f32, y as f32) + 0.5)).map_or(BLACK, |hit| hit.1))
}

/// Where each renderer drew anything.
fn extents(pictures: &Pictures) -> impl Iterator<Item = Rect> {
    pictures.iter().map(|picture| {
        let drawn = picture.places().filter(|&(x, y)| picture.rgb(x, y) != BLACK);
        Rect::from_points(drawn.map(|(x, y)| vec2(x as f32, y as f32) + 0.5)).expand(Vec2::splat(0.5))
    })
}

/// A square of side 2 that faces the viewer, with its left and right edges at these depths.
fn card([left, right]: [f32; 2]) -> MeshData {
    let mut data = MeshData::default();
    data.positions = vec![vec3(-1.0, -1.0, left), vec3(1.0, -1.0, right), vec3(1.0, 1.0, right), vec3(-1.0, 1.0, left)];
    data.uvs = vec![Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO];
    data.indices = vec![0, 1, 2, 0, 2, 3];
    data
}

fn card_part(depths: [f32; 2], color: Color) -> Part {
    let mut part = Part::new(Mesh::new(card(depths)).unwrap());
    part.color = color;
    part
}

fn made_of(parts: impl IntoIterator<Item = Part>) -> ModelInstance {
    let mut data = ModelData::default();
    data.parts.extend(parts);
    unlit(Model::new(data).unwrap())
}

#[test]
fn a_flat_mesh_has_vertex_colours_and_draws_in_line() {
    let mut data = card([5.0, -5.0]);
    data.colors = vec![[0, 0, 0, 255], [0, 0, 0, 255], [255; 4], [255; 4]];
    let list = paint(96, 96, |painter| {
        painter.fill(WHOLE, Color::hex(0xff0000));
        painter.mesh(&Mesh::new(data).unwrap(), WHOLE.center(), 48.0, Color::WHITE);
        painter.fill(Rect::xywh(0.0, 0.0, 8.0, 96.0), Color::hex(0x0000ff));
    });
    assert_eq!((list.batches().len(), list.layers().len()), (1, 1));
    render("mesh-colors", &list).assert_pixels(|x, y| Some(if x < 8 { BLUE } else { grey((95.5 - y as f32) / 96.0) }));
}

#[test]
fn a_flat_mesh_tiles_and_scrolls_its_texture() {
    let mut material = Material::new().with_image(art::quarters(48).with_wrap(Wrap::Repeat));
    (material.tiling, material.scroll) = (Vec2::splat(2.0), vec2(0.25, 0.0));
    for (time, colors) in [(0.0, [RED, GREEN, BLUE, YELLOW]), (2.0, [GREEN, RED, YELLOW, BLUE])] {
        let list = paint_in(Viewport::new(96, 96).with_time(time), |painter| {
            painter.mesh(&Mesh::new(card([0.0; 2])).unwrap(), WHOLE.center(), 48.0, &material);
        });
        let pictures = render(&format!("mesh-scrolled-{time}"), &list);
        pictures.assert_pixels(|x, y| Some(colors[(y / 24 % 2 * 2 + x / 24 % 2) as usize]));
    }
}

#[test]
fn a_model_shows_its_front_and_turns() {
    let mut die = load("die.obj");
    for (quarters, color) in [(0.0, RED), (1.0, BLUE), (2.0, GREEN), (3.0, WHITE)] {
        die.rotation = Quat::from_rotation_y(quarters * PI / 2.0);
        show(&format!("turned-{quarters}"), &mut die)
            .assert_pixels(boxes(&[(Rect::xywh(28.0, 28.0, 40.0, 40.0), color)]));
    }
}

#[test]
fn depth_is_settled_at_each_pixel() {
    let crossed = [card_part([-1.0, 1.0], Color::hex(0xff0000)), card_part([1.0, -1.0], Color::hex(0x00ff00))];
    let halves = [(Rect::xywh(28.0, 28.0, 20.0, 40.0), RED), (Rect::xywh(48.0, 28.0, 20.0, 40.0), GREEN)];
    show("crossed", &mut made_of(crossed)).assert_pixels(boxes(&halves));
}

#[test]
fn edges_are_anti_aliased() {
    let mut die = load("die.obj");
    die.rotation = Quat::from_rotation_z(0.3);
    for picture in show("edges", &mut die).iter() {
        let reds: Vec<_> = picture.places().map(|(x, y)| picture.rgb(x, y)[0]).collect();
        let area = reds.iter().map(|&red| f32::from(red) / 255.0).sum::<f32>();
        let partial = reds.iter().filter(|red| (1..255).contains(*red)).count();
        assert!((area - 1600.0).abs() < 4.0 && (80..200).contains(&partial), "{}: {area}, {partial}", picture.name);
    }
}

#[test]
fn a_model_is_sharp_at_any_scale_and_follows_each_axis() {
    let list = paint_in(Viewport::new(288, 288).with_scale(3.0), |painter| {
        painter.transform(Affine2::from_scale(vec2(1.0, 0.5)));
        painter.model(&mut load("die.obj"), WHOLE);
    });
    render("model-scaled", &list).assert_pixels(boxes(&[(Rect::xywh(84.0, 42.0, 120.0, 60.0), RED)]));
}

#[test]
fn perspective_makes_near_things_larger_and_keeps_textures_true() {
    let mut slanted = card_part([-1.2, 1.2], Color::WHITE);
    slanted.image = Some(art::quarters(64));
    let mut model = made_of([slanted]);
    // The eye is 48 pixels away, so the left edge is half as far as the middle and the right edge half as far again.
    model.field_of_view = Some(90.0);
    let pictures = show("perspective", &mut model);
    for extent in extents(&pictures) {
        assert!(
            extent.min.abs_diff_eq(Vec2::splat(8.0), 1.0) && extent.max.abs_diff_eq(vec2(61.3, 88.0), 1.0),
            "{extent:?}"
        );
    }
    pictures.assert_pixels(|x, y| (y == 40 && matches!(x, 9..46 | 50..60)).then_some(if x < 48 { RED } else { GREEN }));
}

#[test]
fn with_no_scale_a_model_fits_its_box_as_it_spins() {
    for (rect, field_of_view) in [vec2(60.0, 90.0), vec2(90.0, 40.0)].into_iter().flat_map(|size| {
        [None, Some(60.0)].map(|field_of_view| (Rect::from_center_size(WHOLE.center(), size), field_of_view))
    }) {
        let mut die = load("die.obj");
        (die.scale, die.field_of_view) = (None, field_of_view);
        let list = paint(96, 96, |painter| {
            for step in 0..12 {
                die.rotation = Quat::from_rotation_y(step as f32 * PI / 24.0);
                painter.model(&mut die, rect);
            }
        });
        for extent in extents(&render(&format!("model-fitted-{}-{}", rect.size().x, field_of_view.is_some()), &list)) {
            assert!(
                rect.contains_rect(extent) && (rect.size() - extent.size()).min_element() <= 2.0,
                "{extent:?} in {rect:?}"
            );
        }
    }
}

#[test]
fn light_comes_from_the_upper_left() {
    let mut sphere = ModelInstance::new(loader().model("builtin:sphere").unwrap());
    for picture in show("lit-sphere", &mut sphere).iter() {
        let along = [30, 48, 66, 76].map(|at| picture.rgb(at, at)[0]);
        assert!(along.is_sorted_by(|a, b| a > b) && along[0] > 240 && along[3] > 100, "{}: {along:?}", picture.name);
    }
    // A flat face with no normals, and the back of one, are lit as a smooth surface that faces the same way.
    let mut face = made_of([card_part([0.0; 2], Color::WHITE)]);
    face.lit = true;
    let (front, sphere) = (show("lit-front", &mut face), show("lit-sphere", &mut sphere));
    face.rotation = Quat::from_rotation_y(PI);
    front.assert_same(&show("lit-back", &mut face));
    assert!(front.0[0].rgb(48, 48)[0].abs_diff(sphere.0[0].rgb(48, 48)[0]) <= 4);
}

#[test]
fn a_gltf_skin_bends_with_its_clip() {
    let mut arm = load("arm.gltf");
    let lower = [(Rect::xywh(43.0, 28.0, 5.0, 20.0), BLUE), (Rect::xywh(48.0, 28.0, 5.0, 20.0), YELLOW)];
    let upright = [(Rect::xywh(43.0, 8.0, 5.0, 20.0), RED), (Rect::xywh(48.0, 8.0, 5.0, 20.0), GREEN)];
    show("arm-at-rest", &mut arm).assert_pixels(boxes(&[upright, lower].concat()));

    let mut playback = Playback::new(arm.model().find_animation("Bend").unwrap(), 7.5);
    arm.playback = Some(playback);
    let halfway = show("arm-halfway", &mut arm);
    halfway.assert_pixel(35, 18, RED);
    halfway.assert_pixel(38, 15, GREEN);

    playback.looping = false;
    arm.playback = Some(playback);
    let bent = [(Rect::xywh(28.0, 28.0, 20.0, 5.0), RED), (Rect::xywh(28.0, 23.0, 20.0, 5.0), GREEN)];
    show("arm-bent", &mut arm).assert_pixels(boxes(&[bent, lower].concat()));
}

#[test]
fn a_light_has_its_direction_and_colours_and_redraws_the_picture() {
    let mut face = made_of([card_part([0.0; 2], Color::WHITE)]);
    face.lit = true;
    let light =
        Light::new().color(Color::hex(0xff0000)).intensity(0.5).ambient_color(Color::hex(0xff00ff)).ambient(0.25);
    let level = |share| (ColorSpace::Linear.encode(share) * 255.0).round() as u8;
    for (direction, red) in [(Vec3::NEG_Z * 7.0, 0.75), (Vec3::Z, 0.25)] {
        face.light = light.direction(direction);
        show(&format!("light-{red}"), &mut face).assert_pixels(across_card(|_| [level(red), 0, level(0.25)]));
    }
}

#[test]
fn a_skin_halfway_through_a_fade_is_bent_halfway() {
    let mut arm = load("arm.gltf");
    arm.playback = Some(Playback::new(0, 0.5));
    let halfway = show("arm-half-bent", &mut arm);
    arm.play(Some("Bend"), ClipOptions::ONCE).unwrap();
    arm.advance(1.0);
    arm.play(None, ClipOptions::LOOP.with_fade(4.0)).unwrap();
    arm.advance(2.0);
    show("arm-half-faded", &mut arm).assert_same(&halfway);
}

#[test]
fn a_framed_model_shows_its_upper_half_in_the_whole_box() {
    let mut arm = load("arm.gltf");
    arm.scale = None;
    for framing in [ModelFraming::upper(0.5), ModelFraming::around(Bone::named("Elbow").offset(Vec3::Y * 0.5), 0.5)] {
        arm.set_framing(Some(&framing)).unwrap();
        let halves = [(Rect::xywh(24.0, 0.0, 24.0, 96.0), RED), (Rect::xywh(48.0, 0.0, 24.0, 96.0), GREEN)];
        show("arm-framed", &mut arm).assert_pixels(boxes(&halves));
    }
}

#[test]
fn an_effect_on_a_bone_is_at_its_place_and_depth() {
    let mut arm = load("arm.gltf");
    arm.play(Some("Bend"), ClipOptions::ONCE).unwrap();
    arm.advance(1.0);
    // The bent arm hides the spark that is 2 behind the bone, unless the bone is 3 in front of the arm.
    let spark = Rect::xywh(28.0, 18.0, 20.0, 20.0);
    let upper_arm = [(Rect::xywh(28.0, 28.0, 20.0, 5.0), RED), (Rect::xywh(28.0, 23.0, 20.0, 5.0), GREEN)];
    for (depth, spark_is_in_front) in [(0.0, false), (-3.0, true)] {
        let bone = Some(Bone::named("Elbow").offset(vec3(0.0, -0.5, depth)));
        let settings = EffectSettings { bone, in_model_units: true, ..Default::default() };
        let mut pool = EffectPool::default();
        let sparks = pool.insert(NodeKey(0), loader().effect("sparks.effect.ron").unwrap(), &settings);
        pool.set_model(sparks, &arm, WHOLE.size());
        pool.place(sparks, WHOLE);
        pool.update(0.01);
        let list = paint(96, 96, |painter| {
            painter.model(&mut arm, WHOLE);
            painter.share_depth(&mut arm, WHOLE);
            pool.paint(sparks, painter);
        });
        let layers = [upper_arm[0], upper_arm[1], (spark, WHITE)];
        let expected = boxes(&layers);
        render(&format!("model-bone-{depth}"), &list).assert_pixels(|x, y| {
            let is_compared = spark.contains(vec2(x as f32, y as f32) + 0.5) && x < 43;
            is_compared.then(|| if spark_is_in_front { Some(WHITE) } else { expected(x, y) })?
        });
    }
}

#[test]
fn an_fbx_skin_bends_with_its_take() {
    let mut flag = load("flag.fbx");
    show("flag-at-rest", &mut flag).assert_pixels(boxes(&[(Rect::xywh(48.0, 28.0, 20.0, 20.0), RED)]));
    flag.playback = Some(Playback::new(0, 0.8));
    assert!(extents(&show("flag-waving", &mut flag)).all(|extent| extent == Rect::xywh(48.0, 28.0, 28.0, 20.0)));
}

#[test]
fn the_back_of_a_one_sided_part_is_not_drawn_but_its_mirror_image_is() {
    let mut arm = load("arm.gltf");
    let mirrored = paint(96, 96, |painter| {
        painter.transform(Affine2::from_cols(Vec2::NEG_X, Vec2::Y, vec2(96.0, 0.0)));
        painter.model(&mut arm, WHOLE);
    });
    render("model-mirrored", &mirrored).assert_pixel(45, 15, GREEN);
    arm.rotation = Quat::from_rotation_y(PI);
    show("back", &mut arm).assert_pixels(boxes(&[]));
}

#[test]
fn parts_can_be_translucent_or_have_holes() {
    let mut glass = card_part([-2.0; 2], Color::new(0.0, 0.0, 1.0, 0.5));
    glass.alpha = AlphaMode::Blend;
    let mut fence = card_part([-1.0; 2], Color::WHITE);
    fence.image = Some(art::image(2, 1, |x, _| [0, 255, 0, 255 * x as u8]));
    fence.alpha = AlphaMode::Cutoff(0.5);
    let pictures = show("translucent", &mut made_of([glass, fence, card_part([0.0; 2], Color::hex(0xff0000))]));
    let halves =
        [(Rect::xywh(28.0, 28.0, 20.0, 40.0), [128, 0, 128]), (Rect::xywh(48.0, 28.0, 20.0, 40.0), [0, 128, 128])];
    pictures.assert_pixels(boxes(&halves));
}

/// The colour at each point across a [`card`] that fills the middle of the picture, from 0 at its left to 1.
fn across_card(color: impl Fn(f32) -> [u8; 3]) -> impl Fn(u32, u32) -> Option<[u8; 3]> {
    move |x, y| ((28..68).contains(&x) && (28..68).contains(&y)).then(|| color((x as f32 - 27.5) / 40.0))
}

#[test]
fn a_textured_part_shows_its_transparency_unless_it_is_opaque() {
    let mut sign = card_part([-1.0; 2], Color::WHITE);
    let texels = [[0, 0, 255, 0], [0, 255, 0, 128], [0, 255, 0, 255], [0, 0, 0, 0]];
    sign.image = Some(art::image(4, 1, |x, _| texels[x as usize]).with_filter(emberlay::Filter::Nearest));
    for (alpha, colors) in
        [(sign.alpha, [RED, [127, 128, 0], GREEN, RED]), (AlphaMode::Opaque, [BLUE, GREEN, GREEN, BLACK])]
    {
        sign.alpha = alpha;
        show(&format!("sign-{alpha:?}"), &mut made_of([sign.clone(), card_part([0.0; 2], Color::hex(0xff0000))]))
            .assert_pixels(across_card(|at| colors[(at * 4.0) as usize]));
    }
}

#[test]
fn clear_texels_leave_no_dark_fringe() {
    for alpha in [AlphaMode::Auto, AlphaMode::Blend, AlphaMode::Cutoff(0.3)] {
        let mut leaf = card_part([-1.0; 2], Color::WHITE);
        leaf.image = Some(art::image(2, 1, |x, _| [255 * x as u8; 4]));
        leaf.alpha = alpha;
        show(&format!("fringe-{alpha:?}"), &mut made_of([leaf, card_part([0.0; 2], Color::WHITE)]))
            .assert_pixels(across_card(|_| WHITE));
    }
}

#[test]
fn emission_is_added_as_light_and_needs_none() {
    let light = |share| (ColorSpace::Linear.encode(share) * 255.0).round() as u8;
    let mut lamp = card_part([0.0; 2], Color::new(ColorSpace::Linear.encode(0.25), 0.0, 0.0, 1.0));
    let emission = lamp.emission.insert(Default::default());
    emission.light = vec3(0.25, 4.0, 0.0);
    show("emission", &mut made_of([lamp.clone()])).assert_pixels(across_card(|_| [light(0.5), 255, 0]));

    let emission = lamp.emission.as_mut().unwrap();
    emission.image =
        Some(art::image(2, 1, |x, _| [0, light(0.1) * x as u8, 255, 0]).with_filter(emberlay::Filter::Nearest));
    emission.uvs = card([0.0; 2]).uvs.iter().map(|&uv| 1.0 - uv).collect();
    lamp.color = Color::BLACK;
    let mut lit = made_of([lamp]);
    lit.lit = true;
    show("emission-map", &mut lit).assert_pixels(across_card(|at| [0, if at < 0.5 { light(0.4) } else { 0 }, 0]));
}

#[test]
fn vertex_colours_mix_in_their_own_space() {
    let mut data = card([0.0; 2]);
    data.colors = vec![[128, 128, 128, 255], [255; 4], [255; 4], [128, 128, 128, 255]];
    let mut part = Part::new(Mesh::new(data).unwrap());
    for space in [ColorSpace::Gamma, ColorSpace::Linear] {
        part.vertex_color_space = space;
        let left = space.decode(128.0 / 255.0);
        show(&format!("vertex-colors-{space:?}"), &mut made_of([part.clone()]))
            .assert_pixels(across_card(|at| grey(space.encode(left + (1.0 - left) * at))));
    }
}

#[test]
fn a_mirrored_node_or_joint_keeps_the_front_of_its_part() {
    for is_skinned in [false, true] {
        let (mut data, mut part) = (ModelData::default(), card_part([0.0; 2], Color::hex(0xff0000)));
        data.nodes.push(Node::default());
        data.nodes[0].scale.x = -1.0;
        part.double_sided = false;
        part.node = Some(0);
        if is_skinned {
            let skin = part.skin.insert(Default::default());
            skin.joints = vec![Joint { node: 0, inverse_bind: Default::default() }];
            skin.influences = vec![emberlay::model::Influence { joints: [0; 4], weights: [1.0; 4] }; 4];
        }
        data.parts.push(part);
        show(&format!("mirrored-{is_skinned}"), &mut unlit(Model::new(data).unwrap()))
            .assert_pixels(across_card(|_| RED));
    }
}

#[test]
fn a_morph_target_follows_its_weight_and_its_clip() {
    let mut target = MorphTarget::default();
    target.weight = 0.5;
    target.offsets = [1, 2].map(|vertex| MorphOffset { vertex, position: Vec3::X, normal: Vec3::ZERO }).to_vec();
    let mut part = card_part([0.0; 2], Color::WHITE);
    part.node = Some(0);
    part.morph_targets.push(target);
    let mut channel = Channel::default();
    channel.property = Property::MorphWeight(0);
    channel.times = vec![0.0, 1.0];
    channel.values = vec![glam::Vec4::ZERO, glam::Vec4::NEG_ONE];
    let mut data = ModelData::default();
    data.nodes.push(Node::default());
    data.parts.push(part);
    data.animations.push(AnimationClip::default());
    data.animations[0].channels.push(channel);

    let mut model = unlit(Model::new(data).unwrap());
    for (playback, width) in [(Some(Playback::new(0, 0.25)), 35.0), (None, 50.0)] {
        model.playback = playback;
        show(&format!("morphed-{width}"), &mut model)
            .assert_pixels(boxes(&[(Rect::xywh(28.0, 28.0, width, 40.0), WHITE)]));
    }
}

#[test]
fn a_model_has_the_colour_of_a_fill_in_both_spaces() {
    let mut model = made_of([card_part([0.0; 2], Color::hex(0x4080c0))]);
    model.color = Color::new(1.0, 0.5, 1.0, 0.5);
    let fill =
        paint(96, 96, |painter| painter.fill(Rect::xywh(28.0, 28.0, 40.0, 40.0), Color::hex(0x4080c0) * model.color));
    let list = paint(96, 96, |painter| painter.model(&mut model, WHOLE));
    for space in [ColorSpace::Gamma, ColorSpace::Linear] {
        let on_grey =
            |name: &str, list| render_on(&format!("model-{name}-{space:?}"), list, Color::hex(0x606060), space);
        on_grey("color", &list).assert_same(&on_grey("color-fill", &fill));
    }
}

#[test]
fn a_model_sits_between_images_in_a_scroll_list() {
    let (view, label) = (Rect::xywh(8.0, 20.0, 80.0, 60.0), Rect::xywh(0.0, 58.0, 96.0, 6.0));
    let list = paint(96, 96, |painter| {
        painter.clip(view);
        painter.translate(vec2(0.0, -18.0));
        painter.fill(WHOLE, &art::image(1, 1, |_, _| [0, 0, 255, 255]));
        painter.model(&mut load("die.obj"), WHOLE);
        painter.fill(label, &art::image(1, 1, |_, _| [255, 255, 0, 255]));
    });
    let (label, die) = (Rect::xywh(8.0, 40.0, 80.0, 6.0), Rect::xywh(28.0, 20.0, 40.0, 30.0));
    let layers = [(label, YELLOW), (die, RED), (Rect::xywh(8.0, 20.0, 80.0, 58.0), BLUE)];
    render("model-in-list", &list).assert_pixels(boxes(&layers));
}

#[test]
fn a_model_is_masked_as_a_fill_is_and_can_be_a_mask() {
    let face = Rect::xywh(28.0, 28.0, 40.0, 40.0);
    let masked = |draw: &mut dyn FnMut(&mut Painter)| {
        paint(96, 96, |painter| {
            painter.clip(Clip::new(Rect::xywh(20.0, 32.0, 44.0, 50.0)).with_radius(14.0).with_softness(6.0));
            painter.mask(
                &Mask::image(WHOLE, &art::blob(32))
                    .without(MaskShape::ellipse(Rect::xywh(40.0, 40.0, 14.0, 10.0), 0.0)),
            );
            painter.opacity(0.8);
            draw(painter);
        })
    };
    let wanted = render("model-masked-fill", &masked(&mut |painter| painter.fill(face, Color::hex(0xff0000))));
    render("model-masked", &masked(&mut |painter| painter.model(&mut load("die.obj"), WHOLE))).assert_same(&wanted);
    let as_mask = masked(&mut |painter| {
        painter.drawn_mask(Default::default(), |painter| painter.model(&mut load("die.obj"), WHOLE));
        painter.fill(WHOLE, Color::hex(0xff0000));
    });
    render("model-as-mask", &as_mask).assert_same(&wanted);
}

#[test]
fn a_model_larger_than_the_target_costs_only_the_target() {
    let mut die = load("die.obj");
    die.scale = Some(1e6);
    let list = paint(96, 96, |painter| painter.model(&mut die, WHOLE));
    assert_eq!(list.textures()[0].size.to_array(), [96, 96]);
    render("model-huge", &list).assert_pixels(|_, _| Some(RED));
}

#[test]
fn settings_that_are_no_numbers_spoil_nothing_else() {
    let changes: [fn(&mut ModelInstance, f32); 5] = [
        |model, bad| model.scale = Some(bad),
        |model, bad| model.rotation = Quat::from_array([bad; 4]),
        |model, bad| model.field_of_view = Some(bad),
        |model, bad| model.playback = Some(Playback::new(bad as usize, bad)),
        |model, bad| model.color = Color::new(bad, bad, bad, bad),
    ];
    let list = paint(96, 96, |painter| {
        for bad in [f32::NAN, f32::INFINITY, -1.0, 0.0, 1e-30, 1e30] {
            for change in changes {
                let mut arm = load("arm.gltf");
                change(&mut arm, bad);
                painter.model(&mut arm, WHOLE);
                arm.scale = None;
                painter.model(&mut arm, Rect::from_size(Vec2::splat(bad)));
            }
        }
        painter.fill(WHOLE, Color::WHITE);
    });
    render("model-bad-settings", &list).assert_pixels(|_, _| Some(WHITE));
}

#[test]
fn a_model_that_only_scrolls_or_fades_is_not_drawn_again() {
    fn passes(mut render: impl FnMut(&DrawList) -> u32) -> [u32; 5] {
        let mut die = load("die.obj");
        [0, 1, 2, 3, 4].map(|frame| {
            die.rotation = Quat::from_rotation_y(if frame < 3 { 0.0 } else { 1.0 });
            die.color.a = 1.0 - 0.1 * frame as f32;
            render(&paint(96, 96, |painter| {
                painter.translate(vec2(0.0, -12.3 * frame as f32));
                painter.model(&mut die, WHOLE);
            }))
        })
    }
    let (mut cpu, mut pixmap) = (emberlay_cpu::Renderer::new(), Pixmap::default());
    assert_eq!(
        passes(|list| cpu.render(list, Color::BLACK, ColorSpace::Gamma, &mut pixmap).unwrap().passes),
        [2, 1, 1, 2, 1]
    );
    with_own_device(|mut gpu| {
        let found = passes(|list| gpu.render(list, Color::BLACK, ColorSpace::Gamma, &mut pixmap).unwrap().passes);
        assert_eq!(found.map(|count| count > 1), [true, false, false, true, false]);
    });
}

#[test]
fn particles_pass_behind_a_model_and_in_front_of_it() {
    let mut sparks = EffectPlayer::new(&loader().effect("sparks.effect.ron").unwrap()).with_scale(20.0);
    sparks.place(WHOLE);
    sparks.update(0.01);
    let list = paint(96, 96, |painter| sparks.paint_with_model(painter, &mut load("die.obj")));
    let (behind, in_front) = (Rect::xywh(18.0, 38.0, 20.0, 20.0), Rect::xywh(58.0, 38.0, 20.0, 20.0));
    let layers = [(in_front, WHITE), (Rect::xywh(28.0, 28.0, 40.0, 40.0), RED), (behind, WHITE)];
    render("model-particles", &list).assert_pixels(boxes(&layers));
}

#[test]
fn a_soft_surface_fades_where_it_meets_a_model() {
    // A black wall leans through a white sheet: it is one unit behind it at its left edge, and one in front at its right.
    let mut wall = made_of([card_part([1.0, -1.0], Color::BLACK)]);
    let mut sheet = Geometry::default();
    sheet.vertices =
        card([0.0; 2]).positions.iter().map(|&at| Vertex::new(at * Vec3::splat(2.0), Vec2::ZERO, [255; 4])).collect();
    (sheet.indices, sheet.bounds) = (card([0.0; 2]).indices, Rect::from_center_size(Vec2::ZERO, Vec2::splat(4.0)));
    let mut material = Material::new();
    material.soft_distance = 0.5;
    let list = paint(96, 96, |painter| {
        painter.model(&mut wall, WHOLE);
        painter.share_depth(&mut wall, WHOLE);
        painter.geometry(
            &Arc::new(sheet),
            Affine2::from_scale_angle_translation(Vec2::splat(20.0), 0.0, WHOLE.center()),
            &material,
        );
    });
    render("model-soft", &list).assert_coverage(|at| {
        (at.y == 48.5 && (8.0..88.0).contains(&at.x)).then(|| if at.x < 68.0 { (48.0 - at.x) / 10.0 } else { 1.0 })
    });
}
