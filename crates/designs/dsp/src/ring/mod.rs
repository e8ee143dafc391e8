//! The multiplier: a ring of elements, the sequencer that feeds it, and the collector behind it.
//!
//! An element depends only on the past of the one before it. So a stretch of edges is taken one row
//! after another, each on its own element, and all stop on the same cycle.

mod element;
mod probes;
mod row;
mod sequencer;
mod tapes;

use std::collections::VecDeque;

use self::element::{Element, Halves};
pub use self::element::{SlotWork, Word};
use self::row::{Row, Wired};
use self::sequencer::Sequencer;
use self::tapes::Tapes;
use crate::Shape;

/// The ports through which a [`Multiplier`] reaches its operands. A read gives its word on the next
/// clock, which is what these return.
pub trait Memories {
    /// Reads a word of A.
    fn read_a(&mut self, word: usize) -> u64;

    /// Reads what a slot multiplies by: a word of B for `Open` and `Multiply`, one of N for `Clear`
    /// and `Reduce`, and N′ for `Quotient`.
    fn read_y(&mut self, op: SlotWork, word: usize) -> u64;

    /// The product in hand starts its last row, so the words that are written next are its own.
    fn claim(&mut self) {}

    /// Writes a word of the product.
    fn write(&mut self, word: usize, value: u64);
}

/// Where a stretch of edges ended.
#[derive(Clone, Copy, Debug)]
pub struct Stop {
    /// How many were taken.
    pub edges: u64,
    /// Whether the last was the one on which the next product may begin.
    pub is_free: bool,
}

/// It takes a product's words off the last row, and has them written a clock later.
#[derive(Clone, Copy, Default)]
struct Collector {
    valid: bool,
    word: u64,
    address: usize,
    product_valid: bool,
}

/// A Montgomery multiplier that gives A·B/R, below 2N, for A and B below 2N.
#[derive(Clone)]
pub struct Multiplier<W: Word> {
    shape: Shape,
    halves: Halves<W>,
    cycle: u64,
    sequencer: Sequencer,
    elements: Vec<Element<W>>,
    /// The cycle that each element has reached. Between stretches it is `cycle`.
    reached: Vec<u64>,
    tapes: Tapes<W>,
    /// The rows that are under way, oldest first.
    rows: VecDeque<Row<W>>,
    /// The last row that the collector is watching or waiting for.
    draining: Option<Row<W>>,
    collector: Collector,
}

