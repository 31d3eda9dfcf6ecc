//! A round's turns: looked up while a table holds, and otherwise played by the core.

use typed_index_collections::TiVec;

use super::lookups::{Constants, Halt, Latest, Lookups, can_be_tabled};
use super::strength::Strength;
use super::strike_table::{StrikeTable, StrikeTables};
use crate::combat::{Blow, Fight, Silent, Strike, TurnOrder};
use crate::dice::{Streams, StrikeWords};
use crate::engine::Watch;
use crate::engine::opt_in::WithoutFormulas;
use crate::ids::{BySide, FighterId};
use crate::input::Result;
use crate::tactics::{Playbook, is_to_flee};

pub struct Turns<'c> {
    playbook: &'c Playbook,
    constants: TiVec<FighterId, Constants>,
    tables: StrikeTables,
    /// By fighter and then the foe's profile, since the last table is nearly always the next too.
    latest: Vec<Latest>,
    /// Of each side's standing fighters, the least.
    weakest: BySide<Strength>,
}

impl<'c> Turns<'c> {
    pub fn new(playbook: &'c Playbook) -> Self {
        let battle = &playbook.battle;
        Self {
            playbook,
            constants: Constants::of_everyone(battle),
            tables: StrikeTables::default(),
            latest: vec![Latest::default(); battle.members.len() * battle.profiles.len()],
            weakest: BySide([Strength::UNKNOWN; 2]),
        }
    }

    /// As `TurnOrder::sort`, and then `Fight::take_turns`.
    pub fn take(&mut self, fight: &mut Fight<'_>, dice: &mut Streams, watch: &Watch) -> Result<()> {
        sort(&mut fight.order);
        self.weakest = BySide([Strength::UNKNOWN; 2]);
        while fight.ending.is_none() {
            let strike = match self.look_up(fight, dice) {
                Halt::RoundOver => break,
                Halt::Lands(strike, words) => {
                    self.land(fight, strike, words, dice);
                    continue;
                }
                Halt::Turn(fighter) => fight.act(fighter, dice, &mut Silent),
                Halt::Against(fighter, target) => {
                    // Tactics may now have to make a plan.
                    watch.check()?;
                    self.find_table(fight, fighter, target);
                    fight.act_against(fighter, target, &mut Silent)
                }
            };
            if let Some(strike) = strike {
                fight.attack(strike, dice, &mut WithoutFormulas);
            }
            self.weakest = BySide([Strength::UNKNOWN; 2]);
        }
        Ok(())
    }

    fn look_up(&mut self, fight: &mut Fight<'_>, dice: &mut Streams) -> Halt {
        let lookups = Lookups {
            battle: fight.battle,
            constants: &self.constants,
            tables: &self.tables.tables,
            latest: &self.latest,
            headcounts: &fight.headcounts,
            is_retreating: fight.is_retreating,
            key: dice.key,
        };
        lookups.take_turns(
            &mut fight.order,
            &mut fight.fighters,
            &mut fight.ammo,
            &mut dice.fighters,
            &mut self.weakest,
            &mut fight.strike_rolls,
        )
    }

    /// Readies the table for a fighter's next action against such a foe, if there is one.
    fn find_table(&mut self, fight: &mut Fight<'_>, fighter: FighterId, target: FighterId) {
        let latest = &mut self.latest[self.constants[fighter].against(&self.constants[target])];
        let is_ready = latest.holds_at(fight.distance(fighter, target));
        // One who is to flee answers a hit unlike the rest of its profile.
        if is_ready || !can_be_tabled(&fight.fighters[fighter], &fight.fighters[target]) || is_to_flee(fight, target) {
            return;
        }
        let Some(index) = self.tables.find(self.playbook, fight, fighter, target) else { return };
        let StrikeTable { distances, attack, .. } = &self.tables.tables[index];
        *latest = Latest {
            nearest: *distances.start(),
            depth: (distances.end().0 + 1 - distances.start().0) as u32,
            table: index as u32,
            ammo_slot: fight.battle.ammo_slot(fighter, attack.weapon) as u32,
        };
    }

    fn land(&mut self, fight: &mut Fight<'_>, strike: Strike, words: StrikeWords, dice: &mut Streams) {
        let condition = &fight.fighters[strike.attacker].condition;
        let blow = Blow::of(fight.battle.attack(strike), condition, words.strike()).expect("only a hit lands");
        dice.words = words;
        fight.land(strike, &blow, dice, &mut WithoutFormulas);

        let weakest = &mut self.weakest[fight.battle.side(strike.target)];
        if fight.stands(strike.target) {
            *weakest = Strength::of(strike.target, &fight.fighters[strike.target]).min(*weakest);
        } else {
            *weakest = Strength::UNKNOWN;
            fight.end_if_decided(&mut Silent);
        }
    }
}

/// A few are sorted by exchanges that do not branch, as the dice make every guess a coin toss.
fn sort(order: &mut TurnOrder) {
    if order.priorities.len() > 16 {
        return order.sort();
    }
    for end in 1..order.priorities.len() {
        let mut carried = order.priorities[end];
        for place in &mut order.priorities[..end] {
            let lesser = carried.min(*place);
            *place = carried.max(*place);
            carried = lesser;
        }
        order.priorities[end] = carried;
    }
}
