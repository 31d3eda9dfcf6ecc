//! Damage on its way in: through force field, then armor or helmet, to the body.

use super::{Blow, Event, Fighter, Observer, Points};
use crate::notation::Unit;
use crate::rules::{ArmorState, Rules, SdcVsMdc};

/// What damage can meet, outermost first. A hit meets the armor or the helmet, never both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Barrier {
    Field,
    Armor,
    Helmet,
    Body,
}

impl Barrier {
    pub const ALL: [Self; 4] = [Self::Field, Self::Armor, Self::Helmet, Self::Body];
}

/// What a fighter has left. An M.D.C. creature's one pool is `hp`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pools {
    pub field: Points,
    pub armor: Points,
    pub helmet: Points,
    pub sdc: Points,
    pub hp: Points,
}

impl Pools {
    /// Field, main armor and body together.
    #[inline]
    pub fn total(&self) -> Points {
        self.field + self.armor + self.sdc + self.hp.max(0)
    }

    pub(super) fn total_with_helmet(&self) -> Points {
        self.total() + self.helmet
    }

    #[inline]
    pub fn left(&self, barrier: Barrier) -> Points {
        match barrier {
            Barrier::Field => self.field,
            Barrier::Armor => self.armor,
            Barrier::Helmet => self.helmet,
            Barrier::Body => self.sdc + self.hp,
        }
    }

    /// The body loses S.D.C. first, then Hit Points.
    #[inline]
    pub fn lose(&mut self, barrier: Barrier, points: Points) {
        match barrier {
            Barrier::Field => self.field -= points,
            Barrier::Armor => self.armor -= points,
            Barrier::Helmet => self.helmet -= points,
            Barrier::Body => {
                let from_sdc = points.min(self.sdc);
                self.sdc -= from_sdc;
                self.hp -= points - from_sdc;
            }
        }
    }

    #[inline]
    pub fn outermost(&self, is_to_head: bool) -> Barrier {
        if self.field > 0 { Barrier::Field } else { self.behind(Barrier::Field, is_to_head) }
    }

    /// The next barrier with points left.
    #[inline]
    pub fn behind(&self, barrier: Barrier, is_to_head: bool) -> Barrier {
        let armor = if is_to_head { Barrier::Helmet } else { Barrier::Armor };
        if barrier == Barrier::Field && self.left(armor) > 0 { armor } else { Barrier::Body }
    }
}

/// Points of one kind of damage, as they arrive at a barrier.
#[derive(Clone, Copy)]
struct Incoming {
    points: Points,
    unit: Unit,
    barrier: Barrier,
    is_to_head: bool,
}

/// What never changes about a fighter's barriers.
#[derive(Clone, Debug)]
pub struct Protection {
    pub body_unit: Unit,
    pub armor_unit: Unit,
    /// When whole, as for the armor and the helmet.
    pub field: Points,
    pub armor: Points,
    pub helmet: Points,
    pub(super) sdc_rating: Option<i32>,
    armor_states: Vec<ArmorState>,
    helmet_states: Vec<ArmorState>,
}

impl Protection {
    pub fn new(sheet: &Fighter, rules: &Rules) -> Self {
        let armor_unit = sheet.armor.map_or(Unit::Sdc, |armor| armor.unit);
        let in_points = |capacity: i32| Points::from(capacity) * rules.points_in(armor_unit);
        let armor = sheet.armor.map_or(0, |armor| in_points(armor.points));
        let helmet = sheet.armor.map_or(0, |armor| in_points(armor.head));
        Self {
            body_unit: sheet.body.unit,
            armor_unit,
            field: Points::from(sheet.force_field) * rules.mdc_ratio,
            armor,
            helmet,
            sdc_rating: sheet.armor.and_then(|armor| armor.rating),
            armor_states: rules.armor_states.for_points(armor),
            helmet_states: rules.armor_states.for_points(helmet),
        }
    }

