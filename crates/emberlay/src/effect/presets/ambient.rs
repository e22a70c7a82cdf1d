//! The presets that loop.

use emberlay_particles::{
    Color, CustomData, DissolveDesc, Draw, DrawMode, Effect, Emitter, Force, Gradient, Noise, Shape, ShapeKind, Sheet,
    Size, SortMode, Space, Sweep, Trail, TrailMode,
};

use super::{TWINKLE, fade, ramp, solid};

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
            .size(7..13)
            .color(Color::hex(0xe88c00)..Color::hex(0xffcc40))
            .size_over_life(TWINKLE)
            .material(solid("twinkle")),
        steady("glints", 8.0)
            .shape(ShapeKind::NodeBox)
            .lifetime(0.6..1.1)
            .size(20..48)
            .rotation(-12..12)
            .spin(-25..25)
            .size_over_life(TWINKLE)
            .material(solid("glint")),
    ])
}

pub(super) fn border_glow() -> Effect {
    let border = || Shape::from(ShapeKind::NodeBorder);
    // Ribbons stay smooth on a node of any size, where a row of sprites would come apart into beads.
    let ribbon = |name, rate, laps_a_second: f32| {
        steady(name, rate)
            .shape(border().sweep(Sweep::Loop).sweep_speed(laps_a_second))
            .draw(DrawMode::Hidden)
            .trail(Trail::new().mode(TrailMode::Ribbon).material(solid("gold-beam")))
    };
    let runner = |name, turn: f32| {
        let mut runner = ribbon(name, 120.0, 0.35).lifetime(0.8).size(19).color_over_life(fade(0.06, 0.3));
        runner.shape.rotation.z = turn;
        runner
    };
    Effect::new([
        // It is one lap and a fifth long, and its two ends fade into each other.
        ribbon("halo", 320.0, 2.0).lifetime(0.6).size(15).color(Color::hex(0xffc040)).color_over_life(Gradient::fade(
            [(0.0, 0.0), (0.08, 0.8), (0.17, 1.0), (0.83, 1.0), (0.92, 0.8), (1.0, 0.0)],
        )),
        runner("first light", 0.0),
        runner("second light", 180.0),
        steady("glints", 14.0)
            .shape(border())
            .lifetime(0.6..1.0)
            .speed(6..22)
            .size(12..28)
            .size_over_life(TWINKLE)
            .material(solid("glint")),
    ])
}

pub(super) fn shine() -> Effect {
    // Each image fades in as the one before it fades out. That one has by then turned by 30 degrees, which is one ray,
    // so their rays lie on each other.
    let layer = |name, image, size: i32, spin: i32, color: Color| {
        steady(name, 0.5)
            .lifetime(4.0)
            .size(size)
            .spin(spin)
            .color(color)
            .color_over_life(fade(0.3, 0.7))
            .material(solid(image))
    };
    Effect::new([
        layer("haze", "rays", 220, -15, Color::hex(0xffb010).with_alpha(0.7)),
        layer("rays", "sunburst", 240, 15, Color::WHITE),
        layer("core", "glow", 120, 0, Color::hex(0xfffbe0)),
        steady("motes", 7.0)
            .shape(Shape::circle(70.0).thickness(0.4))
            .lifetime(1.0..1.8)
            .speed(12..26)
            .size(10..24)
            .size_over_life(TWINKLE)
            .material(solid("glint")),
    ])
}

pub(super) fn fire() -> Effect {
    // Opaque tongues of one colour merge into one shape, so each layer reads as a band of a single flame.
    let band = |name, rate, share: f32, colors: [u32; 2]| {
        steady(name, rate)
            .position((0.0, 9.0, 0.0))
            .shape(Shape::edge(28.0 * share * share))
            .lifetime(0.3 + 0.3 * share..0.4 + 0.5 * share)
            .speed(10.0 * share..40.0 * share)
            .gravity(-230.0 * share.sqrt())
            .size(Size::xy(40.0 * share..52.0 * share, 58.0 * share..76.0 * share))
            .rotation(-10..10)
            .spin(-24..24)
            .noise(Noise::new().strength(14.0 * share).frequency(0.025).scroll(1.4))
            .draw(Draw::new().flip((0.5, 0.0, 0.0)))
            .size_over_life(Size::xy(
                [(0.0, 0.4, 4.0), (0.26, 1.0, 0.0), (1.0, 0.0, -1.0)],
                [(0.0, 0.45, 4.0), (0.35, 1.0, 0.0), (1.0, 0.1, -2.2)],
            ))
            .color_over_life(ramp([(0.1, colors[0]), (0.8, colors[1])]).alphas([(0.0, 0.0), (0.08, 1.0)]))
            .material(solid("tongue"))
    };
    Effect::new([
        steady("glow", 5.0)
            .position((0.0, 26.0, 0.0))
            .lifetime(0.8)
            .size(140..170)
            .color(Color::hex(0xff5a10).with_alpha(0.25))
            .color_over_life(fade(0.5, 0.5))
            .material(solid("glow")),
        steady("embers", 8.0)
            .position((0.0, 20.0, 0.0))
            .shape(Shape::cone(24.0, 18.0))
            .lifetime(0.7..1.2)
            .speed(80..120)
            .size(9..14)
            .size_over_life([(0.5, 1.0), (1.0, 0.0)])
            .noise(Noise::new().strength(40).frequency(0.03).scroll(1.0))
            .color_over_life(ramp([(0.0, 0xffd040), (0.4, 0xff8a14), (1.0, 0xe83008)]))
            .draw(Draw::stretched(0.5, 0.03))
            .material(solid("spike")),
        band("flames", 32.0, 1.0, [0xf4500e, 0xd8240e]),
        band("body", 24.0, 0.74, [0xffa018, 0xff7412]),
        band("heart", 22.0, 0.54, [0xffe04a, 0xffc02a]),
        band("core", 18.0, 0.32, [0xfffdf0, 0xfff0a0]),
    ])
}

