//! A blow's way through force field, armor and helmet to the body.

use super::{Attack, Event, Fighter, Hit, Observer};
use crate::dice::Roll;
use crate::notation::Unit;
use crate::rules::{ArmorRating, PenetrationRoll, Rules, SdcVsMdc};

/// S.D.C. points, in which every pool and blow is counted.
pub type Points = i64;
/// More than any pool holds, and little enough to subtract from one in 32 bits.
pub const MOST_LOSS: Points = 2_000_000_000;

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

    /// Takes points from S.D.C., then from Hit Points.
    #[inline]
    pub fn hurt(&mut self, points: Points) {
        let from_sdc = points.min(self.sdc);
        self.sdc -= from_sdc;
        self.hp -= points - from_sdc;
    }

    #[inline]
    fn of(&mut self, layer: Layer) -> &mut Points {
        match layer {
            Layer::Field => &mut self.field,
            Layer::Armor => &mut self.armor,
            Layer::Helmet => &mut self.helmet,
            Layer::Body => &mut self.hp,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layer {
    Field,
    Armor,
    Helmet,
    Body,
}

/// Where a hit lands, and how hard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Passage {
    pub layer: Layer,
    /// The layer that it went past, leaving it untouched.
    pub past: Option<Layer>,
    /// Whether the helmet takes the place of the main armor.
    pub is_to_head: bool,
    pub multiplier: i32,
    /// Whether a second roll hits what lies behind the layer.
    pub pierces: bool,
}

/// A hit that was not defended.
#[derive(Clone, Copy)]
pub struct Blow<'a> {
    pub attack: &'a Attack,
    pub hit: Hit,
    pub damage_bonus: i32,
    /// By rolling with the impact.
    pub is_halved: bool,
}

impl Blow<'_> {
    /// The damage before any critical.
    #[inline(always)]
    pub fn normal(&self, rules: &Rules, rolled: i32) -> Points {
        let points = self.attack.rolled_damage(rolled, self.damage_bonus) * rules.points_in(self.attack.unit);
        self.attack.at_range(points) >> u32::from(self.is_halved)
    }

    /// The S.D.C. damage of the second roll of a blow that pierces.
    #[inline(always)]
    fn piercing(&self, rules: &Rules, rolled: i32) -> Points {
        let points =
            self.attack.rolled_damage(rolled, self.damage_bonus) * Points::from(rules.armor_states.pierce_multiplier);
        self.attack.at_range(points) >> u32::from(self.is_halved)
    }
}

/// What never changes about a fighter's layers.
#[derive(Clone, Debug)]
pub struct Protection {
    pub body_unit: Unit,
    pub armor_unit: Unit,
    pub field: Points,
    pub armor: Points,
    pub helmet: Points,
    sdc_rating: Option<i32>,
    /// For armor and helmet, as `ArmorStates::floors` gives them.
    states: [Vec<(Points, i32)>; 2],
}

impl Protection {
    pub fn new(fighter: &Fighter, rules: &Rules) -> Self {
        let armor_unit = fighter.armor.map_or(Unit::Sdc, |armor| armor.unit);
        let points = |figure: Option<i32>| Points::from(figure.unwrap_or(0)) * rules.points_in(armor_unit);
        Self {
            body_unit: fighter.body.unit,
            armor_unit,
            field: Points::from(fighter.force_field) * rules.mdc_ratio,
            armor: points(fighter.armor.map(|armor| armor.points)),
            helmet: points(fighter.armor.map(|armor| armor.head)),
            sdc_rating: fighter.armor.and_then(|armor| armor.rating),
            states: [fighter.armor.map(|armor| armor.points), fighter.armor.map(|armor| armor.head)]
                .map(|most| rules.armor_states.floors(points(most))),
        }
    }

    #[inline(always)]
    pub fn unit(&self, layer: Layer) -> Unit {
        match layer {
            Layer::Field => Unit::Mega,
            Layer::Armor | Layer::Helmet => self.armor_unit,
            Layer::Body => self.body_unit,
        }
    }

