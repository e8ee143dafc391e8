//! A log-on as the user asks for it.

use std::io;
use std::path::{Path, PathBuf};

use cryptosim_catalog::{Arch, Mode};
use cryptosim_reference::random::Random;
use cryptosim_text::{decode, refuse, require};
use cryptosim_workloads::srp::{Group, Setup, Version};

use crate::design::DesignRequest;
use crate::job::USUAL_SEED;
use crate::vectors::LayoutRequest;
use crate::{Observer, Result, input};

/// The sizes of the paper's Table 1.
const SALT_BITS: usize = 80;
const SECRET_BITS: usize = 256;

/// The protocol, its user and its hardware. What is left out is as in the paper.
#[derive(Clone, Default)]
pub struct Request {
    /// By default SRP-3.
    pub protocol: Option<Version>,
    /// The bits of an RFC 5054 group, or a TOML file with `n` and `g`; by default 1024.
    pub group: Option<String>,
    /// The user's name; by default `user`.
    pub user: Option<String>,
    /// Where the registered password comes from; by default, from the seed.
    pub password: Option<Password>,
    /// Whether to log on with another password than that.
    pub wrong_password: bool,
    /// A number to send in the place of A.
    pub forge_a: Option<String>,
    /// A number to send in the place of B.
    pub forge_b: Option<String>,
    /// The seed for the salt and for the secret exponents a and b.
    pub seed: Option<u64>,
    /// The bare RSA design that each side has; by default the systolic array.
    pub design: DesignRequest,
    /// How to run it; by default `fast`.
    pub mode: Option<Mode>,
    /// A timing table in place of the paper's.
    pub timing: Option<PathBuf>,
    /// A chip whose shipped table is.
    pub device: Option<&'static cryptosim_timing::Device>,
    /// A new or empty folder for the exponentiations as a set of vectors.
    pub out: Option<PathBuf>,
    /// The files of that set.
    pub layout: LayoutRequest,
}

/// Where a password comes from. It is never an argument, which other users of a machine can read.
#[derive(Clone, Debug)]
pub enum Password {
    /// The first line of this file.
    File(PathBuf),
    /// The front end's question to its user, which is put once the group and the design are accepted.
    Prompt(fn() -> io::Result<String>),
}

impl Request {
    pub(super) fn seed(&self) -> u64 {
        self.seed.unwrap_or(USUAL_SEED)
    }

    pub(super) fn setup(&self, observer: &mut dyn Observer) -> Result<Setup> {
        let (group, mut design) = (self.group()?, self.design.clone());
        design.arch.get_or_insert(Arch::Systolic);
        let design = design.build(Some(&group.n), observer)?;
        let (mut random, password) = (Random::new(self.seed(), "srp", 0), self.password()?);
        let typed = [&password[..], if self.wrong_password { b"?" } else { b"" }].concat();
        let forged = |parameter, text: &Option<String>| {
            text.as_deref().map(|text| input::number(parameter, text)).transpose()
        };
        Ok(Setup {
            design,
            mode: self.mode.unwrap_or(Mode::Fast),
            version: self.protocol.unwrap_or(Version::Three),
            group,
            user: self.user.as_deref().unwrap_or("user").to_owned(),
            passwords: [password, typed],
            salt: random.odd(SALT_BITS).to_bytes_be(),
            secrets: [random.bits(SECRET_BITS), random.bits(SECRET_BITS)],
            forged: [forged("forge_a", &self.forge_a)?, forged("forge_b", &self.forge_b)?],
        })
    }

    fn group(&self) -> Result<Group> {
        let given = self.group.as_deref().unwrap_or("1024");
        let (name, path) = (given.trim(), Path::new(given));
        if let Some(group) = Group::standard(name) {
            return Ok(group);
        }
        require!(
            path.exists(),
            OutOfRange,
            "group",
            "‹group› {name} is no file, nor 1024, 1536, 2048, 3072, 4096, 6144 or 8192"
        );
        input::parsed(path, "a group", Group::parse)
    }

    fn password(&self) -> Result<Vec<u8>> {
        let (parameter, password) = match &self.password {
            Some(Password::File(path)) => {
                let bytes = input::bytes(path)?;
                ("password_file", decode(&bytes).split(['\r', '\n']).take(1).collect())
            }
            Some(Password::Prompt(ask)) => {
                let cure = "‹prompt› needs a terminal; use ‹password_file›";
                ("prompt", ask().map_err(|cause| refuse!(Unusable, "prompt", "{cure}: {cause}"))?)
            }
            None => ("seed", format!("{:x}", Random::new(self.seed(), "password", 0).odd(32))),
        };
        require!(!password.is_empty(), Unusable, parameter, "the password is empty");
        let is_text = !password.contains(char::REPLACEMENT_CHARACTER);
        require!(is_text, Unusable, parameter, "the password is not UTF-8; save it so");
        Ok(password.into_bytes())
    }
}
