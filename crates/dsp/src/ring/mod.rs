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
pub use self::element::{Op, Word};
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
    fn read_y(&mut self, op: Op, word: usize) -> u64;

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
            sequencer: Sequencer::default(),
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

    /// Whether the last edge wrote a product's top word.
    pub fn product_valid(&self) -> bool {
        self.collector.product_valid
    }

    /// Takes from 1 to `limit` edges. None but the last frees the ring or finishes a product.
    pub fn run(&mut self, memories: &mut impl Memories, limit: u64) -> Stop {
        let (shape, start) = (self.shape, self.cycle);
        let finish = |row: &Row<W>| row.start + shape.row_clocks() as u64 + 2 - start;
        let until_free = self.sequencer.clocks_left(&shape);
        let edges = [until_free, self.draining.as_ref().map(finish)]
            .into_iter()
            .flatten()
            .fold(limit, u64::min);
        let end = start + edges;
        // The sequencer reads what the product before this one has yet to write.
        let began = until_free.map_or(start, |left| start + left - shape.period());
        let is_draining = self.draining.is_some_and(|row| row.start < began);
        if is_draining {
            let own = self.rows.iter().position(|row| row.is_last).map_or(0, |last| last + 1);
            self.run_rows(own, end);
            self.collect(memories, end);
        }
        let [bus] = self.tapes.open([shape.elements]);
        let (rows, draining) = (&mut self.rows, &mut self.draining);
        self.sequencer.run(&shape, memories, bus, start..end, |row| {
            *draining = row.is_last.then_some(row).or(*draining);
            rows.push_back(row);
        });
        self.run_rows(self.rows.len(), end);
        (0..shape.elements).for_each(|element| self.rest(element, end));
        if !is_draining {
            self.collect(memories, end);
        }
        self.cycle = end;
        Stop { edges, is_free: until_free == Some(edges) }
    }

    /// Takes the oldest `count` rows to their ends, or to cycle `end`.
    fn run_rows(&mut self, count: usize, end: u64) {
        for place in 0..count {
            match self.shape.depth {
                1 => self.run_row::<1>(self.rows[place], end),
                2 => self.run_row::<2>(self.rows[place], end),
                _ => self.run_row::<3>(self.rows[place], end),
            }
        }
        let length = self.shape.row_clocks() as u64;
        let ended =
            self.rows.iter().take(count).take_while(|row| row.start + length <= end).count();
        self.rows.drain(..ended);
    }

    fn run_row<const DEPTH: usize>(&mut self, row: Row<W>, end: u64) {
        let (shape, number) = (self.shape, row.element);
        self.rest(number, row.start);
        let end = end.min(row.start + shape.row_clocks() as u64);
        let (before, delay) = match row.is_first {
            true => (shape.elements, 0),
            false => (number.checked_sub(1).unwrap_or(shape.elements - 1), shape.spacing() as u64),
        };
        let [own, before] = self.tapes.open([number, before]);
        let element = self.elements[number];
        let mut wired = Wired::<W, DEPTH> { element, own, before, halves: self.halves, row, delay };
        wired.run(&shape, self.reached[number], end);
        (self.elements[number], self.reached[number]) = (wired.element, end);
    }

    fn rest(&mut self, element: usize, end: u64) {
        if self.reached[element] < end {
            let [tape] = self.tapes.open([element]);
            row::rest(tape, self.reached[element], end);
            self.reached[element] = end;
        }
    }

    /// The collector's edges up to cycle `end`. Only a last row gives it anything to do.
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
            self.collector.valid = cycle <= row_end && matches!(op, Op::Reduce | Op::Top);
            if self.collector.valid {
                self.collector.word = self.tapes.entry(row.element, Some(cycle)).2.into();
            }
            self.collector.product_valid = is_top;
        }
        self.draining.take_if(|_| self.collector.product_valid);
    }
}
