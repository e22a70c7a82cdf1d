use bevy::prelude::*;
use bevy_emberlay::{
    ComputedUiLine,
    emberlay::{
        self, Blend,
        model::{AnimationClip, Channel, Light, ModelData, Part},
        particles::Burst,
    },
    prelude::*,
};

use crate::stage::*;

#[test]
fn a_line_runs_from_its_nodes_top_left_and_takes_changes_at_once() {
    on_stage(|stage| {
        let line = UiLine::new([(0.0, 10.0), (80.0, 10.0)]).with_width(8.0).with_color(GREEN);
        let node = stage.spawn((at(20, 30, 50, 50), line));
        assert_eq!(stage.picture().extent(GREEN), Some([20, 36, 80, 8]));
        let mut line = stage.edit::<UiLine>(node);
        (line.visible, line.color, line.width) = ((0.5, 1.0), RED, 4.0);
        assert_eq!(stage.picture().extent(RED), Some([60, 38, 40, 4]));
        stage.edit::<UiLine>(node).style.cap = Cap::Square;
        assert_eq!(stage.picture().extent(RED), Some([58, 38, 44, 4]));
        assert_eq!(stage.get::<ComputedUiLine>(node).get().unwrap().length(), 80.0);

        for _ in 0..2 {
            stage.edit::<UiLine>(node).points[0].x = f32::NAN;
            assert!(stage.picture().is_black());
        }
        assert_eq!(take_errors().len(), 1);
        stage.edit::<UiLine>(node).points[0].x = 0.0;
        assert_eq!(stage.picture().extent(RED), Some([58, 38, 44, 4]));
    });
}

#[test]
fn a_link_follows_its_two_nodes_and_goes_with_either() {
    on_stage(|stage| {
        stage.insert_resource(UiScale(2.0));
        let (from, to) = (stage.spawn(at(0, 10, 10, 10)), stage.spawn(at(30, 10, 10, 10)));
        let halves = stage.image(&[[0, 255, 0, 255], [0, 0, 255, 255]]);
        let mut link = UiLine::between(from, to).with_width(4.0).with_image(halves);
        link.style.material.filter = emberlay::Filter::Nearest;
        stage.spawn((at(7, 9, 3, 3), link));
        assert_eq!(stage.picture().extent(BLUE), Some([40, 26, 30, 8]));
        stage.edit::<Node>(to).left = px(50);
        assert_eq!(stage.picture().extent(GREEN), Some([10, 26, 50, 8]));
        stage.despawn(to);
        assert!(stage.picture().is_black());
    });
}

#[test]
fn particles_are_born_on_the_line() {
    on_stage(|stage| {
        let asset = stage.add(UiEffectAsset::new(square(10.0, Blend::Alpha).bursts([Burst::new().count(900)])));
        let effect = UiEffect::new(asset).emitting_from(EmitFrom::Line).with_tint(GREEN).with_seed(1);
        let node = stage.spawn((at(20, 30, 50, 50), UiLine::new([(0.0, 10.0), (30.0, 10.0)]), effect));
        assert_eq!(stage.picture().extent(GREEN), Some([15, 35, 40, 10]));
        stage.edit::<UiLine>(node).to = Some(Entity::PLACEHOLDER);
        assert!(stage.picture().is_black());
    });
}

/// A red square in front of a larger blue one, in Bevy's axes.
fn two_squares() -> Mesh {
    let square = |side: f32, z: f32, color: Color| {
        Mesh::from(Rectangle::new(side, side))
            .translated_by(Vec3::Z * z)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, vec![color.to_linear().to_f32_array(); 4])
    };
    let mut mesh = square(2.0, 1.0, RED);
    mesh.merge(&square(4.0, -1.0, BLUE)).unwrap();
    mesh
}

