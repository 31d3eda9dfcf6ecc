//! `replay`: one trial, under one stack or several. A trial can run to millions of lines, so each format is
//! written as it is played, and the workbench gets only the start.

use std::io::{self, Write};
use std::ops::Range;

use serde::{Serialize, Serializer};

use crate::report::{Block, Depth, Page, data, markdown, narrate, terminal};
use crate::study::Replay;
use crate::words::{counted, grouped, listed, printable};

/// The workbench's data has this many lines, over all stacks...
const EXCERPT_LINES: usize = 100_000;
/// ...and its page this many of each passage.
const SHOWN_LINES: usize = 2_000;

/// A trial's lines under each stack, up to a limit.
pub struct Accounts<'r> {
    replay: &'r Replay<'r>,
    most_lines: usize,
    /// The first line in which the stacks differ.
    parts_at: Option<usize>,
}

enum Part {
    Words(Block),
    /// Some of one stack's lines.
    Passage(usize, Range<usize>),
}

impl<'r> Accounts<'r> {
    pub fn whole(replay: &'r Replay<'r>) -> Self {
        Self::up_to(replay, usize::MAX)
    }

    pub fn excerpt(replay: &'r Replay<'r>) -> Self {
        Self::up_to(replay, EXCERPT_LINES / replay.cells.len())
    }

    fn up_to(replay: &'r Replay<'r>, most_lines: usize) -> Self {
        let accounts = Self { replay, most_lines, parts_at: None };
        let parting = |cell: usize| {
            let ended = |cell: usize| accounts.lines(cell).map(Some).chain([None]);
            ended(0).zip(ended(cell)).position(|(reference, own)| reference != own)
        };
        Self { parts_at: (1..replay.cells.len()).filter_map(parting).min(), ..accounts }
    }

    fn every_line(&self, cell: usize) -> impl Iterator<Item = String> {
        narrate(&self.replay.cells[cell].battles, self.replay.events(cell))
    }

    fn lines(&self, cell: usize) -> impl Iterator<Item = String> {
        self.every_line(cell).take(self.most_lines)
    }

    fn passage(&self, cell: usize, lines: Range<usize>) -> impl Iterator<Item = String> {
        self.every_line(cell).take(lines.end).skip(lines.start)
    }

    fn is_whole(&self) -> bool {
        let fits = |cell: usize| self.every_line(cell).nth(self.most_lines).is_none();
        self.most_lines == usize::MAX || (0..self.replay.cells.len()).all(fits)
    }

    fn stacks(&self) -> Vec<&str> {
        self.replay.group.stacks.iter().map(|stack| stack.name.as_str()).collect()
    }

    fn titled_page(&self) -> Page {
        let Replay { group, seed, trial, .. } = self.replay;
        let stacks = listed(&self.stacks(), "and");
        Page::new(format!("{}, trial {trial} of seed {seed}, under {stacks}", group.document.name), Depth::Brief)
    }

    fn parts(&self) -> Vec<Part> {
        let mut parts = vec![Part::Passage(0, 0..self.parts_at.unwrap_or(usize::MAX))];
        if let Some(parts_at) = self.parts_at {
            parts.push(Part::Words(Block::Heading("Here the stacks part".to_owned())));
            for (cell, stack) in self.stacks().into_iter().enumerate() {
                parts.push(Part::Words(Block::Subheading(format!("Under {stack}"))));
                parts.push(Part::Passage(cell, parts_at..usize::MAX));
            }
        } else if self.replay.cells.len() > 1 {
            parts.push(Part::Words(Block::Paragraph(match self.is_whole() {
                true => "The stacks never part: this trial is the same under both.".to_owned(),
                false => format!("The stacks do not part in the first {} lines.", grouped(self.most_lines)),
            })));
        }
        parts
    }

    /// For the workbench: the start of each passage.
    pub fn page(&self) -> Page {
        let mut page = self.titled_page();
        for part in self.parts() {
            match part {
                Part::Words(block) => page.blocks.push(block),
                Part::Passage(cell, lines) => {
                    let mut lines = self.passage(cell, lines);
                    page.lines(lines.by_ref().take(SHOWN_LINES).collect());
                    if lines.next().is_some() {
                        let shown = counted(SHOWN_LINES, "line");
                        page.note(format!("The page stops after {shown}. The command line tells the whole fight."));
                    }
                }
            }
        }
        page
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write(out, terminal::render, terminal::verbatim, ["", ""])
    }

    /// No line is only backticks, whatever the names in it, so none can close the fence.
    pub fn write_markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write(out, |page| markdown::render(page, false), printable, ["```text\n", "```\n"])
    }

    fn write(
        &self,
        out: &mut dyn Write,
        render: fn(&Page) -> String,
        verbatim: fn(&str) -> String,
        [opening, closing]: [&str; 2],
    ) -> io::Result<()> {
        write!(out, "{}", render(&self.titled_page()))?;
        for part in self.parts() {
            match part {
                Part::Words(block) => {
                    write!(out, "\n{}", render(&Page { blocks: vec![block], ..Page::new("", Depth::Brief) }))?;
                }
                Part::Passage(cell, lines) => {
                    write!(out, "\n{opening}")?;
                    self.passage(cell, lines).try_for_each(|line| writeln!(out, "{}", verbatim(&line)))?;
                    write!(out, "{closing}")?;
                }
            }
        }
        Ok(())
    }

    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let stacks = self.stacks();
        let of_stack = |cell: usize| self.lines(cell).map(move |line| (cell, line));
        let rows = (0..stacks.len()).flat_map(of_stack).map(|(cell, line)| [stacks[cell].to_owned(), line]);
        data::write_csv(out, ["rules", "line"], rows)
    }

    pub fn json(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Whole<'a> {
            format: u32,
            scenario: &'a str,
            seed: u64,
            trial: u64,
            parts_at: Option<usize>,
            is_whole: bool,
            accounts: Vec<Account<'a>>,
        }
        #[derive(Serialize)]
        struct Account<'a> {
            rules: &'a str,
            lines: Lines<'a>,
        }
        let account = |(cell, rules)| Account { rules, lines: Lines(self, cell) };
        Whole {
            format: 1,
            scenario: &self.replay.group.document.name,
            seed: self.replay.seed,
            trial: self.replay.trial,
            parts_at: self.parts_at,
            is_whole: self.is_whole(),
            accounts: self.stacks().into_iter().enumerate().map(account).collect(),
        }
    }
}

/// One stack's lines, played as they are serialized.
struct Lines<'a>(&'a Accounts<'a>, usize);

impl Serialize for Lines<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.lines(self.1))
    }
}
