//! Under a mask, Bevy's nodes are painted by us. They must look as they do when Bevy draws them.

use bevy::{
    image::{ImageFilterMode, ImageSampler, ImageSamplerDescriptor},
    prelude::*,
    ui::OuterColor,
};
use bevy_emberlay::prelude::*;

use crate::stage::*;

const CELL: i32 = 48;
const COLUMNS: i32 = 6;
const SCREEN: u32 = (2 * CELL * COLUMNS) as u32;
/// In levels of 255.
const TOLERANCE: u8 = 3;
/// A pixel whose centre lies right on a hard edge, such as a texel's or a tile's, falls on either side by rounding.
const MAX_TIES: usize = 4;

const ORANGE: Color = Color::srgb(1.0, 0.55, 0.1);
const TEAL: Color = Color::srgba(0.1, 0.7, 0.75, 0.7);
const VIOLET: Color = Color::srgb(0.5, 0.2, 0.9);

struct Gallery {
    root: Entity,
    target: Handle<Image>,
    camera: Entity,
    cells: Vec<Cell>,
}

struct Cell {
    name: String,
    /// Cuts the subject, when it clips.
    frame: Entity,
    subject: Entity,
}

fn subject() -> Node {
    at(-3, -2, 37, 31)
}

fn rounded() -> Node {
    Node { border_radius: BorderRadius::new(px(12), px(3), px(0), px(8)), ..subject() }
}

fn bordered() -> Node {
    Node { border: UiRect::new(px(2), px(7), px(0), px(4)), ..rounded() }
}

/// Sixteen texels across, each unlike its neighbours, and some translucent.
fn pattern(stage: &mut Stage, sampler: ImageSampler) -> Handle<Image> {
    let texel = |x: u8, y: u8| [x * 17, y * 17, (x / 2 + y / 2) % 2 * 200, if x + y < 6 { 90 } else { 255 }];
    let texels: Vec<_> = (0..=255).map(|index| texel(index % 16, index / 16)).collect();
    stage.add(Image { sampler, ..image_of(16, &texels) })
}

impl Gallery {
    fn new(stage: &mut Stage) -> Self {
        let (camera, target) = stage.add_large_camera(SCREEN);
        Self { root: stage.spawn((Node::default(), UiTargetCamera(camera))), target, camera, cells: Vec::new() }
    }

    fn add(&mut self, stage: &mut Stage, name: impl Into<String>, bundle: impl Bundle) {
        let index = self.cells.len() as i32;
        let frame = stage.child(self.root, at(index % COLUMNS * CELL + 9, index / COLUMNS * CELL + 10, 28, 24));
        self.cells.push(Cell { name: name.into(), frame, subject: stage.child(frame, bundle) });
    }

    fn add_boxes(&mut self, stage: &mut Stage) {
        let sides = BorderColor { top: RED, right: TEAL, bottom: ORANGE, left: VIOLET };
        let even = |node| Node { border: px(3).all(), ..node };
        self.add(stage, "square", (subject(), BackgroundColor(TEAL)));
        self.add(stage, "rounded", (rounded(), BackgroundColor(Color::linear_rgb(3.0, 0.3, 0.0))));
        self.add(stage, "pill", (Node { border_radius: BorderRadius::MAX, ..subject() }, BackgroundColor(VIOLET)));
        self.add(stage, "border", (even(rounded()), BackgroundColor(ORANGE), BorderColor::all(TEAL)));
        self.add(stage, "hairline", (Node { border: px(1).all(), ..rounded() }, BorderColor::all(RED)));
        self.add(stage, "sides", (even(rounded()), sides));
        self.add(stage, "uneven border", (bordered(), BackgroundColor(TEAL), sides));
        self.add(
            stage,
            "outline",
            (Node { left: px(5), width: px(29), ..rounded() }, Outline::new(px(2), px(1.3), VIOLET)),
        );
        self.add(stage, "outer colour", (rounded(), BackgroundColor(TEAL), OuterColor(RED)));
        self.add(stage, "shadow", (rounded(), BoxShadow::new(VIOLET, px(2), px(1), px(-6), px(2))));
        self.add(stage, "hard shadow", (rounded(), BoxShadow::new(TEAL, px(1), px(2), px(0), px(0))));
    }

