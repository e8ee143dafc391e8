//! Layouts that the user writes in Jinja.
//!
//! ```text
//! vectors.jsonl ─► `vectors`, a line at a time ─► template ─► its file
//! ```
//!
//! A template reads the JSON Lines back, so it can pass over them several times without holding
//! them and without their being worked out again.

mod arithmetic;
mod numbers;
mod source;
mod vectors;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use cryptosim_ops::Field;
use cryptosim_text::{FileError, require};
use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, ErrorKind, UndefinedBehavior, Value, context};
use serde::{Deserialize, Serialize};

use crate::{Error, Parameters, Set};

/// The steps that any template may take, and more for each vector and each bit of K. That is enough
/// to visit every field bit by bit, and stops a loop over all pairs of a large set.
const STEPS: u64 = 1_000_000;
const STEPS_PER_VECTOR: u64 = 10_000;
const STEPS_PER_BIT: u64 = 100;

/// The bytes that it may write, likewise.
const BYTES: u64 = 16 << 20;
const BYTES_PER_VECTOR: u64 = 64 << 10;
const BYTES_PER_BIT: u64 = 256;

/// What the engine calls the template.
const NAME: &str = "<string>";

/// A template in full, so that a manifest needs no other file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Template {
    /// The name of the file that it makes.
    pub name: String,
    /// Its Jinja source.
    pub text: String,
}

impl Template {
    /// Refuses a name that is not that of a file in the set's folder, and a fault of syntax.
    pub fn check(&self) -> Result<(), Error> {
        let name = &self.name;
        let is_odd = |c: char| c.is_control() || "/\\:".contains(c);
        require!(
            !name.is_empty() && !name.starts_with('.') && !name.contains(is_odd),
            Unusable,
            "template",
            "a template cannot make a file named {name:?}; name it as in bench.txt.j2"
        );
        environment(&self.text).map(drop).map_err(|cause| self.fault(&cause))
    }

    /// Whether it names a Montgomery constant, which a vector with an even modulus lacks.
    pub fn needs_odd_modulus(&self) -> bool {
        let mut words = self.text.split(|it: char| !it.is_alphanumeric() && it != '_');
        words.any(|word| word.parse().is_ok_and(Field::needs_odd_modulus))
    }

    /// Writes the file of `set`, whose JSON Lines are at `jsonl`.
    pub(crate) fn render(&self, set: &Set, jsonl: &Path, out: impl Write) -> Result<(), Error> {
        let &Parameters { op, bits, word_bits, r_bits, seed, start, count, .. } = set.parameters();
        let fields = set.sequence.samples().flat_map(|vector| vector.values.keys().copied());
        let fields: BTreeSet<_> = fields.collect();
        let widths = fields.into_iter().map(|field| (field.to_string(), set.field_bits(field)));
        let context = context! {
            op => op.to_string(),
            curve => set.parameters().curve.as_ref().map(|curve| curve.name.clone()),
            widths => Value::from_pairs(widths),
            vectors => vectors::stored(jsonl, count),
            bits, word_bits, r_bits, seed, start, count,
        };
        let allowance = |fixed: u64, per_vector: u64, per_bit: u64| {
            count.saturating_mul(per_vector + per_bit * bits as u64).saturating_add(fixed)
        };
        let limit = allowance(BYTES, BYTES_PER_VECTOR, BYTES_PER_BIT);
        let mut out = Limited { out, written: 0, limit };
        let rendered = environment(&self.text).and_then(|mut environment| {
            environment.set_fuel(Some(allowance(STEPS, STEPS_PER_VECTOR, STEPS_PER_BIT)));
            environment.get_template(NAME)?.render_captured_to(context, &mut out).map(drop)
        });
        let too_much = format!("it writes more than the {} MiB that this set allows", limit >> 20);
        rendered.map_err(|cause| match out.written > limit {
            true => self.refusal(&cause, too_much),
            false => self.fault(&cause),
        })
    }

    fn fault(&self, cause: &minijinja::Error) -> Error {
        let causes = std::iter::successors(Some(cause as &dyn std::error::Error), |it| it.source());
        // A full disk is no fault of the template.
        if let Some(io) = causes.filter_map(|it| it.downcast_ref::<io::Error>()).last() {
            return io::Error::new(io.kind(), io.to_string()).into();
        }
        let message = match (cause.kind(), cause.detail()) {
            (ErrorKind::OutOfFuel, _) => {
                "it takes too many steps for this many vectors; look for a loop that runs away"
                    .into()
            }
            (ErrorKind::InvalidOperation, Some(detail)) => detail.to_owned(),
            (kind, Some(detail)) => format!("{kind}: {detail}"),
            (kind, None) => kind.to_string(),
        };
        self.refusal(cause, message)
    }

    fn refusal(&self, cause: &minijinja::Error, message: String) -> Error {
        Error::Template { name: self.name.clone(), cause: FileError::new(cause.line(), message) }
    }
}

/// It fails a write that would pass the limit. One step can write any amount.
struct Limited<W> {
    out: W,
    written: u64,
    limit: u64,
}

