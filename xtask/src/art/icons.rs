//! The items.

use super::canvas::{Canvas, Shades, circle, rounded};

const WHITE: Shades = [0xffffff; 2];
pub const GOLD: Shades = [0xffe27a, 0xd9861f];
const STEEL: Shades = [0xe9f0fa, 0x7f8fb0];
const WOOD: Shades = [0xb9773f, 0x6b3b22];
const RUBY: Shades = [0xff7a6e, 0xc4163c];
const ICE: Shades = [0xc9f6ff, 0x3a9cf0];
const VIOLET: Shades = [0xd7a2ff, 0x7431d8];
const LEAF: Shades = [0xc0f56a, 0x22a04a];

pub fn all() -> Vec<(&'static str, Canvas)> {
    let recipes: [(_, fn(&mut Canvas)); _] = [
        ("sword", sword),
        ("staff", staff),
        ("shield", shield),
        ("ring", ring),
        ("book", book),
        ("key", key),
        ("helmet", helmet),
        ("chest", chest),
        ("gem", gem),
        ("bolt", bolt),
        ("flame", flame),
        ("leaf", leaf),
        ("potion-red", |canvas| round_flask(canvas, RUBY)),
        ("potion-blue", |canvas| round_flask(canvas, [0x6fe0ff, 0x1f5fe0])),
        ("potion-green", |canvas| cone_flask(canvas, LEAF)),
        ("potion-violet", |canvas| cone_flask(canvas, VIOLET)),
        ("potion-gold", vial),
    ];
    let draw = |(name, recipe): (_, fn(&mut Canvas))| {
        let mut canvas = Canvas::icon();
        recipe(&mut canvas);
        (name, canvas)
    };
    recipes.map(draw).into()
}

fn jewel(canvas: &mut Canvas, x: f32, y: f32, radius: f32, shades: Shades) {
    canvas.solid(&circle(x, y, radius), shades);
    canvas.flat(&circle(x - 0.3 * radius, y - 0.3 * radius, 0.27 * radius), WHITE, 0.85);
}

fn sword(canvas: &mut Canvas) {
    canvas
        .turn(45.0, 1.18)
        .solid("M50 -1 L59.5 13 L57 66 L43 66 L40.5 13 Z", [0xffffff, 0xb5c2dc])
        .flat("M50 -1 L59.5 13 L57 66 L50 66 Z", [0x56608a; 2], 0.35)
        .flat("M50 14 L52.6 22 L52.2 64 L47.8 64 L47.4 22 Z", [0xffc23a, 0xf0401a], 1.0)
        .rod("M50 72 L50 88", 7.0, [0x9a3a3a, 0x54202c])
        .line("M47 78 L53 76.5 M47 83 L53 81.5", 1.0, 0x2c1018, 0.8)
        .solid("M29 59 Q37 65 50 62 Q63 65 71 59 Q71 71 57 71 L50 75 L43 71 Q29 71 29 59 Z", GOLD)
        .solid(&circle(50.0, 92.0, 5.0), GOLD);
    jewel(canvas, 50.0, 67.0, 3.4, RUBY);
}

fn staff(canvas: &mut Canvas) {
    canvas
        .turn(40.0, 1.14)
        .rod("M50 42 L50 97", 6.0, [0x8d7bd0, 0x44356f])
        .solid("M50 -2 L61 16 L57 35 L50 41 L43 35 L39 16 Z", ICE)
        .flat("M50 -2 L46 17 L50 41 L43 35 L39 16 Z", WHITE, 0.5)
        .flat("M50 -2 L61 16 L57 35 L50 41 L54.5 17 Z", [0x1c5fd0; 2], 0.35)
        .solid("M33 19 Q35 36 50 39 Q65 36 67 19 Q73 41 55 48 L45 48 Q27 41 33 19 Z", STEEL)
        .rod("M46 53 L54 53", 3.0, STEEL)
        .solid("M45.5 91 L54.5 91 L50 102 Z", STEEL);
}

fn shield(canvas: &mut Canvas) {
    canvas
        .solid("M50 6 Q68 17 86 16 Q90 72 50 95 Q10 72 14 16 Q32 17 50 6 Z", GOLD)
        .solid("M50 16 Q63 24 77.5 24.5 Q78 66 50 85 Q22 66 22.5 24.5 Q37 24 50 16 Z", [0x4f8cf5, 0x21389a])
        .flat("M50 16 Q63 24 77.5 24.5 Q78 66 50 85 Z", [0x101850; 2], 0.25)
        .solid("M50 26 L55 42 L70 47 L55 52 L50 73 L45 52 L30 47 L45 42 Z", [0xfff6c8, 0xf0a830]);
}

