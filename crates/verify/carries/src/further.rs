//! The models of cores that are not built from the aim's own words. A user seldom knows which of them to name.

use crate::algorithm::Algorithm;
use crate::divsteps::Divsteps;
use crate::kept_bit::KeptBit;
use crate::reducer::{self, Truncated};
use crate::{Aim, Models, Work, multiplier, wide_multiplier};

/// Longer numbers go word by word through a core, whose word is then known.
const MOST_BITS: usize = 576;

/// 17 bits are what a DSP block takes without its sign.
const USUAL_WORDS: [usize; 4] = [64, 32, 16, 17];

impl Models {
    /// One set of models for the algorithms that have no word, and one for each other usual word.
    pub fn further(aim: &Aim) -> Vec<Self> {
        if aim.bits > MOST_BITS || aim.squares_only {
            return Vec::new();
        }
        let (multiplies, divides) = (
            matches!(aim.work, Work::Montmul | Work::Modmul),
            matches!(aim.work, Work::Modmul | Work::Reduce),
        );
        let mut wordless = if multiplies { wide_multiplier::all(aim) } else { Vec::new() };
        wordless.extend(
            Truncated::all(aim).filter(|_| divides).map(|it| Box::new(it) as Box<dyn Algorithm>),
        );
        wordless.extend(
            Divsteps::all(aim)
                .into_iter()
                .filter(|_| aim.work == Work::Modinv)
                .map(|it| Box::new(it) as _),
        );
        wordless.extend(
            KeptBit::all(aim).filter(|_| aim.work == Work::Montmul).map(|it| Box::new(it) as _),
        );
        let in_words = |word_bits| {
            let aim = Aim { word_bits, ..aim.clone() };
            let mut algorithms = reducer::all(&aim);
            algorithms.extend(if multiplies { multiplier::all(&aim, true) } else { Vec::new() });
            Self::of(aim, algorithms, true)
        };
        let others = USUAL_WORDS
            .into_iter()
            .filter(|&it| it != aim.model_word_bits() && it < aim.bits && aim.work != Work::Modinv);
        [Self::of(aim.clone(), wordless, true)].into_iter().chain(others.map(in_words)).collect()
    }
}
