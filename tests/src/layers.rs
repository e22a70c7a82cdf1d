//! Many layers and long chains: the memory that they hold at once, what they cost, and that the picture stays.

use emberlay::{
    Blend, Clip, Color, ColorSpace, DrawList, HitId, Material, Painter, Pixmap, Rect, Threshold, list::OverBudget,
};
use glam::{Affine2, Vec2, vec2};

use crate::harness::{WholeScreen, for_each_gpu, grey, paint, render};

const SIDE: u32 = 1024;
const SCREEN: Rect = Rect::xywh(0.0, 0.0, SIDE as f32, SIDE as f32);

/// The most screens that a renderer holds at once.
fn screens_held(list: &DrawList) -> f32 {
    let layers = list.layers().split_last().unwrap().1;
    let held_at = |now: usize| {
        let held = layers[..=now].iter().filter(|layer| layer.last_reader as usize >= now);
        held.map(|layer| layer.bounds.size().element_product()).sum::<f32>()
    };
    (0..layers.len()).map(held_at).fold(0.0, f32::max) / list.size().as_vec2().element_product()
}

/// Two dots in opposite corners, which make a layer as large as the screen and are quick to draw.
fn corners(painter: &mut Painter, index: u32, color: Color) {
    painter.fill(Rect::xywh(index as f32, 0.0, 1.0, 1.0), color);
    painter.fill(Rect::xywh(SIDE as f32 - 1.0, SIDE as f32 - 1.0, 1.0, 1.0), color);
}

fn group(painter: &mut Painter, index: u32) {
    painter.scoped(|painter| {
        painter.opacity(0.5);
        painter.isolate();
        corners(painter, index, Color::WHITE);
    });
}

#[test]
fn groups_side_by_side_take_turns_with_their_memory() {
    let many = |count| paint(SIDE, SIDE, |painter| (0..count).for_each(|index| group(painter, index)));
    assert!(screens_held(&many(600)) < 20.0, "{}", screens_held(&many(600)));
    assert_eq!(many(600).check_budget(), Ok(()));
    render("many-groups", &many(40)).assert_pixels(|x, y| (y == 0).then(|| grey(if x < 40 { 0.5 } else { 0.0 })));
}

#[test]
fn groups_inside_each_other_take_turns_with_their_memory() {
    let list = paint(SIDE, SIDE, |painter| {
        for index in 0..30 {
            painter.isolate();
            group(painter, index);
        }
    });
    assert!(screens_held(&list) <= 3.0, "{}", screens_held(&list));
    render("nested-groups", &list).assert_pixels(|x, y| (y == 0).then(|| grey(if x < 30 { 0.5 } else { 0.0 })));
}

#[test]
fn drawn_masks_take_turns_with_their_memory() {
    let list = paint(SIDE, SIDE, |painter| {
        for index in 0..40 {
            painter.scoped(|painter| {
                painter.drawn_mask(Threshold::NONE, |painter| corners(painter, index, Color::WHITE));
                painter.fill(Rect::xywh(0.0, 0.0, 64.0, 1.0), Color::new(index as f32 / 40.0, 1.0, 0.0, 1.0));
                painter.hit_region(HitId(index.into()), SCREEN);
            });
        }
    });
    assert!(screens_held(&list) < 20.0, "{}", screens_held(&list));
    render("many-masks", &list).assert_pixels(|x, y| (y == 0 && x < 40).then(|| [grey(x as f32 / 40.0)[0], 255, 0]));
    assert_eq!(list.hits_at(vec2(27.5, 0.5), 0.5).collect::<Vec<_>>(), [HitId(27)]);
}

#[test]
fn a_frame_past_the_budget_is_refused_by_every_renderer() {
    let mut multiply = Material::default();
    multiply.blend = Blend::Multiply;
    // Multiplying needs the host's picture, so the groups between cannot be flattened.
    let too_large = paint(SIDE, SIDE, |painter| {
        for index in 0..200 {
            group(painter, index);
            painter.fill(SCREEN, &multiply);
        }
    });
    let too_many = paint(4, 4, |painter| (0..30_000).for_each(|_| group(painter, 0)));
    assert!(matches!(too_large.check_budget(), Err(OverBudget::Memory { most_mib: 512, .. })));
    assert_eq!(too_many.check_budget(), Err(OverBudget::Layers(30_001)));
    for list in [too_large, too_many] {
        let (mut pixmap, why) = (Pixmap::default(), list.check_budget().unwrap_err());
        assert_eq!(
            emberlay_cpu::Renderer::new().render(&list, Color::BLACK, ColorSpace::Gamma, &mut pixmap),
            Err(why.into())
        );
        for_each_gpu(|gpu| {
            assert_eq!(gpu.render(&list, Color::BLACK, ColorSpace::Gamma, &mut pixmap), Err(why.into()))
        });
    }
}

#[test]
fn shown_masks_inside_each_other_cost_a_pass_each() {
    fn nest(painter: &mut Painter, depth: u8) {
        if depth > 0 {
            painter.shown_mask(depth.into(), Threshold::NONE, |painter| nest(painter, depth - 1));
            painter.fill(Rect::xywh(0.0, 0.0, 64.0, f32::from(depth)), Color::WHITE);
        } else {
            painter.fill(Rect::xywh(0.0, 0.0, 32.0, 64.0), Color::hex(0xff0000));
        }
    }
    let list = paint(64, 64, |painter| nest(painter, 50));
    assert!(list.layers().len() == 51 && list.draws().len() < 200, "{} draws", list.draws().len());
    let expected = |x, y| {
        if x >= 32 {
            [0; 3]
        } else if y < 50 {
            [255; 3]
        } else {
            [255, 0, 0]
        }
    };
    render("shown-masks", &list).assert_pixels(|x, y| Some(expected(x, y)));
    assert_eq!(list.alpha_at(vec2(3.5, 3.5)), 1.0);
}

#[test]
fn deep_clips_cost_in_proportion_to_what_is_drawn() {
    let clip = |painter: &mut Painter, depth: u32| {
        painter.transform(Affine2::from_angle(0.0005));
        let rect = Rect::xywh(0.0, 0.0, 500.0, 500.0).expand(Vec2::splat(-(depth as f32)));
        painter.clip(Clip::new(rect).with_radius(9.0).with_softness(2.0));
    };
    let deep = |count| {
        paint(512, 512, |painter| {
            for depth in 0..count {
                clip(painter, depth);
                painter.scoped(|painter| {
                    painter.set_target_from_local(Affine2::IDENTITY);
                    painter.fill(SCREEN, if depth % 2 == 0 { Color::WHITE } else { Color::BLACK });
                });
            }
        })
    };
    let links_a_draw = |list: &DrawList| list.draws().iter().map(|draw| list.chain(draw).len()).max().unwrap();
    assert!(links_a_draw(&deep(150)) <= 24, "{}", links_a_draw(&deep(150)));
    assert_eq!(deep(7).layers().len(), 1);

    let under_clips = |times| {
        paint(512, 512, |painter| {
            (0..20).for_each(|_| clip(painter, 0));
            (1..times).for_each(|_| painter.fill(SCREEN, Color::BLACK));
            painter.whiten();
        })
    };
    assert_eq!((under_clips(1).layers().len(), under_clips(8).layers().len()), (1, 2));
    render("baked-clips", &under_clips(8)).assert_same(&render("unbaked-clips", &under_clips(1)));
}
