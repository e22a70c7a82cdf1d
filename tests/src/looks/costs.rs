//! The passes that looks take, and that a kept picture is the right one.

use emberlay::{
    Clip, Color, ColorSpace, DrawList, Glyph, Look, Painter, Pixmap, Rect, RenderStats, Resources, Viewport, look::*,
};
use glam::{Vec2, vec2};

use super::{Looks, every_filter};
use crate::harness::{Picture, art, paint, with_own_device};

pub const BACKGROUND: Color = Color::hex(0x506070);

/// Draws frame after frame with one renderer, and gives each one's passes and picture.
type Renderer<'a> = &'a mut dyn FnMut(&DrawList) -> (u32, Picture);

pub fn on_each_renderer(test: impl Fn(Renderer)) {
    let drawn = |render: &mut dyn FnMut(&mut Pixmap) -> RenderStats| {
        let mut pixmap = Pixmap::default();
        (render(&mut pixmap).passes, Picture { name: String::new(), pixmap })
    };
    let mut cpu = emberlay_cpu::Renderer::new();
    test(&mut |list| drawn(&mut |pixmap| cpu.render(list, BACKGROUND, ColorSpace::Linear, pixmap).unwrap()));
    crate::harness::for_each_gpu(|gpu| {
        test(&mut |list| drawn(&mut |pixmap| gpu.render(list, BACKGROUND, ColorSpace::Linear, pixmap).unwrap()));
    });
}

fn card_look() -> Look {
    Look::from(Outline::new().width(4.0).color(Color::WHITE)).with(Shadow::new().offset(vec2(0.0, 6.0)).blur(4.0))
}

/// Cards that all differ, in rows of 20.
fn cards(painter: &mut Painter, count: u32, look: &Look) {
    for index in 0..count {
        let node = Rect::xywh(10.0 + (index % 20) as f32 * 50.0, 10.0 + (index / 20) as f32 * 50.0, 36.0, 30.0);
        painter.scoped(|painter| {
            painter.look(look, LookBox::new(node).with_id(index.into()), &Resources::default());
            painter.fill(emberlay::RoundedRect::new(node, 6.0), Color::hex(0x20_40_00 + index));
            painter.fill(node.inset(8.0), Color::hex(0xffcc66));
        });
    }
}

#[test]
fn cards_share_their_passes_and_keep_their_pictures() {
    on_each_renderer(|render| {
        for count in [40, 400] {
            let list = paint(1010, 1010, |painter| cards(painter, count, &card_look()));
            let [first, second, third] = [(); 3].map(|()| render(&list));
            assert_eq!([first.0, second.0, third.0], [6, 1, 1], "{count} cards");
            assert!([second, third].iter().all(|later| later.1.difference(&first.1).most <= 1));
        }
    });
}

#[test]
fn kept_cards_are_one_draw_call() {
    with_own_device(|mut gpu| {
        let list = paint(1010, 110, |painter| cards(painter, 20, &card_look()));
        let mut calls = || gpu.render(&list, BACKGROUND, ColorSpace::Gamma, &mut Pixmap::default()).unwrap().draw_calls;
        assert_eq!([calls(), calls()][1], 1);
    });
}

