//! What particles look like among widgets.

use emberlay::{
    Blend, Clip, Color, ColorSpace, Filter, Mask, MaterialDesc, Model, ModelInstance, Rect, Resources, Viewport,
    builtin,
    effect::{EffectAsset, EffectPlayer},
    particles::{
        Draw, DrawMode, Effect, Emitter, Prop, Region, Sheet, SheetRow, SheetTiming, SpriteMask, Trail, Value,
    },
};
use glam::{Affine2, Vec2, vec2};

use super::{FRAME, around, drawn, player, run, sprites, square, white};
use crate::harness::{art, grey, paint, paint_in, render, render_on};

/// A player whose particles have been born, at the middle of a target of 200 pixels.
fn started(mut player: EffectPlayer) -> EffectPlayer {
    player.place(around(100.0, 100.0));
    run(&mut player, 1);
    player
}

/// 1 inside, 0 outside, and nothing within `margin` of the edge.
fn inside(rect: Rect, point: Vec2, margin: f32) -> Option<f32> {
    let [deep, near] = [-margin, margin].map(|margin| rect.expand(Vec2::splat(margin)).contains(point));
    (deep == near).then_some(f32::from(deep))
}

#[test]
fn every_kind_of_particle_follows_scale_clips_and_masks() {
    // After a second, each covers the same box: 40 wide, from the origin up to 60.
    let rising = || square(40.0).speed(60);
    let card = || square(1.0).size(emberlay::particles::Size::xy(40, 60)).position((0.0, 30.0, 0.0));
    let kinds = [
        ("billboard", card()),
        ("mesh", card().draw(Draw::mesh("builtin:quad"))),
        ("stretched", rising().draw(Draw::stretched(1.5, 0.0))),
        ("trail", square(40.0).speed(60).draw(DrawMode::Hidden).trail(Trail::new().lifetime(1).min_distance(0.1))),
    ];
    let hole = Rect::xywh(95.0, 80.0, 20.0, 20.0);
    let node = Affine2::from_scale_angle_translation(vec2(0.7, 1.2), 0.5, vec2(35.0, 85.0));
    for (name, emitter) in kinds {
        let mut player = player(emitter);
        player.place(around(0.0, 0.0));
        run(&mut player, 60);
        let list = paint_in(Viewport::new(200, 200).with_scale(2.0), |painter| {
            painter.clip(Clip::new(Rect::xywh(0.0, 20.0, 100.0, 80.0)).with_softness(vec2(0.0, 30.0)));
            painter.mask(&Mask::new(Rect::new(hole.min / 2.0, hole.max / 2.0)).inverted());
            painter.transform(node);
            player.paint(painter);
        });
        render(&format!("effect-kind-{name}"), &list).assert_coverage(|at| {
            let shape = inside(Rect::xywh(-20.0, -60.0, 40.0, 60.0), node.inverse().transform_point2(at / 2.0), 1.5)?;
            Some(shape * ((at.y - 40.0).min(200.0 - at.y) / 60.0).clamp(0.0, 1.0) * (1.0 - inside(hole, at, 1.0)?))
        });
    }
}

#[test]
fn with_particles_hidden_only_trails_are_drawn() {
    let mut player = started(player(square(10.0).speed(60).draw(DrawMode::Hidden).trail(Trail::new())));
    run(&mut player, 30);
    let list = drawn(&mut player);
    assert!(sprites(&list).is_empty() && list.alpha_at(vec2(100.5, 85.5)) == 1.0);
}

#[test]
fn an_additive_particle_adds_as_much_as_a_soft_mask_leaves() {
    let mut player =
        started(player(square(300.0).color(Color::hex(0x808080)).material(white().blend(Blend::Additive))));
    let list = paint(200, 200, |painter| {
        painter.clip(Clip::new(Rect::xywh(50.0, 0.0, 400.0, 200.0)).with_softness(vec2(100.0, 0.0)));
        player.paint(painter);
    });
    render_on("effect-additive", &list, Color::hex(0x404040), ColorSpace::Gamma)
        .assert_coverage(|at| Some(0.25 + 0.5 * ((at.x - 50.0) / 100.0).clamp(0.0, 1.0)));
}

