//! What the unit tests share.

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::engine::{Simulation, Watch};
use crate::input::{Files, Result, Source};
use crate::rules::Stack;
use crate::scenario::Document;
use crate::study::{Design, Effort, Request, Study};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 200, ..Config::default() }
}

/// A layer's text may stand between « and », in place of a file: the first is 0.toml.
pub fn try_stack(text: &str) -> Result<Stack> {
    if !text.contains('«') {
        return Stack::parse(text, &Files::Anywhere);
    }
    let folder = tempfile::tempdir().unwrap();
    let mut named = String::new();
    for (index, part) in text.split(['«', '»']).enumerate() {
        let file = format!("{}.toml", index / 2);
        if index % 2 == 1 {
            std::fs::write(folder.path().join(&file), part).unwrap();
        }
        named += if index % 2 == 1 { &file } else { part };
    }
    Stack::parse(&named, &Files::Within(folder.path().canonicalize().unwrap()))
}

pub fn stack(text: &str) -> Stack {
    try_stack(text).unwrap_or_else(|error| panic!("{error}"))
}

pub fn try_document(text: &str) -> Result<Document> {
    Document::from_source(&Source::new("test.toml", text, Some(Path::new(""))), &Files::Anywhere)
}

pub fn document(text: &str) -> Document {
    try_document(text).unwrap_or_else(|error| panic!("{error}"))
}

/// Keys are separated by semicolons; a `side.` prefix puts one on the side.
fn side_text(side: &str, name: &str, keys: &str) -> String {
    let (sides, own): (Vec<&str>, Vec<&str>) = keys.split(';').map(str::trim).partition(|key| key.starts_with("side."));
    format!(
        "[[side]]\nname = \"{side}\"\n{}\n[[side.fighter]]\nname = \"{name}\"\n{}\n",
        sides.join("\n").replace("side.", ""),
        own.join("\n")
    )
}

/// Red's Ann against Blue's Bo, with keys as for `side_text`.
pub fn duel_text(top: &str, ann: &str, bo: &str) -> String {
    format!("{}\n{}{}", top.replace(';', "\n"), side_text("Red", "Ann", ann), side_text("Blue", "Bo", bo))
}

pub fn planned(design: Design, scenarios: Vec<Document>, stacks: &[&str], trials: u64, seed: u64) -> Study {
    let request =
        Request::new(design, scenarios, stacks, &crate::input::Place::named("--rules"), &Files::Anywhere).unwrap();
    Study::plan(Request { effort: Effort::Trials(trials), seed, ..request }, &Watch::default()).unwrap()
}

pub fn played(design: Design, scenarios: Vec<Document>, stacks: &[&str], trials: u64, seed: u64) -> Study {
    planned(design, scenarios, stacks, trials, seed).play(&Simulation::new(seed, &Watch::default())).unwrap()
}

fn some_of(options: &'static [&'static str]) -> impl Strategy<Value = &'static str> {
    prop::sample::select(options)
}

/// Any stack, with every setting that bears on a fight in play.
pub fn any_stack() -> impl Strategy<Value = String> {
    const LAYERS: &[&str] = &[
        "worn-armor",
        "range-bands",
        "wounds",
        "steel-and-chaos",
        "zero-d10",
        "gunnery=true",
        "armor_wear=55",
        "sdc_vs_mdc=fractions",
        "penetration_roll=natural",
        "gunfire_dodge=flat",
        "pain_penalty=2",
        "coma_rolls=rolling",
        "bleeding=true",
        "long_range_burst=step-down",
        "initiative_rolls=once",
        "prowess-dodge",
        "gunfire_bonus=full",
        "spent_armor_rating=12",
        "most_parried=1",
        "half-armor",
        "exploding-damage",
    ];
    (
        some_of(&["ultimate", "classic"]),
        some_of(&["1", "7", "10", "100", "1000"]),
        prop::sample::subsequence(LAYERS, 0..7),
    )
        .prop_map(|(edition, ratio, layers)| [vec![edition, &format!("mdc_ratio={ratio}")], layers].concat().join("+"))
}

