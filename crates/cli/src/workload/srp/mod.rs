//! `cryptosim workload srp`.

mod report;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use cryptosim_catalog::Mode;
use cryptosim_catalog::host;
use cryptosim_catalog::spec::Spec;
use cryptosim_reference::random::Random;
use cryptosim_vectors::{Generator, Hex, Op, Parameters, Set, Writer};
use cryptosim_workloads::srp::{self, Exchange, Group, Setup, Version};

use self::report::Report;
use crate::Mismatch;
use crate::console::{Console, note};
use crate::layout::hex;
use crate::options::{DesignArgs, ModeArg};
use crate::values::count;
use crate::vectors::LayoutArgs;
use cryptosim_tasks::hardware::Hardware;
use cryptosim_tasks::input;
use cryptosim_tasks::staging::StagedFolder;

/// Register a user and log on with SRP, with each exponentiation on an RSA design
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP, mut_args(usual_design))]
pub(super) struct Args {
    /// The protocol
    #[arg(long, default_value = "3", ignore_case = true, alias = "srp")]
    protocol: Protocol,
    /// The bits of an RFC 5054 group, or a TOML file with n and g
    #[arg(long, value_name = "BITS|FILE", default_value = "1024")]
    group: String,
    /// The user's name
    #[arg(long, default_value = "user")]
    user: String,
    /// Take the password from this file's first line [default: one from the seed]
    #[arg(long, value_name = "FILE")]
    password_file: Option<PathBuf>,
    /// Ask for the password on the terminal
    #[arg(long, conflicts_with = "password_file")]
    prompt: bool,
    /// Log on with another password than the registered one
    #[arg(long)]
    wrong_password: bool,
    /// Send this in the place of A
    #[arg(long, value_name = "A")]
    forge_a: Option<String>,
    /// Send this in the place of B
    #[arg(long, value_name = "B")]
    forge_b: Option<String>,
    /// Seed for the salt, a and b
    #[arg(long, default_value = "1", value_parser = count::<u64>)]
    seed: u64,
    /// How to run the design
    #[arg(long, default_value = "fast", ignore_case = true)]
    mode: ModeArg,
    /// Take T_CK and area from this table in place of the paper's
    #[arg(long, value_name = "FILE")]
    timing: Option<PathBuf>,
    /// Write the exponentiations as a set of vectors into this new or empty folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    design: DesignArgs,
    #[command(flatten)]
    layout: LayoutArgs,
}

const AFTER_HELP: &str = "\
Examples:
  cryptosim workload srp
  cryptosim workload srp --protocol 6a --group 2048 --arch systolic --radix 16 --arrays 2
  cryptosim workload srp --arch serial --password-file password.txt --out exchange --format lines";

/// The sizes of the paper's Table 1.
const SALT_BITS: usize = 80;
const SECRET_BITS: usize = 256;

