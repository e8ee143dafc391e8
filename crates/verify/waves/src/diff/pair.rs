//! A vector of the waveform beside the bits of the model that it stands for.

use std::ops::Range;

use cryptosim_kernel::Signal;
use cryptosim_text::Refusal;

use super::scope::Found;
use super::vector::{Element, Part, Vector, elements};

/// A vector, and the bits of a model's signal that it is held to.
#[derive(Clone, Debug)]
pub struct Pair {
    /// The signal's index in the model.
    pub signal: usize,
    /// The signal's path, with the word's index if the vector is one word of it.
    pub label: String,
    /// The waveform's side. If it is wider, its other bits must be zero.
    pub vector: Vector,
    pub(super) offset: usize,
    /// The model's bits.
    pub width: usize,
    pub(super) latency: i64,
}

impl Pair {
    /// The bits of the signal that one of the vector's parts is held to. There may be none.
    pub(super) fn held(&self, part: &Part) -> Range<usize> {
        let end = if self.vector.is_whole { self.width } else { part.offset + part.width };
        self.offset + part.offset.min(self.width)..self.offset + end.min(self.width)
    }
}

/// Bits that a register or a word in slices lacks. The core may have no such bits, or they may not
/// have been dumped, so nothing can be said once the model sets one.
#[derive(Clone, Debug)]
pub(super) struct Gap {
    pub(super) signal: usize,
    pub(super) bits: Range<usize>,
    /// Such as `p.sum[7:4]`.
    pub(super) label: String,
}

/// What the waveform has of one signal.
#[derive(Default)]
pub(super) struct Cover {
    pub(super) pairs: Vec<Pair>,
    pub(super) gaps: Vec<Gap>,
    pub(super) is_complete: bool,
    /// Whether its memory is deeper than the model's.
    pub(super) has_more_words: bool,
}

impl Cover {
    pub(super) fn new(
        index: usize,
        signal: &Signal,
        found: &Found<'_>,
        latency: i64,
    ) -> Result<Self, Refusal> {
        let (elements, bits, mut cover) =
            (elements(found, Some(signal))?, signal.bits(), Self::default());
        let words = elements.iter().filter(|element| element.word.is_some());
        let widest = words.map(|element| element.vector.width).max().unwrap_or(0);
        let stride = signal.depth.map_or(widest, |_| signal.width);
        for Element { word, vector } in elements {
            let offset = word.map_or(0, |word| word.saturating_mul(stride).min(bits));
            if offset == bits && signal.depth.is_some() {
                cover.has_more_words = true;
                continue;
            }
            let width = word.map_or(bits, |_| stride.min(bits - offset));
            let label = word.map_or(signal.path.clone(), |word| format!("{}[{word}]", signal.path));
            cover.pairs.push(Pair { signal: index, label, vector, offset, width, latency });
        }
        let mut is_held = vec![false; bits];
        for pair in &cover.pairs {
            pair.vector.parts.iter().for_each(|part| is_held[pair.held(part)].fill(true));
        }
        cover.is_complete = !is_held.contains(&false);
        for Pair { label, offset, width, .. } in &cover.pairs {
            let mut low = 0;
            for run in is_held[*offset..offset + width].chunk_by(bool::eq) {
                let end = low + run.len();
                cover.gaps.extend((!run[0]).then(|| Gap {
                    signal: index,
                    bits: offset + low..offset + end,
                    label: format!("{label}[{}:{low}]", end - 1),
                }));
                low = end;
            }
        }
        Ok(cover)
    }
}
