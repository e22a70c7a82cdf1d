//! Every test draws through a painter, and compares with [`DrawList::color_at`].

use std::sync::{Arc, Mutex};

use emberlay::{
    Blend, Clip, Corners, CustomShading, Dissolve, Filter, Geometry, Gradient, Image, Mask, MaskShape, Material, Model,
    ModelInstance, Paint, Painter, Rect, RoundedRect, Shader, SheetLayout, Sprite, Threshold, Vertex, Viewport, Wrap,
    list::{Encoding, HostTexture},
    model::{AlphaMode, ModelData, Part},
};
use fastrand::Rng;
use fearless_simd::Level;
use glam::{Affine2, Quat, UVec2, Vec2, vec2};

use super::*;

/// Neither side is a whole number of blocks.
const SIZE: UVec2 = UVec2::new(61, 43);
const BOX: Rect = Rect::xywh(6.3, 4.6, 47.1, 33.7);
const BACKGROUND: Color = Color::new(0.2, 0.4, 0.6, 0.8);

fn record(size: UVec2, paint: impl FnOnce(&mut Painter)) -> DrawList {
    let mut list = DrawList::default();
    paint(&mut Painter::new(&mut list, Viewport::new(size.x, size.y)));
    list
}

fn render(renderer: &mut Renderer, list: &DrawList, space: ColorSpace) -> Pixmap {
    let mut pixmap = Pixmap::default();
    renderer.render(list, BACKGROUND, space, &mut pixmap).unwrap();
    pixmap
}

fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let between = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let between = [None];
    [Level::baseline(), best].into_iter().chain(between.into_iter().flatten()).collect()
}

/// Each pixel is within `tolerance` levels of the reference, in both spaces and at every SIMD level.
#[track_caller]
fn assert_matches(what: impl std::fmt::Debug, tolerance: u8, paint: impl FnOnce(&mut Painter)) {
    let list = record(SIZE, paint);
    for space in [ColorSpace::Gamma, ColorSpace::Linear] {
        let point = |index: u32| UVec2::new(index % SIZE.x, index / SIZE.x);
        let wanted: Vec<_> = (0..SIZE.element_product())
            .map(|index| {
                let color = list.color_at(point(index).as_vec2() + 0.5, BACKGROUND, space);
                Color::new(space.encode(color.x), space.encode(color.y), space.encode(color.z), color.w).to_rgba8()
            })
            .collect();
        assert!(wanted.windows(2).filter(|pair| pair[0] != pair[1]).count() > 20, "{what:?} shows too little");
        for level in levels() {
            let mut renderer = Renderer::new();
            renderer.workers.level = level;
            for ((found, wanted), index) in render(&mut renderer, &list, space).pixels().iter().zip(&wanted).zip(0..) {
                let is_near = found.iter().zip(wanted).all(|(a, b)| a.abs_diff(*b) <= tolerance);
                assert!(is_near, "{what:?} at {}, {space:?}, {level:?}: {found:?}, not {wanted:?}", point(index));
            }
        }
    }
}

fn noise(width: u32, height: u32) -> Image {
    let mut bytes = vec![0; (4 * width * height) as usize];
    Rng::with_seed(width.into()).fill(&mut bytes);
    Image::from_rgba8(width, height, &bytes).unwrap()
}

