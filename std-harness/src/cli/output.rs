//! Output files that change only once a command has succeeded.
//!
//! Bytes stream to a file with no name, so that even a killed process leaves nothing behind. [`Output::stage`] does all
//! else that is likely to fail, and [`Staged::commit`] is one rename. Standard output, devices and pipes cannot be
//! replaced, so they are written directly. A recording is the exception: [`Output::create_live`] lets it outlive a crash.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};

use sinew_core::trace::Sink;
use tempfile::NamedTempFile;

use crate::Error;

/// More links in a row than any system follows.
const LINKS_MAX: usize = 64;

pub struct Output {
    name: String,
    target: Target,
}

enum Target {
    File {
        path: PathBuf,
        spool: BufWriter<File>,
    },
    /// Written where it can be found, and removed again if the command fails.
    Live {
        path: PathBuf,
        file: BufWriter<NamedTempFile>,
    },
    /// `None` once the reader has gone.
    Stream(Option<BufWriter<Box<dyn Write>>>),
}

/// An output that is complete, but not yet in its place.
pub struct Staged {
    name: String,
    rename: Option<(NamedTempFile, PathBuf)>,
}

pub fn is_stdout(path: &Path) -> bool {
    ["-", "/dev/stdout", "/dev/fd/1"].iter().any(|name| path == Path::new(name))
}

/// Refuses outputs that would overwrite `input` or one another.
pub fn check_distinct(input: &str, outputs: &[&Path]) -> Result<(), Error> {
    let source = fs::canonicalize(input).ok();
    let mut taken = Vec::new();
    for &output in outputs {
        let refuse =
            |problem: &str| Error::new(output.display().to_string(), format!("{problem}; choose another name"));
        let place = if is_stdout(output) {
            PathBuf::from("-")
        } else if let Some(file) = file_behind(output).map_err(|error| cannot_write(output.display(), &error))? {
            file
        } else {
            continue;
        };
        if source.as_ref() == Some(&place) {
            return Err(refuse("is the input, which would be lost"));
        }
        if taken.contains(&place) {
            return Err(refuse("is given for two outputs"));
        }
        taken.push(place);
    }
    Ok(())
}

/// Refuses to pour bytes that are not text into a terminal.
pub fn check_not_terminal(path: &Path) -> Result<(), Error> {
    if is_stdout(path) && io::stdout().is_terminal() {
        return Err(Error::new(
            "standard output",
            "is a terminal, and this output is not text; name a file, or pipe it",
        ));
    }
    Ok(())
}

impl Output {
    pub fn create(path: &Path) -> Result<Self, Error> {
        if is_stdout(path) {
            return Ok(Self { name: "standard output".to_owned(), target: Target::stream(io::stdout()) });
        }
        let name = path.display().to_string();
        let target = Target::open(path).map_err(|error| cannot_write(&name, &error))?;
        Ok(Self { name, target })
    }

    /// An output that is worth having in part. It is written at `path` itself, or if that would destroy a file, beside it
    /// as `NAME.*.partial`.
    pub fn create_live(path: &Path) -> Result<Self, Error> {
        let mut output = Self::create(path)?;
        if let Target::File { path, .. } = &output.target {
            let file = create_in_view(path).map_err(|error| cannot_write(&output.name, &error))?;
            output.target = Target::Live { path: path.clone(), file: BufWriter::new(file) };
        }
        Ok(output)
    }

    /// Whether this is a pipe whose reader has gone. What is written to it is dropped.
    pub fn is_closed(&self) -> bool {
        matches!(self.target, Target::Stream(None))
    }

    /// Lets `write` add to the output, and names the output in any error.
    pub fn with(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
        let result = match &mut self.target {
            Target::File { spool, .. } => write(spool),
            Target::Live { file, .. } => write(file),
            Target::Stream(Some(stream)) => write(stream),
            Target::Stream(None) => Ok(()),
        };
        match (result, &mut self.target) {
            (Err(error), Target::Stream(stream)) if error.kind() == ErrorKind::BrokenPipe => *stream = None,
            (Err(error), _) => return Err(cannot_write(&self.name, &error)),
            (Ok(()), _) => {}
        }
        Ok(())
    }

