//! Comparing many registers and stepping, in one call for each cycle.

use std::ffi::{c_char, c_int};

use cryptosim_catalog::host::to_integer;
use cryptosim_kernel::{Bits, Comparison, Model, Span};
use cryptosim_waves::select;
use num_bigint::BigUint;

use crate::boundary::{CRYPTOSIM_MISMATCH, Failure, guarded, place, slice, text};
use crate::model::{CryptosimModel, NO_JOB};

pub(crate) struct Watch {
    comparison: Comparison,
    words: c_int,
}

/// Chooses the signals that `cryptosim_compare` takes for this job: paths, scopes or patterns, with
/// commas between them. Their concatenation, with the first highest, must have `bits` bits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cryptosim_watch(
    model: *mut CryptosimModel,
    signals: *const c_char,
    bits: c_int,
) -> c_int {
    guarded(|| {
        let (model, patterns) = unsafe { (place(model)?, text(signals)?) };
        let running = model.running.as_ref().ok_or(NO_JOB)?;
        let signals = running.signals();
        let (mut spans, mut offset) = (Vec::new(), 0);
        for index in
            select("", signals, &patterns.split(',').collect::<Vec<_>>())?.into_iter().rev()
        {
            spans.push(Span { signal: index, offset, width: signals[index].bits() });
            offset += signals[index].bits();
        }
        if usize::try_from(bits) != Ok(offset) || offset == 0 {
            Err(format!(
                "these signals have {offset} bits in the model, not {bits}; check their order and the design's sizes"
            ))?;
        }
        model.watch = Some(Watch {
            comparison: running.comparison(spans),
            words: offset.div_ceil(32) as c_int,
        });
        Ok(())
    })
}

/// Compares the watched signals with their concatenation in `values`. If all agree, it takes one
/// edge. If not, it returns CRYPTOSIM_MISMATCH, and the message names the cycle and the signal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cryptosim_compare(
    model: *mut CryptosimModel,
    values: *const u32,
) -> c_int {
    guarded(|| {
        let CryptosimModel { running, watch, .. } = unsafe { place(model) }?;
        let (model, watch) = running
            .as_deref_mut()
            .zip(watch.as_mut())
            .ok_or("choose signals with cryptosim_watch first")?;
        let words = unsafe { slice(values, watch.words) }?;
        if let Some(span) = model.first_difference(&mut watch.comparison, words) {
            return Err(mismatch(model, span, words));
        }
        model.step();
        Ok(())
    })
}

#[cold]
fn mismatch(
    model: &dyn Model,
    Span { signal: index, offset, width }: Span,
    words: &[u32],
) -> Failure {
    let (signal, mut due) = (&model.signals()[index], Bits::default());
    model.read(index, &mut due);
    let due = to_integer(&due);
    let found = (BigUint::from_slice(words) >> offset) % (BigUint::from(1u32) << width);
    let next = model.position().map_or("done".to_owned(), |position| position.to_string());
    let cycle = model.cycles().total();
    Failure(
        CRYPTOSIM_MISMATCH,
        format!(
            "{} differs on cycle {cycle}: model {due:#x}, rtl {found:#x}; next: {next}",
            signal.path
        ),
    )
}