    /// The next layer with points left.
    #[inline(always)]
    pub fn behind(pools: &Pools, layer: Layer, is_to_head: bool) -> Layer {
        match (layer, is_to_head) {
            (Layer::Field, true) if pools.helmet > 0 => Layer::Helmet,
            (Layer::Field, false) if pools.armor > 0 => Layer::Armor,
            _ => Layer::Body,
        }
    }

    #[inline(always)]
    pub fn outermost(pools: &Pools, is_to_head: bool) -> Layer {
        if pools.field > 0 { Layer::Field } else { Self::behind(pools, Layer::Field, is_to_head) }
    }

    /// The points at or under which a layer is treated differently than just above, fewest first.
    /// `passage` depends on the pools only through these.
    pub fn thresholds(&self, rules: &Rules, layer: Layer) -> Vec<Points> {
        let most = match layer {
            Layer::Field => return if self.field > 0 { vec![0] } else { Vec::new() },
            Layer::Armor => self.armor,
            Layer::Helmet => self.helmet,
            Layer::Body => 0,
        };
        let is_rated = rules.armor_rating == ArmorRating::ByState && self.armor_unit == Unit::Mega;
        let mut thresholds: Vec<Points> = [0]
            .into_iter()
            .chain(
                self.states[usize::from(layer == Layer::Helmet)]
                    .iter()
                    .rev()
                    .map(|(floor, _)| *floor)
                    .filter(|_| is_rated),
            )
            .collect();
        thresholds.dedup();
        thresholds.retain(|&points| points < most);
        thresholds
    }

    #[inline(always)]
    pub fn passage(&self, rules: &Rules, pools: &Pools, attack: &Attack, hit: &Hit) -> Passage {
        let is_to_head = hit.is_to_head && self.helmet > 0;
        let layer = Self::outermost(pools, is_to_head);
        let (is_natural_20, multiplier) = (hit.natural == 20, hit.multiplier);
        let lands = Passage { layer, past: None, is_to_head, multiplier, pierces: false };
        let goes_past = |multiplier: i32| Passage {
            layer: Self::behind(pools, layer, is_to_head),
            past: Some(layer),
            multiplier,
            ..lands
        };

        let table = &rules.armor_states;
        let rating_in = |states: &[(Points, i32)], left: Points| {
            states.iter().find(|(floor, _)| left > *floor).map_or(0, |(_, rating)| *rating)
        };
        let rating = match layer {
            Layer::Body => return lands,
            _ if self.unit(layer) == Unit::Sdc => {
                let skips = self.sdc_rating.is_some_and(|rating| is_natural_20 || hit.total > rating);
                return if skips { goes_past(multiplier) } else { lands };
            }
            _ if rules.armor_rating == ArmorRating::SdcOnly => return lands,
            Layer::Field => table.field_rating,
            Layer::Armor => rating_in(&self.states[0], pools.armor),
            Layer::Helmet => rating_in(&self.states[1], pools.helmet),
        };
        let roll = if rules.penetration_roll == PenetrationRoll::Natural { hit.natural } else { hit.total };
        match attack.unit {
            Unit::Mega if rating >= table.sealed_rating => Passage { pierces: is_natural_20, ..lands },
            Unit::Mega if is_natural_20 || roll > rating => goes_past(multiplier),
            Unit::Sdc
                if rating <= table.sdc_weak_rating && (hit.is_critical || hit.natural >= table.sdc_weak_natural) =>
            {
                goes_past(multiplier)
            }
            Unit::Sdc if rating <= table.sdc_critical_rating && hit.is_critical => goes_past(1),
            _ => lands,
        }
    }

    /// The points above which outermost main armor meets a hit, with nothing going past or through it.
    pub fn held_above(&self, rules: &Rules, attack: &Attack, hit: &Hit) -> Option<Points> {
        let holds_above = |floor: &Points| {
            let passage = self.passage(rules, &Pools { armor: floor + 1, ..Pools::default() }, attack, hit);
            passage.layer == Layer::Armor && !passage.pierces && !passage.is_to_head
        };
        self.thresholds(rules, Layer::Armor).into_iter().rev().take_while(holds_above).last()
    }

