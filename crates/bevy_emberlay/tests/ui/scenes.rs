//! Scene files in nodes' boxes.

use std::any::TypeId;

use bevy::prelude::*;
use bevy_emberlay::{
    emberlay::{DrawList, effect::Event},
    emberlay_scene::{
        Scene, SceneAsset,
        emberlay_assets::{Loader, MemoryFiles},
    },
    prelude::*,
    templates::UiSceneTemplate,
};
use emberlay_wgpu::{Frame, Renderer, Target};
use look::Filter;
use motion::{Action, Cue, Timeline};

use crate::{
    assets::{effect_file, load, png, write},
    motions::{Heard, after, run_frames_of},
    stage::*,
};

const REWARD: &str = include_str!("reward.scene.ron");

/// A file with a design size of 40 by 20.
fn file(fields: &str) -> String {
    format!("Scene(version: 1, size: (40, 20), {fields})")
}

fn loader(file: &str) -> Loader {
    Loader::new(MemoryFiles::new().with("a.scene.ron", file.as_bytes().to_vec()))
}

fn scene(stage: &mut Stage, file: &str) -> UiScene {
    UiScene::new(stage.add(SceneAsset::load(&mut loader(file), "a.scene.ron").unwrap().into()))
}

fn plain(stage: &mut Stage, color: &str) -> UiScene {
    scene(stage, &file(&format!(r#"children: [(name: "all", anchor: Fill, fill: "{color}")]"#)))
}

fn placed(x: i32, y: i32) -> Node {
    Node { position_type: PositionType::Absolute, left: px(x), top: px(y), ..default() }
}

/// The scene over black, drawn on Bevy's device with none of Bevy's code.
fn by_itself(stage: &Stage, renderer: &mut Renderer, scene: &mut Scene) -> Picture {
    let (device, queue) = stage.gpu();
    let (mut list, mut frame) = (DrawList::default(), Frame::default());
    scene.paint(&mut list);
    let format = wgpu::TextureFormat::Rgba8UnormSrgb;
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        ..Image::new_target_texture(SIDE, SIDE, format, None).texture_descriptor
    });
    let mut encoder = device.create_command_encoder(&default());
    renderer.prepare(&mut encoder, &list, Target::new(format), &mut frame).unwrap();
    let view = &texture.create_view(&default());
    let attachment = wgpu::RenderPassColorAttachment { view, ops: default(), depth_slice: None, resolve_target: None };
    let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..default() };
    frame.paint(&mut encoder.begin_render_pass(&pass));
    queue.submit([encoder.finish()]);
    stage.read_texture(&texture)
}

/// The greatest difference in any channel, in levels of 255.
fn levels_apart(a: &Picture, b: &Picture) -> u8 {
    let worst = |(a, b): (&[u8; 4], &[u8; 4])| (0..3).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap();
    a.pixels.iter().zip(&b.pixels).map(worst).max().unwrap()
}

#[test]
fn a_file_gives_the_picture_that_the_scene_does_by_itself_at_each_time() {
    on_stage(|stage| {
        write(stage, "scenes/reward.scene.ron", REWARD);
        let asset = load::<UiSceneAsset>(stage, "scenes/reward.scene.ron");
        stage.wait_until(|stage| stage.world().resource::<AssetServer>().is_loaded(&asset));
        let (device, queue) = stage.gpu();
        let mut renderer = Renderer::new(device, queue);
        for scale_factor in [1.0, 1.37] {
            let (camera, target) = stage.add_camera(scale_factor);
            stage.run(1);
            let whole = Node { width: percent(100), height: percent(100), ..default() };
            let node = stage.spawn((whole, UiTargetCamera(camera), UiScene::new(asset.clone())));
            let mut alone = Scene::load(loader(REWARD), "a.scene.ron").unwrap();
            alone.resize(UVec2::splat(SIDE), scale_factor);

            let mut earlier = None;
            // The cue is in frame 7, and the cross-fade takes frames 21 to 30.
            for frame in 1..=40 {
                stage.update();
                alone.update(FRAME.as_secs_f32());
                if frame % 5 != 0 {
                    continue;
                }
                let (in_bevy, expected) = (stage.read(&target), by_itself(stage, &mut renderer, &mut alone));
                if frame == 25 {
                    in_bevy.save(&format!("scene-at-{scale_factor}"));
                }
                let apart = levels_apart(&in_bevy, &expected);
                assert!(apart <= 2, "frame {frame} at {scale_factor} is {apart} levels off");
                assert!(earlier.replace(expected).is_none_or(|earlier| levels_apart(&in_bevy, &earlier) > 50));
            }
            stage.despawn(node);
        }
    });
}

