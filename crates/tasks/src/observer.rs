//! What a task tells its user while it works.

/// A front end's side of a running task. `()` ignores everything.
pub trait Observer {
    /// Something that the user should know, which is no error. It may name ‹parameters›.
    fn note(&mut self, _text: &str) {}

    /// Work of `total` steps begins, in place of any before it.
    fn begin(&mut self, _label: &str, _total: u64) {}

    /// That work has reached step `position`.
    fn advance(&mut self, _position: u64) {}

    /// That work is over.
    fn end(&mut self) {}

    /// Asks the user for a password, without showing what they type.
    fn ask_password(&mut self) -> std::io::Result<String> {
        Err(std::io::ErrorKind::Unsupported.into())
    }
}

impl Observer for () {}
