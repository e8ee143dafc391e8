//! Comparing a circuit's signals with their concatenation, as a scoreboard does on every cycle.

use std::ops::Range;

use crate::bits::low_mask;
use crate::probe::Source;
use crate::{Bits, Probes};

/// Where a concatenation of signals has one of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    /// Its index among the model's signals.
    pub signal: usize,
    /// The place of its lowest bit.
    pub offset: usize,
    /// All its bits, if it is a memory.
    pub width: usize,
}

/// Up to 64 bits of a span.
struct Piece {
    span: Span,
    /// The limb of the reader's value that has these bits.
    limb: usize,
    /// Their place in the concatenation.
    byte: usize,
    shift: u32,
    mask: u64,
}

/// A comparison whose addresses and masks are worked out once, for one model.
pub struct Comparison {
    /// In the model's order.
    pieces: Vec<Piece>,
    /// Each reader that is needed, with its pieces.
    readers: Vec<(usize, Range<usize>)>,
    read: Bits,
    /// The concatenation, and enough zeros after it that any piece can load 16 bytes.
    packed: Vec<u8>,
}

impl Comparison {
    pub(crate) fn new(sources: &[Source], mut spans: Vec<Span>) -> Self {
        let bits: usize = spans.iter().map(|span| span.width).sum();
        let (mut pieces, mut readers) = (Vec::new(), Vec::new());
        spans.sort();
        let reader = |span: &Span| sources[span.signal].reader;
        for neighbours in spans.chunk_by(|one, next| reader(one) == reader(next)) {
            let first = pieces.len();
            for &span in neighbours {
                pieces.extend((0..span.width).step_by(64).map(|low| Piece {
                    span,
                    limb: (sources[span.signal].offset + low) / 64,
                    byte: (span.offset + low) / 8,
                    shift: (span.offset % 8) as u32,
                    mask: low_mask(span.width - low),
                }));
            }
            readers.push((reader(&neighbours[0]), first..pieces.len()));
        }
        Self { pieces, readers, read: Bits::default(), packed: vec![0; bits.div_ceil(8) + 16] }
    }

    pub(crate) fn first_difference<C>(
        &mut self,
        circuit: &C,
        probes: &Probes<C>,
        words: &[u32],
    ) -> Option<Span> {
        for (bytes, word) in self.packed.as_chunks_mut().0.iter_mut().zip(words) {
            *bytes = word.to_le_bytes();
        }
        for (reader, pieces) in &self.readers {
            self.read.clear();
            probes.readers[*reader](circuit, &mut self.read);
            for piece in &self.pieces[pieces.clone()] {
                let bytes = self.packed[piece.byte..piece.byte + 16].try_into().unwrap();
                // The shift is below 8 already; saying so spares a branch.
                let found = (u128::from_le_bytes(bytes) >> (piece.shift % 8)) as u64;
                if found & piece.mask != self.read.limb(piece.limb) {
                    return Some(piece.span);
                }
            }
        }
        None
    }
}
