//! Warnings, gathered so that a fault which many links share takes one line.

use indexmap::IndexMap;

#[derive(Default)]
pub(super) struct Notes(IndexMap<(&'static str, String), Vec<String>>);

impl Notes {
    pub fn link(&mut self, name: &str, message: impl Into<String>) {
        self.add("link", format!("{name:?}"), message.into());
    }

    /// A joint is named together with the link that it moves.
    pub fn joint(&mut self, name: &str, link: &str, message: impl Into<String>) {
        self.add("joint", format!("{name:?} (link {link:?})"), message.into());
    }

    fn add(&mut self, noun: &'static str, name: String, message: String) {
        let names = self.0.entry((noun, message)).or_default();
        if names.last() != Some(&name) {
            names.push(name);
        }
    }

    pub fn into_warnings(self) -> impl Iterator<Item = String> {
        self.0.into_iter().map(|((noun, message), names)| {
            format!("{noun}{} {}: {message}", if names.len() > 1 { "s" } else { "" }, names.join(", "))
        })
    }
}
