//! What must hold for any tree, tried on seeded random ones.

mod timelines;

use std::sync::Arc;

use emberlay::{
    Blend, Clip, Color, ColorSpace, DrawList, Geometry, Image, Look, Mask, MaskShape, Material, Painter, Rect,
    Resources, Sort, Threshold,
    look::{Filter, LookBox},
};
use fastrand::Rng;
use glam::{Affine2, Vec2, vec2};

use crate::{
    harness::{art, paint, render, render_on},
    looks::{costs::on_each_renderer, every_filter},
};

const SIZE: u32 = 128;
const SEEDS: std::ops::Range<u64> = 0..12;
/// The trees of these seeds have filters, backdrops and tilts too.
const SEEDS_WITH_LOOKS: std::ops::Range<u64> = 100..106;

/// Paints a random tree. Its choices depend on the seed alone.
struct Tree {
    random: Rng,
    image: Image,
    /// Keeps each draw from joining a batch.
    unbatched: bool,
    sorts: bool,
    /// Those to choose from.
    filters: Vec<Filter>,
    /// Moves what is in some of the looks by this much.
    nudge: f32,
}

impl Tree {
    fn new(seed: u64) -> Self {
        let filters = if SEEDS_WITH_LOOKS.contains(&seed) { every_filter() } else { Vec::new() };
        Self { random: Rng::with_seed(seed), image: art::blob(32), unbatched: false, sorts: true, filters, nudge: 0.0 }
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.random.f32()
    }

    fn rect(&mut self, least: f32, most: f32) -> Rect {
        let center = vec2(self.between(10.0, 118.0), self.between(10.0, 118.0));
        Rect::from_center_size(center, vec2(self.between(least, most), self.between(least, most)))
    }

    fn color(&mut self) -> Color {
        Color::new(self.random.f32(), self.random.f32(), self.random.f32(), self.between(0.4, 1.0))
    }

    fn sprites(&mut self) -> Arc<Geometry> {
        art::sprites((0..6).map(|_| art::sprite(self.rect(6.0, 40.0), self.color())))
    }

    fn paint(&mut self, painter: &mut Painter, depth: u32) {
        for _ in 0..3 {
            painter.scoped(|painter| {
                self.change_state(painter);
                if !self.filters.is_empty() {
                    self.add_look(painter);
                }
                self.draw(painter);
                if depth > 0 {
                    self.paint(painter, depth - 1);
                }
            });
        }
    }

    fn change_state(&mut self, painter: &mut Painter) {
        let (rect, middle) = (self.rect(60.0, 160.0), Vec2::splat(64.0));
        match self.random.u8(..10) {
            0 => painter.clip(rect),
            1 => painter
                .clip(Clip::new(rect).with_radius(self.between(0.0, 30.0)).with_softness(self.between(0.0, 12.0))),
            2 => painter.mask(&Mask::image(rect, &self.image)),
            3 => painter.mask(&Mask::new(MaskShape::ellipse(self.rect(20.0, 60.0), 0.0)).inverted()),
            4 => painter.drawn_mask(Threshold::NONE, |painter| painter.fill(rect, &self.image)),
            5 => painter.opacity(self.between(0.4, 1.0)),
            6 => painter.isolate(),
            7 if self.sorts => painter.sort(Sort::default().with_order(self.random.i32(-1..2))),
            _ => {
                let scale = vec2(self.between(0.7, 1.3), self.between(0.7, 1.3));
                painter.transform(Affine2::from_scale_angle_translation(scale, self.between(-1.0, 1.0), middle));
                painter.translate(-middle);
            }
        }
    }

    fn add_look(&mut self, painter: &mut Painter) {
        let [first, second] = [(); 2].map(|()| self.filters[self.random.usize(..self.filters.len())].clone());
        let tilt = vec2(self.between(-50.0, 50.0), self.between(-50.0, 50.0));
        let look = match self.random.u8(..16) {
            0 => Look::from(first),
            1 => Look::from(first).with(second),
            2 => Look::new().tilt(tilt),
            3 => Look::from(first).tilt(tilt + vec2(0.0, 180.0)),
            4 => Look::new().backdrop([first]),
            _ => return,
        };
        let node = LookBox::new(self.rect(40.0, 100.0)).with_id(self.random.u64(..));
        painter.look(&look, node, &Resources::default());
        if self.random.u8(..3) == 0 {
            painter.translate(Vec2::X * self.nudge);
        }
    }

