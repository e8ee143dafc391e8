//! Which of a user's numbers are secret. What cryptosim draws from a seed never is.

use cryptosim_ops::{describe, is_secret};

use crate::Parameters;

impl Parameters {
    /// Whether these hold a user's private key, exponent or scalar. All the vectors then count as
    /// secret: their corner cases are made from it, and a wrong answer may give it away.
    pub fn holds_secret(&self) -> bool {
        self.key.is_some()
            || describe(self.op).secret_operands().any(|field| {
                self.pinned.get(&field).is_some_and(|it| is_secret(&it.0))
                    || self.cases.as_ref().is_some_and(|cases| cases.any(field, is_secret))
            })
    }

    /// Drops the key, the pinned exponent and the user's cases, so that the rest can be printed.
    pub fn hide_secrets(&mut self) {
        (self.key, self.cases) = (None, None);
        self.pinned.retain(|&field, _| !describe(self.op).spec(field).is_secret);
    }
}

/// `text` from a user's file, without the runs of digits that may be a word of a secret.
pub fn without_numbers(text: &str) -> String {
    const WORD_DIGITS: usize = 8;
    let is_digit = |it: char| it.is_ascii_hexdigit() || it == '_';
    let pieces = text.split_inclusive(|it| !is_digit(it)).flat_map(|piece| {
        let rest = piece.trim_start_matches(is_digit);
        let digits = &piece[..piece.len() - rest.len()];
        [if digits.len() < WORD_DIGITS { digits } else { "..." }, rest]
    });
    pieces.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parameters(op: &str, own: &str) -> Parameters {
        let usual = r#""bits": 64, "r_bits": 64, "word_bits": 32, "seed": 1, "start": 0, "count": 1,
            "include": [], "exclude": []"#;
        serde_json::from_str(&format!(r#"{{"op": "{op}", {usual}, {own}}}"#)).unwrap()
    }

    #[test]
    fn a_key_and_a_long_exponent_or_scalar_are_secret_however_they_come() {
        let cases = |field, rows| format!(r#""cases": {{"fields": {field}, "rows": {rows}}}"#);
        for (op, own, is_secret) in [
            ("rsa-crt", r#""key": {"p": "3d", "q": "35", "e": "11", "d": "19d"}"#.into(), true),
            ("rsa-crt", r#""key": null"#.into(), false),
            ("modexp", r#""pinned": {"exponent": "ffffffff"}"#.into(), false),
            ("modexp", r#""pinned": {"exponent": "100000000"}"#.into(), true),
            ("modexp", cases(r#"["base", "exponent"]"#, r#"["123456789 3"]"#), false),
            ("modexp", cases(r#"["base", "exponent"]"#, r#"["3 3", "3 123456789"]"#), true),
            ("x25519", cases(r#"["scalar", "u"]"#, r#"["123456789 9"]"#), true),
            ("modmul", cases(r#"["a", "b"]"#, r#"["123456789 123456789"]"#), false),
        ] {
            let mut parameters = parameters(op, &own);
            assert_eq!(parameters.holds_secret(), is_secret, "{op} {own}");
            parameters.hide_secrets();
            assert!(!parameters.holds_secret(), "{op} {own}");
        }
    }

    #[test]
    fn long_runs_of_digits_are_cut_from_a_text() {
        let text = "line 12: `p 0xDEAD_beef01 é added` 123456789";
        assert_eq!(without_numbers(text), "line 12: `p 0x... é added` ...");
    }
}
