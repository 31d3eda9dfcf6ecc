//! `play`: the targets, defenses, powers and moment to leave that serve a sensible or a ruthless side best.

use super::arena::{Arena, Standard};
use super::record::Aim;
use super::{Settled, Workshop};
use crate::combat::{Defend, Fighter, PowerUse, Scenario, Targeting};
use crate::ids::Camp;
use crate::input::Result;
use crate::scenario::{Conduct, Document, Play};

const STANDARD: Standard = Standard { budget: 20_000, survivors: [8, 3, 1], least_gain: 0.005 };
/// Tried in every combination...
const TARGETS: [Targeting; 4] = [Targeting::Spread, Targeting::Focus, Targeting::Weakest, Targeting::Deadliest];
const FLEE_BELOW: [i32; 5] = [0, 15, 30, 50, 75];
const DEFENSES: [Defend; 2] = [Defend::Auto, Defend::Free];
/// ...and then as single changes to the best, up to this many times.
const MOST_CHANGES: usize = 2;
const FINER_FLEE_BELOW: [i32; 9] = [0, 10, 15, 20, 30, 40, 50, 75, 100];
const RETREAT_AT: [Option<i32>; 3] = [None, Some(1), Some(50)];

/// What is open to one camp.
struct Chooser {
    camp: Camp,
    play: Play,
    has_targets: bool,
    /// Among foes who are all alike, the deadliest is the weakest.
    has_kinds_of_foe: bool,
    has_powers: bool,
    may_all_leave: bool,
    is_alone: bool,
    can_all_strike_back: bool,
}

impl Chooser {
    fn new(document: &Document, camp: Camp, play: Play) -> Self {
        let scenario: &Scenario = &document.scenario;
        let foes = || scenario.camps().filter(|other| other.side() != camp.side()).map(|foe| scenario.side(foe));
        Self {
            camp,
            play,
            has_targets: foes().any(|side| side.names().count() > 1),
            has_kinds_of_foe: foes().any(|side| side.fighters.len() > 1),
            has_powers: scenario.side(camp).sheets().any(|sheet| !sheet.powers.is_empty()),
            may_all_leave: play == Play::Sensible && document.may_choose_to_leave(camp),
            can_all_strike_back: scenario.side(camp).sheets().all(Fighter::has_melee_weapon),
            is_alone: scenario.side(camp).names().count() == 1,
        }
    }

    fn aim(&self) -> Aim {
        if self.play == Play::Ruthless { Aim::Slaughter(self.camp) } else { Aim::Safety(self.camp) }
    }

    /// For a battle too large to try things in.
    fn rule_of_thumb(&self) -> Conduct {
        let flee_below = if self.play == Play::Sensible { 25 } else { 0 };
        Conduct { target: Targeting::Weakest, flee_below, is_untried: true, ..Conduct::FAIR }
    }

    fn combinations(&self) -> Vec<Conduct> {
        let targets = match (self.has_targets, self.has_kinds_of_foe) {
            (false, _) => &TARGETS[..1],
            (true, false) => &TARGETS[..3],
            (true, true) => &TARGETS[..],
        };
        let thresholds = if self.play == Play::Sensible { &FLEE_BELOW[..] } else { &FLEE_BELOW[..1] };
        let mut all: Vec<Conduct> = Vec::new();
        for &flee_below in thresholds {
            for &target in targets {
                all.extend(DEFENSES.map(|defend| Conduct { target, flee_below, defend, ..Conduct::FAIR }));
            }
        }
        all
    }

    fn changes_to(&self, best: Conduct) -> Vec<Conduct> {
        let mut all = [Defend::Auto, Defend::Free, Defend::Always].map(|defend| Conduct { defend, ..best }).to_vec();
        all.extend(self.can_all_strike_back.then_some(Conduct { defend: Defend::Simultaneous, ..best }));
        if self.has_targets {
            all.extend(Targeting::ALL.iter().map(|&target| Conduct { target, ..best }));
        }
        if self.has_powers {
            all.extend(PowerUse::ALL.iter().map(|&powers| Conduct { powers, ..best }));
        }
        if self.play == Play::Sensible {
            all.extend(FINER_FLEE_BELOW.map(|flee_below| Conduct { flee_below, ..best }));
        }
        if self.may_all_leave && !self.is_alone {
            all.extend(RETREAT_AT.map(|retreat_at| Conduct { retreat_at, ..best }));
        }
        all
    }

    fn best(&self, arena: &mut Arena<'_, Conduct>) -> Result<Conduct> {
        let mut better_than = |bar: Conduct, others: Vec<Conduct>| arena.contender(others, &bar, self.aim());
        let mut best = better_than(Conduct::FAIR, self.combinations())?.unwrap_or(Conduct::FAIR);
        for _ in 0..MOST_CHANGES {
            let Some(better) = better_than(best, self.changes_to(best))? else { break };
            best = better;
        }
        // Running scores about 0 from the start, so it would hide a way of fighting that needs two changes to pay.
        let flight = self.may_all_leave.then_some(Conduct { runs: true, ..Conduct::FAIR });
        Ok(better_than(best, flight.into_iter().collect())?.unwrap_or(best))
    }
}

/// A sensible or ruthless camp's conduct, given what is `settled` so far.
pub(super) fn choose(
    document: &Document,
    (camp, play): (Camp, Play),
    settled: &Settled,
    workshop: &Workshop<'_>,
) -> Result<Conduct> {
    let chooser = Chooser::new(document, camp, play);
    let scenario = |conduct: Conduct| {
        let mut tried = settled.clone();
        tried.conducts.push((camp, conduct));
        tried.scenario(document, workshop.rules)
    };
    let Some(usual) = workshop.manageable(&scenario(Conduct::FAIR)) else { return Ok(chooser.rule_of_thumb()) };
    let build = |conduct: &Conduct| workshop.cell(&scenario(*conduct));
    let arena = Arena::new(&build, (Conduct::FAIR, usual), STANDARD, workshop.watch)?;
    arena.map_or(Ok(chooser.rule_of_thumb()), |mut arena| chooser.best(&mut arena))
}
