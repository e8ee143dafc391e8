//! The sampler on a thread of its own, so that reading and comparing overlap.

use std::ops::ControlFlow;
use std::sync::mpsc;

use super::Map;
use super::sample::{Nets, Sample};
use super::sampler::{When, sample};
use super::scope::Controls;
use crate::Error;
use crate::read::Dump;

/// The samples in a batch take about this much, so that a few batches stay in the cache.
const BATCH_BYTES: usize = 1 << 18;

/// [`sample`], with `visit` on the calling thread. What lies beyond its break is no error.
pub(super) fn relay(
    dump: Dump,
    controls: &Controls,
    map: &Map,
    nets: Nets,
    mut visit: impl FnMut(When, &Sample) -> ControlFlow<()>,
) -> Result<(), Error> {
    let ((to_visit, filled), (to_fill, spent)) = (mpsc::sync_channel(2), mpsc::channel());
    let read = move || {
        let (mut batch, mut length) = (Vec::<(When, Sample)>::new(), 0);
        let outcome = sample(dump, controls, map, nets, |when, sample| {
            batch.resize_with(batch.len().max(length + 1), || (when, Sample::default()));
            batch[length].0 = when;
            batch[length].1.copy(sample);
            length += 1;
            if length * sample.bytes() < BATCH_BYTES {
                return ControlFlow::Continue(());
            }
            length = 0;
            let full = std::mem::replace(&mut batch, spent.try_recv().unwrap_or_default());
            to_visit.send(full).map_or(ControlFlow::Break(()), ControlFlow::Continue)
        });
        batch.truncate(length);
        _ = to_visit.send(batch);
        outcome
    };
    std::thread::scope(|scope| {
        let reader = scope.spawn(read);
        let flow = filled.into_iter().try_for_each(|batch| {
            batch.iter().try_for_each(|(when, sample)| visit(*when, sample))?;
            _ = to_fill.send(batch);
            ControlFlow::Continue(())
        });
        let outcome = reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        if flow.is_break() { Ok(()) } else { outcome }
    })
}
