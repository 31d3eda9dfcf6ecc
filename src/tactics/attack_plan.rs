//! What to do with an action: which attack to make, or to advance toward making.

use typed_index_collections::TiSlice;

use super::by_distance::ByDistance;
use super::costs::{Candidate, Costs, Stance};
use super::estimate::HOPELESS;
use super::named::Straying;
use super::prospect::Prospect;
use super::{Playbook, Thoroughness};
use crate::combat::{Attack, Battle, Combatant, Defend, Points, Pools, Profile};
use crate::ids::{AttackId, ProfileId};
use crate::notation::Feet;
use crate::rules::Shot;

/// One profile's plan against another.
#[derive(Clone, Debug)]
pub struct AttackPlan {
    /// Best first. The first that has the ammunition is made, or advanced toward if it is out of reach.
    pub attacks: ByDistance<Vec<AttackId>>,
    pub is_cast_worthwhile: bool,
    /// For a fighter whose orders or means are not those that `attacks` was made for.
    pub(super) costs: Costs,
}

/// One of the two fighters, with what is known of its attacks on the other.
struct Opponent<'b> {
    profile: &'b Profile,
    efforts: &'b TiSlice<AttackId, f64>,
    straying: &'b TiSlice<AttackId, Straying>,
}

struct Planner<'b> {
    battle: &'b Battle,
    own: Opponent<'b>,
    foe: Opponent<'b>,
    thoroughness: Thoroughness,
}

impl AttackPlan {
    pub(super) fn new(playbook: &Playbook, own: ProfileId, foe: ProfileId) -> Self {
        let battle = &*playbook.battle;
        let opponent = |own: ProfileId, foe: ProfileId| Opponent {
            profile: &battle.profiles[own],
            efforts: playbook.efforts(own, foe),
            straying: &playbook.straying[own],
        };
        let planner =
            Planner { battle, own: opponent(own, foe), foe: opponent(foe, own), thoroughness: playbook.thoroughness };
        let costs = planner.costs();
        Self {
            attacks: ByDistance::new(planner.edges(), battle.farthest, |distance| planner.ranked(&costs, distance)),
            is_cast_worthwhile: planner.is_cast_worthwhile(),
            costs,
        }
    }
}

impl Opponent<'_> {
    /// Its best attack at a distance, with its effort.
    fn best_attack(&self, distance: Feet) -> Option<(&Attack, f64)> {
        let Self { profile, efforts, straying } = *self;
        let least_straying = straying.iter().min()?;
        let is_usable = |&attack: &AttackId| {
            profile.attacks[attack].reaches(distance)
                && efforts[attack] < HOPELESS
                && straying[attack] == *least_straying
        };
        let best = profile.attacks.keys().filter(is_usable).min_by(|&a, &b| efforts[a].total_cmp(&efforts[b]))?;
        Some((&profile.attacks[best], efforts[best]))
    }
}

impl<'b> Planner<'b> {
    fn costs(&self) -> Costs {
        let Self { own, foe, .. } = self;
        let edges = foe.profile.attacks.iter().flat_map(|attack| [attack.beyond, attack.up_to]);
        let threat_at = |distance: Feet| foe.best_attack(distance).map_or(0.0, |(_, effort)| 1.0 / effort);
        let threat = ByDistance::new(edges, self.battle.farthest, threat_at);
        let reaches = foe.profile.attacks.iter().map(|attack| attack.up_to);
        let efforts = own.profile.attacks.iter().zip(own.efforts);
        Costs {
            efforts: efforts.map(|(attack, effort)| effort * self.correction(attack)).collect(),
            stride: own.profile.fresh.condition.stride(),
            nearest_threat: reaches.filter(|&reach| *threat.at(reach) > 0.0).min(),
            threat,
        }
    }

