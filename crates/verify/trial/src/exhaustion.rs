//! Every input of a small domain.
//!
//! The cases go to the core in chunks, as machine words. A chunk with anything amiss runs again as vectors.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::Duration;

use cryptosim_bench::Pace;
use cryptosim_ops::form::{Compare, twos_complement};
use cryptosim_ops::{Field, Operation, Values, Width, names_where};
use cryptosim_text::numbers::grouped;
use cryptosim_text::{refuse, require};
use cryptosim_vectors::{OUT_OF_DOMAIN, Vector};

use crate::batches::Batch;
use crate::{Result, Trial};

/// Some hours under Verilator.
const MOST_CASES: u64 = 1 << 32;

/// Past this K, even one operand has more.
const MOST_BITS: usize = 32;

/// Likewise if every modulus is taken.
const MOST_OPEN_BITS: usize = 16;

/// The cases that follow each other in one process.
const CHUNK: u64 = 1 << 16;

/// Those that are kept on either side of a failure, which may depend on them.
const NEIGHBOURS: usize = 64;

/// All cases of one modulus.
struct Ring {
    modulus: u64,
    /// The values of each operand. The last changes fastest.
    ranges: Vec<Range<i64>>,
    sample: Vector,
}

/// All cases of a core.
pub struct Domain(Vec<Ring>);

impl Ring {
    fn count(&self) -> u64 {
        self.ranges.iter().fold(1, |count: u64, it| count.saturating_mul(it.start.abs_diff(it.end)))
    }

    /// The operands of the case at `position`. Those that the operation lacks are 0.
    fn operands(&self, mut position: u64) -> [i64; 2] {
        let mut operands = [0; 2];
        for (operand, range) in operands.iter_mut().zip(&self.ranges).rev() {
            let size = range.start.abs_diff(range.end);
            (*operand, position) = (range.start + (position % size) as i64, position / size);
        }
        operands
    }
}

impl Domain {
    /// How many there are, with any that have an excluded tag.
    pub fn count(&self) -> u64 {
        self.0.iter().map(Ring::count).fold(0, u64::saturating_add)
    }

    fn chunks(&self) -> impl Iterator<Item = (&Ring, Range<u64>)> {
        let of = |count: u64| {
            (0..count).step_by(CHUNK as usize).map(move |start| start..count.min(start + CHUNK))
        };
        self.0.iter().flat_map(move |ring| of(ring.count()).map(move |it| (ring, it)))
    }
}

