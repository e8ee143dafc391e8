//! A log-on as the user asks for it.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, Resettable};
use cryptosim_catalog::{Arch, Flag, Mode};
use cryptosim_reference::random::Random;
use cryptosim_text::{decode, refuse, require};
use cryptosim_timing::Device;
use cryptosim_workloads::srp::{Group, Setup, Version};

use crate::design::DesignRequest;
use crate::flags::{choice, count, device, mode};
use crate::job::USUAL_SEED;
use crate::vectors::LayoutRequest;
use crate::{Observer, Result, input};

/// The sizes of the paper's Table 1.
const SALT_BITS: usize = 80;
const SECRET_BITS: usize = 256;

/// The protocol, its user and its hardware. What is left out is as in the paper.
#[derive(Clone, Default, clap::Args)]
#[command(mut_args(for_rsa))]
pub struct Request {
    /// The protocol [default: 3]
    #[arg(long, ignore_case = true, alias = "srp", value_parser = choice([
        (Version::Three, PossibleValue::new("3").aliases(["srp-3", "srp3"]).help("SRP-3 of RFC 2945, as in the paper")),
        (Version::SixA, PossibleValue::new("6a").aliases(["srp-6a", "srp6a"]).help("SRP-6a of RFC 5054")),
    ]))]
    pub protocol: Option<Version>,
    /// The bits of an RFC 5054 group, or a TOML file with n and g [default: 1024]
    #[arg(long, value_name = "BITS|FILE")]
    pub group: Option<String>,
    /// The user's name [default: user]
    #[arg(long)]
    pub user: Option<String>,
    /// Take the password from this file's first line [default: one from the seed]
    #[arg(long, value_name = "FILE")]
    pub password_file: Option<PathBuf>,
    /// Ask for the password on the terminal
    #[arg(long, conflicts_with = "password_file")]
    pub prompt: bool,
    /// Log on with another password than the registered one
    #[arg(long)]
    pub wrong_password: bool,
    /// Send this in the place of A
    #[arg(long, value_name = "A")]
    pub forge_a: Option<String>,
    /// Send this in the place of B
    #[arg(long, value_name = "B")]
    pub forge_b: Option<String>,
    /// Seed for the salt, a and b [default: 1]
    #[arg(long, value_parser = count::<u64>)]
    pub seed: Option<u64>,
    /// How to run the design [default: fast]
    #[arg(long, ignore_case = true, value_parser = mode())]
    pub mode: Option<Mode>,
    /// Take T_CK and area from this table in place of the paper's
    #[arg(long, value_name = "FILE")]
    pub timing: Option<PathBuf>,
    /// Take them from the shipped table of a chip that is sold today
    #[arg(long, value_name = "NAME", value_parser = device())]
    pub device: Option<&'static Device>,
    /// Write the exponentiations as a set of vectors into this new or empty folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// The bare RSA design that each side has; by default the systolic array.
    #[command(flatten)]
    pub design: DesignRequest,
    /// The files of that set.
    #[command(flatten)]
    pub layout: LayoutRequest,
}

/// `--arch` may be left out, and nothing on curves applies.
fn for_rsa(arg: clap::Arg) -> clap::Arg {
    match arg.get_id().as_str() {
        "arch" => arg
            .hide_possible_values(true)
            .help("The RSA design: serial, carry-save or systolic [default: systolic]"),
        "format" => arg.requires("out"),
        "curve" | "multipliers" | "algorithm" | "memory" | "affine_tables" => arg.hide(true),
        name if Flag::named(name).is_some() => arg.requires(Resettable::Reset),
        _ => arg,
    }
}

impl Request {
    pub(super) fn seed(&self) -> u64 {
        self.seed.unwrap_or(USUAL_SEED)
    }

    pub(super) fn setup(&self, observer: &mut dyn Observer) -> Result<Setup> {
        let (group, mut design) = (self.group()?, self.design.clone());
        design.arch.get_or_insert(Arch::Systolic);
        let design = design.build(Some(&group.n), observer)?;
        let (mut random, password) = (Random::new(self.seed(), "srp", 0), self.password(observer)?);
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

    /// It is never an argument, which other users of a machine can read.
    fn password(&self, observer: &mut dyn Observer) -> Result<Vec<u8>> {
        let (parameter, password) = match &self.password_file {
            Some(path) => {
                let bytes = input::bytes(path)?;
                ("password_file", decode(&bytes).split(['\r', '\n']).take(1).collect())
            }
            None if self.prompt => {
                let cure = "‹prompt› needs a terminal; use ‹password_file›";
                let typed = observer.ask_password();
                ("prompt", typed.map_err(|cause| refuse!(Unusable, "prompt", "{cure}: {cause}"))?)
            }
            None => ("seed", format!("{:x}", Random::new(self.seed(), "password", 0).odd(32))),
        };
        require!(!password.is_empty(), Unusable, parameter, "the password is empty");
        let is_text = !password.contains(char::REPLACEMENT_CHARACTER);
        require!(is_text, Unusable, parameter, "the password is not UTF-8; save it so");
        Ok(password.into_bytes())
    }
}
