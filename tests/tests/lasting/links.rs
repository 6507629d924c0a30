//! The manual reads both as plain files and as a book, so each link must lead somewhere in both.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().canonicalize().unwrap()
}

fn files(folder: &Path) -> BTreeSet<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { [path].into() }).collect()
}

fn is_page(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "md")
}

/// Without its blocks of code.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

fn anchors(page: &Path) -> Vec<String> {
    let slug = |line: &str| {
        let title = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        title.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(slug).collect()
}

/// The file and the anchor of each link that is not to the web.
fn links(page: &Path) -> Vec<(PathBuf, String)> {
    let text = prose(page);
    let targets =
        text.split("](").skip(1).filter_map(|rest| rest.split(')').next()).filter(|link| !link.contains("://"));
    let resolve = |link: &str| {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        let path = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
        (path.canonicalize().unwrap_or(path), anchor.to_owned())
    };
    targets.map(resolve).collect()
}

#[test]
fn every_link_leads_somewhere_and_none_leaves_the_book() {
    let (book, mut faults) = (root().join("docs"), Vec::new());
    let pages = files(&book).into_iter().chain(["README.md", "CHANGELOG.md"].map(|name| root().join(name)));
    for page in pages.filter(|path| is_page(path)) {
        for (file, anchor) in links(&page) {
            let leaves = page.starts_with(&book) && !file.starts_with(&book);
            if leaves || !file.exists() || !anchor.is_empty() && !anchors(&file).contains(&anchor) {
                faults.push(format!("{}: {}#{anchor}", page.display(), file.display()));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_page_is_in_the_summary_and_every_other_file_on_a_page() {
    let (summary, all) = (root().join("docs").join("SUMMARY.md"), files(&root().join("docs")));
    let pages = BTreeSet::from_iter(links(&summary).into_iter().map(|link| link.0).chain([summary]));
    let shown = pages.iter().chain([&root().join("README.md")]).flat_map(|page| links(page)).collect::<Vec<_>>();
    let used = BTreeSet::from_iter(shown.into_iter().map(|link| link.0).filter(|path| !is_page(path)).chain(pages));
    assert_eq!(Vec::from_iter(all.difference(&used)), Vec::<&PathBuf>::new());
}
