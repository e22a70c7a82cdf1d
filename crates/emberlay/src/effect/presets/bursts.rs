//! The presets that play once.

use emberlay_particles::{
    Angles, Attraction, Blend, Burst, Color, ColorValue, CustomData, DissolveDesc, Draw, Effect, Emitter, Gradient,
    Noise, Shape, Size, Space, SubEmitter, Sweep, Trail, Trigger, Velocity,
};

use super::{POP, SPREAD, TWINKLE, ramp, solid};

fn burst(name: &str, count: i32) -> Emitter {
    Emitter::named(name).duration(0.1).once(count)
}

/// One image that spreads from the centre and fades.
fn flash(name: &str, image: &str, size: i32, seconds: f32, rgb: u32) -> Emitter {
    burst(name, 1)
        .speed(0)
        .lifetime(seconds)
        .size(size)
        .color(Color::hex(rgb))
        .size_over_life(SPREAD)
        .color_over_life(Gradient::fade([(0.25, 1.0), (0.6, 0.4), (1.0, 0.0)]))
        .material(solid(image))
}

/// A disc that spreads and opens from its centre, so that it ends as a ring that thins to nothing.
fn shockwave(name: &str, size: i32, seconds: f32, rgb: u32, inner_edge: u32) -> Emitter {
    // The map is 0.85 at the disc's rim. It is steep there, so its eight bits still give a thin ring an even edge.
    let hole = DissolveDesc::new().map("builtin:map-iris").softness(0.13).edge_color(Color::hex(inner_edge));
    burst(name, 1)
        .speed(0)
        .lifetime(seconds)
        .size(size)
        .color(Color::hex(rgb))
        .size_over_life(SPREAD)
        .custom_data(CustomData::new().x([(0.0, 0.13, 1.3), (0.3, 0.46, 0.8), (1.0, 0.87, 0.45)]))
        .material(solid("circle").dissolve(hole))
}

/// A star that pops up at the centre and shrinks away.
fn flare(name: &str, image: &str, size: i32, seconds: f32) -> Emitter {
    burst(name, 1)
        .speed(0)
        .lifetime(seconds)
        .size(size)
        .size_over_life([(0.0, 0.5, 5.0), (0.2, 1.0, 0.0), (1.0, 0.0, -0.6)])
        .material(solid(image))
}

/// Particles that fly out at even angles, and coast to a halt at about `reach`.
fn spokes(name: &str, count: i32, turn: f32, reach: f32, seconds: f32) -> Emitter {
    let drag = 3.5 / seconds;
    burst(name, count)
        .shape(Shape::circle(0.25 * reach).thickness(0.0).sweep(Sweep::Even).rotation((0.0, 0.0, turn)))
        .lifetime(0.85 * seconds..seconds)
        .speed(0.68 * reach * drag..0.8 * reach * drag)
        .drag(drag)
        .size_over_life([(0.4, 1.0), (1.0, 0.0)])
}

pub(super) fn tap() -> Effect {
    Effect::new([
        flash("flash", "glow", 90, 0.25, 0x38a8ff),
        shockwave("ring", 84, 0.45, 0x1e8cff, 0x48c4ff),
        shockwave("echo", 50, 0.38, 0x30b4ff, 0x30b4ff).delay(0.1),
        spokes("sparks", 6, 30.0, 64.0, 0.42)
            .size(16)
            .color_over_life(ramp([(0.0, 0x60d0ff), (0.4, 0x1e8cff)]))
            .draw(Draw::stretched(0.9, 0.012))
            .material(solid("spike")),
        spokes("twinkles", 6, 0.0, 54.0, 0.5)
            .size(11..17)
            .size_over_life(TWINKLE)
            .color(Color::hex(0x20a8ff)..Color::hex(0x6a78ff))
            .material(solid("twinkle")),
        flare("flare", "twinkle", 54, 0.26).color(Color::hex(0x28a4ff)),
        flare("core", "twinkle", 32, 0.24),
    ])
}

pub(super) fn confetti() -> Effect {
    let colors = [0xff4d6d, 0xffc233, 0x3ddc97, 0x38b6ff, 0xb072ff, 0xff8a3d, 0xff7ad0].map(Color::hex);
    let paper = |name, count, image| {
        burst(name, count)
            .shape(Shape::cone(38.0, 6.0))
            .lifetime(1.8..2.8)
            .speed(200..720)
            .drag(3.2)
            .gravity(290)
            .noise(Noise::new().strength(34).frequency(0.015).scroll(0.6))
            .rotation(Angles::xyz(0..360, 0..720, 0..1800))
            .spin(Angles::xyz(320..620, 120..380, 60..260))
            .reverse_spin(0.5)
            .color(ColorValue::pick(colors))
            .size_over_life([(0.0, 0.4), (0.05, 1.0), (0.85, 1.0), (1.0, 0.0)])
            .material(solid(image))
    };
    Effect::new([
        flash("flash", "glow", 110, 0.25, 0xffc860),
        paper("strips", 80, "square").size(Size::xy(7..9, 11..17)),
        paper("dots", 26, "circle").size(7..10),
        paper("stars", 10, "star").size(13..18),
    ])
}

