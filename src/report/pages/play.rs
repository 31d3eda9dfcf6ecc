//! An encounter beyond the file as written: the range of play, why it is deadly, and what would help.

use serde_json::json;

use super::lethality::rating_of;
use crate::aftermath::Death;
use crate::combat::{Defend, PowerUse, Targeting};
use crate::engine::Metric;
use crate::ids::{Camp, SideId};
use crate::report::charts::{Chart, Mark, Plot, Rows, Scale, Section};
use crate::report::numbers::{percent, points};
use crate::report::{Offer, Page, Table};
use crate::scenario::{Conduct, SpelledOut};
use crate::study::{Group, Histogram, Killer, Outlook, Sample, Style};
use crate::words::{counted, listed, possessive};

const MOST_KILLERS: usize = 5;
/// A fight that kills less often is not called deadly.
const SELDOM: f64 = 0.1;

fn label(style: Style) -> &'static str {
    match style {
        Style::Careless => "Careless",
        Style::Sensible => "Sensible",
        Style::RuthlessFoes => "Against ruthless foes",
    }
}

/// Flight makes a hopeless fight look safe.
fn flight(group: &Group) -> &'static str {
    if group.runs_away(SideId::First) { " (it flees)" } else { "" }
}

fn levels<'g>(group: &'g Group, outlook: &'g Outlook) -> impl Iterator<Item = (&'static str, &'g Group)> {
    [("As written", group)].into_iter().chain(outlook.styles.iter().map(|(style, group)| (label(*style), group)))
}

pub(super) fn add_range(page: &mut Page, group: &Group, outlook: &Outlook) {
    if levels(group, outlook).any(|(_, other)| rating_of(other) != rating_of(group)) {
        let rated = |(style, other): &(Style, Group)| {
            let when = match style {
                Style::Careless => "if played carelessly",
                Style::Sensible => "if played sensibly",
                Style::RuthlessFoes => "against ruthless foes",
            };
            format!("{} {when}", rating_of(other))
        };
        let ratings: Vec<String> = outlook.styles.iter().map(rated).collect();
        page.paragraph(format!("The rating depends on play: {}.", listed(&ratings, "and")));
    }
    let mut table = Table::new(&["Play", "Rating"], &["Wins", "Any death", "All die"]);
    let styles = [None].into_iter().chain(outlook.styles.iter().map(|(style, _)| Some(*style)));
    for ((label, group), style) in levels(group, outlook).zip(styles) {
        let chances = [Metric::Win, Metric::AnyDead, Metric::AllDead].map(|metric| percent(group.party(metric)));
        table.add(&[label, &format!("{}{}", rating_of(group), flight(group))], chances);
        if let Some(style) = style {
            let words = format!("{}, in place of any tactics that were set", style.reading());
            table.offer(Offer { words, change: json!({ "play": style.name() }) });
        }
    }
    page.table(table);
    page.chart(|| range_chart(group, outlook));
}

fn range_chart(group: &Group, outlook: &Outlook) -> Chart {
    let section = |(series, (heading, metric)): (usize, (&str, Metric))| {
        let row = |(label, group): (&str, &Group)| {
            let estimate = group.estimate(0, group.of_side(SideId::First, metric))?;
            Some((format!("{label}{}", flight(group)), Mark::Estimate(series, estimate)))
        };
        Section { heading: heading.to_owned(), rows: levels(group, outlook).filter_map(row).collect() }
    };
    let figures = [("Wins", Metric::Win), ("Loses someone", Metric::AnyDead)];
    let plot = Rows {
        sections: figures.into_iter().enumerate().map(section).collect(),
        series: figures.map(|(heading, _)| heading.to_owned()).to_vec(),
        scale: Scale::Percent,
        axis_title: "Chance, with its 95% interval".to_owned(),
    };
    let party = &group.first_fight().side_names[SideId::First];
    Chart::new("play", &group.document.name, format!("The range of play: {party}"), Plot::Rows(plot))
}

