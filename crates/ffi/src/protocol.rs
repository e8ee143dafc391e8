//! Jobs of the signature engine.

use std::ffi::{c_char, c_int};

use cryptosim_catalog::Run;
use cryptosim_catalog::pka::{Purpose, Scheme};
use cryptosim_reference::x25519;
use num_bigint::BigUint;

use crate::boundary::{guarded, place, slice, store, text};
use crate::model::{CryptosimModel, NO_JOB};
use crate::output::{Output, answered};
use crate::reference;

/// Starts a job of the signature engine, and stands on cycle 0. `curve` is as for
/// `cryptosim_load_point`, or "25519". `inputs` has these numbers in a row, each of `words` words:
///
/// - for `op` "sign", the scalar, the nonce and the digest;
/// - for "verify", x, y, the digest, r and s; on 25519 the key, the signature and SHA-512 of R, the
///   key and the message, each with its first byte lowest;
/// - for "ecdh", the scalar, x and y; on 25519 the scalar and u.
///
/// A digest has `digest_bytes` bytes, the first highest. With 0 it is the shortest hash that holds n.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cryptosim_load_protocol(
    model: *mut CryptosimModel,
    op: *const c_char,
    curve: *const c_char,
    inputs: *const u32,
    words: c_int,
    digest_bytes: c_int,
) -> c_int {
    guarded(|| {
        let (model, op, curve) = unsafe { (place(model)?, text(op)?, text(curve)?) };
        let purpose = match op {
            "sign" => Purpose::Sign,
            "verify" => Purpose::Verify,
            "ecdh" => Purpose::Agree,
            _ => Err(format!("op is sign, verify or ecdh, not {op:?}"))?,
        };
        let bytes = usize::try_from(digest_bytes).ok().filter(|bytes| *bytes <= 64);
        let bytes = Some(bytes.ok_or("digest_bytes must be from 0 to 64")?).filter(|it| *it > 0);
        let curve = (!x25519::is_name(curve)).then(|| reference::curve(curve)).transpose()?;
        let scheme = Scheme::new(purpose, curve, bytes)?;
        let inputs =
            unsafe { slice(inputs, words.saturating_mul(scheme.inputs().len() as c_int)) }?;
        let design = match model.engine.clone().filter(|known| known.scheme == scheme) {
            Some(known) => known,
            None => model.flags.choice.build_pka(scheme, model.flags.bits)?,
        };
        let job = design.load(inputs.chunks(words as usize).map(BigUint::from_slice).collect())?;
        model.engine = Some(design);
        model.start(job.model());
        Ok(())
    })
}

/// Reads an output of such a job, once it has finished: "valid", "r", "s", "result_x", or for X25519 "result".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cryptosim_output(
    model: *mut CryptosimModel,
    name: *const c_char,
    value: *mut u32,
    words: c_int,
) -> c_int {
    let read = || {
        let (model, name) = unsafe { (place(model)?, text(name)?) };
        let running = model.running.as_deref().ok_or(NO_JOB)?;
        let design = model.engine.as_ref().ok_or("only the signature engine has named outputs")?;
        if !running.is_done() {
            Err("the job has not finished")?;
        }
        let answer = design.answer(&running.result());
        let unknown = || {
            format!("no output is named {name:?}; they are {}", design.scheme.outputs().join(", "))
        };
        let (_, number) = answer.0.iter().find(|it| it.0 == name).ok_or_else(unknown)?;
        unsafe { store(number, value, words) }
    };
    unsafe { answered([Output::Number { value, words }], read) }
}