pub(super) fn coins() -> Effect {
    let flight = Attraction::new().delay(0.4..0.85).duration(0.55).arc(-20..20);
    Effect::new([
        flash("flash", "glow", 150, 0.4, 0xffc040),
        Emitter::named("glitter")
            .rate(14)
            .space(Space::World)
            .shape(Shape::circle(10.0))
            .lifetime(0.3..0.5)
            .speed(0..14)
            .size(8..18)
            .size_over_life(TWINKLE)
            .material(solid("glint")),
        burst("coins", 12)
            .space(Space::World)
            .shape(Shape::circle(10.0).arc(200.0).rotation((0.0, 0.0, -10.0)).sweep(Sweep::Even))
            .lifetime(1.3..1.6)
            .speed(200..460)
            .drag(4.0)
            .gravity(260)
            .size(26..32)
            .rotation(Angles::xyz(0, 0..360, -20..20))
            .spin(Angles::xyz(0, 360..620, 0))
            .size_over_life([(0.0, 0.3, 14.0), (0.1, 1.0, 0.0), (0.9, 1.0, 0.0), (1.0, 0.6, -6.0)])
            .attraction(flight)
            .sub_emitters([SubEmitter::when(Trigger::Birth, "glitter"), SubEmitter::when(Trigger::Death, "glint")])
            .material(solid("coin")),
        flare("glint", "glint", 52, 0.3).space(Space::World).rotation(-20..20),
    ])
}

pub(super) fn hearts() -> Effect {
    Effect::new([
        flash("flash", "glow", 120, 0.4, 0xff5080),
        shockwave("ring", 92, 0.45, 0xff4880, 0xff80ac),
        burst("hearts", 12)
            .shape(Shape::circle(12.0).thickness(0.0).sweep(Sweep::Even))
            .lifetime(1.2..1.9)
            .speed(70..380)
            .drag(4.5)
            .gravity(-190)
            .noise(Noise::new().strength(14).frequency(0.02).scroll(0.5))
            .size(15..32)
            .rotation(-22..22)
            .spin(-16..16)
            .color(Color::hex(0xff2e63)..Color::hex(0xff80ac))
            .size_over_life(POP)
            .material(solid("heart")),
        glints(12, 50.0, "twinkle").color(Color::hex(0xff6098)),
    ])
}

/// Twinkles that drift out and up.
fn glints(count: i32, radius: f32, image: &str) -> Emitter {
    burst("glints", count)
        .shape(Shape::circle(radius))
        .lifetime(0.6..1.4)
        .speed(10..40)
        .gravity(-30)
        .size(10..24)
        .size_over_life(TWINKLE)
        .material(solid(image))
}

