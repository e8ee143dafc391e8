//! The command that runs one failure again.

use cryptosim_hdl::trial::{Smallest, Trial};
use cryptosim_vectors::{Field, Parameters, Vector};

use super::Request;
use super::sweep::Point;

/// It is quoted for a POSIX shell.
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
    let spelled = open.map(|(field, value)| match value.bits() {
        ..=10 => format!("{field}={value}"),
        _ => format!("{field}={value:#x}"),
    });
    spelled.collect::<Vec<_>>().join(",")
}
