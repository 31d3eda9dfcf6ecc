//! What to do with an action: which attack to make, or to advance toward making.

use super::ByDistance;
use super::outlook::{HOPELESS, attacks_to_down};
use crate::combat::defense::Defender;
use crate::combat::{Ammo, Attack, Battle, Combatant, Defend, Footing, Points, Pools, Profile, When};
use crate::notation::Feet;
use crate::rules::Shot;

/// An attack to make, or to advance toward if it is out of reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    pub attack: usize,
    /// Copied from the attack, so that checking ammunition looks nothing up.
    pub weapon: usize,
    pub shots: u16,
}

/// One profile's plan against another.
#[derive(Clone, Debug)]
pub struct Plan {
    /// Best first; the first that has the ammunition is taken.
    pub choices: ByDistance<Vec<Choice>>,
    pub is_cast_worthwhile: bool,
}

impl Profile {
    fn follows_weapon(&self, attack: &Attack) -> bool {
        self.sheet.tactics.weapon.is_none_or(|weapon| weapon == attack.weapon)
    }

    fn follows_shot(&self, attack: &Attack) -> bool {
        self.sheet.tactics.shot == Some(attack.shot) && attack.is_preferred
    }

    pub fn wants_to_cast(&self, is_worthwhile: bool) -> bool {
        self.sheet.tactics.cast == When::Always || self.sheet.tactics.cast == When::Auto && is_worthwhile
    }

    /// Whether its tactics name a shot that its weapon or the rules lack at every distance.
    pub fn lacks_named_shot(&self) -> bool {
        self.sheet.tactics.shot.is_some()
            && !self.attacks.iter().any(|attack| self.follows_weapon(attack) && self.follows_shot(attack))
    }

    /// How far an attack strays from the named tactics; 0 follows them.
    fn straying(&self, attack: &Attack) -> u8 {
        let strays_in_shot = if self.sheet.tactics.shot.is_some() { !self.follows_shot(attack) } else { false };
        4 * u8::from(!self.follows_weapon(attack))
            + 2 * u8::from(strays_in_shot)
            + u8::from(!attack.is_affordable && !self.follows_shot(attack))
    }
}

/// For each attack, the actions that it needs to down the foe, with reloads and shortages.
pub(super) fn efforts(battle: &Battle, own: usize, foe: usize) -> Vec<f64> {
    let (attacker, target) = (&battle.profiles[own], &battle.profiles[foe]);
    let [allies, foes] = [attacker.side, target.side].map(|side| battle.sides[side].len() as f64);
    let spacing = battle.encounter.sides[target.side].spacing;
    // With each effort, the share of this fighter's work that its ammunition would last for.
    let effort = |attack: &Attack| -> (f64, f64) {
        let weapon = &attacker.sheet.weapons[attack.weapon];
        let ammo = Ammo::of(weapon);
        if attack.beyond >= battle.encounter.distance || !ammo.suffices(attack.shots) {
            return (f64::INFINITY, 1.0);
        }
        let neighbors = attack.blast.map_or(0.0, |radius| f64::from(2 * (radius.0 / spacing.0.max(1))).min(foes - 1.0));
        let attacks =
            attacks_to_down(&battle.rules, attacker, attack, target, target.fresh.pools) / (1.0 + neighbors / 2.0);
        let actions = attacks * f64::from(attack.actions);
        let Some(payload) = weapon.payload.filter(|_| attack.shots > 0) else { return (actions, 1.0) };
        let [first, each] = [ammo.loaded, payload].map(|shots| f64::from(shots / u32::from(attack.shots)));
        let work = attacks * (foes / allies).max(1.0);
        let reloads = ((work - (first + 1.0) / 2.0) / each).clamp(0.0, f64::from(ammo.clips)) * attacks / work;
        (actions + reloads, ((first + each * f64::from(ammo.clips)) / (1.2 * work)).min(1.0))
    };
    let efforts: Vec<(f64, f64)> = attacker.attacks.iter().map(effort).collect();
    let with_shortage = |(attack, &(actions, lasts)): (&Attack, &(f64, f64))| {
        if lasts == 1.0 || actions >= HOPELESS {
            return actions;
        }
        // Another weapon finishes the work; with none, running dry loses the fight.
        let others = attacker
            .attacks
            .iter()
            .zip(&efforts)
            .filter(|(other, (_, lasts))| other.weapon != attack.weapon && *lasts == 1.0);
        let finish =
            others.map(|(_, (actions, _))| *actions).fold(actions * 4.0 / lasts.max(0.01), f64::min).max(actions);
        (actions * lasts + finish * (1.0 - lasts)).min(HOPELESS / 2.0)
    };
    attacker.attacks.iter().zip(&efforts).map(with_shortage).collect()
}

struct Planner<'b> {
    battle: &'b Battle,
    own: &'b Profile,
    foe: &'b Profile,
    efforts: &'b [f64],
    foe_efforts: &'b [f64],
}

impl Plan {
    pub(super) fn new(battle: &Battle, own: usize, foe: usize) -> Self {
        let planner = Planner {
            battle,
            own: &battle.profiles[own],
            foe: &battle.profiles[foe],
            efforts: battle.efforts(own, foe),
            foe_efforts: battle.efforts(foe, own),
        };
        // Whether closing in pays can change with each stride toward a band's edge.
        let stride = planner.own.fresh.condition.stride();
        let own_edges =
            planner.own.attacks.iter().flat_map(|attack| {
                [0, 1, 2, 3, 4, 6, 8, 12, 16].map(|strides| Feet(attack.up_to.0 + strides * stride))
            });
        let edges = own_edges
            .chain(planner.own.attacks.iter().map(|attack| attack.beyond))
            .chain(planner.foe.attacks.iter().map(|attack| attack.up_to));
        Self {
            choices: ByDistance::new(edges, battle.encounter.distance, |distance| planner.choices(distance)),
            is_cast_worthwhile: planner.is_cast_worthwhile(),
        }
    }

