//! `cryptosim::vectors`, beside the commands that it mirrors.

use cryptosim::BigUint;
use cryptosim::ecc::{Curve, Point};
use cryptosim::vectors::{Check, Field, Op, Oracle, Radix, Request, Vector, WordOrder};

use crate::shell::{Shell, assert_contains, key_file, number};

fn all(request: &Request) -> Vec<Vector> {
    request.vectors().unwrap().map(Result::unwrap).collect()
}

fn secp160r1() -> Curve {
    Curve::named("secp160r1").unwrap()
}

#[test]
fn a_request_gives_the_vectors_that_the_command_writes() {
    let shell = Shell::new();
    shell.write("key.pem", key_file("pkcs8.pem"));
    let requests = [
        ("--op modadd --bits 70 --seed 9", Request::new(Op::Modadd).with_bits(70).with_seed(9)),
        (
            "--op montmul --bits 64 --word-bits 16 --r-bits 80 --exclude out-of-domain",
            Request::new(Op::Montmul)
                .with_bits(64)
                .with_word_bits(16)
                .with_r_bits(80)
                .with_exclude("out-of-domain"),
        ),
        (
            "--op modexp --modulus 3233 --exponent-bits 7 --include random",
            Request::new(Op::Modexp)
                .with_modulus(3233u32.into())
                .with_exponent_bits(7)
                .with_include("random"),
        ),
        (
            "--op rsa-crt --key key.pem --count 3",
            Request::new(Op::RsaCrt).with_key(shell.path("key.pem")).unwrap().with_count(3),
        ),
        (
            "--op point-add --curve secp160r1 --count 20",
            Request::new(Op::PointAdd).with_curve(&secp160r1()).with_count(20),
        ),
    ];
    for (flags, request) in requests {
        let (lines, vectors) = (shell.vectors(flags), all(&request));
        assert_eq!(lines.len(), vectors.len(), "{flags}");
        for (line, vector) in lines.iter().zip(vectors) {
            assert_eq!(line["tags"], serde_json::Value::from_iter(vector.tags()), "{flags}");
            let is_point =
                |name| line.get("result_x").is_some() && ["result", "raw"].contains(&name);
            for (name, value) in line.as_object().unwrap() {
                if name != "tags" && !is_point(name.as_str()) {
                    assert_eq!(vector[name.parse().unwrap()], number(value), "{flags}: {name}");
                }
            }
        }
    }
}

#[test]
fn skipping_draws_nothing_and_changes_nothing() {
    let request = Request::new(Op::Modsub).with_bits(32).with_count(1 << 40);
    let far = request.vectors().unwrap().nth(4_000_000_000).unwrap().unwrap();
    let lines = Shell::new().vectors("--op modsub --bits 32 --start 4000000000 --count 1");
    assert_eq!(far[Field::Index], 4_000_000_000u32.into());
    assert_eq!(far[Field::A], number(&lines[0]["a"]));
}

#[test]
fn own_cases_get_their_answers() {
    let rsa = Request::new(Op::Modexp).with_modulus(3233u32.into()).oracle().unwrap();
    let vector = rsa.evaluate([(Field::Base, 65u32), (Field::Exponent, 17)]).unwrap();
    assert_eq!((&vector[Field::Result], vector.tags().count()), (&2790u32.into(), 0));

    // R = 256 is 5 mod 251, and 1 mod 255.
    let montmul = Request::new(Op::Montmul).with_bits(8).with_word_bits(8).oracle().unwrap();
    for (modulus, result) in [(251u32, 14u32), (255, 70)] {
        let case = [(Field::Modulus, modulus), (Field::A, 10), (Field::B, 7)];
        assert_eq!(montmul.evaluate(case).unwrap()[Field::Result], result.into());
    }

    let shell = Shell::new();
    shell.write("key.pem", key_file("pkcs8.pem"));
    let crt = Request::new(Op::RsaCrt).with_key(shell.path("key.pem")).unwrap();
    let signed = crt.oracle().unwrap().evaluate([(Field::Base, 42u32)]).unwrap();
    assert_eq!(
        signed[Field::Result].modpow(&signed[Field::E], &signed[Field::Modulus]),
        42u32.into()
    );
}