    pub fn stage(mut self) -> Result<Staged, Error> {
        self.with(|out| out.flush())?;
        let rename = match self.target {
            Target::File { path, mut spool } => {
                let copy = copy_beside(&path, spool.get_mut()).map_err(|error| cannot_write(&self.name, &error))?;
                Some((copy, path))
            }
            Target::Live { path, file } => {
                let file = file.into_parts().0;
                file.as_file().sync_all().map_err(|error| cannot_write(&self.name, &error))?;
                Some((file, path))
            }
            Target::Stream(_) => None,
        };
        Ok(Staged { name: self.name, rename })
    }
}

impl Sink for Output {
    type Error = Error;

    fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.with(|out| out.write_all(bytes))
    }

    fn flush(&mut self) -> Result<(), Error> {
        self.with(|out| out.flush())
    }
}

impl Staged {
    pub fn commit(self) -> Result<(), Error> {
        let Some((copy, path)) = self.rename else { return Ok(()) };
        copy.persist(path).map(drop).map_err(|failure| cannot_write(&self.name, &failure.error))
    }
}

impl Target {
    fn stream(stream: impl Write + 'static) -> Self {
        Self::Stream(Some(BufWriter::new(Box::new(stream))))
    }

    fn open(path: &Path) -> io::Result<Self> {
        let Some(path) = file_behind(path)? else { return File::options().write(true).open(path).map(Self::stream) };
        if path.exists() {
            // A rename would get past the file's own protection.
            File::options().write(true).open(&path)?;
        }
        let spool = BufWriter::new(tempfile::tempfile_in(folder_of(&path))?);
        Ok(Self::File { path, spool })
    }
}

/// The ordinary file that `path` leads to, whether or not it exists yet, or `None` for a device, a pipe or a folder.
fn file_behind(path: &Path) -> io::Result<Option<PathBuf>> {
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => return fs::canonicalize(path).map(Some),
        Ok(_) => return Ok(None),
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
        Err(_) => {}
    }
    let links = std::iter::successors(Some(path.to_owned()), |link| Some(folder_of(link).join(link.read_link().ok()?)));
    let path = links.take(LINKS_MAX).last().unwrap_or_default();
    let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    let name = path.file_name().filter(|_| !names_folder).ok_or(ErrorKind::NotFound)?;
    Ok(Some(fs::canonicalize(folder_of(&path))?.join(name)))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A file under a temporary name in the folder of `path`, with the permissions that `path` has or would get.
fn create_beside(path: &Path, name: &mut tempfile::Builder) -> io::Result<NamedTempFile> {
    let file = name.make_in(folder_of(path), |name| File::create_new(name))?;
    if let Ok(existing) = fs::metadata(path) {
        file.as_file().set_permissions(existing.permissions())?;
    }
    Ok(file)
}

fn create_in_view(path: &Path) -> io::Result<NamedTempFile> {
    if path.exists() {
        let stem: String = path.file_name().unwrap_or_default().to_string_lossy().chars().take(48).collect();
        return create_beside(path, tempfile::Builder::new().prefix(&format!("{stem}.")).suffix(".partial"));
    }
    Ok(NamedTempFile::from_parts(File::create_new(path)?, tempfile::TempPath::try_from_path(path)?))
}

fn copy_beside(path: &Path, spool: &mut File) -> io::Result<NamedTempFile> {
    let mut copy = create_beside(path, tempfile::Builder::new().prefix(".sinew-"))?;
    spool.rewind()?;
    io::copy(spool, copy.as_file_mut())?;
    copy.as_file().sync_all()?;
    Ok(copy)
}

pub fn cannot_write(name: impl ToString, error: &io::Error) -> Error {
    let fix = match error.kind() {
        ErrorKind::NotFound => "create its folder first",
        ErrorKind::IsADirectory => "name a file, not a folder",
        ErrorKind::StorageFull => "make room, or write elsewhere",
        _ => "choose a place that you may write to",
    };
    Error::new(name.to_string(), format!("cannot be written: {error}; {fix}"))
}