pub(super) fn smoke() -> Effect {
    steady("puffs", 8.0)
        .duration(3.0)
        .shape(Shape::cone(11.0, 3.0))
        .lifetime(2.3..3.0)
        .speed(72..88)
        .drag(0.35)
        .force(Force::new().linear((2..14, 0, 0)))
        .noise(Noise::new().strength(9).frequency(0.015).scroll(0.3))
        .size(66..100)
        .size_over_life([(0.0, 0.2, 1.4), (1.0, 1.0, 0.4)])
        // The puffs hardly turn, so that their light comes from one side.
        .rotation(-20..20)
        .spin(-14..14)
        .color(Color::hex(0xc4c6ce)..Color::WHITE)
        .color_over_life(ramp([(0.0, 0x8a8b90), (0.55, 0xdcdde2)]).alphas([
            (0.0, 0.0),
            (0.04, 1.0),
            (0.5, 0.9),
            (1.0, 0.0),
        ]))
        .custom_data(CustomData::new().x([(0.4, 0.0), (1.0, 0.8)]))
        .sheet(Sheet::new().grid((2, 2)).progress(0..1))
        .draw(Draw::new().sort(SortMode::OldestInFront))
        .material(solid("billows").dissolve(DissolveDesc::new().map("builtin:noise").softness(0.6)))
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
        flakes("far", 22.0, 11.0).size(3.0..4.5).color(Color::hex(0xd0e0ff)).material(solid("snowball")),
        flakes("near", 9.0, 18.0).size(5..8).material(solid("snowball")),
        flakes("crystals", 3.0, 22.0).size(14..22).rotation(0..60).spin(-40..40).material(solid("snowflake")),
    ])
}

pub(super) fn touch_trail() -> Effect {
    let left_behind =
        |name, per_pixel: f32| Emitter::named(name).space(Space::World).rate(0).rate_over_distance(per_pixel);
    let ribbon = |name, seconds: f32, width: i32, colors: Gradient| {
        let trail = Trail::new()
            .mode(TrailMode::Ribbon)
            .attach_to_emitter(true)
            .width([(0.0, 0.6, 8.0), (0.1, 1.0, 0.0), (1.0, 0.0, -1.0)])
            .material(solid("beam"));
        left_behind(name, 0.25)
            .lifetime(seconds)
            .speed(0)
            .size(width)
            .color_over_life(colors.alphas([(0.5, 1.0), (1.0, 0.0)]))
            .draw(DrawMode::Hidden)
            .trail(trail)
    };
    let tip = |name, size: i32, rgb| {
        steady(name, 10.0)
            .lifetime(0.4)
            .size(size)
            .color(Color::hex(rgb))
            .color_over_life(fade(0.5, 0.5))
            .material(solid("glow"))
    };
    Effect::new([
        ribbon("ribbon", 0.45, 36, ramp([(0.0, 0x1c9cff), (0.35, 0x2c74ff), (0.9, 0x9040ff)])),
        tip("halo", 42, 0x1c9cff),
        ribbon("core", 0.3, 11, ramp([(0.2, 0xffffff), (1.0, 0x80e0ff)])),
        tip("tip", 18, 0xffffff),
        left_behind("glints", 0.09)
            .shape(Shape::circle(9.0))
            .lifetime(0.45..0.95)
            .speed(8..40)
            .gravity(50)
            .size(8..20)
            .spin(-60..60)
            .color(Color::hex(0x28b4ff)..Color::hex(0xb070ff))
            .size_over_life(TWINKLE)
            .material(solid("twinkle")),
    ])
}
