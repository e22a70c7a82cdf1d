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
    /// The content and the spans as one string, with the number in its places.
    pub fn shown(&self) -> Cow<'_, str> {
        let mut parts = self.shown_parts();
        let content = parts.next().unwrap_or_default();
        parts.fold(content, |all, part| all + part)
    }

    /// What the content shows, and then each span. A text with neither content nor spans is the number alone.
    pub(crate) fn shown_parts(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let content = (&self.content, !self.content.is_empty() || self.spans.is_empty());
        let spans = self.spans.iter().map(|span| (&span.content, span.number));
        [content].into_iter().chain(spans).map(|(part, takes_number)| {
            match self.number.as_ref().filter(|_| takes_number) {
                Some(count) if part.is_empty() => count.to_text().into(),
                Some(count) => part.replacen("{}", &count.to_text(), 1).into(),
                None => Cow::Borrowed(part.as_str()),
            }
        })
    }

    /// The most bytes that [`shown`](Self::shown) has.
    pub(crate) fn shown_length(&self) -> usize {
        let longest = |count: &CountDesc| CountDesc::MAX_DIGITS * (1 + count.separator.len()) + count.point.len();
        let number = self.number.as_deref().map_or(0, longest);
        let spans = self.spans.iter().map(|span| span.content.len() + if span.number { number } else { 0 });
        self.content.len() + number + spans.sum::<usize>()
    }
}
