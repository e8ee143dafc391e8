//! Operands from NIST's files: the `.rsp` of its older programme, and the JSON of ACVP.
//!
//! One file has sections for many curves and hashes, and only those that the flags ask for are read.

use std::collections::BTreeMap;

use cryptosim_ops::scheme::{
    DIGEST, Hash, MESSAGE, NONCE, PUBLIC_KEY, Padding, R, S, SEED, SIGNATURE,
};
use cryptosim_ops::{Field, Kind, Op, Value, describe};
use cryptosim_reference::curve::Curve;
use cryptosim_text::FileError;
use cryptosim_text::spelling::Radix;
use cryptosim_text::table::is_comment;
use serde_json::Value as Json;

use super::wanted::{Collected, Wanted};

/// NIST's names of our fields in lower case, beside our own. Those of Ed25519 and of ECDSA never meet.
const NAMES: [(Field, &str); 12] = [
    (Field::Modulus, "n"),
    (Field::Exponent, "e"),
    (Field::Scalar, "d diut privateiut"),
    (Field::X, "qx qcavsx publicserverx"),
    (Field::Y, "qy qcavsy publicservery"),
    (NONCE, "k"),
    (R, "r"),
    (S, "s"),
    (SEED, "d"),
    (PUBLIC_KEY, "q"),
    (MESSAGE, "msg"),
    (SIGNATURE, "s"),
];

/// Marks of a section whose messages are treated in a way that we do not know.
const FOREIGN: [(&str, &str); 3] =
    [("prehash", "true"), ("conformance", "SP800-106"), ("maskfunction", "shake")];

/// One case with all that its section says, by names in lower case.
#[derive(Clone, Default)]
pub(super) struct Record {
    line: usize,
    values: BTreeMap<String, String>,
}

/// Those of `text`, if it is one of NIST's kinds of file.
pub(super) fn records(text: &str) -> Option<Vec<Record>> {
    if text.contains("\"testGroups\"") {
        return of_acvp(text);
    }
    let mut lines =
        text.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with(['#', '[']));
    let is_name =
        |it: &str| it.trim_end().chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    let is_pair =
        |line: &str| line.split_once(" =").is_some_and(|it| is_name(it.0) && !it.1.contains('='));
    (lines.next().is_some_and(is_pair) && lines.all(|it| it.contains('='))).then(|| of_rsp(text))
}

/// An empty line ends a record. A key may stand before the records that use it.
fn of_rsp(text: &str) -> Vec<Record> {
    let (mut all, mut section, mut own) = (Vec::new(), Record::default(), Record::default());
    for (number, line) in (1..).zip(text.lines().map(str::trim).chain([""])) {
        if let Some(comment) = line.strip_prefix('#') {
            let marks = [
                ("Component", "componenttest", "true"),
                ("PSS", "sigtype", "pss"),
                ("1.5", "sigtype", "pkcs1v1.5"),
                ("9.31", "sigtype", "ansx9.31"),
            ];
            let is_title = comment.contains("\"Sig");
            marks
                .iter()
                .filter(|it| is_title && comment.contains(it.0))
                .for_each(|it| section.put(it.1, it.2));
        } else if let Some(head) = line.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
            for part in head.split(',').map(str::trim).filter(|it| !it.contains('=')) {
                section.put(if part.starts_with("SHA") { "hashalg" } else { "curve" }, part);
            }
        } else if let Some((name, value)) = line.split_once('=') {
            own.line = if own.values.is_empty() { number } else { own.line };
            own.put(if name.trim() == "SHAAlg" { "hashalg" } else { name.trim() }, value.trim());
        } else {
            let is_key = own.values.keys().all(|it| ["n", "p", "q", "e", "d"].contains(&&**it));
            let record = section.with(std::mem::take(&mut own));
            ["n", "e"]
                .into_iter()
                .filter_map(|it| Some((it, record.get(it)?)))
                .for_each(|it| section.put(it.0, it.1));
            if is_key { section = record } else { all.push(record) }
        }
    }
    all
}

/// A file is one object, or that in an array after its version.
fn of_acvp(text: &str) -> Option<Vec<Record>> {
    let whole: Json =
        serde_json::from_str(&String::from_iter(text.lines().filter(|it| !is_comment(it)))).ok()?;
    let sets = whole.as_array().map_or(std::slice::from_ref(&whole), Vec::as_slice);
    let list = |json: &'_ Json, key| json[key].as_array().cloned().unwrap_or_default();
    let mut lines = (1..)
        .zip(text.lines())
        .flat_map(|(number, line)| line.matches("\"tcId\"").map(move |_| number));
    let mut all = Vec::new();
    for group in sets.iter().flat_map(|it| list(it, "testGroups")) {
        let section = Record::of(&group, 0);
        all.extend(
            list(&group, "tests")
                .iter()
                .map(|it| section.with(Record::of(it, lines.next().unwrap_or(1)))),
        );
    }
    Some(all)
}

