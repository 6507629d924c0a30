//! Follows each page of `docs/guides` and `docs/learn` from top to bottom, in an empty folder.
//!
//! | Block | Is |
//! |---|---|
//! | `toml` or `rust` | A file, which a comment on its first line names |
//! | `console` | Commands after `$ `, each of which must succeed and print the lines below it. `…` is any text, and alone any lines |
//! | `text` | A formula |
//! | `sh` that starts with [`HARDWARE`] or [`BROWSER`] | Commands that are parsed, but not run |

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use super::*;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
const HARDWARE: &str = "# Needs a Pico";
const BROWSER: &str = "# Needs a browser";
/// Where the guides' mock board listens. Here a free port takes its place.
const ADDRESS: &str = "127.0.0.1:7000";
/// Set for the copy of this program that stands for the lockstep guide's `cargo run`.
const AS_GAME: &str = "SINEW_GUIDE_AS_GAME";
/// For how long a command that only looks at a board is repeated, since a reader types more slowly than servos move.
const PATIENCE: Duration = Duration::from_secs(30);

mod game {
    sinew_tests::lockstep_guide!();

    pub fn run() {
        main().unwrap();
    }
}

/// Somebody at a terminal.
struct Reader {
    folder: Folder,
    /// `SINEW_PORT`.
    port: String,
    board: Option<Child>,
    address: String,
    commands: usize,
    /// Whether the sample file is another than the guide's, so that commands print other things.
    has_own_sample: bool,
    /// Files that the reader has brought, and so does not write.
    own_files: Vec<String>,
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.board.iter_mut().for_each(|child| _ = child.kill().and_then(|()| child.wait()));
    }
}

/// The words of a line, as a shell finds them. Its only syntax may be single quotes and a comment.
fn words(line: &str) -> Vec<String> {
    let (mut words, mut is_quoted) = (vec![String::new()], false);
    for letter in line.split("  # ").next().unwrap().chars() {
        match letter {
            '\'' => is_quoted = !is_quoted,
            ' ' if !is_quoted => words.push(String::new()),
            _ if is_quoted || letter.is_alphanumeric() || "-_=.:/%@".contains(letter) => {
                words.last_mut().unwrap().push(letter);
            }
            _ => panic!("{letter:?} is not understood in: {line}"),
        }
    }
    assert!(!is_quoted, "a quote is open in: {line}");
    words.retain(|word| !word.is_empty());
    words
}

/// Whether `text` is `shown`, where each item that `is_gap` stands for any items.
fn agrees<T>(shown: &[T], text: &[T], is_gap: fn(&T) -> bool, same: fn(&T, &T) -> bool) -> bool {
    match shown {
        [] => text.is_empty(),
        [gap, rest @ ..] if is_gap(gap) => (0..=text.len()).any(|skip| agrees(rest, &text[skip..], is_gap, same)),
        [first, rest @ ..] => {
            text.split_first().is_some_and(|(item, after)| same(first, item) && agrees(rest, after, is_gap, same))
        }
    }
}

fn shows(shown: &str, printed: &str) -> bool {
    let [shown, printed]: [Vec<Vec<char>>; 2] =
        [shown, printed].map(|text| text.lines().map(|line| line.chars().collect()).collect());
    agrees(&shown, &printed, |line| line == &['…'], |a, b| agrees(a, b, |letter| *letter == '…', char::eq))
}

impl Reader {
    /// Gives the number of commands that were run.
    fn follow(guide: &str) -> usize {
        Self::follow_with(guide, None).commands
    }

    /// `sample` takes the place of the guide's sample file.
    fn follow_with(guide: &str, sample: Option<&[u8]>) -> Self {
        Self::follow_in(Folder::with(&[]), guide, sample)
    }

