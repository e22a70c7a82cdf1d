//! Fills, images, glyphs, sprites, strips and triangles.

use std::sync::Arc;

use emberlay::{
    Color, ColorSpace, Filter, Geometry, Glyph, Gradient, Image, Overlaps, Paint, Rect, RoundedRect, Section,
    SheetLayout, Sprite, Vertex, Wrap,
};
use glam::{Affine2, Vec2, vec2};

use crate::harness::{art, grey, paint, render, render_on};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const YELLOW: [u8; 3] = [255, 255, 0];

#[test]
fn a_fill_covers_each_pixel_by_its_area() {
    let rect = Rect::xywh(4.25, 6.5, 20.5, 10.0);
    let pictures = render("fill", &paint(32, 24, |painter| painter.fill(rect, Color::WHITE)));
    pictures.assert_coverage(|at| {
        Some(rect.intersect(Rect::from_center_size(at, Vec2::ONE)).size().max(Vec2::ZERO).element_product())
    });
}

#[test]
fn a_border_lies_inside_its_box() {
    let list = paint(64, 48, |painter| {
        painter.border(RoundedRect::new(Rect::xywh(8.0, 8.0, 48.0, 32.0), 12.0), 3.0, Color::WHITE);
    });
    let pictures = render("border", &list);
    pictures.assert_pixels(|x, y| (x == 32).then(|| grey(f32::from(matches!(y, 8..11 | 37..40)))));
    pictures.assert_pixel(9, 9, [0; 3]);
    pictures.assert_agree_everywhere();
}

#[test]
fn an_image_at_its_own_size_is_copied_exactly() {
    let texel = |x: u32, y: u32| [(x * 37 % 256) as u8, (y * 91 % 256) as u8, (x * y % 256) as u8, 255];
    let list = paint(40, 30, |painter| painter.fill(Rect::xywh(0.0, 0.0, 40.0, 30.0), &art::image(40, 30, texel)));
    for picture in render("image-exact", &list).iter() {
        assert!(picture.places().all(|(x, y)| picture.rgba(x, y) == texel(x, y)), "{}", picture.name);
    }
}

#[test]
fn premultiplied_colours_are_interpolated_as_they_are_and_decoded_last() {
    // From half-transparent red to green light, times a grey texel, over blue.
    let ends = [[128, 0, 0, 128], [0, 200, 0, 0]];
    let corners = Rect::xywh(0.0, 0.0, 64.0, 8.0).corners();
    let vertices = corners.map(|at| Vertex::new(at.extend(0.0), Vec2::ZERO, ends[usize::from(at.x > 0.0)]));
    let image = art::image(1, 1, |_, _| [204, 204, 204, 255]);
    let list =
        paint(64, 8, |painter| painter.premultiplied_triangles(&vertices, &[0, 1, 2, 0, 2, 3], &image, Overlaps::None));
    for space in [ColorSpace::Gamma, ColorSpace::Linear] {
        render_on(&format!("premultiplied-{space:?}"), &list, Color::hex(0x0000ff), space).assert_pixels(|x, _| {
            let share = (x as f32 + 0.5) / 64.0;
            let alpha = 128.0 * (1.0 - share);
            let blue = 255.0 * space.encode(1.0 - alpha / 255.0);
            Some([0.8 * alpha, 0.8 * 200.0 * share, blue].map(|channel| channel.round() as u8))
        });
    }
}

#[test]
fn a_region_shows_nothing_of_its_neighbours() {
    let green = art::quarters(8).region(Rect::xywh(4.0, 0.0, 4.0, 4.0));
    for (name, wrap) in [("clamp", Wrap::Clamp), ("repeat", Wrap::Repeat), ("mirror", Wrap::Mirror)] {
        let image = green.clone().with_wrap(wrap);
        let list = paint(64, 64, |painter| {
            painter.fill(Rect::xywh(0.0, 0.0, 64.0, 64.0), Paint::from(&image).tiled(Vec2::splat(2.3)));
        });
        render(&format!("region-{name}"), &list).assert_pixels(|_, _| Some(GREEN));
    }
}

#[test]
fn a_repeating_image_blends_across_its_seam() {
    let image = art::image(2, 1, |x, _| if x == 0 { [0, 0, 0, 255] } else { [255; 4] });
    let list = paint(64, 4, |painter| {
        painter.fill(Rect::xywh(0.0, 0.0, 64.0, 4.0), Paint::from(&image).tiled(vec2(2.0, 1.0)));
    });
    render("seam", &list).assert_coverage(|at| Some(1.0 - ((at.x + 24.0) % 32.0 - 16.0).abs() / 16.0));
}

