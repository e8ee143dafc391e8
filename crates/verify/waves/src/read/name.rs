//! One spelling for the names that simulators write differently.

/// The bits of a vector as it was declared, such as `[7:4]`. The left one is the highest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) left: i64,
    pub(crate) right: i64,
}

impl Span {
    pub(crate) fn low(self) -> i64 {
        self.left.min(self.right)
    }

    pub(crate) fn high(self) -> i64 {
        self.left.max(self.right)
    }

    pub(crate) fn width(self) -> usize {
        self.left.abs_diff(self.right) as usize + 1
    }

    pub(crate) fn is_ascending(self) -> bool {
        self.left < self.right
    }
}

/// A name in lower case, without escapes.
pub(crate) struct Name {
    /// An index joins a scope's name, as in `lane0`, and stays in brackets on a variable's, as in
    /// `u[3]`.
    pub(crate) path: String,
    /// The ranges that ended it, in their order.
    pub(crate) spans: Vec<Span>,
}

/// Both languages hold an index in 32 bits.
fn index(digits: &str) -> Option<i64> {
    digits.parse::<i32>().ok().map(i64::from)
}

fn split_brackets(path: &str) -> Option<(&str, &str)> {
    path.strip_suffix(']')?.rsplit_once('[')
}

/// `u[3]`, and `u.w3` as we write it, are element 3 of `u`.
pub(crate) fn split_index(path: &str) -> Option<(&str, i64)> {
    let (stem, digits) = split_brackets(path).or_else(|| path.rsplit_once(".w"))?;
    Some((stem, index(digits)?))
}

fn split_span(path: &str) -> Option<(&str, Span)> {
    let (stem, inner) = split_brackets(path)?;
    let (left, right) = [":", "downto", "to"].iter().find_map(|word| inner.split_once(word))?;
    Some((stem, Span { left: index(left)?, right: index(right)? }))
}

impl Name {
    pub(crate) fn new(name: &str) -> Self {
        let plain = name.to_lowercase().replace(['\\', ' '], "").replace('/', ".");
        let plain = plain.replace('(', "[").replace(')', "]").replace(".[", "[");
        let (mut rest, mut spans) = (plain.trim_start_matches('.'), Vec::new());
        while let Some((stem, span)) = split_span(rest) {
            spans.insert(0, span);
            rest = stem;
        }
        let path = match rest.rsplit_once('.') {
            Some((scopes, variable)) => format!("{}.{variable}", scopes.replace(['[', ']'], "")),
            None => rest.to_owned(),
        };
        Self { path, spans }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_simulators_spelling_comes_to_the_same() {
        for name in [
            r"TB.lane[1].\u[3] [63:0]",
            "tb.lane(1).u(3)",
            "tb.lane.[1].u.[3]",
            "/tb/lane1/u[3][0:63]",
        ] {
            assert_eq!(Name::new(name).path, "tb.lane1.u[3]");
        }
    }

    #[test]
    fn ranges_are_kept_in_their_order() {
        let spans = |name| Name::new(name).spans;
        let span = |left, right| Span { left, right };
        assert_eq!(spans(r"\sum[7:4]  [3:0]"), [span(7, 4), span(3, 0)]);
        assert_eq!(spans("sum(3 downto -4)"), [span(3, -4)]);
        assert_eq!(spans("sum(0 to 7)"), [span(0, 7)]);
        assert_eq!(spans("sum[3]"), []);
    }
}
