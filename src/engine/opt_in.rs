//! What the lanes can play.
//!
//! Every pattern here is exhaustive, with no `..` and no catch-all arm. So a new setting, field or choice
//! does not compile until somebody decides: keep the cell from a path that cannot play it, or name it with
//! `_` because the lanes get it from the rules core. When in doubt, use `plain_if`.

use super::Cell;
use super::lanes::Ladder;
use crate::combat::{
    Armor, Attack, Barrier, Body, Care, Defend, Encounter, Energy, Fighter, Orders, PowerUse, Profile, Side, Tactics,
    Targeting, Weapon, When,
};
use crate::formula::{Formula, Stat, TagSet, Term};
use crate::ids::SideId;
use crate::notation::{Feet, Unit};
use crate::rules::{Formulas, Hook, InitiativeRolls, Rules, Shot, TriggerEvent};

/// The ways to play a cell, slowest first. Each can play all that the next can.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Path {
    Plain,
    /// The lanes, a turn at a time.
    Groups,
    /// The lanes, from strike to strike along a duel's graph.
    #[default]
    Duels,
}

/// The fastest path for a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Route {
    pub path: Path,
    /// Why the lanes cannot play it, worded to follow "because".
    pub reason: &'static str,
}

impl Route {
    pub(super) fn of(cell: &Cell) -> Self {
        let mut route = Self::default();
        route.no_graph_if(cell.battles.len() > 1);
        for playbook in &cell.playbooks {
            let battle = &playbook.battle;
            route.no_graph_if(battle.members.len() > 2);
            route.consider_rules(&battle.rules);
            route.consider_encounter(&battle.encounter);
            for profile in &battle.profiles {
                route.consider_size(&battle.rules, profile);
            }
            if route.path == Path::Duels {
                let [first, second] = SideId::BOTH.map(|side| battle.profile_id(battle.sides[side].first()));
                let attacks = playbook.planned_attacks(first, second).chain(playbook.planned_attacks(second, first));
                attacks.for_each(|attack| route.consider_attack(attack));
            }
        }
        route
    }

    /// If `applies`, only the plain engine may play the cell.
    pub(super) fn plain_if(&mut self, applies: bool, reason: &'static str) {
        if applies && self.path != Path::Plain {
            *self = Self { path: Path::Plain, reason };
        }
    }

    /// If `applies`, the cell has turns that a duel's graph does not hold.
    fn no_graph_if(&mut self, applies: bool) {
        if applies {
            self.path = self.path.min(Path::Groups);
        }
    }

