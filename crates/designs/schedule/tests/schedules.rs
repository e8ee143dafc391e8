//! Schedules against the rules of the units, the best known lengths, and brute force.

use cryptosim_schedule::{Effort, Formula, Operator, Schedule, Task, Unit, Units, Value, shortest};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn built_in(name: &str) -> Formula {
    Formula::parse(cryptosim_data::FORMULAS.iter().find(|(known, _)| *known == name).unwrap().1)
        .unwrap()
}

fn needs(formula: &Formula, index: usize) -> impl Iterator<Item = usize> {
    let operands = formula.operations()[index].operands.iter();
    operands
        .filter_map(|value| if let Value::Result(earlier) = value { Some(*earlier) } else { None })
}

fn assert_legal(formula: &Formula, units: Units, schedule: &Schedule) {
    let slot_of = |task| {
        let [slot] = schedule.slots.iter().filter(|slot| slot.task == task).collect::<Vec<_>>()[..]
        else {
            panic!("{task:?} does not run once in {schedule:?}")
        };
        slot
    };
    for (index, operation) in formula.operations().iter().enumerate() {
        let slot = slot_of(Task::Compute(index));
        match slot.unit {
            Unit::Multiplier(number) => {
                assert!(number < units.multipliers && slot.end - slot.start == units.multiply)
            }
            Unit::Adder => assert_eq!(slot.end - slot.start, units.add),
        }
        assert_eq!(slot.unit == Unit::Adder, operation.operator != Operator::Multiply);
        for need in needs(formula, index) {
            let maker = slot_of(Task::Compute(need));
            assert!(maker.end <= slot.start);
            if units.copy > 0
                && maker.unit != slot.unit
                && ![maker.unit, slot.unit].contains(&Unit::Adder)
            {
                let copy = slot_of(Task::Copy(need));
                assert!(maker.end <= copy.start && copy.end <= slot.start);
                assert_eq!((copy.unit, copy.end - copy.start), (Unit::Adder, units.copy));
            }
        }
    }
    for (index, slot) in schedule.slots.iter().enumerate() {
        assert!(
            schedule.slots[..index]
                .iter()
                .all(|earlier| earlier.unit != slot.unit || earlier.end <= slot.start)
        );
    }
    assert_eq!(schedule.slots.iter().map(|slot| slot.end).max(), Some(schedule.cycles));
    assert!(schedule.lower_bound <= schedule.cycles);
}

/// Formula, multipliers, and the best known cycles with copies free and with copies paid.
const BEST_KNOWN: [(&str, usize, u64, u64); 10] = [
    ("double", 1, 5980, 5980),
    ("double", 2, 3154, 3154),
    ("double", 5, 3154, 3154),
    ("add", 2, 4866, 4866),
    ("add", 3, 3834, 3834),
    ("add", 4, 3236, 3318),
    ("ladder", 2, 6021, 6021),
    ("ladder", 3, 4227, 4227),
    ("ladder", 4, 3072, 3072),
    ("ladder", 5, 2474, 2515),
];

#[test]
fn the_search_reaches_every_best_known_schedule() {
    for (name, multipliers, free, paid) in BEST_KNOWN {
        for (copy, best) in [(0, free), (41, paid)] {
            let (formula, units) =
                (built_in(name), Units { multipliers, multiply: 598, add: 41, copy });
            let schedule = shortest(&formula, units, Effort::Full);
            assert_legal(&formula, units, &schedule);
            assert_eq!(schedule.cycles, best, "{name} on {units:?}");
        }
    }
}

