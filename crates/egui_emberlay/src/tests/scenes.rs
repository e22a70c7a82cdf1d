//! Scenes as widgets.

use egui::{ColorImage, ScrollArea, TextureHandle, TextureOptions};
use emberlay::{Mask, look::Filter};
use emberlay_assets::{Loader, MemoryFiles};
use emberlay_scene::SceneAsset;

use super::*;
use crate::SceneResponse;

const BOX: Rect = Rect::from_min_max(pos2(50.0, 50.0), pos2(150.0, 150.0));
const FILLED: &str = r##"children: [Node(name: "all", anchor: Fill, fill: "#00f")]"##;
/// A square of 10 that the trigger "go" moves right by 100 in a second.
const SLIDER: &str = r##"
    motion: (
        timelines: [
            (name: "idle"),
            (name: "go", tracks: [(node: "dot", property: "pos.x", keys: [(0, 0), (1, 100)])], markers: [(0, "off"), (0.25, "quarter")]),
        ],
        transitions: [(to: "go", trigger: "go"), (from: "idle", to: "go", when: [Is("on")])],
        flags: {"on": false},
    ),
    children: [Node(name: "dot", size: (10, 10), fill: "#00f")],
"##;

fn loader(text: &str) -> Loader {
    Loader::new(MemoryFiles::new().with("a.scene.ron", text.as_bytes().to_vec()))
}

/// A scene of 100 by 100 with these fields.
fn scene(fields: &str) -> SceneAsset {
    SceneAsset::load(&mut loader(&format!("Scene(version: 1, size: (100, 100), {fields})")), "a.scene.ron").unwrap()
}

fn show(ui: &mut Ui, view: SceneView) -> SceneResponse {
    view.show(&mut at(ui, BOX))
}

#[cfg(feature = "text")]
#[test]
fn a_file_gives_the_same_picture_at_the_same_time_as_a_scene_by_itself() {
    use emberlay::DrawList;
    use emberlay_scene::Scene;

    use crate::Preview;

    const FILE: &str = include_str!("prize.scene.ron");
    const CLOSE_FRAME: u32 = 50;
    #[derive(Default)]
    struct Sides {
        is_shown: bool,
        closes: bool,
        /// Covers the widget.
        alone: Option<DrawList>,
    }

    let asset = SceneAsset::load(&mut loader(FILE), "a.scene.ron").unwrap();
    for scale in [1.0, 1.35] {
        let mut app = App::with_state(Sides::default(), |ui, sides| {
            if sides.is_shown {
                let widget = ui.add(SceneView::new(&asset).trigger_if("close", sides.closes));
                sides.alone.iter().for_each(|list| _ = Preview::new(list).background(Color::BLACK).over(ui, &widget));
            }
        });
        app.set_scale(scale);
        let mut alone = Scene::load(loader(FILE), "a.scene.ron").unwrap();
        alone.resize(glam::UVec2::splat((200.0 * scale).round() as u32), scale);
        let mut earlier = app.picture();
        for frame in 0..=64 {
            let time = 5.0 + f64::from(frame) * f64::from(FRAME);
            alone.update(if frame == 0 { 0.0 } else { FRAME });
            if frame == CLOSE_FRAME {
                alone.trigger("close").unwrap();
            }
            *app.state() = Sides { is_shown: true, closes: frame == CLOSE_FRAME, alone: None };
            app.step_to(time);
            // At the start, after the cue, in each cross-fade and after each.
            if [0, 12, 30, 45, 55, 64].contains(&frame) {
                let in_egui = Picture(app.harness.render().unwrap());
                let mut list = DrawList::default();
                alone.paint(&mut list);
                *app.state() = Sides { is_shown: true, closes: false, alone: Some(list) };
                in_egui.assert_like(&app.picture_at(time));
                assert!(in_egui != earlier, "frame {frame} shows nothing new");
                earlier = in_egui;
            }
        }
    }
}

#[test]
fn a_scene_takes_its_own_size_or_fills_another_and_begins_on_a_pixel() {
    let asset = scene(FILLED);
    let picture = App::new(|ui| _ = at(ui, BOX.translate(vec2(0.3, -0.3))).add(SceneView::new(&asset))).picture();
    assert_eq!((picture.bounds_of(BLUE), picture.at(150, 100)), (BOX, BLACK));
    let picture = App::new(|ui| _ = show(ui, SceneView::new(&asset).size([40.0, 20.0]))).picture();
    assert_eq!(picture.bounds_of(BLUE), xywh(50.0, 50.0, 40.0, 20.0));
}

