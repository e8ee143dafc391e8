//! Long work on all threads, with its progress shown.

use rayon::prelude::*;

use crate::generator::sequence::Progress;

/// Items that each thread takes between two reports.
const BATCH_PER_THREAD: usize = 16;

/// `work` on each of `items`, in their order.
pub(in crate::generator) fn map<T: Sync, U: Send>(
    label: &'static str,
    items: &[T],
    progress: &mut dyn FnMut(Progress),
    work: impl Fn(usize, &T) -> U + Sync,
) -> Vec<U> {
    let (mut results, total) = (Vec::with_capacity(items.len()), items.len() as u64);
    progress(Progress { label, done: 0, total });
    for batch in items.chunks(BATCH_PER_THREAD * rayon::current_num_threads()) {
        let first = results.len();
        let numbered = batch.par_iter().with_max_len(1).enumerate();
        results.par_extend(numbered.map(|(offset, item)| work(first + offset, item)));
        progress(Progress { label, done: results.len() as u64, total });
    }
    results
}

/// `work` that has no steps to count, such as the search for a prime.
pub(in crate::generator) fn whole<T>(
    label: &'static str,
    progress: &mut dyn FnMut(Progress),
    work: impl FnOnce() -> T,
) -> T {
    progress(Progress { label, done: 0, total: 1 });
    work()
}
