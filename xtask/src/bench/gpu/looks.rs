//! Looks on the GPU at 1080p, with all their passes, against a copy of the screen.

use anyhow::Result;
use emberlay::{
    Color, DrawList, Look, Painter, Rect, Resources, RoundedRect, Viewport,
    glam::{UVec2, Vec2, vec2},
    look::{Filter, Outline, Shadow},
};
use emberlay_wgpu::{Background, Frame, Renderer, wgpu};

use super::timer::{FORMAT, Timer};
use crate::bench::{Report, Target};

const SIZE: UVec2 = UVec2::new(1920, 1080);
/// A blur takes a lower resolution from 2 and from 4 on, so it costs most just below those.
const DEVIATIONS: [f32; 9] = [1.0, 1.9, 2.0, 3.9, 4.0, 8.0, 16.0, 32.0, 128.0];
const CARDS: u32 = 400;

struct Stage<'a> {
    timer: &'a Timer,
    renderer: Renderer,
    frame: Frame,
    list: DrawList,
    screen: wgpu::TextureView,
}

impl Stage<'_> {
    fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        background: &Background,
        paint: impl FnOnce(&mut Painter),
    ) -> Result<()> {
        paint(&mut Painter::new(&mut self.list, Viewport::new(SIZE.x, SIZE.y)));
        self.renderer.prepare_over(
            encoder,
            &self.list,
            emberlay_wgpu::Target::new(FORMAT),
            background,
            &mut self.frame,
        )?;
        self.frame.paint(&mut self.timer.begin_pass(encoder, &self.screen, [None; 2]));
        Ok(())
    }
}

pub(super) fn run(timer: &Timer, report: &mut Report) -> Result<()> {
    let screen = timer.screen(SIZE);
    let renderer = Renderer::new(&timer.device, &timer.queue);
    let mut stage =
        Stage { timer, renderer, frame: Frame::default(), list: DrawList::default(), screen: timer.screen(SIZE) };
    // The game's view is busy, since a GPU may keep a plain one compressed.
    let view = busy_view(&mut stage)?;
    let blitter = wgpu::util::TextureBlitter::new(&timer.device, FORMAT);
    let mut copy = |encoder: &mut wgpu::CommandEncoder| {
        blitter.copy(&timer.device, encoder, &view, &screen);
        Ok(())
    };
    let background = Background::Texture { view: view.clone(), origin: UVec2::ZERO };
    let mut worst = 0.0_f64;
    for deviation in DEVIATIONS {
        let look = Look::new().backdrop([Filter::Blur(deviation)]);
        let frost =
            |painter: &mut Painter| _ = painter.look(&look, Rect::from_size(SIZE.as_vec2()), &Resources::default());
        let [copied, blurred] =
            timer.medians_of_work([&mut copy, &mut |encoder| stage.draw(encoder, &background, frost)])?;
        report.figure(
            format!("backdrop_blur_{deviation}_times_copy"),
            blurred / copied,
            &format!("times: {blurred:.3} against {copied:.3} ms"),
        );
        worst = worst.max(blurred / copied);
    }
    if timer.is_hardware() {
        report.target("backdrop_blur_times_copy", worst, Target::AtMost(4.0));
    }
    for (name, changes) in [("changing", true), ("kept", false)] {
        let mut frames = 0;
        let mut draw = |encoder: &mut wgpu::CommandEncoder| {
            frames += u32::from(changes);
            stage.draw(encoder, &Background::Unknown, |painter| cards(painter, frames))
        };
        let [copied, drawn] = timer.medians_of_work([&mut copy, &mut draw])?;
        report.figure(format!("cards_{name}_times_copy"), drawn / copied, &format!("times: {drawn:.3} ms"));
    }
    Ok(())
}

fn busy_view(stage: &mut Stage) -> Result<wgpu::TextureView> {
    let noise = emberlay::builtin::image("builtin:noise").map(|image| image.with_tiles(Vec2::ZERO));
    let mut encoder = stage.timer.device.create_command_encoder(&Default::default());
    stage.draw(&mut encoder, &Background::Unknown, |painter| {
        noise.iter().for_each(|noise| painter.fill(Rect::from_size(SIZE.as_vec2()), noise));
    })?;
    stage.timer.queue.submit([encoder.finish()]);
    Ok(std::mem::replace(&mut stage.screen, stage.timer.screen(SIZE)))
}

/// Cards that fill the screen and all differ, each with an outline and a shadow. Their colours go by `seed`.
fn cards(painter: &mut Painter, seed: u32) {
    let look = Look::from(Outline::new().width(3.0)).with(Shadow::new());
    for index in 0..CARDS {
        let corner = vec2((index % 20) as f32 * 96.0, (index / 20) as f32 * 54.0);
        let card = Rect::new(corner + 8.0, corner + vec2(88.0, 46.0));
        painter.scoped(|painter| {
            painter.look(&look, card, &Resources::default());
            painter.fill(RoundedRect::new(card, 8.0), Color::hex(seed * CARDS + index));
        });
    }
}
