//! GTKWave's compressed format, through fst-reader.

mod guard;
mod lengths;

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};

use flate2::read::GzDecoder;
use fst_reader::{
    FstFilter, FstHierarchyEntry, FstReader, FstSignalHandle, FstSignalValue, FstVarType,
    ReadSignalsError,
};

use self::guard::{damaged, guarded};
use super::header::{Header, Variable};
use super::listener::Listener;
use crate::Error;

/// The first byte of a file that is packed as a whole, as GHDL's are.
pub(super) const WRAPPED: u8 = 254;

pub(super) struct Body(FstReader<BufReader<File>>);

/// The file within a wrapper, in a temporary one so that memory does not grow with it.
fn unwrapped(mut file: File) -> Result<File, Error> {
    // Its kind, its packed length and its plain one.
    let mut head = [0; 17];
    file.read_exact(&mut head).map_err(damaged)?;
    let unpackable =
        |cause| Error::malformed(format!("cannot unpack it into a temporary file: {cause}"));
    let mut plain = tempfile::tempfile().map_err(unpackable)?;
    match io::copy(&mut GzDecoder::new(file), &mut plain) {
        Ok(_) => Ok(plain),
        Err(cause) if cause.raw_os_error().is_some() => Err(unpackable(cause)),
        Err(cause) => Err(damaged(cause)),
    }
}

pub(super) fn open(mut file: File, is_wrapped: bool) -> Result<(Header, Body), Error> {
    file.rewind()
        .map_err(|_| Error::malformed("an FST cannot be read from a pipe; give its file"))?;
    let mut input = BufReader::new(if is_wrapped { unwrapped(file)? } else { file });
    let widths = lengths::check(&mut input).map_err(damaged)?;
    input.rewind()?;
    guarded(|| {
        let mut reader = FstReader::open(input).map_err(damaged)?;
        let (mut scopes, mut variables, mut low_bits) = (Vec::new(), Vec::new(), Vec::new());
        let mut declare = |entry| {
            match entry {
                FstHierarchyEntry::Scope { name, .. } => scopes.push(name),
                FstHierarchyEntry::UpScope => drop(scopes.pop()),
                FstHierarchyEntry::Var { tpe, name, length, handle, is_alias, .. }
                    if length > 0 && is_of_bits(tpe) =>
                {
                    let net = handle.get_index();
                    if !widths.get(net).is_some_and(|&it| is_alias || it == length.into()) {
                        return Err(damaged("a variable has two widths"));
                    }
                    let is_low_bit = tpe == FstVarType::Integer && length == 1;
                    let list = if is_low_bit { &mut low_bits } else { &mut variables };
                    list.push(Variable::new(&scopes, &name, length as usize, net)?);
                }
                _ => {}
            }
            Ok(())
        };
        let mut outcome = Ok(());
        let visit = |entry| {
            if outcome.is_ok() {
                outcome = declare(entry);
            }
        };
        reader.read_hierarchy(visit).map_err(damaged)?;
        outcome?;
        let header = reader.get_header();
        let exponent = u32::try_from(i32::from(header.timescale_exponent) + 15).ok();
        let header = Header {
            variables,
            low_bits,
            tick_fs: exponent.and_then(|exponent| 10u128.checked_pow(exponent)),
            is_ours: header.version.starts_with("cryptosim"),
        };
        Ok((header, Body(reader)))
    })
}

fn is_of_bits(kind: FstVarType) -> bool {
    use FstVarType::{Event, GenericString, Port, Real, RealParameter, RealTime, ShortReal};
    ![Event, GenericString, Port, Real, RealParameter, RealTime, ShortReal].contains(&kind)
}

impl Body {
    pub(super) fn stream(
        mut self,
        slots: &[Option<usize>],
        listener: &mut impl Listener,
    ) -> Result<(), Error> {
        let wanted = (0..slots.len()).filter(|&net| slots[net].is_some());
        let filter = FstFilter::filter_signals(wanted.map(FstSignalHandle::from_index).collect());
        let mut now = 0;
        let change = |time, handle: FstSignalHandle, value: FstSignalValue<'_>| {
            if time > now && listener.time(time).is_break() {
                return Err(None);
            }
            let is_valid = match (slots.get(handle.get_index()), value) {
                (Some(&Some(slot)), FstSignalValue::String(digits)) if time >= now => {
                    listener.change(slot, digits)
                }
                _ => false,
            };
            now = time;
            if is_valid { Ok(()) } else { Err(Some(damaged("a value or a time is not valid"))) }
        };
        guarded(|| match self.0.read_signals(&filter, change) {
            Ok(()) | Err(ReadSignalsError::CallbackError(None)) => Ok(()),
            Err(ReadSignalsError::CallbackError(Some(cause))) => Err(cause),
            Err(ReadSignalsError::ReadError(cause)) => Err(damaged(cause)),
        })
    }
}
