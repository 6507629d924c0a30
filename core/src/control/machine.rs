//! Takes each layer from state to state.

use super::expression::evaluate;
use crate::num::Fx;
use crate::rig::Model;
use crate::rig::model::nodes::{StateRecord, TransitionRecord};
use crate::rig::model::records::SignalRecord;
use crate::rig::records::NONE;
use crate::state::Clamp;
use crate::state::model::{Layer, Playback};

fn enter(model: &Model, layer: &mut Layer, state: u32, record: &StateRecord, fade: Fx, rate: Fx) {
    layer.play(
        model,
        model.heap.record(record.playback).unwrap_or(Playback::SILENT),
        fade,
        rate,
        &mut Clamp::default(),
    );
    layer.state = state;
}

/// Puts each machine in its first state.
pub fn start_machines(model: &Model, layers: &mut [Layer], rate: Fx) {
    for (state, record) in (0..).zip(model.heap.table::<StateRecord>(model.record.graph.states).iter()) {
        if let Some(layer) = layers.get_mut(record.layer as usize).filter(|layer| layer.state == NONE) {
            enter(model, layer, state, &record, Fx::ZERO, rate);
        }
    }
}

/// Lets each machine take at most one transition. `triggers` has a bit for each that was given on this tick.
pub fn step_machines(
    model: &Model,
    layers: &mut [Layer],
    rate: Fx,
    triggers: u64,
    signal: &dyn Fn(SignalRecord) -> Fx,
) {
    let (heap, graph) = (model.heap, &model.record.graph);
    for (index, layer) in (0..).zip(layers).filter(|(_, layer)| layer.state != NONE) {
        let playing = layer.playing;
        let has_ended = playing.clip == NONE
            || playing.has(if playing.has(Playback::LOOPS) { Playback::JUST_ENDED } else { Playback::HAS_ENDED });
        let taken = heap.table::<TransitionRecord>(graph.transitions).iter().find_map(|way| {
            let from_any = way.from == NONE && (way.to != layer.state || way.trigger != NONE);
            let to = heap.item::<StateRecord>(graph.states, way.to).filter(|to| to.layer == index)?;
            let holds = (way.from == layer.state || from_any)
                && (way.trigger == NONE || triggers >> (way.trigger & 63) & 1 != 0)
                && (way.at_end == 0 || has_ended)
                && (way.when.count == 0 || evaluate(heap.table(way.when), playing.time.fx(), signal) != 0);
            holds.then_some((*way, to))
        });
        if let Some((way, to)) = taken {
            enter(model, layer, way.to, &to, way.fade.fx(), rate);
        }
    }
}
