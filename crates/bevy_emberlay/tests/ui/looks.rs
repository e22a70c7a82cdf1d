//! Filters on Bevy's own nodes and on ours, among clips, masks and transforms.

use bevy::{
    camera::Hdr,
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    prelude::*,
};
use bevy_emberlay::{
    emberlay::{Blend, Color as CoreColor},
    prelude::{
        look::{Custom, Detail, Fill, Filter, Outline, Shadow, Shine},
        *,
    },
};

use crate::{
    assets::{png, write},
    stage::*,
};

/// A green copy of the picture, moved.
pub fn hard_shadow(x: f32, y: f32) -> UiLook {
    UiLook::new(Shadow::new().offset(vec2(x, y)).blur(0.0).color(GREEN.to_emberlay()))
}

pub fn inverted() -> UiLook {
    UiLook::new(Filter::Invert(1.0))
}

pub const CYAN: Color = Color::srgb(0.0, 1.0, 1.0);

#[test]
fn grey_has_the_css_weights_on_every_kind_of_content() {
    on_stage(|stage| {
        let root = stage.spawn((full(), UiLook::new(Filter::Grayscale(1.0))));
        let image = ImageNode::new(stage.image(&[[255, 0, 0, 255]]));
        let gradient = BackgroundGradient::from(LinearGradient::to_bottom(vec![RED.into(), RED.into()]));
        let (effect, mesh) = (stage.square(20.0, RED), stage.add(Mesh::from(Rectangle::new(2.0, 2.0))));
        stage.child(root, (at(0, 0, 20, 20), BackgroundColor(RED)));
        stage.child(root, (at(30, 0, 20, 20), image));
        stage.child(root, (at(60, 0, 20, 20), gradient));
        stage.child(root, (Node { border: px(10).all(), ..at(90, 0, 20, 20) }, BorderColor::all(RED)));
        stage.child(root, (at(0, 30, 20, 20), effect));
        stage.child(
            root,
            (at(30, 30, 20, 20), UiLine::new([(0.0, 10.0), (20.0, 10.0)]).with_width(20.0).with_color(RED)),
        );
        stage.child(root, (at(60, 30, 20, 20), UiModel::mesh(mesh).unlit().with_color(RED)));
        stage.child(root, (at(90, 30, 20, 20), BoxShadow::new(RED, px(0), px(0), px(0), px(1))));
        let picture = stage.picture();
        for (x, y) in [10, 40, 70, 100].into_iter().flat_map(|x| [(x, 8), (x, 38)]) {
            picture.assert(x, y, Color::srgb(0.2126, 0.2126, 0.2126));
        }
    });
}

#[test]
fn a_colour_filter_on_one_text_or_image_takes_no_pass_and_keeps_its_shape() {
    on_stage(|stage| {
        let text = stage.spawn((at(4, 4, 120, 40), Text::new("Locked"), TextColor(CYAN)));
        let [red, cyan] = [[255, 0, 0, 255], [0, 255, 255, 255]].map(|texel| stage.image(&[texel]));
        let rounded = Node { border_radius: BorderRadius::all(px(8)), ..at(10, 60, 40, 40) };
        let image = stage.spawn((rounded, ImageNode::new(cyan), UiTransform::from_rotation(Rot2::degrees(20.0))));
        stage.run(3);
        let expected = stage.picture();
        assert!(expected.extent(CYAN).is_some_and(|[_, top, ..]| top < 20));
        stage.insert(text, (TextColor(RED), inverted()));
        stage.insert(image, (ImageNode::new(red), inverted()));
        assert_eq!(stage.passes_of_next_frame(), 0.0);
        assert!(stage.picture().difference(&expected) < 0.02);
    });
}

