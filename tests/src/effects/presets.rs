//! The ready effects.

use emberlay::{
    Color, ColorSpace, DrawList, Pixmap, Rect, RoundedRect,
    effect::{EffectPlayer, Event, Placement, Preset},
    list::LUMA,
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

/// Five moments of a preset, side by side.
pub(super) fn strip(preset: Preset, color: Option<Color>) -> DrawList {
    let mut player = EffectPlayer::new(&preset.asset()).with_seed(1);
    player.set_color(color);
    let moments = if preset == Preset::Tap { [2, 6, 10, 16, 24] } else { [5, 16, 40, 60, 85] };
    paint(5 * CELL as u32, CELL as u32, |painter| {
        for frame in 0..=moments[4] {
            player.place(placement(preset, frame));
            player.update(FRAME);
            if moments.contains(&frame) {
                player.paint(painter);
                painter.translate(Vec2::X * CELL);
            }
        }
    })
}

/// CIE L*, from 0 to 100.
fn lightness([r, g, b, _]: [u8; 4]) -> f32 {
    let linear = ColorSpace::Linear.premultiply(Color::from_rgba8([r, g, b, 255]));
    (116.0 * linear.truncate().dot(LUMA).cbrt() - 16.0).max(0.0)
}

/// Lightness is what counts: a pale yellow differs from cream in hue, and still cannot be made out.
#[test]
fn each_preset_stands_out_on_cream_and_on_near_black_in_both_blending_spaces() {
    const CLEAR_DIFFERENCE: f32 = 15.0;
    let mut faint = Vec::new();
    for &preset in Preset::ALL {
        let list = strip(preset, None);
        for space in [ColorSpace::Gamma, ColorSpace::Linear] {
            let [on_cream, on_black] = [0xf7f0e0, 0x101018].map(Color::hex).map(|background| {
                let mut pixmap = Pixmap::default();
                emberlay_cpu::Renderer::new().render(&list, background, space, &mut pixmap).unwrap();
                let own = lightness(background.to_rgba8());
                pixmap.pixels().iter().filter(|&&pixel| (lightness(pixel) - own).abs() > CLEAR_DIFFERENCE).count()
            });
            // Soft glows widen an effect on black, so less of it may show on cream, but not just a trace.
            if on_cream.min(on_black) < 500.max(on_cream.max(on_black) / 10) {
                faint.push(format!("{preset} in {space:?}: {on_cream} clear pixels on cream, {on_black} on black"));
            }
        }
    }
    assert!(faint.is_empty(), "{faint:#?}");
}

#[test]
fn each_preset_shows_in_one_draw_call_and_renderers_agree_on_it() {
    for &preset in Preset::ALL {
        let list = strip(preset, None);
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
