//! Crowd: 266 visible copies of a two-emitter effect of about 160 particles, each simulated and all sharing one.

use std::hint::black_box;

use anyhow::{Result, ensure};
use emberlay::{
    Blend, Color, DrawList, Painter, Rect, Resources, Viewport,
    effect::{EffectAsset, EffectPlayer, EffectStyle, SharedEffect},
    particles::{Effect, Emitter, Gradient, MaterialDesc, Shape, Trail},
};

use super::{Report, Target, interleaved, w::FRAME};

const COLUMNS: u64 = 19;
const COPIES: u64 = COLUMNS * 14;

pub fn run(report: &mut Report) -> Result<()> {
    for (suffix, trail) in [("", None), ("_with_trails", Some(Trail::new()))] {
        let mut player = EffectPlayer::new(&EffectAsset::new(effect(trail), &Resources::default())?).with_seed(1);
        let mut separate: Vec<_> = (0..COPIES).map(|copy| player.clone().with_seed(copy)).collect();
        separate.iter_mut().for_each(|player| player.seek(2.0));
        player.seek(2.0);
        ensure!((145..175).contains(&player.particle_count()), "it has {} particles", player.particle_count());
        let mut shared = SharedEffect::new(player, 1, 1);
        shared.players_mut()[0].seek(2.0);

        let (mut separate_list, mut shared_list) = (DrawList::default(), DrawList::default());
        let mut separate_frame = || {
            paint_crowd(&mut separate_list, |painter, copy, rect| {
                let player = &mut separate[copy as usize];
                player.place(rect);
                player.update(FRAME);
                player.paint(painter);
            });
        };
        let mut shared_frame = || {
            shared_list.clear();
            shared.update(FRAME);
            let style = EffectStyle::default();
            paint_crowd(&mut shared_list, |painter, copy, rect| shared.paint(painter, copy, rect, &style));
        };
        let [separate, shared] = interleaved([&mut separate_frame, &mut shared_frame]);
        ensure!(shared_list.draws().len() == separate_list.draws().len(), "the two crowds differ");
        report.figure(format!("crowd_separate{suffix}_us"), separate * 1e6, "µs a frame");
        report.figure(format!("crowd_shared{suffix}_us"), shared * 1e6, "µs a frame");
        report.target(format!("crowd_shared_vs_separate{suffix}"), separate / shared, Target::AtLeast(8.0));
        report.target(format!("crowd_draw_calls{suffix}"), shared_list.batches().len() as f64, Target::AtMost(4.0));
    }
    Ok(())
}

fn effect(trail: Option<Trail>) -> Effect {
    let flames = Emitter::new()
        .rate(120)
        .lifetime(0.8..1.2)
        .shape(Shape::cone(15.0, 8.0))
        .speed(30..50)
        .size(12..20)
        .rotation(0..360)
        .spin(-60..60)
        .size_over_life([(0.0, 0.5), (0.3, 1.0), (1.0, 0.2)])
        .color_over_life(Gradient::new([(0.0, Color::hex(0xffd060)), (1.0, Color::hex(0xff3000).with_alpha(0.0))]))
        .material(MaterialDesc::new().texture("builtin:smoke"));
    let mut sparks = Emitter::new()
        .rate(40)
        .lifetime(0.8..1.2)
        .shape(Shape::cone(40.0, 4.0))
        .speed(60..90)
        .gravity(80)
        .size(3..5)
        .color_over_life(Gradient::fade([(0.5, 1.0), (1.0, 0.0)]))
        .material(Blend::Additive);
    sparks.trail = trail;
    Effect::new([flames, sparks])
}

fn paint_crowd(list: &mut DrawList, mut paint: impl FnMut(&mut Painter, u64, Rect)) {
    let mut painter = Painter::new(list, Viewport::new(1920, 1080));
    for copy in 0..COPIES {
        let (column, row) = ((copy % COLUMNS) as f32, (copy / COLUMNS) as f32);
        paint(&mut painter, copy, Rect::xywh(10.0 + 100.0 * column, 40.0 + 74.0 * row, 100.0, 74.0));
    }
    painter.finish();
    black_box(list);
}
