//! The lines of a replay, and folding those that tell of a miss.

use std::collections::VecDeque;

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub text: String,
    /// Who missed, if it tells of a miss and nothing more.
    pub miss_by: Option<String>,
}

impl Line {
    pub(super) fn new(text: String) -> Self {
        Self { text, miss_by: None }
    }

    fn is_heading(&self) -> bool {
        !self.text.starts_with(' ')
    }
}

/// Counts each round's misses in one line at its end.
pub fn fold_misses(mut lines: impl Iterator<Item = Line>) -> impl Iterator<Item = String> {
    let mut misses: Vec<(String, usize)> = Vec::new();
    let mut ready: VecDeque<String> = VecDeque::new();
    std::iter::from_fn(move || {
        while ready.is_empty() {
            let line = lines.next();
            if let Some(name) = line.as_ref().and_then(|line| line.miss_by.clone()) {
                match misses.iter_mut().find(|(known, _)| *known == name) {
                    Some((_, count)) => *count += 1,
                    None => misses.push((name, 1)),
                }
                continue;
            }
            if !misses.is_empty() && line.as_ref().is_none_or(Line::is_heading) {
                let each: Vec<String> = misses.drain(..).map(|(name, count)| format!("{count} by {name}")).collect();
                ready.push_back(format!("  Misses: {}.", each.join(", ")));
            }
            let Some(line) = line else { break };
            ready.push_back(line.text);
        }
        ready.pop_front()
    })
}
