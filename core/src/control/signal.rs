//! The signals that a pose gives.

use crate::geom::Transform;
use crate::num::{Fx, atan2, quotient};
use crate::rig::model::records::SignalRecord;

/// s, after so many ticks. It is worked out afresh, so it cannot drift.
pub fn time_at(tick: u32, rate: Fx) -> Fx {
    quotient(Fx::from_bits(i64::from(tick) << 31), rate).saturating_mul_int(2)
}

/// How far a bone is from rest.
pub fn bone_signal(signal: SignalRecord, rest: Transform, local: Transform) -> Fx {
    let (unturned, k) = (rest.rotation.inverse(), signal.coordinate());
    let turn = (unturned * local.rotation).words().shortest();
    match signal.kind() {
        SignalRecord::BEND => turn.angle().to_fx(29),
        _ if k < 3 => unturned.rotate(local.translation - rest.translation).to_array()[k],
        _ => atan2(turn.v[k - 3], turn.w).to_fx(28),
    }
}
