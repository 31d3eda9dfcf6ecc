//! What each fast path can play.
//!
//! Every pattern here is exhaustive, with no `..` and no catch-all arm. So a new setting, field or choice
//! does not compile until somebody decides: `limit` the cell to an engine that plays it, or name it with
//! `_` because the fast paths get it from the rules core. When in doubt, limit it to `Path::Plain`.

use super::Cell;
use crate::combat::{
    Armor, Attack, Body, Care, Defend, Encounter, Energy, Event, Fighter, Observer, Orders, PowerUse, Side, Tactics,
    Targeting, Weapon, When,
};
use crate::ids::{ProfileId, SideId};
use crate::notation::{Feet, Unit};
use crate::rules::{InitiativeRolls, Rules, Shot};
use crate::tactics::Playbook;

/// The engines, slowest first. Each can play all that the next can.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Path {
    Plain,
    Tabled,
    #[default]
    Lanes,
}

/// The fastest engine for a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Route {
    pub path: Path,
    /// Why no faster one can play it, worded to follow "because".
    pub reason: &'static str,
}

impl Route {
    pub(super) fn of(cell: &Cell) -> Self {
        let mut route = Self::default();
        route.limit(Path::Tabled, cell.battles.len() > 1, "it is a day of fights");
        for playbook in &cell.playbooks {
            let battle = &playbook.battle;
            route.limit(Path::Tabled, battle.members.len() > 2, "it is not one against one");
            route.consider_rules(&battle.rules);
            route.consider_encounter(&battle.encounter);
            if route.path == Path::Lanes {
                let [first, second] = SideId::BOTH.map(|side| battle.profile_id(battle.sides[side].first()));
                route.consider_plans(playbook, first, second);
                route.consider_plans(playbook, second, first);
            }
        }
        route
    }

    /// If `applies`, nothing faster than `fastest` may play the cell.
    pub(super) fn limit(&mut self, fastest: Path, applies: bool, reason: &'static str) {
        if applies && fastest < self.path {
            *self = Self { path: fastest, reason };
        }
    }

    fn consider_rules(&mut self, rules: &Rules) {
        let Rules {
            // The core looks these up in each `Attack`.
            melee_target: _,
            ranged_target: _,
            called_target: _,
            shots: _,
            burst_multipliers: _,
            long_range_burst: _,
            gunnery: _,
            gunnery_skills: _,
            d10_zero: _,
            // The core answers each face of the d20 for the tables.
            borrow_dodges: _,
            gunfire_dodge: _,
            // The core gives each barrier's loss for the tables; see `losses`.
            mdc_ratio: _,
            sdc_vs_mdc: _,
            last_point_stops_blow: _,
            armor_wear: _,
            armor_rating: _,
            armor_states: _,
            penetration_roll: _,
            // The core lands any blow that can wound or injure, and plays the injured.
            injuries: _,
            bleeding: _,
            minor_injury_threshold: _,
            major_injury_threshold: _,
            major_injury_chance: _,
            injury_tables: _,
            pain_penalty: _,
            // The core runs each patient's clock.
            coma_rolls: _,
            care_chances: _,
            coma_bonuses: _,
            healing: _,
            // Only surprise and rests use these, and the core plays both.
            check_bonuses: _,
            eclip_recharge: _,
            ppe_an_hour: _,
            isp_an_hour: _,
            // Only the plain engine plays cover.
            cover_grades: _,
            initiative_rolls,
            formulas,
        } = rules;
        self.limit(Path::Plain, formulas.act_in_fights(), "its rules have hooks or triggers");
        match initiative_rolls {
            InitiativeRolls::EachRound => {}
            InitiativeRolls::Once => self.limit(Path::Tabled, true, "initiative is rolled only once"),
        }
    }

