//! The commands that run one failure again, and that find its first wrong cycle.

use std::path::Path;

use cryptosim_ops::{Field, Op, Value, describe};
use cryptosim_trial::{Smallest, Trial};
use cryptosim_vectors::{Parameters, Vector};
use num_bigint::BigUint;

use super::Request;
use super::sweep::Point;
use crate::Privacy;

/// The parameters whose values may be a secret, unless they name a file.
const PRIVATE: [&str; 2] = ["exponent", "case"];

/// A longer ordeal is not spelt out.
const MOST_CASES: usize = 16;

pub(super) struct Repeat<'a> {
    pub(super) request: &'a Request,
    pub(super) parameters: &'a Parameters,
    pub(super) trial: &'a Trial<'a>,
    pub(super) smallest: &'a Smallest,
    pub(super) privacy: Privacy,
}

impl Repeat<'_> {
    /// The states that the failure needs, unless the usual ones show it.
    pub(super) fn power_up(&self) -> Option<String> {
        let states = &self.smallest.power_ups;
        (*states != self.trial.power_ups(0))
            .then(|| Vec::from_iter(states.iter().map(ToString::to_string)).join(","))
    }

    pub(super) fn command(&self, point: &Point) -> String {
        let Self { request, parameters, trial, smallest, privacy } = *self;
        let mut words = request.command.clone();
        let mut add =
            |parameter: &str, value: String| words.extend([(request.spell)(parameter), value]);
        point.iter().for_each(|(name, value)| add("param", format!("{name}={value}")));
        if let Some(states) = self.power_up() {
            add("power_up", states);
        }
        let (mut run, mut manners) = (smallest.run(), &smallest.manners[..]);
        let is_ordeal = !manners.is_empty();
        let is_uniform = run.len() > 2
            && (is_ordeal || smallest.after.is_empty())
            && run.iter().all(|it| it.values == run[0].values)
            && manners.iter().all(|it| *it == manners[0]);
        let can_be_given =
            |it: &[Vector]| !privacy.hides() && it.iter().all(|it| trial.can_be_given(it));
        let alike = [manners.first().cloned().unwrap_or_default()];
        if is_uniform && can_be_given(&run[..1]) {
            add("rounds", run.len().to_string());
            (run, manners) = (run[..1].to_vec(), &alike);
        }
        if (!is_ordeal || run.len() <= MOST_CASES) && can_be_given(&run) {
            for (place, vector) in run.iter().enumerate() {
                add("case", case(trial, vector));
                if let Some(manner) = manners.get(place) {
                    add("manner", manner.to_string());
                }
            }
            // The seed settles what the inputs hold between jobs.
            if is_ordeal && request.set.seed.is_some() {
                add("seed", parameters.seed.to_string());
            }
            // To that command, a long exponent or scalar is the user's own, and would be hidden.
            let has_long = |vector: &Vector| describe(parameters.op).holds_secret(&vector.values);
            if !parameters.holds_secret() && !request.show_private && run.iter().any(has_long) {
                words.push((request.spell)("show_private"));
            }
            return for_a_shell(&words);
        }
        // A drawn key is no operand and a secret is not printed, so the vectors are named by their place.
        let index = |vector: &Vector| u64::try_from(&vector.values[&Field::Index]).unwrap_or(0);
        let (mut first, mut last) = (index(&run[0]), index(&run[run.len() - 1]));
        // An ordeal is made from the whole set.
        if is_ordeal {
            (first, last) = (parameters.start, parameters.start + parameters.count - 1);
            request.running.manners.iter().for_each(|it| add("manner", it.to_string()));
            if let Some(rounds) = request.running.rounds {
                add("rounds", rounds.to_string());
            }
        }
        request.set.generator.iter().for_each(|it| add("generator", it.to_string()));
        request.own.operands.iter().for_each(|path| add("operands", path.display().to_string()));
        request
            .own
            .operands_radix
            .iter()
            .for_each(|it| add("operands_radix", format!("{it:?}").to_lowercase()));
        request.own.cases.iter().for_each(|case| add("case", case.clone()));
        parameters.include.iter().for_each(|tag| add("include", tag.clone()));
        add("seed", parameters.seed.to_string());
        add("start", first.to_string());
        add("count", (last + 1 - first).to_string());
        let flags = PRIVATE.map(request.spell);
        for place in 1..words.len() {
            if privacy.hides()
                && flags.contains(&words[place - 1])
                && !words[place].starts_with('@')
            {
                "...".clone_into(&mut words[place]);
            }
        }
        for_a_shell(&words)
    }

    /// If the core is one of our designs, and the `wave` holds one exponentiation that may be shown.
    pub(super) fn comparison(&self, wave: &Path) -> Option<String> {
        let Self { request, parameters, smallest, privacy, .. } = *self;
        let (design, run) = (parameters.design.filter(|_| !privacy.hides())?, smallest.run());
        let vector = run.first().filter(|_| {
            run.len() == 1 && smallest.manners.is_empty() && parameters.op == Op::Modexp
        })?;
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
        if describe(parameters.op).holds_secret(&vector.values) {
            words.push((request.spell)("show_private"));
        }
        Some(for_a_shell(&words))
    }
}

fn spelled(value: &BigUint) -> String {
    match value.bits() {
        ..=10 => value.to_string(),
        _ => format!("{value:#x}"),
    }
}

/// Quoted for a POSIX one.
pub(crate) fn for_a_shell(words: &[String]) -> String {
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

/// The operands that a user gives for `vector`, each with its value as a flag or a file takes it.
pub(crate) fn open_operands(trial: &Trial<'_>, vector: &Vector) -> Vec<(Field, String)> {
    let operands = trial.operands(vector);
    let open = operands.typed().filter(|(field, _)| !trial.parameters().pinned.contains_key(field));
    let text = |value| match value {
        Value::Number(number) => spelled(&number),
        Value::Bytes(_) | Value::Flag(_) => value.to_string(),
    };
    open.map(|(field, value)| (field, text(value))).collect()
}

fn case(trial: &Trial<'_>, vector: &Vector) -> String {
    Vec::from_iter(
        open_operands(trial, vector).iter().map(|(field, value)| format!("{field}={value}")),
    )
    .join(",")
}
