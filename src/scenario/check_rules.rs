//! Checking what sheets leave to the rules: the names of effects, cover grades and gunnery skills, and formulas.

use crate::builtin::Shelf;
use crate::combat::{Fighter, Grade, Resistance, Scenario, Working};
use crate::formula::{Subject, Tag, Tags};
use crate::input::{Mention, Problems, Result};
use crate::rules::Rules;
use crate::tactics::when;
use crate::words::{choose_from, closest, listed, quoted, slug};

/// Returns the tags that its conditions, resistances and targets test.
pub fn check_under(scenario: &Scenario, rules: &Rules) -> Result<Vec<Tag>> {
    let mut problems = Problems::default();
    let mut tested: Vec<Tag> = Vec::new();
    for fight in &scenario.fights {
        let resisted = fight.resisted_tags(rules, &mut problems);
        let mut tags = Tags::default();
        for (sheet, _) in fight.sides.iter().flat_map(|side| &side.fighters) {
            check_effects(sheet, rules, &mut problems);
            check_cover(sheet, rules, &mut problems);
            check_gunnery(sheet, rules, &mut problems);
            for resists in [&sheet.resists, &sheet.armor_resists] {
                Resistance::of_sheet(resists, rules, &resisted, &mut problems);
                let own = resists.by_tag.iter().filter(|(tag, _)| !is_built_in(tag));
                tested.extend(own.map(|(tag, _)| Tag { subject: Subject::Weapon, written: tag.name.clone() }));
            }
            tested.extend(
                sheet.tactics.named_targets().map(|name| Tag { subject: Subject::Target, written: name.clone() }),
            );
            let conditions = when::compile(&sheet.tactics.when, rules, &mut tags, &mut problems);
            tested.extend(conditions.into_iter().flatten().flat_map(|condition| condition.reads.tags));
        }
    }
    problems.finish(Some(tested))
}

/// A library monster's resistances are no slip of the user's, whoever it meets.
fn is_built_in(mention: &Mention) -> bool {
    let source = mention.place.source();
    source.folder.is_none() && [Shelf::Fighters, Shelf::Armor].iter().any(|shelf| shelf.find(&source.name).is_some())
}

fn check_effects(sheet: &Fighter, rules: &Rules, problems: &mut Problems) {
    let of_weapons = sheet.weapons.iter().filter_map(|weapon| weapon.affliction.as_ref());
    let of_powers = sheet.powers.iter().filter_map(|power| match &power.working {
        Working::Effect(affliction) => Some(affliction),
        Working::Field { .. } | Working::Heal { .. } => None,
    });
    for affliction in of_weapons.chain(of_powers) {
        rules.formulas.effect(&affliction.effect, problems);
    }
}

fn check_cover(sheet: &Fighter, rules: &Rules, problems: &mut Problems) {
    let Some(Grade::Named(Mention { name, place })) = sheet.cover.as_ref().map(|cover| &cover.grade) else { return };
    if rules.cover_grade(name).is_none() {
        let known: Vec<&str> = rules.cover_grades.iter().map(|(name, _)| name.as_str()).chain(["none"]).collect();
        let remedy = format!(
            "{}\nor give the strike total that gets past it, as in cover = {{ needs = 13 }}",
            choose_from(name, &known)
        );
        problems.add(place, format!("unknown grade of cover {}", quoted(name)), remedy);
    }
}

/// Refuses a skill that would count but is not defined.
fn check_gunnery(sheet: &Fighter, rules: &Rules, problems: &mut Problems) {
    let Some((Mention { name, place }, _)) = &sheet.gunnery else { return };
    if !rules.gunnery || rules.gunnery_skill(name).is_some() {
        return;
    }
    let known: Vec<&str> = rules.gunnery_skills.iter().map(|(name, _)| name.as_str()).collect();
    let guess = closest(name, &known).map_or_else(|| listed(&known, "or"), |name| format!("\"{name}\""));
    let remedy = format!(
        "use {guess}, or define it in a layer file and add that to the stack:\n[rules.gunnery_skills.{}]\n\
         levels = [{{ level = 1, burst_multipliers = [2, 3, 4] }}, {{ level = 4, strike = 1, dodge_steps = 1 }}]",
        slug(name)
    );
    problems.add(place, format!("these rules have no figures for the gunnery skill {}", quoted(name)), remedy);
}
