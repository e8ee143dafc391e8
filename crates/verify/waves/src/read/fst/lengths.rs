//! Holding every length in an FST file to what the file can contain.
//!
//! fst-reader allocates, seeks and loops by these lengths as they stand. A failed allocation
//! aborts the program and a seek backwards never ends, so neither can be caught afterwards.
//!
//! A file is a row of blocks. Each has a byte for its kind, and then a length that counts itself.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;

use flate2::read::ZlibDecoder;

use crate::read::header::WIDEST;

const HEADER: u8 = 0;
const CHANGES: u8 = 1;
const PAUSES: u8 = 2;
const WIDTHS: u8 = 3;
const NAMES_GZIP: u8 = 4;
const CHANGES_SHARED: u8 = 5;
const NAMES_LZ4: u8 = 6;
const NAMES_LZ4_TWICE: u8 = 7;
const CHANGES_SHARED_SIGNED: u8 = 8;
const SKIPPED: u8 = 255;

/// The width of a string.
const VARYING: u64 = u32::MAX as u64;

/// Deflate packs no tighter, and LZ4 and FastLZ only reach 255.
const TIGHTEST: u64 = 1032;

/// Writers end a block of changes before it holds this much.
const LARGEST_PART: u64 = 1 << 31;

type Input = BufReader<File>;

fn require(holds: bool) -> io::Result<()> {
    if holds { Ok(()) } else { Err(io::Error::other("a length does not fit the file")) }
}

fn require_packable(plain: u64, packed: u64) -> io::Result<()> {
    require(plain <= packed.saturating_mul(TIGHTEST).min(LARGEST_PART))
}

fn fixed(input: &mut impl Read) -> io::Result<u64> {
    let mut bytes = [0; 8];
    input.read_exact(&mut bytes)?;
    Ok(u64::from_be_bytes(bytes))
}

fn varying(input: &mut impl Read) -> io::Result<u64> {
    leb128::read::unsigned(input).map_err(io::Error::other)
}

/// The last `length` bytes of `rest`, which loses them. The input then stands at their start.
fn split_tail(input: &mut Input, rest: &mut Range<u64>, length: u64) -> io::Result<()> {
    require(length <= rest.end.saturating_sub(rest.start))?;
    rest.end -= length;
    input.seek(SeekFrom::Start(rest.end)).map(drop)
}

/// Gives the width of each net.
pub(super) fn check(input: &mut Input) -> io::Result<Vec<u64>> {
    let (size, mut start) = (input.seek(SeekFrom::End(0))?, 0);
    let (mut widths, mut changes) = (Vec::new(), Vec::new());
    while start < size {
        let mut kind = [0];
        input.seek(SeekFrom::Start(start))?;
        input.read_exact(&mut kind)?;
        let ([kind], length) = (kind, fixed(input)?);
        if kind == SKIPPED && length == 0 {
            break;
        }
        require((8..size - start).contains(&length))?;
        let body = start + 9..start + 1 + length;
        start = body.end;
        let block = &mut input.take(length - 8);
        match kind {
            HEADER | SKIPPED => {}
            CHANGES | CHANGES_SHARED | CHANGES_SHARED_SIGNED => changes.push((kind, body)),
            PAUSES => require(varying(block)? <= length)?,
            WIDTHS => widths = read_widths(block)?,
            NAMES_GZIP | NAMES_LZ4 => require_packable(fixed(block)?, length)?,
            NAMES_LZ4_TWICE => {
                let (plain, between) = (fixed(block)?, varying(block)?);
                require_packable(between, length).and(require_packable(plain, between))?;
            }
            _ => return Err(io::Error::other("a block is of no known kind")),
        }
    }
    for (kind, body) in changes {
        check_changes(input, kind, body, widths.len() as u64)?;
    }
    Ok(widths)
}

fn read_widths(block: &mut io::Take<&mut Input>) -> io::Result<Vec<u64>> {
    let (length, nets, mut plain) = (fixed(block)?, fixed(block)?, Vec::new());
    require_packable(length, block.limit())?;
    if length == block.limit() {
        block.read_to_end(&mut plain)?;
    } else {
        ZlibDecoder::new(block).take(length + 1).read_to_end(&mut plain)?;
    }
    let mut rest = &plain[..];
    let mut width = |_| match varying(&mut rest)? {
        width if width <= WIDEST as u64 || width == VARYING => Ok(width),
        width => Err(io::Error::other(format!("{width} bits are beyond the limit of {WIDEST}"))),
    };
    (0..nets).map(&mut width).collect()
}

/// ```text
/// 3 numbers │ first values │ nets │ each net's changes │ index │ its length │ times │ 3 numbers
/// ```
fn check_changes(input: &mut Input, kind: u8, mut rest: Range<u64>, nets: u64) -> io::Result<()> {
    input.seek(SeekFrom::Start(rest.start + 24))?;
    let (_, first_values, _) = (varying(input)?, varying(input)?, varying(input)?);
    require(first_values < rest.end - rest.start)?;
    input.seek_relative(first_values as i64)?;
    require(varying(input)? <= nets)?;
    rest.start = input.stream_position()?;

    split_tail(input, &mut rest, 24)?;
    let (plain, packed, times) = (fixed(input)?, fixed(input)?, fixed(input)?);
    require_packable(plain, packed).and(require(times <= plain))?;
    split_tail(input, &mut rest, packed.saturating_add(8))?;
    let (length, mut index) = (fixed(input)?, Vec::new());
    split_tail(input, &mut rest, length)?;
    input.take(length).read_to_end(&mut index)?;

    // Each net's changes begin with their plain length, and end where the next net's begin.
    let mut offsets = read_index(&index, kind, nets)?;
    offsets.push(rest.end - rest.start);
    require(offsets.is_sorted() && rest.end - rest.start <= LARGEST_PART)?;
    input.seek(SeekFrom::Start(rest.start + offsets[0]))?;
    for bounds in offsets.windows(2) {
        let packed = bounds[1] - bounds[0];
        let mut changes = input.take(packed);
        require_packable(varying(&mut changes)?, packed)?;
        let unread = changes.limit();
        input.seek_relative(unread as i64)?;
    }
    Ok(())
}

/// The offsets of the nets that have changes of their own. An odd entry is a step from the last
/// offset, or names a net whose changes are shared; an even one counts nets without changes.
fn read_index(mut index: &[u8], kind: u8, nets: u64) -> io::Result<Vec<u64>> {
    let (mut offsets, mut listed) = (Vec::<u64>::new(), 0u64);
    while let Some(first) = index.first() {
        let (step, count) = match (first & 1 == 1, kind == CHANGES_SHARED_SIGNED) {
            (true, true) => {
                let entry = leb128::read::signed(&mut index).map_err(io::Error::other)?;
                (u64::try_from(entry >> 1).ok().filter(|&step| step > 0), 1)
            }
            (true, false) => (Some(varying(&mut index)? >> 1), 1),
            (false, is_signed) => match varying(&mut index)? {
                0 if !is_signed => varying(&mut index).map(|_| (None, 1))?,
                entry => (None, entry >> 1),
            },
        };
        listed = listed.saturating_add(count);
        require(listed <= nets)?;
        offsets.extend(step.map(|step| step.saturating_add(*offsets.last().unwrap_or(&0))));
    }
    Ok(offsets)
}
