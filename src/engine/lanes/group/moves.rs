//! The commonest turns that are no attack: reloading, advancing and leaving.

use super::Groups;
use super::books::{loaded, state};
use super::plans::plan;
use crate::combat::{Ammo, stride_toward};
use crate::engine::lanes::Desk;
use crate::ids::{FighterId, WeaponId};
use crate::notation::Feet;

impl<'c> Groups<'c> {
    /// For a plan whose weapon is short of shots. One with only so many clips is left to the core.
    #[inline(never)]
    pub(super) fn reload(&mut self, lane: usize, desk: &mut Desk<'_, 'c>) {
        let fighter = self.floor.strike(lane).attacker;
        let words = self.floor.key_and_plan.quad(lane);
        let place = self.lanes.place(lane, fighter);
        let trial = &mut self.lanes.trials[lane];
        let sheet = &self.arenas[trial.fight].playbook.battle.profile(fighter).sheet;
        let weapon = &sheet.weapons[WeaponId::new(plan::WEAPON.get(&words) as usize)];
        let is_in_reach = plan::ACTIONS.get(&words) > 0;
        if weapon.clips.is_some() || !is_in_reach {
            return self.attack_by_core(lane, false, desk);
        }
        let mut ammo = Ammo::of(weapon);
        ammo.reload(weapon);
        let books = &mut self.lanes.books[place];
        trial.notes[fighter].load(&mut books.turn, loaded(&ammo));
        state::SPENT.set(&mut books.state, 0);
    }

    /// For a plan whose target is out of reach. One who might turn to a nearer foe is left to the core.
    #[inline(never)]
    pub(super) fn advance(&mut self, lane: usize, desk: &mut Desk<'_, 'c>) {
        let strike = self.floor.strike(lane);
        let trial = &self.lanes.trials[lane];
        let profile = self.arenas[trial.fight].playbook.battle.profile(strike.attacker);
        let position = |fighter: FighterId| state::POSITION.get(&self.lanes.books(lane, fighter).state);
        let [from, to] = [position(strike.attacker), position(strike.target)];
        let is_nearer = |foe: FighterId| position(foe).abs_diff(from) < to.abs_diff(from);
        if profile.sheet.tactics.turns_to_nearer && self.lanes.exposed(lane, profile.side.other()).any(is_nearer) {
            return self.attack_by_core(lane, false, desk);
        }
        let step = stride_toward(trial.notes[strike.attacker].stride, Feet(from as i32), Feet(to as i32));
        let books = self.lanes.books_mut(lane, strike.attacker);
        state::POSITION.set(&mut books.state, from.wrapping_add_signed(step));
        state::SPENT.set(&mut books.state, 0);
        self.lanes.trials[lane].has_moved = true;
    }

    /// For a fighter whose form gives it more to think of than an attack.
    #[inline(never)]
    pub(super) fn leave_or_ask_core(&mut self, lane: usize, desk: &mut Desk<'_, 'c>) {
        let fighter = self.floor.strike(lane).attacker;
        let trial = &self.lanes.trials[lane];
        let may_sound_retreat = trial.spare[self.lanes.books(lane, fighter).side()] == 0;
        // Only the core writes up a trial in which someone has fled.
        if !trial.notes[fighter].is_leaving || may_sound_retreat || !trial.is_known_to_core {
            self.turn_by_core(lane, fighter, desk);
        } else if self.lanes.withdraw(lane, &self.arenas[trial.fight], fighter) {
            self.finish(lane, desk);
        }
    }
}
