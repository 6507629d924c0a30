//! How a call ended.

use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};

use bytemuck::CheckedBitPattern;

/// How a call ended. Unless it is `OK` or `MISMATCH`, the simulation is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
#[repr(u32)]
pub enum SinewStatus {
    /// It did what was asked.
    Ok = 0,
    /// A pointer is null.
    Null = 1,
    /// A buffer is too short.
    Short = 2,
    /// A pointer is not aligned as its type or its function asks.
    Misaligned = 3,
    /// The simulation was destroyed or moved, or the instance was removed.
    Stale = 4,
    /// The rig has no such part, name or kind.
    NotFound = 5,
    /// A constant is unknown, or a command's arguments do not fit it.
    BadArgument = 6,
    /// The bytes are not a whole, sound rig, snapshot or recording.
    BadBytes = 7,
    /// The rig, snapshot or recording is of a format or a revision that this library does not have.
    Version = 8,
    /// The snapshot is of another rig.
    OtherRig = 9,
    /// There is no room for more commands before the next step.
    QueueFull = 10,
    /// The library has a fault. The simulation's state is then unknown.
    Internal = 11,
    /// The call needs a recording, a replay or a history that the simulation lacks, or does not go with one that it has.
    WrongMode = 12,
    /// A replay has come to a state that is not the recorded one. It stays there, and may go on.
    Mismatch = 13,
    /// A replay has no more steps.
    Ended = 14,
    /// The history does not hold that tick.
    NotKept = 15,
    /// A correction in the history has yet to be simulated.
    CorrectionWaits = 16,
    /// The rig was compiled without its UVs and materials.
    NoAppearance = 17,
}

pub(crate) type Outcome<T = ()> = Result<T, SinewStatus>;

/// Runs the body of a function, and lets no panic past it.
pub(crate) fn guard(body: impl FnOnce() -> Outcome) -> SinewStatus {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(SinewStatus::Internal)).err().unwrap_or(SinewStatus::Ok)
}

/// The value of an enumeration that a caller's number stands for.
pub(crate) fn constant<T: CheckedBitPattern>(number: u32) -> Outcome<T> {
    bytemuck::checked::try_cast(number).map_err(|_| SinewStatus::BadArgument)
}

/// What a `SinewStatus` means and what to do about it, in ASCII that ends in a zero and is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_status_text(status: u32) -> *const c_char {
    use SinewStatus as S;
    let text = match constant(status) {
        Ok(S::Ok) => c"no error",
        Ok(S::Null) => c"a pointer is null; give a buffer",
        Ok(S::Short) => c"a buffer is too short; give one of the size that was reported",
        Ok(S::Misaligned) => c"a buffer is misaligned; align memory to 8 bytes, a rig to 4, and others to their type",
        Ok(S::Stale) => c"the handle is stale: the simulation was destroyed or moved, or the instance removed; drop it",
        Ok(S::NotFound) => c"the rig has no such part; `sinew info` shows what it has, and for a part of an instance, give its kind",
        Ok(S::BadArgument) => c"a constant is unknown, or the arguments do not fit the command; see sinew.h",
        Ok(S::BadBytes) => c"the bytes are cut, damaged or of another sort; give a rig from `sinew convert -o OUT.rig`, or to a replay a recording",
        Ok(S::Version) => {
            c"the bytes are of another format version or revision; use the version of Sinew that made them"
        }
        Ok(S::OtherRig) => c"the snapshot is of another rig; load it into that one",
        Ok(S::QueueFull) => c"there are too many commands for one step; create the simulation with room for more",
        Ok(S::Internal) => c"Sinew has a fault; report it, and load a snapshot or reset",
        Ok(S::WrongMode) => {
            c"the call does not suit the mode; start what it needs, finish the recording, or use a replay's own calls"
        }
        Ok(S::Mismatch) => c"the replay differs from the recording; `sinew verify` on the file says where",
        Ok(S::Ended) => c"the recording has no more ticks; seek to go back",
        Ok(S::NotKept) => c"the tick is not in the history, which ends before the present one; make it deeper, or wait for the input",
        Ok(S::CorrectionWaits) => c"a correction is waiting; resimulate first",
        Ok(S::NoAppearance) => c"the rig has no UVs or materials; convert it with `--set appearance=true`",
        Err(_) => c"this is not a status of this library",
    };
    text.as_ptr()
}
