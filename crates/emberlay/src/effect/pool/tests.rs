use emberlay_particles::{Attraction, Drive, Emitter, Event, Parameter, Shape, Space};
use glam::{Affine2, Vec2, Vec4, vec2};

use super::*;
use crate::{
    Color, DrawList, ModelInstance, Painter, Rect, Resources, Viewport,
    effect::{NodePart, ParameterValue, Placement, Preset, Tally},
    line::{Line, LineDesc},
    model::{AnimationClip, Channel, ClipOptions, Model, ModelData, Node, Part},
};

const FRAME: f32 = 1.0 / 60.0;
const BOX: Rect = Rect { min: vec2(60.0, 80.0), max: vec2(140.0, 120.0) };

fn compile(emitter: Emitter) -> EffectAsset {
    EffectAsset::new(emitter, &Resources::default()).unwrap()
}

/// 30 particles a second, which stand still for one second.
fn steady() -> Emitter {
    Emitter::new().rate(30).lifetime(1).speed(0).size(4)
}

/// Five particles that last half a second.
fn blink() -> EffectAsset {
    compile(Emitter::new().once(5).duration(0.1).lifetime(0.5).speed(0).size(4))
}

fn shared(variants: u32) -> EffectSettings {
    EffectSettings { shared: variants, ..EffectSettings::default() }
}

/// A retained host with a screen of 200 by 200, which places and paints every effect in every frame.
#[derive(Default)]
struct Host {
    pool: EffectPool,
    nodes: Vec<(EffectId, RoundedRect)>,
    scroll: f32,
    events: Vec<EffectEvent>,
    list: DrawList,
}

impl Host {
    fn add(&mut self, source: impl Into<EffectSource>, settings: &EffectSettings) -> EffectId {
        self.add_in(BOX, source, settings)
    }

    fn add_in(
        &mut self,
        shape: impl Into<RoundedRect>,
        source: impl Into<EffectSource>,
        settings: &EffectSettings,
    ) -> EffectId {
        let id = self.pool.insert(NodeKey(self.nodes.len() as u64), source, settings);
        self.nodes.push((id, shape.into()));
        id
    }

    fn play(&mut self, frames: u32) {
        let scrolled = Affine2::from_translation(vec2(0.0, -self.scroll));
        for _ in 0..frames {
            for &(id, shape) in &self.nodes {
                // The key of a target stands for its x.
                let find = |key: NodeKey| Some(TargetPlace { center: vec2(key.0 as f32, 0.0), is_hidden: false });
                self.pool.place_with_targets(id, Placement::new(shape).with_transform(scrolled), find);
            }
            self.pool.update(FRAME);
            self.events.extend(self.pool.events());
            let mut painter = Painter::new(&mut self.list, Viewport::new(200, 200));
            painter.transform(scrolled);
            self.pool.begin_view();
            for &(id, _) in &self.nodes {
                if self.pool.look_for(id, |reach| painter.is_visible(reach)) {
                    self.pool.paint(id, &mut painter);
                }
            }
        }
    }

    fn time(&self, id: EffectId) -> f64 {
        self.pool.players(id).last().unwrap().time()
    }

    fn particles(&self, id: EffectId) -> usize {
        self.pool.players(id).map(EffectPlayer::particle_count).sum()
    }

    fn simulations(&self) -> usize {
        self.pool.all_players().count()
    }

    fn finishes(&self, id: EffectId) -> usize {
        self.events.iter().filter(|event| event.effect == id && event.kind == EffectEventKind::Finished).count()
    }

    fn drawn_bounds(&self) -> Rect {
        self.list.draws().iter().fold(Rect::NOTHING, |bounds, draw| bounds.union(draw.bounds))
    }
}

#[track_caller]
fn assert_seconds(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-3, "{found} s, not {expected} s");
}

#[test]
fn like_nodes_share_and_those_that_emit_from_another_outline_do_not() {
    let outlines = [(BOX, 0.0), (Rect::from_size(BOX.size()), 0.0), (BOX, 20.0), (BOX.expand(Vec2::ONE), 0.0)];
    for (emit_from, simulations) in [(None, 1), (Some(NodePart::Border), 3)] {
        let (mut host, asset) = (Host::default(), compile(steady()));
        for (rect, radius) in outlines {
            host.add_in(RoundedRect::new(rect, radius), asset.clone(), &EffectSettings { emit_from, ..shared(1) });
        }
        host.play(30);
        assert_eq!((host.simulations(), host.list.draws().len()), (simulations, 4));
    }
}

#[test]
fn a_resized_node_leaves_its_group_and_comes_back_without_starting_again() {
    let (mut host, asset) = (Host::default(), compile(steady()));
    let settings = EffectSettings { emit_from: Some(NodePart::Box), ..shared(1) };
    let [_, second] = [(); 2].map(|()| host.add(asset.clone(), &settings));
    host.play(30);
    for (rect, simulations, seconds) in [(BOX.expand(Vec2::splat(10.0)), 2, 1.0), (BOX, 1, 1.5)] {
        host.nodes[1].1 = rect.into();
        host.play(30);
        assert_eq!(host.simulations(), simulations);
        assert_seconds(host.time(second), seconds);
    }
}

