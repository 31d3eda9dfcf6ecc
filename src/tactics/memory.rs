//! What a fighter keeps in mind, so that it need not think again while little has changed.

use std::cell::{Cell, RefCell};

use super::attacks::Terms;
use super::judge::View;
use super::ranking::Ranking;
use crate::combat::{Orders, Points, Progress};
use crate::ids::FighterId;
use crate::notation::Feet;
use crate::rules::EffectSet;

/// All of it dates from the present round or action, so nothing of one trial bears on the next.
#[derive(Default)]
pub(super) struct Mind {
    /// Those that its `when` gave for the attack that it has begun.
    pub orders: Cell<Option<Orders>>,
    /// Whether it was told to use the power that it has begun.
    pub was_told_power: Cell<bool>,
    /// The round in which it last looked over all its foes, the one that it picked, and what that one was under.
    pub last_look: Cell<(u64, FighterId, EffectSet)>,
    /// Whether it was badly hurt, with how far the fight had got and the points that it had left.
    pub is_badly_hurt: Cell<Option<((Progress, Points), bool)>>,
    /// For each foe.
    opinions: RefCell<Vec<Opinion>>,
}

/// What a fighter could do about one foe, as it last weighed that.
#[derive(Clone, Copy, Default)]
struct Opinion {
    /// The round, their distance, and the effects on each.
    holds_for: (u64, Feet, [EffectSet; 2]),
    /// It is weighed again once the foe has lost a quarter of these, or gained any.
    foes_points: Points,
    /// Their worth is in proportion to this.
    foes_value: f64,
    moves: Ranking,
}

impl View<'_> {
    /// `moves_against`, under a fighter's usual orders.
    #[inline]
    pub fn usual_moves(self, fighter: FighterId, foe: FighterId, terms: Terms) -> Ranking {
        let fight = self.fight;
        if self.plan(fighter).is_fixed || terms.orders.shot.is_some() {
            return self.moves_against(fighter, foe, terms);
        }
        let foes = fight.battle.sides[fight.battle.side(foe)];
        let opinions = &mut *self.judge.minds[fighter].opinions.borrow_mut();
        opinions.resize(foes.len(), Opinion::default());
        let opinion = &mut opinions[foe.index() - foes.first().index()];

        let effects = [fighter, foe].map(|one| fight.fighters[one].effects);
        let holds_for = (fight.progress.rounds, fight.distance(fighter, foe), effects);
        let (foes_points, foes_value) = (fight.fighters[foe].pools.total(), self.value_of(foe, fighter));
        let still_holds = opinion.holds_for == holds_for
            && (opinion.foes_points * 3 / 4..=opinion.foes_points).contains(&foes_points)
            && opinion.moves.attack().is_some_and(|attack| fight.is_ready(fighter, attack));
        if still_holds {
            return opinion.moves.times(foes_value / opinion.foes_value);
        }
        *opinion = Opinion { holds_for, foes_points, foes_value, moves: self.moves_against(fighter, foe, terms) };
        opinion.moves
    }
}
