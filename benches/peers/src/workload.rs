//! The UI and the effect that every contender shows, and how a peer's particles get into that UI.

use std::ops::Range;

use bevy::{
    asset::RenderAssetUsages,
    camera::{RenderTarget, visibility::RenderLayers},
    ecs::system::SystemParam,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};

use crate::stage::target_image;

pub const SCREEN: UVec2 = uvec2(1920, 1080);
pub const LIFETIME: f32 = 1.0;
pub const SPEED: Range<f32> = 20.0..40.0;
pub const SIZE: f32 = 8.0;
pub const COLORS: [Srgba; 2] = [Srgba::new(1.0, 0.8, 0.4, 1.0), Srgba::new(1.0, 0.4, 0.1, 0.0)];

const ITEMS: u32 = 1000;
const CELL: u32 = 120;
const IN_VIEW: UVec2 = uvec2(8, 5);
const FIRST_ROW: u32 = 60;

#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub enum Workload {
    /// 1,000 items with 50 particles each, of which 40 show.
    List,
    /// One emitter of 100,000 particles.
    Large,
}

impl Workload {
    pub fn particles(self) -> f32 {
        if self == Self::List { 50.0 } else { 100_000.0 }
    }

    /// Of the disc in which particles are born.
    pub fn radius(self) -> f32 {
        if self == Self::List { 12.0 } else { 500.0 }
    }
}

/// The node that shows an effect.
#[derive(Component)]
pub struct Slot {
    /// Where it is among the cells that show, if it is one of them.
    cell: Option<UVec2>,
}

#[derive(Component)]
pub struct View;

#[derive(Component)]
pub struct Card;

/// The particles' texture.
#[derive(Resource)]
pub struct SoftDot(pub Handle<Image>);

fn soft_dot() -> Image {
    const SIDE: u32 = 32;
    let texels = (0..SIDE * SIDE).flat_map(|index| {
        let distance = ((uvec2(index % SIDE, index / SIDE).as_vec2() + 0.5) / SIDE as f32 * 2.0 - 1.0).length();
        [255, 255, 255, (255.0 * (1.0 - distance)) as u8]
    });
    let size = Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 };
    Image::new(size, TextureDimension::D2, texels.collect(), TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::all())
}

pub fn spawn_ui(mut commands: Commands, workload: Res<Workload>, mut images: ResMut<Assets<Image>>) {
    let dot = images.add(soft_dot());
    commands.insert_resource(SoftDot(dot.clone()));
    let sized = |size: UVec2| Node { width: px(size.x), height: px(size.y), ..default() };
    if *workload == Workload::Large {
        commands.spawn((sized(SCREEN), Slot { cell: Some(UVec2::ZERO) }));
        return;
    }
    let view = Node { flex_wrap: FlexWrap::Wrap, overflow: Overflow::scroll_y(), ..sized(IN_VIEW * CELL) };
    let view = commands.spawn((View, view, ScrollPosition(vec2(0.0, (FIRST_ROW * CELL) as f32)))).id();
    let card = Node {
        margin: px(4).all(),
        border_radius: BorderRadius::all(px(16)),
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        justify_content: JustifyContent::SpaceEvenly,
        ..sized(UVec2::splat(CELL - 8))
    };
    for index in 0..ITEMS {
        let row = (index / IN_VIEW.x).checked_sub(FIRST_ROW).filter(|&row| row < IN_VIEW.y);
        let slot = Slot { cell: row.map(|row| uvec2(index % IN_VIEW.x, row)) };
        let parts = children![
            (sized(UVec2::splat(56)), ImageNode::new(dot.clone()).with_color(Color::srgb(0.3, 0.5, 1.0))),
            (Text::new(format!("Item {index}")), TextFont::from_font_size(14.0)),
            (slot, Node { position_type: PositionType::Absolute, ..sized(UVec2::splat(CELL - 8)) }),
        ];
        commands.spawn((ChildOf(view), Card, card.clone(), BackgroundColor(Color::srgb_u8(40, 48, 72)), parts));
    }
}

/// How a peer's emitters are filmed.
#[derive(Resource, Clone, Copy, PartialEq)]
pub enum Cameras {
    /// Each has a camera and an image, which is the usual way.
    Each,
    /// One camera draws them side by side, and each node shows its part of the image.
    One,
}

#[derive(SystemParam)]
pub struct Studio<'w, 's> {
    commands: Commands<'w, 's>,
    pub workload: Res<'w, Workload>,
    pub dot: Res<'w, SoftDot>,
    cameras: Res<'w, Cameras>,
    images: ResMut<'w, Assets<Image>>,
    slots: Query<'w, 's, (Entity, &'static Slot)>,
}

impl Studio<'_, '_> {
    /// Gives an emitter to each slot in view. The peers do not know what a UI hides, so the others are spared them.
    pub fn film<B: Bundle>(&mut self, emitter: impl Fn() -> B) {
        let (cell_size, cells) =
            if *self.workload == Workload::List { (UVec2::splat(CELL - 8), IN_VIEW) } else { (SCREEN, UVec2::ONE) };
        let shared = (*self.cameras == Cameras::One).then(|| self.camera(cell_size * cells, 1));
        let in_view: Vec<_> = self.slots.iter().filter_map(|(node, slot)| Some((node, slot.cell?))).collect();
        for (index, (node, cell)) in in_view.into_iter().enumerate() {
            let rect = URect::from_corners(cell * cell_size, (cell + 1) * cell_size).as_rect();
            let (picture, center, layer) = match &shared {
                Some(image) => {
                    let center = (rect.center() - (cell_size * cells).as_vec2() / 2.0) * vec2(1.0, -1.0);
                    (ImageNode::new(image.clone()).with_rect(rect), center, 1)
                }
                None => (ImageNode::new(self.camera(cell_size, 1 + index)), Vec2::ZERO, 1 + index),
            };
            self.commands.entity(node).insert(picture);
            let place = Transform::from_translation(center.extend(0.0));
            self.commands.spawn((emitter(), place, RenderLayers::layer(layer)));
        }
    }

    fn camera(&mut self, size: UVec2, layer: usize) -> Handle<Image> {
        let image = self.images.add(target_image(size));
        let camera = Camera { order: -(layer as isize), clear_color: Color::NONE.into(), ..default() };
        let target = RenderTarget::from(image.clone());
        self.commands.spawn((Camera2d, camera, Msaa::Off, target, RenderLayers::layer(layer)));
        image
    }
}