#[test]
fn a_command_takes_one_node_out_of_sharing_until_it_is_started_again() {
    let (mut host, asset) = (Host::default(), compile(steady()));
    let [first, second] = [(); 2].map(|()| host.add(asset.clone(), &shared(1)));
    host.play(30);
    host.pool.command(second, EffectCommand::Pause);
    host.play(30);
    assert_seconds(host.time(first), 1.0);
    assert_seconds(host.time(second), 0.5);
    host.pool.start(second, None);
    host.play(1);
    assert_eq!(host.simulations(), 1);
}

#[test]
fn recycled_rows_keep_sharing() {
    for asset in [compile(steady()), blink()] {
        let mut host = Host::default();
        let ids = [(); 3].map(|()| host.add(asset.clone(), &shared(1)));
        for command in [EffectCommand::Teleport, EffectCommand::Restart, EffectCommand::Play] {
            host.play(60);
            ids.iter().for_each(|&id| host.pool.command(id, command.clone()));
            host.play(1);
            assert_eq!(host.simulations(), 1, "{command:?}");
            assert!(matches!(command, EffectCommand::Teleport) || host.particles(ids[2]) > 0, "{command:?}");
        }
        host.pool.command(ids[0], EffectCommand::Pause);
        host.play(1);
        ids.iter().for_each(|&id| host.pool.command(id, EffectCommand::Restart));
        host.play(1);
        assert_eq!(host.simulations(), 1);
    }
}

#[test]
fn there_are_never_more_simulations_than_nodes_or_variants() {
    let asset = compile(steady()).emitting_from(NodePart::Box).unwrap();
    for (widths, seeds, shape_key, simulations) in
        [(40, 1, None, 40), (1, 40, None, 40), (1, 1, None, 8), (40, 1, Some(1), 8)]
    {
        let mut host = Host::default();
        for node in 0..40 {
            let settings = EffectSettings { seed: Some(node % seeds), shape_key, ..shared(8) };
            host.add_in(BOX.expand(Vec2::splat((node % widths) as f32)), asset.clone(), &settings);
            // A list grows row by row.
            host.play(1);
        }
        assert_eq!(host.simulations(), simulations);
        host.nodes.iter().for_each(|&(id, _)| host.pool.remove(id));
        assert!(host.pool.groups.is_empty());
    }
}

#[test]
fn a_node_that_shares_with_nobody_changes_without_a_copy() {
    let mut host = Host::default();
    let settings = EffectSettings { emit_from: Some(NodePart::Box), ..shared(4) };
    let id = host.add(compile(steady()), &settings);
    host.play(30);
    let group = host.pool.members[id].group;
    host.nodes[0].1 = BOX.expand(Vec2::splat(5.0)).into();
    host.pool.set_settings(id, &EffectSettings { rate: 2.0, ..settings });
    host.play(15);
    host.pool.command(id, EffectCommand::Emit(1));
    host.play(15);
    assert_eq!((host.pool.members[id].group, host.simulations()), (group, 1));
    assert_seconds(host.time(id), 1.0);
}

#[test]
fn nodes_that_leave_sharing_have_random_numbers_of_their_own() {
    for command in [EffectCommand::Play, EffectCommand::Burst] {
        let (mut host, asset) = (Host::default(), Preset::Confetti.asset());
        let ids = [(); 2].map(|()| host.add(asset.clone(), &EffectSettings { autoplay: false, ..shared(1) }));
        host.play(2);
        ids.iter().for_each(|&id| host.pool.command(id, command.clone()));
        host.play(20);
        let [first, second] = ids.map(|id| host.pool.players_mut(id).next().unwrap().bounds());
        assert!(!first.is_empty() && first != second, "{command:?}");
    }
}

#[test]
fn on_demand_each_node_that_shares_hears_of_the_end_once_whatever_touches_the_player() {
    let (mut pool, asset) = (EffectPool::default(), blink());
    let mut nodes = [(); 3].map(|()| (pool.insert(NodeKey(0), asset.clone(), &shared(1)), 0));
    // Each frame has two passes.
    for pass in 0..120 {
        pool.set_time(f64::from(pass / 2) / 60.0);
        for (index, (id, ends)) in nodes.iter_mut().enumerate() {
            pool.place(*id, BOX);
            if index == 1 && pass > 20 {
                pool.players_mut(*id).for_each(|player| player.set_rate(1.0));
            }
            pool.update_one(*id);
            *ends += pool.events().iter().filter(|event| event.kind == EffectEventKind::Finished).count();
        }
    }
    assert_eq!(nodes.map(|(_, ends)| ends), [1; 3]);
}

#[test]
fn a_frozen_effect_goes_on_from_where_it_was_and_then_finishes() {
    for variants in [0, 1] {
        let (mut host, asset) = (Host::default(), blink());
        let [frozen, other] = [(); 2].map(|()| host.add(asset.clone(), &shared(variants)));
        host.play(12);
        host.pool.set_frozen(frozen, true);
        host.play(60);
        assert_eq!((host.finishes(frozen), host.finishes(other)), (0, 1));
        host.pool.set_frozen(frozen, false);
        host.play(6);
        assert_seconds(host.time(frozen), 0.3);
        host.play(30);
        assert_eq!(host.finishes(frozen), 1);
    }
}