#[test]
fn an_unmasked_effect_is_whole_from_its_first_frame() {
    let mut player = player(square(60.0));
    player.style_mut().unmasked = true;
    let list = paint(200, 200, |painter| {
        painter.clip(Rect::xywh(0.0, 0.0, 10.0, 10.0));
        player.show(painter, around(100.0, 100.0), FRAME);
        painter.fill(Rect::xywh(10.0, 10.0, 50.0, 50.0), Color::WHITE);
    });
    render("effect-unmasked", &list).assert_coverage(|at| inside(Rect::xywh(70.0, 70.0, 60.0, 60.0), at, 0.0));
}

#[test]
fn a_particle_and_a_fill_of_one_colour_match_in_both_colour_spaces() {
    let color = Color::hex(0x2080c0);
    let mut player = started(player(square(100.0).color(color)));
    let list = paint(200, 200, |painter| {
        painter.fill(Rect::xywh(0.0, 0.0, 40.0, 40.0), color);
        player.paint(painter);
    });
    for space in [ColorSpace::Gamma, ColorSpace::Linear] {
        for picture in render_on(&format!("effect-color-{space:?}"), &list, Color::BLACK, space).iter() {
            for found in [picture.rgb(100, 100), picture.rgb(20, 20)] {
                assert!(found.iter().zip([0x20, 0x80, 0xc0]).all(|(a, b)| a.abs_diff(b) <= 1), "{}", picture.name);
            }
        }
    }
}

#[test]
fn a_copys_style_changes_no_other_copy_and_adds_no_draw_call() {
    let mut plain = started(player(square(20.0).color(Color::hex(0x404040))));
    let mut styled = plain.clone().with_tint(Color::hex(0xff0000));
    styled.place(around(150.0, 100.0));
    styled.style_mut().overrides.intensity = Some(2.0);
    styled.style_mut().blend = Some(Blend::Additive);
    let list =
        paint(200, 200, |painter| [&mut plain, &mut styled].into_iter().for_each(|player| player.paint(painter)));
    let pictures = render_on("effect-style", &list, Color::hex(0x101010), ColorSpace::Gamma);
    pictures.assert_pixel(100, 100, [0x40; 3]);
    pictures.assert_pixel(150, 100, [0x90, 0x10, 0x10]);
    assert_eq!(list.batches().len(), 1);
    styled.style_mut().hidden_emitters.push(0);
    assert!(drawn(&mut styled).draws().is_empty());
}

fn with_quarters(effect: impl Into<Effect>) -> EffectPlayer {
    let mut resources = Resources::default();
    resources.insert_image("quarters", art::quarters(16));
    resources.insert_image("top", art::image(16, 16, |_, y| [255, 255, 255, if y < 8 { 255 } else { 0 }]));
    started(EffectPlayer::new(&EffectAsset::new(effect, &resources).unwrap()))
}

#[test]
fn textures_stand_upright_and_sheets_pick_their_frames() {
    let quarters = || MaterialDesc::new().texture("quarters").filter(Filter::Nearest);
    let card = || square(100.0).material(quarters());
    let held = |sheet: Sheet, frame| sheet.progress(Value::ZERO).start_frame(frame);
    let (red, green, blue, yellow) = ([255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0]);
    let list = Sheet::new().sprites([Region(0.0, 0.0, 0.5, 0.5), Region(0.5, 0.0, 0.5, 1.0)]);
    let prop = Effect::default().props([Prop::new().scale((100.0, 100.0, 1.0)).material(quarters())]);
    let cases: [(_, Effect, _); 6] = [
        ("whole", card().into(), [red, green, blue, yellow]),
        ("mesh", card().draw(Draw::mesh("builtin:quad")).into(), [red, green, blue, yellow]),
        ("prop", prop, [red, green, blue, yellow]),
        ("clockwise", card().rotation(90).into(), [blue, red, yellow, green]),
        ("grid", card().sheet(held(Sheet::new().grid((2, 2)), 2)).into(), [blue; 4]),
        ("list", card().sheet(held(list, 1)).into(), [green, green, yellow, yellow]),
    ];
    for (name, effect, colors) in cases {
        let pictures = render(&format!("effect-texture-{name}"), &drawn(&mut with_quarters(effect)));
        for ((x, y), color) in [(75, 75), (125, 75), (75, 125), (125, 125)].into_iter().zip(colors) {
            pictures.assert_pixel(x, y, color);
        }
    }
}