    fn add_images(&mut self, stage: &mut Stage) {
        let mixed = ImageSamplerDescriptor { mag_filter: ImageFilterMode::Nearest, ..ImageSamplerDescriptor::linear() };
        let smooth = ImageNode::new(pattern(stage, ImageSampler::Default));
        let stretched = smooth.clone().with_mode(NodeImageMode::Stretch);
        let layout = stage.add(TextureAtlasLayout::from_grid(uvec2(8, 8), 2, 2, None, None));
        let atlas = ImageNode { texture_atlas: Some(TextureAtlas { layout, index: 3 }), ..stretched.clone() };
        let sliced = |sides_scale_mode, center_scale_mode| {
            let border = BorderRect { min_inset: vec2(4.0, 2.0), max_inset: vec2(2.0, 4.0) };
            NodeImageMode::Sliced(TextureSlicer { border, center_scale_mode, sides_scale_mode, max_corner_scale: 1.6 })
        };
        let tile = |stretch_value| SliceScaleMode::Tile { stretch_value };
        let tiled = |tile_y, stretch_value| NodeImageMode::Tiled { tile_x: true, tile_y, stretch_value };
        let nearest = ImageNode::new(pattern(stage, ImageSampler::Descriptor(mixed)));
        let images = [
            ("fitted image", smooth.clone()),
            ("tinted image", stretched.clone().with_color(TEAL)),
            ("pixel art", nearest.with_mode(NodeImageMode::Stretch).with_rect(Rect::new(0.3, 0.3, 8.0, 8.0))),
            ("flipped image", stretched.clone().with_flip_x().with_flip_y()),
            ("atlas", atlas.clone().with_flip_x()),
            ("sliced", smooth.clone().with_mode(sliced(SliceScaleMode::Stretch, SliceScaleMode::Stretch))),
            ("sliced tiles", smooth.clone().with_mode(sliced(tile(0.937), tile(1.37))).with_flip_y()),
            ("sliced atlas", atlas.with_mode(sliced(tile(3.13), SliceScaleMode::Stretch)).with_flip_x()),
            ("tiled", smooth.clone().with_mode(tiled(true, 0.737))),
            ("tiled across", smooth.with_mode(tiled(false, 1.113))),
        ];
        images.into_iter().for_each(|(name, image)| self.add(stage, name, (subject(), image)));
        self.add(stage, "rounded image", (rounded(), stretched, BackgroundColor(RED)));
    }

    fn add_text(&mut self, stage: &mut Stage) {
        let font = TextFont::from_font_size(15.0);
        let text = |words: &str| (subject(), Text::new(words), font.clone(), TextColor(ORANGE));
        let span = (TextSpan::new("g"), font.clone(), TextColor(TEAL));
        self.add(stage, "spans", (text("Ab"), children![span]));
        self.add(stage, "text shadow", (text("Win\n42"), TextShadow { offset: vec2(1.0, 2.0), color: VIOLET }));
        self.add(stage, "decorated text", (text("Sale"), Underline, Strikethrough, TextBackgroundColor(TEAL)));
    }

    fn add_gradients(&mut self, stage: &mut Stage) {
        use InterpolationColorSpace::*;

        let stops =
            || vec![ORANGE.into(), ColorStop::percent(TEAL, 43.0).with_hint(0.3), Color::WHITE.into(), RED.into()];
        let spaces = [Oklaba, Oklcha, OklchaLong, Srgba, LinearRgba, Hsla, HslaLong, Hsva, HsvaLong];
        for (index, space) in spaces.into_iter().enumerate() {
            let gradient = LinearGradient::new(0.3 + index as f32, stops()).in_color_space(space);
            self.add(stage, format!("{space:?}"), (rounded(), BackgroundGradient::from(gradient)));
        }
        let bands = [(RED, 20.3), (BLUE, 20.3), (GREEN, 81.0), (TEAL, 60.2), (VIOLET, 81.0)];
        let bands = LinearGradient::new(1.1, bands.map(|(color, at)| ColorStop::percent(color, at)).into());
        self.add(stage, "hard stops", (subject(), BackgroundGradient::from(bands)));
        let radial = RadialGradient::new(UiPosition::TOP_LEFT, RadialGradientShape::FarthestSide, stops());
        let turn =
            vec![AngularColorStop::auto(RED), AngularColorStop::new(Color::NONE, 2.0), AngularColorStop::auto(TEAL)];
        let conic = ConicGradient::new(UiPosition::CENTER.at_px(1.3, 2.2), turn).with_start(0.7);
        let ring = BorderGradient::from(LinearGradient::to_right(stops()));
        self.add(stage, "layered gradients", (bordered(), BackgroundGradient(vec![radial.into(), conic.into()]), ring));
    }

