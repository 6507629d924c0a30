//! Seeded changes to a text. Most keep its syntax, so that they reach what lies behind the parser.

use std::ops::Range;

use sinew_tests::random::Random;

const NUMBERS: [&str; 30] = [
    "0",
    "-0",
    "1",
    "-1",
    "2",
    "3",
    "0.5",
    "-0.5",
    "1e-5",
    "1e-9",
    "1e-30",
    "1e-320",
    "15.9",
    "60",
    "180",
    "-360",
    "255",
    "1000",
    "65537",
    "1e6",
    "-1e6",
    "1e12",
    "2147483647",
    "-2147483648",
    "4294967296",
    "18446744073709551616",
    "9e29",
    "1e308",
    "inf",
    "nan",
];
const MARKS: [&str; 30] = [
    "\"", "'", "\\", ",", ";", ":", "=", ".", "*", "-", "#", "&", "(", ")", "[", "]", "{", "}", "<", ">", "/", " ",
    "\t", "\n", "é", "左", "\u{a0}", "\u{feff}", "\u{1a}", "\0",
];
const WORDS: [&str; 7] = ["", "none", "null", "world", "true", "false", "*"];

/// `sample` with a few changes.
pub fn mutate(sample: &str, random: &mut Random) -> String {
    let mut text = sample.to_owned();
    for _ in 0..random.pick(&[1, 1, 1, 2, 2, 3, 6]) {
        let (range, new) = change(&text, random);
        text.replace_range(range, &new);
    }
    text
}

/// One of `parts`, or the start of the text if there are none.
fn any(random: &mut Random, parts: &[Range<usize>]) -> Range<usize> {
    if parts.is_empty() { 0..0 } else { random.pick(parts) }
}

/// A part of `text`, and what to put in its place.
fn change(text: &str, random: &mut Random) -> (Range<usize>, String) {
    let tokens = runs(text, |c| c.is_alphanumeric() || "_.+-".contains(c));
    let (numbers, words): (Vec<_>, Vec<_>) =
        tokens.iter().cloned().partition(|token| text[token.clone()].parse::<f64>().is_ok());
    let lines = runs(text, |c| c != '\n');
    let (line, at) = (any(random, &lines), any(random, &tokens));
    let mut copy = |parts: &[Range<usize>]| text[any(random, parts)].to_owned();
    let (other_number, other_word, other_line) = (copy(&numbers), copy(&words), copy(&lines));
    match random.below(20) {
        0..7 => (any(random, &numbers), random.pick(&NUMBERS).into()),
        7..9 => (any(random, &numbers), other_number),
        9..11 => (any(random, &words), other_word),
        11 => (at, random.pick(&WORDS).into()),
        12 | 13 => (line, String::new()),
        14 => (line.start..line.start, other_line + "\n"),
        15 => (line.start..line.start, text[line.start..any(random, &lines).start.max(line.start)].to_owned()),
        16 => (line.start..any(random, &lines).start.max(line.start), String::new()),
        17 => (at.end..at.end, random.pick(&MARKS).into()),
        18 => (any(random, &runs(text, |c| c.is_ascii_punctuation())), random.pick(&MARKS).into()),
        _ => (at.start..text.len(), String::new()),
    }
}

/// Where `text` has unbroken runs of such characters.
fn runs(text: &str, belongs: impl Fn(char) -> bool) -> Vec<Range<usize>> {
    let starts = |run: &str| run.as_ptr().addr() - text.as_ptr().addr();
    text.split(|c| !belongs(c)).filter(|run| !run.is_empty()).map(|run| starts(run)..starts(run) + run.len()).collect()
}
