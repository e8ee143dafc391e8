//! Who may see what a command works out.

use cryptosim_vectors::Parameters;

/// A user's secret is printed only at their wish, and a file that holds it is for its owner alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Privacy {
    /// There is no secret of the user's in it.
    #[default]
    Public,
    /// A secret can be read from it, and is not to be printed.
    Secret,
    /// A secret can be read from it, and the user has asked to see that.
    Shown,
}

impl Privacy {
    /// That of something which `is_secret`, or is not.
    pub fn new(is_secret: bool, show_private: bool) -> Self {
        match (is_secret, show_private) {
            (false, _) => Self::Public,
            (true, false) => Self::Secret,
            (true, true) => Self::Shown,
        }
    }

    /// That of the vectors of `parameters`.
    pub fn of(parameters: &Parameters, show_private: bool) -> Self {
        Self::new(parameters.holds_secret(), show_private)
    }

    /// Whether a report must leave the secret out.
    pub fn hides(self) -> bool {
        self == Self::Secret
    }

    /// That of a report which has left out what it must.
    pub fn of_report(self) -> Self {
        if self.hides() { Self::Public } else { self }
    }
}