    #[inline]
    pub fn unit(&self, barrier: Barrier) -> Unit {
        match barrier {
            Barrier::Field => Unit::Mega,
            Barrier::Armor | Barrier::Helmet => self.armor_unit,
            Barrier::Body => self.body_unit,
        }
    }

    /// The states that a barrier goes through as it is worn down, best first.
    #[inline]
    pub fn states(&self, barrier: Barrier) -> &[ArmorState] {
        match barrier {
            Barrier::Armor => &self.armor_states,
            Barrier::Helmet => &self.helmet_states,
            Barrier::Field | Barrier::Body => &[],
        }
    }

    /// Takes one weapon's damage, whose dice show `rolled`. Returns what reaches the body, for the
    /// caller to take off it.
    #[inline]
    pub fn take(
        &self,
        rules: &Rules,
        pools: &mut Pools,
        blow: &Blow<'_>,
        rolled: i32,
        roll_again: impl FnOnce() -> i32,
        observer: &mut impl Observer,
    ) -> Points {
        let passage = self.passage(rules, pools, blow.attack, &blow.hit);
        let is_to_head = passage.is_to_head;
        let points = blow.normal(rules, rolled) * Points::from(passage.multiplier);
        observer.see(Event::Damage { rolled, points, passage });
        let damage = Incoming { points, unit: blow.attack.unit, barrier: passage.barrier, is_to_head };
        let mut to_body = self.absorb(rules, pools, damage, observer);

        if passage.pierces {
            let rolled = roll_again();
            let points = blow.piercing(rules, rolled);
            observer.see(Event::Pierces { rolled, points });
            let barrier = pools.behind(passage.barrier, is_to_head);
            to_body += self.absorb(rules, pools, Incoming { points, unit: Unit::Sdc, barrier, is_to_head }, observer);
        }
        to_body
    }

    /// As `take`, for damage with no strike roll, which no rating lets past.
    pub(super) fn take_unaimed(
        &self,
        rules: &Rules,
        pools: &mut Pools,
        points: Points,
        unit: Unit,
        observer: &mut impl Observer,
    ) -> Points {
        let damage = Incoming { points, unit, barrier: pools.outermost(false), is_to_head: false };
        self.absorb(rules, pools, damage, observer)
    }

    /// Each barrier loses what it can, and the rest goes on to the next.
    #[inline]
    fn absorb(&self, rules: &Rules, pools: &mut Pools, mut damage: Incoming, observer: &mut impl Observer) -> Points {
        loop {
            let barrier = damage.barrier;
            let loss = self.loss(rules, barrier, damage.unit, damage.points);
            if barrier == Barrier::Body {
                return loss;
            }
            let absorbed = loss.min(pools.left(barrier));
            pools.lose(barrier, absorbed);
            observer.see(Event::Absorbs { barrier, loss: absorbed, left: pools.left(barrier) });
            if absorbed == loss || self.stops_blow(rules, barrier) {
                return 0;
            }
            damage.points = loss - absorbed;
            damage.barrier = pools.behind(barrier, damage.is_to_head);
        }
    }

    /// What a barrier with points enough loses to the damage that arrives at it.
    #[inline]
    pub fn loss(&self, rules: &Rules, barrier: Barrier, unit: Unit, points: Points) -> Points {
        let is_sdc_against_mdc = unit == Unit::Sdc && self.unit(barrier) == Unit::Mega;
        let counted = match rules.sdc_vs_mdc {
            _ if !is_sdc_against_mdc => points,
            SdcVsMdc::Whole => points - points % rules.mdc_ratio,
            SdcVsMdc::Fractions => points,
            SdcVsMdc::None => 0,
        };
        match barrier {
            Barrier::Armor | Barrier::Helmet => counted * rules.armor_wear / 100,
            Barrier::Field | Barrier::Body => counted,
        }
    }

    /// Whether a barrier keeps the rest of the blow that destroys it.
    #[inline]
    pub fn stops_blow(&self, rules: &Rules, barrier: Barrier) -> bool {
        rules.last_point_stops_blow && self.unit(barrier) == Unit::Mega
    }
}