pub(super) fn level_up() -> Effect {
    let opening = [(0.0, 0.2, 6.0), (0.25, 0.9, 0.3), (1.0, 1.0, 0.0)];
    Effect::new([
        flash("haze", "rays", 280, 1.1, 0xffb820).spin(-14).size_over_life(opening),
        flash("rays", "sunburst", 280, 1.4, 0xffffff)
            .spin(24)
            .size_over_life([(0.0, 0.2, 6.0), (0.25, 0.95, 0.3), (0.6, 1.0, 0.0), (1.0, 0.6, -2.0)])
            .color_over_life(Gradient::fade([(0.55, 1.0), (1.0, 0.0)])),
        flash("flash", "glow", 230, 1.3, 0xfff0a8).size_over_life(opening),
        shockwave("ring", 250, 0.6, 0xf09000, 0xffc020),
        spokes("sparks", 12, 15.0, 150.0, 0.6)
            .size(20..28)
            .color_over_life(ramp([(0.0, 0xffe070), (0.4, 0xf58a08)]))
            .draw(Draw::stretched(0.9, 0.04))
            .material(solid("spike")),
        Emitter::named("rising light")
            .looping(false)
            .delay(0.2)
            .duration(0.7)
            .rate(26)
            .shape(Shape::rectangle((140.0, 60.0)).position((0.0, -20.0, 0.0)))
            .lifetime(0.45..0.7)
            .speed(130..240)
            .size(10..16)
            .color(Color::hex(0xf58a08)..Color::hex(0xffd040))
            .size_over_life(TWINKLE)
            .draw(Draw::stretched(2.0, 0.03))
            .material(solid("spike")),
        burst("stars", 9)
            .shape(Shape::circle(16.0).thickness(0.0).sweep(Sweep::Even))
            .lifetime(1.0..1.4)
            .speed(260..440)
            .drag(4.0)
            .gravity(70)
            .size(18..34)
            .rotation(0..72)
            .spin(-160..160)
            .size_over_life(POP)
            .material(solid("gold-star")),
        // They leave one after the other and all slow down, so they close up into a stack.
        Emitter::named("chevrons")
            .looping(false)
            .duration(0.5)
            .rate(0)
            .bursts([Burst::at(0.08, 1).cycles(3).interval(0.13)])
            .position((0.0, -46.0, 0.0))
            .lifetime(1.05)
            .speed([(0.16, 480.0), (0.68, 220.0)])
            .drag(5.0)
            .velocity(Velocity::new().linear((0, [(0.0, 10.0), (0.6, 10.0), (1.0, 200.0)], 0)))
            .size([(0.16, 76.0), (0.68, 58.0)])
            .size_over_life(POP)
            .material(solid("chevron")),
        flare("flare", "glint", 190, 0.26),
        glints(14, 105.0, "glint").delay(0.25),
    ])
}

pub(super) fn firework() -> Effect {
    let on_death = |name| SubEmitter::when(Trigger::Death, name);
    Effect::new([
        burst("rocket", 1)
            .position((0.0, -90.0, 0.0))
            .shape(Shape::cone(5.0, 1.0))
            .lifetime(0.6)
            .speed(340)
            .gravity(440)
            .size(18)
            .trail(tail(0.4, 0.3, ramp([(0.0, 0xffd040), (0.4, 0xf57c00)])))
            .sub_emitters([
                SubEmitter::when(Trigger::Birth, "exhaust"),
                on_death("flash"),
                on_death("shell"),
                on_death("inner shell"),
                on_death("heart"),
                on_death("flare"),
            ])
            .material(solid("glint")),
        Emitter::named("exhaust")
            .rate(40)
            .shape(Shape::circle(2.0))
            .lifetime(0.25..0.5)
            .speed(8..34)
            .gravity(90)
            .size(2..4)
            .size_over_life([(0.4, 1.0), (1.0, 0.0)])
            .color(Color::hex(0xf57c00)..Color::hex(0xffc030))
            .material(solid("circle")),
        flash("flash", "glow", 240, 0.5, 0xff5a90),
        shell("shell", 26, 300.0, [0xff8ab8, 0xff2878, 0x9030f0]).sub_emitters([on_death("crackle")]),
        shell("inner shell", 18, 205.0, [0xffc060, 0xff5a30, 0xff2878]),
        shell("heart", 11, 110.0, [0xffe880, 0xffa412, 0xf56000]),
        flare("flare", "glint", 110, 0.24),
        burst("crackle", 2)
            .shape(Shape::circle(9.0))
            .lifetime(0.25..0.5)
            .speed(6..24)
            .gravity(60)
            .size(11..22)
            .size_over_life(TWINKLE)
            .material(solid("glint")),
    ])
}

/// A trail that tapers to a point, and lasts for this share of its particle's life.
fn tail(share: f32, width: f32, colors: Gradient) -> Trail {
    Trail::new()
        .lifetime(share)
        .min_distance(3.0)
        .width([(0.0, width), (1.0, 0.0)])
        .color(colors.alphas([(0.5, 1.0), (1.0, 0.0)]))
        .inherit_color(false)
        .material(Blend::Alpha)
}

/// A ring of stars that droop as they slow down, with trails that cool from head to tail.
fn shell(name: &str, count: i32, speed: f32, [hot, warm, cool]: [u32; 3]) -> Emitter {
    burst(name, count)
        .shape(Shape::circle(3.0).thickness(0.0).sweep(Sweep::Even).random_direction(0.06))
        .lifetime(1.05..1.4)
        .speed(0.82 * speed..speed)
        .drag(3.0)
        .gravity(72)
        .size(13..16)
        .size_over_life([(0.55, 1.0), (1.0, 0.3)])
        .color_over_life(ramp([(0.0, 0xfff8e8), (0.3, hot), (0.9, warm)]))
        .trail(tail(0.55, 0.3, ramp([(0.0, hot), (0.25, warm), (0.8, cool)])))
        .material(solid("twinkle"))
}
