//! A figure's status. One that the data claims still has to hold.

use cryptosim_catalog::papers::Printed;
use cryptosim_catalog::papers::Status::{self, *};

/// The status of `ours` beside `printed`, and the reason unless the two are equal.
pub(super) fn judge(printed: &Printed, ours: Option<f64>) -> (Status, Option<&str>) {
    let (claim, reason, published) = (printed.status, printed.reason.as_deref(), printed.number());
    let Some(ours) = ours else {
        return match claim {
            Some(Input) => (Input, reason),
            _ => (Mismatch, Some("The timing table has no block that gives it")),
        };
    };
    let is_close = match printed.within {
        Some(percent) => (ours / published - 1.0).abs() <= percent / 100.0,
        None => rounds_to(ours, &printed.value),
    };
    let is_better = if printed.more_is_better { ours > published } else { ours < published };
    let is_corrected = printed.right.as_deref().is_some_and(|right| rounds_to(ours, right));
    match claim {
        None if (ours - published).abs() <= 1e-9 * published => (Exact, None),
        None if is_close => (Rounding, Some("Within one unit of the last printed digit")),
        Some(claim @ (Calibrated | Estimate | Input)) if is_close => (claim, reason),
        Some(Erratum) if is_corrected => (Erratum, reason),
        Some(Better) if is_better => (Better, reason),
        _ => (Mismatch, Some("Nothing on record explains the difference")),
    }
}

/// Whether `ours` is within one unit of the last of these `digits`.
fn rounds_to(ours: f64, digits: &str) -> bool {
    let unit = 0.1f64.powi(digits.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32));
    digits.parse::<f64>().is_ok_and(|printed| (ours - printed).abs() < unit * (1.0 - 1e-9))
}

#[cfg(test)]
mod tests {
    use cryptosim_catalog::papers;

    use super::*;

    #[test]
    fn no_claimed_status_survives_a_wrong_figure() {
        for printed in papers::all().iter().flat_map(|paper| &paper.figures) {
            let wrong = if printed.more_is_better { 0.0 } else { 5.0 * printed.number() + 5.0 };
            assert_eq!(judge(printed, Some(wrong)).0, Mismatch, "{}", printed.id);
            assert_eq!(printed.status.is_some(), printed.reason.is_some());
        }
    }
}
