//! Hands the linker the memory map of the target's emulated machine.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let map = match env::var("CARGO_CFG_TARGET_ARCH")?.as_str() {
        "arm" => "memory/arm.x",
        "riscv32" => "memory/riscv32.x",
        _ => return Err("this runner is bare metal: pass a thumb or riscv32 --target".into()),
    };
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::copy(map, out.join("memory.x"))?;
    println!("cargo::rerun-if-changed={map}");
    println!("cargo::rustc-link-search={}", out.display());
    println!("cargo::rustc-link-arg=-Tlink.x");
    println!("cargo::rustc-link-arg=-Tdefmt.x");
    Ok(())
}
