//! Creating, loading, stepping and reading a model.

use std::ffi::{CString, c_char, c_int, c_longlong};

use cryptosim_catalog::ecc::host::Loaded;
use cryptosim_catalog::{Job, Run, host, pka, system};
use cryptosim_kernel::{Bits, Model};

use crate::boundary::{Failure, guarded, number, place, store_limbs, text};
use crate::flags::{self, Flags};
use crate::lockstep::Watch;
use crate::output::{Output, answered};
use crate::reference;

/// A design, and the job that it runs once one is loaded.
pub struct CryptosimModel {
    pub(crate) flags: Flags,
    /// The signature engine that was last built, which the next job may use again.
    pub(crate) engine: Option<pka::Design>,
    pub(crate) running: Option<Box<dyn Model>>,
    pub(crate) watch: Option<Watch>,
    /// What the last string result points into.
    lent: CString,
    probed: Bits,
}

/// Where `cryptosim_create` puts a model.
pub type CryptosimModelPlace = *mut *mut CryptosimModel;

pub(crate) const NO_JOB: &str = "the model has no job; load one first";

impl CryptosimModel {
    fn running(&mut self) -> Result<&mut dyn Model, Failure> {
        Ok(self.running.as_deref_mut().ok_or(NO_JOB)?)
    }

    pub(crate) fn start(&mut self, model: Box<dyn Model>) {
        (self.running, self.watch) = (Some(model), None);
    }

    fn probe(&mut self, index: usize) -> Result<&[u64], Failure> {
        let model = self.running.as_deref().ok_or(NO_JOB)?;
        model
            .signals()
            .get(index)
            .ok_or_else(|| format!("there is no signal {}", index as c_int))?;
        model.read(index, &mut self.probed);
        Ok(self.probed.limbs())
    }

    fn lend(&mut self, text: String) -> *const c_char {
        self.lent = CString::new(text).unwrap_or_default();
        self.lent.as_ptr()
    }
}

/// Creates the design that `flags` name, such as "--arch serial --s 64 --bits 1024". They are the
/// design flags of `cryptosim run`. Without --bits, it takes the size of each job's modulus.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cryptosim_create(
    flags: *const c_char,
    model: CryptosimModelPlace,
) -> c_int {
    let create = || {
        let (flags, model) = unsafe { (flags::parse(text(flags)?)?, place(model)?) };
        flags.choice.arithmetic(flags.bits.unwrap_or(64))?;
        let created = CryptosimModel {
            flags,
            engine: None,
            running: None,
            watch: None,
            lent: CString::default(),
            probed: Bits::default(),
        };
        *model = Box::into_raw(Box::new(created));
        Ok(())
    };
    unsafe { answered([Output::Model(model)], create) }
}

/// Frees a model. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cryptosim_free(model: *mut CryptosimModel) {
    if !model.is_null() {
        drop(unsafe { Box::from_raw(model) });
    }
}

/// Starts base^exponent mod modulus, and stands on cycle 0. `exponent_bits` is H, or negative for
/// the design's usual one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cryptosim_load(
    model: *mut CryptosimModel,
    modulus: *const u32,
    exponent: *const u32,
    base: *const u32,
    words: c_int,
    exponent_bits: c_int,
) -> c_int {
    guarded(|| {
        let model = unsafe { place(model) }?;
        let [modulus, exponent, base] =
            [modulus, exponent, base].map(|it| unsafe { number(it, words) });
        let mut job = Job::new(modulus?, exponent?, base?)?;
        if let Ok(exponent_bits) = exponent_bits.try_into() {
            job = job.with_exponent_bits(exponent_bits)?;
        }
        let Flags { choice, bits } = model.flags;
        let design = choice.build(bits.unwrap_or(host::length(job.modulus())))?;
        model.start(system::load(choice.arch(), design, &job)?.model());
        Ok(())
    })
}