#[test]
fn a_shrunk_image_is_averaged_and_a_pixelated_one_is_not() {
    let checks = art::image(256, 256, |x, y| if (x + y) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
    let sharp = art::quarters(2).with_filter(Filter::Nearest);
    let list = paint(64, 32, |painter| {
        painter.fill(Rect::xywh(0.0, 0.0, 23.0, 23.0), &checks);
        painter.fill(Rect::xywh(32.0, 0.0, 32.0, 32.0), &sharp);
    });
    let pictures = render("filtering", &list);
    pictures.assert_pixels(|x, y| (x < 23 && y < 23).then_some(grey(0.5)));
    pictures.assert_pixels(|x, y| (x >= 32).then(|| [RED, GREEN, BLUE, YELLOW][(y / 16 * 2 + (x - 32) / 16) as usize]));
}

#[test]
fn a_nine_slice_keeps_its_borders() {
    let in_frame = |x: u32, y: u32, width: u32, height: u32| x < 4 || y < 4 || x >= width - 4 || y >= height - 4;
    let frame = art::image(12, 12, |x, y| if in_frame(x, y, 12, 12) { [255, 0, 0, 255] } else { [0, 0, 255, 255] });
    let frame = frame.with_border(4.0).with_filter(Filter::Nearest);
    let list = paint(90, 40, |painter| painter.fill(Rect::xywh(0.0, 0.0, 90.0, 40.0), &frame));
    render("nine-slice", &list).assert_pixels(|x, y| Some(if in_frame(x, y, 90, 40) { RED } else { BLUE }));
}

#[test]
fn gradients_follow_their_stops() {
    let (stops, rect) = ([(0.0, Color::BLACK), (1.0, Color::WHITE)], Rect::xywh(0.0, 0.0, 100.0, 60.0));
    let linear = Gradient::linear(vec2(0.2, 0.0), vec2(0.8, 0.0), &stops);
    render("gradient-linear", &paint(100, 60, |painter| painter.fill(rect, &linear)))
        .assert_coverage(|at| Some((at.x - 20.0) / 60.0));
    let radial = Gradient::radial(Vec2::splat(0.5), Vec2::splat(0.5), &stops);
    render("gradient-radial", &paint(100, 60, |painter| painter.fill(rect, &radial)))
        .assert_coverage(|at| Some(((at - rect.center()) / rect.center()).length()));
}

#[test]
fn each_glyph_has_its_own_picture_in_one_draw() {
    let images = [64, 128, 255].map(|alpha| Image::from_alpha8(8, 8, &[alpha; 64]).unwrap());
    let list = paint(24, 8, |painter| {
        let places = (0..3).map(|index| Rect::xywh(8.0 * index as f32, 0.0, 8.0, 8.0));
        painter.glyphs(images.iter().zip(places).map(|(image, rect)| Glyph::new(image, rect)), Color::hex(0x00ff00));
    });
    assert_eq!(list.draws().len(), 1);
    render("glyphs", &list).assert_pixels(|x, _| Some([0, [64, 128, 255][x as usize / 8], 0]));
}

#[test]
fn a_sprite_shows_the_frame_of_its_sheet() {
    let frame = |index: u32| Sprite {
        depth_and_frame: Sprite::pack(0.0, index),
        ..art::sprite(Rect::xywh(8.0 * index as f32, 0.0, 8.0, 8.0), Color::WHITE)
    };
    let (image, sprites) = (art::quarters(16), art::sprites((0..5).map(frame)));
    let regions = [Rect::xywh(0.5, 0.5, 0.5, 0.5), Rect::xywh(0.0, 0.0, 0.5, 0.5)];
    for (name, sheet, expected) in [
        ("sheet-grid", SheetLayout::Grid { columns: 2, rows: 2 }, [RED, GREEN, BLUE, YELLOW, RED]),
        ("sheet-regions", SheetLayout::Regions(&regions), [YELLOW, RED, YELLOW, RED, YELLOW]),
    ] {
        let list = paint(40, 8, |painter| {
            painter.geometry(&sprites, Affine2::IDENTITY, Paint::from(&image).with_sheet(sheet))
        });
        render(name, &list).assert_pixels(|x, _| Some(expected[x as usize / 8]));
    }
}

#[test]
fn triangles_mix_their_colours_and_share_an_edge_once() {
    let half_white = Color::WHITE.with_alpha(0.5);
    let half_black = Color::BLACK.with_alpha(0.5);
    let quad = art::quad(Rect::xywh(0.0, 0.0, 64.0, 64.0), [half_black, half_white, half_white, half_black]);
    let list = paint(64, 64, |painter| painter.geometry(&quad, Affine2::IDENTITY, Color::WHITE));
    render("triangles", &list).assert_coverage(|at| Some(at.x / 128.0));
}

#[test]
fn turned_and_scaled_draws_agree_on_every_renderer() {
    let image = art::blob(64);
    for (space, name) in [(ColorSpace::Gamma, "single-draws-gamma"), (ColorSpace::Linear, "single-draws-linear")] {
        let list = paint(400, 100, |painter| {
            for (index, scale) in [0.2, 0.36, 0.7, 1.4].into_iter().enumerate() {
                let center = vec2(50.3 + 100.0 * index as f32, 50.7);
                let transform = Affine2::from_scale_angle_translation(Vec2::splat(scale), 0.4 + index as f32, center);
                let sprite = art::sprite(Rect::xywh(-32.0, -32.0, 64.0, 64.0), Color::new(1.0, 0.8, 0.6, 0.9));
                painter.geometry(&art::sprites([sprite]), transform, &image);
            }
        });
        render_on(name, &list, Color::hex(0x8890a0), space).assert_agree_everywhere();
    }
}

#[test]
fn primitives_that_are_not_finite_spoil_no_others() {
    let good = art::sprite(Rect::xywh(0.0, 0.0, 8.0, 8.0), Color::WHITE);
    let bad = [Sprite { center: Vec2::NAN, ..good }, Sprite { right: Vec2::INFINITY, ..good }];
    let mut quad = std::sync::Arc::unwrap_or_clone(art::quad(Rect::xywh(8.0, 0.0, 8.0, 8.0), [Color::WHITE; 4]));
    quad.vertices.push(emberlay::Vertex { position: glam::Vec3::NAN, ..quad.vertices[0] });
    quad.indices.extend([0, 1, 4, 0, 1, 99]);
    quad.sprites.extend([bad[0], good, bad[1]]);
    quad.bounds = Rect::xywh(0.0, 0.0, 32.0, 8.0);
    let list = paint(32, 8, |painter| painter.geometry(&quad.into(), Affine2::IDENTITY, Color::WHITE.with_alpha(0.5)));
    render("not-finite", &list).assert_coverage(|at| Some(if at.x < 16.0 { 0.5 } else { 0.0 }));
}

#[test]
fn many_sprites_each_land_in_their_place() {
    let color = |x: u32, y: u32| [x as u8, y as u8, (x ^ y) as u8];
    let sprites = art::sprites((0..200 * 150).map(|index| {
        let (x, y) = (index % 200, index / 200);
        let [r, g, b] = color(x, y);
        art::sprite(Rect::xywh(x as f32, y as f32, 1.0, 1.0), Color::from_rgba8([r, g, b, 255]))
    }));
    let list = paint(200, 300, |painter| {
        for top in [0.0, 150.0] {
            painter.geometry(&sprites, Affine2::from_translation(vec2(0.0, top)), Color::WHITE);
        }
    });
    assert_eq!((list.shared_geometry().len(), list.batches().len()), (1, 1));
    render("many-sprites", &list).assert_pixels(|x, y| Some(color(x, y % 150)));
}

#[test]
fn strips_look_as_the_triangles_of_their_vertices_do() {
    let apex = |steps: u32| steps << Section::APEX_SHIFT;
    let kinds = [0, Section::MIRRORED, Section::HARD, apex(90), Section::FROM_MIDDLE | apex(20)];
    let mut strips = Geometry::default();
    let mut triangles = Geometry::default();
    for (row, flags) in (0_u8..).zip(kinds) {
        for (column, edge) in (0_u8..).zip([13.0, 9.0, 1.5, 4.0, 7.0]) {
            let section = Section {
                center: vec2(8.3 + 19.0 * f32::from(column), 10.2 + 18.0 * f32::from(row)),
                up: if column == 4 && row == 1 { Vec2::NAN } else { vec2(f32::from(column), -6.4) },
                color: [255, 255, 255 - 50 * column, 200],
                u: f32::from(column) / 4.0,
                edge,
                depth_and_flags: Section::pack(3.0, flags | if column == 0 { Section::STARTS } else { 0 }),
            };
            if column > 0 {
                let first = triangles.vertices.len() as u32 - 2;
                triangles.indices.extend([0, 1, 2, 2, 1, 3].map(|corner| first + corner));
            }
            strips.sections.push(section);
            triangles.vertices.extend(section.vertices());
        }
    }
    let image = art::quarters(8);
    let [strips, triangles] =
        [("sections", strips), ("sections-as-triangles", triangles)].map(|(name, mut geometry)| {
            geometry.bounds = Rect::xywh(0.0, 0.0, 96.0, 96.0);
            render(name, &paint(96, 96, |painter| painter.geometry(&Arc::new(geometry), Affine2::IDENTITY, &image)))
        });
    strips.assert_pixel(12, 7, [200, 0, 0]);
    strips.assert_pixel(12, 25, [0, 0, 191]);
    strips.assert_pixel(76, 28, [0; 3]);
    strips.assert_same(&triangles);
}
