//! `cargo uf2 BOARD`: builds the firmware, and packs it as the file that a board's boot ROM takes.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use elf::ElfBytes;
use elf::endian::LittleEndian;

/// Each board's name, its target, and the id that UF2 has for its chip, in the order of the firmware's presets.
const BOARDS: [(&str, &str, u32); 3] = [
    ("pico", "thumbv6m-none-eabi", 0xE48B_FF56),
    ("pico2", "thumbv8m.main-none-eabihf", 0xE48B_FF59),
    ("servo2040", "thumbv6m-none-eabi", 0xE48B_FF56),
];
/// The byte that tells an image which board it is on, if its chip has several.
const PRESET_SYMBOL: &str = "SINEW_PRESET";

/// The functions for RAM are listed by name, and another compiler may name them otherwise.
const HOT_BYTES_MIN: u64 = 96 * 1024;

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
    let (preset, (_, target, family)) = (0..)
        .zip(BOARDS)
        .find(|board| board.1.0 == name)
        .ok_or("name the board: `cargo uf2 pico`, `pico2` or `servo2040`")?;
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().ok_or("this package has no workspace")?;
    let out = std::path::absolute(env::var_os("CARGO_TARGET_DIR").map_or(workspace.join("target"), PathBuf::from))?;
    let status = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["build", "--locked", "--release", "--target", target, "--target-dir"])
        .arg(&out)
        .current_dir(workspace.join("pico"))
        .status()?;
    if !status.success() {
        return Err(
            format!("the firmware does not build; if the target is missing, run `rustup target add {target}`").into()
        );
    }
    let image = fs::read(out.join(target).join("release/sinew-pico"))?;
    let image = ElfBytes::<LittleEndian>::minimal_parse(&image)?;
    let hot_bytes = image.section_header_by_name(".hot")?.map_or(0, |section| section.sh_size);
    if hot_bytes < HOT_BYTES_MIN {
        eprintln!(
            "warning: only {hot_bytes} bytes of code run from RAM, so ticks will be slow; \
             choose that code for this compiler with `.ci/boards --place`"
        );
    }
    let path = out.join(format!("sinew-{name}.uf2"));
    fs::write(&path, pack(&image, family, preset)?)?;
    Ok(path)
}

/// One block of 512 bytes for each page of flash that the image fills.
fn pack(image: &ElfBytes<LittleEndian>, family: u32, preset: u8) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut pages = BTreeMap::<u32, [u8; PAGE]>::new();
    for segment in image.segments().into_iter().flatten().filter(|segment| segment.p_type == elf::abi::PT_LOAD) {
        for (address, &byte) in (u32::try_from(segment.p_paddr)?..).zip(image.segment_data(&segment)?) {
            pages.entry(address & !(PAGE as u32 - 1)).or_insert([0; PAGE])[address as usize % PAGE] = byte;
        }
    }
    let (symbols, names) = image.symbol_table()?.ok_or("the image has no symbols")?;
    match symbols.iter().find(|symbol| names.get(symbol.st_name as usize).is_ok_and(|name| name == PRESET_SYMBOL)) {
        Some(symbol) => {
            let address = u32::try_from(symbol.st_value)?;
            pages.get_mut(&(address & !(PAGE as u32 - 1))).ok_or("the preset is not in flash")?
                [address as usize % PAGE] = preset;
        }
        None if BOARDS.iter().filter(|board| board.2 == family).count() > 1 => {
            return Err("the image has no preset".into());
        }
        None => {}
    }
    let mut blocks = Vec::new();
    for (number, (&address, page)) in (0..).zip(&pages) {
        let head = [MAGIC[0], MAGIC[1], HAS_FAMILY, address, PAGE as u32, number, pages.len() as u32, family];
        blocks.extend(head.map(u32::to_le_bytes).as_flattened());
        blocks.extend(page.iter().chain(&[0; 220]).chain(&MAGIC[2].to_le_bytes()));
    }
    Ok(blocks)
}
