use emberlay::DrawList;
use emberlay_scene::Scene;
use glam::Vec2;

use super::*;

/// Takes a white card to black, so that its colour tells the rate.
const DARKEN: &str = "m_ColorFilter: 4, m_Color: {r: 0, g: 0, b: 0}, m_ColorIntensity: 0.4";

/// The share of red that is gone at a point, at each of these times.
fn darkness<const N: usize>(mut scene: Scene, point: Vec2, times: [f32; N]) -> [f32; N] {
    let mut now = 0.0;
    times.map(|time| {
        while now < time - 1e-3 {
            scene.update(0.05);
            now += 0.05;
        }
        let mut list = DrawList::default();
        scene.paint(&mut list);
        let color = list.color_at(Vec2::new(400.5, 300.5) + point, emberlay::Color::BLACK, emberlay::ColorSpace::Gamma);
        ((1.0 - color.x) * 20.0).round() / 20.0
    })
}

fn scene(things: impl IntoIterator<Item = Thing>) -> Scene {
    project().screen(things).1.scene().unwrap()
}

fn tweened(effect: &str, tweener: &str) -> Thing {
    card("").with("UIEffect", &with_textures(effect)).with("UIEffectTweener", tweener)
}

fn rates<const N: usize>(tweener: &str, times: [f32; N]) -> [f32; N] {
    darkness(scene([tweened(DARKEN, tweener)]), Vec2::ZERO, times)
}

#[test]
fn each_wrap_mode_rests_between_runs_and_the_delay_passes_once() {
    let times = [0.25, 0.75, 1.75, 2.25, 3.25, 3.75];
    let wrapped = |mode| rates(&format!("m_WrapMode: {mode}, m_Delay: 0.5, m_Interval: 0.5"), times);
    assert_eq!(wrapped(0), [0.0, 0.25, 1.0, 1.0, 1.0, 1.0]);
    assert_eq!(wrapped(1), [0.0, 0.25, 1.0, 0.25, 1.0, 0.25]);
    assert_eq!(wrapped(2), [0.0, 0.25, 1.0, 0.75, 0.0, 0.0]);
    assert_eq!(wrapped(3), [0.0, 0.25, 1.0, 0.75, 0.0, 0.25]);
}

#[test]
fn a_tweener_starts_in_its_direction_or_waits_for_code() {
    let starts = [
        "m_Duration: 2",
        "m_PlayOnEnable: 2",
        "m_PlayOnEnable: 3, m_Direction: 1",
        "m_PlayOnEnable: 1, m_Direction: 1",
        "m_PlayOnEnable: 0",
        "m_UpdateMode: 2",
        "m_RestartOnEnable: 1, m_Direction: 1",
        "m_CullingMask: 1",
    ];
    assert_eq!(starts.map(|fields| rates(fields, [0.2])[0]), [0.1, 0.8, 0.8, 0.2, 0.4, 0.4, 0.8, 0.4]);
    let mut waiting = scene([tweened(DARKEN, "m_PlayOnEnable: 0")]);
    waiting.play("Card/reverse").unwrap();
    assert_eq!(darkness(waiting, Vec2::ZERO, [0.25]), [0.75]);
}

#[test]
fn curves_ease_the_rate_and_are_held_within_its_range() {
    let curve = |keys: &str| format!("{{m_Curve: [{keys}]}}");
    let smooth = curve("{time: 0, value: 0}, {time: 1, value: 1}");
    let square = curve("{time: 0, value: 0}, {time: 1, value: 1, inSlope: 2}");
    let both = format!("m_Curve: {smooth}, m_SeparateReverseCurve: 1, m_ReverseCurve: {square}, m_Duration: 2");
    assert_eq!(rates(&format!("{both}, m_WrapMode: 3, m_Interval: 1"), [0.5, 2.5, 4.0, 5.5]), [0.15, 1.0, 0.25, 0.0]);
    assert_eq!(rates(&format!("{both}, m_PlayOnEnable: 2"), [1.0]), [0.25]);
    let beyond = curve("{time: 0, value: -0.5, outSlope: 2}, {time: 1, value: 1.5, inSlope: 2}");
    assert_eq!(rates(&format!("m_Curve: {beyond}"), [0.1, 0.6, 0.9]), [0.0, 0.7, 1.0]);
}

