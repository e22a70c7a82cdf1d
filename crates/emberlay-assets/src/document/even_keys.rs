//! Curves and gradients that are written as their values alone, such as `size_over_life: [1, 0]`.
//!
//! Serde cannot tell that list from the range `(1, 0)`, so the times are put into the text before it is parsed.

use super::outline::Item;

/// The ends of the paths of the fields that are there to change along something.
const CURVES: [&str; 8] = [
    "size_over_life",
    "size_by_speed.size",
    "spin_by_speed.spin",
    "trail.width",
    "line.width",
    "line.taper",
    "sheet.progress",
    "alphas",
];
const GRADIENTS: [&str; 8] = [
    "color_over_life",
    "color_by_speed.color",
    "trail.color",
    "line.color",
    "line.gradient",
    "colors",
    "random",
    "gradient.stops",
];

/// What to put into a text, and at which bytes, in order.
pub(super) struct EvenKeys(Vec<(usize, String)>);

impl EvenKeys {
    pub fn of(outline: &Item) -> Self {
        let mut insertions = Vec::new();
        outline.visit(&mut |path, item| {
            let (Some(_), [_, _, ..]) = (item.key, &item.children[..]) else { return };
            let is_color =
                |value: &Item| value.word.starts_with('"') || value.numbers().is_some_and(|all| all.len() > 2);
            let field = if let [field @ .., "x" | "y" | "z"] = path { field } else { path };
            let is_among = |fields: &[&str]| fields.iter().any(|end| ends_with(field, end));
            let is_plain_list = item.bracket == "["
                && ((is_among(&CURVES) && item.numbers().is_some())
                    || (is_among(&GRADIENTS) && item.children.iter().all(is_color)));
            for (index, value) in item.children.iter().enumerate().filter(|_| is_plain_list) {
                let time = index as f32 / (item.children.len() - 1) as f32;
                insertions.extend([(value.span.start, format!("({time},")), (value.span.end, ")".into())]);
            }
        });
        insertions.sort_by_key(|(at, _)| *at);
        Self(insertions)
    }

    /// The text with a time beside each value.
    pub fn apply(&self, text: &str) -> String {
        let (mut keyed, mut done) = (String::with_capacity(text.len()), 0);
        for (at, insertion) in &self.0 {
            keyed.extend([&text[done..*at], insertion]);
            done = *at;
        }
        keyed + &text[done..]
    }

    /// Where a byte of that text lies in the one that was written.
    pub fn written_offset(&self, mut offset: usize) -> usize {
        for (at, insertion) in &self.0 {
            if offset > *at {
                offset = offset.saturating_sub(insertion.len()).max(*at);
            }
        }
        offset
    }
}

fn ends_with(path: &[&str], end: &str) -> bool {
    let mut steps = path.iter().rev();
    end.rsplit('.').all(|step| steps.next() == Some(&step))
}
