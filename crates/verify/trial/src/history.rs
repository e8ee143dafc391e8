//! One long ordeal with no reset, for faults that build up and for those that one job leaves to the next.

use cryptosim_bench::{Knob, Manner};
use cryptosim_ops::{Field, Freedom};
use cryptosim_vectors::Vector;

use crate::ordeal::{Job, Known};
use crate::{Trial, breakers};

/// Enough for a counter of 12 bits to wrap.
const MOST_JOBS: u64 = 4200;
const LEAST_JOBS: u64 = 3;

/// Its jobs take twice the clocks that the set took, within these bounds.
const CLOCKS: [u64; 2] = [1 << 16, 1 << 22];

/// The neighbours times K stay below this, as each must be worked out.
const NEIGHBOURS_AREA: usize = 1 << 19;

/// The neighbours that follow each other before a known vector comes again, and the known vectors on
/// which a bit is tried before it is given up.
const WALK: usize = 16;
const TRIES: usize = 4;

/// Spells that outlast timers of 8, 10 and 12 bits. The longest stall comes last, with a crowd behind it.
const SPELLS: [(Knob, u32); 5] = [
    (Knob::Wait, 4200),
    (Knob::Linger, 1100),
    (Knob::Wait, 300),
    (Knob::Stall, 300),
    (Knob::Stall, 1100),
];
const CROWD: usize = 300;

/// A job may also race a timer in the very clock in which that ends. So the core is left idle for every
/// time up to the first of these, and for the few that end at each of the others.
const TIMERS: [u32; 4] = [66, 101, 129, 257];
const NEAR: u32 = 10;

/// Its number among the ordeals, which no batch has.
const NUMBER: usize = 1 << 20;

pub(crate) struct History {
    pub(crate) jobs: Vec<Job>,
    /// The places of those that differ from the one before in a single bit.
    pub(crate) neighbours: Vec<usize>,
}

impl Trial<'_> {
    /// From the vectors in `pool`, for a set that took `clocks`. A neighbour may leave the usual domain
    /// in the ways that `allows` takes.
    pub(crate) fn history(
        &self,
        pool: &[Known],
        clocks: u64,
        allows: &dyn Fn(&str) -> bool,
    ) -> History {
        let count = ((2 * clocks).clamp(CLOCKS[0], CLOCKS[1]) / self.pace.usual.max(1))
            .clamp(LEAST_JOBS, MOST_JOBS) as usize;
        let mut knobs = self.knobs();
        // A neighbour's cycles are not known, so no early `start` can be timed.
        knobs.retain(|it| ![Knob::Reset, Knob::Poke].contains(it));
        let mut moods = self.moods(knobs, NUMBER, 64);
        let (mut bases, mut neighbours) = (pool.iter().cycle().map(|it| &it.vector), Vec::new());
        let mut vectors = Vec::from_iter(bases.next().cloned());
        let most = if self.has_drawn_vectors {
            (count / 2).min(NEIGHBOURS_AREA / self.parameters.bits)
        } else {
            0
        };
        for (field, bit) in self.flips(&pool[0].vector).into_iter().take(most) {
            let flip = |from: &Vector| {
                let mut operands = self.operands(from);
                operands.get_mut(&field)?.set_bit(bit, !from.values[&field].bit(bit));
                let is_allowed = |it: &Vector| breakers(&it.tags).into_iter().all(allows);
                let mut vector = self.case(operands).filter(is_allowed)?;
                vector.values.insert(Field::Index, from.values[&Field::Index].clone());
                Some(vector)
            };
            let last = vectors
                .last()
                .filter(|it| neighbours.len() % WALK < WALK - 1 && breakers(&it.tags).is_empty());
            let afresh = || {
                bases.by_ref().take(TRIES).find_map(|base| Some(vec![base.clone(), flip(base)?]))
            };
            if let Some(more) = last.and_then(flip).map(|it| vec![it]).or_else(afresh) {
                vectors.extend(more);
                neighbours.push(vectors.len() - 1);
            }
        }
        // One vector in four comes twice, and the first always does.
        for (base, number) in bases.zip(0..).take(count.saturating_sub(vectors.len())) {
            vectors.extend(std::iter::repeat_n(base.clone(), 1 + usize::from(number % 4 == 0)));
        }
        vectors.truncate(count.max(neighbours.last().map_or(0, |it| it + 1)));

        let mut jobs = Vec::from_iter(
            vectors.into_iter().map(|vector| moods.next(&Known { vector, cycles: 0 })),
        );
        // Half are polite, which is quick, and lets a near neighbour follow on an undisturbed job.
        jobs.iter_mut()
            .enumerate()
            .filter(|(place, _)| place / 128 % 2 == 1)
            .for_each(|(_, it)| it.manner = Manner::default());

        // Each spell lies between two vectors that differ in every operand, lest a stale one pass.
        let is_apart = |it: &&Known| {
            self.operands(&it.vector)
                .iter()
                .all(|(field, value)| *value != pool[0].vector.values[field])
        };
        let pair = [&pool[0], pool.iter().find(is_apart).unwrap_or(&pool[pool.len() - 1])];
        let waits = (1..=TIMERS[0]).chain(TIMERS[1..].iter().flat_map(|&end| end - NEAR..=end));
        let spells = [(Knob::Wait, 0)]
            .into_iter()
            .chain(waits.map(|it| (Knob::Wait, it)).filter(|_| count >= CROWD));
        let crowd = std::iter::repeat_n((Knob::Eager, 1), CROWD.min(count / 2));
        let spells = spells.chain(SPELLS.into_iter().take(count / 2)).chain(crowd);
        jobs.extend(
            spells.zip(pair.iter().cycle()).map(|(spell, known)| moods.job(known, [spell])),
        );
        History { jobs, neighbours }
    }

    /// Every bit that may change in an operand or the modulus. Those at the ends come first, as a
    /// comparison most often misses those, and the rest are spread evenly.
    fn flips(&self, like: &Vector) -> Vec<(Field, u64)> {
        let is_free = |it: &Field| {
            *it == Field::Modulus || self.operation.spec(*it).freedom != Freedom::Fixed
        };
        let mut flips = Vec::new();
        for field in self
            .operands(like)
            .keys()
            .copied()
            .filter(|it| is_free(it) && !self.parameters.pinned.contains_key(it))
        {
            let width = self.operation.spec(field).width.in_file(&self.parameters.dimensions());
            let width = like.values.byte_count(field).map_or(width, |bytes| 8 * bytes);
            let width = width.min(self.bench.taken.get(&field).copied().unwrap_or(0)) as u64;
            flips.extend((0..width).map(|bit| ((bit + 1 < width, bit.reverse_bits()), field, bit)));
        }
        flips.sort();
        flips.into_iter().map(|(_, field, bit)| (field, bit)).collect()
    }
}