#[test]
fn an_edited_asset_plays_again_only_if_the_effect_had_played_to_its_end_by_itself() {
    let stopped = EffectSettings { autoplay: false, ..shared(0) };
    for (settings, particles) in [(shared(0), 5), (shared(1), 5), (stopped, 0)] {
        let (mut host, asset, edited) = (Host::default(), blink(), blink());
        let ids = [(); 2].map(|()| host.add(asset.clone(), &settings));
        host.play(60);
        ids.iter().for_each(|&id| host.pool.set_source(id, edited.clone()));
        host.play(2);
        assert_eq!(ids.map(|id| host.particles(id)), [particles; 2]);
    }
}

#[test]
fn commands_after_a_burst_still_reach_the_loop() {
    for frames in [10, 180] {
        let mut host = Host::default();
        let id = host.add(compile(steady()), &EffectSettings::default());
        let emitting = |host: &Host| host.pool.players(id).filter(|player| player.is_emitting()).count();
        host.pool.command(id, EffectCommand::Burst);
        host.play(frames);
        host.pool.command(id, EffectCommand::Play);
        host.pool.start(id, None);
        host.play(180);
        assert_eq!(emitting(&host), 1);
        assert_seconds(host.time(id), f64::from(frames + 180) / 60.0);

        host.pool.command(id, EffectCommand::Burst);
        host.pool.command(id, EffectCommand::PlayAfter(100.0));
        host.play(180);
        assert_eq!(emitting(&host), 0);
    }
}

#[test]
fn going_on_with_a_paused_burst_starts_nothing_else() {
    let mut host = Host::default();
    let id = host.add(compile(steady()), &EffectSettings { autoplay: false, ..EffectSettings::default() });
    for command in [EffectCommand::Burst, EffectCommand::Pause, EffectCommand::Play] {
        host.pool.command(id, command);
        host.play(10);
    }
    host.play(180);
    assert_eq!(host.finishes(id), 1);
}

#[test]
fn an_asset_that_had_failed_already_finishes_once() {
    let mut host = Host::default();
    let id = host.add(EffectSource::Failed, &EffectSettings::default());
    host.pool.start(id, None);
    host.play(3);
    assert_eq!(host.finishes(id), 1);
}

#[test]
fn only_commands_that_wait_for_an_asset_give_way() {
    let asset = compile(steady().max_particles(5000));
    for (source, particles) in [(asset.clone().into(), 2000), (EffectSource::Loading, MAX_WAITING_COMMANDS)] {
        let mut host = Host::default();
        let id = host.add(source, &EffectSettings { autoplay: false, ..EffectSettings::default() });
        (0..2000).for_each(|_| host.pool.command(id, EffectCommand::Emit(1)));
        host.pool.set_source(id, asset.clone());
        host.play(1);
        assert_eq!(host.particles(id), particles);
    }
}

#[test]
fn a_late_node_sees_a_shared_effect_that_ends_from_its_start() {
    let (mut host, asset) = (Host::default(), blink());
    let early = [(); 2].map(|()| host.add(asset.clone(), &shared(1)));
    host.play(20);
    let late = host.add(asset, &shared(1));
    host.play(20);
    assert_eq!((early.map(|id| host.finishes(id)), host.finishes(late), host.particles(late)), ([1, 1], 0, 5));
    host.play(60);
    assert_eq!((early.map(|id| host.finishes(id)), host.finishes(late)), ([1, 1], 1));
}

#[test]
fn an_edited_asset_reaches_own_and_shared_effects_with_their_clocks_and_particles() {
    for variants in [0, 1] {
        let (mut host, asset) = (Host::default(), compile(steady()));
        let ids = [(); 3].map(|()| host.add(asset.clone(), &shared(variants)));
        host.play(30);
        let (particles, simulations) = (host.particles(ids[0]), host.simulations());
        let edited = compile(steady().rate(0).size_over_life(10));
        ids.iter().for_each(|&id| host.pool.set_source(id, edited.clone()));
        host.play(6);
        assert_eq!((ids.map(|id| host.particles(id)), host.simulations()), ([particles; 3], simulations));
        assert_seconds(host.time(ids[2]), 0.6);
        assert!(host.drawn_bounds().size().x >= 40.0, "{:?}", host.drawn_bounds());
    }
}

#[test]
fn coins_in_flight_arrive_through_an_edit() {
    let (mut host, tally) = (Host::default(), Tally::default());
    let settings = EffectSettings { target: Some(NodeKey(10)), ..EffectSettings::default() };
    let id = host.add(blink().edited(|effect| effect.emitters[0].lifetime = 9.into()).unwrap(), &settings);
    host.pool.start(id, Some(tally.send(50)));
    host.play(5);
    host.pool.set_source(id, compile(Emitter::new().once(5).lifetime(9).size(8)));
    host.play(200);
    assert_eq!((tally.in_flight(), tally.lost(), host.finishes(id)), (0, 0, 1));
}