#[test]
fn every_operand_that_a_port_holds_has_its_answer_on_odd_and_even_moduli() {
    use Field::{A, B, Base, Exponent, Modulus, R2ModN};
    let oracle = |op| Request::new(op).with_bits(4).with_word_bits(4).oracle().unwrap();
    let [add, sub, mul, reduce, invert, power, montmul] =
        [Op::Modadd, Op::Modsub, Op::Modmul, Op::Reduce, Op::Modinv, Op::Modexp, Op::Montmul]
            .map(oracle);
    for (n, a, b) in (3 << 8..16 << 8).map(|all: u64| (all >> 8, all >> 4 & 15, all & 15)) {
        let result = |oracle: &Oracle, operands: &[(Field, u64)]| {
            let vector = oracle.evaluate([&[(Modulus, n)], operands].concat()).ok()?;
            assert_eq!(vector.get(R2ModN).is_some(), n % 2 == 1);
            u64::try_from(&vector[Field::Result]).ok()
        };
        let both = [(A, a), (B, b)];
        assert_eq!(result(&add, &both), Some((a + b) % n));
        assert_eq!(result(&sub, &both), Some((a + 16 * n - b) % n));
        assert_eq!(result(&mul, &both), Some(a * b % n));
        assert_eq!(result(&reduce, &[(A, 16 * a + b)]), Some((16 * a + b) % n));
        assert_eq!(result(&invert, &[(A, a)]), (0..n).find(|it| it * a % n == 1));
        assert_eq!(result(&power, &[(Base, a), (Exponent, b)]), Some(a.pow(b as u32) % n));
        let product = (0..n).find(|it| n % 2 == 1 && it * 16 % n == a * b % n);
        assert_eq!(result(&montmul, &both), product);
    }
}

#[test]
fn unreduced_coordinates_name_the_same_point() {
    let curve = secp160r1();
    let oracle = Request::new(Op::PointDouble).with_curve(&curve).with_bits(161).oracle().unwrap();
    let (x, y) = curve.generator().coordinates().unwrap();
    let vector = oracle.evaluate([(Field::X, x + curve.p()), (Field::Y, y + curve.p())]).unwrap();
    assert_eq!(vector[Field::X], x + curve.p());
    assert_eq!(vector.judge_point(&curve.add(curve.generator(), curve.generator())), Ok(()));
}

#[test]
fn x25519_gives_the_answers_of_rfc_7748() {
    // The RFC prints little-endian bytes.
    let decoded = |hex: &str| {
        let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
        BigUint::from_bytes_le(&(0..hex.len()).step_by(2).map(byte).collect::<Vec<_>>())
    };
    let oracle = Request::new(Op::X25519).oracle().unwrap();
    for [scalar, u, result] in [
        [
            "a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4",
            "e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c",
            "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552",
        ],
        [
            "4b66e9d4d1b4673c5ad22691957d6af5c11b6421e0ea01d42ca4169e7918ba0d",
            "e5210f12786811d3f4b7959d0538ae2c31dbe7106fc03c3efc4cd549c715a493",
            "95cbde9476e8907d7aade45cb4b873f88b595a68799fa152e6f8f7647aac7957",
        ],
        ["09", "09", "422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079"],
        [
            "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a",
            "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f",
            "4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742",
        ],
        // Points of order 2 and 4.
        ["09", "00", "00"],
        ["09", "01", "00"],
    ] {
        let case = [(Field::Scalar, decoded(scalar)), (Field::U, decoded(u))];
        assert_eq!(oracle.evaluate(case).unwrap()[Field::Result], decoded(result), "{scalar}");
    }
}

#[test]
fn what_cannot_be_worked_out_is_refused_with_its_cause() {
    use Field::{A, B, Base, Infinity, Modulus, X, Y};
    let free = Request::new(Op::Modadd).with_bits(8);
    let pinned = free.clone().with_modulus(11u32.into());
    let double = Request::new(Op::PointDouble).with_curve(&secp160r1());
    let refuses = |request: &Request, case: &[(Field, u32)], cause| {
        let refusal = request.oracle().unwrap().evaluate(case.to_vec()).unwrap_err();
        assert_contains(&refusal.to_string(), cause);
    };
    refuses(&free, &[(A, 1), (B, 2)], "a case needs a modulus; give `modulus`");
    refuses(&Request::new(Op::Montmul), &[(Modulus, 10), (A, 1), (B, 2)], "odd");
    refuses(&Request::new(Op::Modinv), &[(Modulus, 15), (A, 6)], "shares a factor");
    refuses(&Request::new(Op::Modinv), &[(Modulus, 11), (A, 0)], "no inverse");
    refuses(&Request::new(Op::Reduce).with_bits(4), &[(Modulus, 11), (A, 256)], "a has 9 bits");
    refuses(&free, &[(Modulus, 257), (A, 1), (B, 2)], "9 bits");
    refuses(&pinned, &[(Modulus, 13), (A, 1), (B, 2)], "another modulus");
    refuses(&pinned, &[(A, 256), (B, 2)], "a has 9 bits, and the core takes 8");
    refuses(&pinned, &[(A, 1)], "modadd takes the operands a, b");
    refuses(&pinned, &[(A, 1), (B, 2), (Base, 3)], "modadd takes the operands a, b");
    refuses(&pinned, &[(A, 1), (B, 2), (A, 3)], "a is given twice");
    refuses(&double, &[(X, 1), (Y, 1)], "not on the curve");
    refuses(&double, &[(X, 0), (Y, 0), (Infinity, 2)], "infinity must be 0 or 1");
    refuses(&Request::new(Op::RsaCrt), &[(Modulus, 15), (Base, 2)], "give a private `key`");

    for (request, cause) in [
        (free.clone().with_r_bits(4), "choose `r_bits` from 8"),
        (free.clone().with_word_bits(0), "choose `word_bits` from 1"),
        (free.clone().with_count(0), "give `count` 1 or more"),
        (free.clone().with_include("rare"), "modadd has no tag \"rare\""),
        (Request::new(Op::PointAdd), "needs a curve"),
    ] {
        assert_contains(&request.vectors().unwrap_err().to_string(), cause);
    }
    assert_contains(
        &free.with_key("absent.pem").unwrap_err().to_string(),
        "cannot read absent.pem",
    );
}

