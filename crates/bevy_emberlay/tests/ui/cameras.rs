//! The same UI under every kind of camera.

use bevy::{
    camera::{Hdr, RenderTarget, Viewport},
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    prelude::*,
};
use bevy_emberlay::{
    emberlay::{Blend, MaterialDesc},
    prelude::*,
};

use crate::stage::*;

/// In 64 pixels: an effect, a node in a layer, and one that is cut by a scissor.
fn sampler(stage: &mut Stage, camera: Entity) {
    let (root, green) = (stage.spawn((at(0, 0, 64, 64), UiTargetCamera(camera))), stage.square(20.0, GREEN));
    stage.child(root, (at(4, 4, 20, 20), green));
    stage.child(root, (at(34, 4, 20, 20), BackgroundColor(Color::WHITE), UiMask::opacity(0.5)));
    stage.child(root, (at(4, 34, 20, 20), UiMask::rounded(), children![(at(-9, -9, 40, 40), BackgroundColor(BLUE))]));
}

#[track_caller]
fn assert_sampler(picture: &Picture, x: u32, y: u32) {
    let extents = [GREEN, grey(0.5), BLUE].map(|color| picture.extent(color));
    assert_eq!(extents, [(4, 4), (34, 4), (4, 34)].map(|(left, top)| Some([x + left, y + top, 20, 20])));
}

#[test]
fn hdr_msaa_and_3d_cameras_show_the_same() {
    on_stage(|stage| {
        let camera = stage.camera;
        sampler(stage, camera);
        assert_sampler(&stage.picture(), 0, 0);
        stage.insert(camera, Msaa::Sample4);
        assert_sampler(&stage.picture(), 0, 0);
        stage.insert(camera, (Hdr, Msaa::Off, Tonemapping::None, DebandDither::Disabled));
        assert_sampler(&stage.picture(), 0, 0);

        stage.despawn(camera);
        let target = RenderTarget::from(stage.target.clone());
        let camera = stage.spawn((Camera3d::default(), Tonemapping::None, target));
        sampler(stage, camera);
        assert_sampler(&stage.picture(), 0, 0);
    });
}

#[test]
fn each_camera_draws_its_own_ui_in_its_viewport() {
    on_stage(|stage| {
        let (first, (second, target)) = (stage.camera, stage.add_camera(1.0));
        let viewport = Viewport { physical_position: uvec2(60, 50), physical_size: uvec2(64, 64), ..default() };
        stage.edit::<Camera>(second).viewport = Some(viewport);
        sampler(stage, first);
        sampler(stage, second);
        assert_sampler(&stage.picture(), 0, 0);
        assert_sampler(&stage.read(&target), 60, 50);

        stage.edit::<Camera>(first).is_active = false;
        stage.update();
        assert_sampler(&stage.read(&target), 60, 50);
        stage.edit::<Camera>(first).is_active = true;
        assert_sampler(&stage.picture(), 0, 0);
    });
}

#[test]
fn a_render_target_is_a_live_texture_and_a_live_mask() {
    on_stage(|stage| {
        let (camera, target) = stage.add_camera(1.0);
        stage.insert(camera, Camera { order: -1, clear_color: Color::NONE.into(), ..default() });
        let source = stage.spawn((at(0, 0, 64, 128), BackgroundColor(RED), UiTargetCamera(camera)));
        let emitter = square(40.0, Blend::Alpha).material(MaterialDesc::new().texture("live"));
        let resources = UiResources::default().with_image("live", target.clone());
        let effect = UiEffect::new(stage.add(UiEffectAsset::with_resources(emitter, resources)));
        stage.spawn((at(0, 0, 40, 40), effect));
        stage.spawn((at(0, 60, 40, 40), BackgroundColor(GREEN), UiMask::image(target)));
        let picture = stage.picture();
        assert_eq!([RED, GREEN].map(|color| picture.extent(color)), [Some([0, 0, 20, 40]), Some([0, 60, 20, 40])]);

        stage.insert(source, (at(64, 0, 64, 128), BackgroundColor(BLUE)));
        let picture = stage.picture();
        assert_eq!([BLUE, GREEN].map(|color| picture.extent(color)), [Some([20, 0, 20, 40]), Some([20, 60, 20, 40])]);
    });
}

#[test]
fn colours_are_those_of_bevys_nodes_in_any_format_and_compositing_space() {
    use wgpu::TextureFormat::{Bgra8Unorm, Rgba8Unorm, Rgba8UnormSrgb};

    on_stage(|stage| {
        let color = Color::srgba_u8(200, 140, 90, 200);
        let cases = [
            (Rgba8Unorm, CompositingSpace::Linear),
            (Bgra8Unorm, CompositingSpace::Linear),
            (Rgba8UnormSrgb, CompositingSpace::Srgb),
        ];
        for (format, space) in cases {
            let (camera, target) = stage.add_camera_for(format, 1.0);
            stage.insert(camera, space);
            let root = stage.spawn((full(), BackgroundColor(grey(0.3)), UiTargetCamera(camera)));
            let (effect, mesh) = (stage.square(20.0, color), stage.add(Mesh::from(Rectangle::new(2.0, 2.0))));
            let line = UiLine::new([(0.0, 10.0), (20.0, 10.0)]).with_width(20.0).with_color(color);
            let faded = (BackgroundColor(color.with_alpha(1.0)), UiMask::opacity(color.alpha()).isolated());
            stage.child(root, (at(0, 0, 20, 20), BackgroundColor(color)));
            stage.child(root, (at(25, 0, 20, 20), effect));
            stage.child(root, (at(50, 0, 20, 20), line));
            stage.child(root, (at(75, 0, 20, 20), UiModel::mesh(mesh).unlit().with_color(color)));
            stage.child(root, (at(100, 0, 20, 20), faded));
            stage.run(3);
            let picture = stage.read(&target);
            let node = picture.light(10, 10);
            assert!(node.distance(picture.light(10, 60)) > 0.05);
            for x in [35, 60, 85, 110] {
                let ours = picture.light(x, 10);
                assert!(ours.abs_diff_eq(node, 0.01), "{format:?}, {space:?}: {ours} at {x}, not {node}");
            }
            stage.despawn(root);
            stage.despawn(camera);
        }
    });
}