#[test]
fn overlapping_runs_keep_their_targets_and_finish_once() {
    let mut host = Host::default();
    let attraction = Some(Attraction::new().delay(0).duration(0.3));
    let to = |key| EffectSettings {
        target: Some(NodeKey(key)),
        attraction: attraction.clone(),
        ..EffectSettings::default()
    };
    let id = host.add(blink(), &to(10));
    host.play(5);
    host.pool.set_settings(id, &to(190));
    host.pool.start(id, None);
    host.play(5);
    assert_eq!(host.particles(id), 10);
    host.play(60);
    let arrivals = host.events.iter().filter_map(|event| match event.kind {
        EffectEventKind::Run { event: Event::Arrived { .. }, target } => Some(target?.0),
        _ => None,
    });
    assert_eq!(arrivals.collect::<Vec<_>>(), [[10; 5], [190; 5]].concat());
    assert_eq!(host.finishes(id), 1);
}

#[test]
fn a_burst_of_a_loop_emits_for_one_second_in_view_and_out_of_it() {
    for scroll in [0.0, 5000.0] {
        let mut host = Host { scroll, ..Host::default() };
        let id = host.add(compile(steady()), &EffectSettings { autoplay: false, ..EffectSettings::default() });
        host.play(10);
        assert!(host.pool.is_finished(id) && host.events.is_empty());
        host.pool.command(id, EffectCommand::Burst);
        host.play(110);
        assert_eq!(host.finishes(id), 0);
        host.play(20);
        assert_eq!(host.finishes(id), 1);
    }
}

#[test]
fn a_burst_of_a_loop_emits_as_much_at_any_frame_rate() {
    for (frame, time_scale) in [(1.0 / 144.0, 1.0), (1.0 / 60.0, 1.0), (0.07, 1.0), (0.3, 1.0), (0.13, 2.0)] {
        let mut host = Host::default();
        let settings = EffectSettings { autoplay: false, time_scale, ..EffectSettings::default() };
        let id = host.add(compile(steady().rate(100.5).lifetime(9)), &settings);
        host.play(1);
        host.pool.command(id, EffectCommand::Burst);
        (0..(2.0 / frame) as u32).for_each(|_| host.pool.update(frame));
        assert_eq!(host.particles(id), 100, "frames of {frame} s");
    }
}

#[test]
fn commands_wait_for_the_asset_and_a_failure_finishes_once() {
    let mut host = Host::default();
    let stopped = EffectSettings { autoplay: false, ..EffectSettings::default() };
    let [loads, fails] = [(); 2].map(|()| host.add(EffectSource::Loading, &stopped));
    host.pool.command(loads, EffectCommand::Emit(7));
    host.play(3);
    assert!(!host.pool.is_finished(loads) && !host.pool.is_finished(fails));
    host.pool.set_source(loads, compile(steady()));
    host.pool.set_source(fails, EffectSource::Failed);
    host.play(3);
    assert_eq!((host.particles(loads), host.finishes(fails), host.pool.is_finished(fails)), (7, 1, true));
}

#[test]
fn an_effect_out_of_view_gets_no_updates_while_it_scrolls_and_catches_up_on_its_return() {
    for variants in [0, 1] {
        let mut host = Host::default();
        let id = host.add(compile(steady()), &shared(variants));
        for row in 1..=120 {
            host.scroll = 1000.0 + row as f32;
            host.play(1);
        }
        assert!(host.pool.active().next().is_none() && host.time(id) < 0.1, "{}", host.time(id));
        host.scroll = 0.0;
        host.play(1);
        assert_seconds(host.time(id), 121.0 / 60.0);
        assert!(host.particles(id).abs_diff(30) <= 1 && !host.list.draws().is_empty());
    }
}

#[test]
fn a_node_that_moved_while_parked_emits_where_it_is_now() {
    let mut host = Host::default();
    let asset = compile(steady().rate(0).rate_over_distance(1).space(Space::World));
    let id = host.add(asset, &EffectSettings { autoplay: false, ..EffectSettings::default() });
    // The host culls the node by itself, as when the node is hidden.
    for x in [0.0, 0.0, 0.0, 50.0] {
        host.pool.begin_view();
        host.pool.place(id, Placement::new(BOX).with_transform(Affine2::from_translation(vec2(x, 0.0))));
        host.pool.update(FRAME);
    }
    assert!(host.pool.active().next().is_none());
    host.pool.command(id, EffectCommand::Emit(1));
    host.pool.update(FRAME);
    let bounds = host.pool.players_mut(id).next().unwrap().bounds();
    assert!(host.particles(id) == 1 && bounds.center().distance(BOX.center()) < 0.01, "{bounds:?}");
}

#[test]
fn an_edit_or_a_resize_that_wakes_a_parked_effect_emits_nothing_along_the_way_that_it_missed() {
    for (rate, shape) in [(2.0, BOX), (EffectSettings::DEFAULT.rate, BOX.expand(Vec2::ONE))] {
        let mut host = Host { scroll: 1000.0, ..Host::default() };
        let id = host.add(compile(steady().rate(0).rate_over_distance(1)), &shared(0));
        host.play(4);
        assert!(host.pool.active().next().is_none());
        host.pool.set_settings(id, &EffectSettings { rate, ..shared(0) });
        host.nodes[0].1 = shape.into();
        host.scroll = 0.0;
        host.play(1);
        assert_eq!(host.particles(id), 0);
        host.scroll = 10.0;
        host.play(1);
        assert!(host.particles(id) > 0);
    }
}

