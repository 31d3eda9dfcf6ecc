//! How the fight stands: each fighter's threat and risk, and the rounds that are left.
//!
//! It is worked out in each round, and again when someone falls, leaves or comes under an effect.

use std::cell::Ref;

use typed_index_collections::TiVec;

use super::judge::View;
use super::strength::{ROUNDS_AHEAD, Strengths};
use crate::combat::{Fight, Play, Pools, Profile, Progress};
use crate::ids::{BySide, FighterId, ProfileId, SideId};
use crate::rules::{EffectSet, Rules};

/// However fast a foe regenerates, this share of the damage to it counts.
const LEAST_DAMAGE_KEPT: f64 = 0.1;
/// No field makes a fighter count as more lives than this.
const MOST_LIVES: f64 = 10.0;
/// What it is worth to a side that its fighters stand at all, beside the harm that they do.
const STANDING: f64 = 0.02;
/// Of the attacks of foes who pick their targets, a fighter draws this many times its share of the threat.
const PICKED_ON: f64 = 2.0;
const HARMLESS: f64 = 1e-4;
const FEWEST_ROUNDS: f64 = 0.5;

#[derive(Default)]
pub(super) struct Assessment {
    /// How far the fight had got when it was made.
    progress: Option<Progress>,
    pub strengths: Strengths,
    pub fighters: TiVec<FighterId, Might>,
    kinds: TiVec<ProfileId, Peril>,
    /// How many of each side could harm the other, or all who stand if none could.
    pub heads: BySide<f64>,
    pub rounds_to_win: BySide<f64>,
    pub rounds_left: f64,
}

/// A fighter's shares of the harm that its side would do in a round, if no effect hindered or helped anyone.
#[derive(Clone, Copy, Default)]
pub(super) struct Might {
    pub damage: f64,
    pub support: f64,
    /// The two together, under the effects that it is under.
    pub threat: f64,
    /// The share of its damage that those effects leave.
    damage_kept: f64,
}

/// What those of one profile face.
#[derive(Clone, Copy, Default)]
pub(super) struct Peril {
    /// The lives that all the foes would take in a round, if they attacked only these.
    pub damage: f64,
    /// The share of that which regeneration does not undo.
    pub damage_kept: f64,
    /// Those among whom the foes' attacks are shared.
    targets: f64,
    /// Those of them who matter, and the lives that these have left.
    count: f64,
    lives: f64,
}

impl Might {
    pub fn is_harmless(&self) -> bool {
        self.damage + self.support == 0.0
    }
}

impl Assessment {
    #[inline]
    pub fn kind_of(&self, fight: &Fight<'_>, fighter: FighterId) -> &Peril {
        &self.kinds[fight.battle.profile_id(fighter)]
    }

    /// Whether a fighter, or anyone who rides in it, could harm the other side.
    #[inline]
    pub fn is_dangerous(&self, fight: &Fight<'_>, fighter: FighterId) -> bool {
        let is_armed = |fighter: FighterId| fight.stands(fighter) && !self.fighters[fighter].is_harmless();
        is_armed(fighter) || fight.battle.riders(fighter).any(is_armed)
    }

    /// The share of a life that some pools are to a fighter, by the hits of the attack that threatens it most.
    pub fn lives(&self, view: View<'_>, fighter: FighterId, pools: &Pools) -> f64 {
        let kind = view.fight.battle.profile_id(fighter);
        let Some((_, attacker, pace)) = self.strengths.kinds[kind].worst_attack else { return 1.0 };
        let forecast = &view.judge.playbook.known.matchups.opening(attacker, kind).forecasts[pace.attack];
        (forecast.hits_left(pools) / pace.hits_needed).min(MOST_LIVES)
    }

