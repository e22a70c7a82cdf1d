use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Vec2, Vec4, vec2, vec3};

use super::*;

fn channel(node: usize, property: Property, values: &[Vec4]) -> Channel {
    let interpolation = if values.len() == 2 { Interpolation::Linear } else { Interpolation::Cubic };
    Channel { node, property, interpolation, times: vec![0.0, 2.0], values: values.into() }
}

fn clip(name: &str, channel: Channel) -> AnimationClip {
    AnimationClip { name: name.into(), channels: vec![channel] }
}

/// A quad on the last of three nodes: a scaled root, a shoulder, and a hand that is 2 from the shoulder.
fn arm(animations: Vec<AnimationClip>) -> ModelData {
    let nodes = vec![
        Node { translation: vec3(5.0, 0.0, 0.0), scale: Vec3::splat(2.0), ..Default::default() },
        Node { parent: Some(0), translation: Vec3::Y, ..Default::default() },
        Node { name: "hand".into(), parent: Some(1), translation: 2.0 * Vec3::X, ..Default::default() },
    ];
    let offsets = vec![MorphOffset { vertex: 0, position: Vec3::Z, normal: Vec3::ZERO }];
    let part = Part {
        node: Some(2),
        morph_targets: vec![MorphTarget { weight: 0.0, offsets }],
        ..Part::new(crate::builtin::mesh("builtin:quad").unwrap())
    };
    ModelData { nodes, parts: vec![part], animations }
}

fn slide(name: &str) -> AnimationClip {
    clip(name, channel(1, Property::Translation, &[Vec4::Y, 9.0 * Vec4::X]))
}

#[test]
fn an_animation_goes_on_while_it_is_named_and_starts_again_after_another() {
    let mut instance = ModelInstance::new(Model::new(arm(vec![slide("walk"), slide("run")])).unwrap());
    let frames = [Some("run"), Some("run"), Some("walk"), None, Some("walk")].map(|name| {
        instance.advance(0.5);
        instance.advance(f32::NAN);
        instance.set_animation(name).unwrap();
        instance.playback.map(|playback| (playback.animation, playback.time))
    });
    assert_eq!(frames, [Some((1, 0.0)), Some((1, 0.5)), Some((0, 0.0)), None, Some((0, 0.0))]);
}

