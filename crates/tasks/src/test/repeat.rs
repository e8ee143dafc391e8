//! The commands that run one failure again, and that find its first wrong cycle.

use std::path::Path;

use cryptosim_hdl::trial::{Smallest, Trial};
use cryptosim_vectors::{Field, Op, Parameters, Vector};
use num_bigint::BigUint;

use super::Request;
use super::sweep::Point;

pub(super) fn command(
    request: &Request,
    point: &Point,
    parameters: &Parameters,
    trial: &Trial<'_>,
    smallest: &Smallest,
) -> String {
    let mut words = request.command.clone();
    let mut add =
        |parameter: &str, value: String| words.extend([(request.spell)(parameter), value]);
    point.iter().for_each(|(name, value)| add("param", format!("{name}={value}")));
    let run = smallest.run();
    if run.iter().all(|vector| trial.can_be_given(vector)) {
        run.iter().for_each(|vector| add("case", case(trial, parameters, vector)));
    } else {
        // A drawn key is no operand, so the vectors are named by their place in the set.
        let index = |vector: &Vector| u64::try_from(&vector.values[&Field::Index]).unwrap_or(0);
        let (first, last) = (index(&run[0]), index(&run[run.len() - 1]));
        request.set.generator.into_iter().for_each(|it| add("generator", it.to_string()));
        parameters.include.iter().for_each(|tag| add("include", tag.clone()));
        add("seed", parameters.seed.to_string());
        add("start", first.to_string());
        add("count", (last + 1 - first).to_string());
    }
    for_a_shell(&words)
}

/// If the core is one of our designs, and the `wave` holds one exponentiation.
pub(super) fn comparison(
    request: &Request,
    parameters: &Parameters,
    smallest: &Smallest,
    wave: &Path,
) -> Option<String> {
    let (design, run) = (parameters.design?, smallest.run());
    let vector = run.first().filter(|_| run.len() == 1 && parameters.op == Op::Modexp)?;
    let mut words = vec![request.command.first()?.clone(), "diff".to_owned()];
    let mut add =
        |parameter: &str, value: String| words.extend([(request.spell)(parameter), value]);
    add("arch", design.arch().name().to_owned());
    add("bits", parameters.bits.to_string());
    let settings = design.settings().iter().filter(|it| !it.is_default());
    settings.for_each(|it| add(it.parameter.name, it.to_string()));
    for field in [Field::Modulus, Field::Base, Field::Exponent, Field::ExponentBits] {
        add(&field.to_string(), spelled(vector.values.get(&field)?));
    }
    add("against", wave.display().to_string());
    Some(for_a_shell(&words))
}

fn spelled(value: &BigUint) -> String {
    match value.bits() {
        ..=10 => value.to_string(),
        _ => format!("{value:#x}"),
    }
}

/// Quoted for a POSIX one.
fn for_a_shell(words: &[String]) -> String {
    let is_plain = |word: &str| {
        let is_safe = |c: char| c.is_ascii_alphanumeric() || "-_./=,:".contains(c);
        !word.is_empty() && word.chars().all(is_safe)
    };
    let quoter = shlex::Quoter::new().allow_nul(true);
    let quoted = |word: &String| match quoter.quote(word) {
        Ok(quoted) if !is_plain(word) => quoted.into_owned(),
        _ => word.clone(),
    };
    words.iter().map(quoted).collect::<Vec<_>>().join(" ")
}

fn case(trial: &Trial<'_>, parameters: &Parameters, vector: &Vector) -> String {
    let operands = trial.operands(vector).into_iter();
    let open = operands.filter(|(field, _)| !parameters.pinned.contains_key(field));
    Vec::from_iter(open.map(|(field, value)| format!("{field}={}", spelled(&value)))).join(",")
}
