//! Timelines on Bevy's own nodes.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_emberlay::{
    emberlay::{
        Blend, Ease, Play,
        particles::{Emitter, Space},
    },
    prelude::*,
};
use look::Filter;
use motion::{Action, Cue, Motion, PropertyKey, PropertyTrack, Timeline};

use crate::{
    assets::{effect_file, load, write},
    stage::*,
};

/// A track that goes from one value to another in ten frames.
fn track<T>(property: &str, from: T, to: T) -> PropertyTrack
where
    (f32, T): Into<PropertyKey>,
{
    PropertyTrack::of(property, [(0.0, from), (0.2, to)])
}

fn playing(stage: &mut Stage, motion: impl Into<Motion>) -> UiMotion {
    UiMotion::new(stage.add(UiMotionAsset::new(motion).unwrap()))
}

fn tracks<const N: usize>(stage: &mut Stage, tracks: [PropertyTrack; N]) -> UiMotion {
    playing(stage, Timeline::named("play").tracks(tracks))
}

/// An entity's markers and ended timelines, in order.
#[derive(Clone, Default)]
pub struct Heard(Arc<Mutex<Vec<String>>>);

impl Heard {
    pub fn on(stage: &mut Stage, entity: Entity) -> Self {
        let heard = Self::default();
        let [markers, ends] = [heard.clone(), heard.clone()];
        let mut entity = stage.world_mut().entity_mut(entity);
        entity.observe(move |marker: On<MarkerReached>| markers.push(marker.name.clone()));
        entity.observe(move |end: On<TimelineEnded>| ends.push(format!("end of {}", end.name)));
        heard
    }

    pub fn push(&self, event: String) {
        self.0.lock().unwrap().push(event);
    }

    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

/// Runs this many frames of another length.
pub fn run_frames_of(stage: &mut Stage, milliseconds: u64, frames: u32) {
    stage.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(milliseconds)));
    stage.run(frames);
    stage.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
}

/// The picture after this many frames.
pub fn after(stage: &mut Stage, frames: u32) -> Picture {
    stage.run(frames - 1);
    stage.picture()
}

#[test]
fn a_pose_acts_on_top_of_the_programs_transform_and_never_stays_in_it() {
    on_stage(|stage| {
        stage.insert_resource(UiScale(2.0));
        let camera = stage.camera;
        stage.insert(camera, UiAntiAlias::Off);
        let own = UiTransform { translation: Val2::percent(100, 0), scale: vec2(2.0, 1.0), ..default() };
        let motion = tracks(stage, [track("pos.y", 0.0, 20.0), track("scale", 1.0, 2.0)]);
        let node = stage.spawn((at(16, 16, 8, 8), BackgroundColor(RED), own, motion));
        assert_eq!(after(stage, 5).extent(RED), Some([32, 48, 48, 24]));
        assert_eq!(*stage.get::<UiTransform>(node), own);

        stage.edit::<UiTransform>(node).scale.x /= 2.0;
        assert_eq!(after(stage, 20).extent(RED), Some([40, 64, 32, 32]), "the last pose is held");
        stage.world_mut().entity_mut(node).remove::<UiMotion>();
        assert_eq!(stage.picture().extent(RED), Some([48, 32, 16, 16]));
    });
}

#[test]
fn two_motions_on_one_entity_add_up_and_a_rotation_is_clockwise() {
    on_stage(|stage| {
        let outer = tracks(stage, [track("pos.x", 0.0, 20.0).node("bar"), track("opacity", 1.0, 0.5).node("bar")]);
        let inner =
            tracks(stage, [track("pos.x", 0.0, 10.0), track("opacity", 1.0, 0.5), track("rotation", 0.0, 90.0)]);
        let root = stage.spawn((full(), outer));
        let bar = stage.child(root, (Name::new("bar"), at(20, 60, 40, 10), inner));
        stage.child(bar, (at(30, 0, 10, 10), BackgroundColor(Color::WHITE)));
        assert_eq!(after(stage, 12).extent(grey(0.25)), Some([65, 75, 10, 10]));
    });
}