/// Sprites and triangles of all sizes, in and around the picture.
fn scatter(seed: u64, area: UVec2, count: u32) -> Arc<Geometry> {
    let (mut geometry, mut rng) = (Geometry::default(), Rng::with_seed(seed));
    let pair = |rng: &mut Rng| vec2(rng.f32(), rng.f32());
    for index in 0..count {
        let (center, reach) = ((pair(&mut rng) * 1.2 - 0.1) * area.as_vec2(), 3.0 + 40.0 * rng.f32());
        let (right, up) = ((pair(&mut rng) - 0.5) * reach, (pair(&mut rng) - 0.5) * reach);
        let (color, depth_and_frame) = (rng.u32(..).to_le_bytes(), Sprite::pack(rng.f32() * 40.0 - 20.0, index));
        geometry.sprites.push(Sprite { center, right, up, color, depth_and_frame });
        geometry.sprite_data.push([rng.f32() * 0.3; 4]);
        for corner in 0..3 {
            let position = (center + (pair(&mut rng) - 0.5) * reach * 1.5).extend(rng.f32() * 40.0 - 20.0);
            let vertex = Vertex::new(position, pair(&mut rng), rng.u32(..).to_le_bytes());
            geometry.vertices.push(Vertex { edge: pair(&mut rng) * 3.0 + (index % 2) as f32, ..vertex });
            geometry.indices.push(3 * index + corner);
        }
    }
    geometry.bounds = Rect::from_size(area.as_vec2()).expand(Vec2::splat(90.0));
    Arc::new(geometry)
}

fn draw_scatter<'p>(painter: &mut Painter, paint: impl Into<Paint<'p>>) {
    painter.geometry(&scatter(1, SIZE, 16), Affine2::IDENTITY, paint);
}

fn turn(painter: &mut Painter) {
    let (center, skew) = (Affine2::from_translation(BOX.center()), glam::mat2(vec2(-0.9, 0.31), vec2(0.43, 0.8)));
    painter.transform(center * Affine2::from_mat2(skew) * center.inverse());
}

#[test]
fn every_blend_matches() {
    for blend in [Blend::Alpha, Blend::Additive, Blend::Premultiplied, Blend::SoftAdditive, Blend::Multiply] {
        let material = Material::new().with_image(noise(9, 7)).with_blend(blend);
        assert_matches(blend, 1, |painter| draw_scatter(painter, &material));
    }
    assert_matches("plain", 1, |painter| draw_scatter(painter, Color::new(2.0, 0.5, 1.0, 1.7)));
}

#[test]
fn every_way_to_read_a_texture_matches() {
    let region = noise(64, 50).region(Rect::xywh(5.0, 9.0, 37.0, 21.0));
    for (image, name) in [(noise(1, 5), "thin"), (noise(2, 2), "tiny"), (noise(100, 37), "mips"), (region, "region")] {
        for wrap in [Wrap::Clamp, Wrap::Repeat, Wrap::Mirror] {
            let mut material = Material::new().with_image(image.clone().with_wrap(wrap));
            (material.tiling, material.offset) = (vec2(1.7, -2.2), vec2(-0.3, 1.4));
            assert_matches((name, wrap), 1, |painter| draw_scatter(painter, &material));
        }
    }
    let sharp = noise(6, 4).with_filter(Filter::Nearest);
    let regions = [Rect::xywh(0.0, 0.0, 0.5, 1.0), Rect::xywh(0.5, 0.5, 0.5, 0.5)];
    for sheet in [SheetLayout::Grid { columns: 3, rows: 2 }, SheetLayout::Regions(&regions)] {
        assert_matches(sheet, 1, |painter| draw_scatter(painter, Paint::from(&sharp).with_sheet(sheet)));
    }
    let glow = Gradient::radial(vec2(0.4, 0.5), vec2(0.5, 0.7), &[(0.0, Color::WHITE), (1.0, Color::hex(0x802000))]);
    assert_matches("radial", 1, |painter| painter.fill(RoundedRect::new(BOX, 9.0), &glow));
    assert_matches("sliced", 1, |painter| painter.fill(BOX, &noise(12, 12).with_border(4.0)));
}

#[test]
fn dissolve_and_cutoff_match() {
    let mut material = Material::new().with_image(noise(9, 7));
    let dissolve = material.dissolve.insert(Dissolve::new(noise(5, 5), 0.1));
    (dissolve.softness, dissolve.edge_color, material.intensity) = (0.3, Color::new(1.0, 0.5, 0.0, 0.8), 1.5);
    assert_matches("dissolve", 1, |painter| draw_scatter(painter, &material));
    material.cutoff = 0.2;
    assert_matches("cutoff", 1, |painter| draw_scatter(painter, &material));
}