/// The paper's array is the default, and nothing on curves applies.
fn usual_design(arg: clap::Arg) -> clap::Arg {
    match arg.get_id().as_str() {
        "arch" => arg
            .default_value("systolic")
            .hide_possible_values(true)
            .help("The RSA design: serial, carry-save or systolic"),
        "format" => arg.requires("out"),
        "curve" | "multipliers" | "algorithm" | "memory" => arg.hide(true),
        "s" | "variant" | "radix" | "window" | "arrays" => {
            arg.requires(clap::builder::Resettable::Reset)
        }
        _ => arg,
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Protocol {
    /// SRP-3 of RFC 2945, as in the paper
    #[value(name = "3", aliases = ["srp-3", "srp3"])]
    Three,
    /// SRP-6a of RFC 5054
    #[value(name = "6a", aliases = ["srp-6a", "srp6a"])]
    SixA,
}

pub(super) fn execute(args: &Args, console: &mut Console) -> Result<()> {
    let is_rsa = !args.design.is_ecc() && !args.design.is_system() && !args.design.has_curve();
    ensure!(is_rsa, "SRP runs on a bare RSA design; use --arch serial, carry-save or systolic");
    let table = args.timing.as_deref().map(input::timing_table).transpose()?;
    let folder = args.out.as_deref().map(StagedFolder::create_empty).transpose()?;
    let setup = args.setup()?;
    let hardware =
        Hardware::bare(&host::timing(&setup.design, table.as_ref()), setup.design.name())?;
    let exchange = srp::run(&setup)?;
    if let Some(folder) = folder {
        let parameters = parameters(&setup, &exchange, args.seed);
        let layouts = args.layout.request().layouts(&parameters)?;
        Writer::new(Set::new(Generator::V1, parameters)?, layouts)?.write(&folder.path(), drop)?;
        folder.commit_all()?;
        note("the vectors hold x, a and b; x allows guesses at the password");
    }
    let report = Report { setup, exchange, hardware };
    if console.is_json() {
        console.object(&report.json())?
    } else {
        console.line(report.text())?
    }
    ensure!(
        report.exchange.is_accepted,
        Mismatch("the log-on failed: the two sides have different keys".into())
    );
    Ok(())
}

impl Args {
    fn setup(&self) -> Result<Setup> {
        let (name, path) = (self.group.trim(), Path::new(&self.group));
        let group = match Group::standard(name) {
            Some(group) => group,
            None if path.exists() => input::parsed(path, "a group", Group::parse)?,
            None => {
                bail!("--group {name} is no file, nor 1024, 1536, 2048, 3072, 4096, 6144 or 8192")
            }
        };
        let design = self.design.build(Some(&group.n))?;
        let (mut random, password) = (Random::new(self.seed, "srp", 0), self.password()?);
        let typed = [&password[..], if self.wrong_password { b"?" } else { b"" }].concat();
        let forged = |flag, text: &Option<String>| {
            text.as_deref().map(|it| input::number(flag, it)).transpose()
        };
        Ok(Setup {
            design,
            mode: self.mode.into(),
            version: if matches!(self.protocol, Protocol::Three) {
                Version::Three
            } else {
                Version::SixA
            },
            group,
            user: self.user.clone(),
            passwords: [password, typed],
            salt: random.odd(SALT_BITS).to_bytes_be(),
            secrets: [random.bits(SECRET_BITS), random.bits(SECRET_BITS)],
            forged: [forged("--forge-a", &self.forge_a)?, forged("--forge-b", &self.forge_b)?],
        })
    }

    fn password(&self) -> Result<Vec<u8>> {
        let password = match &self.password_file {
            Some(path) => {
                cryptosim_text::decode(&input::bytes(path)?).split(['\r', '\n']).take(1).collect()
            }
            None if self.prompt => rpassword::prompt_password("Password: ")
                .context("--prompt needs a terminal; use --password-file")?,
            None => hex(&Random::new(self.seed, "password", 0).odd(32)),
        };
        ensure!(!password.is_empty(), "the password is empty");
        ensure!(!password.contains('\u{fffd}'), "the password is not UTF-8; save it so");
        Ok(password.into_bytes())
    }
}

fn parameters(
    Setup { design, group, mode, .. }: &Setup,
    Exchange { steps, .. }: &Exchange,
    seed: u64,
) -> Parameters {
    let spec = Spec::of(design);
    Parameters {
        op: Op::Modexp,
        bits: design.bits(),
        r_bits: design.r_bits(),
        word_bits: spec.word_bits().unwrap_or(32),
        exponent_bits: steps.iter().map(|step| step.exponent_bits).max(),
        design: Some(spec),
        stepped: *mode == Mode::Step,
        modulus: Some(Hex(group.n.clone())),
        key: None,
        curve: None,
        given: steps
            .iter()
            .map(|step| [step.job.base(), step.job.exponent()].map(|it| Hex(it.clone())).to_vec())
            .collect(),
        seed,
        start: 0,
        count: steps.len() as u64,
        include: Vec::new(),
        exclude: Vec::new(),
        steps: None,
    }
}
