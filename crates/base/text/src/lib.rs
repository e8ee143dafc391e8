//! Text as editors and shells save it, its tables and numbers, faults in it by line, and refusals
//! of parameters.

mod encoding;
mod list;
mod members;
pub mod numbers;
mod parameter;
pub mod spelling;
pub mod table;
mod terminal;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

pub use self::encoding::{decode, reader};
pub use self::list::{List, one_or_many};
pub use self::members::Members;
pub use self::parameter::{Kind, Refusal, flag, respell};
pub use self::terminal::printable;

/// Why a file was refused, with the line to blame if there is one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", line.map_or(String::new(), |line| format!("line {line}: ")))]
pub struct FileError {
    line: Option<usize>,
    message: String,
}

impl FileError {
    /// A fault on `line`, or in the file as a whole.
    pub fn new(line: Option<usize>, message: impl Into<String>) -> Self {
        Self { line, message: message.into() }
    }
}

/// A TOML file of ours. Each has an optional `format`, and all are at format 1.
pub struct Toml(String);

impl Toml {
    /// Takes the text however it was saved.
    pub fn new(text: &str) -> Self {
        Self(tidy(text))
    }

    /// The text that offsets count in.
    pub fn text(&self) -> &str {
        &self.0
    }

    /// Reads the whole file.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, FileError> {
        self.parse_with_lists(&[])
    }

    /// The same, where each of the top `keys` is a [`List`] whose items may be `Spanned`.
    pub fn parse_with_lists<T: DeserializeOwned>(&self, keys: &[&str]) -> Result<T, FileError> {
        /// Read first, so that a newer file is not blamed for its new keys.
        #[derive(Deserialize)]
        struct Version {
            format: Option<u32>,
        }
        let syntax =
            |cause: toml::de::Error| self.error(cause.span().map(|it| it.start), cause.message());
        if let Some(format) = toml::from_str::<Version>(&self.0).map_err(syntax)?.format {
            self.check_format(&format.to_string())?;
        }
        let mut table = DeTable::parse(&self.0).map_err(syntax)?;
        for (key, value) in table.get_mut().iter_mut() {
            if keys.contains(&&**key.get_ref()) && !value.get_ref().is_array() {
                let list = DeValue::Array([value.clone()].into_iter().collect());
                *value = Spanned::new(value.span(), list);
            }
        }
        T::deserialize(Deserializer::from(table)).map_err(syntax)
    }

    /// Refuses a `format` that this release does not read.
    pub fn check_format(&self, format: &str) -> Result<(), FileError> {
        let refusal = || format!("it has format {format}, and this cryptosim reads format 1");
        if format == "1" { Ok(()) } else { Err(self.error(None, refusal())) }
    }

    /// The line that holds byte `offset`.
    pub fn line(&self, offset: usize) -> usize {
        1 + self.0.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    /// A fault at byte `offset`.
    pub fn error(&self, offset: Option<usize>, message: impl Into<String>) -> FileError {
        FileError::new(offset.map(|offset| self.line(offset)), message)
    }
}

/// `text` with `\n` for every line end, and plain spaces for the no-break ones of a web page.
pub fn tidy(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ")
}