/// What a side of any size does.
pub(super) fn conduct_in_words(conduct: Conduct) -> String {
    let Conduct { target, defend, powers, flee_below, retreat_at, runs, is_untried: _ } = conduct;
    if runs {
        return "it runs at once, which counts as a defeat".to_owned();
    }
    let target = match target {
        Targeting::Spread => "spread its attacks",
        Targeting::Focus => "focus on the first listed foe",
        Targeting::Weakest => "focus on the weakest foe",
        Targeting::Deadliest => "focus on the deadliest foe",
        Targeting::Nearest => "attack the nearest foe",
        Targeting::Stay => "keep to a target until it falls",
    };
    let defend = match defend {
        Defend::Auto => None,
        Defend::None => Some("never defend"),
        Defend::Free => Some("spend no action on defense"),
        Defend::Always => Some("always defend"),
        Defend::Simultaneous => Some("strike back rather than parry"),
    };
    let mut deeds: Vec<String> = [Some(target), defend].into_iter().flatten().map(str::to_owned).collect();
    deeds.extend((powers == PowerUse::Never).then(|| "use no powers".to_owned()));
    deeds.extend(match flee_below {
        0 => None,
        100 => Some("pull out anyone who is hit".to_owned()),
        percent => Some(format!("pull out anyone with under {percent}% of armor and body left")),
    });
    deeds.extend(retreat_at.map(|percent| match percent {
        1 => "retreat once anyone is down".to_owned(),
        percent => format!("retreat once {percent}% are down"),
    }));
    if flee_below == 0 && retreat_at.is_none() {
        deeds.push("stay to the end".to_owned());
    }
    format!("its plan is to {}", listed(&deeds, "and"))
}

fn add_conduct(page: &mut Page, group: &Group, camp: Camp, conduct: Conduct, manner: &str, instead_of: &str) {
    let name = &group.document.scenario.side(camp).name;
    let SpelledOut { conduct, has_exceptions, toml } = group.document.spell_out(camp, conduct);
    let may_differ = has_exceptions || !group.stacks[0].rules.formulas.adjustments.is_empty();
    let source = if page.is_live() { "a tactic that you set" } else { "the file" };
    let exceptions =
        if may_differ { format!(", except where {source} or a house rule says otherwise") } else { String::new() };
    let plan = format!("When {name} plays {manner}, {}{exceptions}.", conduct_in_words(conduct));
    if page.is_live() {
        page.paragraph(plan);
    } else {
        page.paragraph(format!("{plan} These lines say so, under the side's name and in place of {instead_of}:"));
        page.lines(toml.lines().map(str::to_owned).collect());
    }
    if conduct.is_untried {
        page.note("That is a rule of thumb: this fight is too large or too long to try other plans in.");
    }
}

/// What each side with a `play` chose, or else what the first would choose if it were sensible.
pub(super) fn add_conducts(page: &mut Page, group: &Group, outlook: Option<&Outlook>) {
    let own = &group.settled(0).conducts;
    for (camp, play) in group.document.plays() {
        for (_, conduct) in own.iter().filter(|(chooser, _)| *chooser == camp) {
            add_conduct(
                page,
                group,
                camp,
                *conduct,
                &format!("as written ({play})"),
                "its play, tactics and retreat_at",
            );
        }
    }
    let styles = outlook.into_iter().flat_map(|outlook| &outlook.styles);
    for (_, sensible) in styles.filter(|(style, _)| *style == Style::Sensible) {
        let chosen = sensible.settled(0).conducts.iter().filter(|(camp, _)| *camp == Camp::PARTY);
        for &(camp, conduct) in chosen.filter(|chosen| !own.contains(chosen)) {
            add_conduct(
                page,
                sensible,
                camp,
                conduct,
                "sensibly",
                "all that it and its fighters say of play, tactics and retreat",
            );
        }
    }
}