    /// The files in `folder` take the place of those that the guide writes.
    fn follow_in(folder: Folder, guide: &str, sample: Option<&[u8]>) -> Self {
        let (address, own_files) = (ADDRESS.to_owned(), folder.names());
        let has_own_sample = sample.is_some() || !own_files.is_empty();
        let mut reader =
            Self { folder, port: String::new(), board: None, address, commands: 0, has_own_sample, own_files };
        let path = Path::new(ROOT).join("docs/guides").join(guide);
        let page = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        assert!(page.matches("```").count().is_multiple_of(2) && !page.contains("~~~"), "{guide} has an odd fence");
        for (index, part) in page.split("```").enumerate() {
            if index % 2 == 1 {
                reader.block(part);
                continue;
            }
            // A sample file is one that the text links to, in the guides' own folder.
            let links = part.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
            for link in links.filter(|link| !link.is_empty() && !link.contains("://")) {
                let bytes =
                    fs::read(path.with_file_name(link)).unwrap_or_else(|_| panic!("{guide}: there is no {link}"));
                if !link.contains('/') && !link.ends_with(".md") {
                    reader.folder.write(link, sample.unwrap_or(&bytes));
                }
            }
        }
        reader
    }

    fn block(&mut self, block: &str) {
        let (language, text) = block.split_once('\n').unwrap();
        match (language, text.lines().next().unwrap()) {
            ("console", first) if first.starts_with("$ ") => {
                for step in text[2..].split("\n$ ") {
                    let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
                    self.type_in(line, shown);
                }
            }
            ("sh", HARDWARE | BROWSER) => text.lines().skip(1).for_each(|line| self.parse(line)),
            // It is compiled into this program.
            ("rust", "// src/main.rs") => {}
            ("text", _) => {}
            ("toml", "# Cargo.toml") => check_manifest(text),
            ("toml", first) if first.starts_with("# ") && first.ends_with(".toml") => {
                self.folder.write(&first[2..], text);
            }
            _ => panic!("this block is not understood:\n{block}"),
        }
    }

    fn sinew(&self, arguments: &[&str]) -> Command {
        let mut command = self.folder.command("");
        command.args(arguments).env("SINEW_PORT", &self.port);
        command
    }

    /// Sees that the command takes these words. `--help` ends it before it opens any port.
    fn parse(&self, line: &str) {
        match &words(line).iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["sinew", arguments @ ..] => _ = printed_by(self.sinew(arguments).arg("--help")),
            ["export", setting] if setting.starts_with("SINEW_PORT=") => {}
            _ => panic!("this command is not understood: {line}"),
        }
    }

    fn type_in(&mut self, line: &str, shown: &str) {
        let (words, start) = (words(line), Instant::now());
        if words.last().is_some_and(|out| self.own_files.contains(out)) {
            return;
        }
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let only_looks = matches!(words[..], ["sinew", "board", "status" | "glove", ..]);
        loop {
            let printed = self.run(&words).replace(&self.address, ADDRESS);
            if shows(shown, &printed) || self.has_own_sample && !only_looks {
                break self.commands += 1;
            }
            assert!(
                only_looks && start.elapsed() < PATIENCE,
                "$ {line}\nthe guide shows:\n{shown}\nbut it prints:\n{printed}"
            );
        }
    }

    fn run(&mut self, words: &[&str]) -> String {
        match words {
            ["sinew", arguments @ .., "--listen", ADDRESS] if self.board.is_none() => {
                let mut command = self.sinew(arguments);
                command.args(["--listen", "127.0.0.1:0", "--seconds", "300"]).stdout(Stdio::piped());
                let out = self.board.insert(command.spawn().unwrap()).stdout.take().unwrap();
                let greeting = BufReader::new(out).lines().next().expect("the board starts").unwrap();
                self.address = greeting.split_once("tcp:").unwrap().1.to_owned();
                greeting
            }
            ["export", setting] if self.board.is_some() && *setting == format!("SINEW_PORT=tcp:{ADDRESS}") => {
                self.port = format!("tcp:{}", self.address);
                String::new()
            }
            ["sinew", arguments @ ..] if !arguments.iter().any(|word| ["--listen", "--port"].contains(word)) => {
                printed_by(&mut self.sinew(arguments))
            }
            ["cargo", "run", "--release"] => {
                let mut game = Command::new(std::env::current_exe().unwrap());
                game.args(["--exact", "guides::lockstep_game", "--nocapture"]).env(AS_GAME, "1");
                printed_by(game.current_dir(self.folder.0.path())).split_once(AS_GAME).unwrap().1.to_owned()
            }
            _ => panic!("this command is not understood: {words:?}"),
        }
    }
}

