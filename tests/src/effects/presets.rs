//! The ready effects.

use emberlay::{
    Color, ColorSpace, Rect, RoundedRect,
    effect::{EffectPlayer, Event, Placement, Preset},
};
use glam::{Vec2, vec2};

use super::FRAME;
use crate::harness::{paint, render_on};

const CELL: f32 = 240.0;

/// The node in a frame. The touch trail's goes around.
fn placement(preset: Preset, frame: u32) -> Placement {
    let swing = Vec2::from_angle(frame as f32 / 11.0) * vec2(85.0, 55.0) * f32::from(preset == Preset::TouchTrail);
    let node = RoundedRect::new(Rect::from_center_size(vec2(120.0, 140.0) + swing, vec2(130.0, 84.0)), 18.0);
    Placement::new(node).with_target(vec2(215.0, 25.0))
}

#[test]
fn each_preset_shows_in_one_draw_call_and_renderers_agree_on_it() {
    for &preset in Preset::ALL {
        let mut player = EffectPlayer::new(&preset.asset()).with_seed(1);
        let moments = if preset == Preset::Tap { [2, 6, 10, 16, 24] } else { [5, 16, 40, 60, 85] };
        let list = paint(5 * CELL as u32, CELL as u32, |painter| {
            for frame in 0..=moments[4] {
                player.place(placement(preset, frame));
                player.update(FRAME);
                if moments.contains(&frame) {
                    player.paint(painter);
                    painter.translate(Vec2::X * CELL);
                }
            }
        });
        let pictures = render_on(&format!("preset-{preset}"), &list, Color::hex(0x161a28), ColorSpace::Gamma);
        let bright = pictures.0[0].pixmap.pixels().iter().filter(|[r, g, b, _]| *r.max(g).max(b) > 120).count();
        assert!(bright > 300 && list.batches().len() == 1, "{preset}: {bright} bright pixels");
    }
}

#[test]
fn presets_that_play_once_finish_and_the_coins_all_arrive() {
    for &preset in Preset::ALL.iter().filter(|preset| preset.asset().duration().is_some()) {
        let mut player = EffectPlayer::new(&preset.asset());
        player.place(placement(preset, 0));
        let mut events = Vec::new();
        for _ in 0..240 {
            player.update(FRAME);
            events.extend_from_slice(player.events());
        }
        assert_eq!(events.pop(), Some(Event::Finished), "{preset}");
        assert_eq!(events.len(), if preset == Preset::Coins { 12 } else { 0 }, "{preset}");
    }
    assert_eq!(Preset::ALL.iter().filter(|preset| preset.asset().duration().is_some()).count(), 6);
}

#[test]
fn presets_parse_from_their_names() {
    assert!(Preset::ALL.iter().all(|&preset| preset.name().parse() == Ok(preset)));
    assert!("levelup".parse::<Preset>().unwrap_err().to_string().contains("level-up"));
}
