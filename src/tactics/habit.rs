//! Fixed choices that are worth playing against the plans' own: a pilot's candidates.

use super::Playbook;
use super::estimate::HOPELESS;
use crate::combat::{Attack, Defend, Fighter, Orders, PowerUse, Profile, When};
use crate::ids::{ProfileId, WeaponId};

/// Besides each weapon's best attack, this many of the best of all are tried, and as many of those in reach.
const MOST_PROMISING: usize = 3;
const MOST_WEAPONS: usize = 4;

/// Choices that take the place of `auto`. `None` leaves one to the plans.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Habit {
    pub orders: Option<Orders>,
    pub defend: Option<Defend>,
    pub roll_with_impact: Option<When>,
    pub cast: Option<When>,
    pub powers: Option<PowerUse>,
}

impl Habit {
    /// What a sheet names stays as it is.
    pub fn adopt(self, sheet: &mut Fighter) {
        fn replace<T: PartialEq>(own: &mut T, auto: T, habit: Option<T>) {
            if let Some(habit) = habit.filter(|_| *own == auto) {
                *own = habit;
            }
        }
        let defend = self.defend.filter(|&defend| defend != Defend::Simultaneous || sheet.has_melee_weapon());
        let tactics = &mut sheet.tactics;
        if let Some(Orders { weapon, shot, actions }) = self.orders {
            replace(&mut tactics.orders.weapon, None, Some(weapon));
            replace(&mut tactics.orders.shot, None, Some(shot));
            // A sheet's actions are only the most to spend.
            tactics.orders.actions = actions.into_iter().chain(tactics.orders.actions).min();
        }
        replace(&mut tactics.defend, Defend::Auto, defend);
        replace(&mut tactics.roll_with_impact, When::Auto, self.roll_with_impact);
        replace(&mut tactics.cast, When::Auto, self.cast);
        replace(&mut tactics.powers, PowerUse::Auto, self.powers);
    }
}

/// Orders to make one attack, as far as a sheet leaves that open; `None` if it names another.
fn orders_for(attack: &Attack, named: Orders) -> Option<Orders> {
    let agrees = named.weapon.is_none_or(|weapon| weapon == attack.weapon)
        && named.shot.is_none_or(|shot| shot == attack.shot)
        && named.actions.is_none_or(|most| attack.actions <= most);
    // A named shot settles its own actions.
    let actions = named.shot.is_none().then_some(attack.actions);
    agrees.then_some(Orders { weapon: Some(attack.weapon), shot: Some(attack.shot), actions })
}

impl Playbook {
    fn foes(&self, own: ProfileId) -> impl Iterator<Item = &Profile> {
        self.battle.profiles_of(self.battle.profiles[own].side.other()).map(|foe| &*self.battle.profiles[foe])
    }

    /// A profile's open attacks, each with its orders, the most promising first.
    fn open_attacks(&self, own: ProfileId) -> Vec<(&Attack, Orders)> {
        let battle = &*self.battle;
        let profile = &battle.profiles[own];
        let named = profile.sheet.tactics.orders;
        if named.weapon.is_some() && named.shot.is_some() {
            return Vec::new();
        }
        let mut ranked: Vec<(f64, &Attack, Orders)> = Vec::new();
        for (id, attack) in profile.attacks.iter_enumerated().filter(|(_, attack)| attack.beyond < battle.farthest) {
            let efforts = battle.profiles_of(profile.side.other()).map(|foe| self.efforts(own, foe)[id]);
            let effort = efforts.fold(f64::INFINITY, f64::min);
            let is_of_use = effort < HOPELESS || attack.affliction.is_some() || battle.rules.formulas.act_in_fights();
            ranked.extend(orders_for(attack, named).filter(|_| is_of_use).map(|orders| (effort, attack, orders)));
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked.into_iter().map(|(_, attack, orders)| (attack, orders)).collect()
    }

    /// The best attack that a profile can make without leaving its place, and each weapon's best.
    pub fn plain_orders(&self, own: ProfileId) -> Vec<Orders> {
        let attacks = self.open_attacks(own);
        let in_reach = attacks.iter().find(|(attack, _)| attack.reaches(self.battle.farthest));
        let of_weapon = |weapon: WeaponId| attacks.iter().find(|(attack, _)| attack.weapon == weapon);
        let weapons = distinct(attacks.iter().map(|(attack, _)| attack.weapon), MOST_WEAPONS);
        let picked = in_reach.into_iter().chain(weapons.into_iter().filter_map(of_weapon));
        distinct(picked.map(|(_, orders)| *orders), usize::MAX)
    }

    /// Those of `plain_orders`, and the runners-up.
    pub fn promising_orders(&self, own: ProfileId) -> Vec<Orders> {
        let attacks = self.open_attacks(own);
        let best = |is_wanted: &dyn Fn(&Attack) -> bool, most: usize| {
            distinct(attacks.iter().filter(|(attack, _)| is_wanted(attack)).map(|(_, orders)| *orders), most)
        };
        let lists = [
            self.plain_orders(own),
            best(&|_| true, MOST_PROMISING),
            best(&|attack| attack.reaches(self.battle.farthest), MOST_PROMISING),
            // The estimate undervalues getting a blow in first.
            best(&|attack| attack.actions == 1, 1),
        ];
        distinct(lists.into_iter().flatten(), usize::MAX)
    }

    /// The fixed defenses that a profile could have in place of `auto`.
    pub fn open_defenses(&self, own: ProfileId) -> Vec<Defend> {
        let profile = &self.battle.profiles[own];
        if profile.sheet.tactics.defend != Defend::Auto {
            return Vec::new();
        }
        let has_melee = |profile: &Profile| profile.sheet.has_melee_weapon();
        let may_strike_back = has_melee(profile) && self.foes(own).any(has_melee);
        [Defend::Free, Defend::Always].into_iter().chain(may_strike_back.then_some(Defend::Simultaneous)).collect()
    }

    /// A habit for each other way to settle a force field, powers and rolling with impacts.
    pub fn open_options(&self, own: ProfileId) -> Vec<Habit> {
        let sheet = &self.battle.profiles[own].sheet;
        let (tactics, plans) = (&sheet.tactics, Habit::default());
        let mut habits: Vec<Habit> = Vec::new();
        if sheet.cast_field.is_some() && tactics.cast == When::Auto {
            habits.extend([When::Always, When::Never].map(|cast| Habit { cast: Some(cast), ..plans }));
        }
        if !sheet.powers.is_empty() && tactics.powers == PowerUse::Auto {
            habits.push(Habit { powers: Some(PowerUse::Never), ..plans });
        }
        let meets_impacts = self.foes(own).any(|foe| foe.attacks.iter().any(Attack::has_impact));
        if meets_impacts && tactics.defend == Defend::Auto && tactics.roll_with_impact == When::Auto {
            habits.push(Habit { roll_with_impact: Some(When::Always), ..plans });
        }
        habits
    }
}

/// The first few that differ, in their order.
fn distinct<T: PartialEq>(items: impl Iterator<Item = T>, most: usize) -> Vec<T> {
    let mut kept: Vec<T> = Vec::new();
    for item in items {
        if kept.len() < most && !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}