    fn draw(&mut self, painter: &mut Painter) {
        let blends = [Blend::Alpha, Blend::Alpha, Blend::Additive, Blend::SoftAdditive, Blend::Multiply];
        let plain = Material::new().with_blend(blends[self.random.usize(..blends.len())]).with_tint(self.color());
        if self.unbatched {
            painter.split();
        }
        match self.random.u8(..3) {
            0 => painter.fill(emberlay::RoundedRect::new(self.rect(10.0, 60.0), 6.0), &plain),
            1 => painter.fill(self.rect(10.0, 60.0), &plain.with_image(self.image.clone())),
            _ => painter.geometry(&self.sprites(), Affine2::IDENTITY, &plain.with_image(self.image.clone())),
        }
    }

    fn list(mut self) -> DrawList {
        paint(SIZE, SIZE, |painter| self.paint(painter, 2))
    }
}

#[test]
fn every_renderer_draws_what_the_list_defines() {
    let background = Color::hex(0x607080);
    for seed in SEEDS {
        let (list, space) =
            (Tree::new(seed).list(), if seed % 2 == 0 { ColorSpace::Gamma } else { ColorSpace::Linear });
        render_on(&format!("random-{seed}"), &list, background, space).assert_pixels_within(6, |x, y| {
            let color = || list.color_at(vec2(x as f32, y as f32) + 0.5, background, space);
            (x % 9 == 4 && y % 9 == 4)
                .then(|| color().truncate().to_array().map(|c| (space.encode(c) * 255.0).round() as u8))
        });
    }
}

#[test]
fn the_renderers_agree_on_looks_in_linear_space_and_on_a_light_background() {
    for seed in SEEDS_WITH_LOOKS {
        let list = Tree::new(seed).list();
        assert!(!list.steps().is_empty());
        render_on(&format!("random-{seed}"), &list, Color::hex(0xe8e4d8), ColorSpace::Linear);
    }
}

#[test]
fn kept_pictures_change_nothing() {
    on_each_renderer(|render| {
        for seed in SEEDS_WITH_LOOKS {
            let [still, nudged] = [0.0, 3.0].map(|nudge| Tree { nudge, ..Tree::new(seed) }.list());
            let (_, fresh) = render(&nudged);
            // Another tree's frames have the renderer drop what it has kept.
            let other = Tree::new(seed - SEEDS_WITH_LOOKS.start).list();
            let frames = [&other, &still, &still, &nudged, &nudged].map(&mut *render);
            assert!(frames[2].0 < frames[1].0, "{seed}: nothing was kept");
            assert!(frames[2].1.difference(&frames[1].1).most <= 2, "{seed}");
            assert!(frames[3..].iter().all(|(_, later)| later.difference(&fresh).most <= 2), "{seed}");
        }
    });
}

#[test]
fn nothing_is_drawn_outside_a_clip() {
    for seed in SEEDS.chain(SEEDS_WITH_LOOKS) {
        let mut tree = Tree::new(seed);
        let (local, angle) = (Rect::xywh(-30.0, -20.0, 60.0, 40.0), (seed % 3) as f32 * 0.5);
        let placing = Affine2::from_angle_translation(angle, Vec2::splat(64.0));
        let list = paint(SIZE, SIZE, |painter| {
            painter.transform(placing);
            painter.clip(local);
            painter.set_target_from_local(Affine2::IDENTITY);
            tree.paint(painter, 2);
        });
        let reach = local.expand(Vec2::splat(if angle == 0.0 { 0.0 } else { 0.5 }));
        let outside = |x, y| !reach.contains(placing.inverse().transform_point2(vec2(x as f32, y as f32) + 0.5));
        let pictures = render(&format!("random-clipped-{seed}"), &list);
        pictures.assert_pixels_within(0, |x, y| outside(x, y).then_some([0; 3]));
        assert!(pictures.iter().all(|picture| picture.places().any(|(x, y)| picture.rgb(x, y) != [0; 3])));
    }
}

#[test]
fn batching_changes_nothing() {
    for seed in SEEDS.chain(SEEDS_WITH_LOOKS) {
        let [batched, apart] =
            [false, true].map(|unbatched| Tree { unbatched, sorts: false, ..Tree::new(seed) }.list());
        // Looks may leave no two draws that could join.
        assert!(batched.batches().len() < apart.batches().len() || SEEDS_WITH_LOOKS.contains(&seed));
        render(&format!("random-batched-{seed}"), &batched)
            .assert_same(&render(&format!("random-apart-{seed}"), &apart));
    }
}

#[test]
fn culling_changes_nothing() {
    for seed in SEEDS {
        let window = paint(40, 40, |painter| {
            painter.translate(Vec2::splat(-50.0));
            Tree::new(seed).paint(painter, 2);
        });
        let whole = Tree::new(seed).list();
        assert!(window.draws().len() < whole.draws().len());
        let whole = render(&format!("random-whole-{seed}"), &whole);
        render(&format!("random-window-{seed}"), &window)
            .assert_pixels_within(4, |x, y| Some(whole.0[0].rgb(x + 50, y + 50)));
    }
}
