//! The presets that loop.

use emberlay_particles::{
    Color, Draw, DrawMode, Effect, Emitter, Force, Gradient, Noise, Shape, ShapeKind, Size, Space, Sweep, Trail,
    TrailMode,
};

use super::{TWINKLE, fade, light, ramp, solid};

/// An emitter that is in full swing from its first frame.
fn steady(name: &str, rate: f32) -> Emitter {
    Emitter::named(name).duration(2.0).prewarm(true).rate(rate).speed(0)
}

pub(super) fn sparkle() -> Effect {
    Effect::new([
        steady("dust", 16.0)
            .shape(ShapeKind::NodeBox)
            .lifetime(0.8..1.6)
            .speed(4..16)
            .size(4..9)
            .color(Color::hex(0xffc860)..Color::hex(0xfff4d0))
            .size_over_life(TWINKLE)
            .material(light("dot").intensity(1.5)),
        steady("glints", 8.0)
            .shape(ShapeKind::NodeBox)
            .lifetime(0.6..1.1)
            .size(24..58)
            .rotation(-12..12)
            .spin(-25..25)
            .color(Color::hex(0xffdf90)..Color::WHITE)
            .size_over_life(TWINKLE)
            .material(light("sparkle").intensity(1.2)),
    ])
}

pub(super) fn border_glow() -> Effect {
    let border = || Shape::from(ShapeKind::NodeBorder);
    // Ribbons stay smooth on a node of any size, where a row of sprites would come apart into beads.
    let ribbon = |name, rate, laps_a_second: f32, image| {
        steady(name, rate)
            .shape(border().sweep(Sweep::Loop).sweep_speed(laps_a_second))
            .draw(DrawMode::Hidden)
            .trail(Trail::new().mode(TrailMode::Ribbon).material(light(image)))
    };
    let runner = |name, turn: f32| {
        let mut runner = ribbon(name, 120.0, 0.35, "beam")
            .lifetime(0.8)
            .size(20)
            .size_over_life([(0.0, 0.3, 30.0), (0.05, 1.0, 0.0), (1.0, 0.4, -0.5)])
            .color_over_life(ramp([(0.1, 0xfffae8), (0.4, 0xffd070), (1.0, 0xff8a20)]).alphas([
                (0.0, 0.0),
                (0.05, 1.0),
                (1.0, 0.0),
            ]));
        runner.shape.rotation.z = turn;
        runner
    };
    Effect::new([
        // It is one lap and a fifth long, and its two ends fade into each other.
        ribbon("halo", 320.0, 2.0, "beam")
            .lifetime(0.6)
            .size(17)
            .color(Color::hex(0xffa828).with_alpha(0.72))
            .color_over_life(fade(1.0 / 6.0, 5.0 / 6.0)),
        runner("first light", 0.0),
        runner("second light", 180.0),
        steady("glints", 14.0)
            .shape(border())
            .lifetime(0.6..1.0)
            .speed(6..22)
            .size(12..28)
            .color(Color::hex(0xffe2a0))
            .size_over_life(TWINKLE)
            .material(light("sparkle")),
    ])
}

pub(super) fn shine() -> Effect {
    let rays = |name, size: i32, spin: i32, color: Color| {
        steady(name, 0.5)
            .lifetime(4.0)
            .size(size)
            .rotation(0..360)
            .spin(spin)
            .color(color)
            .color_over_life(fade(0.5, 0.5))
            .material(light("rays"))
    };
    Effect::new([
        rays("long rays", 240, 14, Color::hex(0xffa838).with_alpha(0.9)),
        rays("short rays", 170, -20, Color::hex(0xffe6a8).with_alpha(0.7)),
        steady("motes", 9.0)
            .shape(Shape::circle(50.0).thickness(0.5))
            .lifetime(1.0..1.8)
            .speed(12..30)
            .size(8..20)
            .color(Color::hex(0xfff0c0))
            .size_over_life(TWINKLE)
            .material(light("sparkle")),
    ])
}