#[test]
fn a_node_with_no_size_takes_the_design_size_and_one_length_gives_the_other() {
    on_stage(|stage| {
        let red = plain(stage, "#f00");
        let node = stage.spawn((placed(10, 10), red.clone()));
        assert_eq!(stage.picture().extent(RED), Some([10, 10, 40, 20]));
        stage.insert_resource(UiScale(2.0));
        assert_eq!(stage.picture().extent(RED), Some([20, 20, 80, 40]));
        stage.insert_resource(UiScale(1.0));
        stage.edit::<Node>(node).width = px(100);
        assert_eq!(stage.picture().extent(RED), Some([10, 10, 100, 50]));

        stage.insert(node, (Node { padding: px(5).all(), ..placed(10, 10) }, BackgroundColor(BLUE)));
        let picture = stage.picture();
        assert_eq!([RED, BLUE].map(|color| picture.extent(color)), [[15, 15, 40, 20], [10, 10, 50, 30]].map(Some));
        stage.world_mut().entity_mut(node).remove::<UiScene>();
        let picture = stage.picture();
        assert_eq!([RED, BLUE].map(|color| picture.extent(color)), [None, Some([10, 10, 10, 10])]);

        let tall_row = stage.spawn(at(0, 0, 128, 100));
        stage.child(tall_row, red);
        assert_eq!(stage.picture().extent(RED), Some([0, 0, 40, 100]));
    });
}

