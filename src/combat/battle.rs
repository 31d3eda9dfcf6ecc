//! One encounter under one set of rules, with all that can be looked up before the first trial.

use std::sync::Arc;

use typed_index_collections::TiVec;

use super::{Ammo, Attack, Combatant, Encounter, Fighter, Protection, Side, Strike};
use crate::dice::{D10, DiceCache, Distribution, Seat};
use crate::formula::TagSet;
use crate::ids::{AttackId, BySide, FighterId, FighterRange, ProfileId, SideId, WeaponId};
use crate::notation::{Feet, Unit};
use crate::rules::Rules;

/// What identical fighters on one side share.
#[derive(Clone, Debug)]
pub struct Profile {
    pub sheet: Fighter,
    /// Those of its sheet and its name that formulas test.
    pub tags: TagSet,
    pub side: SideId,
    /// The first listed of those who share it.
    pub first: FighterId,
    pub protection: Protection,
    pub attacks: TiVec<AttackId, Attack>,
    /// If its Hit Points or its S.D.C. are rolled for each trial.
    pub rolled_body: Option<BodyDice>,
    pub regeneration: Option<Distribution>,
    /// As it enters the fight; rolled pools stand at their means.
    pub fresh: Combatant,
}

#[derive(Clone, Debug)]
pub struct BodyDice {
    pub hp: Distribution,
    pub sdc: Distribution,
}

impl Profile {
    fn new(
        sheet: &Fighter,
        tags: TagSet,
        first: FighterId,
        side: SideId,
        encounter: &Encounter,
        rules: &Rules,
        cache: &mut DiceCache,
    ) -> Self {
        let protection = Protection::new(sheet, rules);
        let position = match side {
            SideId::First => Feet(0),
            SideId::Second => encounter.distance,
        };
        let body = &sheet.body;
        let dice = BodyDice { hp: Distribution::of(&body.hp), sdc: Distribution::of(&body.sdc) };
        let is_rolled = body.hp.as_fixed().is_none() || body.sdc.as_fixed().is_none();
        let mut fresh = Combatant::new(sheet, &protection, rules, position);
        fresh.set_body(rules, body, dice.hp.mean().round() as i32, dice.sdc.mean().round() as i32);
        Self {
            sheet: sheet.clone(),
            tags,
            side,
            first,
            protection,
            attacks: Attack::all(sheet, rules, encounter.conditions, cache),
            rolled_body: is_rolled.then_some(dice),
            regeneration: body.regenerates.as_ref().map(Distribution::of),
            fresh,
        }
    }

    /// Whether it has Hit Points, and so can bleed, be injured and lie in a coma.
    #[inline]
    pub fn is_flesh(&self) -> bool {
        self.protection.body_unit == Unit::Sdc
    }
}

#[derive(Clone, Debug)]
pub struct Member {
    profile: Arc<Profile>,
    profile_id: ProfileId,
    side: SideId,
    pub seat: Seat,
    /// Where its weapons' ammunition starts in a fight's list.
    first_ammo: usize,
}

#[derive(Debug)]
pub struct Battle {
    pub rules: Arc<Rules>,
    pub encounter: Encounter,
    pub profiles: TiVec<ProfileId, Arc<Profile>>,
    pub members: TiVec<FighterId, Member>,
    pub names: TiVec<FighterId, String>,
    pub sides: BySide<FighterRange>,
    pub(super) fresh_ammo: Vec<Ammo>,
    pub(super) hazard_totals: Vec<Distribution>,
}

impl Battle {
    /// `fight` is the encounter's place in its day, which gives it dice of its own.
    pub fn new(encounter: &Encounter, fight: usize, rules: &Arc<Rules>) -> Self {
        let mut profiles: TiVec<ProfileId, Arc<Profile>> = TiVec::new();
        let mut members: TiVec<FighterId, Member> = TiVec::new();
        let mut fresh_ammo: Vec<Ammo> = Vec::new();
        let mut dice = DiceCache::default();
        for side in SideId::BOTH {
            for (entry, (sheet, names)) in encounter.sides[side].fighters.iter().enumerate() {
                for (copy, name) in names.iter().enumerate() {
                    let tags = rules.formulas.tags.among(sheet.all_tags().chain([name, Side::entry_name(names)]));
                    let known =
                        profiles.position(|known| known.side == side && known.tags == tags && known.sheet == *sheet);
                    let profile_id = known.unwrap_or_else(|| {
                        let profile = Profile::new(sheet, tags, members.next_key(), side, encounter, rules, &mut dice);
                        profiles.push_and_get_key(Arc::new(profile))
                    });
                    let profile = Arc::clone(&profiles[profile_id]);
                    let seat = Seat::new(fight, side, entry, copy);
                    members.push(Member { profile, profile_id, side, seat, first_ammo: fresh_ammo.len() });
                    fresh_ammo.extend(sheet.weapons.iter().map(Ammo::of));
                }
            }
        }
        let d10 = if rules.d10_zero { D10::ZeroToNine } else { D10::OneToTen };
        let hazard_totals = encounter.hazards.iter().map(|hazard| Distribution::reading(&hazard.damage.dice, d10));
        Self {
            rules: Arc::clone(rules),
            encounter: encounter.clone(),
            names: encounter.sides.iter().flat_map(|side| side.names().cloned()).collect(),
            hazard_totals: hazard_totals.collect(),
            profiles,
            members,
            sides: BySide::from_fn(|side| encounter.members(side)),
            fresh_ammo,
        }
    }

    /// Both sides' fighters, as listed.
    #[inline]
    pub fn everyone(&self) -> impl ExactSizeIterator<Item = FighterId> + Clone + use<> {
        FighterRange::new(0..self.members.len()).iter()
    }

    #[inline]
    pub fn side(&self, fighter: FighterId) -> SideId {
        self.members[fighter].side
    }

    #[inline]
    pub fn profile_id(&self, fighter: FighterId) -> ProfileId {
        self.members[fighter].profile_id
    }

    #[inline]
    pub fn profile(&self, fighter: FighterId) -> &Profile {
        &self.members[fighter].profile
    }

    pub fn profiles_of(&self, side: SideId) -> impl Iterator<Item = ProfileId> + Clone {
        self.profiles.keys().filter(move |&profile| self.profiles[profile].side == side)
    }

    #[inline]
    pub fn attack(&self, strike: Strike) -> &Attack {
        &self.profile(strike.attacker).attacks[strike.attack]
    }

    /// Where one weapon's ammunition is in a fight's list.
    #[inline]
    pub fn ammo_slot(&self, fighter: FighterId, weapon: WeaponId) -> usize {
        self.members[fighter].first_ammo + weapon.index()
    }

    pub fn seats(&self) -> impl Iterator<Item = Seat> {
        self.members.iter().map(|member| member.seat)
    }
}
