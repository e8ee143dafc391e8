//! Finding cases for a line of sites.
//!
//! A word a_k reaches column k + m through its product with b_m, its *partner*. If the words of b below
//! the partner are zero, a_k changes no lower column and no earlier quotient digit. So one case can
//! solve a whole line, a knob for each site, from the lowest column up. Each attempt draws the
//! partner and the other words anew, and a run of the multiplier decides what it achieved.

use cryptosim_reference::random::Random;

use super::digits::{realise, zeroing};
use super::draft::Draft;
use super::knob::{self, Range};
use super::scanning::REDUCING;
use super::unit::{Probe, Reading, Recorder, Site};
use super::variant::Variant;
use crate::words::{Format, Word, one_of};
use crate::{Aim, Case};

const MOST_ATTEMPTS: usize = 96;

/// The additions that one line may take, for each word of an operand.
const ADDITIONS_PER_WORD: usize = 40_000;
const MOST_ADDITIONS: usize = 8_000_000;

/// The number whose words are the knobs.
#[derive(Clone, Copy, PartialEq)]
enum Knobs {
    Operand,
    Modulus,
    Digits,
}

pub(super) struct Solver<'a> {
    aim: &'a Aim,
    format: Format,
    words: usize,
    variant: Variant,
    is_square: bool,
    random: Random,
    additions: usize,
}

/// One try at a line.
struct Attempt {
    draft: Draft,
    digits: Vec<Word>,
    knobs: Knobs,
    partner: usize,
    grain: Word,
    /// The knobs below this one hold earlier solutions.
    first_free: usize,
}

impl Attempt {
    fn knob(&mut self, index: usize) -> &mut Word {
        match self.knobs {
            Knobs::Operand => &mut self.draft.a[index],
            Knobs::Modulus => &mut self.draft.n[index],
            Knobs::Digits => &mut self.digits[index],
        }
    }
}

impl<'a> Solver<'a> {
    pub(super) fn new(
        aim: &'a Aim,
        words: usize,
        variant: Variant,
        is_square: bool,
        random: Random,
    ) -> Self {
        Self { aim, format: aim.format(), words, variant, is_square, random, additions: 0 }
    }

    /// Cases that cause as many of the events of `line` as the effort allows.
    pub(super) fn solve(mut self, mut line: Vec<Site>) -> Vec<Case> {
        let mut cases = Vec::new();
        for _ in 0..MOST_ATTEMPTS {
            if line.is_empty() || self.is_spent() {
                break;
            }
            // The later sites of a line must get their turn at the head too.
            let skipped = if self.random.index(2) == 0 { 0 } else { self.random.index(line.len()) };
            let Some(case) = self.attempt(&line[skipped..]) else { continue };
            let before = line.len();
            let draft = Draft::of(&case, self.format, self.words);
            let (chain, mut passed) = (line[0].chain, Vec::new());
            let record = |site: Site| passed.extend((site.chain == chain).then_some(site));
            draft.run(self.variant, &mut Recorder(self.format, record));
            self.additions += 4 * self.words * self.words;
            line.retain(|site| !passed.contains(site));
            cases.extend((line.len() < before).then_some(case));
        }
        cases
    }

    fn is_spent(&self) -> bool {
        self.additions > MOST_ADDITIONS.min(ADDITIONS_PER_WORD * self.words)
    }

    fn attempt(&mut self, line: &[Site]) -> Option<Case> {
        let mut attempt = self.draw(line[0]);
        let mut is_promising =
            attempt.knobs == Knobs::Digits && self.set_zeroing(&mut attempt, line[0]);
        for &site in line {
            if self.is_spent() || is_promising && attempt.first_free == 0 {
                break;
            }
            is_promising |= self.turn(&mut attempt, site);
        }
        if !is_promising {
            return None;
        }
        if attempt.knobs == Knobs::Digits {
            let Attempt { draft, digits, .. } = &attempt;
            let mut tries = (0..4)
                .map(|_| realise(self.format, &draft.n, digits, self.is_square, &mut self.random));
            return tries.find_map(|case| case);
        }
        let case = attempt.draft.case(self.format);
        (case.a < case.modulus && case.b < case.modulus).then_some(case)
    }