impl<W: Word> Multiplier<W> {
    /// An empty ring.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            halves: Halves::new(shape.word_bits),
            cycle: 0,
            sequencer: Sequencer::new(&shape),
            elements: vec![Element::default(); shape.elements],
            reached: vec![0; shape.elements],
            tapes: Tapes::new(&shape),
            rows: VecDeque::new(),
            draining: None,
            collector: Collector::default(),
        }
    }

    /// Part of the edge that was just taken: a product begins. The ring must be free.
    pub fn begin(&mut self) {
        self.sequencer.begin();
    }

    /// The row that starts next, or has just started.
    pub fn row(&self) -> usize {
        self.sequencer.row
    }

    /// Whether the next edge lies within a product, neither freeing the ring nor writing a word.
    #[inline(always)]
    pub fn is_steady(&self) -> bool {
        let is_within = |left| 1 < left && left < self.sequencer.period;
        self.draining.is_none() && self.sequencer.clocks_left().is_some_and(is_within)
    }

    /// Whether the last edge wrote a product's top word.
    pub fn product_valid(&self) -> bool {
        self.collector.product_valid
    }

    /// Takes from 1 to `limit` edges. None but the last frees the ring or finishes a product.
    #[inline(always)]
    pub fn run(&mut self, memories: &mut impl Memories, limit: u64) -> Stop {
        match (self.shape.depth, limit) {
            (1, 1) => self.take::<1, true>(memories, 1),
            (2, 1) => self.take::<2, true>(memories, 1),
            (_, 1) => self.take::<3, true>(memories, 1),
            (1, _) => self.take::<1, false>(memories, limit),
            (2, _) => self.take::<2, false>(memories, limit),
            _ => self.take::<3, false>(memories, limit),
        }
    }

    #[inline(never)]
    fn take<const DEPTH: usize, const IS_SINGLE: bool>(
        &mut self,
        memories: &mut impl Memories,
        limit: u64,
    ) -> Stop {
        let (shape, start) = (Shape { depth: DEPTH, ..self.shape }, self.cycle);
        let finish = |row: &Row<W>| row.start + shape.row_clocks() as u64 + 2 - start;
        let until_free = self.sequencer.clocks_left();
        let ends = [until_free, self.draining.as_ref().map(finish)].into_iter().flatten();
        let edges = if IS_SINGLE { 1 } else { ends.fold(limit, u64::min) };
        let end = start + edges;
        // The sequencer reads what the product before this one has yet to write.
        let began = until_free.map_or(start, |left| start + left - self.sequencer.period);
        let is_draining = self.draining.is_some_and(|row| row.start < began);
        if is_draining {
            // A single edge of the collector reads only what earlier edges left.
            if !IS_SINGLE {
                let own = self.rows.iter().position(|row| row.is_last).map_or(0, |last| last + 1);
                self.run_rows::<DEPTH, false>(own, end);
            }
            self.collect(memories, end);
        }
        let bus = self.tapes.open(shape.elements);
        let (rows, draining) = (&mut self.rows, &mut self.draining);
        self.sequencer.run(&shape, memories, bus, start..end, |row| {
            *draining = row.is_last.then_some(row).or(*draining);
            rows.push_back(row);
        });
        let is_full = IS_SINGLE && self.rows.len() == shape.elements;
        self.run_rows::<DEPTH, IS_SINGLE>(self.rows.len(), end);
        if !is_full {
            (0..shape.elements).for_each(|element| self.rest(element, end));
        }
        if !is_draining {
            self.collect(memories, end);
        }
        self.cycle = end;
        Stop { edges, is_free: until_free == Some(edges) }
    }

    /// Takes the oldest `count` rows to their ends, or to cycle `end`.
    #[inline(always)]
    fn run_rows<const DEPTH: usize, const IS_SINGLE: bool>(&mut self, count: usize, end: u64) {
        let (shape, mut ended) = (Shape { depth: DEPTH, ..self.shape }, 0);
        let Self { rows, tapes, elements, reached, halves, .. } = self;
        for row in rows.iter().take(count) {
            let (element, reached) = (&mut elements[row.element], &mut reached[row.element]);
            let [own, before] = tapes.open_both([row.element, row.before]);
            let row_end = row.start + shape.row_clocks() as u64;
            let mut wired = Wired::<W, DEPTH> { element, own, before, halves: *halves, row };
            if IS_SINGLE {
                wired.step(&shape, end - 1);
                *reached = end;
            } else {
                row::rest(own, *reached, row.start);
                wired.run(&shape, row.start.max(*reached), end.min(row_end));
                *reached = end.min(row_end);
            }
            ended += usize::from(row_end <= end);
        }
        (0..ended).for_each(|_| _ = self.rows.pop_front());
    }

    #[inline(always)]
    fn rest(&mut self, element: usize, end: u64) {
        if self.reached[element] < end {
            row::rest(self.tapes.open(element), self.reached[element], end);
            self.reached[element] = end;
        }
    }

    /// The collector's edges up to cycle `end`. Only a last row gives it anything to do.
    #[inline(always)]
    fn collect(&mut self, memories: &mut impl Memories, end: u64) {
        self.collector.product_valid = false;
        let Some(row) = self.draining else { return };
        let Shape { words, depth, .. } = self.shape;
        let row_end = row.start + self.shape.row_clocks() as u64;
        for cycle in self.cycle.max(row.start + depth as u64)..end {
            let Collector { valid, word, address, .. } = self.collector;
            let is_top = valid && address == words - 1;
            if valid {
                memories.write(address, word);
                self.collector.address = if is_top { 0 } else { address + 1 };
            }
            let op = self.tapes.entry(row.element, Some(cycle - depth as u64)).0.op();
            self.collector.valid =
                cycle <= row_end && matches!(op, SlotWork::Reduce | SlotWork::Top);
            if self.collector.valid {
                self.collector.word = self.tapes.entry(row.element, Some(cycle)).2.into();
            }
            self.collector.product_valid = is_top;
        }
        self.draining.take_if(|_| self.collector.product_valid);
    }
}
