//! Finding cases for a line of sites.
//!
//! A word a_k reaches column k + m through its product with b_m, its *partner*. If the words of b below
//! the partner are zero, a_k changes no lower column and no earlier quotient digit. So one case can
//! solve a whole line, a knob for each site, from the lowest column up. Each attempt draws the
//! partner and the other words anew, and a run of the multiplier decides what it achieved.

use cryptosim_reference::montgomery::ones;
use cryptosim_reference::random::Random;

use super::digits::{multiples_with, realise};
use super::knob::{self, Range};
use super::scanning::REDUCING;
use super::unit::{Probe, Reading, Recorder, Site};
use super::variant::Variant;
use super::word_case::WordCase;
use crate::algorithm::MOST_WORDS_IN_FULL;
use crate::words::{Format, Word, one_of};
use crate::{Aim, Case};

const MOST_ATTEMPTS: usize = 96;
const CLIMB_STEPS: usize = 192;
const LONGEST_LEAD: usize = 8;

/// After this many sites in a row that it cannot solve, an attempt is left as it stands.
const PATIENCE: usize = 6;

/// The additions that one line may take, for each word of a row in each row, and at most.
const ADDITIONS_PER_SITE: usize = 2_000;
const MOST_ADDITIONS: usize = 12_000_000;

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
#[derive(Clone)]
struct Attempt {
    draft: WordCase,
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
            let draft = WordCase::of(&case, self.format, self.words);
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
        self.additions > MOST_ADDITIONS.min(ADDITIONS_PER_SITE * (self.words + 4).pow(2))
    }

    fn attempt(&mut self, line: &[Site]) -> Option<Case> {
        let head = line[0];
        if head.column > head.row + self.words && self.random.index(4) == 0 {
            let site = one_of(line, &mut self.random);
            return self.with_ones_above(site);
        }
        let mut attempt = self.draw(head);
        let has_digits = attempt.knobs == Knobs::Digits && self.set_digits(&mut attempt, head);
        let mut is_promising = has_digits;
        if !has_digits {
            if self.words <= MOST_WORDS_IN_FULL && self.random.index(CLIMB_STEPS / 8) == 0 {
                self.climb(&mut attempt, head);
            } else {
                // Where N has zero words, a carry comes only from further down, through each of them.
                let lead = one_of(&[0, self.random.index(LONGEST_LEAD)], &mut self.random);
                for column in head.column.saturating_sub(lead).max(head.row)..head.column {
                    self.turn(&mut attempt, head.at(0, column));
                }
            }
            let mut patience = PATIENCE / 2;
            for &site in line {
                if patience == 0 || self.is_spent() {
                    break;
                }
                let is_solved = self.turn(&mut attempt, site);
                patience = if is_solved { PATIENCE } else { patience - 1 };
                is_promising |= is_solved;
            }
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
        attempt.draft.is_reduced().then(|| attempt.draft.case(self.format))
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
        let draft = WordCase { n, a, b: (!self.is_square).then_some(b) };
        let grain = 1 + Word::from(word == half);
        Attempt { draft, digits, knobs, partner, grain, first_free: 0 }
    }

    /// Half the time, gives all rows a digit that makes the site's word of q·N zero, or near all ones.
    fn set_digits(&mut self, attempt: &mut Attempt, site: Site) -> bool {
        let word = site.column - site.row;
        // The words more than two below move it by less than 2^-W.
        let Some(near) = attempt.draft.n.get(word.saturating_sub(2)..=word) else { return false };
        let ones = self.format.ones;
        let Some(&target) = [0, ones, ones - 1].get(self.random.index(6)) else { return false };
        let digits = multiples_with(self.format, near, target).take(1 + self.random.index(3));
        let first = usize::from(self.is_square && site.row > 0);
        digits.last().map(|digit| attempt.digits[first..].fill(digit)).is_some()
    }

    /// Some events need several words at their edges at once, which no one knob gives. This changes a
    /// word at a time to a patterned one, and keeps each change that does not move away from the event.
    fn climb(&mut self, attempt: &mut Attempt, site: Site) {
        let (format, top) = (self.format, top_word(&attempt.draft.n));
        let distance = |Reading { miss, carry, .. }| {
            let signed: Word = Word::min(miss, miss.wrapping_neg() & format.ones);
            signed.saturating_mul(2).saturating_add((!carry).into())
        };
        let Some(mut best) = self.read(attempt, site).map(distance) else { return };
        for _ in 0..CLIMB_STEPS {
            if best == 0 || self.is_spent() {
                break;
            }
            let (mut changed, random) = (attempt.clone(), &mut self.random);
            for _ in 0..1 + random.index(2) {
                let (Attempt { draft, digits, knobs, .. }, index) =
                    (&mut changed, random.index(top + 1));
                let most = if index == top { draft.n[top] } else { format.ones };
                let number = match (*knobs, &mut draft.b, random.index(2)) {
                    (Knobs::Digits, ..) => digits,
                    (Knobs::Modulus, _, 0) if (1..top).contains(&index) => &mut draft.n,
                    (_, Some(b), _) if random.index(2) == 0 => b,
                    _ => &mut draft.a,
                };
                let step = format.uniform(random) >> random.index(format.bits);
                let near = [number[index].saturating_add(step), number[index].saturating_sub(step)];
                let edge = most.saturating_sub(random.index(6) as Word);
                number[index] =
                    one_of(&[near[0], near[1], edge, format.patterned(random)], random).min(most);
            }
            let now = self.read(&changed, site).map_or(Word::MAX, distance);
            if now <= best && (changed.knobs == Knobs::Digits || changed.draft.is_reduced()) {
                (*attempt, best) = (changed, now);
            }
        }
    }

    /// Knobs work from the low end. Division gives a product whose upper words are as wanted instead:
    /// all ones from the middle up to the site, for a carry to cross.
    fn with_ones_above(&mut self, site: Site) -> Option<Case> {
        let (aim, format, random) = (self.aim, self.format, &mut self.random);
        let modulus = aim.draw_modulus(random);
        let run = ones(format.bits * (site.column + 1)) >> (format.bits * self.words);
        let product = random.below(&(&modulus * &modulus)) | run << (format.bits * self.words);
        let least = &product / &modulus + 1u32;
        let a = match self.is_square {
            true => product.sqrt(),
            false => (least < modulus).then(|| random.below(&(&modulus - &least)) + least)?,
        };
        let b = if self.is_square { a.clone() } else { product / &a };
        Some(Case { modulus, a, b })
    }

    /// Tries the knobs that reach `site`, and gives whether it now has its event.
    fn turn(&mut self, attempt: &mut Attempt, site: Site) -> bool {
        let Some(reading) = self.read(attempt, site) else { return false };
        if reading.miss == 0 && (reading.carry || reading.below.is_none()) {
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
            let is_carried = |_: &Word| {
                last.carry
                    || index > attempt.first_free.max(usable.start)
                        && self.carry_from_below(attempt, site, index - 1)
            };
            let solution = solved.filter(is_carried);
            *attempt.knob(index) = solution.unwrap_or(start);
            if solution.is_some() {
                attempt.first_free = index + 1;
                return true;
            }
        }
        false
    }

    /// A column's first term reaches all ones only with factors near all ones, whose low half is tiny.
    /// So the column before must leave all ones in the word below, which takes a knob of its own.
    fn carry_from_below(&mut self, attempt: &mut Attempt, site: Site, index: usize) -> bool {
        if self.read(attempt, site).is_none_or(|reading| reading.below.is_none()) {
            return false;
        }
        let (format, start) = (self.format, *attempt.knob(index));
        let below = |value| {
            *attempt.knob(index) = value;
            self.read(attempt, site).and_then(|reading| reading.below).unwrap_or(1)
        };
        let range = Range { format, start, most: format.ones, grain: 1 };
        let is_solved = knob::by_secant(range, below).is_some()
            && self.read(attempt, site).is_some_and(|it| it.miss == 0 && it.carry);
        if !is_solved {
            *attempt.knob(index) = start;
        }
        is_solved
    }

    fn read(&mut self, attempt: &Attempt, site: Site) -> Option<Reading> {
        let digits = (attempt.knobs == Knobs::Digits).then_some(&attempt.digits[..]);
        let mut probe =
            Probe { format: self.format, site, digits, below: None, reading: None, additions: 0 };
        attempt.draft.run(self.variant, &mut probe);
        self.additions += probe.additions + self.words;
        probe.reading
    }
}

/// The highest word of `number` that is not zero.
fn top_word(number: &[Word]) -> usize {
    number.iter().rposition(|&word| word > 0).unwrap_or(0)
}
