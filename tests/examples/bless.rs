//! `cargo bless`: records the golden traces again, and removes those that no longer have a source.

use std::{fs, io};

use sinew_tests::golden;

fn main() -> io::Result<()> {
    let mut stale = golden::files_on_disk()?;
    for (name, bytes) in golden::sources() {
        let path = golden::folder().join(&name);
        stale.retain(|file| *file != path);
        let changed = fs::read(&path).ok().as_ref() != Some(&bytes);
        if changed {
            fs::write(&path, &bytes)?;
        }
        println!("{:9} {name} ({} bytes)", if changed { "blessed" } else { "unchanged" }, bytes.len());
    }
    for path in stale {
        fs::remove_file(&path)?;
        println!("removed   {}", path.display());
    }
    Ok(())
}
