//! One tool at work. Its files have relative names, as a WebAssembly build sees little else.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;
use std::process::Command;

use cryptosim_tool::{self as tool, at};
use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// A tool that is installed.
pub(crate) struct Program {
    command: String,
    /// With its maker's name for it.
    pub(crate) version: String,
}

impl Program {
    /// The program `name` of `maker`, or its WebAssembly build.
    pub(crate) fn find(name: &'static str, maker: &str) -> Result<Self> {
        let installed = |command: String| {
            let said = tool::version(&command, "-V")?;
            let rest = said.rsplit_once("(Version ").or(said.rsplit_once(&format!("{maker} ")))?.1;
            let number = rest.split([' ', ')', '\n']).next()?.trim_start_matches("nextpnr-");
            Some(Self { version: format!("{maker} {number}"), command })
        };
        let cure = format!("run `pip install yowasp-{name}`, or install your system's package");
        [name.to_owned(), format!("yowasp-{name}")]
            .into_iter()
            .find_map(installed)
            .ok_or(Error::NotInstalled(name, cure))
    }

    pub(crate) fn open_sta() -> Result<Self> {
        let missing = || {
            Error::NotInstalled("sta", "install OpenSTA, which Debian has as opensta".to_owned())
        };
        let said = tool::version("sta", "-version").ok_or_else(missing)?;
        Ok(Self { command: "sta".to_owned(), version: format!("OpenSTA {}", said.trim()) })
    }

    pub(crate) fn step<'a>(&'a self, purpose: &'static str, folder: &'a Path) -> Step<'a> {
        Step { command: &self.command, purpose, folder }
    }
}

pub(crate) struct Step<'a> {
    command: &'a str,
    purpose: &'static str,
    folder: &'a Path,
}

impl Step<'_> {
    pub(crate) fn failure(&self, said: String) -> Error {
        Error::Failed(self.command.to_owned(), self.purpose, said)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        Ok(fs::write(self.folder.join(name), contents).map_err(at(self.folder))?)
    }

    /// Gives what it said.
    pub(crate) fn run(&self, arguments: &str) -> Result<String> {
        let mut command = Command::new(self.command);
        command.args(arguments.split_whitespace()).current_dir(self.folder);
        tool::run(command).map_err(|error| match error {
            tool::Error::Failed { said, .. } => {
                let errors: Vec<&str> = said.lines().filter(|it| it.contains("ERROR")).collect();
                self.failure(if errors.is_empty() { said } else { errors.join("\n") })
            }
            other => other.into(),
        })
    }

    /// The JSON that it has written to `output`.
    pub(crate) fn read<T: DeserializeOwned>(&self, output: &str) -> Result<T> {
        let file = File::open(self.folder.join(output)).map_err(serde_json::Error::io);
        file.and_then(|file| serde_json::from_reader(BufReader::new(file)))
            .map_err(|cause| self.failure(format!("its {output} cannot be read: {cause}")))
    }
}
