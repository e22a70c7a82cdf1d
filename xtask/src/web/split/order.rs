//! Puts like functions side by side, since gzip finds only what repeats within 32 kB.

use std::collections::HashMap;

/// The length of the runs of bytes by which functions are compared.
const RUN: usize = 5;
/// After so many further bytes, a function's likeness to the next counts for half.
const HALF_LIFE: f32 = 8000.0;
/// A run that so many functions have is near at hand in any order.
const COMMON: usize = 400;

/// The indices of the bodies. Each is the one that has most in common with those just before it.
pub fn by_likeness(bodies: &[&[u8]]) -> Vec<usize> {
    let mut holders: HashMap<&[u8], Vec<usize>> = HashMap::new();
    let mut runs = vec![Vec::new(); bodies.len()];
    for (index, body) in bodies.iter().enumerate() {
        for run in body.windows(RUN) {
            let holders = holders.entry(run).or_default();
            if holders.last() != Some(&index) {
                holders.push(index);
                runs[index].push(run);
            }
        }
    }
    let mut likeness = vec![0.0_f32; bodies.len()];
    let (mut order, mut left) = (Vec::new(), Vec::from_iter(0..bodies.len()));
    while let Some(best) = (0..left.len()).max_by(|&a, &b| likeness[left[a]].total_cmp(&likeness[left[b]])) {
        let next = left.remove(best);
        order.push(next);
        let fading = 0.5_f32.powf(bodies[next].len() as f32 / HALF_LIFE);
        likeness.iter_mut().for_each(|likeness| *likeness *= fading);
        for holders in runs[next].iter().map(|run| &holders[run]).filter(|holders| holders.len() < COMMON) {
            // A rare run says more, and so does a larger share of a function.
            let weight = (holders.len() as f32).sqrt().recip();
            holders.iter().for_each(|&other| likeness[other] += weight / (runs[other].len() + RUN) as f32);
        }
    }
    order
}