#[test]
fn only_an_effect_that_needs_nothing_from_its_host_has_a_parked_reach() {
    let (mut host, asset) = (Host::default(), compile(steady()));
    let on_line = EffectSettings { emit_from: Some(NodePart::Line), ..shared(0) };
    let on_model = EffectSettings { in_model_units: true, ..shared(0) };
    let ids @ [id, ..] = [shared(0), shared(1), on_line, on_model].map(|settings| host.add(asset.clone(), &settings));
    let parked = |host: &Host| ids.map(|id| host.pool.parked_reach(id, BOX.into()).is_some());
    host.play(4);
    assert_eq!(parked(&host), [false; 4]);
    host.scroll = 1000.0;
    host.play(4);
    assert_eq!(parked(&host), [true, false, false, false]);
    assert_eq!(host.pool.parked_reach(id, BOX.into()), host.pool.reach(id));

    let collapsed = Rect::from_size(Vec2::ZERO).into();
    assert_eq!(host.pool.parked_reach(id, collapsed), None);
    host.pool.set_hidden(id, true);
    assert!(host.pool.parked_reach(id, collapsed).is_some());
    host.pool.command(id, EffectCommand::Emit(1));
    assert_eq!(parked(&host), [false; 4]);
}

#[test]
fn a_control_of_bursts_never_sees_the_idle_main_run() {
    let mut host = Host::default();
    let id = host.add(blink(), &EffectSettings { autoplay: false, ..EffectSettings::default() });
    for bursts in 0..3 {
        let (mut of_bursts, mut of_all) = (0, 0);
        host.pool.control_bursts(id, |_| of_bursts += 1);
        host.pool.control(id, |_| of_all += 1);
        assert_eq!((of_bursts, of_all), (bursts, bursts + 1));
        host.pool.command(id, EffectCommand::Burst);
    }
}

#[test]
fn tasks_give_the_same_particles_as_one_update() {
    let [whole, in_tasks] = [false, true].map(|in_tasks| {
        let mut pool = EffectPool::default();
        let insert = |preset: &Preset| pool.insert(NodeKey(0), preset.asset(), &EffectSettings::default());
        let ids: Vec<_> = Preset::ALL.iter().map(insert).collect();
        ids.iter().for_each(|&id| pool.place(id, BOX));
        for _ in 0..20 {
            if in_tasks {
                pool.update_in_tasks(FRAME, 4, |tasks| {
                    std::thread::scope(|scope| tasks.for_each(|task| drop(scope.spawn(|| task.run()))));
                });
            } else {
                pool.update(FRAME);
            }
        }
        ids.iter().map(|&id| pool.players_mut(id).next().unwrap().bounds()).collect::<Vec<_>>()
    });
    assert_eq!(whole, in_tasks);
    assert!(whole.iter().filter(|bounds| !bounds.is_empty()).count() > 10);
}

#[test]
fn a_stale_handle_does_not_reach_the_effect_that_took_its_slot() {
    let mut host = Host::default();
    let stale = host.add(blink(), &shared(1));
    host.pool.command(stale, EffectCommand::Pause);
    host.pool.remove(stale);
    let fresh = host.add(blink(), &EffectSettings::default());
    host.pool.command(stale, EffectCommand::StopAndClear);
    host.pool.set_source(stale, EffectSource::Failed);
    host.pool.remove(stale);
    host.play(2);
    assert_eq!((host.particles(fresh), host.simulations(), host.pool.is_finished(stale)), (5, 1, true));
}

#[test]
fn numbers_that_make_no_sense_neither_panic_nor_hang() {
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1.0, 0.0] {
        let mut host = Host::default();
        let settings = EffectSettings { scale: Some(bad), rate: bad, delay: bad, replay: Some(bad), ..shared(2) };
        let ids = [bad, 1.0].map(|time_scale| host.add(blink(), &EffectSettings { time_scale, ..settings.clone() }));
        let good = host.add(blink(), &EffectSettings::default());
        host.play(3);
        for command in [EffectCommand::PlayAfter(bad), EffectCommand::Seek(bad), EffectCommand::Burst] {
            ids.iter().for_each(|&id| host.pool.command(id, command.clone()));
            host.play(1);
        }
        assert_eq!(host.particles(good), 5);
    }
}

#[test]
fn an_effect_that_outgrows_the_memory_limit_is_stopped() {
    let mut host = Host::default();
    host.pool.set_memory_limit(1 << 20);
    let id = host.add(compile(steady().rate(100_000).max_particles(100_000)), &EffectSettings::default());
    host.play(30);
    assert!(host.pool.is_out_of_memory() && host.pool.bytes() < 1 << 20 && host.pool.is_finished(id));
}

#[test]
fn sharing_gives_way_to_what_ties_particles_to_one_node() {
    let (local, in_world) = (compile(steady()), compile(steady().space(Space::World)));
    let world = Some(NodeKey(1));
    for (asset, settings, simulations) in [
        (&in_world, shared(1), 1),
        (&local, EffectSettings { world, ..shared(1) }, 1),
        (&in_world, EffectSettings { world, ..shared(1) }, 2),
        (&local, EffectSettings { target: Some(NodeKey(1)), ..shared(1) }, 2),
        (&local, EffectSettings { emit_from: Some(NodePart::Line), ..shared(1) }, 2),
        (&local, EffectSettings { in_model_units: true, ..shared(1) }, 2),
    ] {
        let mut host = Host::default();
        host.add(asset.clone(), &settings);
        host.add(asset.clone(), &settings);
        host.play(1);
        assert_eq!(host.simulations(), simulations, "{settings:?}");
    }
}

