//! A paste's lines, without the marks of forums and the breaks of PDFs.

use super::clauses::{known_start, labeled, starts_with_figure};
use super::tables;
use crate::scenario::import::labels::Label;
use crate::scenario::import::pattern;

/// A shorter line was ended by its writer, not by a margin.
const SHORTEST_WRAPPED: usize = 25;
/// Enough of a line's end to tell whether it goes on.
const TAIL_BYTES: usize = 60;

pattern!(BB_CELL_END, r"\[/t[dh]\]");
pattern!(
    BB_CODE,
    r"\[/?(?:[bius*]|url|color|size|font|center|left|right|quote|code|list|[ou]l|li|spoiler|table|t[rdh]|h[1-6r]|indent)(?:[= ][^\]]*)?\]"
);
pattern!(STRUCK_OUT, r"~~[^~]*~~|\[s\][^\[]*\[/s\]");
pattern!(LINK, r"\[([^\[\]]*)\]\(https?:[^()]*\)");
pattern!(EMPHASIS, r"\*\*+|__+|`+|(^|[ (|])[*_]([^ *_][^*_]*)[*_]");
pattern!(BULLET, r"^(?:[>•·▪●◦\s]|#+ |[-–*+] +([^0-9 ])|[-–*] |[-*]([a-z])|[0-9]{1,2}[.)] )+");
pattern!(FRAME, r"^[=~*-]{2,} *| *[=~*#-]{2,}$");
pattern!(TABLE_RULE, r"^[-=: +|]*[|+][-=: +|]*$|^[-=]+(?:\s+[-=]+)+$");
pattern!(
    OPEN_END,
    r"(?:[,+/&]|\b(?:and|or|to|per|of|with|on|an?|the|its|does|inflicts|deals|vs\.?|is|are|has|as|for|at|by|plus))$"
);
pattern!(UNIT_START, r"^(?:\(|(?:m\.?d|s\.d\.c)\.?(?:$|[,;)]| [a-z(]))");

#[derive(Clone, Debug)]
pub struct Line {
    pub number: usize,
    /// Where it starts in the paste.
    pub offset: usize,
    /// Empty for a gap between paragraphs.
    pub text: String,
    /// Whether it starts with a bullet or the like, and so continues no other.
    pub is_item: bool,
}

pub fn lines(text: &str) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    let mut offset = 0;
    for (index, written) in text.split('\n').enumerate() {
        let is_rule = written.contains(['-', '=']) && TABLE_RULE.is_match(written.trim());
        if !is_rule {
            let (text, is_item) = unmarked(written);
            lines.push(Line { number: index + 1, offset, text, is_item });
        }
        offset += written.len() + 1;
    }
    tables::label_cells(&mut lines);
    rejoined(lines)
}

fn unmarked(line: &str) -> (String, bool) {
    let line = line.replace('\u{a0}', " ").replace(['\u{ad}', '\u{200b}'], "").replace('ﬁ', "fi").replace('ﬂ', "fl");
    let line = STRUCK_OUT.replace_all(&line, "").replace("[*]", "• ");
    let line = LINK.replace_all(&line, "$1");
    let line = BB_CELL_END.replace_all(&line, "|");
    let line = BB_CODE.replace_all(&line, "");
    let line = EMPHASIS.replace_all(&line, "$1$2");
    let line = FRAME.replace_all(line.trim(), "");
    let bare = BULLET.replace(&line, "$1$2");
    (bare.trim().to_owned(), bare != line)
}

fn rejoined(lines: Vec<Line>) -> Vec<Line> {
    let mut whole: Vec<Line> = Vec::new();
    for line in lines {
        let Some(last) = whole.last_mut().filter(|last| goes_on(&last.text, &line)) else {
            whole.push(line);
            continue;
        };
        if !ends_in_broken_word(&last.text) {
            last.text.push(' ');
        } else if line.text.starts_with(char::is_lowercase) {
            last.text.pop();
        }
        last.text.push_str(&line.text);
    }
    whole
}

fn ends_in_broken_word(text: &str) -> bool {
    text.strip_suffix('-').is_some_and(|word| word.ends_with(char::is_alphabetic))
}

fn goes_on(whole: &str, Line { text: next, is_item, .. }: &Line) -> bool {
    if whole.is_empty() || next.is_empty() || *is_item {
        return false;
    }
    let tail = &whole[whole.floor_char_boundary(whole.len().saturating_sub(TAIL_BYTES))..];
    let is_in_brackets = tail.rfind('(') > tail.rfind(')') && next.contains(')');
    if is_in_brackets || ends_in_broken_word(tail) || breaks_label(tail, next) {
        return true;
    }
    let has_label = next.split([',', ';']).next().is_some_and(|first| first.contains(':') || labeled(first).is_some());
    let starts_afresh = has_label || known_start(next).is_some_and(|(_, rest)| starts_with_figure(rest));
    // Notes typed all in lower case are not from a book.
    let is_wrapped = whole.len() >= SHORTEST_WRAPPED && whole.contains(char::is_uppercase);
    let ends_in_figure = tail.ends_with(|c: char| c.is_ascii_digit());
    let continues_sentence = is_wrapped && next.starts_with(char::is_lowercase) && !tail.ends_with(':');
    let gives_value = starts_with_figure(next) && !next.starts_with(['+', '-']) && ends_in_label(tail);
    let ends_open = OPEN_END.is_match(tail) && (is_wrapped || tail.ends_with(char::is_lowercase));
    !starts_afresh && (ends_open || continues_sentence || gives_value || ends_in_figure && UNIT_START.is_match(next))
}

/// The last word, the last two, and so on.
fn endings(text: &str) -> impl Iterator<Item = &str> {
    let starts = text.rmatch_indices(' ').map(|(at, _)| at + 1).chain([0]);
    starts.take(4).map(|at| &text[at..]).take_while(|words| !words.contains(|c: char| c.is_ascii_digit()))
}

/// "Hit" and then "Points: 32".
fn breaks_label(tail: &str, next: &str) -> bool {
    let Some((end, _)) = next.split_once(':').filter(|(end, _)| end.len() < TAIL_BYTES) else { return false };
    let are_both_labels = |start: &str| Label::of(start).is_some() && Label::of(end).is_some();
    let completes = |start: &str| Label::of(&format!("{start} {end}")).is_some() && !are_both_labels(start);
    tail.ends_with(char::is_alphabetic) && endings(tail).any(completes)
}

/// A unit is none: in "80 M.D.C." no value is owed.
fn ends_in_label(tail: &str) -> bool {
    let is_owed =
        |label: &str| tail.ends_with(':') || !tail[..tail.len() - label.len()].trim_end().ends_with(char::is_numeric);
    endings(tail).any(|label| matches!(Label::of(label), Some(Label::Fighter(_) | Label::Weapon(_))) && is_owed(label))
}
