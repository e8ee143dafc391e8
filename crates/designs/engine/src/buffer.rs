//! BufferIn and BufferOut: a single-port RAM that one clock domain owns at a time.

/// The clock that has a buffer. The name and the values are from the paper's Figure 6.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    Slow = 0,
    Fast = 1,
}

#[derive(Clone, Debug)]
pub(crate) struct Buffer {
    pub(crate) owner: Owner,
    pub(crate) words: Vec<u32>,
}

impl Buffer {
    pub(crate) fn new(words: usize) -> Self {
        Self { owner: Owner::Slow, words: vec![0; words] }
    }

    /// The one port, which has the owner's clock and address lines.
    pub(crate) fn port(&mut self, user: Owner, address: usize) -> &mut u32 {
        assert_eq!(user, self.owner, "the controller hands a buffer over before its use");
        &mut self.words[address]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "hands a buffer over")]
    fn only_the_owner_reaches_the_port() {
        Buffer::new(1).port(Owner::Fast, 0);
    }
}