#[test]
fn opacity_and_looks_act_on_the_entitys_own_and_add_no_component() {
    on_stage(|stage| {
        let root = stage.spawn(full());
        let fade = tracks(stage, [track("opacity", 0.0, 1.0)]);
        let plain = stage.child(root, (at(0, 0, 20, 20), BackgroundColor(Color::WHITE), fade.clone()));
        stage.child(root, (at(20, 0, 20, 20), BackgroundColor(Color::WHITE), UiMask::opacity(0.5), fade));
        let invert = tracks(stage, [track("filters[0]", 0.0, 1.0)]);
        let look = UiLook::new(Filter::Invert(0.0));
        let filtered = stage.child(root, (at(40, 0, 20, 20), BackgroundColor(RED), look.clone(), invert));
        let turn = tracks(stage, [track("tilt.y", 0.0, 60.0), track("perspective", 1e6, 1e6)]);
        let tilted = stage.child(root, (at(20, 60, 80, 20), BackgroundColor(BLUE), turn));

        after(stage, 5).assert(10, 10, grey(0.5)).assert(30, 10, grey(0.25)).assert(50, 10, Color::srgb(0.5, 0.5, 0.5));
        let end = after(stage, 6);
        end.assert(10, 10, Color::WHITE).assert(30, 10, grey(0.5)).assert(50, 10, Color::srgb(0.0, 1.0, 1.0));
        end.assert(42, 70, BLUE).assert(38, 70, Color::BLACK);
        assert!(stage.world().get::<UiMask>(plain).is_none() && stage.world().get::<UiLook>(tilted).is_none());
        assert_eq!(*stage.get::<UiLook>(filtered), look);

        stage.edit::<UiLook>(filtered).filters.push(Filter::Brightness(0.5));
        stage.picture().assert(50, 10, Color::srgb(0.0, 0.5, 0.5));
    });
}

#[test]
fn tracks_reach_the_sizes_colours_frames_and_effects_of_named_descendants() {
    on_stage(|stage| {
        let motion = tracks(
            stage,
            [
                track("size.width", 0.0, 30.0).node("bar"),
                track("fill.color", "#000", "#f00").node("bar"),
                track("fill.border.color", "#000", "#ff0").node("frame"),
                track("image.tint", "#fff", "#0f0").node("row/icon *"),
                track("image.frame", 0, 1).node("icon 2"),
                track("text.color", "#fff", "#0ff").node("label"),
                track("effect.tint", "#fff", "#00f").node("spark"),
                track("hidden", true, false).node("badge"),
            ],
        );
        let root = stage.spawn((full(), motion));
        let row = stage.child(root, (Name::new("row"), at(0, 0, 128, 10)));
        stage.child(row, (Name::new("bar"), Node::default()));
        let image = stage.image(&[[0, 0, 0, 255], [255; 4]]);
        let layout = stage.add(TextureAtlasLayout::from_grid(UVec2::ONE, 2, 1, None, None));
        let icon = ImageNode::from_atlas_image(image, layout.into());
        stage.child(row, (Name::new("icon 2"), Node { width: px(10), ..default() }, icon));
        stage.child(root, (Name::new("frame"), Node { border: px(2).all(), ..at(100, 20, 10, 10) }));
        stage.child(root, (Name::new("label"), at(0, 20, 60, 60), Text::new("H"), TextFont::from_font_size(50.0)));
        let spark = stage.square(10.0, Color::WHITE);
        stage.child(root, (Name::new("spark"), at(0, 100, 20, 20), spark));
        let purple = Color::srgb(1.0, 0.0, 1.0);
        stage.child(root, (Name::new("badge"), at(100, 100, 8, 8), BackgroundColor(purple), Visibility::Hidden));

        assert_eq!(after(stage, 5).extent(purple), None);
        let end = after(stage, 8);
        let extents = [RED, GREEN, BLUE, Color::srgb(1.0, 1.0, 0.0), purple].map(|color| end.extent(color));
        let expected = [[0, 0, 30, 10], [30, 0, 10, 10], [5, 105, 10, 10], [100, 20, 10, 10], [100, 100, 8, 8]];
        assert_eq!(extents, expected.map(Some));
        assert!(end.extent(Color::srgb(0.0, 1.0, 1.0)).is_some());

        stage.world_mut().entity_mut(root).remove::<UiMotion>();
        let rest = stage.picture();
        assert_eq!([RED, GREEN, BLUE, purple].map(|color| rest.extent(color)), [None; 4]);
        rest.assert(10, 110, Color::WHITE);
    });
}

