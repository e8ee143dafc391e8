//! Scores the deep vectors by the rare carries that they cause in unrolled 256-bit multipliers.
//! These multipliers share nothing with the generator's models, and must stay so: a scorer that
//! follows the generator measures nothing. docs/deep.md has the method.

mod columns;
mod datapath;
mod draws;
mod multipliers;
mod rows;
mod score;
#[path = "../shell.rs"]
mod shell;
mod wide;

use rayon::prelude::*;
use serde_json::Value;

use crate::draws::{Draws, Recipe};
use crate::multipliers::Case;
use crate::score::Score;
use crate::shell::{Shell, manual, number};

const MODULI: [(&str, &str); 4] = [
    ("Free", ""),
    ("P-256", "--curve P-256"),
    (
        "P-256's order",
        "--modulus 0xffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551",
    ),
    ("brainpoolP256r1", "--curve brainpoolP256r1"),
];

fn case(vector: &Value) -> Case {
    let [n, a, b] = ["modulus", "a", "b"].map(|field| number(&vector[field]));
    Case { n, a, b }
}

#[test]
#[ignore = "takes a while"]
#[expect(clippy::print_stdout, reason = "the rows of the manual's table")]
fn deep_vectors_cause_nine_tenths_of_the_reachable_events() {
    let settings: Vec<_> =
        MODULI.iter().flat_map(|modulus| [(modulus, 32), (modulus, 64)]).collect();
    let scores = settings.par_iter().map(|&(&(name, flag), bits)| {
        let (shell, set) =
            (Shell::new(), format!("--op montmul --bits 256 --word-bits {bits} {flag}"));
        let deep = shell.vectors(&format!("{set} --deep"));
        let deep: Vec<_> =
            deep.iter().filter(|vector| vector["tags"][0] == "directed").map(case).collect();
        let count = deep.len();
        let first = shell.vectors(&format!("{set} --generator 1 --count {count}"));
        let modulus = (!flag.is_empty()).then(|| deep[0].n.clone());
        let draws = Draws { bits, words: 256 / bits, modulus };
        (name, bits, count, Score::new(&draws, deep, first.iter().map(case).collect()))
    });
    let scores: Vec<_> = scores.collect();
    let rows = scores.iter().map(|(name, bits, count, score)| {
        let shares = score.shares().map(|share| format!("{share:.1}%")).join(" | ");
        format!("| {name} | {bits} | {count} | {} | {shares} |\n", score.reachable())
    });
    let rows: String = rows.collect();
    println!("{rows}");
    for (name, bits, _, score) in &scores {
        let (unforeseen, misses) = (score.unforeseen, score.misses());
        println!("\n{name}, {bits}-bit words: {unforeseen} events are not in the scale model.");
        println!("Missed, as row.word:\n{misses}");
    }
    for (name, bits, count, score) in &scores {
        assert!(*count <= 8192, "{name}, {bits}-bit words: {count} directed vectors");
        assert!(score.shares()[0] >= 90.0, "{name}, {bits}-bit words");
    }
    assert!(manual("deep.md").contains(&rows), "the manual has other rows");
}

/// With no scale model for these, an event is reachable if any set causes it. That includes the sets of other seeds.
#[test]
#[ignore = "takes a while"]
#[expect(clippy::print_stdout, reason = "the rows of the manual's table")]
fn the_usual_set_serves_multipliers_that_nobody_named() {
    let rows = MODULI.par_iter().flat_map_iter(|&(name, flag)| {
        let set = |flags: &str| {
            Vec::from_iter(
                Shell::new()
                    .vectors(&format!("--op modmul --bits 256 {flag} {flags}"))
                    .iter()
                    .map(case),
            )
        };
        let [newest, second, others] = ["", "--generator 2", "--seed 2 --word-bits 64"].map(set);
        let draws =
            Draws { bits: 32, words: 8, modulus: (!flag.is_empty()).then(|| newest[0].n.clone()) };
        let drawn = Vec::from_iter(
            [Recipe::Patterned, Recipe::Heavy].into_iter().flat_map(|it| draws.cases(it, 2048)),
        );
        let scores = wide::FAMILIES.map(|(_, family)| {
            let caused = [&newest, &second, &others, &drawn]
                .map(|it| wide::observe(family, it.iter()).caused);
            let reachable =
                (0..caused[0].len()).filter(|&event| caused.iter().any(|it| it[event])).count();
            (
                reachable,
                caused.map(|set| {
                    100.0 * set.iter().filter(|&&it| it).count() as f64 / reachable as f64
                }),
            )
        });
        let row = move |((family, _), (reachable, [newest, second, ..])): (
            (&str, _),
            (usize, [f64; 4]),
        )| {
            (newest, format!("| {name} | {family} | {reachable} | {newest:.1}% | {second:.1}% |\n"))
        };
        wide::FAMILIES.into_iter().zip(scores).map(row)
    });
    let (shares, rows): (Vec<f64>, String) = rows.unzip();
    println!("{rows}");
    assert!(shares.iter().all(|&it| it >= 95.0));
    assert!(manual("deep.md").contains(&rows), "the manual has other rows");
}
