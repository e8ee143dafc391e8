//! One multiplier's events: their numbers, their names, and which of them are ruled out.

use cryptosim_reference::random::Random;
use rayon::prelude::*;

use super::draft::Draft;
use super::solver::Solver;
use super::unit::{Bounds, CHAINS, Recorder, Site};
use super::variant::Variant;
use crate::algorithm::{Algorithm, MOST_WORDS_IN_FULL, Status};
use crate::{Aim, Case};

const NO_CARRY: &str = "no carry can come into the word";
const TOO_SMALL: &str = "the two words cannot add up to all ones";

/// Which operand a core takes a word at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pairing {
    /// b.
    Straight,
    /// a.
    Swapped,
    /// It is a squarer, and sees only cases with a = b.
    Square,
}

pub(super) struct Multiplier {
    aim: Aim,
    words: usize,
    variant: Variant,
    pairing: Pairing,
    statuses: Vec<Status>,
}

/// Where in a chain an event is. A word counts from the row's first column, as in a core that shifts.
enum Place {
    Both { row: usize, word: usize },
    Row(usize),
    Word(usize),
}

impl Multiplier {
    pub(super) fn new(aim: &Aim, words: usize, variant: Variant, pairing: Pairing) -> Self {
        let mut model = Self { aim: aim.clone(), words, variant, pairing, statuses: Vec::new() };
        let format = aim.format();
        let n = format.split(&aim.largest_modulus(), words);
        let top = n.iter().rposition(|&word| word > 0).unwrap_or(0);
        let a = (0..words).map(|index| if index < top { format.ones } else { n[index] }).collect();

        let mut statuses = vec![Status::Absent; CHAINS * model.places()];
        let judge = |site, can_fill, can_carry| {
            let status = Status::open_if(
                can_fill && can_carry,
                if can_carry { TOO_SMALL } else { NO_CARRY },
            );
            for event in model.events(site) {
                if statuses[event] != Status::Open {
                    statuses[event] = status;
                }
            }
        };
        Draft { n, a, b: None }.run(variant, &mut Bounds(format, judge));
        model.statuses = statuses;
        model
    }

    fn is_long(&self) -> bool {
        self.aim.words() > MOST_WORDS_IN_FULL
    }

    /// A row's carries reach the end of the double-width sum.
    fn row_words(&self) -> usize {
        2 * self.words + 2
    }

    /// The event numbers of each chain.
    fn places(&self) -> usize {
        if self.is_long() { self.words + self.row_words() } else { self.words * self.row_words() }
    }

    #[inline]
    fn events(&self, site: Site) -> impl Iterator<Item = usize> + use<> {
        let (first, word) = (site.chain * self.places(), site.column - site.row);
        let (events, count) = match self.is_long() {
            true => ([first + site.row, first + self.words + word], 2),
            false => ([first + site.row * self.row_words() + word; 2], 1),
        };
        events.into_iter().take(if self.variant.has(site.chain) { count } else { 0 })
    }

    fn place(&self, event: usize) -> Place {
        let place = event % self.places();
        match (self.is_long(), place.checked_sub(self.words)) {
            (true, None) => Place::Row(place),
            (true, Some(word)) => Place::Word(word),
            (false, _) => {
                Place::Both { row: place / self.row_words(), word: place % self.row_words() }
            }
        }
    }

    /// The wanted sites, in lines whose columns rise. One case can often cause a whole line's events.
    fn lines(&self, wanted: &[bool], random: &mut Random) -> Vec<Vec<Site>> {
        let mut lines = Vec::new();
        for (chain, own) in wanted.chunks(self.places()).enumerate() {
            let site = |row, word| Site { chain, row, column: row + word };
            let mut of_chain = vec![Vec::new(); self.words + 1];
            // Any row serves for a word, and any word for a row. A square's rows start further up.
            let (any_row, any_word) = (random.index(self.words.min(4)), 1 + random.index(2));
            let diagonal = |row| any_word + if self.variant.is_square() { row + 1 } else { 0 };
            for event in (0..own.len()).filter(|&event| own[event]) {
                match self.place(event) {
                    Place::Both { row, word } => of_chain[row].push(site(row, word)),
                    Place::Word(word) => of_chain[any_row].push(site(any_row, word)),
                    Place::Row(row) => of_chain[self.words].push(site(row, diagonal(row))),
                }
            }
            lines.extend(of_chain.into_iter().filter(|line| !line.is_empty()));
        }
        lines
    }
}

impl Algorithm for Multiplier {
    fn family(&self) -> &'static str {
        self.variant.family()
    }

    fn statuses(&self) -> Vec<Status> {
        self.statuses.clone()
    }

    fn describe(&self, event: usize) -> String {
        let place = match self.place(event) {
            Place::Both { row, word } => format!("word {word} of row {row}"),
            Place::Row(row) => format!("a word of row {row}"),
            Place::Word(word) => format!("word {word} of a row"),
        };
        let rows = match self.pairing {
            Pairing::Straight if !self.variant.takes_product() => " with a row for each word of b",
            Pairing::Swapped => " with a row for each word of a",
            Pairing::Square if !self.variant.is_square() => " with a = b",
            Pairing::Straight | Pairing::Square => "",
        };
        let (name, addition) = (self.variant.name(), self.variant.addition(event / self.places()));
        format!("in {name}{rows}, a carry through {place}, when adding {addition}")
    }

    fn observe(&self, case: &Case, hit: &mut dyn FnMut(usize)) {
        if self.pairing == Pairing::Square && case.a != case.b {
            return;
        }
        let format = self.aim.format();
        let mut draft = Draft::of(case, format, self.words);
        if let (Pairing::Swapped, Some(b)) = (self.pairing, &mut draft.b) {
            std::mem::swap(&mut draft.a, b);
        }
        let record = |site| self.events(site).for_each(&mut *hit);
        draft.run(self.variant, &mut Recorder(format, record));
    }

    fn propose(&self, wanted: &[bool], random: &mut Random) -> Vec<Case> {
        let (lines, seed) = (self.lines(wanted, random), random.word());
        let solve = |(index, line): (usize, Vec<Site>)| {
            let random = Random::new(seed, "line", index as u64);
            let is_square = self.pairing == Pairing::Square;
            Solver::new(&self.aim, self.words, self.variant, is_square, random).solve(line)
        };
        let mut cases: Vec<Case> = lines.into_par_iter().enumerate().flat_map_iter(solve).collect();
        if self.pairing == Pairing::Swapped {
            cases.iter_mut().for_each(|case| std::mem::swap(&mut case.a, &mut case.b));
        }
        cases
    }
}
