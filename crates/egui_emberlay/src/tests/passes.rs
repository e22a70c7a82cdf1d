//! Passes that do not show all of the UI, as integrations run them. They need no GPU.

use egui::{Context, FullOutput, RawInput, ViewportBuilder, ViewportId, ViewportInfo};

use super::*;

const REWARD: u64 = 250;

#[derive(Default)]
struct Game {
    ctx: Context,
    frames: u32,
    tally: Tally,
    arrivals: u32,
}

impl Game {
    fn input(&mut self, id: ViewportId, info: ViewportInfo) -> RawInput {
        self.frames += 1;
        RawInput {
            viewport_id: id,
            viewports: [(ViewportId::ROOT, info.clone()), (id, info)].into_iter().collect(),
            time: Some(f64::from(self.frames) * f64::from(FRAME)),
            screen_rect: Some(xywh(0.0, 0.0, 200.0, 200.0)),
            ..Default::default()
        }
    }

    fn frame(&mut self, id: ViewportId, info: ViewportInfo, mut show: impl FnMut(&mut Self, &mut Ui)) -> FullOutput {
        let input = self.input(id, info);
        self.ctx.clone().run_ui(input, |ui| show(self, ui))
    }

    fn coins(&mut self, ui: &mut Ui, now: bool) {
        let (wallet, button) = (widget(ui, xywh(170.0, 0.0, 30.0, 30.0)), widget(ui, xywh(0.0, 150.0, 30.0, 30.0)));
        let coins = EffectView::new(Preset::Coins).play_if(now).carrying(now.then(|| self.tally.send(REWARD)));
        self.arrivals += coins.fly_to(&wallet).on_top(ui, &button).arrivals;
    }

    /// Starts the coins, and plays until some have arrived.
    fn start(&mut self, id: ViewportId) {
        self.frame(id, visible(), |game, ui| game.coins(ui, true));
        while self.arrivals == 0 {
            self.frame(id, visible(), |game, ui| game.coins(ui, false));
        }
        assert!((1..REWARD).contains(&self.tally.in_flight()));
    }

    #[track_caller]
    fn assert_all_arrive(&mut self, id: ViewportId) {
        for _ in 0..200 {
            self.frame(id, visible(), |game, ui| game.coins(ui, false));
        }
        assert_eq!((self.arrivals, self.tally.in_flight(), self.tally.lost()), (12, 0, 0));
    }
}

fn visible() -> ViewportInfo {
    ViewportInfo::default()
}

fn minimized() -> ViewportInfo {
    ViewportInfo { minimized: Some(true), ..visible() }
}

fn with_child() -> (Game, ViewportId) {
    let mut game = Game::default();
    game.ctx.set_embed_viewports(false);
    // As `install` does.
    crate::stats(&game.ctx);
    let child = ViewportId::from_hash_of("child");
    game.frame(ViewportId::ROOT, visible(), |_, ui| show_child(ui, child));
    (game, child)
}

fn show_child(ui: &Ui, child: ViewportId) {
    ui.ctx().show_viewport_deferred(child, ViewportBuilder::default(), |_, _| {});
}

#[test]
fn nothing_is_lost_while_the_window_is_minimised_or_covered() {
    for hidden in [minimized(), ViewportInfo { occluded: Some(true), ..visible() }] {
        let mut game = Game::default();
        game.start(ViewportId::ROOT);
        let burst = EffectView::new(Preset::Coins).carrying(game.tally.send(7));
        burst.fly_to_point(pos2(9.0, 9.0)).burst(&game.ctx, pos2(99.0, 99.0));
        let outputs = (0..300).map(|_| game.frame(ViewportId::ROOT, hidden.clone(), |_, _| {}));
        assert!(!outputs.last().unwrap().viewport_output[&ViewportId::ROOT].repaint_delay.is_zero());
        game.assert_all_arrive(ViewportId::ROOT);
    }
}

#[test]
fn state_is_still_freed_if_the_ui_of_a_hidden_window_is_run() {
    let mut game = Game::default();
    for row in 0..5 {
        game.frame(ViewportId::ROOT, minimized(), |_, ui| {
            let row = widget(ui, xywh(0.0, row as f32, 9.0, 9.0));
            EffectView::new(Preset::Fire).over(ui, &row);
        });
    }
    assert_eq!(crate::stats(&game.ctx).views, 1);
}

#[test]
fn nothing_is_lost_in_a_discarded_pass() {
    let mut game = Game::default();
    game.start(ViewportId::ROOT);
    game.frame(ViewportId::ROOT, visible(), |game, ui| match ui.ctx().current_pass_index() {
        0 => ui.ctx().request_discard("the layout is not known yet"),
        _ => game.coins(ui, false),
    });
    game.assert_all_arrive(ViewportId::ROOT);
}

#[test]
fn a_frame_of_two_passes_starts_one_run() {
    let mut game = Game::default();
    game.frame(ViewportId::ROOT, visible(), |game, ui| {
        let button = widget(ui, xywh(0.0, 150.0, 30.0, 30.0));
        EffectView::new(Preset::Coins).play_if(true).fly_to_point(pos2(180.0, 20.0)).on_top(ui, &button);
        ui.ctx().request_discard("the layout is not known yet");
        game.frames += 1;
    });
    assert_eq!(game.frames, 3, "there was a second pass");
    game.assert_all_arrive(ViewportId::ROOT);
}

#[test]
fn a_pass_of_another_viewport_frees_nothing() {
    let (mut game, child) = with_child();
    game.start(ViewportId::ROOT);
    game.frame(child, visible(), |_, _| {});
    let input = game.input(child, visible());
    game.ctx.begin_pass(input);
    drop(game.ctx.end_pass());
    game.assert_all_arrive(ViewportId::ROOT);
}

#[test]
fn a_child_viewport_outlasts_its_hidden_parent_and_is_freed_when_closed() {
    let (mut game, child) = with_child();
    game.start(child);
    game.frame(ViewportId::ROOT, minimized(), |_, _| {});
    game.frame(ViewportId::ROOT, visible(), |_, ui| show_child(ui, child));
    game.assert_all_arrive(child);

    game.frame(child, visible(), |game, ui| game.coins(ui, true));
    game.frame(ViewportId::ROOT, visible(), |_, _| {});
    assert_eq!((game.tally.in_flight(), game.tally.lost()), (0, REWARD));
}

#[test]
fn what_a_view_still_carries_when_it_goes_is_lost_and_the_number_is_repainted() {
    let mut game = Game::default();
    game.start(ViewportId::ROOT);
    let left = game.tally.in_flight();
    let output = game.frame(ViewportId::ROOT, visible(), |_, _| {});
    assert_eq!((game.tally.in_flight(), game.tally.lost()), (0, left));
    assert!(output.viewport_output[&ViewportId::ROOT].repaint_delay.is_zero());
}