#[test]
fn a_wrong_number_is_told_with_its_cause() {
    let oracle = Request::new(Op::Modadd).with_modulus(1009u32.into()).oracle().unwrap();
    let vector = oracle.evaluate([(Field::A, 1000u32), (Field::B, 20)]).unwrap();
    assert_eq!(vector.judge(Field::Result, &11u32.into()), Ok(()));
    assert_eq!(vector.judge(Field::Raw, &1020u32.into()), Ok(()));
    let fault = vector.judge(Field::Result, &1020u32.into()).unwrap_err();
    assert_eq!((fault.field(), fault.cause()), (Field::Result, Some("plus-n")));
    assert_contains(&fault.to_string(), "result is 0x3fc in place of 0xb: off by N");
    assert_eq!(vector.judge(Field::Result, &500u32.into()).unwrap_err().cause(), None);
    assert!(vector.judge(Field::Cycles, &BigUint::ZERO).is_err());
    assert!(vector.judge_point(&Point::Infinity).is_err());
}

#[test]
fn a_point_is_judged_whole() {
    let curve = secp160r1();
    let oracle = Request::new(Op::ScalarMult).with_curve(&curve).oracle().unwrap();
    let (x, y) = curve.generator().coordinates().unwrap();
    let times = |k| {
        oracle.evaluate([(Field::Scalar, k), (Field::X, x.clone()), (Field::Y, y.clone())]).unwrap()
    };
    let (opposite, infinity) = (times(curve.order() - 1u32), times(curve.order().clone()));
    assert_eq!(opposite.judge_point(&Point::Affine(x.clone(), curve.p() - y)), Ok(()));
    assert_eq!(infinity.judge_point(&Point::Infinity), Ok(()));
    let fault = opposite.judge_point(curve.generator()).unwrap_err();
    assert_eq!((fault.field(), fault.cause()), (Field::ResultY, Some("negated")));
    let origin = Point::Affine(BigUint::ZERO, BigUint::ZERO);
    assert_eq!(infinity.judge_point(&origin).unwrap_err().field(), Field::ResultInfinity);
    assert!(opposite.judge(Field::Result, x).is_err());
}

#[test]
fn check_gives_the_commands_verdict() {
    let shell = Shell::new();
    let lines = shell.vectors("--arch serial --s 8 --op montmul --bits 32 --count 40");
    let check = Check::new(shell.path("vectors"));
    let run = |check: &Check, line: &dyn Fn(usize, u64, u64) -> String| {
        let [raws, cycles] = ["raw", "cycles"]
            .map(|name| lines.iter().map(move |it| u64::try_from(number(&it[name])).unwrap()));
        let text: String = raws
            .zip(cycles)
            .enumerate()
            .map(|(index, (raw, cycles))| line(index, raw, cycles))
            .collect();
        shell.write("results", text);
        check.run(shell.path("results"))
    };

    let named = check.clone().with_name("out").with_radix(Radix::Dec).with_cycle_offset(2);
    let verdict =
        run(&named, &|_, raw, cycles| format!("out = {raw} cycles = {}\n", cycles + 2)).unwrap();
    assert!(verdict.passed && verdict.simplest.is_none());
    let split = check.clone().with_split(24).with_word_order(WordOrder::MswFirst);
    let verdict =
        run(&split, &|_, raw, _| format!("{:06x}\n{:06x}\n", raw >> 24, raw & 0xff_ffff)).unwrap();
    assert!(verdict.passed);
    assert_contains(&verdict.notes.concat(), "gives no cycle counts");

    let raw = check.clone().with_expect(Field::Raw);
    let verdict =
        run(&raw, &|index, raw, _| format!("{:x}\n", raw + u64::from(index == 7))).unwrap();
    assert_eq!(
        (verdict.passed, verdict.vectors, verdict.results, verdict.failed),
        (false, 40, 40, 1)
    );
    let failure = verdict.simplest.unwrap();
    assert_eq!((failure.index, failure.line, failure.fault.field()), (7, 8, Field::Raw));
    assert_eq!(failure.operands[&Field::A], number(&lines[7]["a"]));

    let stuck = run(&check, &|_, _, _| "5a\n".to_owned()).unwrap();
    assert_contains(&stuck.diagnosis.unwrap(), "the output is constant");
    let empty = run(&check, &|_, _, _| String::new()).unwrap();
    assert_eq!((empty.passed, empty.results), (false, 0));
    let unnamed =
        run(&check, &|_, raw, _| format!("left = {raw:x} right = {raw:x}\n")).unwrap_err();
    assert_contains(&unnamed.to_string(), "`name`");
}