impl Trial<'_> {
    /// Refuses an operation or a size with too many cases.
    pub fn domain(&self) -> Result<Domain> {
        let (parameters, is_small) =
            (&self.parameters, |it: &Operation| !it.signable_operands().is_empty());
        require!(
            is_small(self.operation),
            Inapplicable,
            "exhaustive",
            "‹exhaustive› applies to ‹op› {}; leave it out",
            names_where(is_small)
        );
        let too_many = || {
            let most = grouped(MOST_CASES);
            refuse!(
                OutOfRange,
                "exhaustive",
                "the domain has more than {most} cases; narrow it with ‹modulus›, ‹bits› or ‹exclude› out-of-domain, or leave out ‹exhaustive›"
            )
        };
        let moduli = match &parameters.modulus {
            Some(n) if parameters.bits <= MOST_BITS => u64::try_from(&n.0).map(|n| n..n + 1).ok(),
            _ => (parameters.bits <= MOST_OPEN_BITS).then(|| 2..1 << parameters.bits),
        };
        let domain = Domain(moduli.ok_or_else(too_many)?.filter_map(|it| self.ring(it)).collect());
        Ok(Some(domain).filter(|it| it.count() <= MOST_CASES).ok_or_else(too_many)?)
    }

    /// `None` if the core takes no such `modulus`.
    fn ring(&self, modulus: u64) -> Option<Ring> {
        let (parameters, n) = (&self.parameters, u128::from(modulus));
        let excludes =
            |tag: &str| parameters.exclude.iter().any(|it| it == tag || it == OUT_OF_DOMAIN);
        let range = |field| {
            let width = self.operation.spec(field).width;
            let (usual, breaker) = match (width, self.operation.is_scaled_by_r) {
                (Width::Product, true) => (n << parameters.bits, "operand-wide"),
                (Width::Product, false) => (n * n, "operand-wide"),
                _ => (n, "operand-unreduced"),
            };
            let bits = [
                Some(width.in_file(&parameters.dimensions())),
                self.bench.taken.get(&field).copied(),
                self.terms.operand_bits,
            ];
            let bits = parameters
                .signed_bits
                .map_or(bits.into_iter().flatten().min().unwrap_or(0), |it| it - 1);
            let (end, usual) = (
                1i64 << bits.min(62),
                i64::try_from(usual).ok().filter(|_| excludes(breaker)).unwrap_or(i64::MAX),
            );
            (if parameters.signed_bits.is_some() { (-end).max(1 - usual) } else { 0 })
                ..end.min(usual)
        };
        // A few operands may have excluded tags of their own.
        let mut pairs = [modulus / 2, 1, 0, modulus - 1, modulus / 3]
            .into_iter()
            .map(|it| [it as i64, (modulus - it) as i64 % modulus as i64]);
        let sample = pairs.find_map(|it| self.small_case(modulus, it))?;
        Some(Ring { modulus, ranges: self.operation.operands().map(range).collect(), sample })
    }

    fn small_case(&self, modulus: u64, operands: [i64; 2]) -> Option<Vector> {
        let bits = self.parameters.signed_bits.unwrap_or(u64::BITS as usize);
        let operands =
            self.operation.operands().zip(operands.map(|it| twos_complement(&it.into(), bits)));
        self.case(Values::from_iter(operands.chain([(Field::Modulus, modulus.into())])))
    }

    /// Whether the core is plainly right on all cases at these `positions` that are not excluded.
    fn skims(&self, ring: &Ring, positions: Range<u64>, pace: &Pace) -> Result<bool> {
        let rule = self.operation.unreduced.filter(|_| self.parameters.design.is_none());
        let Some((rule, stencil)) = rule.zip(self.bench.stencil(&ring.sample)) else {
            return Ok(false);
        };
        let (cases, mut jobs) = (Vec::from_iter(positions.map(|it| ring.operands(it))), Vec::new());
        cases.iter().for_each(|it| stencil.put(it, &mut jobs));
        let answers = self.runner.skim(self.session(&[], pace), &jobs, cases.len())?;

        let (port, n) = (&self.bench.port, i128::from(ring.modulus));
        let scale = ring.sample.values.get(&Field::RModN).filter(|_| self.operation.is_scaled_by_r);
        let (scale, spare) =
            (scale.and_then(|it| it.try_into().ok()).unwrap_or(1i128), 64 - port.bits);
        let bound = port.form.bound.as_ref().map(|it| it.end(&ring.modulus.into()));
        let bound = bound.and_then(|it| it.try_into().ok()).unwrap_or(i128::MAX);
        let (has_sign, allowed) = match port.form.comparison() {
            Compare::Exact => (false, 0..n),
            Compare::Centred => (true, n / 2 + 1 - n..n / 2 + 1),
            loose => (loose == Compare::Signed || port.is_signed, 1 - bound..bound),
        };
        let is_right = |case: &[i64; 2], answer: u64| {
            let value = if has_sign {
                i128::from((answer << spare) as i64 >> spare)
            } else {
                answer.into()
            };
            allowed.contains(&value) && (value * scale - rule(case)) % n == 0
        };
        let mut doubtful = cases
            .iter()
            .zip(&answers)
            .filter(|(case, answer)| !answer.is_some_and(|it| is_right(case, it)));
        Ok(answers.len() == cases.len()
            && doubtful.all(|it| self.small_case(ring.modulus, *it.0).is_none()))
    }

    /// The chunk as vectors up to its first failure, if it has one.
    fn failing_batch(
        &self,
        number: usize,
        ring: &Ring,
        positions: Range<u64>,
    ) -> Result<Option<Batch>> {
        let pace = Pace { power_up: self.power_ups(number)[0], ..self.pace };
        if self.skims(ring, positions.clone(), &pace)? {
            return Ok(None);
        }
        let vectors = Vec::from_iter(
            positions.filter_map(|it| self.small_case(ring.modulus, ring.operands(it))),
        );
        let replies = self.simulate(&vectors, &pace, &mut |_| true)?;
        let Some(place) =
            vectors.iter().zip(&replies).position(|(vector, reply)| !self.is_right(vector, reply))
        else {
            return Ok(None);
        };
        let around = place.saturating_sub(NEIGHBOURS);
        Ok(Some(Batch::plain(
            vectors[around..vectors.len().min(place + NEIGHBOURS)].to_vec(),
            replies[around..=place].to_vec(),
            pace.power_up,
        )))
    }

    /// Runs all of `domain` on so many threads, while they `may_go_on`. Gives the cases that are done, and the first failure
    /// among its neighbours.
    pub(crate) fn exhaust(
        &self,
        domain: &Domain,
        jobs: usize,
        may_go_on: &(dyn Fn() -> bool + Sync),
        progress: &mut dyn FnMut(u64),
    ) -> Result<(u64, Option<Batch>)> {
        let (chunks, next, done) =
            (Vec::from_iter(domain.chunks()), AtomicUsize::new(0), AtomicU64::new(0));
        let work = || loop {
            let number = next.fetch_add(1, Relaxed);
            let (ring, positions) = chunks.get(number).filter(|_| may_go_on())?;
            if let Some(ending) = self.failing_batch(number, ring, positions.clone()).transpose() {
                next.store(chunks.len(), Relaxed);
                return Some((number, ending));
            }
            done.fetch_add(positions.end - positions.start, Relaxed);
        };
        let first = std::thread::scope(|scope| {
            let workers = Vec::from_iter((0..jobs).map(|_| scope.spawn(work)));
            while !workers.iter().all(|it| it.is_finished()) {
                std::thread::sleep(Duration::from_millis(20));
                progress(done.load(Relaxed));
            }
            let join = |it: std::thread::ScopedJoinHandle<'_, _>| {
                it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            workers.into_iter().filter_map(join).min_by_key(|it: &(usize, _)| it.0)
        });
        match first.map(|it| it.1).transpose() {
            Err(_) if self.runner.is_interrupted() => Ok((done.into_inner(), None)),
            failing => Ok((done.into_inner(), failing?)),
        }
    }
}
