//! What curves, gradients and tracks share: keys in order of time.

use crate::{
    Curve,
    describe::{Describe, InvalidValue},
};

/// Something that stands at a time.
pub trait Keyed {
    /// Seconds, or a share from 0 to 1.
    fn time(&self) -> f32;
}

impl Keyed for f32 {
    fn time(&self) -> f32 {
        *self
    }
}

impl<T> Keyed for (f32, T) {
    fn time(&self) -> f32 {
        self.0
    }
}

/// The keys on either side of a time. Before the first key and from the last, both are that key.
#[derive(Debug)]
pub struct Span<'a, K> {
    /// The last key at or before the time.
    pub from: &'a K,
    /// The key after it.
    pub to: &'a K,
}

impl<'a, K: Keyed> Span<'a, K> {
    /// Finds the span among keys that are in order of time. With no keys there is none.
    #[inline]
    pub fn around(keys: &'a [K], time: f32) -> Option<Self> {
        let [from, to] = Self::indices_around(keys, time)?;
        Some(Self { from: keys.get(from)?, to: keys.get(to)? })
    }

    /// The indices of the keys that [`around`](Self::around) finds, for values that are kept apart from their times.
    #[inline]
    pub fn indices_around(keys: &[K], time: f32) -> Option<[usize; 2]> {
        let passed = keys_passed(keys, time);
        Some([passed.saturating_sub(1), passed.min(keys.len().checked_sub(1)?)])
    }

    /// How far a time has come from the first key at 0 to the second at 1. Beyond the keys it is 0.
    #[inline]
    pub fn progress(&self, time: f32) -> f32 {
        let duration = self.to.time() - self.from.time();
        if duration > 0.0 { (time - self.from.time()) / duration } else { 0.0 }
    }
}

#[inline]
pub(crate) fn keys_passed(keys: &[impl Keyed], time: f32) -> usize {
    keys.partition_point(|key| key.time() <= time)
}

/// Checks that there are keys, and few enough to look through for each particle.
#[doc(hidden)]
pub fn check_key_count(count: usize) -> Result<(), InvalidValue> {
    if (1..=Curve::MAX_KEYS).contains(&count) {
        return Ok(());
    }
    let allowed = format_args!("a list of 1 to {} keys", Curve::MAX_KEYS);
    Err(InvalidValue::new(format_args!("a list of {count} keys"), allowed))
}

pub(crate) fn check_key_times(keys: &[impl Keyed]) -> Result<(), InvalidValue> {
    keys.iter().try_for_each(|key| key.time().validate())?;
    match keys.array_windows().find(|[before, after]| after.time() < before.time()) {
        Some([before, after]) => {
            let found = format_args!("a list with time {} after time {}", after.time(), before.time());
            Err(InvalidValue::new(found, "in order of time"))
        }
        None => Ok(()),
    }
}
