//! Amounts that particles carry to their target.

use std::sync::{
    Arc, Mutex, PoisonError,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use super::{EffectPlayer, Event};

/// Counts what particles are carrying to a target, so that a shown number can lag behind the real one.
///
/// Credit a reward at once, [`send`](Self::send) the same amount, and show the balance less what is
/// [`in_flight`](Self::in_flight). Whatever becomes of the effect, each amount ends as arrived or as
/// [`lost`](Self::lost), so the shown number always catches up. Clones count together.
///
/// ```
/// use emberlay::effect::{EffectPlayer, Placement, Preset, Tally};
///
/// let tally = Tally::default();
/// let (mut coins, payload) = (EffectPlayer::new(&Preset::Coins.asset()), tally.send(250));
/// coins.place(Placement::default().with_target(emberlay::glam::vec2(300.0, 20.0)));
/// while tally.in_flight() > 125 {
///     coins.update(1.0 / 60.0);
///     payload.deliver(&coins);
/// }
/// drop(payload);
/// assert!(tally.in_flight() == 0 && tally.lost() > 0);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Tally(Arc<Totals>);

#[derive(Debug, Default)]
struct Totals {
    in_flight: AtomicU64,
    lost: AtomicU64,
}

impl Tally {
    /// Counts an amount as in flight from now on. Give the payload to the effect that carries it.
    #[must_use = "a payload that is dropped is lost"]
    pub fn send(&self, amount: u64) -> Payload {
        self.0.in_flight.fetch_add(amount, Relaxed);
        Payload(Arc::new(Mutex::new(PayloadState { tally: self.clone(), amount, arrivals_to_come: 0 })))
    }

    /// What has been sent, and may still arrive.
    pub fn in_flight(&self) -> u64 {
        self.0.in_flight.load(Relaxed)
    }

    /// All that has been sent and will never arrive, as its effect or its target went first.
    pub fn lost(&self) -> u64 {
        self.0.lost.load(Relaxed)
    }
}

/// An amount from [`Tally::send`], spread evenly over the arrivals of one run of an effect.
///
/// Clones share the amount. What is left when the last of them is dropped is [lost](Tally::lost).
#[derive(Clone, Debug)]
pub struct Payload(Arc<Mutex<PayloadState>>);

#[derive(Debug)]
struct PayloadState {
    tally: Tally,
    amount: u64,
    /// 0 until the first arrival.
    arrivals_to_come: u64,
}

impl Payload {
    /// Hands over the share of the particles that arrived in the player's last update. Call it after each update.
    ///
    /// Once the player has finished, or has no target, the rest is lost.
    pub fn deliver(&self, player: &EffectPlayer) {
        let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let arrived = arrivals(player);
        if arrived > 0 && state.amount > 0 {
            if state.arrivals_to_come == 0 {
                state.arrivals_to_come = arrived + later_arrivals(player);
            }
            let all = state.arrivals_to_come.max(arrived);
            let share = (u128::from(state.amount) * u128::from(arrived) / u128::from(all)) as u64;
            state.amount -= share;
            state.arrivals_to_come = all - arrived;
            state.tally.0.in_flight.fetch_sub(share, Relaxed);
        }
        if player.spaces.placement.target.is_none() || (player.is_finished() && !player.unplayed) {
            state.lose();
        }
    }

    /// Gives up what has not arrived, which is then [lost](Tally::lost).
    pub fn cancel(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).lose();
    }

    /// Whether all has arrived or been lost.
    pub(super) fn is_spent(&self) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).amount == 0
    }
}

impl PayloadState {
    fn lose(&mut self) {
        let amount = std::mem::take(&mut self.amount);
        self.tally.0.in_flight.fetch_sub(amount, Relaxed);
        self.tally.0.lost.fetch_add(amount, Relaxed);
    }
}

impl Drop for PayloadState {
    fn drop(&mut self) {
        self.lose();
    }
}

fn arrivals(player: &EffectPlayer) -> u64 {
    player.events().iter().filter(|event| matches!(event, Event::Arrived { .. })).count() as u64
}

/// Plays a copy to its end, since random counts and sub-emitters leave no other way to know.
/// Of an effect that has no end, only the live particles count.
fn later_arrivals(player: &EffectPlayer) -> u64 {
    /// Seconds. Beyond them, the arrivals so far carry the whole amount.
    const MAX_FLIGHT_SECONDS: f32 = 60.0;
    let mut copy = player.clone();
    if copy.asset().duration().is_none() {
        copy.stop();
    }
    copy.set_time_scale(1.0);
    copy.skip(MAX_FLIGHT_SECONDS);
    arrivals(&copy)
}

#[cfg(test)]
mod tests {
    use emberlay_particles::{Attraction, Burst, Emitter};
    use glam::Vec2;

    use super::*;
    use crate::{
        Resources,
        effect::{EffectAsset, Placement, Preset},
    };

    fn flying(asset: &EffectAsset) -> EffectPlayer {
        let mut player = EffectPlayer::new(asset).with_seed(3);
        player.place(Placement::default().with_target(Vec2::new(200.0, 50.0)));
        player
    }

    fn frame(player: &mut EffectPlayer, payload: &Payload) {
        player.update(1.0 / 60.0);
        payload.deliver(player);
    }

    #[test]
    fn each_arrival_brings_an_even_share_though_later_particles_are_not_yet_born() {
        let bursts = [0.0, 1.0, 2.0].map(|time| Burst::at(time, 2));
        let emitter = Emitter::new().looping(false).duration(3.0).rate(0).bursts(bursts);
        let asset = EffectAsset::new(emitter, &Resources::default()).unwrap();
        let mut player = flying(&asset.attracted(Attraction::new().delay(0.1).duration(0.2)).unwrap());
        let tally = Tally::default();
        let (payload, mut seen) = (tally.send(100), vec![tally.in_flight()]);
        while !player.is_finished() {
            frame(&mut player, &payload);
            seen.push(tally.in_flight());
        }
        seen.dedup();
        assert_eq!((seen, tally.lost()), (vec![100, 67, 34, 0], 0));
    }

    #[test]
    fn what_can_no_longer_arrive_is_lost_at_once() {
        let endings: [fn(&mut EffectPlayer); 2] =
            [EffectPlayer::stop_and_clear, |player| player.place(Placement::default())];
        for end in endings {
            let (tally, mut player) = (Tally::default(), flying(&Preset::Coins.asset()));
            let payload = tally.send(120);
            while tally.in_flight() > 70 {
                frame(&mut player, &payload);
            }
            let left = tally.in_flight();
            end(&mut player);
            frame(&mut player, &payload);
            assert!(left > 0);
            assert_eq!((tally.in_flight(), tally.lost()), (0, left));
            drop(payload);
            assert_eq!(tally.lost(), left);
        }
    }

    #[test]
    fn a_payload_waits_for_a_player_that_has_yet_to_play() {
        let (tally, mut player) = (Tally::default(), flying(&Preset::Coins.asset()).stopped());
        let payload = tally.send(5);
        frame(&mut player, &payload);
        assert_eq!(tally.in_flight(), 5);
        player.play();
        (0..300).for_each(|_| frame(&mut player, &payload));
        assert_eq!((tally.in_flight(), tally.lost()), (0, 0));
    }
}
