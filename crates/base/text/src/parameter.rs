//! Refusals that name a parameter, which each front end spells in its own way.
//!
//! A message writes the parameter `r_bits` as `‹r_bits›`. The command line shows that as
//! `--r-bits`; a study file and the library show it as it is named there.

/// What is wrong with a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Its value is too small or too large, or none of the choices.
    OutOfRange,
    /// It is needed and was not given.
    Missing,
    /// It does not go with the others.
    Inapplicable,
    /// Its value cannot be read, or cannot serve.
    Unusable,
}

/// A parameter that was refused. The message gives the cause and the cure.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    /// The parameter to change, such as `r_bits`.
    pub parameter: &'static str,
    /// What is wrong with it.
    pub kind: Kind,
    message: String,
}

impl Refusal {
    /// A refusal of `parameter`.
    pub fn new(kind: Kind, parameter: &'static str, message: impl Into<String>) -> Self {
        Self { parameter, kind, message: message.into() }
    }
}

/// A [`Refusal`] from the name of its [`Kind`], its parameter and a formatted message.
#[macro_export]
macro_rules! refuse {
    ($kind:ident, $parameter:expr, $($message:tt)+) => {
        $crate::Refusal::new($crate::Kind::$kind, $parameter, format!($($message)+))
    };
}

/// Returns what [`refuse!`] makes of the other arguments, unless the first holds.
#[macro_export]
macro_rules! require {
    ($condition:expr, $($refusal:tt)+) => {
        if !$condition {
            return Err($crate::refuse!($($refusal)+).into());
        }
    };
}

/// `message` with each of its parameters as `spell` gives it.
pub fn respell(message: &str, spell: impl Fn(&str) -> String) -> String {
    let is_name = |name: &str| name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
    let mut pieces = message.split('‹');
    let head = pieces.next().unwrap_or("").to_owned();
    pieces.fold(head, |text, piece| match piece.split_once('›') {
        Some((name, rest)) if is_name(name) => text + &spell(name) + rest,
        _ => text + "‹" + piece,
    })
}

/// A parameter as the command line and C spell it.
pub fn flag(parameter: &str) -> String {
    format!("--{}", parameter.replace('_', "-"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_between_the_marks_are_respelled() {
        assert_eq!(respell("‹r_bits› 5, not ‹a b› or ‹", flag), "--r-bits 5, not ‹a b› or ‹");
    }
}