#[test]
fn a_cross_fade_goes_back_to_what_the_program_has_set_since() {
    on_stage(|stage| {
        let hot = Timeline::named("hot").tracks([track("fill.color", "#f00", "#f00")]);
        let motion = playing(stage, Motion::new().timelines([hot, Timeline::named("idle")]));
        let node = stage.spawn((full(), BackgroundColor(GREEN), motion));
        after(stage, 15).assert(5, 5, RED);
        stage.edit::<BackgroundColor>(node).0 = BLUE;
        stage.picture().assert(5, 5, RED);
        stage.edit::<UiMotionPlayer>(node).cross_fade("idle", 0.2);
        after(stage, 5).assert(5, 5, Color::srgb(0.5, 0.0, 0.5));
        after(stage, 6).assert(5, 5, BLUE);
        assert_eq!(stage.get::<BackgroundColor>(node).0, BLUE);
    });
}

#[test]
fn at_rest_nothing_is_marked_as_changed() {
    type AnyChange = Or<(
        Changed<UiTransform>,
        Changed<Node>,
        Changed<Visibility>,
        Changed<BackgroundColor>,
        Changed<UiMotionPlayer>,
        Changed<UiGlobalTransform>,
    )>;
    on_stage(|stage| {
        let held = tracks(stage, [track("scale", 1.0, 2.0), track("size", 8.0, 20.0), track("fill.color.a", 1.0, 0.5)]);
        let nodes =
            [UiMotion::pop_in(), held].map(|motion| stage.spawn((at(40, 40, 8, 8), BackgroundColor(RED), motion)));
        let changed = stage.register_system(move |all: Query<(), AnyChange>| nodes.map(|node| all.contains(node)));
        let mut changed_in = |frames| {
            stage.run(frames);
            stage.world_mut().run_system(changed).unwrap()
        };
        changed_in(2);
        assert_eq!(changed_in(1), [true; 2]);
        changed_in(30);
        assert_eq!(changed_in(3), [false; 2]);
        assert!(nodes.iter().all(|&node| stage.get::<UiMotionPlayer>(node).is_at_rest()));

        stage.despawn(nodes[1]);
        assert_eq!(stage.cost(EmberlayDiagnosticsPlugin::DRAW_CALLS), 0.0, "Bevy draws the node again");
    });
}

#[test]
fn each_marker_comes_once_at_any_frame_rate() {
    on_stage(|stage| {
        for (milliseconds, frames) in [(5, 120), (20, 30), (200, 3)] {
            let markers = [(0.0, "first".into()), (0.1, "second".into()), (0.5, "last".into())];
            let motion = playing(stage, Timeline::named("open").markers(markers));
            let node = stage.spawn((full(), motion));
            let heard = Heard::on(stage, node);
            run_frames_of(stage, milliseconds, frames);
            stage.run(3);
            assert_eq!(heard.take(), ["first", "second", "last", "end of open"]);
        }
    });
}

#[test]
fn cues_reach_effects_and_other_motions() {
    on_stage(|stage| {
        let cue = |time: f32, node: &str, action| Cue::new().time(time).node(node).action(action);
        let cues = [cue(0.05, "spark", Action::Emit(3)), cue(0.15, "icon", Action::Timeline("move".into()))];
        let motion = playing(stage, Timeline::named("open").cues(cues));
        let root = stage.spawn((full(), motion));
        let spark = stage.square(4.0, RED).stopped();
        let spark = stage.child(root, (Name::new("spark"), spark));
        let waiting = playing(stage, Timeline::named("move").autoplay(false).tracks([track("pos.x", 0.0, 50.0)]));
        stage.child(root, (Name::new("icon"), at(0, 0, 10, 10), BackgroundColor(BLUE), waiting));

        let count_after = |stage: &mut Stage, frames| {
            stage.run(frames);
            stage.get::<UiEffectPlayer>(spark).particle_count()
        };
        assert_eq!([count_after(stage, 2), count_after(stage, 1)], [0, 3]);
        assert_eq!(after(stage, 4).extent(BLUE), Some([0, 0, 10, 10]));
        assert_eq!(after(stage, 15).extent(BLUE), Some([50, 0, 10, 10]));
    });
}

