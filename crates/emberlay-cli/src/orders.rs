//! The options that tell a scene's timelines what a game would.

use emberlay_headless::motion::{Order, Script};

use crate::render::{MAX_SECONDS, number_in};

type TimedOrder = (f64, Order);

#[derive(clap::Args)]
#[command(next_help_heading = "Timelines (each may be repeated, and acts at time 0 unless @SECONDS follows)")]
pub struct Orders {
    /// Sets a flag to true or false, or a value to a number
    #[arg(long = "set", value_name = "NAME=VALUE[@SECONDS]", value_parser = timed(parse_setting))]
    settings: Vec<TimedOrder>,
    /// Plays a timeline from its start
    #[arg(long = "state", value_name = "NAME[@SECONDS]", value_parser = timed(|name| Ok(Order::Play(name.into()))))]
    states: Vec<TimedOrder>,
    /// Gives a trigger
    #[arg(long = "trigger", value_name = "NAME[@SECONDS]", value_parser = timed(|name| Ok(Order::Trigger(name.into()))))]
    triggers: Vec<TimedOrder>,
}

impl Orders {
    /// At one time, flags and values come first, so that the transitions which a trigger opens can test them.
    pub fn script(&self) -> Script {
        Script::new([&self.settings, &self.states, &self.triggers].into_iter().flatten().cloned())
    }

    /// Whether the scene plays something else than it would by itself, so that its `still` and `duration` may not suit.
    pub fn change_course(&self) -> bool {
        !self.states.is_empty() || !self.triggers.is_empty() || self.settings.iter().any(|(time, _)| *time > 0.0)
    }
}

fn timed(parse: fn(&str) -> Result<Order, String>) -> impl Fn(&str) -> Result<TimedOrder, String> + Clone {
    move |text| {
        let (order, time) = text.rsplit_once('@').unwrap_or((text, "0"));
        let time = number_in(0.0, MAX_SECONDS)(time).map_err(|problem| format!("after the @ {problem}"))?;
        Ok((time, parse(order)?))
    }
}

fn parse_setting(text: &str) -> Result<Order, String> {
    let order = text.rsplit_once('=').and_then(|(name, value)| match value.parse() {
        Ok(flag) => Some(Order::Flag(name.into(), flag)),
        Err(_) => Some(Order::Value(name.into(), value.parse().ok().filter(|value: &f32| value.is_finite())?)),
    });
    order.ok_or_else(|| "it must be like hover=true or rarity=3".into())
}
