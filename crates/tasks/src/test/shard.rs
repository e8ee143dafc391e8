//! One of several equal parts of a run.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use cryptosim_text::require;
use serde::Serialize;

use crate::Result;

/// It displays as `2 of 8`.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Shard {
    /// From 1.
    pub number: u32,
    /// Of all shards.
    pub count: u32,
}

impl Shard {
    /// Its own among so many `items`. No shard may be empty, as it would pass for nothing.
    pub(crate) fn of(self, items: u64) -> Result<Range<u64>> {
        require!(
            items >= self.count.into(),
            OutOfRange,
            "shard",
            "there are only {items} to share; give ‹shard› an N of at most that, or raise ‹count›"
        );
        let edge =
            |number: u32| (u128::from(items) * u128::from(number) / u128::from(self.count)) as u64;
        Ok(edge(self.number - 1)..edge(self.number))
    }
}

/// The items among so many that are the `shard`'s, or all.
pub(crate) fn share(shard: Option<Shard>, items: u64) -> Result<Range<u64>> {
    shard.map_or(Ok(0..items), |it| it.of(items))
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(number, count): (&str, &str)| {
            Some(Self { number: number.trim().parse().ok()?, count: count.trim().parse().ok()? })
        };
        let shard =
            text.split_once('/').and_then(parse).filter(|it| (1..=it.count).contains(&it.number));
        shard.ok_or("write I/N with I from 1 to N, such as 2/8")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} of {}", self.number, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shards_hold_each_item_once() {
        for (items, count) in [(7, 7), (40, 3), (1000, 64)] {
            let shards =
                (1..=count).map(|number| format!("{number}/{count}").parse::<Shard>().unwrap());
            assert!(shards.flat_map(|it| it.of(items).unwrap()).eq(0..items));
        }
        assert!(["0/2", "3/2", "1", "1/0", "-1/2"].iter().all(|it| it.parse::<Shard>().is_err()));
        assert!(Shard { number: 1, count: 8 }.of(7).is_err());
    }
}