#[test]
fn an_unknown_animation_rests_the_model_and_is_reported_once_in_a_row() {
    let mut instance = ModelInstance::new(Model::new(arm(vec![slide("walk")])).unwrap());
    let failed = ["fly", "fly", "swim", "walk"].map(|name| instance.set_animation(Some(name)).is_err());
    assert_eq!(failed, [true, false, true, false]);
    let error = instance.set_animation(Some("swim")).unwrap_err();
    assert_eq!(error.to_string(), r#"the model has no animation named "swim": choose from ["walk"]"#);
    assert_eq!(instance.playback, None);
}

#[test]
fn the_reach_holds_every_pose_and_little_more() {
    let zero = Vec4::ZERO;
    let clips = [
        slide("slide"),
        clip("turn", channel(1, Property::Rotation, &[Vec4::W, Vec4::Z])),
        clip("grow", channel(2, Property::Scale, &[Vec4::ONE, Vec4::splat(-6.0)])),
        clip("bulge", channel(2, Property::MorphWeight(0), &[zero, -8.0 * Vec4::X])),
        clip("leap", channel(0, Property::Translation, &[zero, zero, 40.0 * Vec4::Y, -40.0 * Vec4::Y, zero, zero])),
    ];
    let skin = Skin {
        joints: [1, 2].map(|node| Joint { node, inverse_bind: Affine3A::from_translation(Vec3::X) }).into(),
        influences: vec![Influence { joints: [0, 1, 0, 0], weights: [1.0, 3.0, 0.0, 0.0] }; 4],
    };
    for (clip, skin) in clips.iter().flat_map(|clip| [(clip, None), (clip, Some(skin.clone()))]) {
        let mut data = arm(vec![clip.clone()]);
        data.parts[0].skin = skin;
        let model = Model::new(data).unwrap();
        let mut posed = pose::Posed::default();
        let mut farthest = 0.0_f32;
        for step in 0..=20 {
            let playback = Some(Playback { looping: false, ..Playback::new(0, step as f32 / 10.0) });
            posed.update(model.data(), &[playback::BlendLayer { playback, weight: 1.0 }]);
            farthest = posed.positions.iter().map(|at| at.distance(model.0.center)).fold(farthest, f32::max);
        }
        let mut instance = ModelInstance::new(model);
        instance.playback = Some(Playback::new(0, 0.0));
        let size = vec2(100.0, 100.0);
        let radius = instance.reach(Rect::from_size(size)).size().x / 2.0 / instance.pixels_per_unit(size);
        assert!((0.999..2.5).contains(&(radius / farthest)), "{}: {radius} for {farthest}", clip.name);
    }
}

/// A clip of two seconds that holds the shoulder at an angle about z.
fn hold(name: &str, radians: f32) -> AnimationClip {
    clip(name, channel(1, Property::Rotation, &[Quat::from_rotation_z(radians).into(); 2]))
}

/// One pixel to a unit, with its origin at the centre.
fn instance(animations: Vec<AnimationClip>) -> ModelInstance {
    let mut instance = ModelInstance::new(Model::new(arm(animations)).unwrap());
    instance.scale = Some(1.0);
    instance
}

/// Where the hand is, with y up. The bone and the middle of the posed quad must agree.
fn hand(instance: &ModelInstance) -> Vec2 {
    let mut posed = pose::Posed::default();
    posed.update(instance.model().data(), instance.blend().layers());
    let bone = instance.bone_place(&"hand".into(), Vec2::ONE).unwrap().offset * vec2(1.0, -1.0);
    assert!(bone.abs_diff_eq(posed.positions.iter().sum::<Vec3>().truncate() / 4.0, 1e-4));
    bone
}

fn play_for(instance: &mut ModelInstance, seconds: f32, frames: u32) {
    (0..frames).for_each(|_| instance.advance(seconds / frames as f32));
}

#[test]
fn a_cross_fade_blends_joints_along_their_arc_and_can_be_interrupted() {
    let assert_angle = |instance: &ModelInstance, radians: f32| {
        let expected = vec2(5.0, 2.0) + 4.0 * Vec2::from_angle(radians);
        assert!(hand(instance).abs_diff_eq(expected, 2e-3), "{} for {expected}", hand(instance));
    };
    for frames in [1, 3, 60] {
        let mut arm = instance(vec![hold("low", -1.0), hold("high", FRAC_PI_2)]);
        let fade = ClipOptions::LOOP.with_fade(1.0);
        arm.play(Some("low"), fade).unwrap();
        assert_angle(&arm, -1.0);
        let first_fade = |seconds: f32| -1.0 + (FRAC_PI_2 + 1.0) * seconds.min(1.0);
        arm.play(Some("high"), fade).unwrap();
        play_for(&mut arm, 0.25, frames);
        assert_angle(&arm, first_fade(0.25));

        arm.play(None, fade.with_fade(2.0)).unwrap();
        for seconds in [0.0, 0.5, 1.0, 1.5, 2.0] {
            assert_angle(&arm, first_fade(0.25 + seconds) * (1.0 - seconds / 2.0));
            play_for(&mut arm, 0.5, frames);
        }
        assert!(!arm.is_moving());
    }
}

#[test]
fn both_clips_play_on_in_a_fade_and_morph_weights_blend_with_their_own() {
    let bulge = clip("bulge", channel(2, Property::MorphWeight(0), &[Vec4::ZERO, 8.0 * Vec4::X]));
    let mut data = arm(vec![slide("slide"), bulge]);
    data.parts[0].morph_targets[0].weight = 1.0;
    let mut arm = ModelInstance::new(Model::new(data).unwrap());
    arm.scale = Some(1.0);
    arm.set_animation(Some("slide")).unwrap();
    arm.advance(0.5);
    arm.play(Some("bulge"), ClipOptions::LOOP.with_fade(2.0)).unwrap();
    arm.advance(0.5);
    let shoulder = Vec2::Y.lerp(9.0 * Vec2::X, 0.5).lerp(Vec2::Y, 0.25);
    assert_eq!(hand(&arm), vec2(9.0, 0.0) + 2.0 * shoulder);
    let mut posed = pose::Posed::default();
    posed.update(arm.model().data(), arm.blend().layers());
    assert_eq!(posed.positions[0].z, 2.0 * (0.75 * 1.0 + 0.25 * 2.0));
}

#[test]
fn fades_that_are_interrupted_in_every_frame_stay_few() {
    let mut arm = instance(vec![hold("low", -1.0), hold("high", 1.0)]);
    for name in ["low", "high"].into_iter().cycle().take(100) {
        arm.play(Some(name), ClipOptions::LOOP.with_fade(10.0)).unwrap();
        arm.advance(0.01);
        assert!(hand(&arm).is_finite() && arm.blend().layers().len() <= 8);
    }
}

#[test]
fn a_clip_that_plays_once_ends_once_at_any_frame_rate() {
    for fps in [0.2, 1.0, 7.0, 60.0, 1000.0] {
        let still = clip("still", Channel { times: vec![0.0], values: vec![Vec4::Y], node: 1, ..Default::default() });
        let mut arm = instance(vec![slide("attack"), still]);
        let mut ends = |name: &str, options: ClipOptions| {
            arm.restart_animation();
            let frames = (1..=(5.0 * fps) as u32).filter(|_| {
                arm.play(Some(name), options).unwrap();
                arm.advance(1.0 / fps);
                arm.ended_animation() == Some(name)
            });
            (frames.collect::<Vec<_>>(), arm.is_moving())
        };
        let due = (2.0 * fps).ceil() as u32;
        assert_eq!(ends("attack", ClipOptions::ONCE), (vec![due], false), "{fps}");
        assert_eq!(ends("attack", ClipOptions::ONCE.with_fade(0.3)), (vec![due], false));
        assert_eq!(ends("still", ClipOptions::ONCE), (vec![1], false));
        assert_eq!(ends("attack", ClipOptions::LOOP), (vec![], true));
    }
}

#[test]
fn a_loop_that_is_told_to_play_once_ends_with_its_lap() {
    let mut arm = instance(vec![slide("walk")]);
    arm.set_animation(Some("walk")).unwrap();
    arm.advance(6.5);
    arm.play(Some("walk"), ClipOptions::ONCE).unwrap();
    let ends = [1.0, 1.0, 1.0, -1.0, -1.5].map(|seconds| {
        arm.advance(seconds);
        arm.ended_animation().is_some()
    });
    assert_eq!(ends, [false, true, false, false, true]);
}

#[test]
fn framing_fills_the_box_with_a_part_of_the_height_or_centres_a_bone() {
    let size = vec2(30.0, 100.0);
    // The quad is 2 high, around the hand.
    let mut arm = ModelInstance::new(Model::new(arm(vec![slide("slide")])).unwrap());
    let seen =
        |arm: &ModelInstance, y: f32| arm.bone_place(&Bone::named("hand").offset(Vec3::Y * y), size).unwrap().offset;
    arm.set_framing(Some(&ModelFraming::upper(0.25))).unwrap();
    assert_eq!([0.5, 0.25].map(|y| seen(&arm, y)), [vec2(0.0, -50.0), vec2(0.0, 50.0)]);

    arm.playback = Some(Playback::new(0, 1.0));
    for (follow, expected) in [(false, vec2(900.0, 100.0)), (true, Vec2::ZERO)] {
        arm.set_framing(Some(&ModelFraming::around("hand", 0.5).follow(follow))).unwrap();
        assert_eq!(seen(&arm, 0.0), expected);
        assert!(arm.reach(Rect::from_center_size(Vec2::ZERO, size)).contains(seen(&arm, 0.5)));
    }
    let errors =
        [(); 2].map(|()| arm.set_framing(Some(&ModelFraming::around("hadn", 0.5))).map_err(|it| it.to_string()));
    assert_eq!(errors, [Err(r#"no bone has the name "hadn": did you mean "hand"?"#.into()), Ok(())]);
}
