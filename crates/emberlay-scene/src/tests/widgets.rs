//! Scenes as widgets, in a host that is a painter and a list.

use std::collections::HashSet;

use emberlay::{
    HitId, Image, Painter, Viewport,
    effect::{EffectCommand, Event},
};
use glam::UVec2;

use super::{nesting::grey, *};
use crate::{SceneAsset, SceneEventKind, SceneWidget};

fn text_of(children: &str) -> String {
    format!("Scene(version: 1, size: (200, 100), children: [\n{children}\n])")
}

fn asset_of(text: &str) -> SceneAsset {
    let files =
        files().with("test.scene.ron", text.as_bytes().to_vec()).with("a.tga", grey(50)).with("b.tga", grey(150));
    SceneAsset::load(&mut Loader::new(files), "test.scene.ron").unwrap_or_else(|error| panic!("{error}"))
}

fn asset(children: &str) -> SceneAsset {
    asset_of(&text_of(children))
}

fn widget(children: &str) -> SceneWidget {
    SceneWidget::new(&asset(children))
}

/// A frame of a host whose clock is not the scene's.
fn hosted(paint: impl FnOnce(&mut Painter)) -> DrawList {
    let mut list = DrawList::default();
    paint(&mut Painter::new(&mut list, Viewport::new(200, 100).with_time(123.4)));
    list
}

fn colors(list: &DrawList) -> Vec<[u8; 3]> {
    pixels(list).filter(|(x, y)| (x + y) % 3 == 0).map(|(x, y)| rgb(list, x, y)).collect()
}

impl SceneWidget {
    fn painted_at(&mut self, x: f32, y: f32) -> DrawList {
        hosted(|painter| {
            painter.translate(vec2(x, y));
            self.paint(painter);
        })
    }

    fn painted(&mut self) -> DrawList {
        self.painted_at(0.0, 0.0)
    }

    /// Plays frames with the box at this height, and gives the last.
    fn show(&mut self, frames: u32, y: f32) -> DrawList {
        let frame = |_| {
            self.update(FRAME);
            self.painted_at(0.0, y)
        };
        (0..frames).map(frame).last().unwrap_or_default()
    }

    fn particle_count(&self) -> usize {
        self.scene().unwrap().particle_count()
    }
}

const OUT_OF_VIEW: f32 = 5000.0;

#[test]
fn assets_and_widgets_can_go_to_other_threads() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(SceneAsset, SceneWidget)>();
}

#[test]
fn a_widget_gives_the_picture_of_a_scene_of_its_size() {
    let text = r##"Scene(version: 1, size: (150, 60), children: [
        (anchor: Right, size: (40, 40), image: (path: "builtin:noise", material: (scroll: (0.7, 0)))),
        (pos: (5, 5), size: (60, 20), fill: "#46a", filters: [Shine()]),
        (pos: (5, 30), text: "Hamburg 12"),
        (pos: (80, 30), effect: "steady.effect.ron"),
    ])"##;
    let mut scene = try_load(text).unwrap();
    scene.resize(UVec2::new(200, 100), 1.0);
    let mut widget = SceneWidget::new(&asset_of(text));
    assert_eq!(widget.natural_size(), Some(vec2(150.0, 60.0)));
    widget.set_size(vec2(200.0, 100.0));
    let (early, late) = (colors(&widget.show(10, 0.0)), colors(&widget.show(15, 0.0)));
    assert!(early == colors(&scene.play_frames(10)) && late == colors(&scene.play_frames(15)) && early != late);
}