/// The warnings and then the results of a command that must succeed, without its progress.
fn printed_by(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{command:?}: {}\n{err}{out}", output.status);
    let is_progress = |line: &&str| line.contains("%), about ");
    err.split_inclusive('\n').filter(|line| !is_progress(line)).chain([out.as_str()]).collect()
}

/// Each dependency is where the guide says, and they are those that its program is compiled with here.
fn check_manifest(text: &str) {
    toml::de::DeTable::parse(text).unwrap();
    let mut names = Vec::new();
    for line in text.split_once("[dependencies]\n").unwrap().1.lines() {
        let (name, path) =
            line.strip_suffix("\" }").and_then(|line| line.split_once(" = { path = \"../sinew/")).expect(line);
        let manifest = fs::read_to_string(Path::new(ROOT).join(path).join("Cargo.toml")).expect(line);
        assert_has(&manifest, &[&format!("name = \"{name}\"")]);
        names.push(name);
    }
    assert_eq!(names, ["sinew-core", "sinew-ggrs"]);
}

#[test]
fn animatronic() {
    assert!(Reader::follow("animatronic.md") >= 10);
}

/// What the servos said after the reboot is what they said under the hand, and a hand went where the guide sent it.
fn assert_the_arm_repeats(folder: &Folder) {
    let [taught, repeated] = ["wave", "again"].map(|take| {
        folder.sinew(0, &format!("convert {take}.trace -o {take}.csv"));
        // A servo has no reading until it is first heard.
        let text = folder.text(&format!("{take}.csv"));
        let heard = String::from_iter(text.split_inclusive('\n').filter(|line| !line.contains(",,")));
        ["shoulder_pan", "elbow_flex", "gripper", "wrist_roll"]
            .map(|name| column(&heard, &format!("{name}.read_position")))
    });
    assert_eq!(taught.each_ref().map(|path| path[path.len() - 1]), [1900.0, 1600.0, 2700.0, 2048.0]);
    assert!(taught[0].iter().any(|counts| *counts > 2550.0));
    // The show loops, and the second recording starts anywhere in it. A reading may be a tick late: 14 counts at most.
    const LOOP_TICKS: usize = 201;
    let error = |shift: usize| {
        let paths = taught.iter().zip(&repeated);
        let pairs = paths.flat_map(|(taught, repeated)| {
            taught.iter().zip(repeated[repeated.len() - LOOP_TICKS..].iter().cycle().skip(shift))
        });
        pairs.map(|(taught, repeated)| (taught - repeated).abs()).fold(0.0, f64::max)
    };
    let least = (0..LOOP_TICKS).map(error).fold(f64::MAX, f64::min);
    assert!(least <= 16.0, "it is {least} counts from what it was taught");
}

#[test]
fn teach_an_arm() {
    assert_the_arm_repeats(&Reader::follow_with("teach-an-arm.md", None).folder);
}

#[test]
#[ignore = "needs the corpus"]
fn teach_an_so_101() {
    let urdf = fs::read(corpus("urdf/so101.urdf")).unwrap();
    assert_the_arm_repeats(&Reader::follow_with("teach-an-arm.md", Some(&urdf)).folder);
}

/// Gives the share of the height by which the worst joint of the FBX is from the artist's, with that joint, and m that a foot slides.
fn measure_the_character(folder: &Folder, artists: &str) -> ((f64, String), f64) {
    let heights = |moment: &str| {
        let obj = folder.sinew(0, &format!("pose figure.fbx {moment} --obj -")).out;
        let all = obj.lines().filter_map(|line| line.strip_prefix("v ")?.split(' ').nth(1)?.parse::<f64>().ok());
        all.fold([f64::MAX, f64::MIN], |[low, high], y| [low.min(y), high.max(y)])
    };
    let ([floor, top], fitted) = (heights(""), folder.main_joints("figure.fbx"));
    for time in [0.3, 0.7, 1.1, 1.5] {
        let depth = floor - heights(&format!("--clip walk --time {time}"))[0];
        assert!(depth.abs() < 0.005 * (top - floor), "{artists}: at {time} s it is {depth} m under the floor");
    }
    let errors =
        folder.main_joints(artists).into_iter().map(|(part, at)| (fitted[&part].distance(at) / (top - floor), part));
    (errors.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap(), folder.slide("walk.bvh", "figure.fbx", "walk"))
}

