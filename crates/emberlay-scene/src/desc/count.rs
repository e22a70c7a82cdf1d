//! A number in a text.

use std::borrow::Cow;

use emberlay_base::describe::Describe;

use super::TextDesc;

/// A number that takes the place of `{}` in a text, and that a track can count. In files the value alone will do.
#[derive(Clone, Debug, PartialEq, Describe)]
#[describe(name = "Count")]
#[non_exhaustive]
pub struct CountDesc {
    /// The number that shows when `progress` is 1.
    #[describe(short, range = -1e15..=1e15)]
    pub value: f64,
    /// The number that shows when `progress` is 0.
    #[describe(range = -1e15..=1e15)]
    pub from: f64,
    /// How far the count has come. A track on this counts to a value that only the game knows.
    #[describe(default = 1.0, range = 0..=1)]
    pub progress: f32,
    /// How many digits follow the point.
    #[describe(range = 0..=9)]
    pub decimals: u32,
    /// Stands between thousands.
    pub separator: String,
    /// Stands before the decimals.
    #[describe(default = ".".to_owned())]
    pub point: String,
}

impl CountDesc {
    /// The most digits of a count, with its sign and its decimals.
    const MAX_DIGITS: usize = 26;

    fn to_text(&self) -> String {
        let number = self.from + (self.value - self.from) * f64::from(self.progress);
        let digits = format!("{:.*}", self.decimals as usize, number.abs());
        let (whole, decimals) = digits.split_once('.').map_or((&*digits, None), |(whole, rest)| (whole, Some(rest)));
        let is_negative = number < 0.0 && digits.contains(|digit| ('1'..='9').contains(&digit));
        let mut text = String::from(if is_negative { "-" } else { "" });
        for (place, digit) in whole.char_indices() {
            if place > 0 && (whole.len() - place) % 3 == 0 {
                text += &self.separator;
            }
            text.push(digit);
        }
        text.extend(decimals.into_iter().flat_map(|decimals| [&self.point, decimals]));
        text
    }
}

impl TextDesc {
    /// The content with the number in the place of its first `{}`. An empty content is the number alone.
    pub fn shown(&self) -> Cow<'_, str> {
        match &self.number {
            Some(count) if self.content.is_empty() => count.to_text().into(),
            Some(count) => self.content.replacen("{}", &count.to_text(), 1).into(),
            None => Cow::Borrowed(&self.content),
        }
    }

    /// The most bytes that [`shown`](Self::shown) has.
    pub(crate) fn shown_length(&self) -> usize {
        let longest = |count: &CountDesc| CountDesc::MAX_DIGITS * (1 + count.separator.len()) + count.point.len();
        self.content.len() + self.number.as_deref().map_or(0, longest)
    }
}
