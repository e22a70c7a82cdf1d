//! `emberlay render`.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use emberlay::{Color, ColorSpace, DrawList, Image};
use emberlay_assets::Note;
use emberlay_headless::{
    backend::{Backend, BackendChoice},
    blank,
    input::{Opener, UnityOptions},
    motion::{Ending, Script},
    output::{DEFAULT_GIF_FPS, DEFAULT_SECONDS, FrameSequence, Output, StagedFiles, check_distinct, check_writable},
};
use emberlay_scene::Scene;
use glam::UVec2;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::{messages, orders::Orders};

// The limits keep a slip of the finger from filling the memory or the disk, or from running for days.
const MAX_SIDE: u32 = Image::MAX_SIDE;
const MAX_PIXELS: u64 = 8192 * 8192;
const MAX_FRAMES: u32 = 36_000;
pub const MAX_SECONDS: f64 = 3600.0;
/// Viewers slow down a GIF whose frames are shorter than two hundredths of a second.
const MAX_GIF_FPS: f64 = 50.0;
/// Browsers slow down an APNG whose frames last a hundredth of a second or less.
const TOO_FAST_APNG_FPS: f64 = 100.0;
const DEFAULT_FPS: f64 = 30.0;

const EXAMPLES: &str = "\
Examples:
  emberlay render menu.scene.ron -o menu.png --time 1.5 --size 1920x1080
  emberlay render sparks.effect.ron -o sparks.gif --duration 2
  emberlay render Fire.prefab -o fire.apng --background '#0000'
  emberlay render menu.scene.ron -o frames/menu_%04d.png --fps 60
  emberlay render preset:card-reveal -o card.gif --set rarity=3 --trigger close@4";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A .scene.ron or .effect.ron file, Unity's .prefab, .unity or .unitypackage, or preset:NAME for a ready one
    input: PathBuf,
    /// A .png, .gif or .apng file, numbered frames as in frame_%04d.png, or a folder/ for them
    #[arg(short, long, value_name = "OUT", value_parser = Output::parse)]
    output: Output,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    unity: UnityOptions,
}

impl Args {
    pub fn run(self) -> Result<()> {
        self.options.render(Opener::new(&self.unity).open(&self.input)?, Some(&self.input), &self.output)
    }
}

#[derive(clap::Args)]
pub struct Options {
    /// The time of the picture or of the first frame [default: the scene's]
    #[arg(long, value_name = "SECONDS", value_parser = number_in(0.0, MAX_SECONDS), allow_negative_numbers = true)]
    time: Option<f64>,
    /// The length of the animation; it makes a .png animated [default: the scene's, or until its timelines end, or 3]
    #[arg(long, value_name = "SECONDS", value_parser = number_in(0.001, MAX_SECONDS), allow_negative_numbers = true)]
    duration: Option<f64>,
    /// Frames a second [default: 25 for a GIF, otherwise 30]
    #[arg(long, value_name = "N", value_parser = number_in(0.1, 240.0), allow_negative_numbers = true)]
    fps: Option<f64>,
    /// The output's size in pixels [default: the scene's]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<UVec2>,
    /// Output pixels for each device-independent pixel; without --size it enlarges the output
    #[arg(long, value_name = "RATIO", value_parser = number_in(0.1, 16.0), default_value = "1")]
    pixel_ratio: f64,
    /// Chooses other random numbers
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    /// Replaces the scene's background, as in '#202838', or '#0000' for none
    #[arg(long, value_name = "COLOR")]
    background: Option<Color>,
    /// Where colours are blended [default: the scene's]
    #[arg(long, value_name = "SPACE")]
    color_space: Option<Space>,
    /// The renderer
    #[arg(long, value_enum, default_value_t)]
    backend: BackendChoice,
    /// Writes counts for the last frame to this file, as JSON; - is standard output
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
    #[command(flatten)]
    orders: Orders,
}

