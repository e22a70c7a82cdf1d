//! What regions, sheet frames and slices read, and the edges of sprites.

use emberlay::{Color, ColorSpace, Image, Mask, Paint, Rect, SheetLayout, Sprite, Viewport, Wrap};
use glam::{Affine2, Vec2, vec2};

use crate::harness::{Pictures, WholeScreen, art, grey, paint, paint_in, render, render_on};

const GREEN: [u8; 4] = [0, 255, 0, 255];
const RED: [u8; 4] = [255, 0, 0, 255];
/// Sizes that read each mip level, and mixes of two.
const SIZES: [f32; 8] = [1.0, 2.3, 3.0, 5.6, 8.0, 17.7, 35.0, 60.0];

/// Three by three cells, of which only the middle one is `middle`.
fn atlas(cell: u32, middle: [u8; 4], others: [u8; 4]) -> Image {
    art::image(3 * cell, 3 * cell, |x, y| if (x / cell, y / cell) == (1, 1) { middle } else { others })
}

fn middle_of(atlas: &Image) -> Image {
    atlas.uv_region(Rect::new(Vec2::splat(1.0 / 3.0), Vec2::splat(2.0 / 3.0)))
}

fn boxes() -> impl Iterator<Item = Rect> {
    SIZES.into_iter().zip(0u8..).map(|(size, at)| Rect::xywh(2.3 + f32::from(at) * 64.0, 2.0, size, size))
}

#[track_caller]
fn assert_only_green(pictures: &Pictures) {
    for picture in pictures.iter() {
        let most = |channel: usize| picture.places().map(|(x, y)| picture.rgb(x, y)[channel]).max().unwrap();
        assert_eq!((most(0), most(1)), (0, 255), "{}", picture.name);
    }
}

#[test]
fn a_region_shows_nothing_of_its_neighbours_at_any_size() {
    // The last is too large to share a batch.
    for cell in [50, 64, 7, 700] {
        let region = middle_of(&atlas(cell, GREEN, RED));
        let list = paint(520, 64, |painter| boxes().for_each(|rect| painter.fill(rect, &region)));
        assert_only_green(&render(&format!("region-{cell}"), &list));
        let sliced = region.with_border(2.0).with_border_scale(0.2);
        let list = paint(520, 64, |painter| boxes().for_each(|rect| painter.fill(rect, &sliced)));
        assert_only_green(&render(&format!("region-sliced-{cell}"), &list));
    }
}

#[test]
fn a_region_masks_by_nothing_of_its_neighbours() {
    let region = middle_of(&atlas(50, [0; 4], [255; 4]));
    let list = paint(520, 64, |painter| {
        for rect in boxes() {
            painter.scoped(|painter| {
                painter.mask(&Mask::image(rect, &region));
                painter.whiten();
            });
        }
    });
    render("region-mask", &list).assert_pixels_within(0, |_, _| Some([0; 3]));
}

#[test]
fn a_sheet_frame_shows_nothing_of_its_neighbours_at_any_size() {
    let sprites = |frame| {
        art::sprites(
            boxes().map(|rect| Sprite { depth_and_frame: Sprite::pack(0.0, frame), ..art::sprite(rect, Color::WHITE) }),
        )
    };
    let (sheet, regions) =
        (atlas(50, GREEN, RED), [Rect::UNIT, Rect::new(Vec2::splat(1.0 / 3.0), Vec2::splat(2.0 / 3.0))]);
    let region = middle_of(&sheet);
    for (name, frame, how) in [
        ("grid", 4, Paint::from(&sheet).with_sheet(SheetLayout::Grid { columns: 3, rows: 3 })),
        ("regions", 1, Paint::from(&sheet).with_sheet(SheetLayout::Regions(&regions))),
        ("one-region", 0, Paint::from(&region)),
    ] {
        let list = paint(520, 64, |painter| painter.geometry(&sprites(frame), Affine2::IDENTITY, how));
        assert_only_green(&render(&format!("sheet-{name}"), &list));
    }
}

#[test]
fn a_squeezed_nine_slice_keeps_the_detail_of_its_border() {
    let stripes = art::image(96, 96, |_, y| if y % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] }).with_border(16.0);
    for width in [96.0, 64.0, 40.0, 33.0] {
        let list = paint(100, 100, |painter| painter.fill(Rect::xywh(0.0, 0.0, width, 96.0), &stripes));
        render(&format!("squeezed-{width}"), &list)
            .assert_pixels(|x, y| ((x as f32) < width && y < 16).then(|| grey(f32::from(y % 2 == 0))));
    }
}

