//! Seeded random motions, which must not depend on how time is cut into frames.

use fastrand::Rng;

use super::*;

const EASES: [&str; 4] = ["Linear", "BackOut", "SineInOut", "Bezier(0.2, 1.4, 0.5, 1)"];
const PLAYS: [&str; 3] = ["Once", "Loop", "PingPong"];

fn choose<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

/// Round numbers make markers, exits and laps fall together.
fn tenths(random: &mut Rng, most: u32) -> f32 {
    random.u32(0..=most) as f32 / 10.0
}

fn track(random: &mut Rng) -> String {
    let [start, middle] = [tenths(random, 3), 0.4 + tenths(random, 5)];
    let [a, b] = [random.i32(-9..9), random.i32(-9..9)];
    format!(
        r#"(node: "{}", property: "{}", keys: [({start}, {a}), ({middle}, {b})], ease: {}, stagger: {}, play: {})"#,
        choose(random, &["", "star *"]),
        choose(random, &["x", "pos", "pos.y", "cutoff"]),
        choose(random, &EASES),
        tenths(random, 1),
        choose(random, &["None", "None", "None", "PingPong"]),
    )
}

fn motion(random: &mut Rng) -> String {
    let timelines = (0..6).map(|index| {
        let tracks: Vec<_> = (0..random.u32(0..4)).map(|_| track(random)).collect();
        format!(
            r#"(name: "t{index}", layer: {}, play: {}, reverse: {}, keep: {}, speed: {}, delay: {}, tracks: [{}],
                markers: [({}, "m{index}"), (0.4, "n{index}")])"#,
            index / 3,
            choose(random, &PLAYS),
            random.bool(),
            random.bool(),
            0.5 + tenths(random, 15),
            tenths(random, 1),
            tracks.join(", "),
            tenths(random, 6),
        )
    });
    let timelines: Vec<_> = timelines.collect();
    let transitions = (0..8).map(|_| {
        let from = random.u32(0..6);
        format!(
            r#"(from: "t{from}", to: "t{}", exit_time: {}, fade: {}, offset: {}, {})"#,
            from / 3 * 3 + random.u32(0..3),
            0.3 + tenths(random, 12),
            tenths(random, 6),
            tenths(random, 2),
            choose(random, &["", "", r#"trigger: "go""#, r#"when: [Is("on")]"#]),
        )
    });
    let transitions: Vec<_> = transitions.collect();
    format!(
        r#"(timelines: [{}], transitions: [{}, (from: "t0", to: "t1", trigger: "go")], flags: {{"on": false}})"#,
        timelines.join(",\n"),
        transitions.join(",\n")
    )
}

fn numbers(stage: &Stage) -> Vec<f32> {
    stage.troupe.0.iter().flat_map(|actor| [actor.x, actor.pos.x, actor.pos.y, actor.cutoff.unwrap_or(99.0)]).collect()
}

#[test]
fn poses_and_events_are_the_same_at_any_frame_rate_and_after_seeking() {
    const TIMES: [f64; 3] = [1.234_567, 2.871_234, 6.543_21];
    for seed in 0..300 {
        let text = motion(&mut Rng::with_seed(seed));
        let is_near = |a: &[f32], b: &[f32]| a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-2);
        let [first, others @ ..] = [0.1, 10.0, 29.97, 60.0].map(|rate| {
            let mut stage = stage(&text);
            let poses = TIMES.map(|time| {
                stage.play_to(time, rate);
                let pose = numbers(&stage);
                stage.player.trigger("go").unwrap();
                stage.player.set_flag("on", time < 2.0).unwrap();
                pose
            });
            // Layers report in no fixed order what they pass at the same moment.
            stage.heard.sort();
            (poses, stage.heard)
        });
        for (poses, heard) in others {
            assert_eq!(heard, first.1, "seed {seed}: {text}");
            assert!(is_near(&poses.concat(), &first.0.concat()), "seed {seed}: {text}");
        }
        let mut sought = stage(&text);
        sought.play_to(5.0, 7.0);
        sought.player.seek(TIMES[0]);
        sought.show();
        assert!(is_near(&numbers(&sought), &first.0[0]), "seed {seed}: {text}");
    }
}