/// Any stack with some of the house rules that ship, and a formula put together at random.
pub fn any_stack_with_formulas() -> impl Strategy<Value = String> {
    const SHIPPED: &[&str] = &[
        "soak",
        "three-scales",
        "fixed-rating",
        "highest-criticals",
        "double-dice",
        "margin-damage",
        "dodge-steps",
        "last-point-limit",
        "overflow-as-sdc",
        "parry-gunfire",
        "free-gunfire-dodge",
        "low-dice-miss",
    ];
    let condition = some_of(&[
        "true",
        "target is armored",
        "attacker is armored",
        "weapon is ranged",
        "target.pe < 10",
        "attacker.attacks > 2",
        "target.max_hp > 19",
        "chance(30)",
    ]);
    let change = prop::sample::select(
        &[
            ("strike_bonus", "value + distance / 40"),
            ("hits", "value and total != 15"),
            ("critical", "natural > 16"),
            ("may_parry", "natural < 12"),
            ("may_auto_dodge", "total > 13"),
            ("defense_bonus", "base + 1D4"),
            ("defense_bonus", "value - natural / 5"),
            ("penetrates", "total > 14"),
            ("damage", "value + rolled * natural"),
            ("damage", "if natural == 20 and rolled > 11 then 0 else value"),
            ("loss", "value - layer.max / 20"),
            ("overflow", "excess + loss / 10"),
        ][..],
    );
    let other = some_of(&[
        "",
        "",
        "initiative = 'value - self.hp_pct / 20'",
        "[[on]]\nevent = 'round'\nif = 'self.armor_pct < 50'\ndamage = '1D4'",
    ]);
    (any_stack(), prop::sample::subsequence(SHIPPED, 0..3), condition, change, other).prop_map(
        |(stack, shipped, condition, (hook, formula), other)| {
            let own = format!("«[formulas]\n{hook} = 'if {condition} then ({formula}) else value'\n{other}»");
            [vec![stack.as_str()], shipped, vec![&own]].concat().join("+")
        },
    )
}

/// Any fighter of the kind that a duel's graph holds, as keys for `duel_text`.
pub fn any_fighter() -> impl Strategy<Value = String> {
    let body = some_of(&[
        "hp=20;sdc=25",
        "hp=9",
        "hp=60;sdc=200;hp_left=40;sdc_left=90",
        "mdc=30",
        "mdc=45;mdc_left=30;regenerates='1D6'",
    ]);
    let armor = some_of(&[
        "",
        "armor={mdc=30,head=12}",
        "armor={mdc=60,left=17}",
        "armor={sdc=50,ar=13,head=20}",
        "force_field=9;armor={mdc=11}",
        "force_field=6;armor={sdc=300}",
    ]);
    let weapon = some_of(&[
        "{damage='2D6 M.D.',range=300,payload=5,clips=1}",
        "{damage='1D10 M.D.',range=120,linked=2,mount='computer',critical=18}",
        "{damage='5D6',range=400,payload=10,automatic=true,strike=3,weight=12}",
        "{damage='1D4 M.D.',pulse='3D6 M.D.',range=200,payload=7,clips=0},{name='Knife',damage='1D6 M.D.'}",
        "{burst='1D4x100',range=900,payload=3}",
        "{damage='2D10',d8_for_d10=true,wound='none'}",
        "{damage='1D6 M.D.',range=500,volley=4,payload=4,blast=10,mount='missile'}",
        "{damage='1D4-2',range=50}",
    ]);
    let extra = some_of(&[
        "",
        "auto_dodge=2",
        "trained=false",
        "gunnery={skill='infantry',level=15}",
        "first_aid=50",
        "side.care={abandoned_if_beaten=true}",
        "pe=25;side.care={first_aid='10 min',level='doctor',after='6 hours'}",
    ]);
    let tactics =
        (some_of(&["auto", "auto", "called", "aimed", "single"]), some_of(&["auto", "none", "free", "always"]));
    (body, armor, weapon, extra, tactics, 1..7, -2..7, 0..40).prop_map(|(body, armor, weapon, extra, (shot, defend), attacks, bonus, spd)| {
        format!(
            "{body};{armor};weapon=[{weapon}];{extra};attacks={attacks};initiative={bonus};dodge={bonus};damage_bonus={bonus};spd={spd};\
             tactics={{shot='{shot}',defend='{defend}',roll_with_impact='never'}}"
        )
    })
}

