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

use rayon::prelude::*;
use serde_json::Value;

use crate::draws::Draws;
use crate::multipliers::Case;
use crate::score::Score;
use crate::shell::{Shell, number};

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
    for (name, bits, count, score) in &scores {
        let shares = score.shares().map(|share| format!("{share:.1}%")).join(" | ");
        println!("| {name} | {bits} | {count} | {} | {shares} |", score.reachable());
    }
    for (name, bits, count, score) in &scores {
        assert!(*count <= 4096, "{name}, {bits}-bit words: {count} directed vectors");
        assert!(score.shares()[0] >= 90.0, "{name}, {bits}-bit words, missed:\n{}", score.misses());
    }
}

#[test]
fn experiment() {
    use crate::draws::Recipe::*;
    use crate::multipliers::observe;
    let p = |h: &str| Some(crate::shell::hex(h));
    for (name, modulus) in [("free", None), ("p256", p("ffffffff00000001000000000000000000000000ffffffffffffffffffffffff")), ("order", p("ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551")), ("bp", p("a9fb57dba1eea9bc3e660a909d838d726e3bf623d52620282013481d1f6e5377"))] {
        for bits in [32, 64] {
            let d = Draws { bits, words: 256 / bits, modulus: modulus.clone() };
            let t = std::time::Instant::now();
            let small = d.caused_at_small_scale();
            let c = |v: &[bool]| v.iter().filter(|x| **x).count();
            let el = t.elapsed();
            let sm = Draws { bits: 8, words: d.words, modulus: modulus.as_ref().map(|m| draws::shrink(m, 256 / bits)) };
            let more = observe(8, d.words, [Uniform, Patterned, Heavy].into_iter().flat_map(|r| sm.cases(r, 1 << 17)));
            let full = observe(bits, d.words, [Patterned, Heavy].into_iter().flat_map(|r| d.cases(r, 1 << 14)));
            let extra = (0..small.len()).filter(|&i| full.caused[i] && !more.caused[i]).count();
            println!("{name} {bits}: all {} small {} ({el:?}) x8 {} full {} extra {extra}", small.len(), c(&small), c(&more.caused), c(&full.caused));
            let mut kinds = std::collections::BTreeMap::<_, Vec<String>>::new();
            for (i, e) in more.events.iter().enumerate() {
                if !more.caused[i] && !full.caused[i] && !e.multiplier.ends_with("over b") { kinds.entry((&e.multiplier, e.site.step, e.what)).or_default().push(format!("{}.{}", e.site.row, e.site.word)); }
            }
            if bits == 64 && name == "free" { for (k, v) in kinds { println!("   {k:?} {}", v.join(" ")); } }
        }
    }
}