/// The seconds of the scene that are drawn.
#[derive(Clone, Copy)]
struct Span {
    /// The time of a single picture, unless `--time` gives it.
    still: f64,
    /// The same for an animation's first frame.
    start: f64,
    /// 0 for a single picture.
    seconds: f64,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Space {
    Gamma,
    Linear,
}

impl Options {
    pub fn render(&self, mut scene: Scene, input: Option<&Path>, output: &Output) -> Result<()> {
        Note::summarize(scene.loader().notes()).iter().for_each(messages::warning);
        let background = self.background.unwrap_or(scene.background());
        let space = match self.color_space {
            Some(Space::Gamma) => ColorSpace::Gamma,
            Some(Space::Linear) => ColorSpace::Linear,
            None => scene.color_space(),
        };
        let mut script = self.orders.script();
        script.check(&mut scene)?;
        let mut span = self.span(&mut scene, &mut script, output);
        // Only the scene's own still is moved or explained, not another time or state.
        let is_own_course = self.time.is_none() && !self.orders.change_course();
        let mut blank_input = input.filter(|input| is_own_course && blank::needs_reason(input));
        if span.seconds == 0.0 && self.time.is_none() && script.orders().is_empty() {
            span.still = blank::still_time(&mut scene);
        }
        let animation = self.animation(&scene, span.seconds, output, background)?;
        let start = self.time.unwrap_or(if animation.frames == 1 { span.still } else { span.start });
        ensure!(start <= MAX_SECONDS, "the scene starts at {start} seconds, but the limit is {MAX_SECONDS}");
        [output.path(0)].iter().chain(&self.stats).try_for_each(|path| check_writable(path))?;
        let files = if matches!(output, Output::Frames { .. }) { animation.frames } else { 1 };
        check_distinct(
            (0..files).map(|frame| output.path(frame)).chain(self.stats.clone()),
            &scene.loader().files_read(),
        )?;
        let mut backend = Backend::new(self.backend, animation.size, scene.loader().shaders())?;

        scene.resize(animation.size, self.pixel_ratio as f32);
        scene.set_seed(self.seed);
        let progress = progress_bar(animation.frames)?;
        let mut list = DrawList::default();
        let mut staged = StagedFiles::new()?;
        let mut until_next = start;
        output.write(&animation, &mut staged, || {
            script.play(&mut scene, std::mem::replace(&mut until_next, animation.fps.recip()), Scene::fast_forward);
            scene.paint(&mut list);
            scene.check_budget()?;
            let pixels = backend.render(&list, background, space)?;
            blank_input = blank_input.filter(|_| blank::is_flat(&pixels));
            progress.inc(1);
            anyhow::Ok(pixels)
        })?;
        if let Some(path) = &self.stats {
            let cost = backend.cost();
            let stats = serde_json::json!({
                "backend": backend.name(),
                "emitters": scene.emitter_count(),
                "particles": scene.particle_count(),
                "draw_calls": cost.draw_calls,
                "passes": cost.passes,
                "uploaded_bytes": cost.uploaded_bytes,
            });
            writeln!(staged, "{stats:#}")?;
            staged.end_file(path)?;
        }
        blank_input.and_then(|input| blank::explain(&mut scene, input)).inspect(|note| messages::warning(note));
        let later = output.later_frames(animation.frames..MAX_FRAMES);
        staged.remove(later.ours, &scene.loader().files_read());
        staged.commit()?;
        if let Some(other) = later.others.first() {
            let name = other.display();
            messages::warning(format_args!("{name} is named as a later frame, but is kept: no render made it as one"));
        }
        Ok(())
    }

    /// What the options leave open comes from the scene's fields, or else from how its timelines end.
    fn span(&self, scene: &mut Scene, script: &mut Script, output: &Output) -> Span {
        let start = f64::from(scene.start_time());
        let mut span = Span {
            still: scene.still_time().into(),
            start,
            seconds: self.duration.unwrap_or(scene.duration().unwrap_or(DEFAULT_SECONDS).into()),
        };
        let is_redirected = self.orders.change_course();
        if self.duration.is_none() && matches!(output, Output::Png(_)) {
            span.seconds = 0.0;
            if self.time.is_none() && (is_redirected || !scene.has_still_time()) {
                span.still = Ending::find(scene, script).map_or(span.still, |ending| ending.still);
            }
        } else if self.duration.is_none() && (is_redirected || scene.duration().is_none()) {
            let end = Ending::find(scene, script).and_then(|ending| ending.end);
            let rest = end.map(|end| end - self.time.unwrap_or(start)).filter(|&rest| rest > 0.0);
            let past_orders = script.last_time().map_or(0.0, |last| last - self.time.unwrap_or(start)).max(0.0);
            span.seconds = rest.unwrap_or(past_orders + span.seconds);
        }
        span
    }

    fn animation(&self, scene: &Scene, seconds: f64, output: &Output, background: Color) -> Result<FrameSequence> {
        let size =
            self.size.unwrap_or((scene.design_size() * self.pixel_ratio as f32).round().as_uvec2().max(UVec2::ONE));
        ensure!(
            size.max_element() <= MAX_SIDE && size.as_u64vec2().element_product() <= MAX_PIXELS,
            "the output would be {}x{}, but the limit is {MAX_SIDE} a side and 8192x8192 in all: give a smaller --size",
            size.x,
            size.y
        );
        let is_gif = matches!(output, Output::Gif(_));
        let fps = self.fps.unwrap_or(if is_gif { DEFAULT_GIF_FPS } else { DEFAULT_FPS });
        // An APNG holds the rate in hundredths.
        let suits_apng = (fps * 100.0).round() < TOO_FAST_APNG_FPS * 100.0;
        let instead = if suits_apng { "write an .apng" } else { "lower --fps, or write numbered frames" };
        ensure!(!is_gif || fps <= MAX_GIF_FPS, "a GIF plays at most {MAX_GIF_FPS} frames a second: {instead}");
        ensure!(seconds <= MAX_SECONDS, "the scene lasts {seconds} seconds, but the limit is {MAX_SECONDS}");
        let frames = (seconds * fps).round().max(1.0) as u32;
        ensure!(
            frames <= MAX_FRAMES,
            "that is {frames} frames, but the limit is {MAX_FRAMES}: lower --duration or --fps"
        );
        ensure!(
            suits_apng || frames == 1 || matches!(output, Output::Frames { .. }),
            "an APNG plays fewer than {TOO_FAST_APNG_FPS} frames a second in browsers: {instead}"
        );
        Ok(FrameSequence { size, frames, fps, opaque: background.a >= 1.0 })
    }
}

/// The bar shows only on a terminal.
fn progress_bar(frames: u32) -> Result<ProgressBar> {
    let bar = if frames > 1 { ProgressBar::new(frames.into()) } else { ProgressBar::hidden() };
    let style = ProgressStyle::with_template("{wide_bar} frame {pos}/{len}, {eta} left")?;
    Ok(bar.with_style(style).with_finish(ProgressFinish::AndClear))
}

pub fn number_in(min: f64, max: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| (min..=max).contains(number));
        number.ok_or_else(|| format!("it must be a number from {min} to {max}"))
    }
}

fn parse_size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or_else(|| format!("it must be like 800x600, with each side from 1 to {MAX_SIDE}"))
}