fn ring(canvas: &mut Canvas) {
    canvas
        .turn(18.0, 1.0)
        .solid(&(circle(50.0, 62.0, 29.0) + &circle(50.0, 64.0, 19.0)), GOLD)
        .solid("M33 30 L67 30 L60 43 L40 43 Z", GOLD)
        .solid("M39 9 L61 9 L70 21 L58 36 L42 36 L30 21 Z", VIOLET)
        .flat("M39 9 L50 9 L42 21 L30 21 Z", WHITE, 0.5)
        .flat("M50 9 L58 21 L42 21 Z", WHITE, 0.25)
        .flat("M58 21 L70 21 L58 36 L50 36 Z", [0x30106a; 2], 0.4);
}

fn book(canvas: &mut Canvas) {
    canvas
        .turn(-10.0, 0.96)
        .solid(&rounded(18.0, 18.0, 64.0, 74.0, 7.0), [0x1c6a62, 0x12403f])
        .solid(&rounded(23.0, 70.0, 56.0, 16.0, 3.0), [0xfff6dc, 0xd9c49a])
        .line("M28 81.5 L77 81.5", 0.9, 0x8a7550, 0.8)
        .solid("M58 78 L68 78 L68 96 L63 91 L58 96 Z", RUBY)
        .solid(&rounded(18.0, 8.0, 64.0, 68.0, 7.0), [0x35b8a0, 0x17706c])
        .line("M28 10 L28 74", 1.6, 0x0c3a3c, 0.7)
        .solid("M68 8 L76 8 Q82 8 82 14 L82 22 Z M82 62 L82 70 Q82 76 76 76 L68 76 Z", GOLD)
        .solid("M35 42 Q54 19 74 42 Q54 65 35 42 Z", GOLD);
    jewel(canvas, 54.5, 42.0, 6.5, [0xc8fff0, 0x20c8a0]);
}

fn key(canvas: &mut Canvas) {
    canvas
        .turn(-135.0, 1.12)
        .solid("M52 10 L70 10 L70 17 L64 17 L64 22 L70 22 L70 29 L52 29 Z", GOLD)
        .rod("M50 7 L50 62", 7.5, GOLD)
        .rod("M44 54 L56 54", 4.0, GOLD)
        .solid(&(circle(50.0, 77.0, 17.5) + &circle(50.0, 77.0, 9.5)), GOLD);
}

fn helmet(canvas: &mut Canvas) {
    let bone = [0xfff8e6, 0xc9ac7c];
    canvas
        .solid("M28 50 Q1 44 12 9 Q16 31 34 33 Z", bone)
        .solid("M72 50 Q99 44 88 9 Q84 31 66 33 Z", bone)
        .solid("M23 55 Q23 19 50 18 Q77 19 77 55 L75 80 L58 92 L42 92 L25 80 Z", STEEL)
        .flat("M29 54 L71 54 L69 65 L57 68 L57 93 L43 93 L43 68 L31 65 Z", [0x16101f; 2], 1.0)
        .solid("M22 44 L78 44 L78 53 L22 53 Z", GOLD)
        .solid("M46 16 L54 16 L54 66 L50 72 L46 66 Z", GOLD);
}

fn chest(canvas: &mut Canvas) {
    canvas.solid("M17 50 L12 22 Q12 10 26 10 L74 10 Q88 10 88 22 L83 50 Z", GOLD);
    canvas.solid("M24 50 L20 23 Q20 17 27 17 L73 17 Q80 17 80 23 L76 50 Z", [0x5a2c1e, 0xc9752c]);
    for (x, y) in [(50.0, 40.0), (38.0, 44.0), (62.0, 43.0), (27.0, 50.0), (73.0, 50.0), (44.0, 50.0), (57.0, 51.0)] {
        canvas.solid(&circle(x, y, 7.5), [0xfff6b0, 0xf5b02a]);
    }
    canvas
        .solid("M13 55 L87 55 L84 90 L16 90 Z", WOOD)
        .line("M16 70 L84 70 M17 80 L83 80", 1.1, 0x3c1e14, 0.7)
        .solid("M13 55 L24 55 L26 90 L16 90 Z M76 55 L87 55 L84 90 L74 90 Z", GOLD)
        .solid(&rounded(10.0, 52.0, 80.0, 9.0, 2.5), GOLD)
        .solid("M41 52 L59 52 L59 70 L50 77 L41 70 Z", GOLD)
        .line("M50 61 L50 68", 3.4, 0x16101f, 1.0);
}

