//! A blast: those beside its target take half of its normal damage.

use super::{Blow, Event, Fight, Harm, Observer, Strike};
use crate::dice::Roller;
use crate::ids::FighterId;

impl Fight<'_> {
    /// Who is beside the target as a blow lands. Riders are not, even if it brings their carrier down.
    #[inline]
    pub(super) fn bystanders(&self, strike: Strike) -> Vec<FighterId> {
        self.battle.attack(strike).blast.map_or_else(Vec::new, |radius| self.beside(strike.target, radius).collect())
    }

    /// `rolled` is what the blow's dice showed.
    #[inline(never)]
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
}
