//! A blast: those beside its target take half of its normal damage.

use super::{Blow, Event, Fight, Harm, Observer, Strike};
use crate::dice::Roller;
use crate::ids::FighterId;
use crate::notation::Feet;

impl Fight<'_> {
    /// Who is beside the target as a blow lands. Riders are not, even if it brings their carrier down.
    #[inline]
    pub(super) fn bystanders(&self, strike: Strike) -> Vec<FighterId> {
        self.battle.attack(strike).blast.map_or_else(Vec::new, |radius| self.beside_target(strike, radius))
    }

    #[inline(never)]
    fn beside_target(&self, strike: Strike, radius: Feet) -> Vec<FighterId> {
        let allies = self.exposed(self.battle.side(strike.target)).iter().copied();
        allies.filter(|&ally| ally != strike.target && self.is_within(radius, ally, strike.target)).collect()
    }

    /// `rolled` is what the blow's dice showed.
    pub(super) fn spread_blast(
        &mut self,
        strike: Strike,
        blow: &Blow<'_>,
        rolled: i32,
        bystanders: Vec<FighterId>,
        dice: &mut impl Roller,
        observer: &mut impl Observer,
    ) {
        for fighter in bystanders {
            let points = Blow { is_halved: true, ..*blow }.normal(&self.battle.rules, rolled);
            observer.see(Event::Blast { fighter, points });
            let before = self.fighters[fighter].pools.total();
            let scene = self.scene(Strike { target: fighter, ..strike });
            let (to_body, pools) = scene.take_unaimed(points, blow.attack.unit, dice, observer);
            self.fighters[fighter].pools = pools;
            self.hurt(fighter, Harm::of(blow.attack, to_body), dice, observer);

            let points = before - self.fighters[fighter].pools.total();
            observer.see(Event::Dealt { fighter: strike.attacker, points });
        }
    }

    /// Allies stand abreast as listed, `spacing` apart, and each at its own point on the line toward the foe.
    fn is_within(&self, radius: Feet, fighter: FighterId, ally: FighterId) -> bool {
        let spacing = self.battle.encounter.sides[self.battle.side(fighter)].spacing;
        let across = self.battle.members[fighter].abreast.abs_diff(self.battle.members[ally].abreast) as i64
            * i64::from(spacing.0);
        let along = i64::from(self.distance(fighter, ally).0);
        along.pow(2) + across.pow(2) <= i64::from(radius.0).pow(2)
    }
}
