//! The List workload: 1,000 items, each with an icon, a label, a rounded clip and its own effect of 50 particles, in a
//! soft-edged view that shows 40.
//!
//! It prints the cost of a whole frame, GPU included, beside the same list without effects, and without masks too.

mod common;

use std::time::{Duration, Instant};

use bevy::{
    diagnostic::DiagnosticsStore,
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        render_resource::PollType,
        renderer::{RenderAdapterInfo, RenderDevice},
    },
    window::PresentMode,
};
use bevy_emberlay::{
    emberlay::{
        self, Blend, MaterialDesc,
        particles::{Emitter, Gradient, Shape},
    },
    prelude::*,
};
use clap::Parser;
use common::{CARD, Scrolled, centered, icon, label};

const CELL: i32 = 120;
const COLUMNS: u32 = 8;
/// Frames after each change of case that are not measured.
const WARM_UP: u32 = 10;
const CASES: [&str; 3] = ["plain", "masks", "masks and effects"];

#[derive(Parser, Resource, Clone)]
struct Arguments {
    #[command(flatten)]
    common: common::Options,
    /// Measure with no window, and exit.
    #[arg(long, conflicts_with = "screenshot")]
    headless: bool,
    /// Items in the list.
    #[arg(long, default_value_t = 1000)]
    items: u32,
    /// How often the three cases take turns.
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..=1000))]
    rounds: u32,
    /// Frames that are measured in each turn.
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: u32,
}

#[derive(Component)]
struct Item;

#[derive(Resource)]
struct ItemEffect(Handle<UiEffectAsset>);

fn main() -> AppExit {
    let (options, mut app) = (Arguments::parse(), App::new());
    if options.headless || options.common.screenshot.is_some() {
        app.add_plugins(common::headless(options.common.clone()));
    } else {
        app.add_plugins(common::windowed(Window { present_mode: PresentMode::AutoNoVsync, ..default() }));
    }
    if options.common.screenshot.is_none() {
        app.add_systems(Update, measure);
    }
    app.sub_app_mut(RenderApp).add_systems(Render, wait_for_gpu.in_set(RenderSystems::Cleanup));
    app.add_plugins((EmberlayPlugin, EmberlayDiagnosticsPlugin))
        .insert_resource(options)
        .add_systems(Startup, setup)
        .add_systems(Update, common::scroll)
        .run()
}

/// With no display to wait for, frames would otherwise pile up in the GPU's queue.
fn wait_for_gpu(device: Res<RenderDevice>) -> Result {
    device.poll(PollType::wait_indefinitely())?;
    Ok(())
}

fn setup(
    mut commands: Commands,
    options: Res<Arguments>,
    mut images: ResMut<Assets<Image>>,
    mut effects: ResMut<Assets<UiEffectAsset>>,
) {
    let colors = [(0.0, emberlay::Color::hex(0xffd070)), (1.0, emberlay::Color::hex(0xff6020).with_alpha(0.0))];
    let sparks = Emitter::new().prewarm(true).rate(50).lifetime(1).speed(20..40).size(8..16).shape(Shape::circle(12.0));
    let sparks = sparks.color_over_life(Gradient::new(colors)).material(MaterialDesc::new().blend(Blend::Additive));
    commands.insert_resource(ItemEffect(effects.add(UiEffectAsset::new(sparks))));

    commands.spawn((Camera2d, Msaa::Off));
    let view = Node { flex_wrap: FlexWrap::Wrap, overflow: Overflow::scroll_y(), ..default() };
    let view = Node { width: px(COLUMNS as i32 * CELL), height: px(5 * CELL), ..view };
    let middle = ScrollPosition(vec2(0.0, (options.items / COLUMNS / 2).saturating_sub(2) as f32 * CELL as f32));
    let (view, coin) = (commands.spawn((view, Scrolled, middle)).id(), images.add(icon("coin")));
    for index in 0..options.items {
        commands.spawn((
            ChildOf(view),
            Node { margin: px(4).all(), row_gap: px(10), ..centered(px(CELL - 8), px(CELL - 8), 16) },
            BackgroundColor(CARD),
            children![
                (Item, Node { width: px(56), height: px(56), ..default() }, ImageNode::new(coin.clone())),
                label(format!("Item {index}"), 14.0),
            ],
        ));
    }
    commands.run_system_cached_with(set_case, CASES.len() - 1);
}

fn set_case(
    In(case): In<usize>,
    mut commands: Commands,
    view: Single<Entity, With<Scrolled>>,
    icons: Query<(Entity, &ChildOf), With<Item>>,
    effect: Res<ItemEffect>,
) {
    let (has_masks, has_effects) = (case >= 1, case >= 2);
    commands.entity(*view).remove::<UiMask>().insert_if(UiMask::soft(vec2(0.0, 24.0)), || has_masks);
    for (icon, card) in &icons {
        commands.entity(card.parent()).remove::<UiMask>().insert_if(UiMask::rounded(), || has_masks);
        let effect = UiEffect::new(effect.0.clone());
        commands.entity(icon).remove::<UiEffect>().insert_if(effect, || has_effects);
    }
}

#[derive(Default)]
struct Measurements {
    frame: u32,
    last_frame: Option<Instant>,
    times: [Vec<Duration>; CASES.len()],
    counts: [[f64; 5]; CASES.len()],
}

fn measure(
    mut state: Local<Measurements>,
    mut commands: Commands,
    options: Res<Arguments>,
    diagnostics: Res<DiagnosticsStore>,
    adapter: Res<RenderAdapterInfo>,
) {
    type Paths = EmberlayDiagnosticsPlugin;
    let (frames_per_turn, turns) = (WARM_UP + options.frames, options.rounds * CASES.len() as u32);
    let (turn, frame_in_turn) = (state.frame / frames_per_turn, state.frame % frames_per_turn);
    let (case, last_frame) = (turn as usize % CASES.len(), state.last_frame.replace(Instant::now()));
    state.frame = state.frame.saturating_add(1);
    if turn < turns && frame_in_turn == 0 {
        commands.run_system_cached_with(set_case, case);
    } else if turn < turns && frame_in_turn >= WARM_UP {
        state.times[case].extend(last_frame.map(|start| start.elapsed()));
        let paths = [Paths::BEVY_DRAW_CALLS, Paths::DRAW_CALLS, Paths::PASSES, Paths::PARTICLES, Paths::UPLOADED_BYTES];
        state.counts[case] =
            paths.map(|path| diagnostics.get(&path).and_then(|found| found.value()).unwrap_or(f64::NAN));
    } else if (turn, frame_in_turn) == (turns, 0) {
        let build = if cfg!(debug_assertions) { "an unoptimised" } else { "an optimised" };
        println!("{} items on {} ({}), in {build} build", options.items, adapter.name, adapter.backend);
        println!("| Case | Median frame, ms | Bevy's draw calls | Ours | Extra passes | Particles | Uploaded, kB |");
        println!("|---|---|---|---|---|---|---|");
        let Measurements { times, counts, .. } = &mut *state;
        for ((name, times), [bevys, ours, passes, particles, bytes]) in CASES.iter().zip(times).zip(*counts) {
            times.sort();
            let (median, uploaded) = (times[times.len() / 2].as_secs_f64() * 1e3, bytes / 1e3);
            println!("| {name} | {median:.2} | {bevys} | {ours} | {passes} | {particles} | {uploaded:.0} |");
        }
        if options.headless {
            commands.write_message(AppExit::Success);
        }
    }
}