    /// Words to start from, with a partner that suits `site`.
    fn draw(&mut self, Site { chain, row, column }: Site) -> Attempt {
        let Self { aim, format, words, .. } = *self;
        let random = &mut self.random;
        let n = format.split(&aim.draw_modulus(random), words);
        let top = top_word(&n);
        let [mut a, mut b, mut digits] = [n[top], n[top], format.ones].map(|most| {
            let share = one_of(&[0, 0, 1, 3, 4], random);
            let is_high = random.index(3) == 0;
            let mut word = |_| match (random.index(4) < share, is_high) {
                (true, true) => format.ones - one_of(&[0, 0, 1, 2], random),
                (true, false) => format.patterned(random),
                (false, _) => format.uniform(random),
            };
            let mut number: Vec<Word> = (0..words).map(&mut word).collect();
            if most < format.ones || number[top] >= n[top] {
                let below = one_of(&[most - 1, most - 1, most, number[top] % most], random);
                number[top] = if number[top] >= most { below } else { number[top] };
            }
            number
        });
        a[top + 1..].fill(0);
        b[top + 1..].fill(0);

        let knobs = match random.index(8) {
            0 | 1 if self.variant.reduces() && chain >= REDUCING => Knobs::Digits,
            2 if self.variant.reduces() && aim.modulus.is_none() => Knobs::Modulus,
            _ => Knobs::Operand,
        };
        // The lowest partners from which a knob still reaches the column, and those next to the row.
        let lowest = column.saturating_sub(top);
        let near = [row, row.saturating_sub(1), row / 2, lowest, lowest.saturating_sub(1), 0];
        let any = random.index(top + 1);
        let partner = one_of(&[one_of(&near, random), one_of(&near, random), any], random).min(top);
        let zeros = one_of(&[partner, partner, partner.min(1), 0], random);
        let other = if self.is_square { &mut a } else { &mut b };
        other[..zeros].fill(0);
        if partner > zeros && random.index(4) > 0 {
            other[partner - 1] = 0;
        }
        let half = format.top_bit() >> u32::from(self.is_square);
        let odd = other[partner] | 1;
        let word = one_of(&[odd, odd, odd, format.ones, format.ones, half, 1], random);
        if partner < top || word < n[top] {
            other[partner] = word;
        }
        if self.is_square {
            // Only a q with −q·N ≡ 1 mod 8 has an odd root.
            digits[0] = digits[0] & !7 | format.inverse(n[0]).wrapping_neg() & 7;
        }
        let draft = Draft { n, a, b: (!self.is_square).then_some(b) };
        Attempt {
            draft,
            digits,
            knobs,
            partner,
            grain: 1 + Word::from(word == half),
            first_free: 0,
        }
    }

    /// Half the time, gives rows the digit that zeroes the site's word of q·N, if there is one.
    fn set_zeroing(&mut self, attempt: &mut Attempt, site: Site) -> bool {
        if self.random.index(2) == 0 {
            return false;
        }
        let all = zeroing(self.format, &attempt.draft.n, site.column - site.row);
        let Some(digit) = all.take(1 + self.random.index(3)).last() else { return false };
        let first = usize::from(self.is_square && site.row > 0);
        attempt.digits[first..].fill(digit);
        true
    }

    /// Tries the knobs that reach `site`, and gives whether it now has its event.
    fn turn(&mut self, attempt: &mut Attempt, site: Site) -> bool {
        let Some(reading) = self.read(attempt, site) else { return false };
        if reading.miss == 0 {
            return reading.carry;
        }
        let top = top_word(&attempt.draft.n);
        for is_high in [false, true] {
            let index = match attempt.knobs {
                Knobs::Operand => site.column.checked_sub(attempt.partner + usize::from(is_high)),
                Knobs::Modulus => (site.column - site.row).checked_sub(is_high.into()),
                Knobs::Digits => Some(site.row.saturating_sub(self.random.index(2))),
            };
            // A word of N other than its ends keeps it odd, and above the operands.
            let (usable, most) = match attempt.knobs {
                Knobs::Operand if index == Some(top) => (0..top + 1, attempt.draft.n[top] - 1),
                Knobs::Operand => (0..top, self.format.ones),
                Knobs::Modulus => (1..top, self.format.ones),
                Knobs::Digits => (0..self.words, self.format.ones),
            };
            let is_usable = |index: &usize| usable.contains(index) && *index >= attempt.first_free;
            let Some(index) = index.filter(is_usable) else { continue };

            let start = *attempt.knob(index);
            let range = Range { format: self.format, start, most, grain: attempt.grain };
            let mut last = reading;
            let miss = |value| {
                *attempt.knob(index) = value;
                last = self.read(attempt, site).unwrap_or(reading);
                last.miss
            };
            let solved = if is_high {
                knob::by_secant(range, miss)
            } else {
                knob::by_congruence(range, miss)
            };
            // Words that add up to all ones with no carry would keep one from all the sites above.
            let solution = solved.filter(|_| last.carry);
            *attempt.knob(index) = solution.unwrap_or(start);
            if solution.is_some() {
                attempt.first_free = index + 1;
                return true;
            }
        }
        false
    }

    fn read(&mut self, attempt: &Attempt, site: Site) -> Option<Reading> {
        let digits = (attempt.knobs == Knobs::Digits).then_some(&attempt.digits[..]);
        let mut probe = Probe { format: self.format, site, digits, reading: None, additions: 0 };
        attempt.draft.run(self.variant, &mut probe);
        self.additions += probe.additions + self.words;
        probe.reading
    }
}

/// The highest word of `number` that is not zero.
fn top_word(number: &[Word]) -> usize {
    number.iter().rposition(|&word| word > 0).unwrap_or(0)
}
