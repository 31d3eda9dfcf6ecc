//! Booking a step's strikes: the actions paid, the points lost, and who falls.

use std::hint::select_unpredictable;

use super::lane::Strength;
use super::{GROUP_LANES, Groups};
use crate::engine::Errand;
use crate::engine::lanes::Desk;
use crate::engine::lanes::lines::{BODY, Entry};
use crate::engine::lanes::sequel::Progress;
use crate::engine::lanes::vectors::{LANES, lanes_in};

impl<'c> Groups<'c> {
    #[inline(always)]
    pub(super) fn book_blows(&mut self, desk: &mut Desk<'_, 'c>) {
        // Unlike other sets, these count the strikes and not the lanes.
        let (mut for_core, mut eventful) = (0u64, 0u64);
        let strikes = &mut self.rolling.strikes;
        for at in 0..self.rolling.count.min(LANES) {
            let lane = &mut self.lanes[usize::from(self.rolling.lanes[at]) % GROUP_LANES];
            let volley = lane.volley;
            lane.books[volley.strike.attacker].stream = self.rolling.streams[at];
            let foe = &mut lane.books[volley.strike.target];
            let entry = Entry(strikes.entry.0[at]);
            let loss = strikes.loss.0[at] as i32;
            let pool = entry.pool();
            let room = select_unpredictable(pool == BODY, 0, foe.pools[pool]);
            if entry.has(Entry::BREAKS_FOR_CORE) & (loss >= room) {
                for_core |= 1 << at;
                continue;
            }
            lane.strike_rolls += 1;

            let is_paid = entry.has(Entry::PAID);
            foe.borrowed += u8::from(is_paid & (foe.left == 0));
            foe.left = foe.left.saturating_sub(is_paid.into());
            foe.spent = select_unpredictable(is_paid, 0, foe.spent);

            let absorbed = loss.min(room);
            let to_body = select_unpredictable(entry.has(Entry::SPILLS), loss - absorbed, 0);
            foe.pools[pool] -= absorbed;
            foe.find_rung(pool, &self.plans.ladders);
            foe.pools[BODY] -= to_body;
            strikes.loss.0[at] = to_body as u32;

            let weakest = &mut lane.ranks[foe.side].weakest;
            *weakest = Strength::of(volley.strike.target, foe).min(*weakest);
            let goes_on = (volley.more_rolls > 0) | (is_paid & volley.counterblow.is_some());
            let is_alarmed = (foe.pools[BODY] <= foe.alarm) | (foe.total() < foe.least_to_stay);
            eventful |= u64::from(is_alarmed | goes_on | entry.has(Entry::PIERCES)) << at;
        }
        for at in lanes_in(for_core) {
            let progress = Progress::Drawn(self.rolling.strikes.words(at));
            self.strike_by_core(usize::from(self.rolling.lanes[at]), progress, Errand::Strike, desk);
        }
        for at in lanes_in(eventful) {
            self.follow_up(at, desk);
        }
    }

    /// Sees to a second roll, a wound or a fall, and to the attack's next roll.
    #[inline(always)]
    fn follow_up(&mut self, at: usize, desk: &mut Desk<'_, 'c>) {
        let index = usize::from(self.rolling.lanes[at]) % GROUP_LANES;
        let lane = &mut self.lanes[index];
        let target = lane.volley.strike.target;
        let foe = &mut lane.books[target];
        let ranks = &mut lane.ranks[foe.side];
        let entry = Entry(self.rolling.strikes.entry.0[at]);
        let mut to_body = self.rolling.strikes.loss.0[at] as i32;
        if entry.has(Entry::PIERCES) {
            let pierced = self.rolling.strikes.pierced(at, desk.losses);
            to_body += pierced;
            foe.pools[BODY] -= pierced;
            ranks.weakest = Strength::of(target, foe).min(ranks.weakest);
        }

        let is_paid = entry.has(Entry::PAID);
        let sequel = lane.volley.sequel(is_paid);
        let is_harmed = foe.pools[BODY] <= foe.alarm;
        if !is_harmed && foe.total() >= foe.least_to_stay {
            if let Some(sequel) = sequel {
                lane.volley = sequel;
                self.in_mid_attack |= 1 << index;
            }
            return;
        }
        let is_struck_back = is_paid && lane.volley.counterblow.is_some();
        if foe.pools[BODY] > foe.falls_at || ranks.spare == 0 || is_struck_back {
            let errand = if is_harmed && foe.alarm > 0 { Errand::Wound } else { Errand::Rout };
            foe.pools[BODY] += to_body;
            return self.strike_by_core(index, Progress::Landed { is_paid, to_body }, errand, desk);
        }

        foe.stands = false;
        foe.left = 0;
        ranks.spare -= 1;
        ranks.exposed.retain(|&ally| ally != target);
        lane.fallen.push(target);
        if ranks.exposed.is_empty() && !ranks.awaits_more {
            return self.finish(index, desk);
        }
        let side = foe.side;
        lane.find_weakest(side);
    }
}