impl Record {
    fn of(object: &Json, line: usize) -> Self {
        let mut record = Self { line, ..Self::default() };
        for (name, value) in object.as_object().into_iter().flatten().filter(|it| !it.1.is_array())
        {
            record.put(name, &value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        }
        record
    }

    fn put(&mut self, name: &str, value: &str) {
        self.values.insert(name.to_ascii_lowercase(), value.to_owned());
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(String::as_str)
    }

    fn with(&self, own: Self) -> Self {
        Self { line: own.line, values: self.values.clone().into_iter().chain(own.values).collect() }
    }

    fn field(&self, field: Field) -> Option<&str> {
        let others = NAMES.iter().filter(|it| it.0 == field).flat_map(|it| it.1.split(' '));
        [&*field.to_string()].into_iter().chain(others).find_map(|name| self.get(name))
    }

    fn hash(&self) -> Option<Hash> {
        let name = self.get("hashalg")?.replace("SHA2-", "SHA").replace("SHA-", "SHA");
        Hash::ALL.into_iter().find(|it| name == format!("SHA{}", 8 * it.bytes()))
    }

    /// What it has that the flags do not ask for. With no `hash`, any of ours will do.
    fn misfit(&self, wanted: &Wanted, hash: Option<Hash>) -> Option<&str> {
        let is_curve = |name: &str| match &wanted.curve {
            Some(curve) => {
                name == curve.name()
                    || Curve::named(name).is_some_and(|it| it.parameters() == curve.parameters())
            }
            None => name.ends_with("25519"),
        };
        let padding = if wanted.padding == Padding::Pss { "pss" } else { "pkcs1v1.5" };
        let is_hash = self.hash().is_some_and(|own| hash.is_none_or(|it| it == own));
        let foreign =
            FOREIGN.iter().find(|it| self.get(it.0).is_some_and(|own| own.starts_with(it.1)));
        (self.get("curve").filter(|it| !is_curve(it)))
            .or(self.get("sigtype").filter(|it| *it != padding))
            .or(self.get("hashalg").filter(|_| !is_hash && wanted.op != Op::Ecdh))
            .or(foreign.map(|it| it.0))
            .or(self.get("context").filter(|it| !it.is_empty()).map(|_| "a context"))
    }

    /// In a test of a component, the message is the digest.
    fn digest(&self) -> Option<String> {
        // Some files drop a message's first digit if it is 0.
        let message = self.field(MESSAGE).map(|it| "0".repeat(it.len() % 2) + it)?;
        match Value::from_hex(Kind::Bytes, &message) {
            Some(Value::Bytes(bytes)) if self.get("componenttest") != Some("true") => {
                Some(Value::Bytes(self.hash()?.digest(&bytes)).to_string())
            }
            _ => Some(message),
        }
    }
}

pub(super) fn read(records: &[Record], collected: &mut Collected<'_>) -> Result<(), FileError> {
    let wanted = collected.wanted;
    let is_whole = describe(wanted.op).can_refuse() || wanted.op == Op::Ed25519Sign;
    // A core has one hash, so without the flag the file's first is taken.
    let hash =
        wanted.hash.or_else(|| records.iter().find(|it| it.misfit(wanted, None).is_none())?.hash());
    for record in records {
        if let Some(misfit) = record.misfit(wanted, hash) {
            collected.ignore(format!("the cases with {misfit:.40}"));
            continue;
        }
        let text = |field| {
            record
                .field(field)
                .map(str::to_owned)
                .or_else(|| (field == DIGEST).then(|| record.digest())?)
        };
        let texts = Vec::from_iter(wanted.all().filter_map(|field| Some((field, text(field)?))));
        wanted.check(texts.iter().map(|it| it.0), record.line)?;
        // NIST has no files for plain arithmetic, so there bare digits may be decimal.
        let radix = wanted.radix.or(is_whole.then_some(Radix::Hex));
        collected.add(
            record.line,
            &Vec::from_iter(texts.iter().map(|it| (it.0, it.1.as_str(), radix))),
        )?;
    }
    let others = collected.ignored.join(", ");
    let cure = || {
        FileError::new(None, format!("it has only {others}; check ‹curve›, ‹hash› and ‹padding›"))
    };
    (!collected.lines.is_empty() || records.is_empty()).then_some(()).ok_or_else(cure)
}
