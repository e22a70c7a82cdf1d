//! What hosts ask of a line from frame to frame.

use super::*;
use crate::line::LineSlot;

fn short() -> LineDesc {
    LineDesc::new([(0.0, 0.0), (10.0, 0.0)])
}

#[test]
fn a_slot_reports_each_run_of_failures_once_and_is_empty_meanwhile() {
    let mut slot = LineSlot::default();
    let frames = [-1.0, -2.0, 3.0, -1.0].map(|width| {
        let updated = slot.update(|_| Line::new(short().with_width(width), &Resources::default()));
        (updated.is_err(), slot.get().is_some())
    });
    assert_eq!(frames, [(true, false), (false, false), (false, true), (true, false)]);
}

#[test]
fn a_line_is_animated_by_the_scroll_that_counts() {
    let mut desc = short();
    assert!(!line(desc.clone()).is_animated());
    desc.material.scroll = Vec2::X;
    let mut scrolling = line(desc);
    assert!(scrolling.is_animated());
    scrolling.overrides_mut().scroll = Some(Vec2::ZERO);
    assert!(!scrolling.is_animated());
}
