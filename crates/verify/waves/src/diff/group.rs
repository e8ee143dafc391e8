//! The pairs of one signal, laid out to be checked on every cycle.

use std::ops::Range;

use cryptosim_kernel::Bits;

use super::Pair;
use super::sample::{Place, Sample};

/// A variable within one limb, and the bits of the signal that it is held to.
struct Narrow {
    limb: usize,
    offset: usize,
    width: usize,
}

pub(super) struct Group {
    pub(super) signal: usize,
    pub(super) latency: i64,
    pub(super) pairs: Range<usize>,
    /// Their variables, if each is narrow.
    narrow: Option<Vec<Narrow>>,
}

impl Group {
    /// `places` has those of each pair's parts.
    pub(super) fn all(pairs: &[Pair], places: &[Vec<Place>]) -> Vec<Self> {
        let indices: Vec<usize> = (0..pairs.len()).collect();
        let narrow = |&index: &usize| {
            let pair = &pairs[index];
            pair.vector.parts.iter().zip(&places[index]).map(|(part, place)| {
                let bits = pair.held(part);
                let limb = place.only_limb().filter(|_| bits.len() <= 64)?;
                Some(Narrow { limb, offset: bits.start, width: bits.len() })
            })
        };
        let group = |members: &[usize]| Self {
            signal: pairs[members[0]].signal,
            latency: pairs[members[0]].latency,
            pairs: members[0]..members[0] + members.len(),
            narrow: members.iter().flat_map(narrow).collect(),
        };
        indices.chunk_by(|&a, &b| pairs[a].signal == pairs[b].signal).map(group).collect()
    }

    /// The quick test, which only a group of narrow variables can pass.
    #[inline]
    pub(super) fn surely_agrees(&self, model: &Bits, sample: &Sample) -> bool {
        let is_right = |&Narrow { limb, offset, width }: &Narrow| {
            sample.known_limb(limb) == Some(model.bits_at(offset, width))
        };
        self.narrow.as_ref().is_some_and(|variables| variables.iter().all(is_right))
    }
}

pub(super) fn agrees(pair: &Pair, places: &[Place], model: &Bits, sample: &Sample) -> bool {
    pair.vector.parts.iter().zip(places).all(|(part, place)| {
        let (held, (bits, unknown)) = (pair.held(part), sample.limbs(place));
        let due = |limb: usize| {
            model.bits_at(held.start + 64 * limb, held.len().saturating_sub(64 * limb).min(64))
        };
        let limbs = bits.len().max(held.len().div_ceil(64));
        unknown.iter().all(|&limb| limb == 0)
            && (0..limbs).all(|limb| bits.get(limb).copied().unwrap_or(0) == due(limb))
    })
}

/// The model's side of a pair, without the bits that the waveform lacks.
pub(super) fn due(pair: &Pair, model: &Bits) -> Bits {
    let mut due = Bits::default();
    for part in &pair.vector.parts {
        let held = pair.held(part);
        due.deposit(part.offset, model.field(held.start, held.len()));
    }
    due
}
