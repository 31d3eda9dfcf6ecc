//! What each face of a strike's d20 leads to, asked of the rules core for the fast paths' tables.

use super::opt_in::WithoutFormulas;
use crate::combat::{Answer, Blow, DefenseKind, Fight, Strike};
use crate::dice::Foreseen;

/// How the target meets one face.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Reply {
    /// The blow lands on this many of the lowest faces of the defender's d20: none for a miss, all with no defense.
    pub landing_faces: u8,
    /// Whether the target pays an action.
    pub is_paid: bool,
}

/// For each face of a strike that a fight is about to roll; `None` if the target might strike back.
pub fn replies(fight: &Fight<'_>, strike: Strike) -> Option<[Reply; 20]> {
    let attack = fight.battle.attack(strike);
    let mut replies = [Reply::default(); 20];
    for (natural, reply) in (1..).zip(&mut replies) {
        let Some(Blow { hit, .. }) = Blow::of(attack, &fight.fighters[strike.attacker].condition, natural) else {
            continue;
        };
        let defense = match fight.answer(strike, &hit, &mut { Foreseen::MEDIAN }, &mut WithoutFormulas) {
            Answer::TakeTheHit => None,
            Answer::Defend(defense) => Some(defense),
            Answer::StrikeBack(_) => return None,
        };
        reply.landing_faces = 20 - hit.faces_against(defense) as u8;
        reply.is_paid = defense.is_some_and(|defense| defense.kind == DefenseKind::Dodge);
    }
    Some(replies)
}