#[test]
fn each_bit_of_the_mask_drives_its_setting() {
    let gradation = "m_GradationMode: 9, m_GradationColor2: {r: 0}, m_TransitionKeepAspectRatio: 0";
    let at_right = |effect: &str, mask: u32| {
        darkness(scene([tweened(effect, &format!("m_CullingMask: {mask}"))]), Vec2::new(50.0, 0.0), [0.25, 0.5])
    };
    assert_eq!(at_right("m_ToneFilter: 3", 1), [0.25, 0.5]);
    assert_eq!(at_right("m_TransitionFilter: 1, m_TransitionTex: RAMP", 8), [0.0, 0.25]);
    assert_eq!(at_right(gradation, 32), [0.25, 0.75]);
    assert_eq!(at_right(gradation, 64), [0.5, 0.25]);
    let tracks = |effect: &str, mask: u32| {
        let (scene, _) = project().screen([tweened(effect, &format!("m_CullingMask: {mask}"))]);
        let motion = named(&scene, "Card").children[0].motion.clone().unwrap();
        Vec::from_iter(
            motion.timelines[0].tracks.iter().map(|it| format!("{}:{}:{}", it.node, it.property, it.keys.len())),
        )
    };
    assert_eq!(tracks("m_SamplingFilter: 1, m_ShadowMode: 3", 4), ["Card graphic:filters[0]:2"]);
    assert_eq!(tracks("m_SamplingFilter: 4", 4), [":filters[0]:25"]);
    assert_eq!(tracks("m_EdgeMode: 2, m_EdgeShinyAutoPlaySpeed: 0", 256), [":filters[0].position:2"]);
}

#[test]
fn a_replica_follows_its_targets_tweener() {
    let copy =
        widget(40, "Copy", CANVAS, [300, 20]).with("Image", "").with("UIEffectReplica", "m_Target: {fileID: 23}");
    assert_eq!(darkness(scene([tweened(DARKEN, ""), copy]), Vec2::new(130.0, 0.0), [0.25, 0.75]), [0.25, 0.75]);
}

#[test]
fn a_clip_drives_an_effects_fields_and_its_shadows() {
    let played = |class, attribute, effect: &str, point| {
        let project = project();
        project.add("Rise.anim", rising_clip(class, attribute, 1.0));
        let playing = format!("m_Animation: {}", link("Rise.anim", 7_400_000));
        let card = card("").with("UIEffect", &with_textures(effect)).with("Animation", &playing);
        darkness(project.screen([card]).1.scene().unwrap(), point, [0.25, 0.75])
    };
    assert_eq!(played("UIEffect", "m_ToneIntensity", "m_ToneFilter: 3, m_ToneIntensity: 0", Vec2::ZERO), [0.25, 0.75]);
    let fade = "m_TransitionFilter: 1, m_TransitionTex: RAMP, m_ShadowMode: 2, m_ShadowDistance: {x: 300, y: -200}";
    assert_eq!(played("UIEffect", "m_TransitionRate", fade, Vec2::new(-50.0, 0.0)), [0.25, 1.0]);
    let shadow = "m_ShadowMode: 2, m_ShadowDistance: {x: 300, y: -200}, m_ShadowFade: 1";
    assert_eq!(played("Image", "m_Color.a", shadow, Vec2::new(300.0, 0.0)), [0.75, 0.25]);
}

#[test]
fn a_tweener_starts_again_when_a_clip_shows_it_unless_it_keeps_its_time() {
    let restarts = [1, 0].map(|resets| {
        let project = project();
        project.add("Show.anim", rising_clip("1", "m_IsActive", 1.0).replace("attribute", "path: Shown, attribute"));
        let holder = card("").with("Animation", &format!("m_Animation: {}", link("Show.anim", 7_400_000)));
        let shown = widget(40, "Shown", 20, [9, 9]).with("Image", "").with("UIEffect", DARKEN);
        let (scene, _) =
            project.screen([holder, shown.with("UIEffectTweener", &format!("m_ResetTimeOnEnable: {resets}"))]);
        named(&scene, "Shown").restart_on_show
    });
    assert_eq!(restarts, [true, false]);
}

#[test]
fn a_player_of_version_4_rests_at_its_start() {
    let played = |player: &str| {
        let fields = format!("m_EffectMode: 1, m_EffectFactor: 1, m_TransitionTexture: RAMP, m_Player: {{{player}}}");
        let card = card("").with("UITransitionEffect", &with_textures(&fields));
        darkness(scene([card]), Vec2::ZERO, [0.25, 1.5, 2.25, 2.75, 4.0])
    };
    assert_eq!(
        played("play: 1, duration: 2, initialPlayDelay: 0.5, loop: 1, loopDelay: 0.5"),
        [1.0, 0.5, 0.0, 1.0, 0.5]
    );
    assert_eq!(played("play: 1, duration: 3"), [1.0, 0.5, 0.0, 0.0, 0.0]);
    assert_eq!(played("play: 0"), [0.0; 5]);
}

#[test]
fn what_a_tweener_cannot_do_has_a_note() {
    let calls = "m_OnComplete: {m_PersistentCalls: {m_Calls: [{m_MethodName: Close}]}}";
    let (_, conversion) = project().screen([tweened("m_EdgeMode: 2", calls)]);
    assert_noted(&conversion, Level::Dropped, "m_OnComplete", "calls");
    assert_noted(&conversion, Level::Approximated, "m_CullingMask", "arcs");
}
