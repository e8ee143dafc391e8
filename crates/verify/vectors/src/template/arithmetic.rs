//! Jinja's operators, tests and conversions, for whole numbers of any size.
//!
//! A floating-point number is exact only below 2^53, so nothing larger becomes or meets one.

use minijinja::value::{Kwargs, Rest};
use minijinja::{Environment, Error, ErrorKind, State, Value, context, filters, tests};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::numbers::{EXACT_BITS, WIDEST, invalid, is_rounded, value, whole};

/// Takes the place of each built-in that would give a wrong answer for a large number.
pub(super) fn add_to(environment: &mut Environment<'_>) {
    environment.add_filter("arithmetic", arithmetic);
    environment.add_filter("int", int);
    environment.add_filter("float", float);
    environment.add_filter("sum", sum);
    environment.add_filter("chain", |state: &mut State, parts: Rest<Value>| {
        afford_joining(state, parts.iter())?;
        Value::from_function(filters::chain).call(state, &parts)
    });
    environment.add_filter("abs", |it: Value| match whole(&it) {
        Some(number) => signed(number.abs()),
        None => filters::abs(it),
    });
    environment.add_test("odd", |it: Value| whole(&it).map_or(tests::is_odd(it), |n| n.is_odd()));
    environment
        .add_test("even", |it: Value| whole(&it).map_or(tests::is_even(it), |n| n.is_even()));
    environment.add_test("divisibleby", |state: &State, it: &Value, divisor: &Value| {
        let is_numeric = is_number(it) && is_number(divisor);
        Ok::<_, Error>(is_numeric && !arithmetic(state, it, "%", divisor)?.is_true())
    });
    environment.add_test("number", is_number);
    for name in ["integer", "int"] {
        environment.add_test(name, |it: &Value| whole(it).is_some());
    }
    environment.add_test("sameas", |it: &Value, other: &Value| {
        whole(it).zip(whole(other)).map_or(tests::is_sameas(it, other), |(a, b)| a == b)
    });
}

fn is_number(value: &Value) -> bool {
    tests::is_number(value) || whole(value).is_some()
}

/// `left sign right`, rounding as Python does.
fn arithmetic(state: &State, left: &Value, sign: &str, right: &Value) -> Result<Value, Error> {
    let operand =
        |it: &Value| whole(it).or(tests::is_boolean(it).then(|| u8::from(it.is_true()).into()));
    let Some((a, b)) = operand(left).zip(operand(right)) else {
        return built_in(state, left, sign, right);
    };
    let result = match sign {
        "+" => &a + &b,
        "-" => &a - &b,
        "*" => &a * &b,
        "/" | "//" | "%" if b.is_zero() => return Err(invalid("it divides by zero".to_owned())),
        "//" => a.div_floor(&b),
        "%" => a.mod_floor(&b),
        "**" if !b.is_negative() => {
            let fits = |&power: &u32| a.bits().saturating_sub(1) * u64::from(power) < WIDEST as u64;
            a.pow(b.to_u32().filter(fits).ok_or_else(too_long)?)
        }
        _ => return built_in(state, left, sign, right),
    };
    // A step pays for about 64 products of words.
    state.consume_fuel((a.bits().max(result.bits()) / 512).pow(2))?;
    signed(result)
}

/// For fractions, texts and lists.
fn built_in(state: &State, left: &Value, sign: &str, right: &Value) -> Result<Value, Error> {
    if is_number(left) && is_number(right) {
        fit_floats(left).and(fit_floats(right))?;
    }
    afford_joining(state, [left, right])?;
    let expression = state.env().compile_expression_owned(format!("left {sign} right"))?;
    // Without its own line, the fault gets that of the template.
    let result = expression
        .eval(context! { left, right })
        .map_err(|fault| Error::new(fault.kind(), fault.detail().unwrap_or_default().to_owned()))?;
    unrounded(result)
}

/// Joined lists are lazy at first, so one could double past any memory before it costs a step.
fn afford_joining<'a>(
    state: &State,
    parts: impl IntoIterator<Item = &'a Value>,
) -> Result<(), Error> {
    let lengths = parts.into_iter().filter_map(|part| part.as_object()?.enumerator_len());
    let length = lengths.fold(0, usize::saturating_add) as u64;
    match state.fuel_levels() {
        Some((_, steps)) if length > steps => Err(ErrorKind::OutOfFuel.into()),
        _ => Ok(()),
    }
}

/// A text of digits may be of any length.
fn int(
    state: &State,
    given: &Value,
    default: Option<Value>,
    base: Option<u32>,
    options: Kwargs,
) -> Result<Value, Error> {
    let radix = base.or(options.peek("base")?).unwrap_or(10);
    if let Some(number) = whole(given).or_else(|| digits(given.as_str()?, radix)) {
        return signed(number);
    }
    // The built-in reads any other text as a floating-point number.
    if let Some(fraction) = given.as_str().and_then(|it| it.parse::<f64>().ok()) {
        unrounded(fraction.into())?;
    }
    filters::int(state, given, default, base, options)
}

fn digits(text: &str, radix: u32) -> Option<BigInt> {
    let text = text.to_ascii_lowercase();
    let size = text.strip_prefix('-').unwrap_or(&text);
    let prefixes = [(2, "0b"), (8, "0o"), (16, "0x")];
    let prefix = prefixes.iter().find(|it| it.0 == radix).map_or("", |it| it.1);
    let size = size.strip_prefix(prefix).unwrap_or(size);
    let is_plain = (2..=36).contains(&radix) && size.chars().all(|it| it.is_digit(radix));
    let size = is_plain.then(|| BigInt::parse_bytes(size.as_bytes(), radix))??;
    Some(if text.starts_with('-') { -size } else { size })
}

fn float(
    state: &State,
    given: &Value,
    default: Option<Value>,
    options: Kwargs,
) -> Result<Value, Error> {
    fit_floats(given)?;
    unrounded(filters::float(state, given, default, options)?)
}

/// The built-in fails beyond 2^128, and rounds if there is a fraction among the items.
fn sum(
    state: &State,
    items: Value,
    attribute: Option<&str>,
    start: Option<Value>,
    options: Kwargs,
) -> Result<Value, Error> {
    unrounded(filters::sum(state, items, attribute, start, options)?)
}

/// A number beyond Jinja's own sorts above them all, so none may be negative.
fn signed(number: BigInt) -> Result<Value, Error> {
    if number.bits() > WIDEST as u64 {
        return Err(too_long());
    }
    let small = number.to_i128().map(Value::from);
    small.or_else(|| number.to_biguint().map(value)).ok_or_else(|| {
        invalid("a number is below -2^127; add first, as in (a + modulus - b) % modulus".to_owned())
    })
}

fn too_long() -> Error {
    invalid(format!("a number has more than {WIDEST} bits"))
}

fn fit_floats(value: &Value) -> Result<(), Error> {
    if whole(value).is_some_and(|it| it.bits() > EXACT_BITS) { Err(inexact()) } else { Ok(()) }
}

fn unrounded(value: Value) -> Result<Value, Error> {
    if is_rounded(&value) { Err(inexact()) } else { Ok(value) }
}

fn inexact() -> Error {
    invalid(format!(
        "a floating-point number would round a value of 2^{EXACT_BITS} or more; use whole numbers, and // in place of /"
    ))
}