#[test]
fn an_outline_surrounds_text_by_its_width() {
    on_stage(|stage| {
        let text = stage.spawn((at(20, 20, 90, 80), Text::new("H"), TextFont::from_font_size(70.0)));
        stage.run(3);
        let [x, y, width, height] = stage.picture().extent(Color::WHITE).unwrap();
        stage.insert(text, UiLook::new(Outline::new().width(5.0).color(RED.to_emberlay())));
        let picture = stage.picture();
        assert_eq!(picture.extent(Color::WHITE), Some([x, y, width, height]));
        let outlined = picture.extent(RED).unwrap();
        let wanted = [x - 5, y - 5, width + 10, height + 10];
        assert!(outlined.iter().zip(wanted).all(|(found, wanted)| found.abs_diff(wanted) <= 2), "{outlined:?}");
    });
}

#[test]
fn a_blur_is_gaussian_in_logical_pixels_and_counts_what_is_out_of_view() {
    on_stage(|stage| {
        let list = stage.spawn(Node { overflow: Overflow::clip(), ..at(0, 20, 128, 40) });
        stage.child(list, (at(-100, -100, 140, 300), BackgroundColor(Color::WHITE), UiLook::new(Filter::Blur(4.0))));
        for scale in [1.0, 1.25, 1.5] {
            stage.insert_resource(UiScale(scale));
            let picture = stage.picture();
            let top = (20.0 * scale) as u32;
            for x in 0..90 {
                let wanted = normal_share((40.0 * scale - (x as f32 + 0.5)) / (4.0 * scale));
                let found = picture.light(x, top).x;
                assert!((found - wanted).abs() < 0.025, "at scale {scale}, {x} has {found} and not {wanted}");
            }
            picture.assert(10, top - 1, Color::BLACK);
        }
    });
}

#[test]
fn a_shadow_leaves_its_nodes_own_clip_and_is_cut_by_its_mask_and_by_the_list() {
    on_stage(|stage| {
        let list = stage.spawn(Node { overflow: Overflow::clip(), ..at(10, 10, 100, 70) });
        let card =
            stage.child(list, (Node { overflow: Overflow::clip(), ..at(10, 10, 30, 30) }, hard_shadow(40.0, 40.0)));
        stage.child(card, (at(-50, -50, 200, 200), BackgroundColor(RED)));
        let extents = |stage: &mut Stage| {
            let picture = stage.picture();
            [RED, GREEN].map(|color| picture.extent(color))
        };
        let cut_by_list = [Some([20, 20, 30, 30]), Some([60, 60, 30, 20])];
        assert_eq!(extents(stage), cut_by_list);
        stage.insert(card, (at(10, 10, 30, 30), UiMask::rounded()));
        assert_eq!(extents(stage), cut_by_list, "the rounded box is the node's clip");

        let mask = UiMask::new(UiMaskShape::rounded().in_rect(Rect::new(5.0, 0.0, 50.0, 100.0)));
        stage.insert(card, (Node { overflow: Overflow::clip(), ..at(10, 10, 30, 30) }, mask));
        assert_eq!(extents(stage), [Some([25, 20, 25, 30]), Some([60, 60, 10, 20])]);
    });
}

#[test]
fn what_has_scrolled_away_still_casts_its_shadow_into_the_list() {
    on_stage(|stage| {
        let list = stage.spawn(Node { overflow: Overflow::clip(), ..at(0, 40, 128, 60) });
        let row = stage.child(list, (at(0, -30, 128, 20), hard_shadow(0.0, 40.0)));
        let (effect, material) = (stage.square(20.0, RED), stage.add(WhiteMaterial {}));
        stage.child(row, (at(0, 0, 20, 20), BackgroundColor(RED)));
        stage.child(row, (at(20, 0, 20, 20), effect));
        stage.child(row, (at(40, 0, 20, 20), MaterialNode(material)));
        stage.wait_until(|stage| stage.picture().is(50, 60, GREEN));
        let picture = stage.picture();
        assert_eq!([GREEN, RED, Color::WHITE].map(|color| picture.extent(color)), [Some([0, 50, 60, 20]), None, None]);
        picture.assert(30, 60, GREEN);

        // Beyond the screen too, where Bevy draws no material.
        stage.insert(list, Node { overflow: Overflow::clip(), ..at(0, 0, 128, 60) });
        assert_eq!(stage.picture().extent(GREEN), Some([0, 10, 40, 20]));
    });
}

