//! The sets of parameters that a core is tested with.

use cryptosim_bench::Literal;
use cryptosim_text::{refuse, require};

use crate::Result;

/// Each is a build of its own.
const MOST_POINTS: usize = 256;

/// A value for each parameter that the user named.
pub(super) type Point = Vec<(String, Literal)>;

/// Every combination of `NAME=VALUES`, where the values are a list such as `2,4..6`.
pub(super) fn points(assignments: &[String]) -> Result<Vec<Point>> {
    let mut points = vec![Point::new()];
    for assignment in assignments {
        let (name, list) = assignment.split_once('=').ok_or_else(|| {
            let cure = "write NAME=VALUE, or to sweep it NAME=2,3,4 or NAME=2..4";
            refuse!(Unusable, "param", "‹param› {assignment:?} has no value; {cure}")
        })?;
        let (name, mut values) = (name.trim(), Vec::new());
        require!(
            points[0].iter().all(|(earlier, _)| earlier != name),
            Inapplicable,
            "param",
            "‹param› sets {name} twice; to sweep it, write {name}=2,3,4 or {name}=2..4"
        );
        for item in list.split(',') {
            values.extend(items(name, item)?);
            require!(
                points.len() * values.len() <= MOST_POINTS,
                OutOfRange,
                "param",
                "a sweep may have at most {MOST_POINTS} sets of parameters"
            );
        }
        let with = |point: &Point, value: &Literal| {
            point.iter().cloned().chain([(name.to_owned(), value.clone())]).collect()
        };
        let extended = |point| values.iter().map(move |value| with(point, value));
        points = points.iter().flat_map(extended).collect();
    }
    Ok(points)
}

/// One value, or those of a range with both its ends.
fn items(name: &str, text: &str) -> Result<Vec<Literal>> {
    require!(!text.trim().is_empty(), Missing, "param", "‹param› {name} has an empty value");
    let end = |text: &str| text.trim_start_matches('=').trim().parse::<i32>().ok();
    let Some((from, to)) = text.split_once("..").and_then(|(from, to)| end(from).zip(end(to)))
    else {
        return Ok(vec![Literal::parse(name, text)?]);
    };
    require!(from <= to, OutOfRange, "param", "{name}={text} ends before it starts");
    Ok((from..=to).take(MOST_POINTS + 1).map(Literal::Integer).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(assignments: &[&str]) -> Result<Vec<String>> {
        let points = points(&assignments.iter().map(|&it| it.to_owned()).collect::<Vec<_>>())?;
        let values = |point: &Point| point.iter().map(|(_, it)| format!("{it} ")).collect();
        Ok(points.iter().map(values).collect())
    }

    #[test]
    fn lists_and_ranges_are_combined() {
        let points = spelled(&["W=8,0x10", "N=2..3", "ROM=../rom.hex"]).unwrap();
        assert_eq!(points, ["8 2", "8 3", "16 2", "16 3"].map(|it| format!("{it} ../rom.hex ")));
        for wrong in [&["W"][..], &["W="], &["W=3..2"], &["W=0..2000000000"], &["W=1", "W=2"]] {
            assert!(spelled(wrong).is_err(), "{wrong:?}");
        }
    }
}
