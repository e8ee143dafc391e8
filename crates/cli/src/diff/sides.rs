//! A model's value beside a waveform's, for people.

use cryptosim_tasks::diff::Digits;

use crate::layout::grouped;

/// Of a longer value, only this many digits around its lowest wrong one.
const DIGITS_SHOWN: usize = 40;

/// An indented label and its text.
pub(super) fn row(label: &str, text: String) -> Vec<String> {
    vec![format!("  {label}"), text]
}

/// In place of [`rows`], for a job on the user's secret.
pub(super) fn hidden() -> Vec<String> {
    row("values", "hidden, as they may reveal your secret; --show-private shows them".to_owned())
}

/// The time as a viewer shows it, and as the file has it.
pub(super) fn time(ticks: u64, tick_fs: Option<u128>) -> String {
    let Some(mut time) = tick_fs.and_then(|tick| tick.checked_mul(ticks.into())) else {
        return format!("#{ticks}");
    };
    let mut units = &["fs", "ps", "ns", "µs", "ms", "s"][..];
    while time > 0 && time % 1000 == 0 && units.len() > 1 {
        (time, units) = (time / 1000, &units[1..]);
    }
    format!("{} {} (#{ticks})", u64::try_from(time).map_or(time.to_string(), grouped), units[0])
}

/// The digits of `value` around the lowest of the wrong `bits`.
pub(super) fn around(value: &Digits, bits: &[usize]) -> String {
    cut(&value.to_string(), bits, "...")
}

fn cut(digits: &str, bits: &[usize], dots: &str) -> String {
    let (all, lowest) = (digits.len(), bits.first().map_or(0, |bit| bit / 4));
    let low = lowest.saturating_sub(4).min(all.saturating_sub(DIGITS_SHOWN));
    let high = all.min(low + DIGITS_SHOWN);
    let [head, tail] = [high < all, low > 0].map(|is_cut| if is_cut { dots } else { "" });
    format!("{head}{}{tail}", &digits[all - high..all - low])
}

/// Both values with the wrong digits marked, and the wrong `bits` by number.
pub(super) fn rows(model: &Digits, rtl: &Digits, bits: &[usize]) -> [Vec<String>; 4] {
    let mark = |digit: usize| if bits.iter().any(|bit| bit / 4 == digit) { '^' } else { ' ' };
    let marks: String = (0..model.to_string().len()).rev().map(mark).collect();
    let run = |bits: &[usize]| match bits {
        [low, .., high] => format!("{high}:{low}"),
        _ => bits[0].to_string(),
    };
    let mut runs: Vec<String> = bits.chunk_by(|low, high| low + 1 == *high).map(run).collect();
    if runs.len() > 12 {
        runs.splice(12.., [format!("... ({} in all)", bits.len())]);
    }
    [
        row("model", around(model, bits)),
        row("rtl", around(rtl, bits)),
        row("", cut(&marks, bits, "   ")),
        row("bits", runs.join(", ")),
    ]
}
