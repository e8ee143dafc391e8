//! The words of a long text, without copying them.

use std::io::{self, Read};
use std::ops::Range;

/// Small enough to stay in the cache.
const BLOCK_BYTES: usize = 1 << 17;

pub(super) struct Tokens {
    input: Box<dyn Read + Send>,
    buffer: Vec<u8>,
    position: usize,
    end: usize,
    /// The bytes that have left the buffer.
    passed: u64,
    is_drained: bool,
}

impl Tokens {
    pub(super) fn new(input: Box<dyn Read + Send>) -> Self {
        Self { input, buffer: Vec::new(), position: 0, end: 0, passed: 0, is_drained: false }
    }

    pub(super) fn offset(&self) -> u64 {
        self.passed + self.position as u64
    }

    /// Whether the last word reached the end of the input, with no space after it.
    #[inline]
    pub(super) fn is_at_end(&self) -> bool {
        self.position == self.end && self.is_drained
    }

    /// Passes white space, and makes sure that the next `length` bytes of the input are at hand.
    /// Gives the first, unless the input has ended. Earlier ranges are void after it.
    #[inline]
    pub(super) fn begin(&mut self, length: usize) -> io::Result<Option<u8>> {
        loop {
            self.skip_space();
            if self.end - self.position >= length || self.is_drained {
                return Ok(self.rest().first().copied());
            }
            self.refill(length)?;
        }
    }

    #[cold]
    fn refill(&mut self, length: usize) -> io::Result<()> {
        self.buffer.copy_within(self.position..self.end, 0);
        (self.passed, self.end, self.position) = (self.offset(), self.end - self.position, 0);
        self.buffer.resize(self.buffer.len().max(2 * length + BLOCK_BYTES), 0);
        let read = self.input.read(&mut self.buffer[self.end..])?;
        (self.end, self.is_drained) = (self.end + read, read == 0);
        Ok(())
    }

    #[inline]
    fn rest(&self) -> &[u8] {
        &self.buffer[self.position..self.end]
    }

    #[inline]
    fn skip_space(&mut self) {
        self.position += self.rest().iter().take_while(|byte| byte.is_ascii_whitespace()).count();
    }

    /// The next word among the bytes at hand.
    #[inline]
    pub(super) fn word(&mut self) -> Range<usize> {
        self.skip_space();
        self.take(self.rest().iter().take_while(|byte| !byte.is_ascii_whitespace()).count())
    }

    /// The word that starts here and is likely to be long.
    #[inline]
    pub(super) fn long_word(&mut self) -> Range<usize> {
        self.take(memchr::memchr3(b' ', b'\t', b'\n', self.rest()).unwrap_or(self.rest().len()))
    }

    #[inline]
    fn take(&mut self, length: usize) -> Range<usize> {
        self.position += length;
        self.position - length..self.position
    }

    #[inline]
    pub(super) fn bytes(&self, word: Range<usize>) -> &[u8] {
        &self.buffer[word]
    }
}