    fn update(&mut self, view: View<'_>) {
        let fight = view.fight;
        if self.progress.is_none_or(|progress| progress.rounds != fight.progress.rounds) {
            self.strengths.work_out(view);
        }
        self.progress = Some(fight.progress);
        self.fighters.resize(fight.fighters.len(), Might::default());
        self.kinds.clear();
        self.kinds.resize(fight.battle.profiles.len(), Peril::default());

        // Nobody is feared for what it could do to a truck, so first find who can do anything at all.
        for side in SideId::BOTH {
            self.count_kinds(view, side, |_, _| true);
        }
        for side in SideId::BOTH {
            self.share_out_harm(view, side);
        }
        for side in SideId::BOTH {
            let standing = &fight.headcounts[side].standing;
            let is_dangerous = |own: &Self, fighter: FighterId| own.is_dangerous(fight, fighter);
            let dangerous = standing.iter().filter(|&&fighter| is_dangerous(self, fighter)).count();
            self.heads[side] = if dangerous > 0 { dangerous } else { standing.len() } as f64;
            if (1..standing.len()).contains(&dangerous) {
                self.count_kinds(view, side, is_dangerous);
                self.share_out_harm(view, side.other());
            }
        }

        let until_timeout = f64::from((fight.battle.encounter.max_rounds + 1).saturating_sub(fight.round));
        self.rounds_to_win = BySide::from_fn(|side| self.time_to_win(view, side).min(until_timeout));
        self.rounds_left = self.rounds_to_win[SideId::First].min(self.rounds_to_win[SideId::Second]).max(FEWEST_ROUNDS);
    }

    fn count_kinds(&mut self, view: View<'_>, side: SideId, matters: impl Fn(&Self, FighterId) -> bool) {
        let fight = view.fight;
        let targets = fight.exposed(side).iter().filter(|&&fighter| matters(self, fighter)).count().max(1) as f64;
        for kind in fight.battle.profiles_of(side) {
            self.kinds[kind] = Peril { targets, ..Peril::default() };
        }
        for &fighter in &fight.headcounts[side].standing {
            if matters(self, fighter) {
                let lives = self.lives(view, fighter, &fight.fighters[fighter].pools);
                let kind = &mut self.kinds[fight.battle.profile_id(fighter)];
                (kind.count, kind.lives) = (kind.count + 1.0, kind.lives + lives);
            }
        }
    }

    fn share_out_harm(&mut self, view: View<'_>, side: SideId) {
        let standing = &view.fight.headcounts[side].standing;
        let foes: f64 = view.fight.battle.profiles_of(side.other()).map(|kind| self.kinds[kind].count).sum();
        let mut all = 0.0;
        for &fighter in standing {
            let each_kind = self.strengths.damage_by(fighter).iter().zip(&self.kinds);
            let damage = each_kind.map(|(damage, kind)| damage * kind.count).sum::<f64>() / foes.max(1.0);
            let support = self.strengths.fighters[fighter].support;
            self.fighters[fighter] = Might { damage, support, ..Might::default() };
            all += damage + support;
        }
        for &fighter in standing {
            let Might { damage, support, .. } = self.fighters[fighter];
            let [damage, support] = [damage, support].map(|harm| if harm > 0.0 { harm / all } else { 0.0 });
            let (damage_kept, actions_kept) = self.kept_under_effects(view, fighter);
            let threat = damage * damage_kept + support * actions_kept;
            self.fighters[fighter] = Might { damage, support, threat, damage_kept };
        }
    }

    /// The shares of its damage and of its actions that a fighter's effects leave it, over the rounds ahead.
    fn kept_under_effects(&self, view: View<'_>, fighter: FighterId) -> (f64, f64) {
        let effects = view.fight.fighters[fighter].effects;
        if effects == EffectSet::default() {
            return (1.0, 1.0);
        }
        let rounds = view.fight.doses_of(fighter).map(|(_, last_round)| view.rounds_until(fighter, last_round));
        let lasting = (rounds.fold(0.0, f64::max) / ROUNDS_AHEAD).min(1.0);
        let blended = |kept: f64| 1.0 - lasting * (1.0 - kept);
        let in_range = self.strengths.fighters[fighter].in_range;
        (blended(view.damage_kept(fighter, effects, in_range)), blended(view.actions_kept(fighter, effects)))
    }

