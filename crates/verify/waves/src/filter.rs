//! Choosing signals by name.

use cryptosim_kernel::Signal;
use itertools::Itertools;

/// A pattern that selects nothing.
#[derive(Clone, Debug, thiserror::Error)]
#[error("no signal matches {pattern:?}; the signals are {known}")]
pub struct NoMatch {
    pattern: String,
    known: String,
}

/// The indices of the signals that the patterns select, in the patterns' order.
///
/// A pattern is a whole path (`z.sum`), a scope (`z`) or a name in any scope (`sum`). `*` stands
/// for any characters, and letter case does not matter. Names copied from a waveform work too: the
/// `top` scope is passed over, a memory's word selects the memory, and `clk` is always there.
pub fn select(
    top: &str,
    signals: &[Signal],
    patterns: &[impl AsRef<str>],
) -> Result<Vec<usize>, NoMatch> {
    let mut selected = Vec::new();
    for pattern in patterns {
        let glob = pattern.as_ref().trim().to_ascii_lowercase();
        let glob = glob.strip_prefix(&format!("{top}.")).unwrap_or(&glob);
        let is_word = |(_, number): &(&str, &str)| number.parse::<usize>().is_ok();
        let glob = glob.rsplit_once(".w").filter(is_word).map_or(glob, |(memory, _)| memory);
        let matches = |&index: &usize| globs_match(glob, &signals[index].path);
        let found: Vec<usize> = (0..signals.len()).filter(matches).collect();
        if found.is_empty() && glob != "clk" {
            let known = signals.iter().map(|signal| &signal.path).join(", ");
            return Err(NoMatch { pattern: pattern.as_ref().to_owned(), known });
        }
        selected.extend(found);
    }
    Ok(selected.into_iter().unique().collect())
}

/// Whether `glob` is all of `path`, its first scopes or its last names.
pub(crate) fn globs_match(glob: &str, path: &str) -> bool {
    [&format!("{glob}.*"), &format!("*.{glob}"), glob].iter().any(|glob| matches(glob, path))
}

pub(crate) fn matches(glob: &str, path: &str) -> bool {
    let Some((first, rest)) = glob.split_once('*') else { return glob == path };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = path.strip_prefix(first).and_then(|path| path.strip_suffix(last));
    let consume = |inner| {
        middle.split('*').try_fold(inner, |left: &str, piece| Some(left.split_once(piece)?.1))
    };
    inner.and_then(consume).is_some()
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn stars_stand_for_any_characters() {
        for glob in ["z.sum", "*", "z.*", "*.sum", "z*s*m", "z.sum*", "**"] {
            assert!(matches(glob, "z.sum"), "{glob}");
        }
        for glob in ["z", "z.su", "p.*", "z.s*sum", "*m*s*"] {
            assert!(!matches(glob, "z.sum"), "{glob}");
        }
    }
}
