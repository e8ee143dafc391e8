//! `vectors` with keys, designs and filters, and what it refuses.

use std::collections::BTreeSet;

use cryptosim::{BigUint, Design, Job, Simulation, Variant};
use serde_json::{Value, json};

use crate::right::{assert_right, has};
use crate::shell::{Shell, assert_contains, key_file, number};

#[test]
fn the_summary_names_what_is_impossible_and_what_was_cut() {
    let shell = Shell::new();
    let summary =
        shell.text("vectors --generator 1 --op montmul --modulus 0xfffffffb --out pinned");
    assert_contains(
        &summary,
        "Impossible, as a prime modulus has no zero divisors:\n raw-equals-n, result-zero",
    );
    assert_contains(&summary, "Impossible, as the modulus is pinned");
    let (summary, notes) = shell.expect(0, "vectors --op montmul --bits 64 --count 5 --out short");
    assert_contains(&summary, "5 montmul vectors in short: 5 directed, 0 random");
    assert_contains(&summary, "Left out by the count");
    assert_contains(&notes, "--count cuts");
}

#[test]
fn a_filter_still_gives_the_whole_count() {
    let shell = Shell::new();
    let rare = shell.vectors("--op montmul --bits 128 --include raw-n-plus-one,RAW_EQUALS_N --exclude modulus-short --count 100");
    let is_wanted = |vector| {
        (has(vector, "raw-n-plus-one") || has(vector, "raw-equals-n"))
            && !has(vector, "modulus-short")
    };
    let case = |vector: &Value| ["modulus", "a", "b"].map(|field| vector[field].to_string());
    assert!(rare.len() == 100 && rare.iter().all(is_wanted));
    assert!(rare.iter().map(case).collect::<BTreeSet<_>>().len() > 90);
    assert!(
        shell
            .vectors("--op modexp --bits 64 --exclude modulus-composite")
            .iter()
            .all(|vector| has(vector, "modulus-prime"))
    );
    assert!(
        shell
            .vectors("--op modexp --bits 64 --exclude directed")
            .iter()
            .all(|vector| has(vector, "random"))
    );
}

#[test]
fn a_key_pins_the_modulus_and_only_crt_vectors_reveal_it() {
    let shell = Shell::new();
    shell.write("key.pem", key_file("pkcs1.pem"));
    let report = shell.json("run --arch serial --key key.pem --mode fast --show-private");
    let p = report["private_key"]["p"].as_str().unwrap();
    for (op, reveals) in [("modexp", false), ("rsa-crt", true)] {
        for vector in shell
            .vectors(&format!("--op {op} --key key.pem --exclude operand-unreduced --count 256"))
        {
            assert_eq!(vector["modulus"], report["modulus"]);
            assert_right(op, &vector, 32);
        }
        assert_eq!(shell.read("vectors/manifest.json").contains(p), reveals);
    }
}

#[test]
fn a_designs_vectors_carry_its_raw_results_and_cycles_in_either_mode() {
    let shell = Shell::new();
    // K = 29 and S = 8 give M = 4, and M = 3 for a half of 15 bits.
    let cycles = |op, h: u64| match op {
        "montmul" => 35 * 4,
        "modexp" => 35 * 4 * (h + 2) + 16,
        _ => 21 * 3 * (15 + 2) + 12,
    };
    for op in ["modexp", "montmul", "rsa-crt"] {
        let set = format!("--arch serial --variant cilardo --s 8 --bits 29 --op {op}");
        let vectors = shell.vectors(&set);
        assert_eq!(shell.vectors(&format!("{set} --mode step")), vectors);
        assert_contains(&shell.read("vectors/manifest.json"), "rising edges");
        for vector in &vectors {
            assert_right(op, vector, 8);
            assert_eq!(vector["cycles"], cycles(op, vector["exponent_bits"].as_u64().unwrap_or(0)));
        }
        assert!(op == "rsa-crt" || vectors.iter().any(|vector| vector["raw"] == vector["modulus"]));
    }
}

#[test]
fn the_steps_are_what_the_models_registers_hold() {
    let shell = Shell::new();
    let vector =
        &shell.vectors("--arch serial --s 32 --op modexp --bits 20 --count 1 --steps iteration")[0];
    let job =
        Job::new(number(&vector["modulus"]), number(&vector["exponent"]), number(&vector["base"]));
    let design = Design::serial(20, 32, Variant::Saggese).unwrap();
    let steps = shell.json_lines("vectors/steps.jsonl");
    assert!(steps.len() > 24 * 7);
    for step in &steps {
        // With M = 1 a product takes 4 + 23 cycles, and a write lands 3 after its fetch.
        let cycle = 27 * step["product"].as_u64().unwrap()
            + 4
            + step["iteration"].as_u64().unwrap_or(22)
            + 3;
        let mut simulation = design.load(job.as_ref().unwrap()).unwrap();
        simulation.run_to(cycle);
        let register = format!("{}.u", step["unit"].as_str().unwrap());
        assert_eq!(simulation.read(&register).unwrap(), number(&step["value"]), "{step}");
    }
    assert_eq!(shell.read("vectors/steps.txt").lines().count(), steps.len());
}

