//! The presets that play once.

use emberlay_particles::{
    Angles, Attraction, Color, ColorValue, Draw, Effect, Emitter, Gradient, Noise, Shape, Size, Space, SubEmitter,
    Sweep, Trail, Trigger,
};

use super::{POP, SPREAD, TWINKLE, fade, light, ramp, solid};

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
        .material(light(image))
}

/// Streaks that fly out and coast to a halt.
fn sparks(count: i32, reach: f32, seconds: f32, rgb: u32) -> Emitter {
    let drag = 3.0 / seconds;
    burst("sparks", count)
        .shape(Shape::circle(reach / 6.0).thickness(0.0))
        .lifetime(0.7 * seconds..seconds)
        .speed(0.6 * reach * drag..reach * drag)
        .drag(drag)
        .size(5..8)
        .color(Color::hex(rgb)..Color::WHITE)
        .size_over_life([(0.5, 1.0), (1.0, 0.0)])
        .draw(Draw::stretched(1.5, 0.07))
        .material(light("streak").intensity(1.5))
}

pub(super) fn tap() -> Effect {
    Effect::new([
        flash("flash", "glow", 90, 0.3, 0x90d0ff),
        flash("ring", "ring", 76, 0.5, 0xa8e0ff),
        sparks(10, 72.0, 0.5, 0x70c8ff).shape(Shape::circle(12.0).thickness(0.0).sweep(Sweep::Even)),
    ])
}

pub(super) fn confetti() -> Effect {
    let colors = [0xff4d6d, 0xffc233, 0x3ddc97, 0x38b6ff, 0xb072ff, 0xff8a3d, 0xfff4e0].map(Color::hex);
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
        flash("flash", "glow", 110, 0.25, 0xffe8c0),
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
            .size(10..22)
            .color(Color::hex(0xffd870))
            .size_over_life(TWINKLE)
            .material(light("sparkle")),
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
        flash("glint", "sparkle", 64, 0.3, 0xffe8a0).space(Space::World).rotation(-20..20),
    ])
}

pub(super) fn hearts() -> Effect {
    Effect::new([
        flash("flash", "glow", 120, 0.4, 0xff5080),
        flash("ring", "ring", 100, 0.45, 0xff80a8),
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
            .color(Color::hex(0xff2e63)..Color::hex(0xff9ec0))
            .size_over_life(POP)
            .material(solid("heart")),
        glints(12, 50.0, 0xffc0d8),
    ])
}

/// Twinkles that drift out and up.
fn glints(count: i32, radius: f32, rgb: u32) -> Emitter {
    burst("glints", count)
        .shape(Shape::circle(radius))
        .lifetime(0.6..1.4)
        .speed(10..40)
        .gravity(-30)
        .size(10..26)
        .color(Color::hex(rgb))
        .size_over_life(TWINKLE)
        .material(light("sparkle"))
}

pub(super) fn level_up() -> Effect {
    Effect::new([
        flash("rays", "rays", 320, 1.5, 0xffb840).spin(24).size_over_life([
            (0.0, 0.2, 6.0),
            (0.25, 0.9, 0.3),
            (1.0, 1.0, 0.0),
        ]),
        flash("flash", "glow", 300, 0.35, 0xfff0c8),
        flash("ring", "ring", 250, 0.7, 0xffd070),
        flash("second ring", "ring", 200, 0.7, 0xff9830).delay(0.08),
        Emitter::named("rising light")
            .looping(false)
            .duration(0.8)
            .rate(36)
            .shape(Shape::rectangle((130.0, 60.0)).position((0.0, -20.0, 0.0)))
            .lifetime(0.5..0.8)
            .speed(110..220)
            .size(4..7)
            .color(Color::hex(0xffc850)..Color::hex(0xfff4d0))
            .color_over_life(fade(0.2, 0.5))
            .draw(Draw::stretched(3.0, 0.16))
            .material(light("streak")),
        sparks(26, 135.0, 0.7, 0xffc040),
        burst("stars", 10)
            .shape(Shape::circle(16.0).thickness(0.0).sweep(Sweep::Even))
            .lifetime(1.0..1.4)
            .speed(260..420)
            .drag(4.0)
            .gravity(70)
            .size(16..28)
            .rotation(0..72)
            .spin(-160..160)
            .color(Color::hex(0xffc22e)..Color::hex(0xfff0a0))
            .size_over_life(POP)
            .material(solid("star")),
        glints(20, 95.0, 0xffe8b0).delay(0.25),
    ])
}

pub(super) fn firework() -> Effect {
    let tail = |share: f32| {
        Trail::new()
            .lifetime(share)
            .min_distance(3.0)
            .die_with_particle(false)
            .width([(0.0, 0.8), (1.0, 0.1)])
            .color(Gradient::fade([(0.0, 1.0), (1.0, 0.0)]))
            .material(light("beam"))
    };
    let on_death = |name| SubEmitter::when(Trigger::Death, name);
    Effect::new([
        burst("rocket", 1)
            .position((0.0, -90.0, 0.0))
            .shape(Shape::cone(5.0, 1.0))
            .lifetime(0.6)
            .speed(340)
            .gravity(440)
            .size(10)
            .color(Color::hex(0xffd8a0))
            .trail(tail(0.45))
            .sub_emitters(["flash", "shell", "heart"].map(on_death))
            .material(light("dot").intensity(2.0)),
        flash("flash", "glow", 240, 0.4, 0xffb0a0),
        shell("shell", 64, 270.0, [0xff4878, 0xb040ff]).trail(tail(0.42)),
        shell("heart", 36, 130.0, [0xffd060, 0xff7020]).trail(tail(0.3)),
    ])
}

/// A ball of stars that burn from white through two colours.
fn shell(name: &str, count: i32, speed: f32, [hot, cool]: [u32; 2]) -> Emitter {
    burst(name, count)
        .shape(Shape::sphere(2.0))
        .lifetime(1.0..1.5)
        .speed(0.9 * speed..speed)
        .drag(2.8)
        .gravity(50)
        .size(7..9)
        .color_over_life(ramp([(0.0, 0xfff8e8), (0.15, hot), (1.0, cool)]).alphas([(0.6, 1.0), (1.0, 0.0)]))
        .material(light("dot").intensity(2.0))
}
