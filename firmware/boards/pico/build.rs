//! Picks the chip for the target, and hands the linker its memory map.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let chip = match env::var("TARGET")?.as_str() {
        "thumbv6m-none-eabi" => "rp2040",
        "thumbv8m.main-none-eabihf" => "rp2350",
        _ => return Err("this is a board's firmware: build it with `cargo uf2 pico` or `cargo uf2 pico2`".into()),
    };
    let (map, out) = (format!("memory/{chip}.x"), PathBuf::from(env::var("OUT_DIR")?));
    fs::copy(&map, out.join("memory.x"))?;
    println!("cargo::rerun-if-changed={map}");
    println!("cargo::rustc-check-cfg=cfg(rp2040, rp2350)");
    println!("cargo::rustc-cfg={chip}");
    println!("cargo::rustc-link-search={}", out.display());
    for argument in ["--nmagic", "-Tlink.x", "-Tdefmt.x"] {
        println!("cargo::rustc-link-arg={argument}");
    }
    Ok(())
}