/// Every order of every task on every unit, with no pruning. `ends` has each operation's unit and
/// end, then each copy's; the adder is the last unit.
fn brute_force(
    formula: &Formula,
    units: Units,
    ends: &mut [Option<(usize, u64)>],
    free: &mut [u64],
) -> u64 {
    let (count, adder) = (formula.operations().len(), units.multipliers);
    if ends[..count].iter().all(Option::is_some) {
        return ends[..count].iter().flatten().map(|&(_, end)| end).max().unwrap();
    }
    let mut least = u64::MAX;
    for (task, unit) in (0..2 * count).flat_map(|task| (0..=adder).map(move |unit| (task, unit))) {
        let multiplies = formula.operations()[task % count].operator == Operator::Multiply;
        if ends[task].is_some() || (unit == adder) == (multiplies && task < count) {
            continue;
        }
        let available = |need: usize| {
            let (maker, end) = ends[need]?;
            if units.copy == 0 || maker == unit || maker == adder || unit == adder {
                Some(end)
            } else {
                ends[count + need].map(|copy| copy.1)
            }
        };
        let (ready, latency) = match task.checked_sub(count) {
            Some(product) => (available(product).filter(|_| multiplies), units.copy),
            None => (
                needs(formula, task)
                    .try_fold(0, |ready: u64, need| Some(ready.max(available(need)?))),
                if multiplies { units.multiply } else { units.add },
            ),
        };
        let Some(ready) = ready else { continue };
        let was_free = free[unit];
        free[unit] = ready.max(was_free) + latency;
        ends[task] = Some((unit, free[unit]));
        least = least.min(brute_force(formula, units, ends, free));
        (ends[task], free[unit]) = (None, was_free);
    }
    least
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(2007),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_search_agrees_with_brute_force(
        lines in prop::collection::vec((0..60usize, prop::sample::select(vec!['*', '*', '+']), 0..60usize), 1..7),
        (multipliers, multiply, add, copy) in (1..3usize, 1..12u64, 1..8u64, 0..6u64),
    ) {
        let line = |(index, (left, sign, right)): (usize, &(usize, char, usize))| {
            format!("v{} = v{} {sign} v{}\n", index + 2, left % (index + 2), right % (index + 2))
        };
        let formula = Formula::parse(&format!("input v0, v1\n{}", lines.iter().enumerate().map(line).collect::<String>())).unwrap();
        let units = Units { multipliers, multiply, add, copy };
        let schedule = shortest(&formula, units, Effort::Full);
        assert_legal(&formula, units, &schedule);
        let least = brute_force(&formula, units, &mut vec![None; 2 * lines.len()], &mut vec![0; multipliers + 1]);
        prop_assert_eq!((schedule.cycles, schedule.lower_bound), (least, least));
    }
}

/// The values of `outputs` modulo 10007.
fn evaluate<const N: usize>(name: &str, inputs: &[u64], outputs: [&str; N]) -> [u64; N] {
    let (formula, mut results) = (built_in(name), Vec::new());
    assert_eq!(formula.inputs().len(), inputs.len());
    for operation in formula.operations() {
        let operand = |position: usize| match operation.operands[position] {
            Value::Input(index) => inputs[index],
            Value::Result(index) => results[index],
        };
        results.push(
            match operation.operator {
                Operator::Multiply => operand(0) * operand(1),
                Operator::Add => operand(0) + operand(1),
                Operator::Subtract => operand(0) + P - operand(1),
                Operator::Halve => operand(0) * P.div_ceil(2),
            } % P,
        );
    }
    outputs.map(|output| {
        results[formula.operations().iter().position(|operation| operation.name == output).unwrap()]
    })
}

const P: u64 = 10_007;

#[test]
fn the_built_in_formulas_compute_the_group_law() {
    // Multiples of G = (3, 6) on y² = x³ + 2x + 3, by the affine chord and tangent.
    let inverse = |value: u64| (1..P).find(|other| value * other % P == 1).unwrap();
    let sum = |[x0, y0]: [u64; 2], [x1, y1]: [u64; 2]| {
        let slope = if x0 == x1 {
            (3 * x0 * x0 + 2) % P * inverse(2 * y0)
        } else {
            (y1 + P - y0) * inverse(x1 + P - x0)
        } % P;
        let x = (slope * slope + 2 * P - x0 - x1) % P;
        [x, (slope * (x0 + P - x) + P - y0) % P]
    };
    let g = [3, 6];
    let (g2, g3) = (sum(g, g), sum(g, sum(g, g)));
    let jacobian = |[x, y]: [u64; 2], z: u64| [x * z * z % P, y * z * z * z % P, z];
    let outputs = ["x_out", "y_out", "z_out"];

    let doubled = evaluate("double", &[&jacobian(g3, 5)[..], &[2]].concat(), outputs);
    assert_eq!(doubled, jacobian(sum(g3, g3), doubled[2]));
    let added = evaluate("add", &[jacobian(g2, 7), jacobian(g3, 11)].concat(), outputs);
    assert_eq!(added, jacobian(sum(g2, g3), added[2]));
    let [xp, zp, xq, zq] = evaluate(
        "ladder",
        &[g3[0] * 5 % P, 5, g2[0] * 7 % P, 7, g[0], 2, 3],
        ["xp_out", "zp_out", "xq_out", "zq_out"],
    );
    assert_eq!([xp * inverse(zp) % P, xq * inverse(zq) % P], [sum(g2, g3)[0], sum(g2, g2)[0]]);
    assert!(doubled[2] != 0 && added[2] != 0);
}

#[test]
fn a_bad_formula_is_refused_with_its_line() {
    for (text, message) in [
        ("input x\n\nt = x * y", "line 3: y is not defined"),
        ("input x\nt = x * x + x", "line 2: write one operation"),
        ("input x\nt = x / 3", "line 2: write one operation"),
        ("input x\nt = 2 * x", "small multiple as additions"),
        ("hello", "line 1: expected `input"),
        ("input x", "no operations"),
        (&format!("input x\n{}", "x = x + x\n".repeat(257)), "line 258: a formula has at most 256"),
    ] {
        let refusal = Formula::parse(text).unwrap_err().to_string();
        assert!(refusal.contains(message), "{refusal}");
    }
}
