//! A gacha shop made of looks: rarity glows, a shining button, a grey locked item, a cooldown, a card that flips and a
//! frosted dialog. Scroll the list, point at a card, and click one to open or close the dialog.

mod common;

use std::f32::consts::TAU;

use bevy::{asset::RenderAssetUsages, mesh::PrimitiveTopology, prelude::*};
use bevy_emberlay::{
    emberlay::particles::Gradient as Ramp,
    prelude::{
        look::{EdgeShine, Face, Fill, Filter, Glow, Outline, Shadow, Shine},
        *,
    },
};
use common::{GOLD, Scrolled, centered, icon, label, placed};

const INK: Color = Color::srgb_u8(0x14, 0x10, 0x2a);
const COOLDOWN_SECONDS: f32 = 12.0;

fn main() -> AppExit {
    App::new()
        .add_plugins((common::default_plugins(), EmberlayPlugin))
        .add_systems(Startup, setup)
        .add_systems(Update, (common::scroll, cool_down, flip, fade_dialog))
        .run()
}

#[derive(Clone, Copy, PartialEq)]
enum Rarity {
    Common,
    Rare,
    Epic,
    Legendary,
}

impl Rarity {
    fn color(self) -> Color {
        match self {
            Self::Common => Color::srgb_u8(0x7f, 0x90, 0xb8),
            Self::Rare => Color::srgb_u8(0x3c, 0xb4, 0xff),
            Self::Epic => Color::srgb_u8(0xc0, 0x62, 0xff),
            Self::Legendary => Color::srgb_u8(0xff, 0xb4, 0x32),
        }
    }

    fn look(self) -> UiLook {
        let glow =
            |blur: f32, strength: f32| Glow::new().color(self.color().to_emberlay()).blur(blur).strength(strength);
        match self {
            Self::Common => UiLook::new(Shadow::new()),
            Self::Rare => UiLook::new(glow(4.0, 0.5)),
            Self::Epic => UiLook::new(glow(5.0, 0.8)),
            Self::Legendary => UiLook::new(EdgeShine::new().width(3.0)).with(glow(6.0, 1.1)),
        }
    }
}