#[test]
fn the_other_designs_give_vectors_and_steps_that_their_registers_hold() {
    let shell = Shell::new();
    for (arch, op) in ["carry-save", "systolic"]
        .into_iter()
        .flat_map(|arch| ["modexp", "montmul", "rsa-crt"].map(|op| (arch, op)))
    {
        let set = format!("--arch {arch} --op {op} --bits 31 --word-bits 8");
        let vectors = shell.vectors(&set);
        vectors.iter().for_each(|vector| assert_right(op, vector, 8));
        assert_eq!(shell.vectors(&format!("{set} --mode step")), vectors);
    }
    // Iteration i of the first square is whole in the carry-save pair after 4 + 25 + i + 2 cycles.
    // A one-unit array holds it after 2 + 2i + 1, and its top unit has the overflow a clock later.
    type Read = fn(&mut Simulation, u64) -> BigUint;
    let pair: Read = |simulation, iteration| {
        simulation.run_to(31 + iteration);
        (simulation.read("z.s").unwrap() >> 1u32) + simulation.read("z.c").unwrap()
    };
    let skewed: Read = |simulation, iteration| {
        simulation.run_to(4 + 2 * iteration);
        simulation.read("array.s_delayed").unwrap() % 256u32
            + (simulation.read("array.s").unwrap() >> 8u32 << 8u32)
    };
    for (design, iterations, read) in
        [(Design::carry_save(20).unwrap(), 24, pair), (Design::systolic(7).unwrap(), 11, skewed)]
    {
        let vector = &shell.vectors(&format!(
            "--arch {} --bits {} --op modexp --count 1 --steps iteration",
            design.name(),
            design.bits()
        ))[0];
        let job = Job::new(
            number(&vector["modulus"]),
            number(&vector["exponent"]),
            number(&vector["base"]),
        );
        let (steps, mut simulation) =
            (shell.json_lines("vectors/steps.jsonl"), design.load(&job.unwrap()).unwrap());
        assert!(steps[iterations]["iteration"].is_null());
        for (iteration, step) in (0..).zip(&steps[..iterations]) {
            assert_eq!(read(&mut simulation, iteration), number(&step["value"]), "{step}");
        }
    }
}

#[test]
fn constants_are_those_of_a_worked_example() {
    let constants = Shell::new().json("constants --modulus 3233 --word-bits 8");
    let expected = json!({
        "schema": 1, "bits": 12, "word_bits": 8, "r_bits": 16, "modulus": "ca1",
        "r_mod_n": "36c", "r2_mod_n": "483", "r_inv": "201", "n_prime_word": "9f", "n_prime": "289f",
    });
    assert_eq!(constants, expected);
    assert_contains(&Shell::new().text("constants --modulus 3233 --arch serial"), "R = 2^14");
}

#[test]
fn impossible_requests_are_refused() {
    let shell = Shell::new();
    shell.write("public.pem", key_file("public.pem"));
    shell.write("three.pem", key_file("three-primes.pem"));
    for (flags, message) in [
        ("--op montmul --r-bits 1023", "--r-bits from 1024"),
        ("--op montmul --word-bits 0", "--word-bits from 1"),
        ("--op montmul --bits 1", "from 2 to 16384"),
        ("--op montmul --count 0", "--count 1 or more"),
        ("--op montmul --start 0xffffffffffffffff", "2^53"),
        ("--op montmul --modulus 10", "even"),
        ("--op montmul --modulus 257 --bits 8", "--bits 9 or more"),
        ("--op montmul --arch serial --r-bits 1024", "R = 2^1026"),
        ("--op montmul --s 32", "--arch"),
        ("--op montmul --exponent-bits 3", "modexp and rsa-verify only"),
        ("--op montmul --include nope", "has no tag \"nope\"; its tags are"),
        (
            "--op montmul --bits 64 --include operand-unreduced --generator 1",
            "no vector has the tags",
        ),
        ("--op modadd --arch serial", "has no modadd"),
        ("--op modadd --steps product", "modexp and montmul"),
        ("--op rsa-crt --key public.pem", "private --key"),
        ("--op rsa-crt --key three.pem", "exactly two primes"),
        ("--op rsa-crt --bits 15", "--bits 16 or more"),
        ("--op modadd --bits 8 --format lines --fields cycles", "have no cycles; their fields are"),
        ("--op modadd --bits 8 --format lines --fields nope", "unknown field `nope`"),
        ("--op modadd --bits 8 --format lines --fields a,a", "two fields are named a"),
        (
            "--op modadd --bits 8 --format lines --files per-field --fields ../x=a",
            "no name for a field",
        ),
        ("--op modadd --bits 8 --format lines --word-order msw-first", "--word-order changes none"),
        ("--op modadd --bits 8 --format c --split 65", "from 1 to 64"),
        ("--op modadd --bits 8 --format c,c", "two files would be named"),
    ] {
        shell.refuses(&format!("vectors --out deep/vectors {flags}"), message);
    }
    shell.refuses("constants --bits 64", "--modulus, --key or --curve");
}