#[test]
fn every_clip_and_mask_matches() {
    let radius = Corners { top_left: 14.0, top_right: 0.0, bottom_right: 5.0, bottom_left: 9.5 };
    let fade = Gradient::radial(Vec2::splat(0.5), Vec2::splat(0.6), &[(0.0, Color::WHITE), (1.0, Color::TRANSPARENT)]);
    let hole = MaskShape::ellipse(Rect::xywh(20.0, 10.0, 25.0, 17.0), 0.0);
    let masks = [
        Mask::new(Clip::new(BOX)),
        Mask::new(Clip::new(BOX).with_radius(radius).with_softness(vec2(0.0, 8.0))),
        Mask::new(MaskShape::ellipse(BOX, 6.0)).without(hole.clone()),
        Mask::new(hole).with(Clip::new(Rect::xywh(8.0, 20.0, 30.0, 0.4))).inverted(),
        Mask::image(BOX, &noise(90, 60)),
        Mask::image(BOX, &noise(12, 12).with_border(4.0)),
        Mask::new(MaskShape::gradient(BOX, &fade).with_threshold(Threshold::range(0.2, 0.7))),
    ];
    for (number, mask) in masks.iter().enumerate() {
        for is_turned in [false, true] {
            assert_matches((number, is_turned), 1, |painter| {
                painter.clip(Rect::xywh(2.5, 1.25, 49.3, 40.0));
                painter.opacity(0.9);
                if is_turned {
                    turn(painter);
                }
                painter.mask(mask);
                draw_scatter(painter, Color::WHITE);
                painter.fill(Rect::from_size(SIZE.as_vec2()), Color::new(1.0, 0.5, 0.0, 0.5));
            });
        }
    }
}

/// A layer holds bytes, as on a GPU, and the reference does not round them.
#[test]
fn layers_match() {
    assert_matches("isolated", 2, |painter| {
        for depth in 0..3 {
            painter.clip(Clip::new(BOX).with_softness(4.0 * depth as f32));
            painter.isolate();
            painter.geometry(&scatter(depth, SIZE, 6), Affine2::IDENTITY, &noise(9, 7));
        }
    });
    assert_matches("once", 2, |painter| painter.geometry_once(&scatter(2, SIZE, 16), Affine2::IDENTITY, Color::WHITE));
    assert_matches("drawn mask", 2, |painter| {
        painter.drawn_mask(Threshold::NONE, |painter| draw_scatter(painter, &noise(9, 7)));
        for color in [0x606060, 0x808040] {
            painter.scoped(|painter| {
                painter.isolate();
                painter.fill(BOX, Color::hex(color));
            });
        }
    });
}

fn model() -> ModelInstance {
    let mesh = |name: &str| emberlay::Resources::default().mesh(&name.into()).unwrap();
    let [mut cube, mut holes, mut glass] =
        ["builtin:cube", "builtin:quad", "builtin:cube"].map(|name| Part::new(mesh(name)));
    (cube.image, cube.double_sided) = (Some(noise(40, 40)), false);
    (holes.image, holes.alpha, holes.node) = (Some(noise(4, 4)), AlphaMode::Cutoff(0.4), Some(0));
    (glass.color, glass.alpha, glass.node) = (Color::new(0.2, 0.6, 1.0, 0.5), AlphaMode::Blend, Some(1));
    let emission = cube.emission.insert(Default::default());
    emission.light = glam::vec3(0.1, 0.4, 1.5);
    emission.image = Some(noise(9, 7));
    emission.uvs = cube.mesh.data().uvs.iter().map(|uv| uv.perp().abs() * 0.7).collect();
    let mut data = ModelData::default();
    data.nodes = vec![Default::default(); 2];
    (data.nodes[0].scale, data.nodes[1].translation) = (glam::Vec3::splat(1.8), glam::vec3(0.6, 0.2, -0.3));
    data.parts = vec![cube, holes, glass];
    let mut model = ModelInstance::new(Model::new(data).unwrap());
    model.rotation = Quat::from_rotation_x(0.4) * Quat::from_rotation_y(0.7);
    model
}

