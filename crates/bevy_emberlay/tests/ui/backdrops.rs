//! Frosted glass over Bevy's UI and over the camera's view.

use bevy::{
    camera::{Hdr, RenderTarget, Viewport},
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    prelude::*,
};
use bevy_emberlay::prelude::{look::Filter, *};

use crate::{looks::CYAN, stage::*};

fn inverting() -> UiLook {
    UiLook::backdrop(Filter::Invert(1.0))
}

#[test]
fn a_backdrop_blurs_what_is_behind_and_around_it_and_leaves_its_content_sharp() {
    on_stage(|stage| {
        stage.spawn((at(0, 0, 40, 128), BackgroundColor(Color::WHITE)));
        let glass = Node { border_radius: BorderRadius::all(px(16)), ..at(30, 20, 60, 80) };
        let content = children![(at(4, 50, 10, 10), BackgroundColor(RED))];
        stage.spawn((glass, GlobalZIndex(1), UiLook::backdrop(Filter::Blur(6.0)), content));
        stage.spawn((at(92, 20, 20, 80), BackgroundColor(GREEN), GlobalZIndex(2)));
        let picture = stage.picture();
        for x in 30..90 {
            let wanted = Vec3::splat(normal_share((39.5 - x as f32) / 6.0));
            assert!(picture.light(x, 50).abs_diff_eq(wanted, 0.025), "{x} has {}, not {wanted}", picture.light(x, 50));
        }
        picture.assert(29, 50, Color::WHITE).assert(32, 22, Color::WHITE).assert(42, 18, Color::BLACK);
        assert_eq!(picture.extent(RED), Some([34, 70, 10, 10]));
    });
}

#[test]
fn a_backdrop_sees_every_kind_of_node_and_fades_with_its_own() {
    on_stage(|stage| {
        let root = stage.spawn(full());
        let image = ImageNode::new(stage.image(&[[255, 0, 0, 255]]));
        let gradient = BackgroundGradient::from(LinearGradient::to_bottom(vec![RED.into(), RED.into()]));
        let (effect, material) = (stage.square(20.0, RED), stage.add(WhiteMaterial {}));
        stage.child(root, (at(0, 0, 20, 20), image));
        stage.child(root, (at(25, 0, 20, 20), gradient));
        stage.child(root, (at(50, 0, 20, 20), effect));
        stage.child(root, (at(75, 0, 20, 20), BackgroundColor(CYAN), crate::looks::inverted()));
        stage.child(root, (at(100, 0, 20, 20), MaterialNode(material)));
        stage.wait_until(|stage| stage.picture().is(110, 15, Color::WHITE));
        let glass = stage.child(root, (at(0, 10, 128, 40), inverting()));
        let picture = stage.picture();
        for x in [10, 35, 60, 85] {
            picture.assert(x, 5, RED).assert(x, 15, CYAN);
        }
        picture.assert(110, 5, Color::WHITE).assert(110, 15, Color::BLACK).assert(60, 30, Color::WHITE);

        stage.insert(glass, UiMask::opacity(0.25).isolated());
        stage.picture().assert(60, 30, grey(0.25)).assert(10, 15, Color::linear_rgb(0.75, 0.25, 0.25));
    });
}

#[test]
fn a_backdrop_sees_this_frames_view_under_every_kind_of_camera() {
    on_stage(|stage| {
        stage.despawn(stage.camera);
        for (is_3d, is_hdr, msaa) in [
            (false, false, Msaa::Off),
            (false, true, Msaa::Sample4),
            (true, false, Msaa::Sample4),
            (true, true, Msaa::Off),
        ] {
            let camera = stage.spawn((RenderTarget::from(stage.target.clone()), msaa, DebandDither::Disabled));
            if is_3d {
                stage.insert(camera, Camera3d::default());
            } else {
                stage.insert(camera, Camera2d);
            }
            // Tone mapping swaps the view's textures. This one turns a light of 1 into a half.
            stage.insert(camera, if is_hdr { Tonemapping::Reinhard } else { Tonemapping::None });
            if is_hdr {
                stage.insert(camera, Hdr);
            }
            let glass =
                stage.spawn((at(20, 20, 40, 40), UiTargetCamera(camera), UiLook::backdrop(Filter::Grayscale(1.0))));
            let channel = if is_hdr { grey(0.5).to_srgba().red } else { 1.0 };
            stage.edit::<Camera>(camera).clear_color = BLUE.into();
            stage.wait_until(|stage| stage.picture().is(5, 5, Color::srgb(0.0, 0.0, channel)));
            for (color, weight) in [(RED, 0.2126), (GREEN, 0.7152)] {
                stage.edit::<Camera>(camera).clear_color = color.into();
                stage.picture().assert(40, 40, Srgba::gray(weight * channel).into());
            }
            stage.despawn(glass);
            stage.despawn(camera);
        }
    });
}

#[test]
fn a_backdrop_in_a_viewport_sees_what_an_earlier_camera_drew_there() {
    on_stage(|stage| {
        stage.spawn((at(70, 60, 20, 20), BackgroundColor(RED)));
        let viewport = Viewport { physical_position: uvec2(60, 50), physical_size: uvec2(64, 64), ..default() };
        let overlay = Camera { order: 1, viewport: Some(viewport), clear_color: ClearColorConfig::None, ..default() };
        let camera = stage.spawn((Camera2d, overlay, Msaa::Off, RenderTarget::from(stage.target.clone())));
        stage.spawn((at(0, 0, 64, 20), UiTargetCamera(camera), inverting()));
        stage.run(2);
        let picture = stage.picture();
        let wanted = [[70, 60, 20, 10], [70, 70, 20, 10], [60, 50, 64, 20]].map(Some);
        assert_eq!([CYAN, RED, Color::WHITE].map(|color| picture.extent(color)), wanted);
    });
}

#[test]
fn a_backdrop_is_cut_by_its_list_and_follows_its_tilt() {
    on_stage(|stage| {
        let list = stage.spawn(Node { overflow: Overflow::clip(), ..at(0, 0, 128, 60) });
        let glass = stage.child(list, (at(24, 40, 80, 40), inverting()));
        assert_eq!(stage.picture().extent(Color::WHITE), Some([24, 40, 80, 20]));
        stage.insert(glass, inverting().with_tilt(vec2(0.0, 60.0)).with_perspective(1e6));
        stage.picture().assert(42, 50, Color::BLACK).assert(46, 50, Color::WHITE).assert(86, 50, Color::BLACK);

        stage.insert(glass, (at(24, 70, 80, 40), UiLook::backdrop(Filter::Blur(8.0))));
        assert_eq!(stage.passes_of_next_frame(), 0.0);
    });
}