#[test]
fn a_scene_is_stacked_clipped_masked_faded_and_filtered_as_an_image_is() {
    on_stage(|stage| {
        let root = stage.spawn(full());
        let list = stage.child(root, Node { overflow: Overflow::scroll_y(), ..at(0, 20, 128, 60) });
        let content = stage.child(list, at(0, 0, 128, 300));
        // Its `sort` must not take it above Bevy's nodes.
        let sorted = file(r##"children: [(anchor: Fill, fill: "#fff", sort: (order: 9))]"##);
        let white = scene(stage, &sorted);
        let node = stage.child(content, (placed(10, 10), white));
        stage.child(root, (at(40, 0, 20, 128), BackgroundColor(BLUE)));
        assert_eq!(stage.picture().extent(Color::WHITE), Some([10, 30, 30, 20]));
        stage.insert(list, ScrollPosition(vec2(0.0, 15.0)));
        assert_eq!(stage.picture().extent(Color::WHITE), Some([10, 20, 30, 15]));

        stage.insert(list, (ScrollPosition::default(), UiMask::soft(vec2(0.0, 20.0)).with_opacity(0.5)));
        stage.picture().assert(20, 34, grey(0.5 * 14.5 / 20.0)).assert(20, 45, grey(0.5));
        stage.insert(list, UiMask::default());
        let outline = look::Outline::new().width(3.0).color(GREEN.to_emberlay());
        stage.insert(
            node,
            (UiLook::new(Filter::Brightness(0.5)).with(outline), UiTransform::from_scale(vec2(0.5, 1.0))),
        );
        stage.picture().assert(25, 40, Color::srgb(0.5, 0.5, 0.5)).assert(25, 51, GREEN).assert(15, 40, Color::BLACK);
        stage.insert(node, Visibility::Hidden);
        stage.picture().assert(25, 40, Color::BLACK);
    });
}

#[test]
fn a_backdrop_in_a_scene_sees_bevys_nodes_and_the_cameras_view() {
    on_stage(|stage| {
        let root = stage.spawn(full());
        stage.child(root, (at(0, 0, 30, 128), BackgroundColor(RED)));
        let glass = file(
            r##"children: [(pos: (30, 0), size: (10, 20), fill: "#00f"), (anchor: Fill, backdrop: [Invert(1)])]"##,
        );
        let glass = scene(stage, &glass);
        let node = stage.child(root, (placed(10, 10), glass));
        let [cyan, yellow] = [Color::srgb(0.0, 1.0, 1.0), Color::srgb(1.0, 1.0, 0.0)];
        stage.picture().assert(5, 20, RED).assert(20, 20, cyan).assert(35, 20, Color::WHITE).assert(45, 20, yellow);
        stage.insert(node, UiMask::opacity(0.5));
        stage.picture().assert(20, 20, grey(0.5));
    });
}

#[test]
fn what_code_sets_waits_for_the_file_and_outlives_a_reload_of_it_or_of_its_images() {
    fn badge(x: u32) -> String {
        file(&format!(
            r##"children: [
                (name: "plate", pos: ({x}, 0), size: (10, 10), fill: "#fff"),
                (name: "icon", pos: (0, 10), size: (10, 10), image: "builtin:white"),
                (pos: (10, 10), size: (10, 10), image: "corner.png"),
                (name: "label", pos: (0, 30), text: (content: "", wrap: false)),
                (name: "count", pos: (0, 60), text: (content: "{{}}", wrap: false, number: (value: 1))),
            ]"##
        ))
    }
    on_stage(|stage| {
        write(stage, "scenes/corner.png", png([255, 255, 0, 255]));
        write(stage, "scenes/icon.png", png([0, 255, 0, 255]));
        write(stage, "scenes/badge.scene.ron", badge(0));
        let scene = UiScene::new(load(stage, "scenes/badge.scene.ron"))
            .with_color("plate", BLUE)
            .with_image("icon", load(stage, "scenes/icon.png"))
            .with_text("label", "Emberfang");
        let node = stage.spawn((placed(0, 0), scene));
        let mut player = stage.edit::<UiScenePlayer>(node);
        player.set_color("plate", RED);
        player.set_number("count", 1_000_000);
        let shows = |stage: &mut Stage, x: u32, icon: Color, corner: Color| {
            let picture = stage.picture();
            picture.extent(RED) == Some([x, 0, 10, 10]) && picture.is(5, 15, icon) && picture.is(15, 15, corner)
        };
        stage.wait_until(|stage| shows(stage, 0, GREEN, Color::srgb(1.0, 1.0, 0.0)));

        write(stage, "scenes/badge.scene.ron", badge(20));
        write(stage, "scenes/corner.png", png([0, 255, 255, 255]));
        write(stage, "scenes/icon.png", png([0, 0, 255, 255]));
        stage.wait_until(|stage| shows(stage, 20, BLUE, Color::srgb(0.0, 1.0, 1.0)));
        let mut player = stage.edit::<UiScenePlayer>(node);
        let widths = ["label", "count"].map(|name| player.widget_mut().node_rect(name).unwrap().size().x);
        assert!(widths.iter().all(|&width| width > 50.0), "{widths:?}");
    });
}