#[test]
fn a_list_that_scrolls_is_not_filtered_again_and_is_exact_at_rest() {
    let looks = [card_look(), Filter::Grayscale(1.0).into(), Look::from(Filter::Blur(3.0)).tilt(vec2(0.0, 30.0))];
    on_each_renderer(|render| {
        for look in &looks {
            let frame = |list: &mut DrawList, scroll: f32| {
                let mut painter = Painter::new(list, Viewport::new(300, 100).with_scale(1.25));
                painter.clip(Clip::new(Rect::xywh(0.0, 20.0, 240.0, 50.0)).with_softness(8.0));
                painter.translate(Vec2::NEG_Y * scroll);
                cards(&mut painter, 3, look);
            };
            let mut list = DrawList::default();
            let passes = [0.3, 1.1, 2.75, 8.0, 9.33, 9.33, 9.33].map(|scroll| {
                frame(&mut list, scroll);
                render(&list).0.min(2)
            });
            assert_eq!(passes, [2, 1, 1, 1, 1, 2, 1], "{look:?}");
            let mut fresh = DrawList::default();
            frame(&mut fresh, 9.33);
            assert_eq!(render(&list).1.difference(&render(&fresh).1).most, 0);

            frame(&mut list, 9.7);
            frame(&mut fresh, 9.7);
            frame(&mut fresh, 9.7);
            let moving = render(&list).1.difference(&render(&fresh).1);
            assert!(moving.mean < 1.0, "{look:?}: {moving:?}");
        }
    });
}

#[test]
fn a_frame_in_two_steps_is_the_frame_in_one() {
    let node = LookBox::new(Rect::xywh(16.0, 16.0, 48.0, 44.0)).with_id(1);
    let viewport = Viewport::new(80, 80);
    on_each_renderer(|render| {
        for look in [card_look(), card_look().tilt(vec2(0.0, 140.0))] {
            let [mut whole, mut stepped] = [(); 2].map(|()| DrawList::default());
            for scroll in [0.0, 0.3, 0.6].map(|down| Vec2::Y * down) {
                let enter = |painter: &mut Painter| {
                    painter.translate(scroll);
                    painter.look(&look, node, &Resources::default());
                };
                Painter::new(&mut whole, viewport).scoped(|painter| {
                    enter(painter);
                    painter.card(node.shape.rect);
                });
                Painter::new(&mut stepped, viewport).scoped(|painter| {
                    painter.translate(scroll);
                    painter.enter_look_space(&look, node);
                    painter.card(node.shape.rect);
                });
                Painter::resume(&mut stepped, viewport).scoped(|painter| {
                    enter(painter);
                    painter.replay(Default::default());
                });
                assert!(render(&whole).1.difference(&render(&stepped).1).most <= 1);
            }
        }
    });
}

#[test]
fn a_material_that_reads_its_position_is_drawn_at_each_place() {
    let mut stripes = emberlay::Material::new();
    let wgsl = "fn material(s: Surface) -> vec4f { return vec4f(vec3f(step(40.0, s.position.x)), 1.0); }";
    stripes.custom = Some(emberlay::CustomShading::new(emberlay::Shader::new("stripes", wgsl)));
    let list = paint(80, 40, |painter| {
        for node in [10.0, 50.0].map(|left| Rect::xywh(left, 10.0, 20.0, 20.0)) {
            painter.with_look(Filter::Blur(1.0), node, |painter| painter.fill(node, &stripes));
        }
    });
    crate::harness::render_on_gpus("kept-position", &list, BACKGROUND, ColorSpace::Gamma)
        .assert_pixels(|x, y| (y == 20 && x % 40 == 20).then(|| crate::harness::grey(f32::from(x > 40))));
}

#[test]
fn any_change_is_drawn() {
    let node = Rect::xywh(16.0, 16.0, 48.0, 44.0);
    let frame = |filter: &Filter, time: f32, size: f32| {
        crate::harness::paint_in(Viewport::new(80, 80).with_time(time), |painter| {
            // The blur makes a kept picture of whatever comes before it.
            painter.with_look(Look::from(filter.clone()).with(Filter::Blur(0.5)), node, |it| it.card(node.inset(size)));
        })
    };
    let mut lists = Vec::new();
    for filter in every_filter() {
        lists.extend([frame(&filter, 0.0, 0.0), frame(&filter, 0.4, 0.0), frame(&filter, 0.4, 0.25)]);
    }
    let mut kept = emberlay_cpu::Renderer::new();
    for list in &lists {
        let [mut ours, mut fresh] = [(); 2].map(|()| Pixmap::default());
        kept.render(list, BACKGROUND, ColorSpace::Gamma, &mut ours).unwrap();
        emberlay_cpu::Renderer::new().render(list, BACKGROUND, ColorSpace::Gamma, &mut fresh).unwrap();
        assert!(ours.pixels() == fresh.pixels(), "{:?}", list.steps());
    }
}

