//! Published answers from the folder that `CRYPTOSIM_KNOWN_ANSWERS` names.

use std::path::PathBuf;

use cryptosim::ecc::{self, Curve, Point};
use cryptosim::vectors::{Field, Hash, Op, Request};
use cryptosim::{BigUint, Design, Job, Mode, Variant};
use cryptosim_catalog::pka::{Purpose, Scheme};
use cryptosim_catalog::{Arch, Choice, Run, crt};
use cryptosim_reference::rsa::Private;
use cryptosim_workloads::srp::{self, Group, Setup, Version};
use rayon::prelude::*;
use serde_json::Value;

fn read(name: &str) -> String {
    let folder = std::env::var_os("CRYPTOSIM_KNOWN_ANSWERS").expect("set CRYPTOSIM_KNOWN_ANSWERS");
    let path = PathBuf::from(folder).join(name);
    std::fs::read_to_string(&path).unwrap_or_else(|e| panic!("{}: {e}", path.display()))
}

fn cases(name: &str) -> Vec<Value> {
    let text = read(name);
    let cases: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(!cases.is_empty(), "{name} is empty");
    cases
}

fn number(case: &Value, field: &str) -> BigUint {
    BigUint::parse_bytes(case[field].as_str().unwrap().as_bytes(), 16).unwrap()
}

fn designs(bits: usize) -> Vec<Design> {
    vec![
        Design::serial(bits, 64, Variant::Saggese).unwrap(),
        Design::serial(bits, 256, Variant::Cilardo).unwrap(),
        Design::carry_save(bits).unwrap(),
        Design::systolic(bits).unwrap(),
        Design::dsp(bits, 17, 16, 3, 4).unwrap(),
        Design::dsp(bits, 64, 1, 1, 1).unwrap(),
    ]
}

#[test]
#[ignore = "needs CRYPTOSIM_KNOWN_ANSWERS"]
fn modular_exponentiations() {
    cases("modexp.jsonl").par_iter().with_max_len(1).for_each(|case| {
        let [modulus, exponent, base] =
            ["modulus", "exponent", "base"].map(|name| number(case, name));
        let job = Job::new(modulus, exponent, base).unwrap();
        for design in designs(job.modulus().bits() as usize) {
            for mode in [Mode::Step, Mode::Fast] {
                let result = design.run(&job, mode).map(|outcome| outcome.result);
                assert_eq!(
                    result,
                    Ok(number(case, "result")),
                    "{} {design:?} {mode}",
                    case["source"]
                );
            }
        }
    });
}

#[test]
#[ignore = "needs CRYPTOSIM_KNOWN_ANSWERS"]
fn crt_decryptions() {
    cases("rsa-crt.jsonl").par_iter().with_max_len(1).for_each(|case| {
        let [n, d, p, q, dp, dq, qinv, input] =
            ["n", "d", "p", "q", "dp", "dq", "qinv", "input"].map(|name| number(case, name));
        let whole = Job::new(n, d.clone(), input).unwrap();
        let key = Private { d, p, q, dp, dq, qinv, other_primes: Vec::new() };
        for design in designs(crt::half_bits(whole.modulus().bits() as usize, [&key.p, &key.q])) {
            for mode in [Mode::Step, Mode::Fast] {
                let [mp, mq] = crt::jobs(&design, &key, whole.base())
                    .unwrap()
                    .map(|job| design.run(&job, mode).unwrap().result);
                let result = crt::recombine(&key, &whole, [&mp, &mq]);
                assert_eq!(
                    result,
                    Ok(number(case, "output")),
                    "{} {design:?} {mode}",
                    case["source"]
                );
            }
        }
    });
}

#[test]
#[ignore = "needs CRYPTOSIM_KNOWN_ANSWERS"]
fn point_multiplications() {
    cases("scalar-mult.jsonl").par_iter().with_max_len(1).for_each(|case| {
        let curve = Curve::named(case["curve"].as_str().unwrap()).unwrap();
        let [k, x, y, rx, ry] = ["k", "x", "y", "rx", "ry"].map(|name| number(case, name));
        let job = ecc::Job::multiply(&curve, k, Point::Affine(x, y)).unwrap();
        for settings in ["lim-lee", "ladder"]
            .into_iter()
            .flat_map(|it| ["0", "5"].map(|dsps| [("algorithm", it), ("dsps", dsps)]))
        {
            let design =
                Choice::parse(Arch::Ecc, settings).unwrap().choice.build_ecc(curve.bits()).unwrap();
            for mode in [Mode::Step, Mode::Fast] {
                let result = design.run(&job, mode).map(|outcome| outcome.result);
                let expected = Point::Affine(rx.clone(), ry.clone());
                assert_eq!(result, Ok(expected), "{} {settings:?} {mode}", case["source"]);
            }
        }
    });
}

fn bytes(field: &Value) -> Vec<u8> {
    let pairs = field.as_str().unwrap().as_bytes().chunks(2);
    pairs.map(|pair| u8::from_str_radix(str::from_utf8(pair).unwrap(), 16).unwrap()).collect()
}

