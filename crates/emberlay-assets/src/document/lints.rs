//! Text that parses, but seldom means what its writer meant.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use emberlay::Color;

use super::{options, outline::Item};

const ANGLES: [&str; 8] = ["rotation", "orientation", "spin", "angle", "arc", "turn", "tilt", "skew"];
/// The lists of tuples that are not keys from 0 to 1.
const NOT_CURVES: [&str; 8] = ["points", "strips", "shape", "sprites", "parameters", "triangles", "keys", "markers"];
/// How near to a quarter, half or whole turn in radians an angle is taken for one. This catches 3.14.
const RADIANS_TOLERANCE: f64 = 0.005;
/// Earth's gravity as engines with y up write it, in metres, decimetres and centimetres.
const UPWARD_GRAVITIES: [f64; 6] = [-9.8, -9.81, -98.0, -98.1, -980.0, -981.0];
/// A channel up to this may be meant as a glow. A greater one is most likely a byte.
const BRIGHTEST_GLOW: f32 = 4.0;
/// The end of a curve, with room for rounding.
const LATEST_KEY: f64 = 1.01;

/// What is doubtful about the value at the end of this path of fields.
pub(super) fn lint(text: &str, path: &[&str], item: &Item) -> Option<String> {
    let written = &text[item.span.clone()];
    let key = item.key().unwrap_or_default();
    if let Some(number) = item.number() {
        let is_angle = matches!(path, [.., field, "x" | "y" | "z"] | [.., field] if ANGLES.contains(field));
        let is_radians = [FRAC_PI_2, PI, TAU].iter().any(|turn| (number.abs() - turn).abs() < RADIANS_TOLERANCE);
        let is_thousands = matches!(written.as_bytes(), [b'0', b'0'..=b'9', ..])
            && matches!(text.as_bytes()[..item.span.start], [.., b'0'..=b'9', b',']);
        return match key {
            _ if is_angle && is_radians => Some("angles are degrees, not radians: a whole turn is 360".into()),
            _ if is_thousands => Some("a comma starts another number: write numbers as in 10000 and 0.05".into()),
            "gravity" if UPWARD_GRAVITIES.contains(&number) => {
                Some("gravity pulls down, so a negative one pulls up".into())
            }
            _ => None,
        };
    }
    let is_bare_word = item.bracket.is_empty() && written.starts_with(char::is_alphabetic) && !written.contains('"');
    let is_pair = item.bracket == "(" && item.children.len() == 2 && !item.has_fields();
    let numbers = item.numbers();
    let message = match key {
        _ if ["hsl", "hsv", "hsb"].iter().any(|model| item.word.to_ascii_lowercase().starts_with(model)) => {
            "a colour's numbers are red, green and blue, whatever name stands before them"
        }
        "fill" if is_bare_word && written != "None" => "a name is no colour: write one such as \"#ff8000\"",
        "text" if is_bare_word && written != "None" => "text goes in double quotes, and without them is empty",
        "color" | "fill" | "background" if !path.contains(&"custom_data") && is_past_white(written, item) => {
            "channels run from 0 to 1, so this is brighter than white: for bytes write \"#rrggbb\""
        }
        "gravity" if matches!(numbers.as_deref(), Some([0.0, _])) => {
            "a pair is a random range, not a direction: write one number, which pulls down, or use `force`"
        }
        "size_over_life" if is_pair && numbers.is_some() => {
            "a pair in round brackets is a random range: to go from the first to the second, write [1, 0]"
        }
        _ if matches!(path, ["emitters", "size" | "speed" | "spin" | "rate"])
            && item.bracket == "["
            && matches!(numbers.as_deref(), Some([first, last]) if first > last) =>
        {
            "two numbers are a random range here: only a field such as `size_over_life` goes from one to the other"
        }
        "color_over_life" if is_pair && item.children.iter().all(|color| color.word.starts_with('"')) => {
            "a pair in round brackets is a random mix: to go from the first to the second, write [\"#fff\", \"#f00\"]"
        }
        _ if !path.last().is_some_and(|field| NOT_CURVES.contains(field)) && has_late_key(item) => {
            "the times of keys run from 0 to 1, not in seconds or percent, so the last key is never reached"
        }
        _ => return None,
    };
    Some(message.into())
}

fn is_past_white(written: &str, item: &Item) -> bool {
    let is_past = |color: Color| color.r.max(color.g).max(color.b) > BRIGHTEST_GLOW;
    item.numbers().is_some() && options().from_str(written).is_ok_and(is_past)
}

fn has_late_key(item: &Item) -> bool {
    let time = |key: &Item| match &key.children[..] {
        // Three numbers may be a colour.
        [time, _] if key.bracket == "(" && time.key.is_none() => time.number(),
        _ => None,
    };
    item.bracket == "[" && item.children.last().and_then(time).is_some_and(|time| time > LATEST_KEY)
}