#[test]
fn a_widget_is_not_cut_to_its_box_but_nothing_escapes_the_host() {
    let mut widget = widget(r##"(size: (400, 100), fill: "#f00", unmasked: true, sort: (order: 9))"##);
    widget.set_size(vec2(50.0, 25.0));
    let list = hosted(|painter| {
        painter.scoped(|painter| {
            painter.clip(Rect::xywh(0.0, 0.0, 80.0, 100.0));
            widget.paint(painter);
        });
        assert_eq!((painter.viewport().time, painter.viewport().scale), (123.4, 1.0));
        painter.fill(Rect::xywh(0.0, 0.0, 10.0, 10.0), Color::WHITE);
    });
    assert_eq!((ink(&list), rgb(&list, 5, 5)), (Some([0, 0, 80, 25]), [255; 3]));
}

#[test]
fn copies_in_one_list_keep_their_masks_apart_and_add_no_hits() {
    let asset = asset(
        r##"(size: (20, 20), mask: (show: true, drawn: [(size: (10, 10), fill: "#fff")]),
             children: [(anchor: Fill, fill: "#0f0")])"##,
    );
    let list = hosted(|painter| {
        painter.hit_region(HitId(7), Rect::xywh(0.0, 0.0, 200.0, 100.0));
        for _ in 0..2 {
            SceneWidget::new(&asset).paint(painter);
            painter.translate(vec2(50.0, 0.0));
        }
    });
    assert_eq!([5, 55, 65].map(|x| rgb(&list, x, 5)), [[0, 255, 0], [0, 255, 0], [0; 3]]);
    assert_eq!(list.hits_at(vec2(5.0, 5.0), 0.5).collect::<Vec<_>>(), [HitId(7)]);
}