#[test]
fn lengths_turn_and_scale_with_the_node_and_effects_keep_their_place() {
    on_stage(|stage| {
        let turned = UiTransform { rotation: Rot2::degrees(90.0), scale: Vec2::splat(2.0), ..default() };
        let card = stage.spawn((at(50, 30, 20, 10), turned, hard_shadow(25.0, 0.0)));
        let effect = stage.square(10.0, BLUE);
        stage.child(card, (at(0, 0, 10, 10), BackgroundColor(RED)));
        stage.child(card, (at(10, 0, 10, 10), effect));
        let picture = stage.picture();
        picture.assert(60, 25, RED).assert(60, 45, BLUE).assert(60, 60, Color::BLACK);
        picture.assert(60, 68, GREEN).assert(60, 102, GREEN).assert(60, 108, Color::BLACK).assert(72, 80, Color::BLACK);
    });
}

#[test]
fn looks_nest_and_a_fade_acts_once_on_the_result() {
    on_stage(|stage| {
        let outer = stage.spawn((at(0, 0, 100, 100), inverted()));
        stage.child(outer, (at(10, 10, 30, 30), BackgroundColor(RED), hard_shadow(10.0, 10.0)));
        stage.picture().assert(30, 30, CYAN).assert(45, 45, Color::srgb(1.0, 0.0, 1.0)).assert(80, 80, Color::BLACK);
        stage.insert(outer, UiMask::opacity(0.5));
        stage.picture().assert(30, 30, Color::linear_rgb(0.0, 0.5, 0.5));

        stage.insert(stage.camera, (Hdr, Tonemapping::None, DebandDither::Disabled));
        stage.picture().assert(30, 30, Color::linear_rgb(0.0, 0.5, 0.5)).assert(
            45,
            45,
            Color::linear_rgb(0.5, 0.0, 0.5),
        );
    });
}

#[test]
fn a_global_z_index_keeps_its_order_and_takes_the_look_by_itself() {
    on_stage(|stage| {
        let list = stage.spawn(Node { overflow: Overflow::clip(), ..at(0, 0, 128, 40) });
        let card = stage.child(list, (at(0, 0, 40, 40), BackgroundColor(RED), inverted()));
        let badge = stage.child(card, (at(30, 30, 20, 20), BackgroundColor(RED), GlobalZIndex(2)));
        stage.spawn((at(20, 20, 60, 60), BackgroundColor(BLUE), GlobalZIndex(1)));
        stage.picture().assert(10, 10, CYAN).assert(25, 25, BLUE).assert(45, 35, CYAN).assert(45, 45, BLUE);
        stage.insert(badge, OverrideClip);
        stage.picture().assert(45, 45, CYAN);
    });
}

#[test]
fn a_blend_combines_the_whole_picture_with_what_is_beneath() {
    on_stage(|stage| {
        let root = stage.spawn((full(), BackgroundColor(grey(0.5))));
        let look = UiLook::default().with_blend(Blend::Multiply);
        stage.child(
            root,
            (at(0, 0, 40, 40), BackgroundColor(GREEN), look, children![(at(0, 0, 20, 20), BackgroundColor(RED))]),
        );
        let picture = stage.picture();
        picture.assert(10, 10, Color::linear_rgb(0.5, 0.0, 0.0)).assert(30, 30, Color::linear_rgb(0.0, 0.5, 0.0));
    });
}

#[test]
fn a_drawn_mask_acts_inside_a_look_and_a_look_inside_its_source() {
    on_stage(|stage| {
        let card = stage.spawn((at(0, -20, 128, 128), hard_shadow(0.0, 60.0)));
        let source = stage.child(card, at(0, 0, 128, 60));
        stage.child(source, (at(10, 10, 20, 20), BackgroundColor(Color::WHITE), hard_shadow(20.0, 0.0)));
        stage.child(card, (full(), BackgroundColor(RED), UiMask::drawn(source)));
        let picture = stage.picture();
        assert_eq!([RED, GREEN].map(|color| picture.extent(color)), [Some([10, 0, 40, 10]), Some([10, 50, 40, 20])]);
    });
}

