//! Writes docs/options.md from the help of each command.

use std::fmt::Write;
use std::{env, fs};

use clap::{Arg, Args, Command, CommandFactory};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/options.md");
const HEAD: &str =
    "# Every option\n\nThis page is what `--help` prints. [Command line](command-line.md) says what the commands do.\n";

fn row(arg: &Arg) -> String {
    let short = arg.get_short().map(|letter| format!("-{letter}, ")).unwrap_or_default();
    let mut help = arg.get_help().map(ToString::to_string).unwrap_or_default();
    if arg.get_action().takes_values() {
        let values = Vec::from_iter(arg.get_possible_values().iter().map(|value| value.get_name().to_owned()));
        let defaults =
            Vec::from_iter(arg.get_default_values().iter().map(|value| value.to_string_lossy().into_owned()));
        for (label, list) in
            [("one of", values), ("default", defaults)].into_iter().filter(|(_, list)| !list.is_empty())
        {
            write!(help, " [{label}: {}]", list.join(", ")).unwrap();
        }
    }
    let help = help.replace('*', "\\*").replace('<', "&lt;");
    format!("`{short}{arg}` | {help}").replace('|', "\\|").replacen("` \\| ", "` | ", 1)
}

fn rows(command: &Command) -> Vec<String> {
    command.get_arguments().filter(|arg| !arg.is_hide_set() && arg.get_id() != "help").map(row).collect()
}

fn table(rows: &[String]) -> String {
    let lines = String::from_iter(rows.iter().map(|row| format!("| {row} |\n")));
    if rows.is_empty() { lines } else { format!("\n| Option | Does |\n|---|---|\n{lines}") }
}

/// Options that many commands have: the noun for them, and their rows.
type Group = (&'static str, Vec<String>);

fn options_of<T: Args>() -> Vec<String> {
    let mut command = T::augment_args(Command::new(""));
    command.build();
    rows(&command).into_iter().filter(|row| row.starts_with("`-")).collect()
}

fn sections(command: &Command, groups: &[Group]) -> String {
    if command.has_subcommands() {
        let commands = command.get_subcommands().filter(|own| own.get_name() != "help" && !own.is_hide_set());
        return commands.map(|own| sections(own, groups)).collect();
    }
    let (mut own, mut about) = (rows(command), command.get_about().unwrap().to_string() + ".");
    for (noun, shared) in groups {
        if shared.iter().all(|row| own.contains(row)) {
            own.retain(|row| !shared.contains(row));
            write!(about, " It takes the options [for a {noun}](#for-a-{noun}).").unwrap();
        }
    }
    format!("\n## {}\n\n{about}\n{}", command.get_bin_name().unwrap(), table(&own))
}

#[test]
fn the_page_of_options_is_that_of_the_help() {
    let (mut all, model) = (super::Cli::command(), options_of::<super::model::ModelArgs>());
    all.build();
    let rig = options_of::<super::RigArgs>().into_iter().filter(|row| !model.contains(row)).collect();
    let groups = [("rig", rig), ("model", model)];
    let shared = String::from_iter(groups.iter().map(|(noun, rows)| format!("\n## For a {noun}\n{}", table(rows))));
    let page = format!("{HEAD}{shared}{}", sections(&all, &groups));
    if env::var_os("SINEW_WRITE_DOCS").is_some() {
        fs::write(PAGE, &page).unwrap();
    }
    assert!(fs::read_to_string(PAGE).unwrap() == page, "docs/options.md is stale; test again with SINEW_WRITE_DOCS=1");
}
