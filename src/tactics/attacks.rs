//! What an attack is worth: its chance, times the target's threat, over the target's hits left.

use std::cmp::Reverse;

use super::advancing::Approach;
use super::forecast::Forecast;
use super::judge::View;
use super::orders::Straying;
use super::ranking::Ranking;
use super::supplies::{mind_scarcity, share_lasting};
use crate::combat::{Action, Attack, Choice, Orders, Play, Pools};
use crate::ids::{AttackId, FighterId};

/// The worth of an attack that can do nothing, so that the cheapest of such is made.
pub(super) const TRIFLE: f64 = 1e-12;
/// Each further action that an attack takes may be lost, to a dodge or to the target's fall.
const KEPT_OVER_AN_ACTION: f64 = 0.95;
/// To the ruthless, a kill is worth this share of an average foe's threat, on top of its own.
const KILL: f64 = 0.5;
const MOST_LIKING: f64 = 0.15;
/// An odd number with no pattern to its bits, so that one lot serves for every attack.
const SCATTER: u32 = 0x9e37_79b1;
/// Those beside a blast take this share of it.
const SPLASH: f64 = 0.5;

/// An attack that a fighter could make on a target.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub id: AttackId,
    /// How it strays from orders, and whether it takes an advance that is ruled out. These outweigh any worth.
    faults: (Straying, bool),
    pub worth: f64,
    /// The share of the rest of the fight for which its shots and energy would last.
    pub lasts: f64,
}

/// What a fighter has to go by in picking an attack.
#[derive(Clone, Copy)]
pub(super) struct Terms {
    pub orders: Orders,
    /// The feet that it may advance in an action.
    pub stride: i32,
    /// Whether the attack will be set against anything else. If not, one that is named needs no worth.
    pub is_compared: bool,
}

impl<'v> View<'v> {
    /// Those under a fighter's usual orders.
    #[inline]
    pub fn usual_terms(self, fighter: FighterId) -> Terms {
        Terms { orders: self.usual_orders(fighter), stride: self.stride(fighter), is_compared: true }
    }

    /// A fighter's attacks on a target, and advancing for some other reason than those.
    pub fn moves_against(self, fighter: FighterId, target: FighterId, terms: Terms) -> Ranking {
        let Some(stands_at) = self.plan(fighter).stands_at else {
            let mut ranking = self.attacks_on(fighter, target, terms);
            self.offer_advance_for_riders(fighter, target, &mut ranking);
            return ranking;
        };
        let nearest = stands_at.max(self.fight.least_distance(fighter, target));
        if terms.stride == 0 || self.fight.distance(fighter, target) <= nearest {
            return self.attacks_on(fighter, target, Terms { stride: 0, ..terms });
        }
        let mut ranking = Ranking::default();
        ranking.offer(Choice::Act(Action::Advance(target)), self.attacks_on(fighter, target, terms).worth());
        ranking
    }

    /// Those that agree best with its orders.
    pub fn attacks_on(self, fighter: FighterId, target: FighterId, terms: Terms) -> Ranking {
        self.rank(fighter, target, terms, |_| true)
    }

    /// The best of those that are `open`, under its usual orders and from where it stands.
    pub fn best_of(self, fighter: FighterId, target: FighterId, open: impl Fn(&Attack) -> bool) -> Option<AttackId> {
        let terms = Terms { orders: self.usual_orders(fighter), stride: 0, is_compared: false };
        self.rank(fighter, target, terms, open).attack()
    }

    fn rank(self, fighter: FighterId, target: FighterId, terms: Terms, open: impl Fn(&Attack) -> bool) -> Ranking {
        let attacks = &self.fight.battle.profile(fighter).attacks;
        let candidates = &mut *self.judge.candidates.borrow_mut();
        self.list_candidates(fighter, target, terms, open, candidates);
        let is_named = candidates.len() == 1 && terms.orders.shot.is_some();
        if terms.is_compared || !is_named {
            self.weigh(fighter, target, terms.stride, candidates);
        }

        // Equals are told apart by what they are, never by where they are listed.
        if candidates
            .iter()
            .enumerate()
            .any(|(index, one)| candidates[..index].iter().any(|other| other.worth == one.worth))
        {
            candidates.sort_by_key(|candidate| (attacks[candidate.id].shots, Reverse(attacks[candidate.id].up_to)));
        }
        let mut ranking = Ranking::default();
        for candidate in candidates {
            ranking.offer(Choice::Act(Action::Attack(target, candidate.id)), candidate.worth);
        }
        ranking
    }

    /// Gives each candidate its worth, and drops those that another is sure to beat.
    fn weigh(self, fighter: FighterId, target: FighterId, stride: i32, candidates: &mut Vec<Candidate>) {
        let attacks = &self.fight.battle.profile(fighter).attacks;
        let (matchup, value) = (self.matchup(fighter, target), self.value_of(target, fighter));
        let actions_to_come = self.actions_to_come(fighter);
        let approach = Approach::new(self, fighter, target, stride);
        let mut kept = 0;
        for index in 0..candidates.len() {
            let id = candidates[index].id;
            let is_ample =
                |better: AttackId| candidates[..kept].iter().any(|other| other.id == better && other.lasts == 1.0);
            if matchup.outdone_by[id].is_some_and(is_ample) {
                continue;
            }
            let (attack, forecast) = (&attacks[id], &matchup.forecasts[id]);
            let whole = self.worth_of_hits(fighter, target, value, forecast) + self.splash(fighter, target, id);
            let actions = actions_risked(attack) + self.reloading(fighter, attack, actions_to_come);
            let share_left = approach.share_left(attack.up_to) * self.guard_kept(fighter, target, attack);
            let worth =
                whole.max(TRIFLE) * share_left / (actions * self.thrift(fighter, attack.cost, Some(attack.weapon)));
            let lasts = share_lasting(self.fight, fighter, attack, actions_to_come);
            candidates[kept] = Candidate { worth: worth * self.liking(fighter, id), lasts, ..candidates[index] };
            kept += 1;
        }
        candidates.truncate(kept);
        mind_scarcity(attacks, candidates);
    }