#[test]
fn sorted_nodes_keep_the_widgets_place_in_the_order() {
    let asset = scene(r##"children: [Node(anchor: Fill, fill: "#00f", sort: (queue: 4000))]"##);
    let effect = square(10.0);
    let picture = App::new(|ui| {
        let button = block(ui, xywh(50.0, 50.0, 100.0, 20.0), Color32::GREEN);
        SceneView::new(&asset).behind(ui, &button);
        let below = widget(ui, xywh(50.0, 100.0, 100.0, 20.0));
        SceneView::new(&asset).over(ui, &below);
        EffectView::new(&effect).over(ui, &below);
    })
    .picture();
    assert_eq!([picture.at(100, 60), picture.at(60, 110), picture.at(100, 110)], [[0, 255, 0], BLUE, RED]);
}

#[test]
fn a_scene_is_scrolled_clipped_masked_faded_and_filtered() {
    let asset = scene(FILLED);
    let picture = App::new(|ui| {
        ui.visuals_mut().clip_rect_margin = 0.0;
        ui.spacing_mut().scroll.fade.strength = 0.0;
        ui.multiply_opacity(0.5);
        ScrollArea::vertical().max_height(70.0).vertical_scroll_offset(20.0).show(&mut at(ui, BOX), |ui| {
            let left_half = |rect: emberlay::Rect| Mask::new(emberlay::Rect::xywh(rect.min.x, rect.min.y, 50.0, 100.0));
            ui.masked(left_half, |ui| ui.with_look(Filter::Invert(1.0), |ui| ui.add(SceneView::new(&asset))));
        });
    })
    .picture();
    picture.assert_near(60, 60, [128.0, 128.0, 0.0]);
    assert_eq!(picture.bounds_of(picture.at(60, 60)), xywh(50.0, 50.0, 50.0, 70.0));
}

#[test]
fn a_backdrop_in_a_scene_sees_eguis_shapes() {
    let asset = scene("children: [Node(anchor: Fill, backdrop: [Invert(1)])]");
    let picture = App::new(|ui| {
        ui.painter().rect_filled(ui.max_rect(), 0, Color32::YELLOW);
        show(ui, SceneView::new(&asset));
    })
    .picture();
    assert_eq!(picture.bounds_of(BLUE), BOX);
}

#[test]
fn setters_show_in_the_same_frame() {
    let asset = scene(
        r#"children: [Node(name: "a", size: (10, 10), fill: ()), Node(name: "b", size: (10, 10), image: "builtin:star")]"#,
    );
    let red = Image::from_rgba8(1, 1, &[255, 0, 0, 255]).unwrap();
    let mut app = App::with_state((Color32::GREEN, 20.0, true), |ui, &mut (color, x, hidden)| {
        show(ui, SceneView::new(&asset).color("a", color).set("a", "pos.x", x).image("b", &red).hidden("b", hidden));
    });
    assert_eq!(app.picture().bounds_of(RED), Rect::NOTHING);
    *app.state() = (Color32::BLUE, 40.0, false);
    let picture = app.next_picture();
    assert_eq!([BLUE, RED].map(|color| picture.bounds_of(color)), [90.0, 50.0].map(|x| xywh(x, 50.0, 10.0, 10.0)));
    assert!(!app.wants_repaint());
}

#[cfg(feature = "text")]
#[test]
fn a_text_and_a_number_from_code_look_as_they_do_from_a_file() {
    let texts = |title, gold| {
        let gold = format!(r#"Node(name: "gold", pos: (0, 40), text: (content: "+{{}}", number: (value: {gold})))"#);
        scene(&format!(r#"children: [Node(name: "title", text: "{title}"), {gold}]"#))
    };
    let picture = |asset: &SceneAsset| App::new(|ui| _ = show(ui, SceneView::new(asset))).picture();
    let blank = texts("?", 0);
    let set = App::new(|ui| _ = show(ui, SceneView::new(&blank).text("title", "Won").number("gold", 250.0))).picture();
    assert!(set == picture(&texts("Won", 250)) && set != picture(&blank));
}

#[test]
fn a_texture_shows_in_the_pass_that_makes_or_changes_it_also_under_a_kept_filter() {
    let asset = scene(r#"children: [Node(name: "icon", anchor: Fill, image: "builtin:star", filters: [Blur(1)])]"#);
    let green = Image::from_rgba8(1, 1, &[0, 255, 0, 255]).unwrap();
    let mut app = App::with_state((0, None), |ui, (frame, kept): &mut (u32, Option<TextureHandle>)| {
        let filled = |color| ColorImage::filled([1, 1], color);
        match (*frame, &mut *kept) {
            (1, _) => *kept = Some(ui.ctx().load_texture("", filled(Color32::RED), TextureOptions::LINEAR)),
            (3, Some(texture)) => texture.set_partial([0, 0], filled(Color32::BLUE), TextureOptions::LINEAR),
            _ => {}
        }
        match kept {
            Some(texture) if *frame < 4 => show(ui, SceneView::new(&asset).texture("icon", &*texture)),
            _ => show(ui, SceneView::new(&asset).image("icon", &green)),
        };
    });
    for (frame, expected) in [(1, RED), (2, RED), (3, BLUE), (4, [0, 255, 0])] {
        app.state().0 = frame;
        app.next_picture().assert_near(100, 100, expected.map(f32::from));
    }
}

#[test]
fn copies_share_one_picture_of_a_native_texture() {
    let asset = scene(r#"children: [Node(name: "icon", anchor: Fill, image: "builtin:star")]"#);
    let mut app = App::with_state((None, false), |ui, &mut (native, is_eguis)| {
        let Some(texture) = native.map(|id| (id, vec2(40.0, 40.0))) else { return };
        for _ in 0..2 {
            match is_eguis {
                true => ui.image(texture),
                false => ui.add(SceneView::new(&asset).size(texture.1).texture("icon", texture)),
            };
        }
    });
    *app.state() = (Some(likeness::register_native(&app.gpu)), true);
    let own = app.picture();
    app.state().1 = false;
    app.picture().assert_like(&own);
    assert_eq!(app.next_passes(), 1);
}

#[test]
fn a_trigger_after_minutes_starts_at_the_beginning_and_markers_come_once_in_frames_of_two_passes() {
    for idle in [r#"(name: "idle")"#, r#"(name: "idle", play: Loop, duration: 1)"#] {
        let asset = scene(&SLIDER.replace(r#"(name: "idle")"#, idle));
        let mut app = App::with_state((false, Vec::new()), |ui, (now, heard)| {
            let shown = show(ui, SceneView::new(&asset).trigger_if("go", *now));
            heard.extend(shown.events.iter().filter_map(|event| event.marker().map(String::from)));
            heard.extend(shown.has_ended("go").then(|| "end".into()));
            ui.ctx().request_discard("a second pass");
        });
        app.picture();
        app.state().0 = true;
        assert_eq!(app.picture_at(600.0).bounds_of(BLUE).left(), 50.0, "{idle}");
        app.state().0 = false;
        assert_eq!(app.picture_at(600.3).bounds_of(BLUE).left(), 80.0, "{idle}");
        (1..9).for_each(|step| app.step_to(600.3 + 0.2 * f64::from(step)));
        assert_eq!(app.state().1, ["off", "quarter", "end"], "{idle}");
    }
}

#[test]
fn a_scene_asks_for_repaints_from_a_flag_until_it_rests() {
    let asset = scene(SLIDER);
    let mut app = App::with_state(false, |ui, on| _ = show(ui, SceneView::new(&asset).flag("on", *on)));
    assert!(!app.wants_repaint());
    *app.state() = true;
    assert!(app.wants_repaint());
    app.play(1.0);
    assert!(!app.wants_repaint());
    assert_eq!(app.picture().bounds_of(BLUE).left(), 150.0);
}

#[test]
fn markers_still_come_while_the_scene_is_clear_or_clipped_away() {
    let asset = scene(SLIDER);
    for (opacity, clip) in [(0.0, Rect::EVERYTHING), (1.0, xywh(0.0, 0.0, 9.0, 9.0))] {
        let mut app = App::with_state((false, 0), |ui, (on, quarters)| {
            ui.set_opacity(opacity);
            ui.set_clip_rect(clip);
            *quarters += u32::from(show(ui, SceneView::new(&asset).flag("on", *on)).has_marker("quarter"));
        });
        app.state().0 = true;
        let frames = std::iter::repeat_with(|| app.wants_repaint()).take(100).take_while(|&wants| wants).count();
        assert!(app.state().1 == 1 && frames < 100, "{opacity}, {clip}");
    }
}

#[test]
fn of_a_hundred_copies_those_out_of_view_sleep() {
    let asset = scene(r#"children: [Node(anchor: Fill, effect: (preset: "fire", scale: 0.2))]"#);
    let mut app = App::with_state((0.0, Vec::new()), |ui, (offset, awake)| {
        awake.clear();
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().vertical_scroll_offset(*offset).show(ui, |ui| {
            for row in 0..100 {
                ui.add(SceneView::new(&asset).control(|copy| awake.extend((!copy.is_asleep()).then_some(row))));
            }
            ui.add_space(2000.0);
        });
    });
    for first in [0, 50] {
        app.state().0 = 100.0 * first as f32;
        app.play(0.05);
        assert!(app.wants_repaint());
        let awake = &app.state().1;
        assert!(awake.contains(&first) && awake.contains(&(first + 1)) && awake.len() <= 4, "{awake:?}");
    }
    app.state().0 = 11_000.0;
    app.play(0.05);
    assert!(!app.wants_repaint());
    assert_eq!((app.stats().views, app.stats().draw_calls), (100, 0));
}

#[test]
fn the_pointer_finds_nodes_where_they_are_seen_unless_something_covers_them() {
    let asset = scene(
        r#"children: [
            Node(name: "ok", size: (40, 40), fill: (), children: [Node(name: "label", size: (20, 20), fill: ())]),
            Node(name: "no", pos: (60, 0), size: (40, 40), fill: ()),
        ]"#,
    );
    let mut app = App::with_state((0.0, None, 0), |ui, (degrees, hovered, clicks)| {
        let turned = Look::new().tilt(glam::vec2(0.0, *degrees));
        let shown = at(ui, BOX).with_look(turned, |ui| SceneView::new(&asset).show(ui)).inner;
        *hovered = shown.hovered_node.as_ref().map(|hit| hit.node().to_owned());
        *clicks += u32::from(shown.clicked("ok"));
        window(ui, "cover", pos2(140.0, 80.0), |ui| _ = ui.allocate_exact_size(vec2(9.0, 9.0), Sense::click()));
    });
    let cases = [
        (0.0, pos2(55.0, 55.0), Some("label"), 1),
        (0.0, pos2(85.0, 85.0), Some("ok"), 1),
        (0.0, pos2(115.0, 55.0), Some("no"), 0),
        (0.0, pos2(100.0, 130.0), None, 0),
        (0.0, pos2(145.0, 85.0), None, 0),
        (180.0, pos2(145.0, 55.0), Some("label"), 1),
    ];
    for (degrees, point, node, clicks) in cases {
        *app.state() = (degrees, None, 0);
        app.harness.hover_at(point);
        app.harness.run_steps(3);
        assert_eq!(app.state().1.as_deref(), node, "{point}");
        app.click(point);
        assert_eq!(app.state().2, clicks, "{point}");
    }
}

#[test]
fn a_click_on_a_node_can_trigger_its_own_scene() {
    let asset = scene(SLIDER);
    let mut app = App::new(|ui| {
        let shown = show(ui, SceneView::new(&asset));
        if shown.clicked("dot") {
            shown.trigger("go");
        }
    });
    app.click(pos2(55.0, 55.0));
    app.play(1.2);
    assert_eq!(app.picture().bounds_of(BLUE).left(), 150.0);
}

#[test]
fn another_asset_starts_afresh_unless_the_view_has_a_salt() {
    for (salt, left) in [(None, 50.0), (Some("slider"), 150.0)] {
        let mut app = App::with_state((scene(SLIDER), true), |ui, (asset, now)| {
            let view = SceneView::new(&*asset).play_if("go", std::mem::take(now));
            show(ui, salt.into_iter().fold(view, SceneView::id_salt));
        });
        app.play(1.2);
        app.state().0 = scene(&SLIDER.replace("#00f", "#f00"));
        assert_eq!((app.picture().bounds_of(RED).left(), app.stats().views), (left, 1));
    }
}
