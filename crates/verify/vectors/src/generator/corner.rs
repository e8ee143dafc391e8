//! A corner: how it is recognised, when the parameters rule it out, and whether a set reaches it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// Why no vector can reach a corner.
pub(super) type Bar = Option<&'static str>;

pub(super) const PINNED: &str = "the modulus is pinned";

/// A row of a generator's table of corners. `View` is what that generator knows of the parameters.
pub(super) struct Corner<Op: 'static, View, Test: ?Sized> {
    pub(super) name: &'static str,
    pub(super) ops: &'static [Op],
    /// Gives only reasons that are certain. A corner that is merely not found stays unbarred.
    pub(super) bar: fn(&View) -> Bar,
    pub(super) is_seen: Test,
}

impl<Op, View, Test> Corner<Op, View, Test> {
    pub(super) const fn new(
        name: &'static str,
        ops: &'static [Op],
        is_seen: Test,
        bar: fn(&View) -> Bar,
    ) -> Self {
        Self { name, ops, bar, is_seen }
    }
}

pub(super) fn open<View>(_: &View) -> Bar {
    None
}

/// Each corner of the operation is in exactly one of these.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    /// With the number of vectors that reach it.
    pub reached: BTreeMap<String, u64>,
    /// With the reason why the parameters rule it out.
    pub impossible: BTreeMap<String, String>,
    /// Cut off by the count, the start or the tag filter.
    pub left_out: Vec<String>,
    /// Not ruled out, but the recipes found no case.
    pub not_found: Vec<String>,
}

impl Coverage {
    /// That of `corners` by a set that has each of `tags` on that many vectors. `constructed` has
    /// the tags of all directed vectors before the filter, if they were all constructed.
    pub(super) fn new(
        corners: impl Iterator<Item = (&'static str, Bar)>,
        tags: &BTreeMap<&str, u64>,
        constructed: Option<&BTreeSet<&str>>,
    ) -> Self {
        let mut coverage = Self::default();
        for (tag, bar) in corners {
            let name = tag.to_owned();
            match (tags.get(tag), constructed.map(|all| all.contains(tag)), bar) {
                (Some(&vectors), ..) => drop(coverage.reached.insert(name, vectors)),
                (None, Some(true), _) | (None, None, None) => coverage.left_out.push(name),
                (None, _, Some(why)) => drop(coverage.impossible.insert(name, why.to_owned())),
                (None, Some(false), None) => coverage.not_found.push(name),
            }
        }
        coverage
    }
}
