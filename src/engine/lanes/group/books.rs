//! What a lane keeps of one fighter, and passing that to and from the rules core.

use super::arena::Arena;
use super::form;
use super::plans::{FormId, Plans};
use crate::combat::{Actions, Barrier, Combatant, Fight, Points, Shelter, Targeting};
use crate::dice::{Seat, Streams, StrikeState};
use crate::engine::lanes::Ladder;
use crate::engine::lanes::lines::{self, BODY, COVER};
use crate::ids::{AttackId, FighterId, SideId};
use crate::tactics::least_to_stay;

/// A fighter as a target, in one word: the rung that each of its pools is at, and then its guard.
#[derive(Clone, Copy, Default)]
pub struct Aspect([u8; 8]);

impl Aspect {
    #[inline(always)]
    pub fn word(self) -> u64 {
        u64::from_le_bytes(self.0)
    }
}

#[derive(Clone, Copy)]
pub struct Books {
    pub stream: StrikeState,
    pub aspect: Aspect,
    pub seat: Seat,
    /// The body's is S.D.C. and Hit Points together.
    pub pools: [i32; COVER + 1],
    pub position: i32,
    pub shots: u32,
    pub targets_drawn: u32,
    /// The body points at or under which a blow downs or wounds it, and at or under which it simply falls.
    pub alarm: i32,
    pub falls_at: i32,
    /// Of all its points; 0 if it is to flee already.
    pub least_to_stay: u32,
    pub initiative: i32,
    pub first_ladder: u16,
    pub first_ammo: u16,
    pub offense: FormId,
    /// The foe that it last picked, or else itself.
    pub mark: FighterId,
    /// Its latest attack that the core has not seen.
    pub in_hand: Option<AttackId>,
    pub left: u8,
    pub borrowed: u8,
    pub spent: u8,
    pub attacks: u8,
    pub has_surprise: bool,
    pub stands: bool,
    pub needs_core: bool,
    pub targeting: Targeting,
    pub side: SideId,
}

/// A body that is far past dead counts as less far.
fn body_of(state: &Combatant) -> i32 {
    state.pools.left(Barrier::Body).max(Points::from(i32::MIN / 2)) as i32
}

impl Books {
    #[inline]
    pub fn read(arena: &Arena<'_>, fight: &Fight<'_>, dice: &Streams, fighter: FighterId, plans: &mut Plans) -> Self {
        let battle = fight.battle;
        let profile = battle.profile(fighter);
        let state = &fight.fighters[fighter];
        let Actions { left, borrowed, spent, spent_on } = state.actions;
        let cover = state.cover.and_then(|cover| cover.left).unwrap_or(0);
        let least_to_stay = least_to_stay(profile, state);
        let falls_at = match () {
            () if battle.has_crews => Points::from(i32::MIN),
            () if battle.is_woundable(fighter) => profile.least_alive(&battle.rules, state.condition.pe) - 1,
            () => 0,
        };
        let mut books = Self {
            stream: dice.fighters[fighter].strike_state(),
            aspect: Aspect::default(),
            seat: battle.members[fighter].seat,
            pools: [
                state.pools.field as i32,
                state.pools.armor as i32,
                state.pools.helmet as i32,
                body_of(state),
                cover,
            ],
            position: state.position.0,
            shots: state.shots,
            targets_drawn: dice.fighters[fighter].targets_drawn(),
            alarm: battle.unharmed_above(fighter, &state.pools) as i32,
            falls_at: falls_at as i32,
            least_to_stay: if state.pools.total() < least_to_stay { 0 } else { least_to_stay as u32 },
            initiative: state.condition.initiative(),
            first_ladder: arena.first_ladders[battle.profile_id(fighter)] as u16,
            first_ammo: battle.ammo_slots(fighter).start as u16,
            offense: FormId::default(),
            mark: if spent > 0 { spent_on } else { state.last_target.unwrap_or(fighter) },
            in_hand: None,
            left,
            borrowed,
            spent,
            attacks: state.condition.attacks as u8,
            has_surprise: state.has_surprise,
            stands: fight.stands(fighter),
            needs_core: false,
            targeting: profile.sheet.tactics.target,
            side: profile.side,
        };
        if books.stands {
            let (offense, guard) = form::of(arena, fight, fighter);
            books.needs_core = offense.needs_core;
            books.offense = plans.offenses.id(offense);
            books.aspect.0[6..].copy_from_slice(&plans.guards.id(guard).bytes());
            (0..BODY).for_each(|pool| books.find_rung(pool, &plans.ladders));
        }
        books
    }

    #[inline]
    pub fn write(&self, fight: &mut Fight<'_>, dice: &mut Streams, fighter: FighterId) {
        dice.fighters[fighter].resume(self.stream, self.targets_drawn);
        let state = &mut fight.fighters[fighter];
        let [field, armor, helmet, body, cover] = self.pools;
        state.pools.lose(Barrier::Body, Points::from(body_of(state)) - Points::from(body));
        state.pools.field = field.into();
        state.pools.armor = armor.into();
        state.pools.helmet = helmet.into();
        if let Some(Shelter { left: Some(left), .. }) = &mut state.cover {
            *left = cover;
        }
        state.actions = Actions { left: self.left, borrowed: self.borrowed, spent: self.spent, spent_on: self.mark };
        state.last_target = Some(self.mark).filter(|&mark| mark != fighter);
        state.shots = self.shots;
        state.has_surprise = self.has_surprise;
        if let Some(attack) = self.in_hand {
            state.weapon_weight = fight.battle.profile(fighter).attacks[attack].weight;
        }
    }

    /// As `Pools::total`, for one who stands.
    #[inline(always)]
    pub fn total(&self) -> u32 {
        let [field, armor, _, body, _] = self.pools.map(i32::cast_unsigned);
        field.wrapping_add(armor).wrapping_add(body)
    }

    #[inline(always)]
    pub fn find_rung(&mut self, pool: usize, ladders: &[Ladder]) {
        self.aspect.0[pool] = ladders[usize::from(self.first_ladder) + pool].rung(self.pools[pool]);
    }

    #[inline(always)]
    pub fn readiness(&self) -> u8 {
        lines::readiness(self.left, self.borrowed, self.spent, self.attacks)
    }
}