#[test]
#[ignore = "needs CRYPTOSIM_KNOWN_ANSWERS"]
fn srp_exchanges_and_interleaved_hashes() {
    let file: Value = serde_json::from_str(&read("srp.json")).unwrap();
    for (bits, group) in file["groups"].as_object().unwrap() {
        assert_eq!(
            Group::standard(bits),
            Some(Group { n: number(group, "N"), g: number(group, "g") })
        );
    }
    let hashes = file["sha_interleave"].as_array().unwrap();
    assert!(
        !hashes.is_empty()
            && hashes
                .iter()
                .all(|it| srp::interleave(&bytes(&it["input"])) == bytes(&it["output"]))
    );
    for (case, version) in [(&file["srp3"][0], Version::Three), (&file["srp6a"][0], Version::SixA)]
    {
        let text = |field: &str| case[field].as_str().unwrap();
        let faster = Design::faster_systolic(1024, 16, 4, 2).unwrap();
        designs(1024).into_par_iter().chain([faster]).for_each(|design| {
            let exchange = srp::run(&Setup {
                design,
                mode: Mode::Step,
                version,
                group: Group::standard(text("group")).unwrap(),
                user: text("I").to_owned(),
                passwords: [(); 2].map(|()| text("P").into()),
                salt: bytes(&case["s"]),
                secrets: ["a", "b"].map(|it| number(case, it)),
                forged: [None, None],
            });
            let srp::Exchange {
                verifier,
                publics: [a, b],
                scrambler,
                premasters: [client, host],
                keys,
                proofs,
                ..
            } = exchange.unwrap();
            assert_eq!(
                [verifier, a, b, scrambler, client, host],
                ["v", "A", "B", "u", "S", "S"].map(|it| number(case, it))
            );
            if version == Version::Three {
                let [key, proof, answer] =
                    ["K", "M", "H_AMK"].map(|it| bytes(&case["computed"][it]));
                assert_eq!((keys, proofs), ([key.clone(), key], (proof, Some(answer))));
            }
        });
    }
}

#[test]
#[ignore = "needs CRYPTOSIM_KNOWN_ANSWERS"]
fn signatures() {
    cases("signatures.jsonl").par_iter().for_each(|case| {
        let op: Op = serde_json::from_value(case["op"].clone()).unwrap();
        let mut request = Request::new(op);
        if let Some(curve) = case["curve"].as_str() {
            request = request.with_curve(&Curve::named(curve).unwrap());
        }
        if let Ok(hash) = serde_json::from_value::<Hash>(case["hash"].clone()) {
            request = request.with_hash(hash);
        }
        let (operation, text) =
            (cryptosim_ops::describe(op), |field: Field| case[field.to_string()].as_str());
        let string =
            |field| match cryptosim_ops::Value::from_hex(operation.kind(field), text(field)?)? {
                cryptosim_ops::Value::Bytes(bytes) => Some((field, bytes)),
                _ => None,
            };
        let strings = Vec::from_iter(operation.operands().filter_map(string));
        let numbers = operation.inputs().filter(|&it| text(it).is_some() && string(it).is_none());
        let numbers = numbers.map(|it| (it, number(case, &it.to_string())));
        let vector = request
            .oracle()
            .unwrap()
            .evaluate_with_bytes(numbers, strings.iter().map(|it| (it.0, &it.1[..])))
            .unwrap();
        for field in operation.answers() {
            let name = field.to_string();
            let due = case[&name].as_bool().map_or_else(|| number(case, &name), BigUint::from);
            assert_eq!(vector[field], due, "{name} of {}", case["source"]);
        }
    });
}

#[test]
#[ignore = "needs CRYPTOSIM_KNOWN_ANSWERS"]
fn the_signature_engine_gives_them_too() {
    let job = |case: &Value| {
        let purpose = match case["op"].as_str()? {
            "ecdsa-sign" => Purpose::Sign,
            "ecdsa-verify" => Purpose::Verify,
            "ed25519-sign" => {
                let [key, message, signature] =
                    ["public_key", "message", "signature"].map(|it| bytes(&case[it]));
                let inputs = Scheme::ed25519_inputs(&key, &message, &signature);
                return Some((Scheme::Ed25519Verify, inputs.into(), vec![1u32.into()]));
            }
            _ => return None,
        };
        let (curve, digest_bytes) =
            (Curve::named(case["curve"].as_str()?), bytes(&case["digest"]).len());
        let scheme = Scheme::new(purpose, curve, Some(digest_bytes)).unwrap();
        let inputs = Vec::from_iter(scheme.inputs().iter().map(|it| number(case, it.0)));
        let due =
            |name: &&str| case[name].as_bool().map_or_else(|| number(case, name), BigUint::from);
        let outputs = Vec::from_iter(scheme.outputs().iter().map(due));
        Some((scheme, inputs, outputs))
    };
    let agreement = |case: &Value| {
        let curve = Curve::named(case["curve"].as_str()?)?;
        let [k, x, y, rx] = ["k", "x", "y", "rx"].map(|name| number(case, name));
        (k < *curve.order()).then(|| (Scheme::Ecdh(curve), vec![k, x, y], vec![1u32.into(), rx]))
    };
    let (signatures, multiples) = (cases("signatures.jsonl"), cases("scalar-mult.jsonl"));
    let jobs = Vec::from_iter(
        signatures.iter().filter_map(job).chain(multiples.iter().filter_map(agreement)),
    );
    assert!(jobs.len() > 160);
    jobs.into_par_iter().for_each(|(scheme, inputs, due)| {
        let loaded =
            Choice::usual(Arch::Pka).build_pka(scheme, None).unwrap().load(inputs).unwrap();
        let answer = loaded.design.answer(&loaded.output(Mode::Step).unwrap().raw);
        assert_eq!(
            Vec::from_iter(answer.0.into_iter().map(|it| it.1)),
            due,
            "{:x?}",
            loaded.inputs()
        );
    });
}
