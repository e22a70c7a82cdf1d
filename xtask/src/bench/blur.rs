//! Blur: a picture of 1080p on one thread, against vello_cpu.
//!
//! Each side records the frame and renders it over black, and the two pictures are compared.

use anyhow::{Result, ensure};
use emberlay::{Color, ColorSpace, DrawList, Look, Painter, Pixmap, Rect, Resources, Viewport, look::Filter};
use vello_cpu::{
    RenderContext,
    color::AlphaColor,
    filter_effects::{self, FilterFunction},
    kurbo,
};

use super::{
    Report, Target,
    fill::{HEIGHT, Vello, WIDTH, mean_difference},
    interleaved_on_this_thread,
};

const DEVIATIONS: [f32; 5] = [2.0, 4.0, 8.0, 32.0, 128.0];
const STRIPE: f32 = 60.0;

/// Stripes that fill the screen. Their colours go by `seed`, so that no picture can be kept.
fn stripes(seed: u8) -> impl Iterator<Item = (Rect, [u8; 4])> {
    (0..32).map(move |index: u8| {
        (Rect::xywh(f32::from(index) * STRIPE, 0.0, STRIPE, HEIGHT.into()), [8 * index, 255 * (index % 2), seed, 255])
    })
}

pub fn run(report: &mut Report) -> Result<()> {
    let mut list = DrawList::default();
    let mut renderer = emberlay_cpu::Renderer::new().single_threaded();
    let mut pixmap = Pixmap::default();
    let mut vello = Vello::new();
    let mut worst = f64::INFINITY;
    for deviation in DEVIATIONS {
        let mut ours = |seed: u8| {
            paint(&mut Painter::new(&mut list, Viewport::new(WIDTH.into(), HEIGHT.into())), deviation, seed);
            renderer.render(&list, Color::BLACK, ColorSpace::Gamma, &mut pixmap).expect("1080p is allowed");
        };
        let mut theirs = |seed: u8| vello.frame(|context| record(context, deviation, seed));
        let mut seeds = (1..=u8::MAX).cycle();
        let [our_time, vello_time] =
            interleaved_on_this_thread([&mut || ours(seeds.next().unwrap_or(1)), &mut || theirs(1)]);
        ours(0);
        theirs(0);
        let difference = mean_difference(&pixmap, &vello);
        ensure!(difference < 4.0, "the two pictures differ by {difference:.1} levels on average");
        let times = format!("times as fast: {:.1} against {:.1} ms", our_time * 1e3, vello_time * 1e3);
        report.figure(format!("blur_{deviation}_vs_vello_cpu"), vello_time / our_time, &times);
        worst = worst.min(vello_time / our_time);
    }
    report.target("blur_vs_vello_cpu", worst, Target::AtLeast(1.0));
    Ok(())
}

fn paint(painter: &mut Painter, deviation: f32, seed: u8) {
    let screen = Rect::from_size(painter.viewport().size.as_vec2());
    painter.look(&Look::from(Filter::Blur(deviation)), screen, &Resources::default());
    stripes(seed).for_each(|(rect, color)| painter.fill(rect, Color::from_rgba8(color)));
}

fn record(context: &mut RenderContext, deviation: f32, seed: u8) {
    context.push_filter_layer(filter_effects::Filter::from_function(FilterFunction::Blur { radius: deviation }));
    for (Rect { min, max }, [r, g, b, a]) in stripes(seed) {
        context.set_paint(AlphaColor::from_rgba8(r, g, b, a));
        context.fill_rect(&kurbo::Rect::new(min.x.into(), min.y.into(), max.x.into(), max.y.into()));
    }
    context.pop_layer();
}