#[test]
fn character() {
    let ((error, joint), slide) = measure_the_character(&Reader::follow_with("character.md", None).folder, "demo.glb");
    assert!(error < 0.04 && slide < 0.01, "{joint} is off by {error} of the height, and a foot slides {slide} m");
}

#[test]
#[ignore = "needs the corpus, and the samples beside it"]
fn real_characters() {
    // Two of the artists have put a joint where the shape does not suggest it: the hips under the crotch, and the ankles on the floor.
    for (file, options, allowed) in [
        ("gltf/mannequiny.glb", "", 0.04),
        ("gltf/CesiumMan.glb", "", 0.04),
        ("fbx/pab_arnaud.fbx", "", 0.04),
        ("fbx/maya_kenney_character_7700_binary.fbx", "--set model.bind_pose=true", 0.04),
        ("../samples/models/Adventurer.glb", "", 0.04),
        ("gltf/RiggedFigure.glb", "", 0.07),
        ("../samples/models/KnightCharacter.glb", "", 0.045),
    ] {
        let (folder, artists) = (Folder::with(&[]), format!("{} {options}", corpus(file).display()));
        folder.write("walk.bvh", fs::read(corpus("../samples/models/walk_plain.bvh")).unwrap());
        folder.sinew(0, &format!("pose {artists} --obj figure.obj"));
        let ((error, joint), slide) =
            measure_the_character(&Reader::follow_in(folder, "character.md", None).folder, &artists);
        println!(
            "{file}: {joint} is off by {:.1}% of the height; a foot slides {:.1} mm",
            100.0 * error,
            1000.0 * slide
        );
        assert!(error < allowed && slide < 0.01);
    }
}

#[test]
fn first_rig() {
    assert!(Reader::follow("first-rig.md") >= 5);
}

#[test]
fn explanations() {
    for page in fs::read_dir(Path::new(ROOT).join("docs/learn")).unwrap() {
        assert!(Reader::follow(&format!("../learn/{}", page.unwrap().file_name().display())) >= 1);
    }
}

#[test]
fn glove() {
    assert!(Reader::follow("glove.md") >= 5);
}

#[test]
fn lockstep_game() {
    if std::env::var_os(AS_GAME).is_some() {
        // A peer would wait for ever for one that failed to start.
        std::thread::spawn(|| {
            std::thread::sleep(4 * PATIENCE);
            eprintln!("the game does not end");
            std::process::exit(1)
        });
        // This parts the game's lines from those of the test runner.
        print!("{AS_GAME}");
        game::run();
        std::process::exit(0);
    }
    assert!(Reader::follow("lockstep-game.md") >= 4);
}

/// `.ci/studio pictures` takes the steps in the browser.
#[test]
fn studio() {
    assert!(Reader::follow("studio.md") >= 1);
}

#[test]
fn unity() {
    assert!(Reader::follow("unity.md") >= 4);
}

#[test]
fn no_guide_lacks_a_test() {
    let names = fs::read_dir(Path::new(ROOT).join("docs/guides")).unwrap().map(|entry| entry.unwrap().file_name());
    let mut pages: Vec<_> = names.filter(|name| name.to_string_lossy().ends_with(".md")).collect();
    pages.sort();
    // `.ci/bevy` follows the second.
    assert_eq!(
        pages,
        [
            "animatronic.md",
            "bevy-game.md",
            "character.md",
            "first-rig.md",
            "glove.md",
            "lockstep-game.md",
            "studio.md",
            "teach-an-arm.md",
            "unity.md"
        ]
    );
}

#[test]
fn only_a_gap_hides_what_is_printed() {
    assert!(shows("a …z\n…\nlast\n", "a to z\none\ntwo\nlast\n"));
    for printed in ["a to z\nlast\nmore\n", "warning\na to z\nlast\n", "a to y\nlast\n", ""] {
        assert!(!shows("a …z\n…\nlast\n", printed), "{printed}");
    }
}