    /// By lot, and for a whole fight, a fighter likes each attack a little more or less than it deserves. So a close
    /// call goes each way in some fights, and the odds do not jump where one attack overtakes another.
    #[inline]
    fn liking(self, fighter: FighterId, attack: AttackId) -> f64 {
        if self.plan(fighter).is_fixed {
            return 1.0;
        }
        let scattered = self.fight.leanings[fighter].wrapping_mul(SCATTER.wrapping_pow(attack.index() as u32));
        1.0 + MOST_LIKING * f64::from(scattered.cast_signed()) / f64::from(i32::MAX)
    }

    /// Those with the fewest faults, of the attacks that can be made from here or from nearer.
    fn list_candidates(
        self,
        fighter: FighterId,
        target: FighterId,
        Terms { orders, stride, .. }: Terms,
        open: impl Fn(&Attack) -> bool,
        candidates: &mut Vec<Candidate>,
    ) {
        let Self { judge, fight } = self;
        let profile = fight.battle.profile(fighter);
        let unusual: Vec<Straying>;
        let strayings = if orders == self.plan(fighter).orders {
            &judge.playbook.straying[fight.battle.profile_id(fighter)]
        } else {
            unusual = Straying::of_each_attack(profile, orders).collect();
            &unusual
        };

        let (distance, nearest) = (fight.distance(fighter, target), fight.least_distance(fighter, target));
        candidates.clear();
        for ((id, attack), &straying) in profile.attacks.iter_enumerated().zip(strayings) {
            if attack.beyond >= distance || attack.up_to < nearest {
                continue;
            }
            // A named shot is taken from where the fighter stands, if it can be.
            let stays = stride == 0 || (orders.shot.is_some() && !straying.from_shot);
            let faults = (straying, stays && distance > attack.up_to);
            let is_as_good = candidates.first().is_none_or(|known| faults <= known.faults);
            if is_as_good && open(attack) && fight.can_make(fighter, attack) {
                if candidates.first().is_some_and(|known| faults < known.faults) {
                    candidates.clear();
                }
                candidates.push(Candidate { id, faults, worth: 0.0, lasts: 1.0 });
            }
        }
    }

    /// A target's pools, as a fighter reckons with them.
    fn pools_seen(self, target: FighterId, by: FighterId) -> &'v Pools {
        let fight = self.fight;
        if self.plan(by).is_fixed { &fight.battle.profile(target).fresh.pools } else { &fight.fighters[target].pools }
    }

    /// What it is worth to a fighter to bring a target down.
    fn value_of(self, target: FighterId, by: FighterId) -> f64 {
        if self.plan(by).is_fixed {
            return 1.0;
        }
        let threat = if self.is_getting_away(target) { 0.0 } else { self.threat(target) };
        let kill = if self.play_of(by) == Play::Ruthless { self.even_share(target, KILL) } else { 0.0 };
        (threat + self.least_value(target) + kill) * self.assessment().kind_of(self.fight, target).damage_kept
    }

    /// That of all the blows of one attack.
    fn worth_of_hits(self, fighter: FighterId, target: FighterId, value: f64, forecast: &Forecast) -> f64 {
        if forecast.lands == 0.0 {
            return 0.0;
        }
        let pools = self.pools_seen(target, fighter);
        let share_of_life = 1.0 / forecast.hits_left(pools);
        // One who falls needs no hindering.
        let hindrance = (1.0 - share_of_life) * self.hindrance(target, forecast, pools);
        forecast.lands * (value * share_of_life + hindrance)
    }

    fn splash(self, fighter: FighterId, target: FighterId, attack: AttackId) -> f64 {
        let Some(radius) = self.fight.battle.profile(fighter).attacks[attack].blast else { return 0.0 };
        let of_bystander = |bystander: FighterId| {
            let forecast = &self.matchup(fighter, bystander).forecasts[attack];
            self.value_of(bystander, fighter) / forecast.hits_left(&self.fight.fighters[bystander].pools)
        };
        let bystanders: f64 = self.fight.beside(target, radius).map(of_bystander).sum();
        SPLASH * self.matchup(fighter, target).forecasts[attack].lands * bystanders
    }

    /// One who strikes with paired weapons gives up its parry, and so lasts only this share as long against its target.
    fn guard_kept(self, fighter: FighterId, target: FighterId, attack: &Attack) -> f64 {
        if !attack.is_paired() {
            return 1.0;
        }
        let (matchup, attacks) = (self.matchup(target, fighter), &self.fight.battle.profile(target).attacks);
        let in_melee = matchup.strongest.first().filter(|pace| !attacks[pace.attack].is_ranged);
        let forecast = in_melee.map(|pace| &matchup.forecasts[pace.attack]);
        forecast.map_or(1.0, |forecast| forecast.lands / forecast.lands_undefended)
    }
}

/// The actions that an attack takes, with an allowance for those that are lost on the way.
fn actions_risked(attack: &Attack) -> f64 {
    (1..attack.actions).fold(f64::from(attack.actions), |actions, _| actions / KEPT_OVER_AN_ACTION)
}
