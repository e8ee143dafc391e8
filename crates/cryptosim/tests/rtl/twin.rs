//! Building a design's Verilog twin and driving its host port. The race shares this file.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use cryptosim::{BigUint, Design, Job, ecc};
use cryptosim_catalog::ecc::host::Loaded;
use cryptosim_catalog::pka;
use cryptosim_catalog::{Arch, Choice, Exponentiation, Run, host};
use cryptosim_ecc::program::Program;
use cryptosim_ecc::{Operands, Processor};
use cryptosim_kernel::{Bits, Description, Machine, Model};
use cryptosim_pka::program::span;
use std::ops::Range;
use tempfile::{NamedTempFile, TempDir};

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

/// Builds the C libraries in the program's own profile, and gives their folder.
pub(crate) fn libraries() -> &'static Path {
    let folder = Path::new(env!("CARGO_BIN_EXE_cryptosim")).parent().unwrap();
    // With a test among the targets, the dependencies have the features that they were built with.
    let flags = match folder.ends_with("release") {
        true => "-p cryptosim-ffi --release",
        false => "--lib --test rtl",
    };
    let mut cargo = Command::new(env!("CARGO"));
    run(cargo.arg("build").args(flags.split(' ')).current_dir(env!("CARGO_MANIFEST_DIR")));
    folder
}

/// A twin sized for one job.
pub(crate) struct Twin {
    pub(crate) description: &'static Description,
    pub(crate) top: String,
    pub(crate) folder: PathBuf,
    /// Each name with its value in Verilog.
    pub(crate) parameters: Vec<(&'static str, String)>,
    pub(crate) port_bits: usize,
    /// The operand's code, the address and the word of each write.
    pub(crate) writes: Vec<(usize, usize, BigUint)>,
    pub(crate) host: Host,
    /// What Verilator is given: the top module's file, and whatever else it needs.
    pub(crate) sources: Vec<String>,
    /// Starts the model on the same job.
    pub(crate) model: Box<dyn Fn() -> Box<dyn Model>>,
}

/// What the host does beside writing.
pub(crate) enum Host {
    /// It gives H, and the result streams out.
    Listens { exponent_bits: usize },
    /// It reads the result from these memories and addresses.
    Reads { places: Vec<[usize; 2]>, _program: NamedTempFile },
    /// It reads it from these addresses of a signature engine, which `rtl` has written to this folder.
    Addresses { outputs: Range<usize>, _folder: TempDir },
}

/// The words of a value of `bits` bits, with their addresses.
fn words(
    value: &Bits,
    bits: usize,
    port_bits: usize,
) -> impl Iterator<Item = (usize, BigUint)> + use<> {
    let (value, bound) = (host::to_integer(value), BigUint::from(1u32) << port_bits);
    (0..bits.div_ceil(port_bits))
        .map(move |address| (address, (&value >> (address * port_bits)) % &bound))
}

impl Twin {
    pub(crate) fn new(design: &Design, job: &Job) -> Self {
        let (run, hardware) = (Exponentiation::new(design, job).unwrap(), host::hardware(design));
        let operands = run.operands.clone();
        let (k, e_bits) = (design.bits(), design.bits().max(operands.exponent_bits));
        let mut parameters = vec![("K", k), ("E_BITS", e_bits)];
        parameters.extend(hardware.twin_parameters().unwrap());
        let port_bits = hardware.method().word_bits.unwrap_or(1);

        let values = [&operands.modulus, &operands.base, &operands.r_squared, &operands.exponent];
        let mut writes = Vec::new();
        for (code, (value, bits)) in
            values.into_iter().zip([k + 3, k + 3, k + 3, e_bits]).enumerate()
        {
            writes
                .extend(words(value, bits, port_bits).map(|(address, word)| (code, address, word)));
        }
        let name = design.name().replace('-', "_");
        let top = run.description().twin.unwrap();
        Self {
            description: run.description(),
            top: top.to_owned(),
            sources: vec![format!("{top}.v")],
            folder: rtl_folder().join(name),
            parameters: parameters
                .into_iter()
                .map(|(name, value)| (name, value.to_string()))
                .collect(),
            port_bits,
            writes,
            host: Host::Listens { exponent_bits: operands.exponent_bits },
            model: Box::new(move || run.model()),
        }
    }

    pub(crate) fn on_curve(design: &ecc::Design, job: &ecc::Job) -> Self {
        let loaded = Loaded::new(design, job).unwrap();
        Self::of_program(&loaded.program.to_memh(), loaded.program, loaded.operands)
    }

    /// The elliptic-curve twin on `exported`, beside the model on `program`.
    pub(crate) fn of_program(exported: &str, program: Arc<Program>, operands: Operands) -> Self {
        let (file, s) = (NamedTempFile::new().unwrap(), program.config.words());
        std::fs::write(file.path(), exported).unwrap();
        let mut parameters = vec![("S", s.to_string()), ("PROGRAM", format!("{:?}", file.path()))];
        for name in ["MULTIPLIERS", "SLOTS", "INSTRUCTIONS", "SCALAR_BITS"] {
            let rest = exported.split_once(&format!("{name} = ")).unwrap().1;
            parameters.push((name, rest.chars().take_while(char::is_ascii_digit).collect()));
        }
        let scalar = words(&operands.scalar, program.scalar_bits, 32);
        let mut writes: Vec<_> = scalar.map(|(address, word)| (1, address, word)).collect();
        for (slot, value) in program.host_writes(&operands) {
            writes.extend(
                words(&value, 32 * s, 32).map(|(word, value)| (0, 32 * slot + word, value)),
            );
        }
        let places = program
            .outputs
            .iter()
            .flat_map(|it| (0..s).map(|word| [it.memory, 32 * it.slot + word]));
        Self {
            description: &cryptosim_ecc::DESCRIPTION,
            top: "ecc_processor".to_owned(),
            sources: vec!["ecc_processor.v".to_owned()],
            folder: rtl_folder().join("ecc"),
            parameters,
            port_bits: 32,
            writes,
            host: Host::Reads { places: places.collect(), _program: file },
            model: Box::new(move || Machine::boxed(Processor::start(program.clone(), &operands))),
        }
    }