#[test]
fn a_shown_mask_takes_the_look_and_each_camera_has_its_own() {
    on_stage(|stage| {
        let (camera, target) = stage.add_camera(2.0);
        let mask = UiMask::image(stage.image(&[[255, 0, 0, 255]])).shown();
        for camera in [stage.camera, camera] {
            stage.spawn((at(10, 10, 10, 10), mask.clone(), hard_shadow(20.0, 0.0), UiTargetCamera(camera)));
        }
        stage.run(2);
        for (picture, scale) in [(stage.picture(), 1), (stage.read(&target), 2)] {
            let wanted = [[10, 10, 10, 10], [30, 10, 10, 10]].map(|extent| Some(extent.map(|length| length * scale)));
            assert_eq!([RED, GREEN].map(|color| picture.extent(color)), wanted);
        }
    });
}

#[test]
fn a_shine_plays_by_its_own_clock() {
    on_stage(|stage| {
        let shine = UiLook::new(Shine::new().color(CoreColor::WHITE).angle(0.0).width(4.0).duration(0.5).pause(0.0));
        stage.spawn((at(0, 0, 128, 40), BackgroundColor(BLUE), shine.clone()));
        stage.spawn((at(0, 60, 128, 40), BackgroundColor(BLUE), shine.with_clock(Clock::Real)));
        let changes = |stage: &mut Stage| {
            let pictures: Vec<_> = (0..6).map(|_| stage.picture()).collect();
            [20, 80].map(|y| pictures.iter().any(|picture| picture.light(64, y) != pictures[0].light(64, y)))
        };
        assert_eq!(changes(stage), [true, true]);
        stage.world_mut().resource_mut::<Time<Virtual>>().pause();
        assert_eq!(changes(stage), [false, true]);
    });
}

fn filter_giving(color: &str) -> String {
    format!("fn filtered(pixel: Pixel) -> vec4f {{ return vec4f({color}, 1.0) * picture(pixel.position).a; }}")
}

#[test]
fn images_and_shaders_come_from_paths_that_reload_or_from_code() {
    on_stage(|stage| {
        write(stage, "looks/foil.png", png([255, 0, 0, 255]));
        write(stage, "looks/paint.wgsl", filter_giving("1.0, 0.0, 0.0"));
        let given = UiResources::default()
            .with_image("foil", stage.image(&[[0, 0, 255, 255]]))
            .with_shader("paint", filter_giving("0.0, 0.0, 1.0"));
        let looks = [
            UiLook::new(Detail::new().path("looks/foil.png")),
            UiLook::new(Custom::new().path("looks/paint.wgsl")),
            UiLook::new(Detail::new().path("foil")).with_resources(given.clone()),
            UiLook::new(Custom::new().path("paint")).with_resources(given),
        ];
        for (x, look) in (0..).step_by(30).zip(looks) {
            stage.spawn((at(x, 0, 20, 20), BackgroundColor(Color::WHITE), look));
        }
        let shows = |stage: &mut Stage, of_files: Color| {
            let picture = stage.picture();
            [(10, of_files), (40, of_files), (70, BLUE), (100, BLUE)].iter().all(|&(x, color)| picture.is(x, 10, color))
        };
        stage.wait_until(|stage| shows(stage, RED));
        write(stage, "looks/foil.png", png([0, 255, 0, 255]));
        write(stage, "looks/paint.wgsl", filter_giving("0.0, 1.0, 0.0"));
        stage.wait_until(|stage| shows(stage, GREEN));
    });
}

