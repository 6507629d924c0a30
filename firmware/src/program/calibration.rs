//! What differs from one unit to the next. It is stored apart from the program, and outlives an upload.

use heapless::Vec;
use serde::{Deserialize, Serialize};

use super::{CHANNELS_MAX, Channel, FULL_SCALE, Port, RECORD_BYTES_MAX, SENSORS_MAX, Source, record};
use crate::store::Area;
use crate::{Position, Refusal};

/// The calibration of one unit. What it leaves out is used as the rig gives it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Calibration {
    /// Of servos.
    pub curves: Vec<Curve, CHANNELS_MAX>,
    /// Of sensors.
    pub ranges: Vec<SensorRange, SENSORS_MAX>,
    /// The I2C address of a PCA9685, and its true clock in Hz, within [`Calibration::CLOCKS`].
    pub clocks: Vec<(u8, u32), 8>,
}

/// Straight lines between 2 to 9 points. Past the last point the servo goes no further.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Curve {
    /// Of the servo.
    pub port: Port,
    /// A position as the rig gives it, and the one that does the same on this unit. The first of each pair must rise
    /// throughout, and the second must rise or fall throughout.
    pub points: Vec<[u16; 2], 9>,
}

/// The readings at the two ends of a sensor's travel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SensorRange {
    /// Of the sensor.
    pub source: Source,
    /// Those that give 0 and full scale.
    pub readings: [u16; 2],
}

impl Calibration {
    /// The clocks that a PCA9685 may have, in Hz. Its nominal one is 25 MHz.
    pub const CLOCKS: core::ops::RangeInclusive<u32> = 20_000_000..=32_000_000;

    /// Reads and checks stored bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Refusal> {
        let is_sound = |found: &Self| {
            found.curves.iter().all(Curve::is_sound)
                && found.ranges.iter().all(SensorRange::is_sound)
                && found.clocks.iter().all(|(_, hz)| Self::CLOCKS.contains(hz))
        };
        let (found, length) = record::read(bytes, Area::Calibration)?;
        if length == bytes.len() && is_sound(&found) { Ok(found) } else { Err(Refusal::Unreadable(Area::Calibration)) }
    }

    /// The bytes to store.
    pub fn to_bytes<'a>(&self, buffer: &'a mut [u8; RECORD_BYTES_MAX]) -> &'a [u8] {
        record::write(self, Area::Calibration, buffer)
    }

    /// The curve of the servo at `port`.
    pub fn curve(&self, port: Port) -> Option<&Curve> {
        self.curves.iter().find(|curve| curve.port == port)
    }

    /// The clock of the PCA9685 at `address`, in Hz.
    pub fn clock(&self, address: u8) -> u32 {
        self.clocks.iter().find(|clock| clock.0 == address).map_or(25_000_000, |clock| clock.1)
    }

    /// Where `channel` parks on this unit.
    pub fn park(&self, channel: &Channel) -> u16 {
        let [low, high] = channel.end_stops;
        self.apply(channel.port, channel.park.into()).round().to_num::<u16>().max(low).min(high)
    }

    /// From the rig's position to this unit's.
    pub(crate) fn apply(&self, port: Port, position: Position) -> Position {
        self.curve(port).map_or(position, |curve| along(curve.points.iter().copied(), position))
    }

    /// From this unit's position to the rig's.
    pub(crate) fn undo(&self, port: Port, position: Position) -> Position {
        self.curve(port).map_or(position, |curve| {
            let swapped = curve.points.iter().map(|&[nominal, actual]| [actual, nominal]);
            if curve.rises(1) { along(swapped, position) } else { along(swapped.rev(), position) }
        })
    }
}

impl Curve {
    /// Whether its points are as they must be.
    pub fn is_sound(&self) -> bool {
        let falls = self.points.is_sorted_by(|a, b| a[1] > b[1]);
        self.points.len() >= 2 && self.rises(0) && (self.rises(1) || falls)
    }

    fn rises(&self, column: usize) -> bool {
        self.points.is_sorted_by(|a, b| a[column] < b[column])
    }
}

impl SensorRange {
    /// Less travel than this, in counts, is a sensor that does not move.
    pub const TRAVEL_MIN: u32 = 64;

    /// Counts from the first reading to the second. A Hall pair takes the shorter way round.
    pub fn travel(&self) -> i32 {
        self.source.between(self.readings[0].into(), self.readings[1].into())
    }

    /// Whether the readings are on the scale, and far enough apart.
    pub fn is_sound(&self) -> bool {
        self.readings.iter().all(|reading| *reading <= FULL_SCALE) && self.travel().unsigned_abs() >= Self::TRAVEL_MIN
    }
}

impl Source {
    /// Counts from one reading to another.
    pub(crate) fn between(self, from: i32, to: i32) -> i32 {
        match self {
            Self::Single(_) => to - from,
            Self::HallPair(..) => (to - from + 2048).rem_euclid(4096) - 2048,
        }
    }
}

/// The y at `x` of points (x, y) whose x rises.
fn along(points: impl Iterator<Item = [u16; 2]>, x: Position) -> Position {
    let mut before = None::<[u16; 2]>;
    for [x1, y1] in points {
        if x < x1 {
            let Some([x0, y0]) = before else { return y1.into() };
            let rise = i64::from((x - Position::from(x0)).to_bits()) * (i64::from(y1) - i64::from(y0));
            return Position::from(y0) + Position::from_bits((rise / i64::from(x1 - x0)) as i32);
        }
        before = Some([x1, y1]);
    }
    before.map_or(x, |[_, y]| y.into())
}