#[test]
fn changing_a_player_takes_its_node_out_of_sharing_and_leaves_it_in_its_box() {
    let (mut host, asset) = (Host::default(), compile(steady()));
    let [first, second] = [(); 2].map(|()| host.add(asset.clone(), &shared(1)));
    host.play(30);
    let drawn = host.drawn_bounds();
    assert!(host.pool.bounds(second).center().distance(BOX.center()) < 0.01 && host.simulations() == 1);
    host.pool.players_mut(second).for_each(EffectPlayer::pause);
    host.pool.paint(second, &mut Painter::new(&mut host.list, Viewport::new(200, 200)));
    assert_eq!(host.drawn_bounds(), drawn);
    host.play(30);
    assert_seconds(host.time(first), 1.0);
    assert_seconds(host.time(second), 0.5);
}

#[test]
fn the_speed_and_tint_of_a_control_last_for_a_frame_and_the_rest_for_good() {
    let mut host = Host::default();
    let id = host.add(compile(steady()), &shared(1));
    let style = |host: &Host| host.pool.players(id).last().unwrap().style().clone();
    for _ in 0..10 {
        host.pool.control(id, |player| {
            assert_eq!(player.style().tint, Color::WHITE);
            player.set_time_scale(3.0);
            player.set_tint(Color::BLACK);
            player.style_mut().unmasked = true;
        });
        host.play(1);
        assert_eq!(style(&host).tint, Color::BLACK);
    }
    host.play(30);
    assert_seconds(host.time(id), 1.0);
    assert_eq!((style(&host).tint, style(&host).unmasked), (Color::WHITE, true));
}

#[test]
fn a_hidden_nodes_effect_stays_where_it_was_and_emits_nothing_on_its_way_back() {
    let mut host = Host::default();
    let id = host.add(compile(steady().rate(0).rate_over_distance(1).space(Space::World)), &shared(0));
    for (is_hidden, scroll) in [(true, -30.0), (false, 0.0), (true, 50.0), (false, 20.0)] {
        host.pool.set_hidden(id, is_hidden);
        host.scroll = scroll;
        host.play(3);
        assert_eq!(host.particles(id), 0, "at {scroll}");
    }
    host.scroll = 30.0;
    host.play(1);
    assert!(host.particles(id).abs_diff(10) <= 1, "{}", host.particles(id));
}

#[test]
fn coins_arrive_from_a_node_that_has_never_shown() {
    let (mut host, tally) = (Host::default(), Tally::default());
    let id = host.add(Preset::Coins.asset(), &EffectSettings { target: Some(NodeKey(10)), ..shared(0) });
    host.pool.set_hidden(id, true);
    host.pool.start(id, Some(tally.send(50)));
    host.play(300);
    assert_eq!((tally.in_flight(), tally.lost()), (0, 0));
}

#[test]
fn every_run_flies_to_where_a_hidden_target_last_showed_if_it_ever_has() {
    let mut pool = EffectPool::default();
    let id = pool.insert(NodeKey(0), blink(), &EffectSettings { target: Some(NodeKey(1)), ..shared(0) });
    for (x, is_hidden, aim) in
        [(1.0, true, 1.0), (2.0, true, 2.0), (3.0, false, 3.0), (4.0, true, 3.0), (5.0, true, 3.0)]
    {
        pool.place_with_targets(id, BOX.into(), |_| Some(TargetPlace { center: vec2(x, 0.0), is_hidden }));
        assert!(pool.players(id).all(|player| player.spaces.placement.target == Some(vec2(aim, 0.0))), "at {x}");
        pool.command(id, EffectCommand::Burst);
        pool.update(FRAME);
    }
}

#[test]
fn an_effect_is_born_on_its_line_hides_with_it_and_is_born_at_the_centre_without_one() {
    let line = Line::new(LineDesc::new([(10.0, 20.0), (11.0, 20.0)]), &Resources::default()).unwrap();
    let mut host = Host::default();
    let [on_line, other] = [Some(NodePart::Line), None]
        .map(|emit_from| host.add(compile(steady()), &EffectSettings { emit_from, ..shared(0) }));
    host.play(1);
    for (source, center) in [
        (LineSource::Ready(&line), Some(vec2(10.5, 20.0))),
        (LineSource::Unavailable, None),
        (LineSource::None, Some(BOX.center())),
    ] {
        [on_line, other].into_iter().for_each(|id| host.pool.set_line(id, source));
        host.play(70);
        assert_eq!(host.list.draws().len(), 1 + usize::from(center.is_some()), "{source:?}");
        assert!(center.is_none_or(|center| host.pool.bounds(on_line).center().distance(center) < 1.0), "{source:?}");
    }
}

