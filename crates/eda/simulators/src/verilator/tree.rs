//! Verilator's listing of a design, which older releases write as XML and newer ones as JSON.

use std::str::FromStr;

/// A declaration, a statement or an expression, in the words of the XML listing.
#[derive(Default)]
pub(crate) struct Node {
    pub(super) tag: String,
    /// Only those that are read, as a large core has millions of nodes.
    pub(super) attributes: Vec<(&'static str, String)>,
    /// An assignment has its value first, and then its target.
    pub(super) children: Vec<Node>,
}

impl Node {
    pub(crate) fn get(&self, attribute: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|(name, _)| *name == attribute);
        found.map(|(_, value)| value.as_str())
    }

    pub(crate) fn parsed<T: FromStr>(&self, attribute: &str) -> Option<T> {
        self.get(attribute)?.parse().ok()
    }

    pub(crate) fn name(&self) -> &str {
        self.get("name").unwrap_or_default()
    }

    pub(crate) fn all<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    /// The value of a constant such as `32'sh10`.
    pub(crate) fn constant(&self) -> Option<u64> {
        let (_, digits) = self.name().split_once('h').filter(|_| self.tag == "const")?;
        u64::from_str_radix(digits, 16).ok()
    }

    /// The id of its file, and its line.
    pub(crate) fn location(&self) -> Option<(&str, &str)> {
        let mut parts = self.get("loc")?.split([',', ':']);
        parts.next().zip(parts.next())
    }
}
