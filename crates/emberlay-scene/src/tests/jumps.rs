//! Nothing is emitted along a way that keyframes skip.

use super::*;

/// How many particles a node leaves by distance in a second and a half, and whether any lies from y = 40 to 60.
fn dust(node: &str, frames_a_second: u32) -> (usize, bool) {
    let mut scene = scene(&node.replace("DUST", r#"effect: "dust.effect.ron""#));
    for _ in 0..frames_a_second * 3 / 2 {
        scene.update(1.0 / frames_a_second as f32);
    }
    let list = scene.painted();
    (scene.particle_count(), (40..60).any(|y| (0..200).any(|x| alpha(&list, x, y) > 0.0)))
}

#[test]
fn a_jump_emits_nothing_and_the_way_before_and_after_it_all_that_it_should() {
    let step = "keys: [(0, (10, 10)), (0.7, (90, 90))], ease: Step";
    for (node, travelled) in [
        (format!("(DUST, animate: (pos: ({step}, play: Once)))"), 0),
        (format!("(DUST, animate: (pos: ({step}, play: PingPong), delay: 0.013))"), 0),
        (format!("(animate: (pos: ({step}, play: Once)), children: [(children: [(DUST)])])"), 0),
        (format!("(layout: (flow: Column), children: [(animate: (size: ({step}, play: Once))), (DUST)])"), 0),
        ("(pos: (50, 50), animate: (rotation: (keys: [(0, 0), (1, 180)], ease: Step, play: Once)), children: [(pos: (0, -40), DUST)])".into(), 0),
        ("(DUST, animate: (pos: (keys: [(0, (0, 10)), (0.51, (51, 10)), (0.51, (0, 90)), (1, (49, 90))])))".into(), 150),
        (
            r#"(name: "rail", line: (points: [(0, 10), (100, 10)])),
               (DUST, ride: "rail", animate: (along: (keys: [(0, 0), (1, 1)])))"#
                .into(),
            150,
        ),
    ] {
        for frames_a_second in [30, 60, 144] {
            let (count, is_on_the_way) = dust(&node, frames_a_second);
            assert!(count.abs_diff(travelled) <= 1 && !is_on_the_way, "{count} at {frames_a_second} fps: {node}");
        }
    }
}

#[test]
fn a_quick_move_is_no_jump() {
    let node = "(DUST, animate: (pos: (keys: [(0.5, (10, 10)), (0.501, (10, 90))], play: Once)))";
    let (count, is_on_the_way) = dust(node, 60);
    assert!(count.abs_diff(80) <= 1 && is_on_the_way, "{count}");
}

#[test]
fn trails_and_ribbons_end_at_a_jump_and_start_again_after_it() {
    for effect in [r#"(preset: "touch-trail", scale: 0.3)"#, r#""comet.effect.ron""#] {
        let keys = "[(0, (0, 15)), (0.5, (100, 15)), (0.5, (0, 85)), (1, (100, 85))]";
        let list = scene(&format!("(effect: {effect}, animate: (pos: (keys: {keys})))")).play_frames(42);
        let [before, between, after] = [(90, 15), (50, 50), (22, 85)].map(|(x, y)| rgb(&list, x, y) != [0; 3]);
        assert!(before && !between && after, "{effect}: {before} {between} {after}");
    }
}
