//! Solving for one word, the *knob*, so that a site's two addends come to all ones.
//!
//! Both ways treat the multiplier as a black box that gives the site's miss, x + y + 1 mod 2^W, for a
//! value of the knob. So they serve every variant.

use crate::words::{Format, Word};

/// The values that a knob may take.
#[derive(Clone, Copy)]
pub(super) struct Range {
    pub(super) format: Format,
    pub(super) start: Word,
    pub(super) most: Word,
    /// 2 keeps the knob's parity, and with it the low half of its product with the top bit.
    pub(super) grain: Word,
}

/// For a knob that reaches the site through low halves: the miss is then linear in it, modulo 2^W,
/// but for the carries of lower columns. Those are met by solving again.
pub(super) fn by_congruence(range: Range, mut miss: impl FnMut(Word) -> Word) -> Option<Word> {
    let Range { format, start, most, .. } = range;
    let mut knob = start & !1;
    let mut now = miss(knob);
    let slope = miss(knob + 1).wrapping_sub(now) & format.ones;
    let twos = slope.trailing_zeros();
    for _ in 0..3 {
        if slope == 0 || now.trailing_zeros() < twos {
            return None;
        }
        let step = (now >> twos).wrapping_mul(format.inverse(slope >> twos));
        knob = knob.wrapping_sub(step) & format.ones;
        if knob > most {
            // An even slope leaves the knob's top bits free.
            knob &= format.ones >> twos;
        }
        now = Some(knob).filter(|&knob| knob <= most).map(&mut miss)?;
        if now == 0 {
            return Some(knob);
        }
    }
    None
}

/// For a knob that reaches the site through high halves: the miss then rises or falls with it
/// smoothly, and the secant method finds where it wraps to zero.
pub(super) fn by_secant(range: Range, mut miss: impl FnMut(Word) -> Word) -> Option<Word> {
    let Range { format, start, most, grain } = range;
    let whole = format.ones as f64 + 1.0;
    let signed = |word: Word| match word & format.ones {
        word if word >= format.top_bit() => -((format.ones - word + 1) as f64),
        word => word as f64,
    };
    // An eighth of the range moves the miss by less than half of it, so its sign can be told.
    let stride = format.top_bit() >> 2;
    let (mut knob, mut now) = (start, miss(start));
    let mut slope = match start.checked_sub(stride) {
        Some(lower) => signed(now.wrapping_sub(miss(lower))),
        None => signed(miss(start + stride).wrapping_sub(now)),
    } / stride as f64;
    for _ in 0..8 {
        if now == 0 {
            return Some(knob);
        }
        let moved = |change: f64| {
            let distance = change / slope;
            let grains = ((distance.abs() / grain as f64).round() as Word).max(1);
            let step = grains.checked_mul(grain)?;
            let next = if distance < 0.0 { knob.checked_sub(step) } else { knob.checked_add(step) };
            next.filter(|&next| next <= most).map(|next| (next, change, distance))
        };
        let near = -signed(now);
        let (next, change, distance) =
            moved(near).or_else(|| moved(near - whole.copysign(near)))?;
        (knob, now) = (next, miss(next));
        if distance.abs() > 1024.0 {
            slope = (change + signed(now)) / distance;
        }
    }
    None
}
