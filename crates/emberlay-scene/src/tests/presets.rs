//! The ready scenes, as the manual describes them.

use emberlay::{Image, Painter, Viewport};

use super::*;
use crate::{
    SceneEvent,
    ScenePreset::{self, *},
    SceneWidget,
};

/// Plays and paints for some seconds, and gives the markers that have passed.
fn play(widget: &mut SceneWidget, seconds: u32) -> String {
    let mut markers = Vec::new();
    for _ in 0..8 * seconds {
        widget.update(1.0 / 8.0);
        markers.extend(widget.events().iter().filter_map(SceneEvent::marker).map(String::from));
        painted(widget);
    }
    assert!(widget.errors().is_empty(), "{}", widget.errors()[0]);
    markers.join(" ")
}

fn painted(widget: &mut SceneWidget) -> DrawList {
    let mut list = DrawList::default();
    widget.paint(&mut Painter::new(&mut list, Viewport::new(600, 440)));
    list
}

fn shows(widget: &mut SceneWidget) -> bool {
    let center = widget.natural_size().unwrap() / 2.0;
    widget.hit(center).is_some()
}

fn widget(preset: ScenePreset) -> SceneWidget {
    SceneWidget::new(&preset.asset())
}

#[test]
fn each_reports_its_markers_and_rests_or_loops() {
    for &preset in ScenePreset::ALL {
        let (markers, loops) = match preset {
            RewardPopup => ("revealed opened", true),
            CardReveal => ("opened revealed", false),
            LevelUpBanner => ("revealed opened closed", false),
            ComboCounter | Toast => ("opened closed", false),
        };
        let widget = &mut widget(preset);
        assert_eq!((&*play(widget, 5), widget.is_moving()), (markers, loops), "{preset}");
        assert_eq!(shows(widget), !markers.ends_with("closed"), "{preset}");
        assert!(widget.scene().unwrap().loader().notes().is_empty(), "{preset}");
        widget.trigger("open");
        assert_eq!(play(widget, 5), markers, "{preset}");
    }
}

#[test]
fn each_closes_from_any_moment_and_leaves_nothing() {
    for &preset in ScenePreset::ALL {
        for seconds in 0..3 {
            let widget = &mut widget(preset);
            match preset {
                CardReveal => widget.set_value("rarity", 3.0),
                ComboCounter => widget.set_value("heat", 2.0),
                _ => {}
            }
            play(widget, seconds);
            widget.trigger("close");
            assert_eq!((&*play(widget, 2), widget.is_moving(), shows(widget)), ("closed", false, false), "{preset}");
            assert!(ink(&painted(widget)).is_none(), "{preset}");
        }
    }
}

#[test]
fn without_auto_each_waits() {
    for (preset, loops) in [(CardReveal, false), (LevelUpBanner, true), (ComboCounter, false), (Toast, false)] {
        let widget = &mut widget(preset);
        widget.set_flag("auto", false);
        assert!(play(widget, 5).ends_with("opened"), "{preset}");
        assert_eq!((shows(widget), widget.is_moving()), (true, loops), "{preset}");
    }
}

#[test]
fn a_rarer_card_takes_longer_and_has_more_particles() {
    let reveal = |rarity: usize| {
        let widget = &mut widget(CardReveal);
        widget.set_flag("auto", false);
        widget.set_value("rarity", rarity as f32);
        // A click may come while the card is still being dealt.
        widget.trigger("reveal");
        while !widget.events().iter().any(|event| event.marker() == Some("revealed")) {
            assert!(widget.time() < 3.0);
            widget.update(FRAME);
        }
        let time = widget.time();
        widget.update(0.1);
        painted(widget);
        widget.update(0.1);
        let scene = widget.scene().unwrap();
        let is_shown = |number| scene.node(scene.find(&format!("rarity {number}")).unwrap()).unwrap().is_shown();
        assert_eq!((1..=4).filter(|&number| is_shown(number)).collect::<Vec<_>>(), [rarity + 1]);
        let particles = scene.particle_count();
        assert_eq!((&*play(widget, 4), widget.is_moving()), ("", rarity >= 2));
        (time, particles)
    };
    let reveals = [0, 1, 2, 3].map(reveal);
    assert!(reveals.array_windows().all(|[a, b]| a.0 < b.0 && a.1 < b.1), "{reveals:?}");
}

#[test]
fn hits_keep_a_combo_open_and_open_it_again() {
    let combo = &mut widget(ComboCounter);
    let mut hit_after = |seconds| {
        let markers = play(combo, seconds);
        combo.trigger("hit");
        markers
    };
    assert_eq!([2, 2, 2, 3, 1].map(&mut hit_after), ["opened", "", "", "closed", "opened"]);
}

#[test]
fn the_named_nodes_take_what_a_game_sets() {
    let picture = Image::from_alpha8(1, 1, &[255]).unwrap();
    for (preset, texts, number, has_icon, target) in [
        (RewardPopup, &["title", "message", "label"][..], Some("amount"), true, "button"),
        (CardReveal, &["title", "message", "rarity 1", "rarity 4"], None, true, "card"),
        (LevelUpBanner, &["title", "message"], Some("level"), false, "banner"),
        (ComboCounter, &["title"], Some("count"), false, "combo"),
        (Toast, &["title", "message"], None, true, "toast"),
    ] {
        let widget = &mut widget(preset);
        texts.iter().for_each(|node| widget.set_text(node, "Words"));
        number.into_iter().for_each(|node| widget.set_number(node, 77.0));
        if has_icon {
            widget.set_image("icon", &picture);
        }
        play(widget, 2);
        let scene = widget.scene().unwrap();
        let shown = |name| scene.node(scene.find(name).unwrap()).unwrap().desc().text.as_ref().unwrap().shown();
        assert!(texts.iter().all(|node| shown(node) == "Words"), "{preset}");
        assert!(number.is_none_or(|node| shown(node).ends_with("77")), "{preset}");
        let center = widget.node_rect(target).unwrap().center();
        assert!(widget.hit(center).is_some_and(|hit| hit.is_in(target)), "{preset}");
    }
}

#[test]
fn every_text_shrinks_to_fit() {
    for &preset in ScenePreset::ALL {
        let widget = widget(preset);
        let mut texts = widget.scene().unwrap().nodes().filter_map(|node| node.desc().text.as_ref());
        assert!(texts.all(|text| text.shrink), "{preset}");
    }
}
