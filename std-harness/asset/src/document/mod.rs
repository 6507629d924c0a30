//! The tree of values in a TOML or JSON file, each with its place in the text.

mod json;
mod toml;
mod value;

use sinew_model::{limits, room};

pub use toml::parse_value;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Syntax {
    Toml,
    Json,
}

impl Syntax {
    pub(super) fn parse(self, text: &str) -> Result<Located, Fault> {
        let has_room = |costs: room::Costs| costs.check([text]).map_err(|problem| Fault::new(None, problem));
        match self {
            Self::Toml => has_room(room::TOML).and_then(|()| toml::parse(text)),
            Self::Json => has_room(room::JSON).and_then(|()| json::parse(text)),
        }
    }
}

/// The fix for a syntax error at byte `at`. Text pasted from a web page often holds characters that only look right.
pub fn syntax_fix(text: &str, at: usize) -> String {
    let start = text.get(..at).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    if line.contains(['\u{a0}', '\u{200b}', '“', '”', '‘', '’']) {
        "retype this line's curly quotes and special spaces as plain ones".to_owned()
    } else if let Some(number) = number_with_comma(line, at.saturating_sub(start)) {
        format!("{number} has a comma; write the number with a decimal point and no separators")
    } else if line.split('"').skip(1).step_by(2).any(|quoted| quoted.contains('\\')) {
        "correct the text here, and write a path with / in place of \\".to_owned()
    } else {
        "correct the text here".to_owned()
    }
}

/// Such as `1,5`, if it is the whole value of a key and starts before byte `at` of its line.
fn number_with_comma(line: &str, at: usize) -> Option<&str> {
    let value = line[line.get(..at)?.rfind(['=', ':'])? + 1..].trim_start();
    let end = value.find(|c: char| !c.is_ascii_digit() && !"+-.,".contains(c)).unwrap_or(value.len());
    Some(value[..end].trim_end_matches(',')).filter(|number| number.contains(','))
}

/// The depth of what is in a list or a table that starts at byte `at`.
fn deeper(depth: usize, at: usize) -> Result<usize, Fault> {
    limits::NESTING
        .check(depth + 1)
        .map(|()| depth + 1)
        .map_err(|problem| Fault::new(Some(at), format!("this {problem}")))
}

/// A value, and where the text has it.
#[derive(Clone, Debug)]
pub struct Located {
    /// Byte offset in the text.
    pub at: usize,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Located>),
    Table(Vec<Entry>),
    /// One segment of an override's path. It reads as a table of one key, or picks entries from a list.
    Step {
        entry: Box<Entry>,
        /// The segment is an unquoted `*`.
        any: bool,
    },
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    /// Byte offset of the key.
    pub at: usize,
    pub given: Located,
}

impl Located {
    /// A value that is in no text.
    pub fn new(value: Value) -> Self {
        Self { at: 0, value }
    }

    /// One segment of an override's path, and what follows it.
    pub fn step(key: &str, any: bool, given: Self) -> Self {
        Self::new(Value::Step { entry: Box::new(Entry { key: key.to_owned(), at: 0, given }), any })
    }

    /// Its keys and values, if it is a table.
    pub fn entries(&self) -> Option<&[Entry]> {
        match &self.value {
            Value::Table(entries) => Some(entries),
            Value::Step { entry, .. } => Some(std::slice::from_ref(entry)),
            _ => None,
        }
    }

    /// The value under a key of a table, or at a position in a list.
    pub fn get(&self, key: &str) -> Option<&Self> {
        match &self.value {
            Value::List(items) => items.get(key.parse::<usize>().ok()?),
            _ => self.entries()?.iter().find(|entry| entry.key == key).map(|entry| &entry.given),
        }
    }

    pub fn fault(&self, message: impl Into<String>) -> Fault {
        Fault::new(Some(self.at), message)
    }
}

pub type Read<T = ()> = Result<T, Fault>;

/// Something wrong in a document. It gathers its path on the way out of the readers.
#[derive(Clone, Debug)]
pub struct Fault {
    pub at: Option<usize>,
    /// The body, joint or other list entry that it is in.
    pub part: Option<String>,
    /// The dotted keys below that part.
    pub path: String,
    pub message: String,
    /// The key does not suit this entry, though it may suit others: a `*` passes over the entry.
    pub unsuited: bool,
}

impl Fault {
    pub fn new(at: Option<usize>, message: impl Into<String>) -> Self {
        Self { at, part: None, path: String::new(), message: message.into(), unsuited: false }
    }

    pub fn unsuited(self) -> Self {
        Self { unsuited: true, ..self }
    }

    /// The same fault, seen from the table or list that holds `key`.
    pub fn under(mut self, key: &str) -> Self {
        if self.part.is_none() {
            self.path = if self.path.is_empty() { key.to_owned() } else { format!("{key}.{}", self.path) };
        }
        self
    }

    /// Its part, path and message.
    pub fn describe(&self) -> String {
        let pieces = [self.part.as_deref().unwrap_or_default(), &self.path, &self.message];
        pieces.into_iter().filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join(": ")
    }
}