    /// Compares the gallery under a mask that changes nothing with Bevy's own picture of it.
    fn faults(&self, stage: &mut Stage, case: &str, mask: UiMask) -> Vec<String> {
        stage.world_mut().entity_mut(self.root).remove::<UiMask>();
        stage.run(2);
        let bevys = stage.read(&self.target);
        stage.insert(self.root, mask);
        stage.update();
        let ours = stage.read(&self.target);

        let cell_size = CELL as f32 * stage.world().resource::<UiScale>().0;
        let background = bevys.pixels[bevys.pixels.len() - 1];
        let (mut inked, mut wrong) = (vec![false; self.cells.len()], vec![0; self.cells.len()]);
        for (index, (a, b)) in (0..).zip(bevys.pixels.iter().zip(&ours.pixels)) {
            if *a != background || a != b {
                let [column, row] = [index % SCREEN, index / SCREEN].map(|at| (at as f32 / cell_size) as usize);
                let cell = (row * COLUMNS as usize + column.min(COLUMNS as usize - 1)).min(self.cells.len() - 1);
                inked[cell] |= *a != background;
                wrong[cell] += usize::from((0..4).any(|channel| a[channel].abs_diff(b[channel]) > TOLERANCE));
            }
        }
        let faulty = (0..self.cells.len()).filter(|&cell| !inked[cell] || wrong[cell] > MAX_TIES);
        let faults: Vec<_> =
            faulty.map(|cell| format!("{case}, {}: {} pixels", self.cells[cell].name, wrong[cell])).collect();
        ours.save(&format!("likeness-{case}"));
        if !faults.is_empty() {
            bevys.save(&format!("likeness-{case}-unmasked"));
        }
        faults
    }
}

fn whole_gallery(stage: &mut Stage) -> Gallery {
    let mut gallery = Gallery::new(stage);
    gallery.add_boxes(stage);
    gallery.add_images(stage);
    gallery.add_text(stage);
    gallery.add_gradients(stage);
    stage.run(3);
    gallery
}

#[test]
fn every_kind_of_node_looks_the_same_under_a_mask() {
    on_stage(|stage| {
        let gallery = whole_gallery(stage);
        let transforms = [
            ("upright", UiTransform::IDENTITY),
            ("turned", UiTransform::from_rotation(Rot2::degrees(17.0))),
            ("scaled", UiTransform::from_scale(vec2(1.13, 0.81))),
            ("moved", UiTransform::from_translation(Val2::px(0.31, 0.17))),
        ];
        let mut backgrounds = [Color::srgb(0.95, 0.94, 0.9), Color::srgb(0.05, 0.06, 0.1)];
        let mut faults = Vec::new();
        for scale in [1.0, 1.25, 2.0] {
            stage.insert_resource(UiScale(scale));
            backgrounds.reverse();
            for (name, transform) in transforms {
                for ((cut, overflow), background) in
                    [("whole", Overflow::visible()), ("clipped", Overflow::clip())].into_iter().zip(backgrounds)
                {
                    stage.edit::<Camera>(gallery.camera).clear_color = background.into();
                    for cell in &gallery.cells {
                        stage.edit::<Node>(cell.frame).overflow = overflow;
                        stage.insert(cell.subject, transform);
                    }
                    faults.extend(gallery.faults(stage, &format!("{scale}-{name}-{cut}"), UiMask::opacity(0.9999)));
                }
            }
        }
        assert!(faults.is_empty(), "{faults:#?}");
        assert_eq!(stage.cost(EmberlayDiagnosticsPlugin::PASSES), 0.0);
        assert_eq!(stage.cost(EmberlayDiagnosticsPlugin::BEVY_DRAW_CALLS), 0.0);
    });
}

#[test]
fn they_look_the_same_isolated_mirrored_and_with_a_cameras_settings() {
    on_stage(|stage| {
        let gallery = whole_gallery(stage);
        let mut faults = gallery.faults(stage, "isolated", UiMask::default().isolated());
        let mirror = UiTransform::from_scale(vec2(-1.0, 1.0));
        gallery.cells.iter().for_each(|cell| stage.insert(cell.subject, mirror));
        stage.insert(gallery.camera, (UiAntiAlias::Off, BoxShadowSamples(9)));
        faults.extend(gallery.faults(stage, "mirrored-and-aliased", UiMask::default()));
        assert!(faults.is_empty(), "{faults:#?}");
    });
}

#[test]
fn a_screen_of_tiny_tiles_is_one_quad_and_looks_the_same() {
    on_stage(|stage| {
        let tiles = NodeImageMode::Tiled { tile_x: true, tile_y: true, stretch_value: 1.0 };
        let checks = stage.add(image_of(2, &[[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]]));
        let node = stage.spawn((full(), ImageNode::new(checks).with_mode(tiles).with_flip_x()));
        stage.run(2);
        let bevys = stage.picture();
        stage.insert(node, UiMask::default());
        assert!(stage.picture() == bevys && bevys.is(0, 0, GREEN));
        assert!(stage.cost(EmberlayDiagnosticsPlugin::UPLOADED_BYTES) < 20_000.0);
    });
}