#[test]
fn an_effect_in_a_models_units_follows_the_models_size() {
    let mut model = ModelInstance::new(crate::builtin::mesh("builtin:quad").unwrap().into());
    let mut host = Host::default();
    let settings = |in_model_units| EffectSettings { scale: Some(0.5), in_model_units, ..shared(0) };
    let ids = [true, false].map(|in_model_units| host.add(blink(), &settings(in_model_units)));
    for unit in [40.0, 10.0] {
        model.scale = Some(unit);
        ids.iter().for_each(|&id| host.pool.set_model(id, &model, BOX.size()));
        host.play(1);
        assert_eq!(ids.map(|id| host.pool.players(id).last().unwrap().scale()), [unit / 2.0, 0.5]);
    }
}

/// Ten sparks that fly apart and stay in the world.
fn sparks() -> EffectAsset {
    compile(Emitter::new().once(10).shape(Shape::circle(5.0)).speed(20..80).gravity(50).space(Space::World))
}

fn on_cue() -> EffectSettings {
    EffectSettings { autoplay: false, seed: Some(7), ..EffectSettings::default() }
}

fn positions(pool: &EffectPool, id: EffectId) -> Vec<Vec2> {
    let particles = pool.players(id).flat_map(|player| player.simulation().particles(0));
    particles.map(|particle| particle.position.truncate()).collect()
}

#[track_caller]
fn assert_same_positions(found: &[Vec2], expected: &[Vec2]) {
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(a, b)| a.distance(*b) < 0.01), "{found:?}, not {expected:?}");
}

#[test]
fn a_timed_command_acts_at_its_time_and_place_at_any_frame_rate() {
    const CUE: f32 = 0.23;
    let box_at = |seconds: f32| Rect::from_center_size(vec2(600.0 * seconds, 0.0), Vec2::splat(10.0));
    let mut alone = EffectPlayer::new(&sparks()).with_seed(7);
    alone.place(box_at(CUE));
    alone.update(0.5 - CUE);
    let expected: Vec<_> = alone.simulation().particles(0).iter().map(|it| it.position.truncate()).collect();
    assert_eq!(expected.len(), 10);

    for command in [EffectCommand::Burst, EffectCommand::Play, EffectCommand::Restart] {
        for (fps, is_on_demand) in [4, 10, 60, 100, 144].into_iter().flat_map(|fps| [(fps, false), (fps, true)]) {
            let mut pool = EffectPool::default();
            let id = pool.insert(NodeKey(0), sparks(), &on_cue());
            let time = |frame: i32| frame.max(0) as f32 / fps as f32;
            for frame in 0..=fps / 2 {
                if time(frame - 1) < CUE && CUE <= time(frame) {
                    pool.command_after(id, CUE - time(frame - 1), command.clone());
                }
                pool.place(id, box_at(time(frame)));
                if is_on_demand {
                    pool.set_time(time(frame).into());
                    pool.update_one(id);
                } else {
                    pool.update(time(frame) - time(frame - 1));
                }
            }
            assert_same_positions(&positions(&pool, id), &expected);
        }
    }
}

#[test]
fn timed_commands_act_in_order_of_time_and_by_the_end_of_the_update() {
    let mut pool = EffectPool::default();
    let id = pool.insert(NodeKey(0), compile(steady().rate(100)), &on_cue());
    pool.command_after(id, 0.255, EffectCommand::Stop);
    pool.command_after(id, 9.0, EffectCommand::Emit(100));
    pool.command_after(id, 0.05, EffectCommand::Play);
    pool.command_after(id, f32::NAN, EffectCommand::StopAndClear);
    pool.update(0.3);
    assert_eq!(positions(&pool, id).len(), 120);
}

#[test]
fn a_timed_command_acts_on_its_own_side_of_a_jump() {
    let at = |x: f32| Placement::new(Rect::from_center_size(vec2(x, 0.0), Vec2::ONE));
    let mut pool = EffectPool::default();
    let id = pool.insert(NodeKey(0), compile(steady().space(Space::World)), &on_cue());
    pool.place(id, at(0.0));
    pool.settle();
    pool.teleport_mid_frame(id, MidFrameTeleport { share: 0.5, from: at(10.0), to: at(500.0) });
    pool.place(id, at(520.0));
    [0.05, 0.1, 0.15].into_iter().for_each(|seconds| pool.command_after(id, seconds, EffectCommand::Emit(1)));
    pool.update(0.2);
    assert_same_positions(&positions(&pool, id), &[5.0, 500.0, 510.0].map(|x| vec2(x, 0.0)));
}

#[test]
fn a_timed_command_reaches_a_parked_effect_and_one_node_of_those_that_share() {
    for (scroll, variants) in [(1000.0, 0), (0.0, 1), (1000.0, 1)] {
        let (mut host, asset) = (Host { scroll, ..Host::default() }, blink());
        let [cued, other] = [(); 2].map(|()| host.add(asset.clone(), &EffectSettings { shared: variants, ..on_cue() }));
        host.play(10);
        host.pool.command_after(cued, FRAME / 4.0, EffectCommand::Burst);
        host.play(3);
        assert_seconds(host.pool.players(cued).next().unwrap().time(), 2.75 * f64::from(FRAME));
        assert_eq!(host.particles(other), 0);
        host.play(60);
        assert_eq!([cued, other].map(|id| host.finishes(id)), [1, 0]);
    }
}

fn values(key: &str, value: impl Into<ParameterValue>) -> ParameterValues {
    ParameterValues::from([(key.into(), value.into())])
}