pub(super) fn fire() -> Effect {
    let flames = |name, rate, width| {
        steady(name, rate)
            .shape(Shape::edge(width))
            .rotation(-14..14)
            .spin(-30..30)
            .draw(Draw::new().flip((0.5, 0.0, 0.0)))
            .size_over_life([(0.0, 0.55, 3.0), (0.25, 1.0, 0.0), (1.0, 0.2, -1.2)])
    };
    Effect::new([
        steady("glow", 5.0)
            .position((0.0, 22.0, 0.0))
            .lifetime(0.8)
            .size(140..180)
            .color(Color::hex(0xff5010).with_alpha(0.16))
            .color_over_life(fade(0.5, 0.5))
            .material(light("glow")),
        flames("flames", 46.0, 30.0)
            .lifetime(0.6..0.9)
            .speed(25..50)
            .gravity(-150)
            .size(Size::xy(40..54, 56..76))
            .noise(Noise::new().strength(16).frequency(0.025).scroll(1.2))
            .color_over_life(ramp([(0.0, 0xff9420), (0.4, 0xf85810), (1.0, 0xb01808)]).alphas([
                (0.0, 0.0),
                (0.15, 0.8),
                (0.6, 0.7),
                (1.0, 0.0),
            ]))
            .material(solid("flame")),
        flames("core", 34.0, 18.0)
            .lifetime(0.4..0.65)
            .speed(20..45)
            .gravity(-140)
            .size(Size::xy(26..36, 38..54))
            .color_over_life(ramp([(0.0, 0xffe8a0), (0.4, 0xffb030), (1.0, 0xff6010)]).alphas([
                (0.0, 0.0),
                (0.2, 0.5),
                (1.0, 0.0),
            ]))
            .material(light("flame")),
        steady("embers", 9.0)
            .shape(Shape::cone(22.0, 16.0))
            .lifetime(0.8..1.4)
            .speed(80..130)
            .size(3..6)
            .noise(Noise::new().strength(45).frequency(0.03).scroll(1.0))
            .color_over_life(ramp([(0.0, 0xffb040), (1.0, 0xff3808)]).alphas([(0.6, 1.0), (1.0, 0.0)]))
            .material(light("dot").intensity(2.0)),
    ])
}

pub(super) fn smoke() -> Effect {
    steady("puffs", 11.0)
        .duration(3.0)
        .shape(Shape::cone(10.0, 6.0))
        .lifetime(2.0..3.0)
        .speed(58..80)
        .drag(0.35)
        .force(Force::new().linear((4..14, 0, 0)))
        .noise(Noise::new().strength(10).frequency(0.015).scroll(0.3))
        .size(70..100)
        .size_over_life([(0.0, 0.25, 1.2), (1.0, 1.0, 0.4)])
        .rotation(0..360)
        .spin(-28..28)
        .color(Color::hex(0x7c8090)..Color::hex(0xf0f2f8))
        .color_over_life(Gradient::fade([(0.0, 0.0), (0.1, 0.75), (0.45, 0.42), (1.0, 0.0)]))
        .material(solid("smoke"))
        .into()
}

pub(super) fn snow() -> Effect {
    let flakes = |name, rate, fall: f32| {
        steady(name, rate)
            .duration(3.0)
            .shape(ShapeKind::NodeBox)
            .lifetime(2.0..3.0)
            .speed(-1.3 * fall..-0.7 * fall)
            .noise(Noise::new().strength(fall * 0.45).frequency(0.012).scroll(0.25))
            .color_over_life(fade(0.2, 0.7))
    };
    Effect::new([
        flakes("far", 30.0, 11.0).size(3..6).color(Color::hex(0xc8dcff).with_alpha(0.8)).material(solid("dot")),
        flakes("near", 9.0, 22.0).size(7..12).material(solid("dot").tint(Color::WHITE.with_alpha(1.5))),
    ])
}

pub(super) fn touch_trail() -> Effect {
    let left_behind =
        |name, per_pixel: f32| Emitter::named(name).space(Space::World).rate(0).rate_over_distance(per_pixel);
    let ribbon = Trail::new()
        .mode(TrailMode::Ribbon)
        .attach_to_emitter(true)
        .width([(0.0, 0.6, 8.0), (0.1, 1.0, 0.0), (1.0, 0.0, -1.0)])
        .material(light("beam"));
    Effect::new([
        left_behind("ribbon", 0.25)
            .lifetime(0.45)
            .speed(0)
            .size(30)
            .color_over_life(
                ramp([(0.0, 0xc8f8ff), (0.35, 0x48b0ff), (1.0, 0xa048ff)]).alphas([(0.4, 1.0), (1.0, 0.0)]),
            )
            .draw(DrawMode::Hidden)
            .trail(ribbon),
        left_behind("glints", 0.11)
            .shape(Shape::circle(7.0))
            .lifetime(0.45..0.95)
            .speed(8..40)
            .gravity(50)
            .size(10..26)
            .spin(-60..60)
            .color(Color::hex(0x80e0ff)..Color::hex(0xe0b0ff))
            .size_over_life(TWINKLE)
            .material(light("sparkle").intensity(1.3)),
        steady("tip", 10.0)
            .lifetime(0.4)
            .size(38..46)
            .color(Color::hex(0x90dcff).with_alpha(0.6))
            .color_over_life(fade(0.5, 0.5))
            .material(light("glow")),
    ])
}