#[test]
fn a_bevy_mesh_keeps_its_depth_and_turns_as_in_bevy() {
    on_stage(|stage| {
        let model = UiModel::mesh(stage.add(two_squares())).unlit().with_scale(10.0);
        let node = stage.spawn((full(), model));
        assert_eq!(stage.picture().assert(46, 46, BLUE).extent(RED), Some([54, 54, 20, 20]));
        assert_eq!(stage.cost(EmberlayDiagnosticsPlugin::PASSES), 0.0, "its picture is kept");

        // An effect at depth 0 lies between the two.
        let green = stage.square(30.0, GREEN);
        stage.insert(node, green);
        stage.picture().assert(64, 64, RED).assert(51, 51, GREEN);

        stage.edit::<UiModel>(node).rotation = Quat::from_rotation_y(1.0);
        let [x, ..] = stage.picture().extent(RED).unwrap();
        assert!(x > 64, "the front has moved right");
        stage.insert(node, UiMask::opacity(0.0));
        assert!(stage.picture().is_black());
    });
}

#[test]
fn the_field_of_view_is_in_degrees() {
    on_stage(|stage| {
        // At 90 degrees the eye is half the node's height away, so what is 32 pixels nearer looks twice as large.
        let model = UiModel::mesh(stage.add(two_squares())).unlit().with_scale(32.0).with_field_of_view(90.0);
        stage.spawn((full(), model));
        assert_eq!(stage.picture().extent(RED), Some([0, 0, 128, 128]));
    });
}

#[test]
fn a_mesh_that_cannot_be_drawn_logs_one_error() {
    on_stage(|stage| {
        let model = UiModel::mesh(stage.add(Mesh::from(Segment2d::default())));
        stage.spawn((full(), model));
        stage.run(3);
        assert!(matches!(&take_errors()[..], [error] if error.contains("TriangleList")));
    });
}

/// A white square of side 1 on the bone "body", which the clip "slide" takes 10 to the right in a second.
fn slider(stage: &mut Stage) -> Handle<UiModelAsset> {
    let mut data = ModelData::default();
    let mut part = Part::new(emberlay::builtin::mesh("builtin:quad").unwrap());
    part.node = Some(0);
    data.parts.push(part);
    data.nodes.push(default());
    data.nodes[0].name = "body".into();
    let (mut slide, mut channel) = (AnimationClip::default(), Channel::default());
    (channel.times, channel.values) = (vec![0.0, 1.0], vec![Vec4::ZERO, Vec4::X * 10.0]);
    (slide.name, slide.channels) = ("slide".into(), vec![channel]);
    data.animations.push(slide);
    stage.add(UiModelAsset::from(emberlay::Model::new(data).unwrap()))
}

#[test]
fn a_clip_ends_once_and_fades_to_the_next_pose() {
    #[derive(Component)]
    struct Ended(Vec<String>);
    on_stage(|stage| {
        let model = UiModel::new(slider(stage)).unlit().with_scale(4.0).with_animation("slide").once().with_fade(0.2);
        let node = stage.spawn((full(), model, Ended(Vec::new())));
        stage.world_mut().entity_mut(node).observe(|event: On<AnimationEnded>, mut nodes: Query<&mut Ended>| {
            nodes.get_mut(event.entity).unwrap().0.push(event.animation.clone());
        });
        stage.run(80);
        assert_eq!(stage.get::<Ended>(node).0, ["slide"]);
        stage.edit::<UiModel>(node).animation = None;
        stage.run(5);
        assert_eq!(stage.picture().extent(Color::WHITE), Some([82, 62, 4, 4]));
    });
}

#[test]
fn a_childs_effect_follows_a_bone_in_the_depth_of_a_framed_and_lit_model() {
    on_stage(|stage| {
        let light = Light::new().intensity(0.0).ambient(1.0).ambient_color(emberlay::Color::hex(0x0000ff));
        let model = UiModel::new(slider(stage)).with_light(light).with_framing(ModelFraming::upper(4.0).top(2.5));
        let node = stage.spawn((full(), model));
        for (x, depth, color) in [(-0.5, 1.0, RED), (0.5, -1.0, GREEN)] {
            let effect = stage.square(0.5, color).in_model_units();
            stage.child(node, effect.with_bone(Bone::named("body").offset(vec3(x, 0.0, depth))));
        }
        let picture = stage.picture();
        let extents = [RED, BLUE, GREEN].map(|color| picture.extent(color).unwrap());
        assert_eq!(extents, [[40, 56, 8, 16], [48, 48, 32, 32], [72, 56, 16, 16]]);
    });
}

