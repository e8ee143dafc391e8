//! Whole sets, written to disk and read back as JSON.

mod answers;
mod classic;
mod corners;
mod recombination;
mod right;
mod sequence;

use std::fs;

use cryptosim_reference::curve::Curve;
use cryptosim_reference::x25519;
use cryptosim_vectors::{Extent, Generator, Hex, Parameters, Set, StoredCurve, Writer};
use num_bigint::BigUint;
use serde_json::{Value, json};

struct Written {
    manifest: Value,
    vectors: Vec<Value>,
    steps: Vec<Value>,
}

impl Written {
    /// The set of `settings` such as `op=modadd bits=8`: a generator, and a manifest's parameters.
    /// Without a count, generator 2 gives all its directed vectors, and generator 1 gives 256.
    fn new(settings: &str) -> Self {
        let mut stored = json!({
            "word_bits": 32, "seed": 1, "start": 0, "count": 256, "include": [], "exclude": [],
        });
        let (mut generator, mut extent) = (Generator::NEWEST, Extent::Directed);
        let mut modulus = None;
        for (key, text) in settings.split_whitespace().map(|it| it.split_once('=').unwrap()) {
            match key {
                "generator" => generator = Generator::numbered(text.parse().unwrap()).unwrap(),
                "modulus" => modulus = BigUint::parse_bytes(&text.as_bytes()[2..], 16),
                "curve" => {
                    let curve = Curve::named(text).unwrap();
                    modulus = Some(curve.p().clone());
                    stored[key] = json!(StoredCurve::from(&curve));
                }
                "include" | "exclude" => stored[key] = json!([text]),
                _ => stored[key] = text.parse::<u64>().map_or(json!(text), Value::from),
            }
            if key == "count" || generator == Generator::V1 {
                extent = Extent::Count;
            }
        }
        let modulus = modulus.or((stored["op"] == "x25519").then(x25519::prime));
        let bits = stored["bits"].as_u64().or(modulus.as_ref().map(BigUint::bits)).unwrap();
        let whole_words = bits.next_multiple_of(stored["word_bits"].as_u64().unwrap());
        stored["r_bits"] = json!(stored["r_bits"].as_u64().unwrap_or(whole_words));
        (stored["bits"], stored["modulus"]) = (json!(bits), json!(modulus.map(Hex)));
        let mut parameters: Parameters = serde_json::from_value(stored).unwrap();
        parameters.curve = parameters.curve.clone().filter(|_| parameters.has_points());

        let folder = tempfile::tempdir().unwrap();
        let set = Set::new(generator, parameters, extent, &mut drop).unwrap();
        let manifest = Writer::new(set, Vec::new()).unwrap().write(folder.path(), drop).unwrap();
        let lines = |name: &str| {
            let text = fs::read_to_string(folder.path().join(name)).unwrap();
            text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
        };
        let steps = manifest.parameters.steps.map_or(Vec::new(), |_| lines("steps.jsonl"));
        Self { manifest: json!(manifest), vectors: lines("vectors.jsonl"), steps }
    }
}

fn vectors(settings: &str) -> Vec<Value> {
    Written::new(settings).vectors
}

/// A JSON number, or hexadecimal digits.
fn number(value: &Value) -> BigUint {
    let digits = || BigUint::parse_bytes(value.as_str()?.as_bytes(), 16);
    value.as_u64().map(BigUint::from).or_else(digits).unwrap_or_else(|| panic!("{value}"))
}

fn two_to(exponent: usize) -> BigUint {
    BigUint::from(1u32) << exponent
}

fn manual(page: &str) -> String {
    fs::read_to_string(format!("{}/../../../docs/{page}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}