pub(super) fn add_killers(page: &mut Page, group: &Group, sample: &Sample) {
    let causes = sample.sides[SideId::First].causes;
    let deaths: u64 = causes.iter().sum();
    if deaths == 0 {
        return;
    }
    page.subheading(if group.party(Metric::AnyDead) < SELDOM { "When someone dies" } else { "Why it is deadly" });
    let share = |count: u64| percent(count as f64 / deaths as f64);
    let ways = [
        (Death::InFight, "outright"),
        (Death::Bleeding, "by bleeding"),
        (Death::Coma, "in a coma"),
        (Death::Abandoned, "abandoned"),
    ];
    let ways = ways.map(|(death, words)| (causes[death as usize], words)).into_iter().filter(|(count, _)| *count > 0);
    let ways: Vec<String> = ways.map(|(count, words)| format!("{} {words}", share(count))).collect();
    page.paragraph(format!(
        "Of {} dead, {} (from {} in the first {}).",
        possessive(&group.first_fight().side_names[SideId::First]),
        listed(&ways, "and").replacen("% ", "% die ", 1),
        counted(deaths, "death"),
        counted(sample.trials, "trial")
    ));
    let mut table = Table::new(&["Killing blow from", "With"], &["Of the deaths", "Usually in round", "Outright"]);
    for Killer { fight, foe, weapon, kills } in sample.killers.iter().take(MOST_KILLERS) {
        let foe = if group.is_day() { format!("{foe} ({})", group.fights[*fight].name) } else { foe.clone() };
        let outright = percent(kills.causes[Death::InFight as usize] as f64 / kills.rounds.total as f64);
        let figures = [share(kills.rounds.total), middle_half(&kills.rounds), outright];
        table.add(&[&foe, weapon.as_deref().unwrap_or_default()], figures);
    }
    page.table(table);
}

fn middle_half(rounds: &Histogram) -> String {
    match [0.25, 0.75].map(|share| rounds.quantile(share).unwrap_or(1)) {
        [early, late] if early == late => early.to_string(),
        [early, late] => format!("{early} to {late}"),
    }
}

pub(super) fn add_remedies(page: &mut Page, outlook: &Outlook) {
    if outlook.remedies.is_empty() {
        return;
    }
    page.subheading("What would help");
    let before = |metric: Metric| outlook.unchanged.party(metric);
    let mut table = Table::new(&["Change"], &["Any death", "Difference", "Wins"]);
    // The standard error of one chance; a difference within two is not worth a row.
    let noise = |metric: Metric| (before(metric) * (1.0 - before(metric)) / outlook.unchanged.trials as f64).sqrt();
    let (mut idle, mut harmful): (Vec<&str>, Vec<&str>) = Default::default();
    for (remedy, group) in &outlook.remedies {
        let [any_dead, win] = [Metric::AnyDead, Metric::Win].map(|metric| group.party(metric));
        let added_risk = any_dead - before(Metric::AnyDead);
        if added_risk < -2.0 * noise(Metric::AnyDead) || win - before(Metric::Win) > 2.0 * noise(Metric::Win) + 0.005 {
            table.add(&[&remedy.words], [percent(any_dead), points(added_risk), percent(win)]);
            table.offer(Offer::field(&remedy.words, &remedy.key, &remedy.value));
        } else if added_risk > 2.0 * noise(Metric::AnyDead) + 0.005 {
            harmful.push(&remedy.words);
        } else {
            idle.push(&remedy.words);
        }
    }
    if table.rows.is_empty() {
        page.paragraph("No single change clearly helps.");
    } else {
        table.add(&["No change"], [percent(before(Metric::AnyDead)), String::new(), percent(before(Metric::Win))]);
    }
    page.table(table);
    for (effect, changes) in [("Little or no difference", idle), ("More risk", harmful)] {
        if !changes.is_empty() {
            page.paragraph(format!("{effect}: {}.", changes.join("; ")));
        }
    }
    page.note(format!(
        "Each change stands alone, {}; differences are in percentage points. \
         The changes and the levels of play rest on {} each.",
        match outlook.chooses_again {
            true => "with the same dice, and the side chooses again whether to flee",
            false => "with the same dice and tactics",
        },
        counted(outlook.unchanged.trials, "trial")
    ));
}
