//! The wgpu renderer against its floor: the plainest way to draw the same on the same GPU, at 1080p.

mod floor;
mod looks;
mod scenes;
mod timer;
mod upload;

use anyhow::{Result, ensure};
use emberlay::DrawList;
use emberlay_wgpu::{Frame, Renderer, wgpu};

use self::{
    floor::Floor,
    scenes::{Content, Cover},
    timer::{FORMAT, Timer},
};
use super::{Report, Target};

/// The mean difference, in levels of 255, up to which the floor counts as having drawn our picture.
const SAME_PICTURE: f64 = 1.5;

struct Bench {
    timer: Timer,
    renderer: Renderer,
}

pub fn looks(report: &mut Report) -> Result<()> {
    Bench::new()?.map_or(Ok(()), |bench| looks::run(&bench.timer, report))
}

pub fn run(report: &mut Report) -> Result<()> {
    let Some(mut bench) = Bench::new()? else { return Ok(()) };
    bench.sprites(report)?;
    bench.triangles(report)?;
    bench.masks(report)?;
    bench.rare_feature(report)?;
    upload::run(&bench.timer, &mut bench.renderer, report)
}

impl Bench {
    fn new() -> Result<Option<Self>> {
        let timer = Timer::new()?;
        if timer.is_none() {
            println!("  skipped: there is no adapter, or a GPU without timestamp queries");
        }
        Ok(timer.map(|timer| Self { renderer: Renderer::new(&timer.device, &timer.queue), timer }))
    }

    /// A software adapter gets a tenth of the work.
    fn scaled(&self, count: u32) -> u32 {
        if self.timer.is_hardware() { count } else { count / 10 }
    }

    fn sprites(&mut self, report: &mut Report) -> Result<()> {
        let contents = [
            ("dots", Content::dots(self.scaled(100_000))?),
            ("sprites", Content::sprites(self.scaled(2000))?),
            ("images", Content::images(self.scaled(10))?),
        ];
        let mut worst = 0.0_f64;
        let mut worst_unclipped = 0.0_f64;
        for (name, mut content) in contents {
            for (suffix, cover) in [("", Cover::Nothing), ("_rounded", Cover::Rounded), ("_masked", Cover::image()?)] {
                let list = content.painted(|painter| cover.apply(painter));
                let floor = Floor::of_sprites(&self.timer, &content.painted(|_| ()), &cover)?;
                let ratio = self.against_floor(&format!("{name}{suffix}"), &list, &floor, report)?;
                self.check_pictures(&list, &floor)?;
                worst = worst.max(ratio);
                if matches!(cover, Cover::Nothing) {
                    worst_unclipped = worst_unclipped.max(ratio);
                }
            }
        }
        // List's floor has no clips, and the effects' dot for every image.
        let list = super::list::painted()?;
        let floor = Floor::of_sprites(&self.timer, &list, &Cover::Nothing)?;
        worst = worst.max(self.against_floor("list", &list, &floor, report)?);
        let [limit, unclipped_limit] = if self.timer.is_hardware() { [1.5, 1.2] } else { [2.5, 2.5] };
        report.target("gpu_times_floor", worst, Target::AtMost(limit));
        report.target("gpu_times_floor_unclipped", worst_unclipped, Target::AtMost(unclipped_limit));
        Ok(())
    }

    fn triangles(&mut self, report: &mut Report) -> Result<()> {
        let cubes = Content::cubes(self.scaled(5000))?;
        let trails = Content::trails(self.scaled(20_000))?;
        let mut times_floor = |name, mut content: Content| {
            let list = content.painted(|_| ());
            let floor = Floor::of_triangles(&self.timer, &list)?;
            self.check_pictures(&list, &floor)?;
            self.against_floor(name, &list, &floor, report)
        };
        times_floor("cubes", cubes)?;
        let ratio = times_floor("trails", trails)?;
        report.target("gpu_trails_vs_indexed", ratio, Target::AtMost(1.5));
        Ok(())
    }

    fn masks(&mut self, report: &mut Report) -> Result<()> {
        let mut dots = Content::dots(self.scaled(100_000))?;
        let lists = [
            dots.painted(|_| ()),
            dots.painted(scenes::three_soft_clips),
            dots.painted(scenes::three_kinds_of_mask),
            Content::dots(self.scaled(1_000_000))?.painted(|_| ()),
        ];
        let [plain, clipped, masked, million] = self.time_lists(&lists)?;
        report.target("gpu_three_soft_masks_vs_none", clipped / plain, Target::AtMost(1.3));
        report.figure("gpu_rounded_gradient_ellipse_vs_none", masked / plain, "times");
        report.figure("gpu_ten_times_the_dots_ms", million, "ms");
        Ok(())
    }

    /// What a small draw with a costly feature does to the particles beside it.
    fn rare_feature(&mut self, report: &mut Report) -> Result<()> {
        let mut dots = Content::dots(self.scaled(100_000))?;
        let lists = [dots.painted(|_| ()), dots.painted(scenes::icon_with_a_cutoff)];
        let [alone, beside] = self.time_lists(&lists)?;
        report.target("gpu_beside_a_rare_feature_vs_alone", beside / alone, Target::AtMost(1.05));
        Ok(())
    }

    fn against_floor(&mut self, name: &str, list: &DrawList, floor: &Floor, report: &mut Report) -> Result<f64> {
        let frame = self.prepared(list)?;
        let [ours, plain] = self.timer.medians(list.size(), [&|pass| frame.paint(pass), &|pass| floor.paint(pass)])?;
        report.figure(
            format!("gpu_{name}_times_floor"),
            ours / plain,
            &format!("times: {ours:.3} against {plain:.3} ms"),
        );
        Ok(ours / plain)
    }

    fn time_lists<const N: usize>(&mut self, lists: &[DrawList; N]) -> Result<[f64; N]> {
        let frames = lists.iter().map(|list| self.prepared(list)).collect::<Result<Vec<_>>>()?;
        let painters: [_; N] = std::array::from_fn(|index| {
            let frame = &frames[index];
            move |pass: &mut wgpu::RenderPass| frame.paint(pass)
        });
        self.timer.medians(lists[0].size(), painters.each_ref().map(|paint| paint as _))
    }

    /// A floor that drew something else would be no measure.
    fn check_pictures(&mut self, list: &DrawList, floor: &Floor) -> Result<()> {
        let frame = self.prepared(list)?;
        let ours = self.timer.picture(list.size(), &|pass| frame.paint(pass))?;
        let theirs = self.timer.picture(list.size(), &|pass| floor.paint(pass))?;
        let sum = |levels: &mut dyn Iterator<Item = u8>| levels.map(f64::from).sum::<f64>() / ours.len() as f64;
        let difference = sum(&mut ours.iter().zip(&theirs).map(|(a, b)| a.abs_diff(*b)));
        let brightness = sum(&mut ours.iter().copied());
        ensure!(
            difference < SAME_PICTURE.min(brightness / 4.0),
            "the floor's picture is {difference:.2} levels from ours"
        );
        Ok(())
    }

    fn prepared(&mut self, list: &DrawList) -> Result<Frame> {
        let mut frame = Frame::default();
        let mut encoder = self.timer.device.create_command_encoder(&Default::default());
        self.renderer.prepare(&mut encoder, list, emberlay_wgpu::Target::new(FORMAT), &mut frame)?;
        self.timer.queue.submit([encoder.finish()]);
        Ok(frame)
    }
}