pub fn any_duel() -> impl Strategy<Value = String> {
    (any_fighter(), any_fighter(), some_of(&["5", "30", "160", "450"]), 1..12).prop_map(
        |(ann, bo, distance, rounds)| duel_text(&format!("distance={distance};max_rounds={rounds}"), &ann, &bo),
    )
}

/// Any fighter with some of the options that the lanes play with the core's help.
pub fn any_duelist_with_options() -> impl Strategy<Value = String> {
    const CHANGES: &[(&str, &str)] = &[
        ("wound='none'", "blunt=true"),
        ("defend='none'", "defend='simultaneous'"),
        ("weight=12", "weight=12,actions=2"),
        ("roll_with_impact='never'", "roll_with_impact='always'"),
        ("spd=", "resists={md=50,other='value - 2'};spd="),
        ("spd=", "natural_ar=11;evasion=2;spd="),
    ];
    (any_fighter(), prop::sample::subsequence(CHANGES, 0..=6))
        .prop_map(|(fighter, changes)| changes.iter().fold(fighter, |fighter, (from, to)| fighter.replace(from, to)))
}

/// Any fighter with the options that a duel's graph does not hold, and perhaps with none.
fn any_fighter_with_options() -> impl Strategy<Value = String> {
    let option = some_of(&[
        "",
        "",
        "arrives=2",
        "horror_factor=12",
        "cast_field={mdc=8,rounds=2,uses=2}",
        "cast_field={mdc=20,rounds=2,uses=3,actions=3}",
        "side.retreat_at=50",
        "side.surprise='50%'",
        "operator=true;side.charger=true",
        "side.retreat_after=2",
        "side.retreat_after=0",
        "side.pursues=true;side.repairs=7",
    ]);
    let tactic = some_of(&[
        "target='weakest'",
        "target='deadliest'",
        "target='focus'",
        "flee_below=60",
        "target='spread'",
        "target='stay'",
        "target='nearest'",
        "roll_with_impact='always'",
    ]);
    let changes = prop::sample::subsequence(
        &[
            ("hp=20;sdc=25", "hp='4D6+6';sdc='2D20'"),
            ("wound='none'", "blunt=true"),
            ("damage='1D6 M.D.'}", "damage='1D6 M.D.',paired=true}"),
            ("{damage='1D4-2',range=50}", "{damage='2D6 M.D.',paired=true}"),
            ("defend='none'", "defend='simultaneous'"),
            ("hp_left=40", "hp_left=40;regenerates='1D6'"),
            ("weight=12", "weight=12,actions=2"),
        ][..],
        0..=7,
    );
    (any_fighter(), option, tactic, changes).prop_map(|(fighter, option, tactic, changes)| {
        let fighter = changes.iter().fold(fighter, |fighter, (from, to)| fighter.replace(from, to));
        format!("{};{option}", fighter.replace("roll_with_impact='never'", tactic))
    })
}

fn any_side() -> impl Strategy<Value = String> {
    (any_fighter_with_options(), 1..5).prop_map(|(fighter, count)| format!("{fighter};count={count}"))
}

pub fn any_sides() -> impl Strategy<Value = [String; 2]> {
    [any_side(), any_side()]
}