    fn consider_encounter(&mut self, encounter: &Encounter) {
        let Encounter { name: _, rest: _, distance: _, max_rounds: _, conditions: _, hazards, sides } = encounter;
        self.limit(Path::Tabled, !hazards.is_empty(), "it has a hazard");
        for side in sides.iter() {
            // The core plays rests, and the pursuit of anyone who flees.
            let Side {
                name: _,
                fighters,
                care,
                surprise,
                spacing: _,
                retreat_at,
                retreat_after,
                pursues: _,
                chargers: _,
                repairs: _,
                changes: _,
            } = side;
            let Care { first_aid: _, level: _, after: _, chance: _, abandoned_if_beaten: _ } = care;
            self.limit(Path::Tabled, surprise.is_some(), "a side may have surprise");
            self.limit(Path::Tabled, retreat_at.is_some() || retreat_after.is_some(), "a side may retreat");
            for (fighter, _) in fighters.iter().filter(|(_, names)| !names.is_empty()) {
                self.consider_fighter(fighter);
            }
        }
    }

    fn consider_fighter(&mut self, fighter: &Fighter) {
        let Fighter {
            // The core deals actions, moves fighters, and works out strikes and defenses.
            attacks: _,
            initiative: _,
            strike: _,
            ranged_strike: _,
            parry: _,
            dodge: _,
            auto_dodge: _,
            gunfire_dodge: _,
            roll_with_impact: _,
            is_trained: _,
            critical: _,
            damage_bonus: _,
            pe: _,
            pp: _,
            ps: _,
            spd: _,
            gunnery: _,
            force_field: _,
            // Only formulas read these.
            tags: _,
            // The core plays first aid, rests and horror.
            first_aid: _,
            is_operator: _,
            horror_save: _,
            // Only powers and weapons' costs and effects use these.
            energy: _,
            saves: _,
            // With no height to close, it advances as anyone does.
            flies: _,
            resists,
            armor_resists,
            natural_rating,
            cover,
            evasion,
            aboard,
            altitude,
            powers,
            body,
            armor,
            cast_field,
            horror_factor,
            arrives,
            weapons,
            tactics,
        } = fighter;
        self.limit(Path::Plain, !resists.is_empty() || !armor_resists.is_empty(), "a fighter has resistances");
        self.limit(Path::Plain, natural_rating.is_some(), "a fighter has a natural armor rating");
        self.limit(Path::Plain, cover.is_some() || *evasion != 0, "a fighter has cover or evasion");
        self.limit(Path::Plain, aboard.is_some(), "a fighter rides in another");
        self.limit(Path::Plain, *altitude > Feet(0), "a fighter is off the ground");
        self.limit(Path::Plain, !powers.is_empty(), "a fighter has powers");

        let Body { unit, hp, sdc, hp_left: _, sdc_left: _, hp_change: _, sdc_change: _, regenerates } = body;
        self.limit(Path::Tabled, *unit == Unit::Sdc && regenerates.is_some(), "a fighter regenerates Hit Points");
        let (None | Some(Armor { unit: _, points: _, left: _, rating: _, head: _ })) = armor;
        self.limit(Path::Tabled, hp.as_fixed().is_none() || sdc.as_fixed().is_none(), "a fighter's points are rolled");
        self.limit(Path::Tabled, cast_field.is_some(), "a fighter may cast a force field");
        self.limit(Path::Tabled, horror_factor.is_some(), "a fighter has a Horror Factor");
        self.limit(Path::Tabled, *arrives > 1, "a fighter arrives late");

        for weapon in weapons {
            // All but the last two reach the fast paths as an `Attack`, or as ammunition that the core keeps.
            let Weapon {
                name: _,
                tags: _,
                damage: _,
                pulse: _,
                burst: _,
                range: _,
                payload: _,
                loaded: _,
                clips: _,
                is_eclip: _,
                strike: _,
                is_automatic: _,
                mount: _,
                linked: _,
                critical: _,
                wound: _,
                weight: _,
                d8_for_d10: _,
                blast: _,
                volley: _,
                is_blunt: _,
                is_paired: _,
                actions: _,
                is_mounted: _,
                cost,
                affliction,
            } = weapon;
            self.limit(Path::Plain, *cost != Energy::NONE || affliction.is_some(), "a weapon has a cost or an effect");
        }

        // What `defend` and `roll_with_impact` come to is in `consider_plans`.
        // The core plays every advance of a group, and so `turns_to_nearer`.
        let Tactics {
            orders,
            defend,
            target,
            turns_to_nearer: _,
            flee_below,
            roll_with_impact: _,
            cast: _,
            powers,
            when,
        } = tactics;
        let Orders { weapon: _, shot: _, actions: _ } = orders;
        let (PowerUse::Auto | PowerUse::Never) = powers;
        self.limit(Path::Plain, !when.is_empty(), "a fighter has conditional tactics");
        let (Defend::Auto | Defend::None | Defend::Free | Defend::Always | Defend::Simultaneous) = defend;
        let (Targeting::Spread
        | Targeting::Focus
        | Targeting::Weakest
        | Targeting::Nearest
        | Targeting::Stay
        | Targeting::Deadliest) = target;
        self.limit(Path::Tabled, *flee_below > 0, "a fighter may flee");
    }

