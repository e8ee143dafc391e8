//! Toggles, for people.

use cryptosim_tasks::run::Toggles;

use crate::layout::{grouped, row, significant};

/// A label and a number for each line.
pub(super) fn lines(Toggles { toggles, blocks, edges }: &Toggles) -> Vec<Vec<String>> {
    let blocks = blocks.iter().flat_map(|blocks| &blocks.0);
    let mut lines = vec![row("toggles", grouped(*toggles))];
    lines.extend(blocks.map(|(name, count)| row(&format!("  in {name}"), grouped(*count))));
    lines.push(row("  per cycle", significant(*toggles as f64 / (*edges).max(1) as f64)));
    lines
}
