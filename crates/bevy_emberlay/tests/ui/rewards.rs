//! Amounts that coins carry, whatever becomes of the screen.

use bevy::prelude::*;
use bevy_emberlay::prelude::*;

use crate::{assets::load, stage::*};

const REWARD: u64 = 250;

struct Shop {
    screen: Entity,
    button: Entity,
    purse: Entity,
    tally: Tally,
}

impl Shop {
    fn new(stage: &mut Stage) -> Self {
        let screen = stage.spawn(full());
        let [button, purse] = [at(0, 100, 40, 20), at(100, 0, 20, 20)].map(|node| stage.child(screen, node));
        Self { screen, button, purse, tally: Tally::default() }
    }

    fn coins(&self) -> UiEffect {
        UiEffect::preset(Preset::Coins).flying_to(self.purse).carrying(self.tally.send(REWARD))
    }

    fn in_flight_and_lost(&self) -> (u64, u64) {
        (self.tally.in_flight(), self.tally.lost())
    }
}

#[test]
fn overlapping_runs_on_one_node_each_deliver_all() {
    on_stage(|stage| {
        let shop = Shop::new(stage);
        for _ in 0..3 {
            stage.insert(shop.button, shop.coins().remove_when_finished());
            stage.run(5);
        }
        assert_eq!(shop.in_flight_and_lost(), (3 * REWARD, 0));
        stage.wait_until(|stage| stage.world().get::<UiEffect>(shop.button).is_none());
        assert_eq!(shop.in_flight_and_lost(), (0, 0));
    });
}

#[test]
fn what_is_in_the_air_is_lost_as_soon_as_it_cannot_arrive() {
    on_stage(|stage| {
        let endings: [fn(&mut Stage, &Shop, Entity); 5] = [
            |stage, shop, _| stage.despawn(shop.screen),
            |stage, shop, _| stage.despawn(shop.purse),
            |stage, _, coins| stage.edit::<UiEffectPlayer>(coins).stop_and_clear(),
            |stage, _, coins| stage.insert(coins, UiEffect::preset(Preset::Fire)),
            |stage, _, coins| {
                stage.world_mut().entity_mut(coins).remove::<UiEffect>();
            },
        ];
        for end in endings {
            let shop = Shop::new(stage);
            let coins = stage.child(shop.button, shop.coins());
            stage.wait_until(|_| shop.tally.in_flight() < REWARD);
            let left = shop.tally.in_flight();
            end(stage, &shop, coins);
            stage.update();
            assert!(left > 0);
            assert_eq!(shop.in_flight_and_lost(), (0, left));
        }
    });
}

#[test]
fn coins_arrive_on_a_screen_that_is_hidden_in_mid_flight() {
    on_stage(|stage| {
        let shop = Shop::new(stage);
        stage.child(shop.button, shop.coins());
        stage.run(5);
        stage.edit::<Node>(shop.screen).display = Display::None;
        stage.wait_until(|_| shop.tally.in_flight() == 0);
        assert_eq!(shop.tally.lost(), 0);
    });
}

#[test]
fn all_is_lost_with_an_effect_that_does_not_load() {
    on_stage(|stage| {
        let shop = Shop::new(stage);
        let mut coins = shop.coins();
        coins.asset = load(stage, "no-coins.effect.ron");
        stage.child(shop.button, coins);
        stage.wait_until(|_| !take_errors().is_empty());
        stage.wait_until(|_| shop.in_flight_and_lost() == (0, REWARD));
    });
}
