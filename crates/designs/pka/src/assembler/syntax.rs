//! The statements of a program.
//!
//! | Statement | Meaning |
//! | --- | --- |
//! | `t = a*b - 2*c*d + 3*e` | A sum. A product of two numbers is Montgomery's, and the sum is reduced once |
//! | `t = $w*a` | A name with `$` is a lone word, and scales a number as an integer does |
//! | `t = a >> 5` | A shift that keeps the sign |
//! | `t = a << 5` | A shift modulo R, without a sign |
//! | `t = xs[2]`, `xs[+1] = t` | Entry 2 of a table; the entry after the one that `$index` points to |

/// A value, or an entry of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Name<'a> {
    pub(super) value: &'a str,
    pub(super) entry: usize,
    /// Whether the entry counts from the one that the index points to.
    pub(super) is_indexed: bool,
}

/// An integer times up to two names.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Product<'a> {
    pub(super) integer: i64,
    pub(super) names: Vec<Name<'a>>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Expression<'a> {
    Sum(Vec<Product<'a>>),
    Left(Name<'a>, usize),
    Right(Name<'a>, usize),
}

/// The destination and the expression. The programs are our own, so a mistake in one panics.
pub(super) fn parse(statement: &str) -> (Name<'_>, Expression<'_>) {
    let count = |text: &str| text.parse().expect("a shift is by a number");
    match Vec::from_iter(statement.split(' '))[..] {
        [to, "=", from, "<<", bits] => (name(to), Expression::Left(name(from), count(bits))),
        [to, "=", from, ">>", bits] => (name(to), Expression::Right(name(from), count(bits))),
        [to, "=", first, ref rest @ ..] => {
            let signed = rest.chunks(2).map(|pair| product(pair[0], pair[1]));
            (name(to), Expression::Sum([product("+", first)].into_iter().chain(signed).collect()))
        }
        _ => panic!("{statement:?} assigns nothing"),
    }
}

fn product<'a>(sign: &str, text: &'a str) -> Product<'a> {
    let mut product = Product { integer: if sign == "-" { -1 } else { 1 }, names: Vec::new() };
    for factor in text.split('*') {
        match factor.parse::<i64>() {
            Ok(integer) => product.integer *= integer,
            Err(_) => product.names.push(name(factor)),
        }
    }
    product
}

fn name(text: &str) -> Name<'_> {
    let (value, entry) = text.trim_end_matches(']').split_once('[').unwrap_or((text, "0"));
    let is_indexed = entry.starts_with('+');
    Name { value, entry: entry.parse().expect("an entry is a number"), is_indexed }
}