#[test]
fn a_render_target_is_an_image_too() {
    on_stage(|stage| {
        let (camera, target) = stage.add_camera(1.0);
        stage.edit::<Camera>(camera).order = -1;
        stage.spawn((full(), BackgroundColor(GREEN), UiTargetCamera(camera)));
        let portrait = scene(stage, &file(r#"children: [(name: "face", anchor: Fill, image: "builtin:white")]"#));
        stage.spawn(portrait.with_image("face", target));
        assert_eq!(after(stage, 2).extent(GREEN), Some([0, 0, 40, 20]));
    });
}

const STATES: &str = r##"
    children: [(name: "lamp", anchor: Fill, fill: "#f00")],
    motion: (
        timelines: [
            (name: "off"),
            (name: "on", duration: 0.5, markers: [(0, "first"), (0.1, "second"), (0.5, "last")],
             tracks: [(node: "lamp", property: "fill.color", keys: [(0, "#0f0")])]),
            (name: "hot", tracks: [(node: "lamp", property: "fill.color", keys: [(0, "#00f")])]),
        ],
        transitions: [(from: "off", to: "on", trigger: "light"), (from: "on", to: "hot", when: [Is("hover")])],
        flags: {"hover": false},
    )"##;

#[test]
fn triggers_flags_and_cues_change_states_and_each_marker_comes_once() {
    on_stage(|stage| {
        let lamp = scene(stage, &file(STATES));
        for (milliseconds, frames) in [(5, 120), (20, 30), (200, 3)] {
            let node = stage.spawn(lamp.clone());
            let heard = Heard::on(stage, node);
            after(stage, 2).assert(5, 5, RED);
            heard.take();
            stage.edit::<UiScenePlayer>(node).trigger("light");
            run_frames_of(stage, milliseconds, frames);
            after(stage, 3).assert(5, 5, GREEN);
            assert_eq!(heard.take(), ["first", "second", "last", "end of on"]);
            stage.edit::<UiScenePlayer>(node).set_flag("hover", true);
            stage.picture().assert(5, 5, BLUE);
            stage.insert(node, lamp.clone());
            stage.picture().assert(5, 5, RED);
            stage.despawn(node);
        }

        let cue = Cue::new().time(0.05).node("lamp").action(Action::Trigger("light".into()));
        let motion = UiMotion::new(stage.add(UiMotionAsset::new(Timeline::named("open").cues([cue])).unwrap()));
        stage.spawn((full(), motion, children![(Name::new("lamp"), lamp)]));
        after(stage, 2).assert(5, 5, RED);
        stage.picture().assert(5, 5, GREEN);
    });
}

#[test]
fn each_coin_that_arrives_is_heard() {
    on_stage(|stage| {
        let purse = file(
            r#"children: [(name: "pay", effect: (preset: "coins", attractor: "purse")), (name: "purse", pos: (90, 90))]"#,
        );
        let purse = scene(stage, &purse);
        let node = stage.spawn(purse);
        let heard = Heard::default();
        let log = heard.clone();
        stage.world_mut().entity_mut(node).observe(move |event: On<SceneEffectEvent>| {
            log.push(format!("{} {}", event.node, matches!(event.kind, Event::Arrived { .. })));
        });
        run_frames_of(stage, 200, 20);
        assert_eq!(heard.take(), [&["pay true"; 12][..], &["pay false"]].concat());
    });
}

#[test]
fn copies_share_their_asset_and_those_out_of_view_sleep_but_still_report() {
    on_stage(|stage| {
        let row = file(
            r#"children: [(name: "glints", anchor: Fill, effect: (preset: "sparkle", scale: 0.1))],
            motion: [(name: "wait", markers: [(0.2, "due")])]"#,
        );
        let row = scene(stage, &row);
        let list = Node { overflow: Overflow::scroll_y(), flex_direction: FlexDirection::Column, ..at(0, 0, 128, 100) };
        let list = stage.spawn(list);
        let rows: Vec<_> =
            (0..100).map(|_| stage.child(list, (Node { flex_shrink: 0.0, ..default() }, row.clone()))).collect();
        let heard = Heard::on(stage, rows[99]);
        let awake = |stage: &mut Stage| -> Vec<usize> {
            stage.run(4);
            (0..100).filter(|&index| !stage.get::<UiScenePlayer>(rows[index]).widget().is_asleep()).collect()
        };
        // Five rows show, and glints may reach a few rows further.
        let at_top = awake(stage);
        assert!(at_top.starts_with(&[0, 1, 2, 3, 4]) && at_top.len() <= 10, "{at_top:?}");
        stage.insert(list, ScrollPosition(vec2(0.0, 1000.0)));
        let further = awake(stage);
        assert!(further.contains(&52) && further.len() <= 15 && further[0] >= 45, "{further:?}");
        stage.run(6);
        assert_eq!(heard.take(), ["due", "end of wait"]);

        let [first, last] = [0, 99].map(|index| stage.get::<UiScenePlayer>(rows[index]).widget().asset().unwrap());
        assert!(first.is_same(last));
        stage.insert(list, Visibility::Hidden);
        assert_eq!(awake(stage), [0; 0]);
    });
}

#[test]
fn an_observer_can_despawn_a_scene_and_nothing_of_it_stays() {
    on_stage(|stage| {
        let lamp = scene(stage, &file(STATES)).with_trigger("light");
        let asset = lamp.asset.id();
        let node = stage.spawn(lamp);
        stage.world_mut().entity_mut(node).observe(|marker: On<MarkerReached>, mut commands: Commands| {
            if marker.name == "last" {
                commands.entity(marker.entity).despawn();
            }
        });
        after(stage, 24).assert(5, 5, GREEN);
        assert!(after(stage, 4).is_black());
        assert!(!stage.world().resource::<Assets<UiSceneAsset>>().contains(asset));
    });
}

#[test]
fn each_kind_of_ron_file_finds_its_loader_and_a_broken_scene_logs_one_error() {
    on_stage(|stage| {
        write(stage, "kinds/a.b.effect.ron", effect_file(r#"texture: "builtin:white""#));
        write(stage, "kinds/a.b.scene.ron", file(r#"children: [(effect: "a.b.effect.ron")]"#));
        write(stage, "kinds/a.b.motion.ron", "Motion(version: 1)");
        let server = stage.world().resource::<AssetServer>().clone();
        let all = ["effect", "scene", "motion"]
            .map(|kind| server.load_builder().load_untyped(format!("kinds/a.b.{kind}.ron")));
        stage.wait_until(|_| all.iter().all(|handle| server.is_loaded_with_dependencies(handle)));
        let loaded = stage.world().resource::<Assets<bevy::asset::LoadedUntypedAsset>>();
        let types = all.each_ref().map(|handle| loaded.get(handle).unwrap().handle.type_id());
        assert_eq!(types, [TypeId::of::<UiEffectAsset>(), TypeId::of::<UiSceneAsset>(), TypeId::of::<UiMotionAsset>()]);

        let broken = load::<UiSceneAsset>(stage, "kinds/none.scene.ron");
        stage.spawn((full(), UiScene::new(broken.clone()).with_text("title", "Hello").with_trigger("open")));
        stage.wait_until(|_| server.load_state(&broken).is_failed());
        assert!(after(stage, 3).is_black());
        assert_eq!(take_errors().len(), 1);
    });
}

#[test]
fn scenes_work_in_bsn_and_each_ready_one_shows() {
    on_stage(|stage| {
        write(stage, "scenes/lamp.scene.ron", file(STATES));
        let lit = UiSceneTemplate::from(UiScene::default().with_trigger("light"));
        let lamps = bsn! {
            Node
            Children [
                UiScene::new("scenes/lamp.scene.ron"),
                (template_value(lit) UiScene { asset: "scenes/lamp.scene.ron", speed: 2.0 }),
            ]
        };
        let lamps = stage.world_mut().spawn_scene(lamps).unwrap().id();
        let expected = [[0, 0, 40, 20], [40, 0, 40, 20]].map(Some);
        stage.wait_until(|stage| {
            let picture = stage.picture();
            [RED, GREEN].map(|color| picture.extent(color)) == expected
        });
        stage.despawn(lamps);

        for &preset in ScenePreset::ALL {
            let ready = bsn! { template_value(full()) UiScene::preset(preset) };
            let node = stage.world_mut().spawn_scene(ready).unwrap().id();
            run_frames_of(stage, 200, 3);
            assert!(!stage.picture().is_black(), "{preset:?}");
            stage.despawn(node);
        }
    });
}

#[cfg(feature = "picking")]
mod pointers {
    use bevy::{
        camera::RenderTarget,
        picking::pointer::{Location, PointerAction, PointerId, PointerInput},
        window::WindowRef,
    };

    use super::*;
    use crate::{
        picking::touch,
        tilts::{seen, turned},
    };

    /// Two buttons with a gap between them, in a box of 80 by 40 at (24, 44).
    fn buttons(stage: &mut Stage, parent: Entity) -> Entity {
        let buttons = file(
            r##"children: [(name: "panel", anchor: Fill, children: [
                (name: "buy", size: (15, 20), fill: "#f00", children: [(name: "label", size: (5, 5), fill: "#fff")]),
                (name: "sell", pos: (25, 0), size: (15, 20), fill: "#00f", children: [(name: "label", size: (5, 5), fill: "#fff")]),
            ])]"##,
        );
        let buttons = scene(stage, &buttons);
        stage.child(parent, (at(24, 44, 80, 40), buttons))
    }

    #[test]
    fn pointers_pass_where_a_scene_draws_nothing() {
        on_stage(|stage| {
            let root = stage.spawn(full());
            let node = buttons(stage, root);
            let places = [vec2(40.0, 64.0), vec2(64.0, 64.0), vec2(90.0, 64.0)];
            assert_eq!(touch(stage, places), [[node], [root], [node]]);
            stage.insert(node, turned(50.0));
            assert_eq!(touch(stage, places.map(|place| seen(place, 50.0))), [[node], [root], [node]]);
            stage.insert(node, (UiLook::default(), BackgroundColor(GREEN)));
            assert_eq!(touch(stage, places), [[node]; 3]);
            stage.insert(node, BackgroundColor(Color::NONE));
            stage.edit::<UiScene>(node).affects_picking = false;
            assert_eq!(touch(stage, places), [[node]; 3]);
        });
    }

    #[test]
    fn interaction_follows_what_a_scene_draws() {
        on_stage(|stage| {
            let window = stage.spawn(Window::default());
            let camera = stage.spawn((Camera2d, RenderTarget::Window(WindowRef::Entity(window))));
            let root = stage.spawn((full(), UiTargetCamera(camera)));
            let node = buttons(stage, root);
            stage.insert(node, Button);
            for (x, state) in [(40.0, Interaction::Hovered), (64.0, Interaction::None)] {
                stage.edit::<Window>(window).set_cursor_position(Some(vec2(x, 64.0)));
                stage.run(2);
                assert_eq!(*stage.get::<Interaction>(node), state);
            }
        });
    }

    #[test]
    fn clicks_and_hovers_name_the_scenes_nodes() {
        on_stage(|stage| {
            let root = stage.spawn(full());
            let node = buttons(stage, root);
            stage.insert(node, Node { padding: px(4).all(), ..at(20, 40, 88, 48) });
            let [clicks, hovers] = [Heard::default(), Heard::default()];
            let [click_log, hover_log] = [clicks.clone(), hovers.clone()];
            let mut entity = stage.world_mut().entity_mut(node);
            entity.observe(move |click: On<SceneClicked>| click_log.push(click.names.join(" in ")));
            entity.observe(move |hover: On<SceneHovered>| {
                hover_log.push(hover.hit.as_ref().map_or("nothing", |hit| hit.node()).into());
            });
            stage.spawn(PointerId::Mouse);
            let target = stage.get::<RenderTarget>(stage.camera).normalize(None).unwrap();
            let act = |stage: &mut Stage, position, action| {
                for action in [PointerAction::Move { delta: Vec2::ONE }, action] {
                    let location = Location { target: target.clone(), position };
                    stage.world_mut().write_message(PointerInput::new(PointerId::Mouse, location, action));
                    stage.run(2);
                }
            };
            let [buy_label, buy, sell_label] = [vec2(33.0, 53.0), vec2(35.0, 55.0), vec2(78.0, 48.0)];
            for [from, to] in [[buy_label; 2], [buy_label, buy], [buy_label, sell_label], [Vec2::ONE; 2]] {
                act(stage, from, PointerAction::Press(PointerButton::Primary));
                act(stage, to, PointerAction::Release(PointerButton::Primary));
            }
            assert_eq!(clicks.take(), ["label in buy in panel", "buy in panel", "panel"]);
            assert_eq!(hovers.take(), ["label", "buy", "label", "label", "nothing"]);
        });
    }
}
