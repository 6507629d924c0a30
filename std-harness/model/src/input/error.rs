//! What went wrong with a file, where, and how to put it right.

use std::fmt;

/// Bad input. It displays as `file:line:column: what is wrong; the fix`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    file: String,
    line_and_column: Option<(usize, usize)>,
    message: String,
}

impl Error {
    /// An error about `file` as a whole. The message should end with the fix.
    #[doc(hidden)]
    pub fn new(file: impl Into<String>, message: impl Into<String>) -> Self {
        Self { file: file.into(), line_and_column: None, message: printable(&message.into()) }
    }

    /// The same error at this line and column, counted from 1.
    #[doc(hidden)]
    pub fn at_line(self, line: usize, column: usize) -> Self {
        Self { line_and_column: Some((line, column)), ..self }
    }

    /// The same error at byte `offset` of the file's `text`.
    #[doc(hidden)]
    pub fn at(self, text: &str, offset: Option<usize>) -> Self {
        let Some(before) = offset.and_then(|offset| text.get(..offset)) else { return self };
        let line = before.rsplit('\n').next().unwrap_or_default();
        self.at_line(before.matches('\n').count() + 1, line.chars().count() + 1)
    }

    /// Its file, its line and column if it has them, and its message.
    #[doc(hidden)]
    pub fn parts(&self) -> (&str, Option<(usize, usize)>, &str) {
        (&self.file, self.line_and_column, &self.message)
    }
}

/// A message quotes the input, which may be megabytes long or hold codes that a terminal would act on.
fn printable(message: &str) -> String {
    /// Characters kept at each end: the place comes first, and the fix last.
    const KEPT: usize = 1000;
    let end = message.chars().count().saturating_sub(KEPT);
    let mut shown = String::new();
    for (index, c) in message.chars().enumerate() {
        match c {
            _ if (KEPT..end).contains(&index) => shown.extend((index == KEPT).then_some('…')),
            _ if c.is_control() && c != '\n' => shown.extend(c.escape_default()),
            _ => shown.push(c),
        }
    }
    shown
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line_and_column {
            Some((line, column)) => write!(f, "{}:{line}:{column}: {}", self.file, self.message),
            None => write!(f, "{}: {}", self.file, self.message),
        }
    }
}

impl std::error::Error for Error {}

/// The fix for an unknown word: the nearest known one, or else the choices.
pub fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    suggest_among(word, &Vec::from_iter(known))
}

/// It is not generic, so that it is compiled once and not for each caller.
fn suggest_among(word: &str, known: &[&str]) -> String {
    const LISTED_MAX: usize = 32;
    const LIKENESS_MIN: f64 = 0.6;
    let word: String = word.to_lowercase().chars().take(64).collect();
    let sorted_parts = |name: &str| {
        let mut parts: Vec<String> = name.split(['_', '-', ' ']).map(str::to_owned).collect();
        parts.sort();
        parts
    };
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        if sorted_parts(&name) == sorted_parts(&word) {
            return 1.0;
        }
        let floor = if word.len() >= 3 && name.starts_with(&word) { LIKENESS_MIN } else { 0.0 };
        strsim::normalized_damerau_levenshtein(&name, &word).max(floor)
    };
    let nearest = known.iter().rev().map(|name| (likeness(name), name)).max_by(|a, b| a.0.total_cmp(&b.0));
    // Of many names such as `hand.x`, those of the same owner.
    let owner = |name: &str| name.rsplit_once('.').map(|parts| parts.0.to_lowercase());
    let kin =
        Vec::from_iter(known.iter().copied().filter(|name| owner(name).is_some_and(|own| Some(own) == owner(&word))));
    let known = if known.len() > LISTED_MAX && !kin.is_empty() { &kin } else { known };
    match nearest {
        Some((likeness, name)) if likeness >= LIKENESS_MIN => format!("did you mean `{name}`?"),
        Some(_) if known.len() <= LISTED_MAX => format!("use one of: {}", known.join(", ")),
        Some(_) => format!("use one of: {} and {} more", known[..LISTED_MAX].join(", "), known.len() - LISTED_MAX),
        None => "there are none to choose from, so add one first".to_owned(),
    }
}