    fn consider_size(&mut self, rules: &Rules, profile: &Profile) {
        let has_ladders = Barrier::ALL.iter().all(|&barrier| Ladder::of(rules, &profile.protection, barrier).is_some());
        self.plain_if(!has_ladders, "its armor has too many states");
        self.plain_if(profile.kinds_of_attack().len() > u64::BITS as usize, "a fighter has too many kinds of attack");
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
            // The core gives each barrier's loss for the tables; see `lanes::lines`.
            mdc_ratio: _,
            sdc_vs_mdc: _,
            last_point_stops_blow: _,
            armor_wear: _,
            armor_rating: _,
            armor_states: _,
            penetration_roll: _,
            // The core finishes any blow that can wound or injure, and an injury is part of a fighter's form.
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
            // The core looks these up in each `Shelter`.
            cover_grades: _,
            initiative_rolls,
            formulas,
        } = rules;
        self.consider_formulas(formulas);
        match initiative_rolls {
            InitiativeRolls::EachRound => {}
            InitiativeRolls::Once => self.no_graph_if(true),
        }
    }

    /// The core plays a round's triggers and the hook `initiative`, and any strike at which a formula rolls dice.
    fn consider_formulas(&mut self, formulas: &Formulas) {
        for trigger in &formulas.triggers {
            match trigger.event {
                TriggerEvent::Strike => self.plain_if(true, "its rules have a trigger on strikes"),
                TriggerEvent::Round => self.no_graph_if(true),
            }
        }
        self.no_graph_if(!formulas.of(Hook::Initiative).is_empty() || formulas.armored != TagSet::default());
        let at_strikes = Hook::ALL.iter().filter(|&&hook| hook != Hook::Initiative).flat_map(|&hook| formulas.of(hook));
        for step in at_strikes {
            self.plain_if(!can_be_tabled(&step.formula), "a formula reads a figure that changes from turn to turn");
        }
    }

    fn consider_encounter(&mut self, encounter: &Encounter) {
        let Encounter { name: _, rest: _, distance: _, max_rounds: _, conditions: _, hazards, sides } = encounter;
        self.no_graph_if(!hazards.is_empty());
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
            self.no_graph_if(surprise.is_some());
            self.no_graph_if(retreat_at.is_some() || retreat_after.is_some());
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
            // The core answers each face of the d20, and each total of the dice, for the tables.
            resists: _,
            armor_resists: _,
            natural_rating: _,
            evasion: _,
            cover,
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
        self.no_graph_if(cover.is_some() || aboard.is_some() || *altitude > Feet(0) || !powers.is_empty());

        let Body { unit, hp, sdc, hp_left: _, sdc_left: _, hp_change: _, sdc_change: _, regenerates } = body;
        self.no_graph_if(*unit == Unit::Sdc && regenerates.is_some());
        let (None | Some(Armor { unit: _, points: _, left: _, rating: _, head: _ })) = armor;
        self.no_graph_if(hp.as_fixed().is_none() || sdc.as_fixed().is_none());
        self.no_graph_if(cast_field.is_some());
        self.no_graph_if(horror_factor.is_some());
        self.no_graph_if(*arrives > 1);

        for weapon in weapons {
            // All but the cost reach the lanes as an `Attack`, or as ammunition that the core keeps.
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
                affliction: _,
            } = weapon;
            self.no_graph_if(*cost != Energy::NONE);
        }

        // The core plays any advance in which `turns_to_nearer` could matter.
        let Tactics { orders, defend, target, turns_to_nearer: _, flee_below, roll_with_impact, cast: _, powers, when } =
            tactics;
        let Orders { weapon: _, shot: _, actions: _ } = orders;
        let (PowerUse::Auto | PowerUse::Never) = powers;
        let (When::Auto | When::Always | When::Never) = roll_with_impact;
        self.no_graph_if(!when.is_empty());
        let (Defend::Auto | Defend::None | Defend::Free | Defend::Always | Defend::Simultaneous) = defend;
        let (Targeting::Spread
        | Targeting::Focus
        | Targeting::Weakest
        | Targeting::Nearest
        | Targeting::Stay
        | Targeting::Deadliest) = target;
        self.no_graph_if(*flee_below > 0);
    }

    fn consider_attack(&mut self, attack: &Attack) {
        let Attack {
            shot,
            // The core says when an attack is made, or else it plays the turn; see `lanes::group::plans`.
            weapon: _,
            beyond: _,
            up_to: _,
            actions: _,
            shots: _,
            rolls: _,
            weight: _,
            cost: _,
            is_mounted: _,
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
            tags: _,
            resisted_as: _,
            pierces_as: _,
            // The core plays any hit in which these come into play; see `lanes::lines`.
            wound: _,
            blast: _,
            is_blunt: _,
            affliction: _,
        } = attack;
        self.no_graph_if(match shot {
            Shot::Paired => true,
            Shot::Single | Shot::Aimed | Shot::Called | Shot::Pulse | Shot::Volley => false,
            Shot::Burst | Shot::ShortBurst | Shot::LongBurst | Shot::FullBurst => false,
            Shot::Strike | Shot::Power => false,
        });
    }
}

/// Whether all that it reads is fixed by two fighters' forms, their distance, an armor state and the dice.
fn can_be_tabled(formula: &Formula) -> bool {
    let is_tabled = |term: &Term| match term {
        Term::Round | Term::Allies | Term::Foes | Term::LayerLeft => false,
        Term::Value | Term::Distance | Term::WeaponRange | Term::WeaponWeight | Term::LayerMax => true,
        Term::Natural | Term::Total | Term::Critical | Term::Base | Term::Penetrated | Term::Margin => true,
        Term::Normal | Term::Rolled | Term::Most | Term::Reroll | Term::Loss | Term::Excess => true,
        // Only triggers read these.
        Term::Hit | Term::Landed | Term::Dealt | Term::ToBody | Term::Roll => false,
    };
    let is_in_form = |stat: &Stat| match stat {
        Stat::MaxHp | Stat::MaxArmor | Stat::Attacks | Stat::Pe | Stat::Pp | Stat::Ps | Stat::Spd => true,
        Stat::Hp | Stat::Sdc | Stat::Armor | Stat::Field | Stat::HpPct | Stat::ArmorPct | Stat::TotalPct => false,
        Stat::Ppe | Stat::Isp | Stat::Actions => false,
    };
    formula.reads.terms.iter().all(is_tabled) && formula.reads.stats.iter().all(is_in_form)
}