#[test]
fn models_and_what_shares_their_depth_match() {
    for (field_of_view, soft_distance) in [(None, 0.0), (Some(50.0), 6.0)] {
        let (mut model, mut material) = (model(), Material::new());
        (model.field_of_view, material.soft_distance) = (field_of_view, soft_distance);
        assert_matches(field_of_view, 2, |painter| {
            painter.model(&mut model, BOX);
            painter.share_depth(&mut model, BOX);
            draw_scatter(painter, &material);
        });
    }
}

#[test]
fn a_model_is_drawn_again_only_when_it_changes() {
    let (mut renderer, mut model) = (Renderer::new(), model());
    let mut passes = |model: &mut ModelInstance| {
        let list = record(SIZE, |painter| painter.model(model, BOX));
        renderer.render(&list, BACKGROUND, ColorSpace::Gamma, &mut Pixmap::default()).unwrap().passes
    };
    assert_eq!([passes(&mut model), passes(&mut model)], [2, 1]);
    model.rotation = Quat::IDENTITY;
    assert_eq!([passes(&mut model), passes(&mut model)], [2, 1]);
}

#[test]
fn triangles_that_share_edges_cover_each_pixel_once() {
    // Half-pixel steps put many corners and edges exactly on pixel centres. The outer corners are very far away.
    for (seed, step) in [(1, 0.5), (2, 0.5), (3, 0.001)] {
        let (mut geometry, mut rng) = (Geometry::default(), Rng::with_seed(seed));
        for index in 0..100_u32 {
            let cell = UVec2::new(index % 10, index / 10);
            let near = ((cell.as_vec2() * 7.0 + vec2(rng.f32(), rng.f32()) * 3.0 - 7.0) / step).round() * step;
            let far = Vec2::select(cell.cmpeq(UVec2::ZERO), Vec2::splat(-1e7), near);
            geometry.vertices.push(Vertex::new(far.extend(0.0), Vec2::ZERO, [255, 255, 255, 128]));
            if cell.max_element() < 9 {
                geometry.indices.extend([0, 1, 11, 0, 10, 11].map(|corner| index + corner));
            }
        }
        geometry.bounds = Rect::from_points(geometry.vertices.iter().map(|vertex| vertex.position.truncate()));
        let list =
            record(UVec2::splat(55), |painter| painter.geometry(&Arc::new(geometry), Affine2::IDENTITY, Color::WHITE));
        let pixmap = render(&mut Renderer::new(), &list, ColorSpace::Gamma);
        assert_eq!(pixmap.pixels().iter().position(|&pixel| pixel != [148, 169, 189, 230]), None);
    }
}

#[test]
fn broken_primitives_spoil_no_others() {
    let good = scatter(1, SIZE, 16);
    let mut broken = Geometry::clone(&good);
    for bad in [f32::NAN, f32::INFINITY] {
        broken.sprites.push(Sprite { center: Vec2::splat(bad), ..good.sprites[0] });
        broken.sprites.push(Sprite { right: vec2(bad, 1.0), ..good.sprites[0] });
        broken.indices.extend([0, 1, broken.vertices.len() as u32, 0, 1, u32::MAX]);
        broken.vertices.push(Vertex::new(glam::Vec3::splat(bad), Vec2::ZERO, [255; 4]));
    }
    let image = noise(9, 7).with_wrap(Wrap::Repeat);
    let picture = |geometry: &Arc<Geometry>| {
        let list = record(SIZE, |painter| painter.geometry(geometry, Affine2::IDENTITY, &image));
        render(&mut Renderer::new(), &list, ColorSpace::Gamma)
    };
    assert_eq!(picture(&Arc::new(broken.clone())), picture(&good));

    // These are drawn, in some colour.
    broken.vertices.iter_mut().for_each(|vertex| (vertex.uv.x, vertex.edge.y) = (f32::NAN, f32::NEG_INFINITY));
    broken.sprites.push(Sprite { right: vec2(1e30, 1e-30), up: vec2(0.0, 1e38), ..good.sprites[0] });
    assert!(picture(&Arc::new(broken)).pixels().iter().all(|pixel| pixel[3] >= 204));
}

