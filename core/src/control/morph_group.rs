//! Groups of morphs, by the rules that VRM 1.0 gives for its expressions.

use super::Graph;
use crate::num::{Fx, Long, Q, product, quotient};
use crate::rig::heap::Span;
use crate::rig::model::flesh::{DialRecord, MorphGroupRecord};

impl Graph<'_> {
    /// From 0 to 1.
    fn dial(&self, dial: DialRecord) -> Fx {
        let [low, high] = self.model.scalars.get(dial.scalar).map_or([Fx::ZERO; 2], |own| own.range.map(Long::fx));
        let value = self.skeleton.locals.scalar(dial.scalar);
        let share = quotient(value.saturating_sub(low), high.saturating_sub(low)).clamp(Fx::ZERO, Fx::ONE);
        if dial.is_binary != 0 { Fx::from(share > Fx::ONE / 2) } else { share }
    }

    fn sum_of_dials(&self, dials: Span) -> Fx {
        self.model
            .heap
            .table::<DialRecord>(dials)
            .iter()
            .map(|dial| self.dial(*dial))
            .fold(Fx::ZERO, Fx::saturating_add)
    }

    #[inline(never)]
    pub(super) fn morph_group(&mut self, detail: u32, weight: Q) -> Option<()> {
        let record: MorphGroupRecord = self.model.heap.record(detail)?;
        let own = self.dial(record.dial);
        if own == 0 || self.sum_of_dials(record.blocked_by) != 0 {
            return None;
        }
        let faded = self.sum_of_dials(record.faded_by).min(Fx::ONE);
        let left = if record.dial.is_binary != 0 { Fx::from(faded == 0) } else { Fx::ONE - faded };
        self.add_terms(record.terms, product(product(own, left), weight.to_fx()));
        self.keep_in_range(record.terms);
        Some(())
    }
}