    /// What a layer with points enough loses to the damage that arrives at it.
    #[inline(always)]
    pub fn loss(&self, rules: &Rules, layer: Layer, unit: Unit, points: Points) -> Points {
        let arrives = match (unit, self.unit(layer), rules.sdc_vs_mdc) {
            (Unit::Sdc, Unit::Mega, SdcVsMdc::Whole) => points - points % rules.mdc_ratio,
            (Unit::Sdc, Unit::Mega, SdcVsMdc::None) => 0,
            _ => points,
        };
        let wears = rules.armor_wear != 100 && matches!(layer, Layer::Armor | Layer::Helmet);
        if wears { arrives * rules.armor_wear / 100 } else { arrives }
    }

    /// For tables: the `loss` of the layer that a blow meets first, if the dice show `rolled`.
    pub fn first_loss(&self, rules: &Rules, blow: &Blow<'_>, (layer, multiplier): (Layer, i32), rolled: i32) -> u32 {
        let points = blow.normal(rules, rolled) * Points::from(multiplier);
        self.loss(rules, layer, blow.attack.unit, points).min(MOST_LOSS) as u32
    }

    /// For tables: the body's `loss` to the second roll of a blow that pierces.
    pub fn pierced_loss(&self, rules: &Rules, blow: &Blow<'_>, rolled: i32) -> u32 {
        self.loss(rules, Layer::Body, Unit::Sdc, blow.piercing(rules, rolled)).min(MOST_LOSS) as u32
    }

    /// Whether a layer keeps the rest of the blow that destroys it.
    #[inline(always)]
    pub fn stops_blow(&self, rules: &Rules, layer: Layer) -> bool {
        rules.last_point_stops_blow && self.unit(layer) == Unit::Mega
    }

    /// Sends damage inward from a layer, and returns what reaches the body.
    #[inline(always)]
    pub fn absorb(
        &self,
        rules: &Rules,
        pools: &mut Pools,
        (mut layer, is_to_head): (Layer, bool),
        (mut points, unit): (Points, Unit),
        observer: &mut impl Observer,
    ) -> Points {
        loop {
            let loss = self.loss(rules, layer, unit, points);
            if layer == Layer::Body {
                return loss;
            }
            let left = pools.of(layer);
            points = loss - *left;
            observer.see(Event::Absorbs { layer, loss: loss.min(*left), left: (-points).max(0) });
            *left = (-points).max(0);
            if points <= 0 || self.stops_blow(rules, layer) {
                return 0;
            }
            layer = Self::behind(pools, layer, is_to_head);
        }
    }

    /// Rolls a blow's damage and wears down the layers. Returns what reaches the body, which the
    /// caller takes off it. `roll` gives the total of the attack's dice.
    #[inline(always)]
    pub fn land(
        &self,
        rules: &Rules,
        pools: &mut Pools,
        blow: &Blow<'_>,
        mut roll: impl FnMut(Roll) -> i32,
        observer: &mut impl Observer,
    ) -> Points {
        let passage = self.passage(rules, pools, blow.attack, &blow.hit);
        let rolled = roll(Roll::Damage);
        let points = blow.normal(rules, rolled) * Points::from(passage.multiplier);
        observer.see(Event::Damage { rolled, points, passage });
        let mut to_body =
            self.absorb(rules, pools, (passage.layer, passage.is_to_head), (points, blow.attack.unit), observer);
        if passage.pierces {
            let rolled = roll(Roll::ExtraDamage(0));
            let points = blow.piercing(rules, rolled);
            observer.see(Event::Pierces { rolled, points });
            let behind = Self::behind(pools, passage.layer, passage.is_to_head);
            to_body += self.absorb(rules, pools, (behind, passage.is_to_head), (points, Unit::Sdc), observer);
        }
        to_body
    }
}