#[test]
fn an_emitters_own_mask_stands_upright_and_covers_no_other() {
    let mask = SpriteMask::new().image("top").size((100.0, 80.0)).cutoff(0.5);
    let effect = Effect::new([square(300.0).mask(mask), square(20.0).position((0.0, -80.0, 0.0))]);
    render("effect-sprite-mask", &drawn(&mut with_quarters(effect))).assert_coverage(|at| {
        Some(inside(Rect::xywh(50.0, 60.0, 100.0, 40.0), at, 1.0)? + inside(around(100.0, 180.0), at, 1.0)?)
    });
}

#[test]
fn a_particle_with_no_texture_is_a_soft_dot() {
    let list = drawn(&mut started(player(Emitter::new().once(1).speed(0).size(100))));
    let [middle, between, corner] = [(100.5, 100.5), (125.5, 100.5), (140.5, 140.5)].map(|at| list.alpha_at(at.into()));
    assert!(middle > 0.98 && (0.2..0.5).contains(&between) && corner == 0.0);
}

#[test]
fn particles_pass_behind_and_in_front_of_a_model() {
    let mut cube = ModelInstance::new(Model::from(builtin::mesh("builtin:cube").unwrap()));
    (cube.scale, cube.color) = (Some(60.0), Color::BLACK);
    let effect = Effect::new([square(40.0).position((-30.0, 0.0, 50.0)), square(40.0).position((30.0, 0.0, -50.0))]);
    let mut player = started(player(effect));
    let pictures = render("effect-model", &paint(200, 200, |painter| player.paint_with_model(painter, &mut cube)));
    for (x, shown) in [(60, 1.0), (80, 0.0), (120, 1.0), (140, 1.0)] {
        pictures.assert_pixel(x, 100, grey(shown));
    }
}

#[test]
fn blended_frames_mix_their_texels_and_let_nothing_through() {
    let mut resources = Resources::default();
    resources.insert_image("quarters", art::quarters(16));
    let grid = || Sheet::new().grid((2, 2)).blend_frames(true);
    let at = |frame: f32| grid().progress(frame / 4.0);
    let looping = || grid().timing(SheetTiming::Fps(0.0));
    let listed = Sheet::new().sprites([Region(0.0, 0.5, 0.5, 0.5), Region(0.0, 0.0, 0.5, 0.5)]).blend_frames(true);
    let material = MaterialDesc::new().texture("quarters").filter(Filter::Nearest);
    let plain = square(40.0).material(material.clone());
    // The frames are red, green, blue and yellow.
    for (name, emitter, expected) in [
        ("quarter", plain.clone().sheet(at(0.25)), [191, 64, 0]),
        ("off", plain.clone().sheet(at(0.25).blend_frames(false)), [255, 0, 0]),
        ("next-row", plain.clone().sheet(at(1.5)), [0, 128, 128]),
        ("last", plain.clone().sheet(at(3.5)), [255, 255, 0]),
        ("loop", plain.clone().sheet(looping().start_frame(3.5)), [255, 128, 0]),
        ("row", plain.clone().sheet(looping().row(SheetRow::Only(1)).start_frame(1.75)), [64, 64, 191]),
        ("sprites", plain.clone().sheet(listed.progress(0.25)), [128, 0, 128]),
        ("moved", square(40.0).material(material.offset((0.5, 0.0))).sheet(at(0.25)), [64, 191, 0]),
        ("mesh", plain.clone().draw(Draw::mesh("builtin:cube")).sheet(at(0.25)), [191, 64, 0]),
    ] {
        let mut player = started(EffectPlayer::new(&EffectAsset::new(emitter, &resources).unwrap()));
        let list = paint(200, 200, |painter| {
            painter.fill(Rect::xywh(0.0, 0.0, 200.0, 200.0), Color::WHITE);
            painter.mask(&Mask::new(emberlay::MaskShape::ellipse(Rect::xywh(0.0, 0.0, 20.0, 10.0), 0.0)).inverted());
            player.paint(painter);
        });
        assert_eq!(list.draws().iter().any(|draw| draw.extras.is_some()), name != "off");
        render(&format!("effect-frame-blend-{name}"), &list).assert_pixel(105, 92, expected);
    }
}