impl<W: Write> Write for Limited<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.written += bytes.len() as u64;
        if self.written > self.limit {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.out.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// With `text` as its one template. Stored templates depend on these settings, so none may change.
fn environment<'a>(text: &str) -> Result<Environment<'a>, minijinja::Error> {
    let mut environment = Environment::new();
    let mut syntax = SyntaxConfig::builder();
    syntax.trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true);
    let syntax = syntax.build()?;
    let text = source::rewritten(text, &syntax)?;
    environment.set_syntax(syntax);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    // Only then does an error name the value that is undefined.
    environment.set_debug(true);
    environment.add_filter("hex", numbers::hex);
    environment.add_filter("bin", numbers::bin);
    environment.add_filter("dec", numbers::dec);
    environment.add_filter("pad", numbers::pad);
    environment.add_filter("words", numbers::words);
    environment.add_function("fail", |message: String| Err::<Value, _>(numbers::invalid(message)));
    arithmetic::add_to(&mut environment);
    environment.add_template_owned(NAME, text)?;
    Ok(environment)
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;

    use super::*;

    /// With n = 2^`bits` + 1.
    fn render(text: &str, bits: usize) -> Result<String, minijinja::Error> {
        let n = numbers::value((BigUint::from(1u32) << bits) + 1u32);
        environment(text)?.get_template(NAME)?.render(context! { n, bits })
    }

    #[test]
    fn numbers_are_right_at_any_size() {
        for bits in [8, 53, 63, 64, 126, 127, 128, 129, 256, 4096] {
            let n = (BigUint::from(1u32) << bits) + 1u32;
            for truth in [
                "n is odd and n is not even and (n + 1) is even",
                "n is number and n is integer and n is int and n is not float",
                "n is divisibleby(1) and n is not divisibleby(2) and (n * 3) is divisibleby(n)",
                "0 is divisibleby(n) and 3 is not divisibleby(n) and n is sameas(n + 0)",
                &format!("n == {n} and n == {n:#x} and n == {n:#b} and n != {n:#o} - 1"),
                &format!("n in [1,{n}] and {{{n}: 1}}[n] == 1 and n - 1 < n <= {n} < n + 1"),
                "n == 2 ** bits + 1 and n % 2 == 1 and n // 2 * 2 + 1 == n and n*n//n == n",
                "n - n == 0 and n - (n + 1) == -1 and -1 % n == n - 1 and -1 // n == -1",
                "n | int == n and n | int(0) == n and n | abs == n and n > 0.5 and n + true > n",
                "n | dec | int == n and n | hex | int(base=16) == n and n | bin | int(0, 2) == n",
                "[n + 1, 0, n] | sort == [0, n, n + 1] and [n, 2 ** 127, 0] | min == 0",
                "[n, n + 0] | unique | list == [n] and [n, 2] | select('odd') | list == [n]",
                "'%s' | format(n) == n | dec and n ~ '' == n | string",
            ] {
                let text = format!("{{{{ 1 if {truth} else 0 }}}}");
                assert_eq!(render(&text, bits).unwrap(), "1", "{bits}: {truth}");
            }
        }
    }

    #[test]
    fn what_would_be_rounded_is_an_error_on_its_line() {
        for bits in [53, 127, 256] {
            for rounded in [
                "n / 2",
                "1 / n",
                "n * 1.0",
                "n % 2.0",
                "n is divisibleby(2.0)",
                "n > 1e80",
                "n | float(0)",
                "n | dec | float",
                "(n ~ '.0') | int",
                "[n, 0.5] | sum",
                "0 - n * 2 ** 128",
                "n ** n",
                "n % 0",
            ] {
                let fault = render(&format!("\n{{{{ {rounded} }}}}"), bits).unwrap_err();
                assert_eq!(fault.line(), Some(2), "{bits}: {rounded}");
            }
        }
    }

    #[test]
    fn other_operands_and_the_text_around_them_are_as_in_jinja() {
        for (text, expected) in [
            ("1 + 2 {{ 'a+' + 'b' * 2 }} {# 1 / 0 #}", "1 + 2 a+bb "),
            ("{{ [1] + [2] }} {{ (1,) + (2,) }} {{ () + () }}", "[1, 2] (1, 2) ()"),
            ("{{ bits / 16 }} {{ 2 ** -1 }} {{ -7 // 2 }} {{ 7 - -1 - 2 }}", "0.5 0.5 -4 6"),
            ("µ {{- ((1 + 2)) * (3\n+ 4) -}} {{ 2 * 3 ~ 4 }}", "µ2164"),
            ("{{ n | hex | length + [1, 2][1:][0] * range(3) | last }}", "7"),
            ("{{ (1 if n else 2) + (n > 1) + (n is odd) + (not n) + {'a': 1}.a }}", "4"),
            (&format!("{{{{ {} }}}}", ["1"; 100].join(" + ")), "100"),
            ("{{ -2 ** 2 }} {{ 2 * -(1 + 2) }} {{ 1 if not 1 - 1 else 0 }}", "4 -6 1"),
            ("{% for i in [1] + [2] if i % 2 %}{{ i in [0] + [1] and 7 }}{% endfor %}", "7"),
            ("{{ [1] | chain([2], [3]) | join }}", "123"),
            ("{% macro m(x=1+1) %}{{ x*x }}{% endmacro %}{{ m() + m(x=1+2) }}", "49"),
        ] {
            assert_eq!(render(text, 8).unwrap(), expected);
        }
    }
}
