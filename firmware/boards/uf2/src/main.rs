//! `cargo uf2 BOARD`: builds the firmware, and packs it as the file that a board's boot ROM takes.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use elf::ElfBytes;
use elf::endian::LittleEndian;

/// Each board's name, its target, and the id that UF2 has for its chip.
const BOARDS: [(&str, &str, u32); 2] =
    [("pico", "thumbv6m-none-eabi", 0xE48B_FF56), ("pico2", "thumbv8m.main-none-eabihf", 0xE48B_FF59)];

const PAGE: usize = 256;
const MAGIC: [u32; 3] = [0x0A32_4655, 0x9E5D_5157, 0x0AB1_6F30];
const HAS_FAMILY: u32 = 0x2000;

fn main() -> ExitCode {
    match build() {
        Ok(path) => println!("{}", path.display()),
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::from(2);
        }
    }
    ExitCode::SUCCESS
}

fn build() -> Result<PathBuf, Box<dyn Error>> {
    let name = env::args().nth(1).unwrap_or_default();
    let &(_, target, family) =
        BOARDS.iter().find(|board| board.0 == name).ok_or("name the board: `cargo uf2 pico` or `cargo uf2 pico2`")?;
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().ok_or("this package has no workspace")?;
    let out = std::path::absolute(env::var_os("CARGO_TARGET_DIR").map_or(workspace.join("target"), PathBuf::from))?;
    let status = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["build", "--locked", "--release", "--target", target, "--target-dir"])
        .arg(&out)
        .env("DEFMT_LOG", env::var_os("DEFMT_LOG").unwrap_or("info".into()))
        .current_dir(workspace.join("pico"))
        .status()?;
    if !status.success() {
        return Err(
            format!("the firmware does not build; if the target is missing, run `rustup target add {target}`").into()
        );
    }
    let path = out.join(format!("sinew-{name}.uf2"));
    fs::write(&path, pack(&fs::read(out.join(target).join("release/sinew-pico"))?, family)?)?;
    Ok(path)
}

/// One block of 512 bytes for each page of flash that the image fills.
fn pack(image: &[u8], family: u32) -> Result<Vec<u8>, Box<dyn Error>> {
    let image = ElfBytes::<LittleEndian>::minimal_parse(image)?;
    let mut pages = BTreeMap::<u32, [u8; PAGE]>::new();
    for segment in image.segments().into_iter().flatten().filter(|segment| segment.p_type == elf::abi::PT_LOAD) {
        for (address, &byte) in (u32::try_from(segment.p_paddr)?..).zip(image.segment_data(&segment)?) {
            pages.entry(address & !(PAGE as u32 - 1)).or_insert([0; PAGE])[address as usize % PAGE] = byte;
        }
    }
    let mut blocks = Vec::new();
    for (number, (&address, page)) in (0..).zip(&pages) {
        let head = [MAGIC[0], MAGIC[1], HAS_FAMILY, address, PAGE as u32, number, pages.len() as u32, family];
        blocks.extend(head.map(u32::to_le_bytes).as_flattened());
        blocks.extend(page.iter().chain(&[0; 220]).chain(&MAGIC[2].to_le_bytes()));
    }
    Ok(blocks)
}