#[test]
fn a_hundred_copies_share_their_textures_and_effects() {
    let gradients: String = (0..80)
        .map(|index| format!(r##"(size: (9, 9), fill: (gradient: (stops: [(0, "#0000{index:02x}"), (1, "#fff")]))),"##))
        .collect();
    let asset = asset(&format!(
        r##"{gradients} (size: (9, 9), image: "a.tga"), (name: "late", size: (9, 9)), (text: "Sword"),
            (size: (30, 30), fill: (color: "#000", softness: 4)),
            (name: "fx", size: (9, 9), effect: (path: "steady.effect.ron", emit_from: Box))"##
    ));
    let mut copies: Vec<_> = (0..100).map(|_| SceneWidget::new(&asset)).collect();
    let mut textures = |count: usize| {
        let list = hosted(|painter| {
            for copy in &mut copies[..count] {
                copy.set_image_path("late", "b.tga");
                copy.update(FRAME);
                copy.paint(painter);
            }
        });
        list.textures().iter().map(|texture| texture.source.id()).collect::<HashSet<_>>()
    };
    textures(100);
    let all = textures(100);
    assert!(all.len() > 85 && all == textures(1), "{}", all.len());
    let played = |copy: &SceneWidget| {
        let scene = copy.scene().unwrap();
        scene.players(scene.id("fx")).next().unwrap().asset().clone()
    };
    assert!(played(&copies[0]).is_same(&played(&copies[99])));
}

#[test]
fn setters_change_one_copy_and_do_nothing_for_the_same_value() {
    let asset = asset(
        r##"(name: "title", text: "a"), (name: "box", pos: (100, 0), size: (10, 10), fill: "#fff"),
            (name: "icon", pos: (120, 0), size: (10, 10), image: (path: "builtin:white", region: (0, 0, 4, 4))),
            (name: "badge", pos: (140, 0), size: (10, 10), fill: "#fff")"##,
    );
    let [mut widget, mut other] = [(); 2].map(|()| SceneWidget::new(&asset));
    let before = colors(&other.painted());
    let blue = Image::from_rgba8(1, 1, &[0, 0, 255, 255]).unwrap();
    let set_all = |widget: &mut SceneWidget| {
        widget.set_text("title", "Hamburg");
        widget.set_color("box", Color::hex(0xff0000));
        widget.set_image("icon", &blue.clone());
        widget.set_hidden("badge", true);
    };
    set_all(&mut widget);
    let list = widget.show(2, 0.0);
    assert_eq!([105, 125, 145].map(|x| rgb(&list, x, 5)), [[255, 0, 0], [0, 0, 255], [0; 3]]);
    assert!(widget.node_rect("title").unwrap().size().x > 50.0 && colors(&other.painted()) == before);

    set_all(&mut widget);
    assert!(!widget.is_moving() && widget.errors().is_empty());
    widget.set_image_path("icon", "b.tga");
    assert!(widget.is_moving());
    assert_eq!(rgb(&widget.painted(), 125, 5), [150; 3]);
}

#[test]
fn a_mistake_is_reported_once_with_the_nearest_name() {
    let mut widget = widget(r#"(name: "title", text: "a")"#);
    for frame in 0..5 {
        widget.set_text("titel", &frame.to_string());
        widget.command("titel", EffectCommand::Play);
        widget.set_color("title", Color::WHITE.with_alpha(-1.0 - frame as f32));
        widget.set_image_path("title", "gone.png");
    }
    let errors: Vec<_> = widget.errors().iter().map(ToString::to_string).collect();
    assert_eq!(errors.len(), 3, "{errors:?}");
    assert_eq!(errors[0], r#"test.scene.ron: no node has the name "titel": did you mean "title"?"#);
    assert_eq!(errors[2], "gone.png: there is no such file");
}

#[test]
fn calls_wait_for_the_asset() {
    let mut widget = SceneWidget::default();
    widget.set_size(vec2(100.0, 50.0));
    widget.set_color("box", Color::hex(0x00ff00));
    widget.command("fx", EffectCommand::Burst);
    assert!(widget.show(9, 0.0).draws().is_empty() && !widget.is_moving() && widget.hit(Vec2::ONE).is_none());

    widget.set_asset(&asset(
        r##"(name: "box", size: (20, 20), fill: "#fff"),
            (name: "fx", pos: (100, 50), effect: (path: "coins.effect.ron", autoplay: false))"##,
    ));
    let list = widget.show(1, 0.0);
    assert_eq!([rgb(&list, 8, 8), rgb(&list, 12, 8)], [[0, 255, 0], [0; 3]]);
    assert_eq!((widget.particle_count(), widget.time()), (7, FRAME.into()));
}

#[test]
fn a_reload_keeps_the_settings_the_time_and_the_effects_that_are_still_there() {
    let kept = r##"(name: "box", size: (20, 20), fill: "#fff"),
        (name: "fx", pos: (100, 50), effect: (path: "coins.effect.ron", autoplay: false))"##;
    let mut widget = widget(&format!(r#"{kept}, (name: "gone", effect: "square.effect.ron")"#));
    widget.set_color("box", Color::hex(0x00ff00));
    widget.command("fx", EffectCommand::Burst);
    widget.show(30, 0.0);
    assert_eq!(widget.particle_count(), 8);

    let added = r#"(), (name: "new", pos: (150, 50), effect: "blink.effect.ron")"#;
    widget.set_asset(&asset(&format!("{added}, {}", kept.replace("(100, 50)", "(60, 50)"))));
    let list = widget.show(1, 0.0);
    assert_eq!([(8, 8), (60, 50), (100, 50), (150, 50)].map(|(x, y)| rgb(&list, x, y)[1]), [255, 255, 0, 255]);
    assert_eq!((rgb(&list, 8, 8)[0], widget.particle_count()), (0, 8));
    assert!((widget.time() - 31.0 / 60.0).abs() < 1e-6);
}

#[test]
fn a_hit_goes_by_clips_masks_and_tilts_and_names_what_is_above() {
    let mut widget = widget(
        r##"(name: "card", size: (80, 80), clip: (radius: 40), children: [
                (anchor: Fill, fill: "#fff"), (name: "gem", pos: (30, 30), size: (20, 20), image: "builtin:white"),
            ]),
            (name: "door", pos: (100, 0), size: (100, 80), fill: "#fff", tilt: (0, 70), perspective: 5000)"##,
    );
    widget.set_size(vec2(100.0, 50.0));
    let before = colors(&widget.show(1, 0.0));
    let mut names = |x, y| widget.hit(vec2(x, y)).map(|hit| hit.names().collect::<Vec<_>>().join(" in "));
    assert_eq!([names(20.0, 20.0), names(20.0, 5.0)], [Some("gem in card".into()), Some("card".into())]);
    assert_eq!([names(2.0, 2.0), names(55.0, 20.0), names(75.0, 20.0)], [None, None, Some("door".into())]);
    assert!(colors(&widget.painted()) == before);
    assert_eq!(widget.node_rect("gem"), Some(Rect::xywh(15.0, 15.0, 10.0, 10.0)));
}

#[test]
fn a_copy_out_of_view_sleeps_while_its_clock_and_events_run_on() {
    let asset = asset(
        r##"(name: "box", size: (10, 10), fill: "#fff", animate: (pos: (keys: [(0, (0, 0)), (2, (120, 0))]))),
            (name: "fx", pos: (100, 50), effect: "blink.effect.ron"), (pos: (150, 50), effect: "steady.effect.ron")"##,
    );
    let [mut away, mut skipped, mut shown] = [(); 3].map(|()| SceneWidget::new(&asset));
    let mut ends = [Vec::new(), Vec::new(), Vec::new()];
    for frame in 0..180 {
        assert!(away.show(1, OUT_OF_VIEW).draws().is_empty());
        skipped.update(FRAME);
        shown.show(1, 0.0);
        for (widget, ends) in [&away, &skipped, &shown].into_iter().zip(&mut ends) {
            ends.extend(widget.events().iter().map(|event| (frame, event.node.clone(), event.kind.clone())));
        }
    }
    assert!(matches!(&ends[2][..], [(_, node, SceneEventKind::Effect(Event::Finished))] if node == "fx"));
    assert!(ends[0] == ends[2] && ends[1] == ends[2], "{ends:?}");
    for widget in [&mut away, &mut skipped] {
        let scene = widget.scene().unwrap();
        assert!(scene.node(scene.id("box")).unwrap().bounds().min.x < 5.0);
        assert_eq!((widget.is_asleep(), widget.is_moving(), widget.particle_count()), (true, false, 0));
        let list = widget.painted();
        assert!(!widget.is_asleep() && alpha(&list, 65, 5) == 1.0 && alpha(&list, 150, 50) == 1.0);
    }
}

#[test]
fn a_copy_is_in_view_if_what_it_draws_beyond_its_box_is() {
    let mut widget =
        widget(r##"(pos: (0, -300), size: (10, 10), fill: "#fff"), (effect: (preset: "coins", autoplay: false))"##);
    assert_eq!(ink(&widget.show(5, 300.0)), Some([0, 0, 10, 10]));
    widget.show(1, OUT_OF_VIEW);
    assert!(widget.is_asleep() && widget.reach().is_finite());
}

#[test]
fn a_widget_moves_only_while_time_changes_what_shows() {
    for (fields, moves) in [
        ("filters: [Blur(2)]", false),
        ("filters: [Shine()]", true),
        ("filters: [Shine()], hidden: true", false),
        (r#"image: (path: "builtin:noise", material: (scroll: (1, 0)))"#, true),
        (r#"line: (points: [(0, 0), (9, 9)], material: (scroll: (1, 0)))"#, true),
        (r#"effect: "steady.effect.ron""#, true),
        (r#"effect: (path: "blink.effect.ron", delay: 5)"#, true),
        (r#"effect: "blink.effect.ron""#, false),
        (r#"effect: (path: "steady.effect.ron", autoplay: false)"#, false),
    ] {
        let mut widget = widget(&format!(r##"(size: (20, 20), fill: "#fff", {fields})"##));
        widget.show(45, 0.0);
        assert_eq!(widget.is_moving(), moves, "{fields}");
    }
}

#[test]
fn on_demand_a_pause_at_rest_takes_no_time_and_one_asleep_is_made_up_for() {
    let mut widget = widget(r#"(name: "fx", pos: (50, 50), effect: (path: "coins.effect.ron", autoplay: false))"#);
    let frame = |widget: &mut SceneWidget, time: f64, y: f32| {
        widget.update_to(time);
        widget.painted_at(0.0, y);
        (widget.time() * 100.0).round() / 100.0
    };
    assert_eq!([100.0, 100.02, 100.02].map(|time| frame(&mut widget, time, 0.0)), [0.0, 0.02, 0.02]);
    widget.command("fx", EffectCommand::Burst);
    assert_eq!([200.0, 200.2, 210.0].map(|time| frame(&mut widget, time, 0.0)), [0.02, 0.22, 0.55]);
    assert_eq!([210.1, 220.1].map(|time| frame(&mut widget, time, OUT_OF_VIEW)), [0.65, 10.65]);
    assert_eq!(widget.events().len(), 1);
}

/// A box that opens by sliding to x = 100 in a second, and that hides while it is `shy`.
const SLIDER: &str = r##"(name: "box", size: (10, 10), fill: "#fff", motion: (
    timelines: [
        (name: "shut"),
        (name: "open", tracks: [(property: "pos.x", keys: [(0, 0), (1, 100)])], markers: [(0.5, "half")]),
        (name: "gone", tracks: [(property: "opacity", keys: [(0, 0)])]),
    ],
    transitions: [(from: "shut", to: "open", trigger: "open"), (from: "open", to: "gone", when: [Is("shy")])],
    flags: {"shy": false},
))"##;

#[test]
fn triggers_and_flags_wait_for_the_asset_and_states_outlive_a_reload() {
    let mut widget = SceneWidget::default();
    widget.trigger("open");
    widget.set("box", "size", vec2(20.0, 20.0));
    widget.set_asset(&asset(SLIDER));
    assert_eq!(ink(&widget.show(15, 0.0)), Some([25, 0, 20, 20]));

    widget.set_asset(&asset(&format!("(), {}", SLIDER.replace("(1, 100)", "(1, 160)"))));
    assert_eq!(ink(&widget.show(30, 0.0)), Some([120, 0, 20, 20]));
    assert!(widget.is_moving());
    widget.show(20, 0.0);
    assert!(!widget.is_moving());

    widget.set_flag("shy", true);
    assert_eq!(ink(&widget.show(1, 0.0)), None);
    widget.set_asset(&asset(SLIDER));
    assert_eq!((ink(&widget.show(1, 0.0)), widget.errors()), (None, &[][..]));
}

#[test]
fn a_sleeping_copy_reports_its_markers_on_time_and_asks_for_frames_until_then() {
    let asset = asset(SLIDER);
    let heard = [0.0, OUT_OF_VIEW].map(|y| {
        let mut widget = SceneWidget::new(&asset);
        widget.show(2, y);
        widget.trigger("open");
        let mut markers = Vec::new();
        for frame in 0..70 {
            assert!(widget.is_moving() || frame >= 60, "{frame}");
            widget.show(1, y);
            let events = widget.events().iter().filter(|event| event.marker() == Some("half"));
            markers.extend(events.map(|event| (frame, event.node.clone())));
        }
        assert!(!widget.is_moving());
        assert_eq!(ink(&widget.painted()), Some([100, 0, 10, 10]));
        markers
    });
    assert_eq!(heard, [[(29, "box".to_owned())], [(29, "box".to_owned())]]);
}

#[test]
fn settings_whose_names_overlap_act_in_the_order_of_the_calls() {
    let mut widget = widget(r##"(name: "card {n}", size: (10, 10), fill: "#fff", repeat: (count: 2, step: (10, 0)))"##);
    let [red, green, blue] = [0xff0000, 0x00ff00, 0x0000ff].map(Color::hex);
    let shown = |widget: &mut SceneWidget| {
        let list = widget.painted();
        [5, 15].map(|x| rgb(&list, x, 5))
    };
    for all in [red, green] {
        widget.set_color("card *", all);
        widget.set("card 2", "fill.color", blue);
    }
    assert_eq!(shown(&mut widget), [[0, 255, 0], [0, 0, 255]]);
    widget.set_color("card *", green);
    assert_eq!(shown(&mut widget), [[0, 255, 0]; 2]);
}

#[test]
fn a_track_counts_up_to_the_number_that_code_has_set() {
    let mut widget = widget(
        r#"(name: "gold", text: (content: "+{}", number: 1),
            motion: (timelines: [(tracks: [(property: "text.number.progress", keys: [(0, 0), (1, 1)])])]))"#,
    );
    for _ in 0..30 {
        widget.set_number("gold", 500.0);
        widget.show(1, 0.0);
    }
    let scene = widget.scene().unwrap();
    assert_eq!(scene.node(scene.id("gold")).unwrap().desc().text.as_ref().unwrap().shown(), "+250");
}

#[test]
fn a_node_that_restarts_on_show_does_so_in_a_sleeping_copy_too() {
    let mut widget = widget(
        r##"(motion: [(tracks: [(node: "popup", property: "hidden", keys: [(0, true), (1, false)])])], children: [
            (name: "popup", hidden: true, restart_on_show: true, size: (10, 10), fill: "#fff",
             motion: [(tracks: [(property: "pos.x", keys: [(0, 0), (1, 100)])])]),
        ])"##,
    );
    widget.show(90, OUT_OF_VIEW);
    assert!(widget.is_asleep());
    assert_eq!(ink(&widget.painted()), Some([50, 0, 10, 10]));
}
