//! Trials of a core that is only a function of its operands, with no simulator.

use std::ops::Range;
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use cryptosim_bench::core_file::CoreFile;
use cryptosim_bench::{Direction, Interface, Port, Shape, guess};
use cryptosim_check::Reply;
use cryptosim_ops::Op;
use cryptosim_vectors::{Extent, Generator, Set};

use super::*;

/// An adder of 32 bits. It gives no answer where its function gives `None`.
struct Adder {
    bench: Bench,
    function: fn([u64; 3]) -> Option<u64>,
    clocks: u64,
    /// What each run takes on a loaded machine.
    delay: Duration,
    /// The clocks of all its runs.
    spent: AtomicU64,
}

fn parameters() -> Parameters {
    let text = r#"{"op": "modadd", "bits": 32, "r_bits": 32, "word_bits": 16, "seed": 1, "start": 0,
        "count": 200, "include": [], "exclude": ["out-of-domain"]}"#;
    serde_json::from_str(text).unwrap()
}

impl Adder {
    fn new(function: fn([u64; 3]) -> Option<u64>, clocks: u64) -> Self {
        let inputs = [("clk", 1), ("start", 1), ("a", 32), ("b", 32), ("n", 32)];
        let inputs = inputs
            .map(|(name, bits)| Port::new(name, Direction::Input, Shape::vector(bits, false)));
        let outputs = [("done", 1), ("result", 32)];
        let outputs = outputs
            .map(|(name, bits)| Port::new(name, Direction::Output, Shape::vector(bits, false)));
        let interface =
            Interface { ports: [&inputs[..], &outputs].concat(), ..Interface::default() };
        let mut file = CoreFile::default();
        guess::complete(&mut file, &interface, Op::Modadd).unwrap();
        let bench = Bench::new(&file, &interface, &parameters(), None).unwrap();
        Self { bench, function, clocks, delay: Duration::ZERO, spent: 0.into() }
    }

    /// What became of the run, and the modulus, a and b of its smallest failure.
    fn tried(&self, jobs: usize) -> (Outcome, Option<[u64; 3]>) {
        let terms = Terms::default();
        let mut trial = Trial::new(self, &terms, &parameters()).unwrap();
        let probe = Probe { timeout: Some(8 * self.clocks), seeks_radix: false, knows_word: true };
        let is_silent = trial.probe(&probe, &mut |_| {}).unwrap().vector_time.is_none();
        let set = Set::new(Generator::NEWEST, parameters(), Extent::Count, &mut drop).unwrap();
        let limits =
            Limits { drawn: 0, jobs, time: None, fail_fast: false, is_one_batch: false, is_silent };
        let outcome = trial.run(&set, None, limits, &mut drop).unwrap();
        self.spent.store(0, Relaxed);
        let smallest = trial.smallest(&outcome, true, true).unwrap();
        (outcome, smallest.map(|it| numbers(&it.vector)))
    }
}

fn numbers(vector: &Vector) -> [u64; 3] {
    [Field::Modulus, Field::A, Field::B].map(|it| (&vector.values[&it]).try_into().unwrap())
}

impl Runner for Adder {
    fn bench(&self) -> &Bench {
        &self.bench
    }

    fn slowness(&self) -> Slowness {
        Slowness { clock: 1, life: 1 }
    }

    fn power_ups(&self, _: usize) -> Vec<PowerUp> {
        vec![PowerUp::Unknown]
    }

    fn run(&self, session: Session<'_>, proceed: Proceed<'_>) -> Result<Vec<Timed>> {
        std::thread::sleep(self.delay);
        let mut replies = Vec::new();
        for vector in session.vectors {
            let sum = (self.function)(numbers(vector));
            let clocks = sum.map_or(session.pace.timeout, |_| self.clocks);
            let digits = sum.map(|it| (Field::Result, format!("{it:08x}"))).into_iter().collect();
            self.spent.fetch_add(clocks, Relaxed);
            let reply = Reply { digits, cycles: clocks, unknown_pin: None, breach: None };
            replies.push(Timed { reply, clocks, seen: Vec::new() });
            if !proceed(&replies) {
                break;
            }
        }
        Ok(replies)
    }

    fn run_lives(&self, _: Session<'_>, _: Range<u32>, _: Proceed<'_>) -> Result<Vec<Timed>> {
        unreachable!("it has no state to power up in")
    }

    fn refuse_standing_complaints(&self, _: Session<'_>) -> Result<()> {
        Ok(())
    }

    fn dump(&self, _: Session<'_>, _: &Path, _: &dyn Fn(&[Timed]) -> bool) -> Result<Vec<Timed>> {
        unreachable!("no waveform is asked for")
    }

    fn is_interrupted(&self) -> bool {
        false
    }
}

/// It drops the carry out of 32 bits.
fn drops_a_carry([n, a, b]: [u64; 3]) -> Option<u64> {
    Some((a + b) % (1 << 32) % n)
}

#[test]
fn a_right_core_passes_every_vector() {
    let (outcome, smallest) = Adder::new(|[n, a, b]| Some((a + b) % n), 10).tried(2);
    assert!(outcome.all.passed && outcome.all.vectors == 200 && smallest.is_none());
}

#[test]
fn the_smallest_failure_depends_on_neither_threads_nor_load() {
    let (_, smallest) = Adder::new(drops_a_carry, 10).tried(1);
    let [n, a, b] = smallest.unwrap();
    assert!(a + b == 1 << 32 && a.max(b) < n, "{a:x} {b:x}");
    let loaded = Adder { delay: Duration::from_millis(3), ..Adder::new(drops_a_carry, 10) };
    assert_eq!(loaded.tried(5).1, smallest);
}

#[test]
fn a_slow_core_is_shrunk_within_a_budget_of_clocks() {
    let slow = Adder::new(drops_a_carry, 1 << 22);
    let [_, a, b] = slow.tried(2).1.unwrap();
    // Each of the two stages has the clocks of 8 cases, and the failure is confirmed twice.
    assert!(a + b >= 1 << 32 && slow.spent.load(Relaxed) <= 18 << 22);
}

#[test]
fn a_silent_core_is_given_up_after_the_same_vectors_on_any_number_of_threads() {
    for jobs in [1, 4] {
        let (outcome, _) = Adder::new(|_| None, 1 << 19).tried(jobs);
        assert_eq!((outcome.cut, outcome.all.vectors), (Some(Cut::Silence), 12));
    }
}