    /// The signature engine that these `flags` of `rtl` name, which is the design of `job`.
    pub(crate) fn of_engine(flags: &str, job: pka::Loaded) -> Self {
        let (folder, program) = (TempDir::new().unwrap(), job.design.program.clone());
        let line = format!("rtl --arch pka --count 1 {flags} --out");
        let mut command = Command::new(env!("CARGO_BIN_EXE_cryptosim"));
        run(command.args(line.split(' ')).arg(folder.path()).current_dir(rtl_folder()));
        let (port_bits, mut writes) = (program.config.word_bits(), Vec::new());
        for (place, value) in program.inputs.iter().zip(job.inputs()) {
            let words = words(&host::to_bits(value), place.words * port_bits, port_bits);
            writes.extend(words.map(|(word, value)| (0, place.address + word, value)));
        }
        Self {
            description: job.description(),
            top: "pka_engine".to_owned(),
            sources: vec!["pka_engine.v".to_owned()],
            folder: folder.path().to_owned(),
            parameters: Vec::new(),
            port_bits,
            writes,
            host: Host::Addresses { outputs: span(&program.outputs), _folder: folder },
            model: Box::new(move || job.model()),
        }
    }

    /// The word-serial twin inside its scoreboard.
    pub(crate) fn in_lockstep(self) -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let sources = [
            root.join("crates/ffi/include/cryptosim_pkg.sv"),
            rtl_folder().join("lockstep/serial_scoreboard.sv"),
            libraries().join("libcryptosim_ffi.a"),
        ];
        Self {
            top: "serial_scoreboard".to_owned(),
            sources: sources.map(|path| path.display().to_string()).into(),
            ..self
        }
    }

    /// With the driver writing all signals to `out.vcd`.
    pub(crate) fn traced(mut self) -> Self {
        self.sources.push("--trace".to_owned());
        self
    }

    /// Verilator on this twin, with every lint on.
    pub(crate) fn verilator(&self) -> Command {
        let mut command = Command::new("verilator");
        command.args(["-Wall", "--top-module", &self.top, "-y"]).arg(&self.folder);
        command.args(&self.sources);
        command.args(self.parameters.iter().map(|(name, value)| format!("-G{name}={value}")));
        command
    }

    /// Compiles the twin for speed in `folder`, and gives the command that runs the job.
    pub(crate) fn verilate(&self, folder: &Path) -> impl Fn() -> Command + use<> {
        let (define, arguments) = match &self.host {
            Host::Listens { .. } => ("", Vec::new()),
            Host::Reads { places, .. } => ("-DHOST_READS", places.concat()),
            Host::Addresses { outputs, .. } => ("-DENGINE", outputs.clone().collect()),
        };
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
                &format!("-O3 -march=native {define}"),
                "-MAKEFLAGS",
                "OPT_FAST=-O3 OPT_GLOBAL=-O3",
                "--Mdir",
            ])
            .arg(folder)
            .arg(rtl_folder().join("driver.cpp")));
        std::fs::write(folder.join("jobs.txt"), self.job()).unwrap();
        let folder = folder.to_owned();
        move || {
            let mut command = Command::new(folder.join("Vtwin"));
            command
                .current_dir(&folder)
                .args(arguments.iter().map(usize::to_string))
                .stdin(std::fs::File::open(folder.join("jobs.txt")).unwrap());
            command
        }
    }

    /// The lines that make the driver run the job.
    pub(crate) fn job(&self) -> String {
        let writes =
            self.writes.iter().map(|(code, address, word)| format!("{code} {address} {word:x}\n"));
        let exponent_bits = match self.host {
            Host::Listens { exponent_bits } => exponent_bits,
            Host::Reads { .. } | Host::Addresses { .. } => 0,
        };
        format!("{}start {exponent_bits}\n", writes.collect::<String>())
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

/// The seeded job of `scheme` on a signature engine of these `dsps`.
pub(crate) fn seeded_protocol(dsps: usize, scheme: pka::Scheme) -> pka::Loaded {
    let choice = Choice::parse(Arch::Pka, [("dsps", dsps.to_string())]).unwrap().choice;
    choice.build_pka(scheme.clone(), None).unwrap().load(scheme.seeded(1)).unwrap()
}

/// k·G with a seeded k on a built-in curve.
pub(crate) fn seeded_multiplication(curve: &str) -> (BigUint, ecc::Job) {
    let curve = ecc::Curve::named(curve).unwrap();
    let scalar = cryptosim_reference::random::Random::new(1, "twin", 0).below(curve.order());
    (scalar.clone(), ecc::Job::multiply(&curve, scalar, curve.generator().clone()).unwrap())
}
