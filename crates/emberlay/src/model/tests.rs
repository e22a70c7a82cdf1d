use glam::{Affine3A, Vec4, vec2, vec3};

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
        Node { parent: Some(1), translation: 2.0 * Vec3::X, ..Default::default() },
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
            posed.update(model.data(), Some((clip, step as f32 / 10.0)));
            farthest = posed.positions.iter().map(|at| at.distance(model.0.center)).fold(farthest, f32::max);
        }
        let mut instance = ModelInstance::new(model);
        instance.playback = Some(Playback::new(0, 0.0));
        let size = vec2(100.0, 100.0);
        let radius = instance.reach(Rect::from_size(size)).size().x / 2.0 / instance.pixels_per_unit(size);
        assert!((0.999..2.5).contains(&(radius / farthest)), "{}: {radius} for {farthest}", clip.name);
    }
}