#[test]
fn a_cue_starts_its_effect_at_the_same_moment_at_any_frame_rate() {
    on_stage(|stage| {
        let rising = UiEffect::new(stage.add(UiEffectAsset::new(square(4.0, Blend::Alpha).speed(200)))).stopped();
        let motion = playing(stage, Timeline::named("open").cues([Cue::new().time(0.3).action(Action::Play)]));
        for (milliseconds, frames) in [(20, 19), (190, 2)] {
            let node = stage.spawn((full(), rising.clone(), motion.clone().with_speed(2.0)));
            run_frames_of(stage, milliseconds, frames);
            assert_eq!(stage.picture().extent(Color::WHITE), Some([62, 12, 4, 4]), "50 pixels up after 0.25 seconds");
            stage.despawn(node);
        }
    });
}

#[test]
fn a_track_drives_a_parameter_of_an_effect_that_is_still_loading() {
    on_stage(|stage| {
        write(stage, "motions/dot.effect.ron", effect_file(r#"texture: "builtin:white""#));
        let dot = UiEffect::new(load(stage, "motions/dot.effect.ron")).stopped();
        let grow = Timeline::named("grow").tracks([track("effect.emitters[0].size", 10.0, 20.0)]);
        let motion = playing(stage, Motion::new().timelines([grow, Timeline::named("idle")]));
        let node = stage.spawn((full(), dot, motion));
        stage.wait_until(|stage| {
            stage.get::<UiMotionPlayer>(node).player().is_some_and(|core| core.properties().count() == 1)
        });
        let newest = |stage: &mut Stage| {
            stage.run(12);
            stage.edit::<UiEffectPlayer>(node).restart();
            stage.picture().extent(Color::WHITE)
        };
        assert_eq!(newest(stage), Some([54, 54, 20, 20]));
        assert!(stage.get::<UiEffect>(node).parameters.is_empty());
        stage.edit::<UiMotionPlayer>(node).play("idle");
        assert_eq!(newest(stage), Some([44, 44, 40, 40]));
    });
}

#[test]
fn a_jump_emits_nothing_along_the_way() {
    on_stage(|stage| {
        let trail = Emitter::new().rate(0).rate_over_distance(1).lifetime(100).space(Space::World);
        let trail = UiEffect::new(stage.add(UiEffectAsset::new(trail)));
        let counts = [Ease::Linear, Ease::Step].map(|ease| {
            let motion = tracks(stage, [track("pos.x", 0.0, 100.0).ease(ease)]);
            let node = stage.spawn((at(0, 0, 10, 10), motion));
            let effect = stage.child(node, trail.clone());
            stage.run(15);
            stage.get::<UiEffectPlayer>(effect).particle_count()
        });
        assert!(counts[0] >= 85 && counts[1] == 0, "{counts:?}");
    });
}

#[test]
fn a_fade_despawns_at_its_end_unless_an_observer_inserts_the_next_motion() {
    on_stage(|stage| {
        let leaving = UiMotion::fade_out().despawn_when_finished();
        let [gone, kept] = [(); 2].map(|()| stage.spawn((full(), BackgroundColor(RED), leaving.clone())));
        let child = stage.child(gone, full());
        stage.world_mut().entity_mut(kept).observe(|end: On<TimelineEnded>, mut commands: Commands| {
            if end.name == "fade-out" {
                commands.entity(end.entity).insert(UiMotion::fade_in().remove_when_finished());
            }
        });
        stage.run(12);
        assert!(stage.world().get_entity(gone).is_ok());
        stage.run(1);
        assert!(stage.world().get_entity(gone).is_err() && stage.world().get_entity(child).is_err());
        after(stage, 14).assert(5, 5, RED);
        assert!(stage.world().get::<UiMotion>(kept).is_none());

        let missing = UiMotion::new(load(stage, "motions/none.motion.ron")).despawn_when_finished();
        stage.insert(kept, missing);
        stage.wait_until(|stage| stage.world().get_entity(kept).is_err());
        assert_eq!(take_errors().len(), 1);
    });
}

#[test]
fn a_pause_holds_only_what_goes_by_the_games_clock() {
    on_stage(|stage| {
        stage.world_mut().resource_mut::<Time<Virtual>>().pause();
        let slide = tracks(stage, [track("pos.x", 0.0, 100.0)]);
        stage.spawn((at(0, 0, 10, 10), BackgroundColor(RED), slide.clone()));
        stage.spawn((at(0, 20, 10, 10), BackgroundColor(BLUE), slide.with_clock(Clock::Real).with_speed(0.5)));
        let picture = after(stage, 4);
        assert_eq!([RED, BLUE].map(|color| picture.extent(color)), [[0, 0, 10, 10], [20, 20, 10, 10]].map(Some));
    });
}

#[test]
fn entities_that_come_later_are_found_and_those_that_go_are_no_error() {
    on_stage(|stage| {
        let sway = track("pos.x", 30.0, 30.0).node("card *");
        let motion = playing(stage, Timeline::named("sway").play(Play::Loop).tracks([sway]));
        let root = stage.spawn((full(), motion));
        let first = stage.child(root, (Name::new("card 1"), at(0, 0, 10, 10), BackgroundColor(RED)));
        let hand = stage.child(root, full());
        stage.run(3);
        let second = stage.child(hand, (Name::new("card 2"), at(0, 20, 10, 10), BackgroundColor(BLUE)));
        let picture = stage.picture();
        assert_eq!([RED, BLUE].map(|color| picture.extent(color)), [[30, 0, 10, 10], [30, 20, 10, 10]].map(Some));
        stage.despawn(first);
        stage.insert(second, Name::new("spare"));
        assert_eq!(stage.picture().extent(BLUE), Some([0, 20, 10, 10]));
    });
}

#[test]
fn a_file_takes_early_calls_plays_on_when_it_is_saved_and_places_its_mistakes() {
    fn file(node: &str, distance: u32) -> String {
        format!(
            r#"Motion(version: 1, transitions: [(to: "away", trigger: "go")], timelines: [(name: "home"),
    (name: "away", tracks: [(node: "{node}", property: "pos.x", keys: [(0, 0), (0.1, {distance})])])])"#
        )
    }
    on_stage(|stage| {
        write(stage, "motions/a.motion.ron", file("icon", 40));
        let motion = UiMotion::new(load(stage, "motions/a.motion.ron")).with_trigger("go");
        let root = stage.spawn((full(), motion));
        stage.child(root, (Name::new("icon"), at(0, 0, 10, 10), BackgroundColor(RED)));
        stage.wait_until(|stage| stage.picture().extent(RED) == Some([40, 0, 10, 10]));
        write(stage, "motions/a.motion.ron", file("icon", 70));
        stage.wait_until(|stage| stage.picture().extent(RED) == Some([70, 0, 10, 10]));

        for _ in 0..3 {
            stage.edit::<UiMotionPlayer>(root).trigger("goo");
            stage.run(1);
        }
        let errors = take_errors();
        assert!(errors.len() == 1 && errors[0].contains(r#"did you mean "go"?"#), "{errors:?}");

        write(stage, "motions/a.motion.ron", file("ikon", 70));
        stage.wait_until(|stage| stage.picture().extent(RED) == Some([0, 0, 10, 10]));
        let errors = take_errors();
        assert!(errors[0].contains("a.motion.ron:2:36") && errors[0].contains(r#"did you mean "icon"?"#), "{errors:?}");
        stage.despawn(root);
    });
}

#[test]
fn motions_work_in_bsn() {
    on_stage(|stage| {
        write(
            stage,
            "motions/b.motion.ron",
            r#"Motion(version: 1, timelines: [(tracks: [(node: "Icon", property: "pos.y", keys: [(0, 50)])])])"#,
        );
        let scene = bsn! {
            template_value(full())
            UiMotion { asset: "motions/b.motion.ron" }
            Children [(#Icon template_value(at(0, 0, 10, 10)) BackgroundColor(RED) UiMotion::pop_in())]
        };
        stage.world_mut().spawn_scene(scene).unwrap();
        stage.wait_until(|stage| stage.picture().extent(RED) == Some([0, 50, 10, 10]));
    });
}
