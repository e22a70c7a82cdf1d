//! A grid's columns and rows: which of them each child takes, and how long those are that go by their content.

use std::ops::Range;

use super::spacing::total;

/// The columns and the rows that a child covers.
pub(super) type Area = [Range<usize>; 2];

/// Gives each span the first free area after the one before, and counts the tracks, which are at least `least`.
pub(super) fn place(spans: &[[usize; 2]], least: [usize; 2], by_column: bool) -> (Vec<Area>, [usize; 2]) {
    // A line is filled lane by lane: for a grid that goes row by row, lanes are columns and lines are rows.
    let (lanes, lines) = if by_column { (1, 0) } else { (0, 1) };
    let mut counts = least;
    counts[lanes] = spans.iter().map(|span| span[lanes]).fold(least[lanes], usize::max);
    let mut free_from = vec![0; counts[lanes]];
    let mut lane = 0;
    let mut line = 0;
    let mut areas = Vec::with_capacity(spans.len());
    for span in spans {
        loop {
            match free_from.get(lane..lane + span[lanes]).map(|all| all.iter().rposition(|&free| free > line)) {
                Some(None) => break,
                Some(Some(taken)) => lane += taken + 1,
                None => (lane, line) = (0, (line + 1).max(free_from.iter().copied().min().unwrap_or(0))),
            }
        }
        let mut area = [lane..lane + span[lanes], line..line + span[lines]];
        free_from[area[0].clone()].fill(area[1].end);
        lane = area[0].end;
        counts[lines] = counts[lines].max(area[1].end);
        area.rotate_left(lanes);
        areas.push(area);
    }
    (areas, counts)
}

/// The length that a child needs of the tracks that it covers.
pub(super) struct TrackNeed {
    pub tracks: Range<usize>,
    pub least: f64,
    pub wanted: f64,
}

/// Each track gets what its children need at least, and then more of what they want while `room` lasts.
pub(super) fn auto_tracks(mut needs: Vec<TrackNeed>, count: usize, gap: f64, room: f64) -> Vec<f64> {
    // A track has no limit until a child has asked for some of it.
    let (mut lengths, mut limits) = (vec![0.0; count], vec![f64::INFINITY; count]);
    needs.sort_by_key(|need| need.tracks.len());
    for peers in needs.chunk_by(|first, second| first.tracks.len() == second.tracks.len()) {
        lengths = satisfy(peers, |need| need.least, &lengths, &limits, gap);
        let reached = limits
            .iter()
            .zip(&lengths)
            .map(|(&limit, &length)| if limit.is_finite() { limit.max(length) } else { length });
        let wanted = satisfy(peers, |need| need.wanted, &reached.collect::<Vec<_>>(), &limits, gap);
        for track in peers.iter().flat_map(|need| need.tracks.clone()).filter(|&track| wanted[track] > 0.0) {
            limits[track] = wanted[track];
        }
    }
    limits.iter_mut().filter(|limit| limit.is_infinite()).for_each(|limit| *limit = 0.0);
    let free = room - total(lengths.iter().copied(), gap);
    grow(&mut lengths, &limits, free);
    lengths
}

/// The lengths after each child has had its way by itself: within the limits where that is enough, and else beyond them.
fn satisfy(needs: &[TrackNeed], length: fn(&TrackNeed) -> f64, lengths: &[f64], limits: &[f64], gap: f64) -> Vec<f64> {
    let mut after = lengths.to_vec();
    for need in needs {
        let mut own = lengths[need.tracks.clone()].to_vec();
        let missing = length(need) - total(own.iter().copied(), gap);
        let beyond = grow(&mut own, &limits[need.tracks.clone()], missing) / own.len() as f64;
        after[need.tracks.clone()].iter_mut().zip(own).for_each(|(after, own)| *after = after.max(own + beyond));
    }
    after
}

/// Shares `extra` equally among the tracks, each up to its limit, and returns what is left.
fn grow(lengths: &mut [f64], limits: &[f64], extra: f64) -> f64 {
    let mut rooms: Vec<_> =
        limits.iter().zip(&*lengths).map(|(limit, length)| (limit - length).max(0.0)).zip(0..).collect();
    rooms.sort_by(|first, second| first.0.total_cmp(&second.0));
    let mut left = extra.max(0.0);
    for (served, &(room, track)) in rooms.iter().enumerate() {
        let share = room.min(left / (rooms.len() - served) as f64);
        lengths[track] += share;
        left -= share;
    }
    left
}
