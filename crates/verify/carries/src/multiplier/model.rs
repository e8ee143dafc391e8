//! One multiplier's events: their numbers, their names, and which of them are ruled out.

use std::collections::BTreeMap;

use cryptosim_reference::random::Random;
use rayon::prelude::*;

use super::digits::multiples_with;
use super::row::{Row, Style};
use super::scanning::{Inputs, REDUCING};
use super::solver::Solver;
use super::unit::{Bounds, CHAINS, Recorder, Site};
use super::variant::Variant;
use super::word_case::WordCase;
use crate::algorithm::{Algorithm, EventTable, MOST_WORDS_IN_FULL, Observed, Status};
use crate::{Aim, Case};

const NO_CARRY: &str = "no carry can come into the word";
const TOO_SMALL: &str = "the two words cannot add up to all ones";

const AT_TOP: &str = "the product would outgrow its words";
const NO_DIGIT: &str = "no quotient digit gives it with this modulus";

/// In a long product, the earliest sites of a row or a word are the quickest to reach.
const SITES_KEPT: usize = 5;

/// Where more digits than this give a word of q·N, the modulus has a pattern, and no proof is tried.
const MOST_DIGITS: usize = 16;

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
    /// For each event, the first few sites that may cause it.
    sites: Vec<Vec<Site>>,
}

/// Where in a chain an event is. A word counts from the row's first column, as in a core that shifts.
enum Place {
    Both { row: usize, word: usize },
    Row(usize),
    Word(usize),
}

impl Multiplier {
    pub(super) fn new(aim: &Aim, words: usize, variant: Variant, pairing: Pairing) -> Self {
        let (statuses, sites) = Default::default();
        let mut model = Self { aim: aim.clone(), words, variant, pairing, statuses, sites };
        let format = aim.format();
        let n = format.split(&aim.largest_modulus(), words);
        let top = n.iter().rposition(|&word| word > 0).unwrap_or(0);
        let a = (0..words).map(|index| if index < top { format.ones } else { n[index] }).collect();

        let mut statuses = vec![Status::Absent; CHAINS * model.places()];
        let mut sites = vec![Vec::new(); statuses.len()];
        let lacks_digit = model.lacks_digit();
        let judge = |site: Site, can_fill: bool, can_carry: bool| {
            let word = site.column - site.row;
            let has_digit = site.chain != REDUCING || lacks_digit.get(word) != Some(&true);
            let status = match () {
                () if !can_carry => Status::Impossible(NO_CARRY),
                () if !can_fill => Status::Impossible(TOO_SMALL),
                () if variant.is_at_top(site, words) => Status::Impossible(AT_TOP),
                () => Status::open_if(has_digit, NO_DIGIT),
            };
            for event in model.events(site) {
                if status == Status::Open && sites[event].len() < SITES_KEPT {
                    sites[event].push(site);
                }
                if statuses[event] != Status::Open {
                    statuses[event] = status;
                }
            }
        };
        WordCase { n, a, b: None }.run(variant, &mut Bounds(format, judge));
        (model.statuses, model.sites) = (statuses, sites);
        model
    }

    /// Where the first chain of q·N adds only that product's own halves, a pinned modulus leaves the one
    /// digit free. This tells for each word that none of its values causes the event.
    fn lacks_digit(&self) -> Vec<bool> {
        let (format, Some(modulus)) = (self.aim.format(), &self.aim.modulus) else {
            return Vec::new();
        };
        let n = format.split(modulus, if self.is_long() { 0 } else { self.words });
        let lacks = |word: usize| {
            let digits = |target| multiples_with(format, &n[..=word], target);
            let causes = |digit| {
                let (site, mut is_hit) = (Site { chain: 0, row: 0, column: 0 }, false);
                let mut recorder = Recorder(format, |it| is_hit |= it == site.at(0, word));
                let row = Row { site, x: &n, y: digit, kept: false };
                row.add_to(&mut vec![0; n.len() + 1], Style::Product, &mut recorder);
                is_hit
            };
            match self.variant.style() {
                Some(Style::Product) => {
                    !digits(0).enumerate().any(|(at, it)| at == MOST_DIGITS || causes(it))
                }
                // The carried word may hold a carry of the sum too.
                Some(Style::CarryFirst) => {
                    digits(format.ones).chain(digits(format.ones - 1)).next().is_none()
                }
                Some(Style::Mac | Style::HighFirst | Style::LowFirst) | None => false,
            }
        };
        (0..n.len()).map(lacks).collect()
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
        let (mut lines, choice) =
            (BTreeMap::<_, Vec<Site>>::new(), 1 + random.index(SITES_KEPT - 1));
        for event in (0..wanted.len()).filter(|&event| wanted[event]) {
            let site = self.sites[event][choice.min(self.sites[event].len() - 1)];
            let line = match self.place(event) {
                Place::Both { row, .. } => row,
                Place::Word(_) => 0,
                Place::Row(_) => 1,
            };
            lines.entry((site.chain, line)).or_default().push(site);
        }
        let mut lines = Vec::from_iter(lines.into_values());
        lines.iter_mut().for_each(|line| line.sort_by_key(|site| site.column));
        lines
    }
}

impl EventTable for Multiplier {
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
}

impl Algorithm for Multiplier {
    fn table(&self) -> &dyn EventTable {
        self
    }

    fn observe(&self, observed: &Observed, hit: &mut dyn FnMut(usize)) {
        let [n, a, b] = observed.words.each_ref().map(|words| &words[..self.words]);
        let (a, b) = match self.pairing {
            Pairing::Square if a != b => return,
            Pairing::Straight | Pairing::Square => (a, b),
            Pairing::Swapped => (b, a),
        };
        let (format, record) = (self.aim.format(), |site| self.events(site).for_each(&mut *hit));
        self.variant.run(Inputs::new(format, n, a, b), &mut Recorder(format, record));
    }

    fn propose(&self, wanted: &[bool], random: &mut Random) -> Vec<Case> {
        if self.pairing == Pairing::Swapped {
            // The search tries every case both ways round.
            return Vec::new();
        }
        let (lines, seed) = (self.lines(wanted, random), random.word());
        let solve = |(index, line): (usize, Vec<Site>)| {
            let random = Random::new(seed, "line", index as u64);
            let is_square = self.pairing == Pairing::Square;
            Solver::new(&self.aim, self.words, self.variant, is_square, random).solve(line)
        };
        lines.into_par_iter().enumerate().flat_map_iter(solve).collect()
    }
}
