//! Canonical TOML: one spelling for each value.

use std::f64::consts::PI;

use super::Kind;

pub enum Toml {
    Atom(String),
    List(Vec<Toml>, Wrap),
    Table(Vec<(String, Toml)>),
    /// A table or a list of tables at the top of a file, under headers.
    Section(Box<Toml>),
}

/// When a list has an item to a line.
#[derive(Clone, Copy)]
pub enum Wrap {
    Never,
    WhenLong,
    Always,
}

const LINE_MAX: usize = 100;

impl Toml {
    /// The fewest digits that read back as the same number.
    pub fn number(value: f64) -> Self {
        Self::Atom(match value.abs() {
            0.0 => "0".to_owned(),
            1e-4..1e9 => format!("{value}"),
            _ => format!("{value:e}"),
        })
    }

    /// In degrees if a short figure gives exactly this angle, and otherwise in radians.
    pub fn angle(radians: f64) -> Self {
        let degrees = format!("{} deg", Self::number(libm::round(radians * 180.0 / PI * 1e3) / 1e3).inline());
        let is_exact = radians != 0.0 && Kind::Angle.parse(&degrees) == Ok(radians);
        if is_exact { Self::text(&degrees) } else { Self::number(radians) }
    }

    pub fn text(text: &str) -> Self {
        let mut quoted = String::from('"');
        for c in text.chars() {
            match c {
                '"' | '\\' => quoted.extend(['\\', c]),
                '\n' => quoted.push_str("\\n"),
                _ if c.is_control() => quoted.push_str(&format!("\\u{:04X}", u32::from(c))),
                _ => quoted.push(c),
            }
        }
        Self::Atom(quoted + "\"")
    }

    /// A list on one line.
    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(items.into_iter().collect(), Wrap::Never)
    }

    /// The same table without these keys.
    pub fn without(mut self, keys: &[&str]) -> Self {
        if let Self::Table(entries) = &mut self {
            entries.retain(|(key, _)| !keys.contains(&key.as_str()));
        }
        self
    }

    /// As it follows the `=` of a key.
    pub fn inline(&self) -> String {
        match self {
            Self::Atom(text) => text.clone(),
            Self::List(items, wrap) => {
                let items: Vec<String> = items.iter().map(Self::inline).collect();
                let line = items.join(", ");
                let is_wrapped = match wrap {
                    Wrap::Never => false,
                    Wrap::WhenLong => line.len() > LINE_MAX,
                    Wrap::Always => !items.is_empty(),
                };
                if is_wrapped { format!("[\n    {},\n]", items.join(",\n    ")) } else { format!("[{line}]") }
            }
            Self::Table(entries) if entries.is_empty() => "{}".to_owned(),
            Self::Table(entries) => {
                let pairs: Vec<String> =
                    entries.iter().map(|(key, value)| format!("{key} = {}", value.inline())).collect();
                format!("{{ {} }}", pairs.join(", "))
            }
            Self::Section(value) => value.inline(),
        }
    }

    /// A table as a whole file. Its sections come after its other keys.
    pub fn file(&self) -> String {
        self.lines("")
    }

    /// Of a table whose path is `prefix`, with its dot. A section within another counts even if it is empty.
    fn lines(&self, prefix: &str) -> String {
        let Self::Table(entries) = self else { return String::new() };
        let mut text = String::new();
        let (sections, others): (Vec<_>, Vec<_>) =
            entries.iter().partition(|entry| matches!(entry.1, Self::Section(_)));
        for (key, value) in others.into_iter().chain(sections) {
            let Self::Section(section) = value else {
                text.extend([key, " = ", &value.inline(), "\n"]);
                continue;
            };
            let (header, tables) = match &**section {
                Self::List(tables, _) => (format!("[[{prefix}{key}]]\n"), &tables[..]),
                table => (format!("[{prefix}{key}]\n"), std::slice::from_ref(table)),
            };
            let lines = tables.iter().map(|table| table.lines(&format!("{prefix}{key}.")));
            for lines in lines.filter(|lines| !(lines.is_empty() && prefix.is_empty())) {
                text.extend([if text.is_empty() { "" } else { "\n" }, &header, &lines]);
            }
        }
        text
    }
}