#[test]
fn an_empty_target_or_list_is_drawn() {
    for size in [UVec2::ZERO, UVec2::new(0, 9), UVec2::new(9, 0)] {
        let list = record(size, |painter| draw_scatter(painter, Color::WHITE));
        assert!(render(&mut Renderer::new(), &list, ColorSpace::Gamma).pixels().is_empty());
    }
    let mut list = record(SIZE, |_| {});
    let blank = render(&mut Renderer::new(), &list, ColorSpace::Linear);
    list.clear();
    assert_eq!(render(&mut Renderer::new(), &list, ColorSpace::Linear), blank);
}

#[cfg(feature = "threads")]
#[test]
fn the_picture_is_the_same_on_any_number_of_threads() {
    let size = UVec2::new(300, 200);
    let list = record(size, |painter| {
        painter.clip(Clip::new(Rect::from_size(size.as_vec2())).with_radius(60.0));
        painter.model(&mut model(), Rect::from_size(size.as_vec2()));
        painter.isolate();
        painter.geometry(&scatter(5, size, 300), Affine2::IDENTITY, &noise(9, 7));
    });
    let alone = render(&mut Renderer::new().single_threaded(), &list, ColorSpace::Linear);
    for threads in [1, 2, 7] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert!(pool.install(|| render(&mut Renderer::new(), &list, ColorSpace::Linear)) == alone);
    }
}

#[test]
fn what_needs_a_gpu_is_replaced_with_one_warning() {
    struct Warnings(Mutex<Vec<String>>);
    impl log::Log for Warnings {
        fn enabled(&self, _: &log::Metadata) -> bool {
            true
        }
        fn log(&self, record: &log::Record) {
            self.0.lock().unwrap().push(record.args().to_string());
        }
        fn flush(&self) {}
    }
    static WARNINGS: Warnings = Warnings(Mutex::new(Vec::new()));
    log::set_logger(&WARNINGS).unwrap();
    log::set_max_level(log::LevelFilter::Warn);

    let plain = Material::new().with_image(noise(9, 7));
    let mut custom = plain.clone();
    custom.custom = Some(CustomShading::new(Shader::new("waves.wgsl", "")));
    let list = record(SIZE, |painter| {
        draw_scatter(painter, &custom);
        painter.fill(BOX, &Image::from_host(HostTexture::new(SIZE, 1), Encoding::default()));
    });
    let mut renderer = Renderer::new();
    let wanted = render(&mut renderer, &record(SIZE, |painter| draw_scatter(painter, &plain)), ColorSpace::Gamma);
    for _ in 0..2 {
        assert_eq!(render(&mut renderer, &list, ColorSpace::Gamma), wanted);
    }
    let warnings = WARNINGS.0.lock().unwrap();
    assert!(matches!(&warnings[..], [shader, host] if shader.contains("waves.wgsl") && host.contains("host")));
}

#[test]
fn an_absurd_size_is_refused_before_it_is_allocated() {
    let mut list = DrawList::default();
    Painter::new(&mut list, Viewport::new(u32::MAX, u32::MAX)).finish();
    let refused = Renderer::new().render(&list, BACKGROUND, ColorSpace::Gamma, &mut Pixmap::default());
    assert!(refused.unwrap_err().to_string().contains("at most 16384"));
}