#[test]
fn a_clip_plays_by_its_name() {
    on_stage(|stage| {
        let model = slider(stage);
        let node = stage.spawn((full(), UiModel::new(model).unlit().with_scale(10.0).with_animation("slide")));
        assert_eq!(stage.picture().extent(Color::WHITE), Some([59, 59, 10, 10]));
        assert_eq!(stage.picture().extent(Color::WHITE), Some([61, 59, 10, 10]));
        let mut once = stage.get::<UiModel>(node).clone();
        once.looping = false;
        stage.run(60);
        stage.insert(node, once);
        assert_eq!(stage.picture().extent(Color::WHITE), Some([59, 59, 10, 10]), "inserting it plays it again");
        stage.edit::<UiModel>(node).animation = Some("jump".into());
        stage.run(3);
        assert!(matches!(&take_errors()[..], [error] if error.contains(r#"choose from ["slide"]"#)));
    });
}

#[test]
fn a_mesh_is_as_clear_as_its_texels_its_vertices_and_its_colour() {
    on_stage(|stage| {
        let quad = || Mesh::from(Rectangle::new(6.0, 2.0));
        let (mesh, node) = (stage.add(quad()), stage.spawn((full(), BackgroundColor(BLUE))));
        let show = |stage: &mut Stage, model: UiModel| {
            stage.insert(node, model.unlit().with_scale(10.0));
            stage.picture()
        };
        let half = Color::linear_rgb(0.5, 0.0, 0.5);
        let cut_out = stage.image(&[[0; 4], [255, 0, 0, 255]]);
        show(stage, UiModel::textured_mesh(mesh.clone(), cut_out)).assert(44, 64, BLUE).assert(84, 64, RED);
        let soft = stage.image(&[[0; 4], [255, 0, 0, 128], [255, 0, 0, 255]]);
        let picture = show(stage, UiModel::textured_mesh(mesh.clone(), soft));
        picture.assert(44, 64, BLUE).assert(64, 64, half).assert(84, 64, RED);
        let tinted = stage.add(quad().with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, vec![[1.0, 0.0, 0.0, 0.5]; 4]));
        show(stage, UiModel::mesh(tinted)).assert(64, 64, half);

        let (camera, target) = stage.add_camera(1.0);
        stage.insert(camera, Camera { order: -1, clear_color: Color::NONE.into(), ..default() });
        let source = stage.spawn((at(64, 0, 64, 128), BackgroundColor(grey(0.2)), UiTargetCamera(camera)));
        show(stage, UiModel::textured_mesh(mesh, target)).assert(44, 64, BLUE).assert(84, 64, grey(0.2));
        stage.insert(source, BackgroundColor(GREEN));
        stage.picture().assert(84, 64, GREEN);
    });
}

#[test]
fn a_triangle_strip_is_drawn() {
    on_stage(|stage| {
        let corners = vec![[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [-1.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
        let strip = Mesh::new(wgpu::PrimitiveTopology::TriangleStrip, default());
        let strip = stage.add(strip.with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners));
        stage.spawn((full(), UiModel::mesh(strip).with_scale(10.0)));
        let picture = stage.picture();
        assert!(picture.light(57, 70).x > 0.3 && picture.light(57, 70) == picture.light(70, 57));
    });
}

#[test]
fn a_new_model_does_not_keep_the_turn_of_one_that_spun() {
    on_stage(|stage| {
        let model = UiModel::mesh(stage.add(two_squares())).unlit().with_scale(10.0);
        let node = stage.spawn((full(), model.clone().with_spin(Vec3::Z * 5.0)));
        stage.run(6);
        stage.insert(node, model);
        assert_eq!(stage.picture().extent(RED), Some([54, 54, 20, 20]));
    });
}
