//! GTKWave's compressed format, through wellen.

use std::cell::Cell;
use std::fs::File;
use std::io::{BufReader, Seek};
use std::panic::{AssertUnwindSafe, catch_unwind};

use wellen::stream::{Filter, StreamError, StreamingWaveform};
use wellen::{LoadOptions, SignalRef, SignalValueRef};

use super::{Dump, Error, Listener, Variable};

pub(super) struct Body {
    waveform: StreamingWaveform<BufReader<File>>,
    /// For each net.
    signals: Vec<SignalRef>,
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error(format!(
        "the FST file is damaged or was not closed: {}",
        cause.to_string().replace('\n', " ")
    ))
}

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Whether a panic on this thread would come back as an error about a damaged file.
pub fn is_guarded() -> bool {
    IS_GUARDED.get()
}

/// wellen panics on some malformed files.
fn guarded<T>(read: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    IS_GUARDED.set(true);
    let outcome = catch_unwind(AssertUnwindSafe(read));
    IS_GUARDED.set(false);
    outcome.unwrap_or_else(|_| Err(damaged("its reader gave up")))
}

pub(super) fn open(mut file: File) -> Result<Dump, Error> {
    file.rewind()?;
    guarded(|| {
        let waveform =
            wellen::stream::read(BufReader::new(file), &LoadOptions::default()).map_err(damaged)?;
        let hierarchy = waveform.hierarchy();
        let of_bits = hierarchy
            .all_vars()
            .map(|it| &hierarchy[it])
            .filter_map(|it| Some((it, it.length(hierarchy).filter(|&bits| bits > 0)?)));
        let of_bits: Vec<_> = of_bits.collect();
        let mut signals: Vec<SignalRef> = of_bits.iter().map(|(it, _)| it.signal_ref()).collect();
        signals.sort();
        signals.dedup();
        let variable = |&(it, width): &(&wellen::Var, u32)| {
            let net = signals.partition_point(|&signal| signal < it.signal_ref());
            Variable::new(it.full_name(hierarchy), width as usize, net)
        };
        let tick_fs = hierarchy.timescale().and_then(|scale| {
            Some(
                u128::from(scale.factor)
                    * 10u128.pow(u32::try_from(scale.unit.to_exponent()? + 15).ok()?),
            )
        });
        Ok(Dump {
            variables: of_bits.iter().map(variable).collect::<Result<_, _>>()?,
            tick_fs,
            is_ours: hierarchy.version().starts_with("cryptosim"),
            body: super::Body::Fst(Box::new(Body { waveform, signals })),
        })
    })
}

impl Body {
    pub(super) fn stream(
        mut self,
        slots: &[Option<usize>],
        listener: &mut impl Listener,
    ) -> Result<(), Error> {
        let pairs =
            self.signals.iter().zip(slots).filter_map(|(&signal, slot)| Some((signal, (*slot)?)));
        let (wanted, slots): (Vec<_>, Vec<_>) = pairs.unzip();
        let (mut now, mut digits) = (0, Vec::new());
        let change = |time, signal, value: SignalValueRef<'_>| {
            if time > now && listener.time(time).is_break() {
                return Err(None);
            }
            digits.clear();
            if let SignalValueRef::BitVec(bits) = value {
                digits.extend(bits.iter_msb_to_lsb().map(|bit| bit.as_ascii() as u8));
            }
            let is_valid = time >= now
                && wanted
                    .binary_search(&signal)
                    .is_ok_and(|it| listener.change(slots[it], &digits));
            now = time;
            if is_valid { Ok(()) } else { Err(Some(damaged("a value or a time is not valid"))) }
        };
        guarded(|| match self.waveform.stream_changes(Filter::include_signals(&wanted), change) {
            Ok(()) | Err(StreamError::Callback(None)) => Ok(()),
            Err(StreamError::Callback(Some(cause))) => Err(cause),
            Err(StreamError::Wellen(cause)) => Err(damaged(cause)),
        })
    }
}