#[test]
fn a_stretched_middle_shows_nothing_of_the_border() {
    let panel = art::image(10, 10, |x, y| if (4..6).contains(&x) && (4..6).contains(&y) { GREEN } else { RED });
    let list = paint(80, 80, |painter| painter.fill(Rect::xywh(0.0, 0.0, 80.0, 80.0), &panel.with_border(4.0)));
    let is_middle = |at: u32| (4..76).contains(&at);
    render("stretched-middle", &list)
        .assert_pixels(|x, y| Some(if is_middle(x) && is_middle(y) { [0, 255, 0] } else { [255, 0, 0] }));
}

#[test]
fn slices_cover_their_box_however_they_are_squeezed_or_tiled() {
    let white = art::image(21, 21, |_, _| [255; 4]);
    let sliced = white.clone().with_border(7.0);
    let kinds = [sliced.clone(), sliced.with_tiles(Vec2::ZERO), white.with_border(11.0).with_tiles(Vec2::ONE)];
    for (image, scale) in kinds.iter().flat_map(|image| [0.3, 0.75, 1.0, 1.25].map(|scale| (image, scale))) {
        let rects = [Rect::xywh(3.0, 3.0, 50.0, 41.0), Rect::xywh(58.0, 3.0, 9.0, 30.0)];
        let list = paint_in(Viewport::new(90, 60).with_scale(scale), |painter| {
            rects.iter().for_each(|&rect| painter.fill(rect, image));
        });
        let placed = rects.map(|rect| Rect::new(rect.min * scale, rect.max * scale));
        render("slices-cover", &list)
            .assert_coverage(|at| Some(placed.iter().map(|&rect| emberlay::list::rect_coverage(rect, at)).sum()));
    }
}

#[test]
fn tiles_start_where_they_are_aligned() {
    let tile = art::image(8, 8, |_, y| if y < 4 { GREEN } else { RED });
    for (align, first_green) in [(Vec2::ZERO, 0), (Vec2::Y, 3)] {
        let list =
            paint(8, 19, |painter| painter.fill(Rect::xywh(0.0, 0.0, 8.0, 19.0), &tile.clone().with_tiles(align)));
        render("tiles-aligned", &list)
            .assert_pixels(|_, y| Some(if (y + 8 - first_green) % 8 < 4 { [0, 255, 0] } else { [255, 0, 0] }));
    }
}

#[test]
fn each_axis_has_its_own_wrap() {
    let mut material = emberlay::Material::default();
    material.tiling = Vec2::splat(2.0);
    let image = art::quarters(16).with_wraps(Wrap::Repeat, Wrap::Clamp);
    let list = paint(32, 32, |painter| {
        painter.fill(Rect::xywh(0.0, 0.0, 32.0, 32.0), Paint::new(&material).with_image(&image))
    });
    let pictures = render("wraps", &list);
    pictures.assert_pixel(20, 4, [255, 0, 0]);
    pictures.assert_pixel(20, 20, [0, 0, 255]);
    pictures.assert_pixel(28, 28, [255, 255, 0]);
}

#[test]
fn a_raw_image_is_not_decoded_for_linear_blending() {
    let image = art::image(1, 1, |_, _| [128, 128, 128, 255]);
    let list = paint(2, 1, |painter| {
        painter.fill(Rect::xywh(0.0, 0.0, 1.0, 1.0), &image);
        painter.fill(Rect::xywh(1.0, 0.0, 1.0, 1.0), &image.clone().raw());
    });
    render_on("raw", &list, Color::BLACK, ColorSpace::Linear).assert_pixels(|x, _| Some([[128, 188][x as usize]; 3]));
}

#[test]
fn a_hard_sprite_covers_its_area_at_any_place_and_angle() {
    for (size, step) in [vec2(9.0, 5.0), vec2(12.0, 0.3), vec2(1.5, 1.5)]
        .into_iter()
        .flat_map(|size| (0..6).map(move |step| (size, step)))
    {
        let sprites = art::sprites([art::sprite(Rect::from_center_size(Vec2::ZERO, size), Color::WHITE)]);
        let place = Affine2::from_angle_translation(step as f32 * 0.21, Vec2::splat(10.0 + step as f32 * 0.17));
        let pictures = render("hard-sprite", &paint(22, 22, |painter| painter.geometry(&sprites, place, Color::WHITE)));
        pictures.assert_agree_everywhere();
        for picture in pictures.iter() {
            let levels: Vec<_> = picture.places().map(|(x, y)| picture.rgb(x, y)[0]).collect();
            let area = levels.iter().map(|&level| f32::from(level) / 255.0).sum::<f32>();
            assert!((area / size.element_product() - 1.0).abs() < 0.1, "{} covers {area} for {size}", picture.name);
            assert!(step == 0 || levels.iter().any(|level| (20..235).contains(level)), "{}", picture.name);
        }
    }
}