#[test]
fn nodes_share_by_the_parameters_that_they_start_with_and_a_change_plays_on_alone() {
    let (mut host, asset) = (Host::default(), compile(steady().lifetime(5)));
    let nodes = [60, 60, 120].map(|rate| {
        let id = host.add(asset.clone(), &shared(1));
        host.pool.set_parameters(id, &values("emitters[0].rate", rate));
        id
    });
    host.play(30);
    assert_eq!((host.simulations(), nodes.map(|id| host.particles(id))), (2, [30, 30, 60]));
    host.pool.set_parameters(nodes[0], &values("emitters[0].rate", 120));
    host.play(30);
    assert_eq!((host.simulations(), nodes.map(|id| host.particles(id))), (3, [90, 60, 120]));
    host.pool.command(nodes[0], EffectCommand::Restart);
    host.play(1);
    assert_eq!((host.simulations(), host.particles(nodes[0])), (2, 122));
}

#[test]
fn parameters_wait_for_the_asset_and_reach_bursts_and_adapted_copies() {
    let twice = Parameter::starting_at(2).with_drives([Drive::multiply("emitters[0].bursts[0].count")]);
    let asset = blink().edited(|effect| *effect = effect.clone().parameter("amount", twice)).unwrap();
    let mut host = Host::default();
    let settings = EffectSettings { emit_from: Some(NodePart::Box), ..EffectSettings::default() };
    let [by_default, set] = [(); 2].map(|()| host.add(EffectSource::Loading, &settings));
    host.pool.set_parameters(set, &values("amount", 3));
    host.pool.command(set, EffectCommand::Burst);
    host.play(1);
    [by_default, set].into_iter().for_each(|id| host.pool.set_source(id, asset.clone()));
    host.play(1);
    assert_eq!([by_default, set].map(|id| host.particles(id)), [10, 30]);
}

#[test]
fn a_parameter_that_takes_a_parked_effect_into_view_wakes_it() {
    let mut host = Host { scroll: 400.0, ..Host::default() };
    let id = host.add(compile(steady()), &EffectSettings::default());
    host.play(10);
    assert!(host.pool.parked_reach(id, BOX.into()).is_some());
    host.pool.set_parameters(id, &values("emitters[0].speed", -400));
    host.play(60);
    assert!(host.drawn_bounds().max.y > 50.0);
}

#[test]
fn a_parameter_changes_the_material_of_its_own_node() {
    let (mut host, asset) = (Host::default(), compile(steady().size(40)));
    let id = host.add(asset.clone(), &EffectSettings::default());
    host.add_in(Rect::xywh(0.0, 0.0, 60.0, 60.0), asset, &EffectSettings::default());
    host.play(10);
    host.pool.set_parameters(id, &values("emitters[0].material.tint", Color::TRANSPARENT));
    host.play(1);
    assert_eq!([BOX.center(), Vec2::splat(30.0)].map(|point| host.list.alpha_at(point) > 0.5), [false, true]);
}

/// One pixel to a unit. The bone "hand" goes from the centre 600 units to the right in a second.
fn thrower() -> ModelInstance {
    let values = vec![Vec4::ZERO, 600.0 * Vec4::X];
    let channels = vec![Channel { times: vec![0.0, 1.0], values, ..Channel::default() }];
    let model = Model::new(ModelData {
        nodes: vec![Node { name: "hand".into(), ..Node::default() }],
        parts: vec![Part { node: Some(0), ..Part::new(crate::builtin::mesh("builtin:quad").unwrap()) }],
        animations: vec![AnimationClip { name: "throw".into(), channels }],
    });
    let mut instance = ModelInstance::new(model.unwrap());
    instance.scale = Some(1.0);
    instance.play(Some("throw"), ClipOptions::ONCE).unwrap();
    instance
}

#[test]
fn an_effect_follows_its_bone_within_its_reach_and_emits_nothing_across_a_cut() {
    let settings = EffectSettings { bone: Some("hand".into()), ..shared(1) };
    let (mut host, mut model) = (Host::default(), thrower());
    let glow = host.add(compile(steady()), &settings);
    let dust = host.add(compile(steady().rate(0).rate_over_distance(0.1).space(Space::World)), &settings);
    let mut play = |host: &mut Host, frames, cuts| {
        for _ in 0..frames {
            if cuts {
                model.play(None, ClipOptions::LOOP).unwrap();
            }
            [glow, dust].into_iter().for_each(|id| host.pool.set_model(id, &model, BOX.size()));
            host.play(1);
            model.advance(FRAME);
        }
    };
    play(&mut host, 7, false);
    assert!(host.pool.bounds(glow).center().abs_diff_eq(BOX.center() + vec2(60.0, 0.0), 1e-2));
    assert!(host.pool.reach(glow).unwrap().contains(BOX.center() + vec2(600.0, 0.0)));
    let left_behind = positions(&host.pool, dust);
    assert!(left_behind.len() >= 5 && left_behind.array_windows().all(|[a, b]| (b.x - a.x - 10.0).abs() < 1e-2));
    play(&mut host, 1, true);
    assert_eq!((host.pool.bounds(glow).center(), host.particles(dust)), (BOX.center(), left_behind.len()));
}
