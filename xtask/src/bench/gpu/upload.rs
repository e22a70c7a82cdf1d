//! What it costs the calling thread to hand a frame of 500 small emitters to the GPU, against one write of its sprites.

use anyhow::Result;
use cpu_time::ThreadTime;
use emberlay::{
    DrawList, Painter, Rect, Resources, Viewport,
    effect::{EffectAsset, EffectPlayer},
};
use emberlay_wgpu::{Frame, Renderer, wgpu};

use super::timer::{FORMAT, Timer};
use crate::bench::{Report, Target, measure::paired_medians, w};

const EMITTERS: u32 = 500;
const COLUMNS: u32 = 25;
const ROUNDS: usize = 101;

pub fn run(timer: &Timer, renderer: &mut Renderer, report: &mut Report) -> Result<()> {
    let asset = EffectAsset::new(w::emitter(200), &Resources::default())?;
    let player = |index: u32| {
        let mut player = EffectPlayer::new(&asset).with_seed(index.into());
        player.place(Rect::xywh((index % COLUMNS * 70 + 100) as f32, (index / COLUMNS * 40 + 250) as f32, 0.0, 0.0));
        player.seek(3.0);
        player
    };
    let mut players: Vec<_> = (0..EMITTERS).map(player).collect();
    let mut list = DrawList::default();
    let mut frame = Frame::default();
    let mut sprites = Vec::new();
    let buffer = timer.buffer(8 << 20, wgpu::BufferUsages::VERTEX);
    let mut rounds = [[0.0; 2]; ROUNDS];
    for (round, [ours, bare]) in rounds.iter_mut().enumerate() {
        let mut painter = Painter::new(&mut list, Viewport::new(1920, 1080));
        for player in &mut players {
            player.update(w::FRAME);
            player.paint(&mut painter);
        }
        painter.finish();
        // This leaves both contenders' bytes equally fresh in the caches, and they take turns to go first.
        sprites.clear();
        list.shared_geometry().iter().for_each(|geometry| sprites.extend_from_slice(&geometry.sprites));
        for is_ours in [round % 2 == 0, round % 2 == 1] {
            let seconds = time(timer, |encoder| {
                if is_ours {
                    renderer.prepare(encoder, &list, emberlay_wgpu::Target::new(FORMAT), &mut frame)?;
                } else {
                    timer.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(&sprites));
                }
                Ok(())
            })?;
            *if is_ours { &mut *ours } else { &mut *bare } = seconds;
        }
    }
    let [ours, bare] = paired_medians(&rounds);
    report.figure(
        "upload_500_emitters",
        ours * 1e6,
        &format!("us for {} sprites, and a bare write {:.0}", sprites.len(), bare * 1e6),
    );
    report.target("upload_vs_bare_write", ours / bare, Target::AtMost(1.5));
    Ok(())
}

/// The thread's seconds for the work and its submission.
fn time(timer: &Timer, work: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<()>) -> Result<f64> {
    let start = ThreadTime::now();
    let mut encoder = timer.device.create_command_encoder(&Default::default());
    work(&mut encoder)?;
    timer.queue.submit([encoder.finish()]);
    let seconds = start.elapsed().as_secs_f64();
    timer.wait()?;
    Ok(seconds)
}
