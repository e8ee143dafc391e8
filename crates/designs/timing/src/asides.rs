//! Rows of a report that are neither blocks nor totals: what the chip has, and remarks on that.

use cryptosim_text::FileError;

use crate::row::Row;
use crate::table::RawTable;
use crate::totals::{is_sum, is_summary};

/// What a row's name says that it is.
#[derive(Clone, Copy, PartialEq)]
enum Aside {
    Capacity,
    /// The capacity, or a block.
    Chip,
    /// A share of the chip, or what is left of it.
    Remark,
    /// What is left of the chip, or a block of the remaining logic.
    Remainder,
    /// The greatest or the least of each column, or a block.
    Extreme,
}

/// The first that has a word of the name holds.
const WORDS: [(Aside, &[&str]); 5] = [
    (Aside::Remark, &["%", "percent", "percentage", "pct", "free", "unused", "headroom"]),
    (Aside::Remainder, &["remaining", "remainder", "left", "spare"]),
    (
        Aside::Capacity,
        &["available", "avail", "capacity", "verfügbar", "disponible", "доступно", "可用"],
    ),
    (Aside::Chip, &["device", "chip", "fpga", "part", "budget", "limit"]),
    (Aside::Extreme, &["max", "maximum", "min", "minimum", "worst", "slowest"]),
];

/// Words that may stand beside those.
const FILLERS: [&str; 6] = ["resources", "area", "case", "of", "on", "in"];

fn aside(name: &str) -> Option<Aside> {
    let name = name.to_lowercase().replace('%', " % ");
    let words =
        || name.split(|it: char| !it.is_alphanumeric() && it != '%').filter(|it| !it.is_empty());
    let is_part_number = |word: &str| {
        ["xc", "lfe", "ice40"].iter().any(|start| word.starts_with(start))
            && word.contains(|it: char| it.is_ascii_digit())
    };
    let is_known = |word: &str| {
        WORDS.iter().any(|it| it.1.contains(&word))
            || FILLERS.contains(&word)
            || is_summary(word)
            || is_part_number(word)
            || crate::area_unit(word).is_ok()
    };
    // As in "Available (Cyclone V)" and "xc7a35t-1", what comes later may be the chip's name.
    let head = name.split('(').next()?.split_whitespace().count();
    let is_chip = words().next().is_some_and(is_part_number);
    if !is_chip && !words().take(if name.contains('(') { head } else { usize::MAX }).all(is_known) {
        return None;
    }
    let named = WORDS.iter().find(|it| words().any(|word| it.1.contains(&word)));
    named.map(|it| it.0).or(is_chip.then_some(Aside::Chip))
}

/// Whether no block has this name.
pub(crate) fn is_aside(name: &str) -> bool {
    matches!(aside(name), Some(Aside::Capacity | Aside::Remark))
}

/// Whether a row of this name is passed over, whatever its cells hold.
pub(crate) fn is_remark(name: &str) -> bool {
    aside(name) == Some(Aside::Remark)
}

impl RawTable {
    /// Takes the asides out of the rows, and the chip's capacity from them.
    pub(crate) fn take_asides(&mut self) -> Result<(), FileError> {
        let rows = std::mem::take(&mut self.rows);
        let asides: Vec<_> = rows.iter().map(|(_, row)| aside(&row.name)).collect();
        let with_asides = || rows.iter().zip(&asides);
        for ((line, row), _) in with_asides().filter(|it| *it.1 == Some(Aside::Capacity)) {
            let places = [&mut self.capacity].into_iter().chain(&mut self.capacities);
            for (place, figure) in places.zip(&row.figures()[1..]) {
                let Some(figure) = *figure else { continue };
                if place.get_or_insert((*line, figure)).1 != figure {
                    let cause = "is the chip's capacity, and the table gives another; keep one";
                    return Err(FileError::new(Some(*line), format!("{:?} {cause}", row.name)));
                }
            }
        }
        let blocks =
            with_asides().filter(|((_, row), aside)| aside.is_none() && !is_summary(&row.name));
        let blocks: Vec<&Row> = blocks.map(|((_, row), _)| row).collect();
        let column = |figure: usize| blocks.iter().filter_map(move |row| row.figures()[figure]);
        let capacities: Vec<_> = [None, self.capacity].into_iter().chain(self.capacities).collect();
        for ((line, row), aside) in with_asides() {
            // Whether `test` holds for each of the row's figures that the blocks have too.
            let holds = |test: &dyn Fn(usize, f64) -> bool| {
                let own = row.figures().into_iter().enumerate();
                let shared = own.filter_map(|(figure, own)| {
                    column(figure).next().and(own).map(|own| test(figure, own))
                });
                shared.reduce(|a, b| a && b).unwrap_or(false)
            };
            let is_extreme = |pick: fn(f64, f64) -> f64| {
                blocks.len() > 1 && holds(&|figure, own| column(figure).reduce(pick) == Some(own))
            };
            let is_passed_over = match aside {
                None => false,
                Some(Aside::Capacity | Aside::Remark) => true,
                Some(Aside::Remainder) => holds(&|figure, own| {
                    capacities[figure].is_some_and(|it| is_sum(it.1, column(figure).chain([own])))
                }),
                Some(Aside::Extreme) if is_extreme(f64::max) || is_extreme(f64::min) => true,
                Some(Aside::Chip | Aside::Extreme) => {
                    if holds(&|figure, own| figure > 0 && own >= column(figure).sum()) {
                        let cause = "could be a block, the chip's capacity or a total; name it Available or Total, or give the block another name";
                        return Err(FileError::new(Some(*line), format!("{:?} {cause}", row.name)));
                    }
                    false
                }
            };
            self.rows.extend((!is_passed_over).then(|| (*line, row.clone())));
        }
        Ok(())
    }
}
