//! Comparing many registers and stepping, in one call for each cycle.

use std::ffi::{c_char, c_int};

use cryptosim_catalog::host::to_integer;
use cryptosim_kernel::{Bits, Field, Model};
use cryptosim_waves::select;

use crate::boundary::{CRYPTOSIM_MISMATCH, Failure, guarded, place, slice, text};
use crate::model::{CryptosimModel, NO_JOB};

#[derive(Default)]
pub(crate) struct Watch {
    /// In the model's order.
    fields: Vec<Field>,
    words: c_int,
    packed: Bits,
    scratch: Bits,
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
        let signals = model.running.as_ref().ok_or(NO_JOB)?.signals();
        let (mut fields, mut offset) = (Vec::new(), 0);
        for index in
            select("", signals, &patterns.split(',').collect::<Vec<_>>())?.into_iter().rev()
        {
            fields.push(Field { signal: index, offset, width: signals[index].bits() });
            offset += signals[index].bits();
        }
        if usize::try_from(bits) != Ok(offset) || offset == 0 {
            Err(format!(
                "these signals have {offset} bits in the model, not {bits}; check their order and the design's sizes"
            ))?;
        }
        fields.sort();
        model.watch = Watch { fields, words: offset.div_ceil(32) as c_int, ..Watch::default() };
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
        let model = running
            .as_deref_mut()
            .filter(|_| watch.words > 0)
            .ok_or("choose signals with cryptosim_watch first")?;
        let (pairs, odd) = unsafe { slice(values, watch.words) }?.as_chunks();
        let limbs = pairs.iter().map(|&[low, high]| u64::from(high) << 32 | u64::from(low));
        watch.packed.assign(limbs.chain(odd.iter().map(|&low| low.into())));
        if let Some(field) =
            model.first_difference(&watch.fields, &watch.packed, &mut watch.scratch)
        {
            return Err(mismatch(model, watch.fields[field], &watch.packed));
        }
        model.advance(1);
        Ok(())
    })
}

#[cold]
fn mismatch(
    model: &dyn Model,
    Field { signal: index, offset, width }: Field,
    packed: &Bits,
) -> Failure {
    let (signal, mut due) = (&model.signals()[index], Bits::default());
    model.read(index, &mut due);
    let [due, found] =
        [due, Bits::from_limbs(packed.field(offset, width).collect())].map(|it| to_integer(&it));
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