#[derive(Clone, Copy)]
enum Art {
    /// A built-in image, and its colours at the top and the bottom.
    Icon(&'static str, u32, u32),
    Gem(u32),
    Ring(u32),
}

#[derive(Clone, Copy, PartialEq)]
enum Offer {
    Price(u32),
    Locked,
    Cooldown,
    Mystery,
}

#[derive(Clone, Copy)]
struct Item(&'static str, Rarity, Art, Offer);

const ITEMS: [Item; 15] = {
    use {Art::*, Offer::*, Rarity::*};
    [
        Item("Sun Sigil", Legendary, Icon("star", 0xfff6b0, 0xff8a1e), Price(2400)),
        Item("Void Gem", Epic, Gem(0xd9a0ff), Price(900)),
        Item("Daily Gold", Rare, Icon("coin", 0xffffff, 0xffffff), Cooldown),
        Item("Ruby Heart", Epic, Icon("heart", 0xffa0b4, 0xf01e5a), Price(750)),
        Item("Frost Gem", Rare, Gem(0x9ae6ff), Price(320)),
        Item("King's Band", Legendary, Ring(0xffd060), Locked),
        Item("Jade Gem", Rare, Gem(0x70ffb0), Mystery),
        Item("Life Spark", Common, Icon("heart", 0xffb4b4, 0xe63c50), Price(60)),
        Item("Tide Ring", Rare, Ring(0x8cd8ff), Price(280)),
        Item("Dawn Gem", Legendary, Gem(0xffc070), Price(3000)),
        Item("Moon Sigil", Rare, Icon("star", 0xffffff, 0x64b4ff), Price(340)),
        Item("Iron Band", Common, Ring(0xd0d8e8), Price(40)),
        Item("Dusk Sigil", Epic, Icon("star", 0xffd8ff, 0xb450ff), Price(820)),
        Item("Old Coin", Common, Icon("coin", 0xffffff, 0xffffff), Price(25)),
        Item("Rose Gem", Epic, Gem(0xff9ad0), Price(880)),
    ]
};

/// What the widgets are made from.
struct Kit<'a> {
    images: &'a mut Assets<Image>,
    coin: Handle<Image>,
    rays: Handle<Image>,
    gem: Handle<Mesh>,
    ring: Handle<Mesh>,
}

#[derive(Component)]
struct Cooling;

#[derive(Component)]
struct Flipping;

#[derive(Component)]
struct Dialog {
    is_open: bool,
}

fn setup(mut commands: Commands, mut images: ResMut<Assets<Image>>, mut meshes: ResMut<Assets<Mesh>>) {
    commands.spawn(Camera2d);
    let [coin, rays] = ["coin", "rays"].map(|name| images.add(icon(name)));
    let gem = meshes.add(cut_gem());
    let mut kit = Kit { images: &mut images, coin, rays, gem, ring: meshes.add(Torus::new(0.62, 1.0)) };

    let night = downward(Color::srgb_u8(0x24, 0x1a, 0x4e), Color::srgb_u8(0x0c, 0x0c, 0x20));
    let screen = commands.spawn((Node { width: percent(100), height: percent(100), ..default() }, night)).id();
    header(&mut commands, screen, &kit);

    let list = Node {
        position_type: PositionType::Absolute,
        top: px(68),
        bottom: px(0),
        width: percent(100),
        padding: UiRect::axes(px(30), px(18)),
        flex_wrap: FlexWrap::Wrap,
        align_content: AlignContent::Start,
        justify_content: JustifyContent::Center,
        overflow: Overflow::scroll_y(),
        ..default()
    };
    let fades = BorderRect { min_inset: vec2(0.0, 20.0), max_inset: vec2(0.0, 130.0) };
    let soft_edges = UiMask::new(UiMaskShape::rounded_box(None, fades));
    let list = commands.spawn((ChildOf(screen), list, Scrolled, soft_edges)).id();
    for item in ITEMS.into_iter().cycle().take(25) {
        card(&mut commands, list, item, &mut kit);
    }
    dialog(&mut commands, screen, &mut kit);
}

fn header(commands: &mut Commands, screen: Entity, kit: &Kit) {
    let title = Node { position_type: PositionType::Absolute, left: px(48), top: px(20), ..default() };
    commands.spawn((ChildOf(screen), title, label("STARFALL SHOP", 32.0), gilded(2.0)));
    commands.spawn((
        ChildOf(screen),
        Node { position_type: PositionType::Absolute, right: px(48), top: px(22), ..pill(128, 36) },
        BackgroundColor(INK),
        BorderColor::all(GOLD.with_alpha(0.3)),
        children![(square(24), ImageNode::new(kit.coin.clone())), (label("12,480", 17.0), TextColor(GOLD))],
    ));
}

fn card(commands: &mut Commands, list: Entity, item: Item, kit: &mut Kit) {
    let Item(_, rarity, _, offer) = item;
    let look = match offer {
        Offer::Locked => UiLook::new(Filter::Grayscale(1.0)).with(Filter::Brightness(0.7)).with(Shadow::new()),
        Offer::Price(_) | Offer::Cooldown | Offer::Mystery => rarity.look(),
    };
    let slot = Node { margin: UiRect::axes(px(15), px(13)), ..centered(px(148), px(184), 16) };
    let mut card = commands.spawn((ChildOf(list), slot, BackgroundColor(rarity.color()), look.with_perspective(500.0)));
    card.observe(|_: On<Pointer<Click>>, mut dialog: Single<&mut Dialog>| dialog.is_open = !dialog.is_open);
    if offer == Offer::Mystery {
        let question = (label("?", 72.0), gilded(3.0));
        let back = (frame(Rarity::Rare), UiLook::face(Face::Back), children![question]);
        card.insert(Flipping).with_child(back);
    } else {
        card.observe(lean_towards_pointer).observe(|out: On<Pointer<Out>>, mut looks: Query<&mut UiLook>| {
            looks.get_mut(out.entity).into_iter().for_each(|mut look| look.tilt = Vec2::ZERO);
        });
    }
    let card = card.id();
    let front = commands.spawn((ChildOf(card), frame(rarity), UiLook::face(Face::Front))).id();
    card_front(commands, front, item, kit);
}

fn card_front(commands: &mut Commands, front: Entity, Item(name, rarity, art, offer): Item, kit: &mut Kit) {
    let stage = commands.spawn((ChildOf(front), centered(px(96), px(96), 48), Pickable::IGNORE)).id();
    let rays = ImageNode::new(kit.rays.clone()).with_color(rarity.color().with_alpha(0.7));
    commands.spawn((ChildOf(stage), placed(48, 48, 132, 132, 0), rays, Pickable::IGNORE));
    artwork(commands, stage, art, 72, kit);
    if offer == Offer::Cooldown {
        let shade = (placed(48, 48, 88, 88, 44), BackgroundColor(INK.with_alpha(0.93)), Pickable::IGNORE);
        commands.spawn((ChildOf(stage), shade, Cooling, UiMask::default()));
        let rim = Node { border: px(2).all(), ..placed(48, 48, 90, 90, 45) };
        let seconds = (label("", 26.0), Cooling, UiLook::new(Outline::new().width(2.5).color(INK.to_emberlay())));
        commands.spawn((ChildOf(stage), rim, BorderColor::all(rarity.color()), Pickable::IGNORE, children![seconds]));
    } else if offer == Offer::Locked {
        commands.spawn((ChildOf(stage), padlock()));
    } else if rarity == Rarity::Legendary {
        commands.entity(stage).insert(UiEffect::preset(Preset::Sparkle));
    }

    commands.spawn((ChildOf(front), label(name, 16.0)));
    let border = BorderColor::all(rarity.color().with_alpha(0.35));
    let mut tag = commands.spawn((ChildOf(front), pill(112, 28), BackgroundColor(INK), border, Pickable::IGNORE));
    let text = match offer {
        Offer::Price(price) => {
            tag.with_child((square(18), ImageNode::new(kit.coin.clone()), Pickable::IGNORE));
            price.to_string()
        }
        Offer::Locked => "Level 30".into(),
        Offer::Cooldown => "Free".into(),
        Offer::Mystery => "Mystery".into(),
    };
    tag.with_child((label(text, 15.0), TextColor(GOLD)));
}

fn artwork(commands: &mut Commands, parent: Entity, art: Art, side: i32, kit: &mut Kit) -> Entity {
    let mut node = commands.spawn((ChildOf(parent), square(side), Pickable::IGNORE));
    let model = |mesh: &Handle<Mesh>, color: u32, lean: f32| {
        let rotation = Quat::from_rotation_z(0.2) * Quat::from_rotation_x(lean);
        UiModel::mesh(mesh.clone()).with_color(hex(color)).with_rotation(rotation)
    };
    let look = match art {
        Art::Icon(name, top, bottom) => {
            node.insert(ImageNode::new(kit.images.add(icon(name))));
            UiLook::new(tinted(hex(top), hex(bottom)))
        }
        Art::Gem(color) => {
            node.insert(model(&kit.gem, color, 0.3));
            UiLook::new(Filter::Brightness(1.25)).with(Filter::Saturate(1.3))
        }
        Art::Ring(color) => {
            node.insert(model(&kit.ring, color, 0.9));
            UiLook::new(Filter::Contrast(1.3))
        }
    };
    node.insert(look.with(Outline::new().width(2.5).color(INK.to_emberlay())).with(Shadow::new().blur(3.0))).id()
}

fn dialog(commands: &mut Commands, screen: Entity, kit: &mut Kit) {
    let glass = Node { border: px(1).all(), row_gap: px(10), ..centered(px(300), px(372), 28) };
    let glass = Node { position_type: PositionType::Absolute, right: px(62), bottom: px(46), ..glass };
    let frost = UiLook::backdrop(Filter::Blur(14.0)).with_backdrop(Filter::Saturate(1.5));
    let tint = downward(hex(0x6c58c8).with_alpha(0.25), hex(0x1c1440).with_alpha(0.6));
    let border = BorderColor::all(Color::WHITE.with_alpha(0.3));
    let dialog = (ChildOf(screen), glass, frost, tint, border, Dialog { is_open: true }, UiMask::default());
    let dialog = commands.spawn(dialog).id();

    // Bevy's shadow also lies under its node, where it would darken the glass.
    let shadow = BoxShadow::new(Color::BLACK.with_alpha(0.75), px(0), px(10), px(0), px(18));
    let rim = Node { position_type: PositionType::Absolute, ..centered(px(300), px(372), 28) };
    commands.spawn((ChildOf(dialog), rim, shadow, UiMask::rounded().inverted(), Pickable::IGNORE));
    commands.spawn((ChildOf(dialog), label("Astral Summon", 26.0), gilded(2.0)));
    let stage = commands.spawn((ChildOf(dialog), centered(px(170), px(160), 0), UiEffect::preset(Preset::Shine))).id();
    let gem = artwork(commands, stage, Art::Gem(0xff9ae0), 132, kit);
    commands.entity(gem).entry::<UiModel>().and_modify(|mut model| model.spin = Vec3::Y * 0.7);
    commands.spawn((
        ChildOf(dialog),
        label("One Epic or better", 16.0),
        UiLook::new(Shadow::new().offset(vec2(0.0, 1.0)).blur(2.0)),
    ));
    let button = commands.spawn((
        ChildOf(dialog),
        Node { margin: px(10).top(), border: px(2).all(), ..pill(220, 54) },
        downward(hex(0xffe27a), hex(0xff9a24)),
        BorderColor::all(hex(0xfff2c0)),
        UiLook::new(Shine::new().width(0.25).duration(1.2).delay(0.35)).with(Shadow::new().blur(6.0)),
        children![(
            label("SUMMON x10", 22.0),
            UiLook::new(Outline::new().width(3.0).color(hex(0x5a2200).to_emberlay()))
        )],
    ));
    let button = button.id();
    commands.entity(button).observe(move |_: On<Pointer<Click>>, mut commands: Commands| {
        commands.spawn((ChildOf(stage), UiEffect::preset(Preset::LevelUp).despawn_when_finished()));
    });
}

fn cool_down(
    time: Res<Time>,
    mut shades: Query<&mut UiMask, With<Cooling>>,
    mut labels: Query<&mut Text, With<Cooling>>,
) {
    let left = COOLDOWN_SECONDS - (time.elapsed_secs() + 3.5) % COOLDOWN_SECONDS;
    for mut shade in &mut shades {
        *shade = UiMask::wipe(Wipe::radial(left / COOLDOWN_SECONDS).reverse(true));
    }
    for mut label in &mut labels {
        label.set_if_neq(Text(format!("{}s", left.ceil())));
    }
}

/// Half a turn every three seconds.
fn flip(time: Res<Time>, mut cards: Query<&mut UiLook, With<Flipping>>) {
    let halves = time.elapsed_secs() / 3.0;
    let turn = EaseFunction::CubicInOut.sample_clamped(halves.fract() * 2.0);
    for mut look in &mut cards {
        look.tilt.y = 180.0 * (halves.floor() + turn);
    }
}

fn lean_towards_pointer(moved: On<Pointer<Move>>, mut looks: Query<&mut UiLook>) {
    if let (Ok(mut look), Some(from_center)) = (looks.get_mut(moved.entity), moved.hit.position) {
        look.tilt = vec2(-from_center.y, from_center.x) * 24.0;
    }
}

fn fade_dialog(time: Res<Time>, dialog: Single<(&Dialog, &mut UiMask, &mut Visibility)>) {
    let (dialog, mut mask, mut visibility) = dialog.into_inner();
    let step = time.delta_secs() * if dialog.is_open { 5.0 } else { -5.0 };
    mask.opacity = (mask.opacity + step).clamp(0.0, 1.0);
    visibility.set_if_neq(if mask.opacity > 0.0 { Visibility::Inherited } else { Visibility::Hidden });
}

/// One side of a card.
fn frame(rarity: Rarity) -> impl Bundle {
    let side = centered(percent(100), percent(100), 16);
    let color = rarity.color();
    (
        Node { position_type: PositionType::Absolute, border: px(2).all(), row_gap: px(9), ..side },
        downward(hex(0x1c1838).mix(&color, 0.42), hex(0x1c1838).mix(&color, 0.06)),
        BorderGradient::from(LinearGradient::to_bottom(vec![color.lighter(0.2).into(), color.darker(0.12).into()])),
        Pickable::IGNORE,
    )
}

fn padlock() -> impl Bundle {
    let shackle = Node { border: px(4).all(), ..placed(17, 12, 22, 24, 11) };
    let keyhole = (centered(px(5), px(10), 2), BackgroundColor(INK), Pickable::IGNORE);
    (
        placed(72, 70, 34, 38, 0),
        UiLook::new(Outline::new().width(2.5).color(INK.to_emberlay())),
        Pickable::IGNORE,
        children![
            (shackle, BorderColor::all(Color::WHITE), Pickable::IGNORE),
            (placed(17, 26, 32, 24, 5), BackgroundColor(Color::WHITE), Pickable::IGNORE, children![keyhole]),
        ],
    )
}

/// Eight sectors of four facets, whose shades alternate as those of a cut stone do.
fn cut_gem() -> Mesh {
    let corner = |step: f32, radius: f32, y: f32| Quat::from_rotation_y(step * TAU / 8.0) * vec3(radius, y, 0.0);
    let mut positions = Vec::new();
    let mut colors = Vec::new();
    for sector in 0..8 {
        let table = [0.0, 1.0].map(|step| corner(sector as f32 + step, 0.6, 0.7));
        let girdle = [0.5, 1.5].map(|step| corner(sector as f32 + step, 1.0, 0.25));
        let facets = [
            ([Vec3::Y * 0.7, table[0], table[1]], 1.0),
            ([table[0], girdle[0], table[1]], 0.55),
            ([table[1], girdle[0], girdle[1]], 1.0),
            ([girdle[0], Vec3::NEG_Y, girdle[1]], if sector % 2 == 0 { 1.0 } else { 0.6 }),
        ];
        for (corners, shade) in facets {
            positions.extend(corners);
            colors.extend([[shade, shade, shade, 1.0]; 3]);
        }
    }
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
        .with_computed_flat_normals()
}

/// Gold letters with a dark line around them.
fn gilded(outline: f32) -> UiLook {
    let line = Outline::new().width(outline).color(INK.to_emberlay());
    UiLook::new(tinted(Color::WHITE, hex(0xffa028))).with(line).with(Shadow::new().offset(vec2(0.0, 2.0)).blur(2.0))
}

fn tinted(top: Color, bottom: Color) -> Fill {
    Fill::new().gradient(Ramp::new([(0.15, top.to_emberlay()), (0.85, bottom.to_emberlay())])).mix(look::Mix::Multiply)
}

fn downward(top: Color, bottom: Color) -> BackgroundGradient {
    LinearGradient::to_bottom(vec![top.into(), bottom.into()]).into()
}

fn pill(width: i32, height: i32) -> Node {
    let row = centered(px(width), px(height), height / 2);
    Node { flex_direction: FlexDirection::Row, column_gap: px(6), border: px(1).all(), ..row }
}

fn square(side: i32) -> Node {
    Node { width: px(side), height: px(side), ..default() }
}

fn hex(rgb: u32) -> Color {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Color::srgb_u8(red, green, blue)
}