/// One to three fights of groups, whose party has two kinds of fighter.
pub fn any_day() -> impl Strategy<Value = String> {
    let later = (any_side(), some_of(&["5 min", "100 min", "3 days"]));
    let hazard = some_of(&["", "", "[[hazard]]\ndamage='3D6'\nround=2\ntargets='Red'\n"]);
    let distance = some_of(&["5", "30", "160"]);
    (any_sides(), any_fighter(), prop::collection::vec(later, 0..3), hazard, distance).prop_map(
        |([red, blue], ally, later, hazard, distance)| {
            let ally: Vec<&str> = ally.split(';').filter(|key| !key.starts_with("side.")).collect();
            let red = format!("{red};[[ally]];name='Al';{}", ally.join(";"));
            let first = duel_text(&format!("distance={distance};max_rounds=9"), &red, &blue);
            let next = |(index, (foes, rest)): (usize, &(String, &str))| {
                let side = side_text(&format!("Green {index}"), "Cy", foes);
                format!("[[next]]\nrest='{rest}'\n{}", side.replace("[[side", "[[next.side"))
            };
            let later: String = later.iter().enumerate().map(next).collect();
            format!("{}{hazard}{later}", first.replace("[[ally]]", "[[side.fighter]]"))
        },
    )
}

/// A side with any of resistances, cover, powers, weapons' effects and costs, a crew, height and conditional tactics.
pub fn any_wider_side() -> impl Strategy<Value = String> {
    const EXTRAS: &[&str] = &[
        "resists={md=50,fire='value - 2',other=150}",
        "natural_ar=11",
        "side.cover={needs='heavy',mdc=12,actions=1}",
        "evasion=2",
        "part=[{name='Arm',mdc=3,holds='Rod'},{name='Wing',mdc=2,needs=9,effect='wingless'}]",
        "altitude=120",
        "flies=true",
        "saves={magic=4}",
        "side.tactics={when=[{if='self.total_pct < 40 and chance(50)',flee=true},{if='self.ppe > 20',use='Flash'},\
         {if='target is helpless',weapon='Rod',shot='strike'},{if='total < 14',defend='simultaneous'}]}",
    ];
    const POWERS: &[&str] = &[
        "'snare'",
        "'mire'",
        "'torment'",
        "'vanish'",
        "'barrier'",
        "'mend'",
        "'stupor'",
        "'haste'",
        "'energy-proof'",
        "{effect='helpless',rounds=4}",
        "{heal='1D4',uses=3}",
    ];
    let rider = some_of(&[
        "",
        "weapon={from='mini-missiles',mounted=true}",
        "weapon=['knife',{from='rail-gun',mounted=true}];count=2",
    ]);
    (any_side(), prop::sample::subsequence(EXTRAS, 0..6), prop::sample::subsequence(POWERS, 0..5), rider).prop_map(|(side, extras, powers, rider)| {
        let weapons = "weapon=[{name='Rod',damage='1D6',effect='stunned',rounds='1D4-1',isp=3},{from='flame-dart',actions=2},";
        let rider = if rider.is_empty() { String::new() } else { format!("[[ally]];name='Rider';hp=9;aboard='CARRIER';{rider}") };
        let powers = [&["'flash'"], &powers[..]].concat().join(",");
        format!("{};ppe=30;isp=14;power=[{powers}];{};{rider}", side.replace("weapon=[", weapons), extras.join(";"))
    })
}

/// Red's Ann against Blue's Bo, from two of `any_wider_side`.
pub fn wider_text(top: &str, red: &str, blue: &str) -> String {
    duel_text(top, &red.replace("CARRIER", "Ann"), &blue.replace("CARRIER", "Bo"))
        .replace("[[ally]]", "[[side.fighter]]")
}

/// One or two fights of such sides.
pub fn any_wider_day() -> impl Strategy<Value = String> {
    let later = prop::option::of((any_wider_side(), some_of(&["5 min", "3 hours"])));
    (any_wider_side(), any_wider_side(), later, some_of(&["5", "50", "160"])).prop_map(
        |(red, blue, later, distance)| {
            let next = later.map(|(foes, rest)| {
                let side =
                    side_text("Green", "Cy", &foes.replace("CARRIER", "Cy")).replace("[[ally]]", "[[side.fighter]]");
                format!("[[next]]\nrest='{rest}'\n{}", side.replace("[[side", "[[next.side"))
            });
            wider_text(&format!("distance={distance};ceiling=400;max_rounds=9"), &red, &blue)
                + &next.unwrap_or_default()
        },
    )
}
