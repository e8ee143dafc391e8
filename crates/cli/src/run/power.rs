//! Toggles, for people.

use cryptosim_tasks::run::Toggles;

use crate::layout::{grouped, significant};

/// A label and a number for each line.
pub(super) fn lines(Toggles { toggles, blocks, edges }: &Toggles) -> Vec<(String, String)> {
    let blocks = blocks.iter().flat_map(|blocks| &blocks.0);
    let mut lines = vec![("toggles".to_owned(), grouped(*toggles))];
    lines.extend(blocks.map(|(name, count)| (format!("  in {name}"), grouped(*count))));
    lines.push(("  per cycle".to_owned(), significant(*toggles as f64 / (*edges).max(1) as f64)));
    lines
}
