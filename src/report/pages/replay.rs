//! `replay`: one trial, under one stack or two.

use serde_json::{Value as Json, json};

use crate::report::{Depth, Page, narrate};
use crate::study::Replay;

/// Each stack's account, and how many lines they share before they part.
fn accounts(replay: &Replay<'_>) -> (Vec<Vec<String>>, usize) {
    let accounts: Vec<Vec<String>> =
        replay.group.cells.iter().zip(&replay.events).map(|(cell, events)| narrate(&cell.battles, events)).collect();
    let shared = (0..accounts[0].len())
        .take_while(|&line| accounts.iter().all(|account| account.get(line) == accounts[0].get(line)))
        .count();
    (accounts, shared)
}

pub fn page(replay: &Replay<'_>) -> Page {
    let (group, (accounts, shared)) = (replay.group, accounts(replay));
    let stacks: Vec<&str> = group.stacks.iter().map(|stack| stack.name.as_str()).collect();
    let mut page = Page::new(
        format!(
            "{}, trial {} of seed {}, under {}",
            group.document.name,
            replay.trial,
            replay.seed,
            crate::words::listed(&stacks, "and")
        ),
        Depth::Brief,
    );
    page.lines(accounts[0][..shared].to_vec());
    if accounts.iter().all(|account| account.len() == shared) {
        if stacks.len() > 1 {
            page.paragraph("The stacks never part: this trial is the same under both.");
        }
        return page;
    }
    page.heading("Here the stacks part");
    for (stack, account) in stacks.iter().zip(&accounts) {
        page.subheading(format!("Under {stack}"));
        page.lines(account[shared..].to_vec());
    }
    page
}

pub fn json(replay: &Replay<'_>) -> Json {
    let (accounts, shared) = accounts(replay);
    let parts_at = accounts.iter().any(|account| account.len() > shared).then_some(shared);
    let accounts: Json = replay
        .group
        .stacks
        .iter()
        .zip(accounts)
        .map(|(stack, lines)| json!({ "rules": stack.name, "lines": lines }))
        .collect();
    json!({ "format": 1, "scenario": replay.group.document.name, "seed": replay.seed, "trial": replay.trial, "parts_at": parts_at, "accounts": accounts })
}