    /// In a duel, what one fighter's tactics may do to the other, and the other's about it.
    fn consider_plans(&mut self, playbook: &Playbook, attacker: ProfileId, target: ProfileId) {
        let tactics = &playbook.battle.profiles[target].sheet.tactics;
        let plans = if playbook.plans_defense(target) { playbook.defense_plans(target, attacker).steps() } else { &[] };
        let always_strikes_back =
            tactics.defend == Defend::Simultaneous && playbook.counterblow(target, attacker, |_| true).is_some();
        let strikes_back = always_strikes_back || plans.iter().any(|(_, plan)| plan.strikes_back.is_some());
        self.limit(Path::Tabled, strikes_back, "a fighter makes simultaneous attacks");
        let may_roll = match tactics.roll_with_impact {
            When::Always => true,
            When::Auto => plans.iter().any(|(_, plan)| plan.impact_price() <= 20),
            When::Never => false,
        };
        for attack in playbook.planned_attacks(attacker, target) {
            let Extras { second_weapon, impact, splash: _, more_rolls: _ } = Extras::of(attack);
            self.limit(Path::Tabled, second_weapon, "a fighter uses paired weapons");
            self.limit(Path::Tabled, impact && may_roll, "a fighter may roll with an impact");
        }
    }
}

/// What an attack needs beyond one strike roll, one defense and one blow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Extras {
    second_weapon: bool,
    impact: bool,
    splash: bool,
    more_rolls: bool,
}

impl Extras {
    pub(super) const NONE: Self = Self { second_weapon: false, impact: false, splash: false, more_rolls: false };

    pub(super) fn of(attack: &Attack) -> Self {
        let Attack {
            shot,
            rolls,
            blast,
            is_blunt,
            // The core spends the actions and the ammunition, and advances into reach.
            weapon: _,
            beyond: _,
            up_to: _,
            actions: _,
            shots: _,
            weight: _,
            // The core answers each face of the d20, and each total of the dice, for the tables.
            is_ranged: _,
            bonus: _,
            modifier: _,
            needs: _,
            called_needs: _,
            critical: _,
            natural_20_multiplier: _,
            dodge_penalty: _,
            can_be_dodged: _,
            totals: _,
            unit: _,
            burst_multiplier: _,
            damage_percent: _,
            // The core lands any blow that can wound.
            wound: _,
            // Only the plain engine plays what reads these.
            tags: _,
            resisted_as: _,
            pierces_as: _,
            cost: _,
            is_mounted: _,
            affliction: _,
        } = attack;
        let second_weapon = match shot {
            Shot::Paired => true,
            Shot::Single | Shot::Aimed | Shot::Called | Shot::Pulse | Shot::Volley => false,
            Shot::Burst | Shot::ShortBurst | Shot::LongBurst | Shot::FullBurst => false,
            Shot::Strike | Shot::Power => false,
        };
        Self { second_weapon, impact: *is_blunt || blast.is_some(), splash: blast.is_some(), more_rolls: *rolls > 1 }
    }
}

/// As `Silent`, for the fast paths: `consider_rules` leaves every fight that has hooks or triggers to the plain engine.
pub(super) struct WithoutFormulas;

impl Observer for WithoutFormulas {
    fn see(&mut self, _: Event) {}

    fn expects_formulas(&self) -> bool {
        false
    }
}