    #[inline(always)]
    pub fn at(&self, distance: Feet) -> &[Choice] {
        self.choices.at(distance)
    }
}

impl Planner<'_> {
    /// The foe's best attack at a distance, with its effort.
    fn foe_attack(&self, distance: Feet) -> Option<(&Attack, f64)> {
        let least_straying = self.foe.attacks.iter().map(|attack| self.foe.straying(attack)).min();
        let attacks = self.foe.attacks.iter().zip(self.foe_efforts.iter().copied());
        let usable = attacks.filter(|&(attack, effort)| {
            attack.reaches(distance) && effort < HOPELESS && Some(self.foe.straying(attack)) == least_straying
        });
        usable.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The share of this fighter's life that each of the foe's actions takes at a distance.
    fn threat(&self, distance: Feet) -> f64 {
        self.foe_attack(distance).map_or(0.0, |(_, effort)| 1.0 / effort)
    }

    /// The harm taken while downing the foe with an attack, after advancing into its reach.
    fn cost(&self, index: usize, distance: Feet) -> f64 {
        let (attack, effort) = (&self.own.attacks[index], self.efforts[index]);
        let habit = match attack.shot {
            // A gain within the estimate's own error is not worth a slower blow.
            Shot::Power => 1.05,
            Shot::Paired => self.price_of_no_parry(),
            // The estimate leaves out a foe that picks which hits to dodge; higher totals give it fewer.
            _ if self.foe.sheet.tactics.defend == Defend::Auto => {
                1.0 - 0.003 * f64::from(attack.modifier.clamp(-20, 20))
            }
            _ => 1.0,
        };
        let here = self.threat(distance);
        if attack.reaches(distance) {
            return effort * habit;
        }
        let stride = self.own.fresh.condition.stride();
        if stride == 0 {
            return f64::MAX;
        }
        let strides = f64::from((distance.0 - attack.up_to.0 + stride - 1) / stride);
        let there = self.threat(attack.up_to);
        if here > 0.0 {
            // Closing in helps the foe too.
            strides + effort * habit * there.max(here) / here
        } else if self.foe.attacks.iter().any(|own| own.up_to < distance && self.threat(own.up_to) > 0.0) {
            // The foe must come to us, and every shot until then is free.
            3.0 * (strides + effort * habit)
        } else {
            strides + effort * habit
        }
    }

    /// How many times as often the foe's melee hits land on one who has given up its parry.
    fn price_of_no_parry(&self) -> f64 {
        let Some((attack, _)) =
            self.foe_attack(Feet::MELEE_REACH).filter(|_| self.own.sheet.tactics.defend != Defend::None)
        else {
            return 1.0;
        };
        let [with, without] = [false, true].map(|has_no_parry| {
            let state = Combatant { footing: Footing { has_no_parry, ..self.own.fresh.footing }, ..self.own.fresh };
            let defense = Defender {
                rules: &self.battle.rules,
                sheet: &self.own.sheet,
                state: &state,
                attack,
                distance: Feet::MELEE_REACH,
            }
            .free();
            let hits =
                (1..=20).filter_map(|natural| attack.hit(natural, self.foe.fresh.condition.strike_bonus(attack)));
            hits.map(|hit| 20 - hit.faces_against(defense)).sum::<i32>()
        });
        f64::from(without) / f64::from(with)
    }

    fn choices(&self, distance: Feet) -> Vec<Choice> {
        let attacks = &self.own.attacks;
        let mut ranked: Vec<((u8, bool), f64, usize)> = Vec::new();
        for (index, attack) in attacks.iter().enumerate().filter(|(_, attack)| attack.beyond < distance) {
            // A named shot is taken from where the fighter stands, if it can be.
            let is_needless_advance = self.own.follows_shot(attack) && !attack.reaches(distance);
            ranked.push(((self.own.straying(attack), is_needless_advance), self.cost(index, distance), index));
        }
        ranked.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));

        // Leave out what could never be reached: a choice behind one that needs no more ammunition.
        let mut choices: Vec<Choice> = Vec::new();
        for (_, _, index) in ranked {
            let Attack { weapon, shots, .. } = attacks[index];
            if !choices.iter().any(|earlier| earlier.weapon == weapon && earlier.shots <= shots) {
                choices.push(Choice { attack: index, weapon, shots });
                let weapon = &self.own.sheet.weapons[weapon];
                if weapon.payload.is_none() || weapon.clips.is_none() {
                    break;
                }
            }
        }
        choices
    }

    /// Whether a force field lengthens this fighter's life by more than casting it slows its attack.
    fn is_cast_worthwhile(&self) -> bool {
        let Some(field) = self.own.sheet.cast_field else { return false };
        let threat = self.foe_attack(self.battle.encounter.distance).or_else(|| self.foe_attack(Feet::MELEE_REACH));
        let Some((attack, _)) = threat else { return false };
        let life = |field: Points| {
            attacks_to_down(&self.battle.rules, self.foe, attack, self.own, Pools { field, ..self.own.fresh.pools })
        };
        let effort = self.efforts.iter().copied().fold(f64::INFINITY, f64::min);
        life(Points::from(field.mdc) * self.battle.rules.mdc_ratio) / life(0) > 1.0 + f64::from(field.actions) / effort
    }
}