    /// The distances at which the best attack may change.
    fn edges(&self) -> impl Iterator<Item = Feet> {
        // Whether closing in pays can change with each stride toward a band's edge.
        let (strides, foes): (&[i32], &[Attack]) = match self.thoroughness {
            Thoroughness::Full => (&[0, 1, 2, 3, 4, 6, 8, 12, 16], &self.foe.profile.attacks.raw),
            Thoroughness::Rough => (&[0], &[]),
        };
        let stride = self.own.profile.fresh.condition.stride();
        let approach =
            move |attack: &'b Attack| strides.iter().map(move |strides| Feet(attack.up_to.0 + strides * stride));
        let own = &self.own.profile.attacks;
        let bands = own.iter().map(|attack| attack.beyond).chain(foes.iter().map(|attack| attack.up_to));
        own.iter().flat_map(approach).chain(bands)
    }

    /// A factor for what the estimate of an attack's effort leaves out.
    fn correction(&self, attack: &Attack) -> f64 {
        let foe_picks_dodges = self.foe.profile.sheet.tactics.defend == Defend::Auto;
        match attack.shot {
            // A gain within the estimate's own error is not worth a slower blow.
            Shot::Power => 1.05,
            Shot::Paired => self.price_of_no_parry(),
            // Higher totals give such a foe fewer hits that are worth a dodge.
            _ if foe_picks_dodges => 1.0 - 0.003 * f64::from(attack.modifier.clamp(-20, 20)),
            _ => 1.0,
        }
    }

    /// How many times as often the foe's melee hits land on one who has given up its parry.
    fn price_of_no_parry(&self) -> f64 {
        let own = self.own.profile;
        let distance = Feet::MELEE_REACH;
        let Some((attack, _)) = self.foe.best_attack(distance).filter(|_| own.sheet.tactics.defend != Defend::None)
        else {
            return 1.0;
        };
        let prospect = Prospect { battle: self.battle, attacker: self.foe.profile, attack, target: own };
        let landing = |state: &Combatant| -> f64 {
            let hits = prospect.hits(distance, state).into_iter();
            hits.map(|(foreseen, share)| share * f64::from(20 - foreseen.hit.faces_against(foreseen.free))).sum()
        };
        // Under some formulas, nothing lands either way.
        let price = landing(&Combatant { has_given_up_parry: true, ..own.fresh }) / landing(&own.fresh);
        if price.is_finite() { price } else { 1.0 }
    }

    fn ranked(&self, costs: &Costs, distance: Feet) -> Vec<AttackId> {
        let profile = self.own.profile;
        let stance = Stance { orders: profile.sheet.tactics.orders, distance, would_advance: true };
        let mut candidates: Vec<Candidate> = costs.candidates(profile, stance).collect();
        candidates.sort_by(Candidate::rank);

        // Leave out what could never be reached: an attack behind one that needs no more ammunition.
        let mut ranked: Vec<AttackId> = Vec::new();
        for Candidate { id, .. } in candidates {
            let attack = &profile.attacks[id];
            let mut earlier = ranked.iter().map(|&earlier| &profile.attacks[earlier]);
            if earlier.any(|earlier| earlier.weapon == attack.weapon && earlier.shots <= attack.shots) {
                continue;
            }
            ranked.push(id);
            let weapon = &profile.sheet.weapons[attack.weapon];
            if weapon.payload.is_none() || weapon.clips.is_none() {
                break;
            }
        }
        ranked
    }

    /// Whether a force field lengthens this fighter's life by more than casting it slows its attack.
    fn is_cast_worthwhile(&self) -> bool {
        let rules = &*self.battle.rules;
        let own = self.own.profile;
        let Some(field) = own.sheet.cast_field else { return false };
        let threat = self.foe.best_attack(self.battle.farthest).or_else(|| self.foe.best_attack(Feet::MELEE_REACH));
        let Some((attack, _)) = threat else { return false };
        let prospect = Prospect { battle: self.battle, attacker: self.foe.profile, attack, target: own };
        let life = |field: Points| self.thoroughness.attacks_to_down(prospect, Pools { field, ..own.fresh.pools });
        let effort = self.own.efforts.iter().copied().fold(f64::INFINITY, f64::min);
        life(Points::from(field.mdc) * rules.mdc_ratio) / life(0) > 1.0 + f64::from(field.actions) / effort
    }
}