#[test]
fn a_filter_that_cannot_be_made_logs_one_error_and_is_left_out() {
    on_stage(|stage| {
        write(stage, "looks/broken.wgsl", "fn filtered(");
        let live = UiResources::default().with_image("live", stage.add_camera(1.0).1);
        let material =
            UiResources::default().with_shader("flat", "fn material(surface: Surface) -> vec4f { return vec4f(1.0); }");
        let cases = [
            (inverted().with(Custom::new().path("flat")).with_resources(material), "fn filtered"),
            (inverted().with(Detail::new().path("looks/gone.png")), "gone.png"),
            (inverted().with(Detail::new().path("builtin:nois")), "builtin:noise"),
            (inverted().with(Detail::new().path("foil.png#")), "left out"),
            (inverted().with(Detail::new().path("live")).with_resources(live), "render target"),
            (inverted().with(Custom::new().path("looks/broken.wgsl")), "broken.wgsl"),
        ];
        for (look, wanted) in cases {
            let node = stage.spawn((full(), BackgroundColor(RED), look));
            let mut errors = Vec::new();
            stage.wait_until(|_| {
                errors.extend(take_errors());
                !errors.is_empty()
            });
            stage.edit::<UiLook>(node).perspective += 1.0;
            stage.run(3);
            errors.extend(take_errors());
            assert!(errors.len() == 1 && errors[0].contains(wanted), "{errors:?}");
            stage.picture().assert(64, 64, CYAN);
            stage.despawn(node);
        }
    });
}

#[test]
fn numbers_that_make_no_sense_do_no_harm() {
    on_stage(|stage| {
        let node = stage.spawn((at(20, 20, 40, 40), BackgroundColor(RED), children![Text::new("a")]));
        stage.spawn((at(100, 100, 20, 20), BackgroundColor(BLUE)));
        for bad in [f32::NAN, f32::INFINITY, -5.0] {
            let look = UiLook::new(Filter::Blur(bad)).with(Outline::new().width(bad)).with_backdrop(Filter::Blur(bad));
            stage
                .insert(node, (look.with_tilt(vec2(bad, 30.0)).with_perspective(bad), UiMask::wipe(Wipe::radial(bad))));
            stage.picture().assert(110, 110, BLUE);
        }
        stage.insert(node, (hard_shadow(4.0, 4.0), UiMask::default(), UiTransform::from_scale(Vec2::ZERO)));
        assert_eq!(stage.picture().extent(RED), None);
    });
}

#[test]
fn a_look_and_a_wipe_can_be_written_in_bsn() {
    on_stage(|stage| {
        let scene = bsn! {
            template_value(full())
            BackgroundColor(RED)
            UiLook::new(Fill::new().color(GREEN.to_emberlay()))
            UiLook { tilt: vec2(0.0, 180.0), backdrop: {[Filter::Blur(2.0)]} }
            UiMask::wipe(Wipe::linear(0.25))
        };
        stage.world_mut().spawn_scene(scene).unwrap();
        stage.picture().assert(100, 64, GREEN).assert(92, 64, Color::BLACK).assert(10, 64, Color::BLACK);
    });
}

#[test]
fn a_wipe_shows_its_share_and_uploads_no_more_when_that_changes() {
    on_stage(|stage| {
        let node = stage.spawn((full(), BackgroundColor(RED), UiMask::wipe(Wipe::linear(0.25))));
        assert_eq!(stage.picture().extent(RED), Some([0, 0, 32, 128]));
        for amount in [0.1, 0.4, 0.85] {
            stage.insert(node, UiMask::wipe(Wipe::radial(amount)));
            let uploaded = stage.cost(EmberlayDiagnosticsPlugin::UPLOADED_BYTES);
            assert!(uploaded > 0.0 && uploaded < 20_000.0, "{uploaded} bytes");
            let picture = stage.picture();
            for (x, y) in places() {
                let from_center = vec2(x as f32, y as f32) - 63.5;
                let turns = (from_center.x.atan2(-from_center.y) / std::f32::consts::TAU).rem_euclid(1.0);
                let to_a_hand = [0.0, amount, 1.0].map(|hand| (turns - hand).abs()).into_iter().fold(1.0, f32::min);
                if to_a_hand * from_center.length() > 0.3 {
                    picture.assert(x, y, if turns < amount { RED } else { Color::BLACK });
                }
            }
        }
        assert_eq!(stage.passes_of_next_frame(), 0.0);
    });
}
