//! The answer to each choice that a fight asks for.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use elsa::FrozenMap;
use rustc_hash::FxBuildHasher;
use typed_index_collections::TiVec;

use super::assessment::Assessment;
use super::attacks::{Candidate, Terms};
use super::effects::{Exchange, Stance};
use super::matchup::{Matchup, Pairing};
use super::orders::plainest;
use super::ranking::Ranking;
use super::targets::LastLook;
use super::when::Moment;
use super::{Plan, Playbook};
use crate::combat::{Action, Answer, Attack, Choices, Conditional, Defenses, Fight, Hit, Orders, Play, Reason, Strike};
use crate::dice::Roller;
use crate::ids::{AttackId, FighterId, PowerId, SideId, WeaponId};

/// Makes the choices of one fight, trial after trial. Nothing that it keeps from one trial bears on the next.
pub(super) struct Judge<'p> {
    pub playbook: &'p Playbook,
    /// Those of the playbook's that it has met, so that it need not wait for other threads.
    matchups: FrozenMap<Pairing, Arc<Matchup>, FxBuildHasher>,
    pub exchanges: FrozenMap<Stance, Box<Exchange>, FxBuildHasher>,
    pub assessment: RefCell<Assessment>,
    pub minds: TiVec<FighterId, Cell<Mind>>,
    reason: Cell<Option<Reason>>,
    /// Room to work in.
    pub candidates: RefCell<Vec<Candidate>>,
    pub foes: RefCell<Vec<FighterId>>,
}

/// What a fighter has in mind from its latest action.
#[derive(Clone, Copy, Default)]
pub(super) struct Mind {
    /// Those that its `when` gave for the attack that it has begun, if they are not its usual ones.
    pub orders: Option<Orders>,
    /// Whether it was told to use the power that it has begun.
    pub was_told_power: bool,
    pub last_look: LastLook,
}

/// A fight, as its judge sees it.
#[derive(Clone, Copy)]
pub(super) struct View<'v> {
    pub judge: &'v Judge<'v>,
    pub fight: &'v Fight<'v>,
}

impl<'p> Judge<'p> {
    pub fn new(playbook: &'p Playbook) -> Self {
        Self {
            playbook,
            matchups: FrozenMap::default(),
            exchanges: FrozenMap::default(),
            assessment: RefCell::default(),
            minds: playbook.battle.everyone().map(|_| Cell::default()).collect(),
            reason: Cell::default(),
            candidates: RefCell::default(),
            foes: RefCell::default(),
        }
    }

    #[inline]
    pub fn matchup(&self, pairing: Pairing) -> &Matchup {
        let shared = &self.playbook.known.matchups;
        if pairing == shared.opening_pairing(pairing.attacker, pairing.target) {
            return shared.opening(pairing.attacker, pairing.target);
        }
        self.matchups.get(&pairing).unwrap_or_else(|| self.matchups.insert(pairing, shared.other(pairing)))
    }
}

impl Choices for Judge<'_> {
    fn first_weapon(&self, fighter: FighterId) -> Option<WeaponId> {
        let Playbook { battle, straying, .. } = self.playbook;
        let attacks = battle.profile(fighter).attacks.iter().zip(&straying[battle.profile_id(fighter)]);
        let readiest = attacks.min_by_key(|(attack, straying)| (*straying, -attack.up_to.0));
        readiest.map(|(attack, _)| attack.weapon)
    }

    fn retreats(&self, fight: &Fight<'_>, side: SideId) -> bool {
        let is_reached =
            |percent: i32| 100 * fight.headcounts[side].down >= percent as usize * fight.battle.sides[side].len();
        fight.battle.encounter.sides[side].retreat_at.is_some_and(is_reached)
    }

    fn has_stayed_long_enough(&self, fight: &Fight<'_>, side: SideId) -> bool {
        fight.battle.encounter.sides[side].retreat_after.is_some_and(|last| fight.round > last)
    }

    fn flees(&self, fight: &Fight<'_>, fighter: FighterId, dice: &mut dyn Roller) -> bool {
        let view = View { judge: self, fight };
        let reason = match view.told(fighter, Moment::ActionBegins, dice, |_, entry| entry.flee) {
            Some(flees) => flees.then_some(Reason::Told),
            None => view.reason_to_leave(fighter),
        };
        view.explain(reason);
        reason.is_some()
    }

    fn action(&self, fight: &Fight<'_>, fighter: FighterId, dice: &mut dyn Roller) -> Action {
        View { judge: self, fight }.action(fighter, dice)
    }

    fn action_against(&self, fight: &Fight<'_>, fighter: FighterId, target: FighterId) -> Action {
        let view = View { judge: self, fight };
        let orders = view.as_played(fighter, self.minds[fighter].get().orders.unwrap_or(view.plan(fighter).orders));
        view.attacks_on(fighter, target, Terms { orders, stride: view.stride(fighter), is_compared: false }).action()
    }

    fn pick_receivers(
        &self,
        fight: &Fight<'_>,
        caster: FighterId,
        power: PowerId,
        able: &mut Vec<FighterId>,
        dice: &mut dyn Roller,
    ) {
        View { judge: self, fight }.pick_receivers(caster, power, able, dice);
    }

    fn parting_attack(&self, fight: &Fight<'_>, fighter: FighterId, target: FighterId) -> Option<AttackId> {
        let is_ready = |attack: &Attack| {
            let is_loaded = fight.ammo[fight.battle.ammo_slot(fighter, attack.weapon)].is_loaded(attack.shots);
            attack.actions == 1 && is_loaded && attack.reaches(fight.distance(fighter, target))
        };
        View { judge: self, fight }.best_of(fighter, target, is_ready)
    }

    fn answer(
        &self,
        fight: &Fight<'_>,
        strike: Strike,
        hit: &Hit,
        defenses: &Defenses,
        dice: &mut dyn Roller,
    ) -> Answer {
        View { judge: self, fight }.answer(strike, hit, defenses, dice)
    }

    fn rolls_with_impact(&self, fight: &Fight<'_>, strike: Strike, hit: &Hit) -> bool {
        View { judge: self, fight }.rolls_with_impact(strike, hit)
    }

    fn take_reason(&self) -> Option<Reason> {
        self.reason.take()
    }
}

