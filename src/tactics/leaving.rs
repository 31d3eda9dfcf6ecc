//! When a fighter leaves. Nobody weighs the odds and runs before the fight.

use super::forecast::{Forecast, WASTED};
use super::judge::View;
use crate::combat::{Attack, Combatant, Points, Reason};
use crate::ids::{AttackId, FighterId};

/// The foes are about to lose if they have fewer rounds than this left.
const ABOUT_TO_LOSE: f64 = 0.5;

/// Some called shots that land miss the head, so it may take this many to bring down one whose head is bare.
const HITS_FOR_A_HEAD: f64 = 2.0;

impl View<'_> {
    /// Such a fighter pays for no defense, since it needs its next action to get away.
    #[inline]
    pub fn is_leaving(self, fighter: FighterId) -> bool {
        self.fight.is_retreating[self.fight.battle.side(fighter)] || self.reason_to_leave(fighter).is_some()
    }

    /// Whether it is leaving and can, and so is no threat.
    #[inline]
    pub fn is_getting_away(self, fighter: FighterId) -> bool {
        self.is_leaving(fighter) && !self.fight.sway(fighter).is_rooted
    }

    /// By its `flee_below`.
    #[inline]
    pub fn reason_to_leave(self, fighter: FighterId) -> Option<Reason> {
        let (profile, state) = (self.fight.battle.profile(fighter), &self.fight.fighters[fighter]);
        match profile.sheet.tactics.flee_below {
            Some(percent) => {
                let least = Points::from(percent) * state.total_when_whole(&profile.protection);
                (100 * state.pools.total() < least).then_some(Reason::Told)
            }
            None if self.is_badly_hurt(fighter) => Some(Reason::BadlyHurt),
            None => self.is_of_no_use(fighter).then_some(Reason::OfNoUse),
        }
    }

    /// Whether it has lost half, and an ordinary hit could bring it down, with the foes not about to lose.
    ///
    /// One whose helmet is being shot away reckons with that in place of its armor.
    fn is_badly_hurt(self, fighter: FighterId) -> bool {
        let fight = self.fight;
        let Combatant { pools, at_start, .. } = &fight.fighters[fighter];
        let has_lost_half = 2 * pools.total() <= at_start.total();
        let has_lost_half_its_helmet = 2 * pools.helmet < at_start.helmet;
        if !(has_lost_half || has_lost_half_its_helmet) || fight.is_aboard(fighter) {
            return false;
        }
        let could_down_it = |&foe: &FighterId| {
            let matchups = &self.judge.playbook.known.matchups;
            let matchup = matchups.opening(fight.battle.profile_id(foe), fight.battle.profile_id(fighter));
            let attacks = &fight.battle.profile(foe).attacks;
            let can_make = |attack: &AttackId| fight.can_make_on(foe, &attacks[*attack], fighter);
            let mut strongest = matchup.strongest.iter().chain(&matchup.strongest_on_bare).map(|pace| pace.attack);
            let Some(usual) = strongest.find(can_make).map(|attack| &attacks[attack]) else { return false };
            let is_feared = |(attack, forecast): (&Attack, &Forecast)| {
                let is_ordinary =
                    attack.weapon == usual.weapon && attack.actions <= usual.actions && attack.shots <= usual.shots;
                let most_hits = match has_lost_half_its_helmet && forecast.minds_helmet {
                    true => HITS_FOR_A_HEAD,
                    false if has_lost_half && is_ordinary => 1.0,
                    false => return false,
                };
                fight.can_make_on(foe, attack, fighter) && forecast.hits_left(pools) <= most_hits + WASTED
            };
            !fight.sway(foe).is_helpless && attacks.iter().zip(&matchup.forecasts).any(is_feared)
        };
        let side = fight.battle.side(fighter);
        !fight.is_retreating[side.other()]
            && self.assessment().rounds_to_win[side] >= ABOUT_TO_LOSE
            && fight.headcounts[side.other()].standing.iter().any(could_down_it)
    }

    /// Whether it is under threat, and can do nothing for its side.
    fn is_of_no_use(self, fighter: FighterId) -> bool {
        let fight = self.fight;
        let foes = fight.battle.side(fighter).other();
        let assessment = self.assessment();
        !assessment.is_dangerous(fight, fighter)
            && assessment.kind_of(fight, fighter).damage > 0.0
            && !fight.is_aboard(fighter)
            && !fight.is_retreating[foes]
            && fight.headcounts[foes].awaited == 0
            && !fight.headcounts[foes].standing.iter().any(|&foe| self.can_harm(&assessment, fighter, foe))
    }
}
