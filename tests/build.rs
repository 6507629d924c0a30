//! Makes the program in the lockstep guide a macro, so that the guides' test compiles it as it stands in the page.

use std::{env, fs, path::Path};

const GUIDE: &str = "../docs/guides/lockstep-game.md";

fn main() {
    println!("cargo::rerun-if-changed={GUIDE}");
    let page = fs::read_to_string(GUIDE).expect("the guide is there");
    let blocks = page.split("```rust").skip(1).filter_map(|rest| rest.split("```").next());
    let [code] = blocks.collect::<Vec<_>>()[..] else { panic!("{GUIDE} must have one block of Rust") };
    let text = format!(
        "/// The items of the program in `docs/guides/lockstep-game.md`.\n\
         #[macro_export]\nmacro_rules! lockstep_guide {{ () => {{{code}}}; }}\n"
    );
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("lockstep_guide.rs"), text).unwrap();
}