#[test]
fn only_the_filters_after_a_change_are_run_again() {
    let node = Rect::xywh(16.0, 16.0, 48.0, 44.0);
    on_each_renderer(|render| {
        let mut passes = |look: Look| render(&paint(80, 80, |it| it.block(look, node, Color::hex(0x123456)))).0;
        passes(card_look().with(Shine::new().position(0.2)));
        assert_eq!(passes(card_look().with(Shine::new().position(0.3))), 1);
        passes(Look::new().tilt(vec2(0.0, 20.0)));
        assert_eq!(passes(Look::new().tilt(vec2(0.0, 25.0))), 2);
    });
}

#[test]
fn what_is_neutral_out_of_view_or_reads_one_pixel_takes_no_layer() {
    let node = Rect::xywh(16.0, 16.0, 48.0, 44.0);
    let image = art::blob(8);
    let neutral = [
        Filter::Blur(0.0),
        Filter::Saturate(1.0),
        Outline::new().width(0.0).into(),
        Transition::new().amount(0.0).into(),
    ];
    let one_pixel = Look::from(Filter::Grayscale(1.0)).with(Shine::new().position(0.5)).with(Transition::new());
    let list = paint(80, 80, |painter| {
        let look = Look::new().filters(neutral.clone()).backdrop(neutral).tilt(vec2(360.0, 0.0));
        painter.with_look(look, node, |painter| painter.card(node));
        assert!(!painter.is_visible(Rect::xywh(90.0, 0.0, 9.0, 9.0)));
        let far = Rect::xywh(16.0, 120.0, 48.0, 44.0);
        painter.with_look(card_look().backdrop([Filter::Blur(3.0)]), far, |painter| painter.card(far));
        painter.with_look(Look::new().face(Face::Back), node, |painter| {
            painter.unmask();
            assert!(!painter.is_visible(node));
        });
        painter.with_look(one_pixel.clone(), node, |painter| painter.fill(node, &image));
        painter.with_look(one_pixel, node, |painter| {
            painter.glyphs([node, node.inset(-2.0)].map(|rect| Glyph::new(&image, rect)), Color::WHITE);
        });
    });
    assert_eq!((list.layers().len(), list.batches().len()), (1, 1));
}

#[test]
fn a_steady_frame_of_looks_paints_with_no_allocation() {
    let look = card_look().with(Shine::new()).backdrop([Filter::Blur(4.0)]).tilt(vec2(5.0, 0.0));
    let mut list = DrawList::default();
    let mut frame = || cards(&mut Painter::new(&mut list, Viewport::new(300, 100).with_time(0.5)), 5, &look);
    (0..3).for_each(|_| frame());
    assert_eq!(allocation_counter::measure(frame).count_total, 0);
}

#[test]
fn a_picture_is_drawn_again_if_its_encoder_was_dropped() {
    with_own_device(|mut gpu| {
        let list = paint(100, 100, |painter| cards(painter, 1, &card_look()));
        let device = gpu.device().clone();
        let mut frame = emberlay_wgpu::Frame::default();
        let target = emberlay_wgpu::Target::new(wgpu::TextureFormat::Rgba16Float);
        let passes = [false, true, true].map(|submits| {
            let mut encoder = device.create_command_encoder(&Default::default());
            let stats = gpu.renderer_mut().prepare(&mut encoder, &list, target, &mut frame).unwrap();
            if submits {
                gpu.queue().submit([encoder.finish()]);
            }
            stats.passes
        });
        assert_eq!(passes, [6, 6, 1]);
    });
}
