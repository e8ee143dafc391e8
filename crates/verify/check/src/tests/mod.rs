//! Results files against sets on disk.

mod forms;
mod refusals;
mod verdicts;

use std::fs::{self, File};
use std::io::Write;

use cryptosim_ops::WordOrder;
use cryptosim_reference::curve::Curve;
use cryptosim_text::spelling::Radix;
use cryptosim_text::{flag, respell};
use cryptosim_vectors::manifest::Manifest;
use cryptosim_vectors::{Extent, Generator, Parameters, Set, StoredCurve, Writer};
use num_bigint::BigUint;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Comparison, Options, Verdict};

/// A set of the oldest generator that has its operation, as generator 1 takes no search.
struct Written {
    folder: TempDir,
    manifest: Manifest,
    vectors: Vec<Value>,
}

impl Written {
    /// `own` has the parameters that are not as usual.
    fn new(op: &str, bits: usize, count: u64, own: Value) -> Self {
        let mut parameters = json!({
            "op": op, "bits": bits, "r_bits": bits, "word_bits": 32, "seed": 1, "start": 0,
            "count": count, "include": [], "exclude": []
        });
        parameters.as_object_mut().unwrap().extend(own.as_object().unwrap().clone());
        let parameters: Parameters = serde_json::from_value(parameters).unwrap();
        let generator =
            if Generator::V1.takes(parameters.op) { Generator::V1 } else { Generator::NEWEST };
        let set = Set::new(generator, parameters, Extent::Count, &mut |_| {}).unwrap();
        let folder = TempDir::new().unwrap();
        let manifest = Writer::new(set, Vec::new()).unwrap().write(folder.path(), |_| {}).unwrap();
        let lines = fs::read_to_string(folder.path().join("vectors.jsonl")).unwrap();
        let vectors = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        Self { folder, manifest, vectors }
    }

    fn four() -> Self {
        Self::new("montmul", 32, 4, json!({}))
    }

    fn points() -> Self {
        let curve = Curve::named("P-192").unwrap();
        let modulus = format!("{:x}", curve.parameters()[0]);
        Self::new(
            "point-add",
            192,
            60,
            json!({"modulus": modulus, "curve": StoredCurve::from(&curve)}),
        )
    }

    /// With the raw results and the cycles of the word-serial processor.
    fn on_design(op: &str, bits: usize, count: u64) -> Self {
        let design = json!({"arch": "serial", "variant": "saggese", "s": 32});
        Self::new(op, bits, count, json!({"design": design, "r_bits": bits + 2}))
    }

    /// The comparison or the refusal, with the options that `flags` name as the program's do.
    fn compare(&self, results: impl AsRef<[u8]>, flags: &str) -> Result<Comparison, String> {
        let mut options = Options::default();
        for (name, value) in flags.split("--").skip(1).map(|it| it.split_once([' ', '=']).unwrap())
        {
            match (name, value.trim()) {
                ("name", name) => options.reading.name = Some(name.to_owned()),
                ("expect", field) => options.expect = Some(field.parse().unwrap()),
                ("split", bits) => options.reading.split_bits = Some(bits.parse().unwrap()),
                ("radix", "dec") => options.reading.radix = Some(Radix::Dec),
                ("word-order", "msw-first") => {
                    options.reading.word_order = Some(WordOrder::MswFirst)
                }
                _ => panic!("{flags}"),
            }
        }
        Comparison::new(self.folder.path(), &self.manifest, &file(results), &options)
            .map_err(|cause| respell(&cause.to_string(), flag))
    }

    fn is_pass(&self, results: &str, flags: &str) -> bool {
        self.compare(results, flags).is_ok_and(|it| it.verdict.passed)
    }

    #[track_caller]
    fn passes(&self, results: impl AsRef<[u8]>, flags: &str) -> Verdict {
        let text = String::from_utf8_lossy(results.as_ref());
        let verdict =
            self.compare(&results, flags).unwrap_or_else(|it| panic!("{it}\n{text}")).verdict;
        assert!(verdict.passed, "{verdict:?}\n{text}");
        verdict
    }

    /// The JSON of a comparison that does not pass.
    #[track_caller]
    fn fails(&self, results: &str, flags: &str) -> Value {
        let comparison =
            self.compare(results, flags).unwrap_or_else(|it| panic!("{it}\n{results}"));
        assert!(!comparison.verdict.passed, "{results}");
        serde_json::to_value(comparison).unwrap()
    }

    #[track_caller]
    fn refuses(&self, results: &str, message: &str) {
        let refusal = self.compare(results, "").err();
        assert!(refusal.as_ref().is_some_and(|it| it.contains(message)), "{refusal:?}\n{results}");
    }
}

/// A JSON field as a number: a count, or a string of hexadecimal digits.
fn number(field: &Value) -> BigUint {
    let hex = || BigUint::parse_bytes(field.as_str().unwrap().as_bytes(), 16).unwrap();
    field.as_u64().map_or_else(hex, BigUint::from)
}

fn file(contents: impl AsRef<[u8]>) -> File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(contents.as_ref()).unwrap();
    file
}