    /// The rounds that a side needs to bring down all the foes who matter. It notes their peril too.
    fn time_to_win(&mut self, view: View<'_>, side: SideId) -> f64 {
        let fight = view.fight;
        for &fighter in &fight.headcounts[side].standing {
            let kept = self.fighters[fighter].damage_kept;
            for (kind, damage) in self.kinds.iter_mut().zip(self.strengths.damage_by(fighter)) {
                kind.damage += kept * damage;
            }
        }
        let mut rounds = 0.0;
        for id in fight.battle.profiles_of(side.other()) {
            let kind = &mut self.kinds[id];
            let regained = regained(&fight.battle.profiles[id], &fight.battle.rules);
            kind.damage_kept = if regained > 0.0 { (1.0 - regained / kind.damage).max(LEAST_DAMAGE_KEPT) } else { 1.0 };
            if kind.lives > 0.0 {
                rounds += kind.lives / (kind.damage * kind.damage_kept);
            }
        }
        rounds
    }
}

/// The share of a life that one regenerates in a round.
fn regained(profile: &Profile, rules: &Rules) -> f64 {
    let Some(totals) = &profile.regeneration else { return 0.0 };
    totals.mean() * rules.points_in(profile.protection.body_unit) as f64 / profile.fresh.pools.total() as f64
}

impl<'v> View<'v> {
    #[inline]
    pub fn assessment(self) -> Ref<'v, Assessment> {
        let assessment = &self.judge.assessment;
        if assessment.borrow().progress != Some(self.fight.progress) {
            assessment.borrow_mut().update(self);
        }
        assessment.borrow()
    }

    /// A fighter's share of the harm that its side does, with that of those who ride in it.
    #[inline]
    pub fn threat(self, fighter: FighterId) -> f64 {
        let assessment = self.assessment();
        let riders = self.fight.battle.riders(fighter).filter(|&rider| self.fight.stands(rider));
        riders.fold(assessment.fighters[fighter].threat, |sum, rider| sum + assessment.fighters[rider].threat)
    }

    /// An even share of something among those of a side who matter. The harmless get so little that they come last.
    #[inline]
    pub fn even_share(self, fighter: FighterId, of: f64) -> f64 {
        let assessment = self.assessment();
        let share = of / assessment.heads[self.fight.battle.side(fighter)];
        if assessment.is_dangerous(self.fight, fighter) { share } else { HARMLESS * share }
    }

    /// What a fighter counts for even while it threatens nobody, since a side holds out while anyone stands.
    #[inline]
    pub fn least_value(self, fighter: FighterId) -> f64 {
        self.even_share(fighter, STANDING)
    }

    /// Roughly the chance that a fighter falls: x² ÷ (1 + x²), where x is the hits that it can expect over its hits left.
    pub fn risk(self, fighter: FighterId) -> f64 {
        let x = self.exposure(fighter, 0.0);
        x * x / (1.0 + x * x)
    }

    /// Roughly the sooner of its fall and the fight's end. Foes who pick their targets go for it as it threatens them.
    pub fn rounds_to_live(self, fighter: FighterId) -> f64 {
        let foes_play = self.judge.playbook.play(self.fight.battle.side(fighter).other());
        let is_picked = matches!(foes_play, Play::Sensible | Play::Ruthless);
        let x = self.exposure(fighter, if is_picked { (PICKED_ON * self.threat(fighter)).min(1.0) } else { 0.0 });
        (self.assessment().rounds_left / (1.0 + x * x).sqrt()).max(FEWEST_ROUNDS)
    }

    /// The hits that it can expect over its hits left, if it draws its share of the attacks, or `at_least` so much.
    #[inline]
    fn exposure(self, fighter: FighterId, at_least: f64) -> f64 {
        if self.fight.is_aboard(fighter) {
            return 0.0;
        }
        let assessment = self.assessment();
        let Peril { damage, targets, .. } = *assessment.kind_of(self.fight, fighter);
        let expected = damage * targets.recip().max(at_least) * assessment.rounds_left;
        expected / assessment.lives(self, fighter, &self.fight.fighters[fighter].pools)
    }
}
