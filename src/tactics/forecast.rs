//! What one attack is likely to do to one kind of target, and so how many of its hits the target has left.

use crate::combat::{Affliction, Barrier, Points, Pools, Profile};
use crate::ids::EffectId;

const FIELD: usize = Barrier::Field as usize;
const ARMOR: usize = Barrier::Armor as usize;
const HELMET: usize = Barrier::Helmet as usize;
const BODY: usize = Barrier::Body as usize;

/// The blow that ends a barrier or a life wastes about this share of itself.
pub(super) const WASTED: f64 = 0.5;

#[derive(Clone, Debug, Default)]
pub(super) struct Forecast {
    /// The mean blows that one attack lands, and that it would land if it met no defense.
    pub lands: f64,
    pub lands_undefended: f64,
    /// The points above which the target's armor is in each of its states, fewest first.
    pub armor_states: Vec<Points>,
    /// Whether a blow does more than damage, in any stage.
    pub hinders: bool,
    /// Whether some of its hits go to a helmet.
    pub minds_helmet: bool,
    /// One for each state of the armor, from none at all. Then the same with a helmet, if it minds that.
    pub stages: Vec<Stage>,
    /// While a force field is up, if the target can have one.
    pub behind_field: Stage,
    /// For the field, the armor and the helmet: whether its last point stops a blow.
    pub last_point_stops: [bool; 3],
    /// The blows that each point of each pool takes, if they wear down one pool after another, as most do.
    pub blows_a_point: Option<[f64; 4]>,
}

/// What a blow that lands does on the mean, while the target's barriers are in some state.
#[derive(Clone, Debug, Default)]
pub(super) struct Stage {
    /// In the order of `Barrier::ALL`.
    pub losses: [f64; 4],
    pub actions_taken: f64,
    pub effects: Vec<LikelyEffect>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct LikelyEffect {
    pub effect: EffectId,
    pub chance: f64,
    pub rounds: f64,
}

impl Stage {
    pub fn hinders(&self) -> bool {
        self.actions_taken > 0.0 || !self.effects.is_empty()
    }
}

impl LikelyEffect {
    pub fn of(affliction: &Affliction, receiver: &Profile) -> Self {
        let chance = affliction.save.map_or(1.0, |save| save.chance_to_fail(&receiver.sheet));
        Self { effect: affliction.effect, chance, rounds: affliction.rounds.mean().max(0.0) }
    }
}

impl Forecast {
    fn armor_state(&self, armor: f64) -> usize {
        self.armor_states.iter().filter(|&&above| armor > above as f64).count()
    }

    fn stage_at(&self, left: &[f64; 4]) -> &Stage {
        if left[FIELD] > 0.0 {
            return &self.behind_field;
        }
        let has_helmet = self.minds_helmet && left[HELMET] > 0.0;
        &self.stages[self.armor_state(left[ARMOR]) + usize::from(has_helmet) * (self.armor_states.len() + 1)]
    }

    /// Only for an attack that can land.
    pub fn stage(&self, pools: &Pools) -> &Stage {
        self.stage_at(&points_left(pools))
    }

    /// How many blows must land to bring a target down from these pools; infinite if none would.
    #[inline]
    pub fn hits_left(&self, pools: &Pools) -> f64 {
        let Some(blows_a_point) = self.blows_a_point else { return self.hits_left_by_stages(pools) };
        let (mut hits, mut since_last_stop) = (0.0, 0.0);
        for (pool, left) in [(FIELD, pools.field), (ARMOR, pools.armor)] {
            if left > 0 {
                since_last_stop += left as f64 * blows_a_point[pool];
                if self.last_point_stops[pool] {
                    hits += whole_blows(std::mem::take(&mut since_last_stop));
                }
            }
        }
        hits + whole_blows(since_last_stop + pools.left(Barrier::Body) as f64 * blows_a_point[BODY])
    }

    /// Works out `hinders` and `blows_a_point` from its stages.
    pub fn summed_up(self) -> Self {
        let none = Stage::default();
        let stages =
            [(FIELD, &self.behind_field), (ARMOR, self.stages.get(1).unwrap_or(&none)), (BODY, &self.stages[0])];
        let wears_only =
            |&(pool, stage): &(usize, &Stage)| (0..4).all(|other| other == pool || stage.losses[other] == 0.0);
        let mut blows_a_point = [f64::INFINITY; 4];
        stages.iter().for_each(|&(pool, stage)| blows_a_point[pool] = 1.0 / stage.losses[pool]);
        let is_simple = self.stages.len() <= 2 && !self.minds_helmet && stages.iter().all(wears_only);
        let hinders = self.stages.iter().chain([&self.behind_field]).any(Stage::hinders);
        Self { hinders, blows_a_point: is_simple.then_some(blows_a_point), ..self }
    }

    /// Whether, for the actions that each takes, it lands as often as another and does as much in every stage.
    pub fn is_as_good_as(&self, actions: u8, other: &Self, other_actions: u8) -> bool {
        let (own_rate, other_rate) = (self.lands / f64::from(actions), other.lands / f64::from(other_actions));
        let does_as_much = |(own, other): (&Stage, &Stage)| {
            let mut losses = own.losses.iter().zip(other.losses);
            !other.hinders() && losses.all(|(own, other)| own * own_rate >= other * other_rate)
        };
        let stages = self.stages.iter().zip(&other.stages).chain([(&self.behind_field, &other.behind_field)]);
        own_rate >= other_rate && self.stages.len() == other.stages.len() && stages.into_iter().all(does_as_much)
    }

    fn hits_left_by_stages(&self, pools: &Pools) -> f64 {
        if self.lands == 0.0 {
            return f64::INFINITY;
        }
        let mut left = points_left(pools);
        let (mut hits, mut since_last_stop) = (0.0, 0.0);
        loop {
            let losses = &self.stage_at(&left).losses;
            let mut floors = [0.0; 4];
            floors[ARMOR] =
                self.armor_state(left[ARMOR]).checked_sub(1).map_or(0, |state| self.armor_states[state]) as f64;

            // Go on to where the first of the pools runs out, or the armor changes state.
            let (mut first, mut blows) = (BODY, f64::INFINITY);
            for pool in (0..4).filter(|&pool| losses[pool] > 0.0) {
                let needed = (left[pool] - floors[pool]) / losses[pool];
                if needed < blows {
                    (first, blows) = (pool, needed);
                }
            }
            since_last_stop += blows;
            if first == BODY {
                return hits + whole_blows(since_last_stop);
            }
            left = std::array::from_fn(|pool| (left[pool] - blows * losses[pool]).max(floors[pool]));
            left[first] = floors[first];
            if left[first] == 0.0 && self.last_point_stops[first] {
                hits += whole_blows(std::mem::take(&mut since_last_stop));
            }
        }
    }

    /// Whether it could bring the target down, or do anything else to it.
    pub fn harms(&self, pools: &Pools) -> bool {
        self.lands > 0.0 && (self.stage(pools).hinders() || self.hits_left(pools).is_finite())
    }
}

fn points_left(pools: &Pools) -> [f64; 4] {
    Barrier::ALL.map(|barrier| pools.left(barrier) as f64)
}

/// The mean number of blows that it takes to do some mean blows' worth of damage.
fn whole_blows(worth: f64) -> f64 {
    (worth + WASTED).max(1.0)
}