fn gem(canvas: &mut Canvas) {
    canvas
        .solid("M29 16 L71 16 L92 40 L50 90 L8 40 Z", [0x9af0ff, 0x2a7cf0])
        .flat("M29 16 L50 16 L32 40 L8 40 Z", WHITE, 0.5)
        .flat("M50 16 L68 40 L32 40 Z", WHITE, 0.3)
        .flat("M32 40 L68 40 L50 90 Z", WHITE, 0.18)
        .flat("M68 40 L92 40 L50 90 Z", [0x102a90; 2], 0.4);
}

fn bolt(canvas: &mut Canvas) {
    canvas.solid("M44 6 L72 6 L57 38 L79 38 L35 95 L45 55 L23 55 Z", [0xfff7a8, 0xffa51f]);
}

fn flame(canvas: &mut Canvas) {
    let outer = "M50 5 Q74 24 69 45 Q76 42 78 33 C97 66 78 94 50 94 C20 94 6 64 27 35 Q29 46 35 48 Q34 27 50 5 Z";
    canvas.solid(outer, [0xffa02e, 0xe02c1c]);
    canvas.flat("M51 46 C72 66 69 88 50 88 C30 88 30 68 51 46 Z", [0xffd24a, 0xfff6c8], 1.0);
}

fn leaf(canvas: &mut Canvas) {
    canvas
        .turn(38.0, 1.08)
        .rod("M50 70 L50 95", 4.0, [0x3c9a3c, 0x2a6a30])
        .solid("M50 2 C84 30 82 74 50 80 C18 74 16 30 50 2 Z", LEAF)
        .line("M50 20 L50 78 M50 46 L62 34 M50 46 L38 34 M50 64 L66 50 M50 64 L34 50", 2.0, 0x146a38, 0.7);
}

fn bottle(canvas: &mut Canvas, glass: &str, liquid: &str, glint: &str, shades: Shades) {
    canvas
        .solid(&rounded(42.0, 6.0, 16.0, 16.0, 3.0), WOOD)
        .solid(glass, [0x9db4dc, 0x4a5a8a])
        .flat(liquid, shades, 1.0)
        .flat(&(circle(56.0, 72.0, 3.2) + &circle(47.0, 80.0, 2.0) + &circle(53.0, 62.0, 1.7)), WHITE, 0.55)
        .line(glint, 3.4, 0xffffff, 0.75)
        .solid(&rounded(36.0, 18.0, 28.0, 7.0, 3.0), STEEL);
}

fn round_flask(canvas: &mut Canvas, shades: Shades) {
    let glass = "M41 22 L59 22 L59 35 C92 48 86 94 50 94 C14 94 8 48 41 35 Z";
    let liquid = "M26 54 Q38 48 50 54 Q62 59 74 53 C82 72 70 90.5 50 90.5 C30 90.5 18 73 26 54 Z";
    bottle(canvas, glass, liquid, "M37 45 Q27 53 28 65", shades);
}

fn cone_flask(canvas: &mut Canvas, shades: Shades) {
    let glass = "M41 22 L59 22 L59 40 L82 81 Q87 93 74 93 L26 93 Q13 93 18 81 L41 40 Z";
    let liquid = "M36 56 Q43 52 50 56 Q57 59 63.5 55 L79 83 Q82 89.5 73 89.5 L27 89.5 Q18 89.5 21 83 Z";
    bottle(canvas, glass, liquid, "M44 46 L31 70", shades);
}

fn vial(canvas: &mut Canvas) {
    let glass = "M42 22 L58 22 L58 31 L74 46 L57 94 L43 94 L26 46 L42 31 Z";
    let liquid = "M30 47 Q40 43 50 47 Q60 50 70 47 L54.5 90.5 L45.5 90.5 Z";
    bottle(canvas, glass, liquid, "M42 38 L35 46 L40 61", GOLD);
}