impl<'v> View<'v> {
    #[inline]
    pub fn plan(self, fighter: FighterId) -> &'v Plan {
        self.judge.playbook.plan(fighter)
    }

    #[inline]
    pub fn play_of(self, fighter: FighterId) -> Play {
        self.judge.playbook.play(self.fight.battle.side(fighter))
    }

    #[inline]
    pub fn explain(self, reason: Option<Reason>) {
        self.judge.reason.set(reason);
    }

    pub fn remember(self, fighter: FighterId, change: impl FnOnce(&mut Mind)) {
        let mut mind = self.judge.minds[fighter].get();
        change(&mut mind);
        self.judge.minds[fighter].set(mind);
    }

    /// The forecasts for one fighter's attacks on another, as the two now stand.
    #[inline]
    pub fn matchup(self, attacker: FighterId, target: FighterId) -> &'v Matchup {
        let Self { judge, fight } = self;
        let cover = fight.fighters[target].cover.filter(|cover| cover.actions_away == 0);
        judge.matchup(Pairing {
            attacker: fight.battle.profile_id(attacker),
            target: fight.battle.profile_id(target),
            attacker_effects: fight.fighters[attacker].effects,
            target_effects: fight.fighters[target].effects,
            cover: cover.map(|cover| cover.needs),
            distance: judge.playbook.known.matchups.rounded(fight.distance(attacker, target)),
        })
    }

    /// What a fighter's `when` says of one choice at some moment. `choice` is given each entry with its index.
    #[inline]
    pub fn told<T>(
        self,
        fighter: FighterId,
        moment: Moment,
        dice: &mut dyn Roller,
        choice: impl Fn(usize, &Conditional) -> Option<T>,
    ) -> Option<T> {
        self.judge.playbook.known.conditions.as_ref()?.first(self.fight, fighter, moment, dice, choice)
    }

    /// Those that hold where its `when` gives no others.
    #[inline]
    pub fn usual_orders(self, fighter: FighterId) -> Orders {
        self.as_played(fighter, self.plan(fighter).orders)
    }

    #[inline]
    fn as_played(self, fighter: FighterId, told: Orders) -> Orders {
        if self.play_of(fighter) == Play::Careless { plainest(self.fight, fighter, told) } else { told }
    }

    fn orders_against(self, fighter: FighterId, target: FighterId, dice: &mut dyn Roller) -> Orders {
        let (moment, usual) = (Moment::HasPicked(target), self.plan(fighter).orders);
        Orders {
            weapon: self.told(fighter, moment, dice, |_, entry| entry.weapon).unwrap_or(usual.weapon),
            shot: self.told(fighter, moment, dice, |_, entry| entry.shot).unwrap_or(usual.shot),
            actions: self.told(fighter, moment, dice, |_, entry| entry.actions).or(usual.actions),
        }
    }

    /// What it could do about a target that it has picked, once its `when` has had its say.
    pub fn moves_as_told(self, fighter: FighterId, target: FighterId, dice: &mut dyn Roller) -> Ranking {
        let mut orders = self.plan(fighter).orders;
        if self.judge.playbook.known.conditions.is_some() {
            orders = self.orders_against(fighter, target, dice);
            self.remember(fighter, |mind| {
                mind.orders = Some(orders).filter(|orders| *orders != self.plan(fighter).orders)
            });
        }
        let battle = self.fight.battle;
        let is_compared = battle.has_crews || !battle.profile(fighter).workings.is_empty();
        let terms = Terms { orders: self.as_played(fighter, orders), stride: self.stride(fighter), is_compared };
        self.moves_against(fighter, target, terms)
    }

    fn action(self, fighter: FighterId, dice: &mut dyn Roller) -> Action {
        let has_powers = !self.fight.battle.profile(fighter).workings.is_empty();
        if has_powers {
            let told = self.told_power(fighter, dice);
            self.remember(fighter, |mind| mind.was_told_power = told.is_some());
            if let Some(power) = told {
                self.explain(Some(Reason::Told));
                return Action::Power(power);
            }
        }

        let Some(mut ranking) = self.moves(fighter, dice) else { return Action::Wait };
        if has_powers {
            self.offer_powers(fighter, &mut ranking);
        }
        self.explain(self.reason_for(fighter, &ranking));
        ranking.action()
    }

    fn reason_for(self, fighter: FighterId, ranking: &Ranking) -> Option<Reason> {
        let (plan, told) = (self.plan(fighter), &self.fight.battle.profile(fighter).sheet.tactics);
        match ranking.reason()? {
            Reason::Judged { runner_up: None, .. } if plan.stands_at.is_some() || plan.orders != told.orders => {
                Some(Reason::Searched)
            }
            Reason::Judged { runner_up: None, .. }
                if self.play_of(fighter) == Play::Careless
                    || self.judge.minds[fighter].get().orders.unwrap_or(plan.orders).shot.is_some() =>
            {
                Some(Reason::Told)
            }
            judged => Some(judged),
        }
    }
}
