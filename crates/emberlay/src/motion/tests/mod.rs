//! Motions on a small cast. Expected values come from formulas.

mod errors;
mod events;
mod random;
mod states;
mod tracks;

use super::*;
use crate::{
    Color, Sides,
    describe::{Describe, FieldPath, InvalidValue},
    effect::NodeKey,
    glam::Vec2,
    look::Filter,
};

/// Frame rates that divide no time in the tests evenly, and one that divides most.
const RATES: [f64; 5] = [1.7, 7.0, 29.97, 60.0, 240.0];

#[derive(Clone, Debug, PartialEq, Describe)]
struct Actor {
    /// By this tracks find it.
    name: String,
    /// Any number.
    x: f32,
    /// A vector.
    pos: Vec2,
    /// A number with a range.
    #[describe(default = 1.0, range = 0..=1)]
    opacity: f32,
    /// A colour.
    color: Color,
    /// A number that may be left out.
    cutoff: Option<f32>,
    /// An integer.
    frame: u32,
    /// A flag.
    hidden: bool,
    /// A text.
    label: String,
    /// A variant with no fields.
    blend: crate::Blend,
    /// Four numbers.
    padding: Sides,
    /// Variants with fields.
    #[describe(default = vec![Filter::Blur(1.0)])]
    filters: Vec<Filter>,
}

/// The first actor holds the others.
struct Troupe(Vec<Actor>);

impl NodeTree for Troupe {
    fn children(&self, node: NodeKey) -> Vec<NodeKey> {
        (1..self.0.len() as u64).map(NodeKey).filter(|_| node.0 == 0).collect()
    }

    fn name(&self, node: NodeKey) -> &str {
        &self.0[node.0 as usize].name
    }
}

impl Cast for Troupe {
    fn description(&mut self, node: NodeKey, _: &mut FieldPath) -> Result<&dyn Describe, InvalidValue> {
        Ok(&self.0[node.0 as usize])
    }
}

struct Stage {
    troupe: Troupe,
    player: MotionPlayer,
    /// All events and cues so far, in words.
    heard: Vec<String>,
}

fn parse(text: &str) -> Motion {
    ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME).from_str(text).unwrap()
}

fn try_stage(text: &str) -> Result<Stage, InvalidValue> {
    let mut troupe = Troupe(["root", "star 1", "star 2", "star 3"].map(|name| Actor::new().name(name)).into());
    let mut player = MotionPlayer::new(&MotionAsset::new(parse(text))?);
    player.bind(&mut troupe, NodeKey(0))?;
    Ok(Stage { troupe, player, heard: Vec::new() })
}

fn stage(text: &str) -> Stage {
    try_stage(text).unwrap()
}

impl Stage {
    fn advance(&mut self, seconds: f64) -> &Actor {
        self.player.advance(seconds);
        self.heard.extend(self.player.events().map(|event| match event {
            MotionEvent::Started(name) => format!("+{name}"),
            MotionEvent::Marker(name) => name.to_string(),
            MotionEvent::Ended(name) => format!("-{name}"),
        }));
        self.heard.extend(self.player.cues().map(|cue| format!("{:?} {} at {:.3}", cue.action, cue.node.0, cue.time)));
        self.show()
    }

    fn show(&mut self) -> &Actor {
        self.player.apply(|change| change.write(&mut self.troupe.0[change.node().0 as usize]));
        &self.troupe.0[0]
    }

    /// Plays up to a time, in frames of this rate and a last short one.
    fn play_to(&mut self, time: f64, rate: f64) -> &Actor {
        while self.player.time() + 1.0 / rate < time {
            self.advance(1.0 / rate);
        }
        self.advance(time - self.player.time())
    }
}

#[track_caller]
fn assert_near(found: f32, wanted: f64) {
    assert!((f64::from(found) - wanted).abs() < 1e-4, "{found} is not {wanted}");
}