/// Starts scalar * (x, y) on a curve, and stands on cycle 0. `curve` is a built-in name, or the
/// text of a curve file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cryptosim_load_point(
    model: *mut CryptosimModel,
    curve: *const c_char,
    scalar: *const u32,
    x: *const u32,
    y: *const u32,
    words: c_int,
) -> c_int {
    guarded(|| {
        let model = unsafe { place(model) }?;
        let (curve, job) = unsafe { reference::multiplication(curve, [scalar, x, y], words) }?;
        let design = model.flags.choice.build_ecc(model.flags.bits.unwrap_or(curve.bits()))?;
        model.start(Loaded::new(&design, &job)?.model());
        Ok(())
    })
}

/// Takes `edges` rising edges, or fewer if the job finishes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cryptosim_step(model: *mut CryptosimModel, edges: c_longlong) -> c_int {
    // A scoreboard calls this on every cycle, so the usual case comes first and stands alone.
    match unsafe { model.as_mut() } {
        Some(CryptosimModel { running: Some(model), .. }) if edges == 1 => guarded(|| {
            model.step();
            Ok(())
        }),
        _ => unsafe { take_edges(model, edges) },
    }
}

#[inline(never)]
unsafe fn take_edges(model: *mut CryptosimModel, edges: c_longlong) -> c_int {
    guarded(|| {
        let model = unsafe { place(model) }?.running()?;
        let edges = u64::try_from(edges).map_err(|_| "a model cannot step backwards")?;
        model.run_to(model.cycles().total().saturating_add(edges));
        Ok(())
    })
}

/// Gives the edges taken since the one that started the job, and whether that has finished. On a
/// curve they include the precomputation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cryptosim_progress(
    model: *mut CryptosimModel,
    cycle: *mut c_longlong,
    done: *mut c_int,
) -> c_int {
    let report = || {
        let (model, cycle, done) =
            unsafe { (place(model)?.running()?, place(cycle)?, place(done)?) };
        (*cycle, *done) = (model.cycles().total() as c_longlong, model.is_done().into());
        Ok(())
    };
    unsafe { answered([Output::Long(cycle), Output::Int(done)], report) }
}

/// Reads the register or memory at `path`, such as "z.sum". A memory is one number, word 0 lowest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cryptosim_read(
    model: *mut CryptosimModel,
    path: *const c_char,
    value: *mut u32,
    words: c_int,
) -> c_int {
    let read = || {
        let (model, path) = unsafe { (place(model)?, text(path)?) };
        let unknown = || format!("no signal is named {path:?}; cryptosim_signal lists them");
        let index = model.running()?.find(path).ok_or_else(unknown)?;
        unsafe { store_limbs(model.probe(index)?, value, words) }
    };
    unsafe { answered([Output::Number { value, words }], read) }
}

/// Reads signal `index`, as `cryptosim_signal` counts them. It is `cryptosim_read` without the
/// search, for use on every cycle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cryptosim_probe(
    model: *mut CryptosimModel,
    index: c_int,
    value: *mut u32,
    words: c_int,
) -> c_int {
    let read = || unsafe { store_limbs(place(model)?.probe(index as usize)?, value, words) };
    unsafe { answered([Output::Number { value, words }], read) }
}

/// Gives the path and the bits of signal `index`, counted from 0; past the last, it fails. The path
/// is valid until the next call on this model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cryptosim_signal(
    model: *mut CryptosimModel,
    index: c_int,
    path: *mut *const c_char,
    bits: *mut c_int,
) -> c_int {
    let describe = || {
        let (model, path, bits) = unsafe { (place(model)?, place(path)?, place(bits)?) };
        let signal = model.running()?.signals().get(index as usize).cloned();
        let signal = signal.ok_or_else(|| format!("there is no signal {index}"))?;
        (*bits, *path) = (signal.bits() as c_int, model.lend(signal.path));
        Ok(())
    };
    unsafe { answered([Output::Text(path), Output::Int(bits)], describe) }
}
