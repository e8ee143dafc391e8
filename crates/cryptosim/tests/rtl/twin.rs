//! Building a design's Verilog twin and driving its host port. The race shares this file.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use cryptosim::{BigUint, Design, Job};
use cryptosim_catalog::host;
use cryptosim_catalog::spec::{Controller, Spec};

pub(crate) fn rtl_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/rtl")
}

/// Runs a tool and gives its stdout. A tool that is missing or fails is a failure.
pub(crate) fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|cause| panic!("cannot run {command:?}: {cause}"));
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{command:?} failed:\n{stdout}{stderr}");
    stdout.into_owned()
}

/// A twin sized for one job.
pub(crate) struct Twin {
    pub(crate) top: String,
    pub(crate) folder: PathBuf,
    pub(crate) parameters: Vec<(&'static str, usize)>,
    pub(crate) port_bits: usize,
    pub(crate) exponent_bits: usize,
    /// The operand's code, the address and the word of each write.
    pub(crate) writes: Vec<(usize, usize, BigUint)>,
}

impl Twin {
    pub(crate) fn new(design: &Design, job: &Job) -> Self {
        let operands = host::operands(design, job).unwrap();
        let (k, e_bits) = (design.bits(), design.bits().max(operands.exponent_bits));
        let mut parameters = vec![("K", k), ("E_BITS", e_bits)];
        let port_bits = match Spec::of(design) {
            Spec::Serial { variant, s } => {
                parameters
                    .extend([("S", s), ("CILARDO", usize::from(variant == Controller::Cilardo))]);
                s
            }
            Spec::CarrySave => 1,
            Spec::Systolic => 8,
        };

        let values = [&operands.modulus, &operands.base, &operands.r_squared, &operands.exponent];
        let mut writes = Vec::new();
        for (code, (value, bits)) in
            values.into_iter().zip([k + 3, k + 3, k + 3, e_bits]).enumerate()
        {
            let word = |address| {
                (host::to_integer(value) >> (address * port_bits))
                    % (BigUint::from(1u32) << port_bits)
            };
            writes.extend(
                (0..bits.div_ceil(port_bits)).map(|address| (code, address, word(address))),
            );
        }
        let name = design.name().replace('-', "_");
        Self {
            top: format!("{name}_rsa"),
            folder: rtl_folder().join(name),
            parameters,
            port_bits,
            exponent_bits: operands.exponent_bits,
            writes,
        }
    }

    /// Verilator on this twin, with every lint on.
    pub(crate) fn verilator(&self) -> Command {
        let mut command = Command::new("verilator");
        command.args(["-Wall", "--top-module", &self.top, "-y"]).arg(&self.folder);
        command.arg(self.folder.join(&self.top).with_extension("v"));
        command.args(self.parameters.iter().map(|(name, value)| format!("-G{name}={value}")));
        command
    }

    /// Compiles the twin for speed in `folder`, and gives the command that runs the job.
    pub(crate) fn verilate(&self, folder: &Path) -> impl Fn() -> Command + use<> {
        run(self
            .verilator()
            .args(
                "--cc --exe --build -j 2 --prefix Vtwin -O3 --x-assign fast --x-initial fast"
                    .split(' '),
            )
            // Unrolled, the systolic array's loop over its units runs four times as fast.
            .args(["--unroll-count", "9999", "--unroll-stmts", "9999999"])
            .args([
                "-CFLAGS",
                "-O3 -march=native",
                "-MAKEFLAGS",
                "OPT_FAST=-O3 OPT_GLOBAL=-O3",
                "--Mdir",
            ])
            .arg(folder)
            .arg(rtl_folder().join("driver.cpp")));
        let mut words = String::new();
        for (code, address, word) in &self.writes {
            writeln!(words, "{code} {address} {word:x}").unwrap();
        }
        std::fs::write(folder.join("words.txt"), words).unwrap();
        let (folder, exponent_bits) = (folder.to_owned(), self.exponent_bits);
        move || {
            let mut command = Command::new(folder.join("Vtwin"));
            command
                .arg(exponent_bits.to_string())
                .stdin(std::fs::File::open(folder.join("words.txt")).unwrap());
            command
        }
    }

    /// The raw result and the cycles in the driver's output.
    pub(crate) fn answer(&self, output: &str) -> (BigUint, u64) {
        let (words, cycles) = output.trim().rsplit_once('\n').unwrap();
        let word = |(index, hex): (usize, &str)| {
            BigUint::parse_bytes(hex.as_bytes(), 16).unwrap() << (index * self.port_bits)
        };
        (words.lines().enumerate().map(word).sum(), cycles.parse().unwrap())
    }
}

/// A seeded job with a modulus of `bits` bits and an exponent of `exponent_bits`.
pub(crate) fn seeded_job(bits: usize, exponent_bits: usize, index: u64) -> Job {
    let mut random = cryptosim_reference::random::Random::new(1, "twin", index);
    Job::new(random.odd(bits), random.odd(exponent_bits), random.bits(bits)).unwrap()
}
