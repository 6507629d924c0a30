//! Reads the worked bytes and the tables out of the manual.

/// The bytes of each `hex` block of a page. `#` starts a comment, and `00*8` is a byte 8 times.
pub fn hex_blocks(page: &str) -> Vec<Vec<u8>> {
    let run = |word: &str| {
        let (byte, count) = word.split_once('*').unwrap_or((word, "1"));
        let parsed = u8::from_str_radix(byte, 16).ok().zip(count.parse().ok());
        parsed.map_or_else(|| panic!("{word:?} is not a byte"), |(byte, count)| vec![byte; count])
    };
    let bytes = |rest: &str| {
        let lines = rest.lines().skip(1).take_while(|line| !line.starts_with("```"));
        lines.flat_map(|line| line.split('#').take(1).flat_map(str::split_whitespace)).flat_map(run).collect()
    };
    page.split("```hex").skip(1).map(bytes).collect()
}

/// The number and the name in each row of a section that starts with both, as in `` | 3 | `Park` | ``.
pub fn numbered(page: &str, heading: &str) -> Vec<(u32, String)> {
    let section = page.split("\n## ").find(|section| section.starts_with(heading)).expect("the page has that heading");
    let row = |line: &str| {
        let (number, rest) = line.strip_prefix("| ")?.split_once(" | `")?;
        Some((number.parse().ok()?, rest.split_once('`')?.0.to_owned()))
    };
    section.lines().filter_map(row).collect()
}
