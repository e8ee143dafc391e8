//! What the templates are told of a block. Addresses count bytes.

use cryptosim_block::Routine;
use cryptosim_block::map::{self, BUS_BITS, COMMANDS, Name, REGIONS, REGISTERS, STATUS, VALID};
use cryptosim_catalog::block::{Block, Rsa, Task};
use cryptosim_catalog::pka::{Purpose, Scheme};
use cryptosim_kernel::counter_width;
use cryptosim_ops::scheme::{Hash, Padding};
use cryptosim_reference::montgomery::ones;
use cryptosim_text::numbers::grouped;
use serde::Serialize;

use crate::rtl::twin::curve_for_test;

const WORD_BYTES: usize = BUS_BITS / 8;

/// What the numbers are, by their names.
const MEANINGS: [(&str, &str); 19] = [
    ("modulus", "N"),
    ("e", "The public exponent"),
    ("p", "The first prime"),
    ("q", "The second prime"),
    ("dp", "d mod (p - 1)"),
    ("dq", "d mod (q - 1)"),
    ("qinv", "1/q mod p"),
    ("base", "The padded digest or the ciphertext, below N"),
    ("digest", "The hash of the message"),
    ("scalar", "The private key"),
    ("nonce", "Secret, uniform and new for each signature. Whoever knows it has the key"),
    ("x", "The public key's x"),
    ("y", "The public key's y"),
    ("r", "The signature's first half"),
    ("s", "The signature's second half"),
    ("u", "The other party's public key"),
    ("result_x", "The shared secret"),
    ("public_key", "The signer's public key"),
    ("challenge", "SHA-512 of the signature's first half, the public key and the message"),
];

#[derive(Serialize)]
pub(super) struct Description {
    pub(super) name: String,
    /// What it does, as the end of a sentence.
    does: String,
    /// The driver's function for a whole job.
    verb: &'static str,
    bus: &'static str,
    pub(super) copies: usize,
    /// From one copy to the next.
    stride: usize,
    pub(super) address_bits: usize,
    pub(super) fingerprint: u32,
    valid: u32,
    registers: Vec<Entry>,
    commands: Vec<Entry>,
    status: Vec<Entry>,
    key: Vec<Field>,
    job: Vec<Field>,
    outputs: Vec<Field>,
    /// Whether byte strings have their lowest byte first.
    is_little_endian: bool,
    /// With commas, of each routine: with the longest exponents, as no job takes more.
    cycles: [String; 3],
    most_cycles: u64,
    /// What stands before a SHA-256 digest in PKCS #1 v1.5, after the filler, if the block is an RSA signer with room for that.
    digest_info: Option<Vec<u8>>,
    /// The operation of its test, and the keys of that test's domain.
    op: &'static str,
    domain: Vec<(&'static str, String)>,
    has_verdict_field: bool,
}

#[derive(Serialize)]
struct Entry {
    name: &'static str,
    value: usize,
    meaning: &'static str,
}

#[derive(Serialize)]
struct Field {
    name: &'static str,
    address: usize,
    words: usize,
    bytes: usize,
    meaning: &'static str,
}

fn entries(names: &[Name], unit: usize) -> Vec<Entry> {
    names
        .iter()
        .map(|&Name { name, value, meaning }| Entry { name, value: unit * value, meaning })
        .collect()
}

fn meaning(name: &str, block: &Block) -> &'static str {
    match (name, block.purpose()) {
        ("exponent", Purpose::Verify) => "The public exponent",
        ("exponent", _) => "The private exponent",
        ("modulus", Purpose::Verify) => {
            "N, with its top bit set. Under any other, no signature is valid"
        }
        ("signature", _) => "The signature",
        ("result", Purpose::Agree) => "The shared secret",
        ("result", _) => "The signature or the plaintext",
        _ => MEANINGS.iter().find(|it| it.0 == name).map_or("", |it| it.1),
    }
}

/// Its name, its test's operation, and that test's domain beside its bits.
fn identify(block: &Block) -> (String, &'static str, Vec<(&'static str, String)>) {
    let (bits, quoted) =
        (block.bits, |hash: Hash| ("hash", format!("\"sha{}\"", 8 * hash.bytes())));
    let signer = |refused: &[&str]| {
        (format!("rsa_sign_{bits}"), "rsa-crt", vec![("exclude", format!("{refused:?}"))])
    };
    match &block.task {
        &Task::Rsa(Rsa::Verify(hash)) => (
            format!("rsa_verify_{bits}"),
            "rsa-verify",
            vec![quoted(hash), ("exponent_bits", BUS_BITS.to_string())],
        ),
        Task::Rsa(Rsa::Sign) => signer(&["operand-unreduced"]),
        Task::Rsa(Rsa::SignByCrt(_)) => signer(&["operand-unreduced", "primes-long"]),
        Task::Engine(design) => {
            let (scheme, op) = (&design.scheme, design.scheme.name());
            let curve =
                block.curve_name().map_or(String::new(), |it| format!("_{}", it.to_lowercase()));
            let file = scheme.curve().map(|it| ("curve", format!("{:?}", curve_for_test(it).0)));
            let hash = scheme.digest_bytes().map(|bytes| quoted(Hash::holding(8 * bytes)));
            (op.replace('-', "_") + &curve, op, file.into_iter().chain(hash).collect())
        }
    }
}

impl Description {
    pub(super) fn new(block: &Block, copies: usize) -> Self {
        let (map, (name, op, mut domain)) = (&block.program.map, identify(block));
        let region_bytes = WORD_BYTES << map.region_bits();
        let fields = |fields: &[map::Field], region: Name| {
            let field = |it: &map::Field| Field {
                name: it.name,
                address: region.value * region_bytes + WORD_BYTES * it.offset,
                words: it.words(),
                bytes: it.bits.div_ceil(8),
                meaning: meaning(it.name, block),
            };
            fields.iter().map(field).collect()
        };
        let (stride, (key, job)) =
            (REGIONS.len().next_power_of_two() * region_bytes, map.key_and_job());
        let longest = [ones(block.core_bits()), ones(BUS_BITS)];
        let cycles = [Routine::Wipe, Routine::FirstJob, Routine::Job]
            .map(|it| block.cycles(it, longest.each_ref()));
        let numbers =
            map.inputs.iter().chain(&map.outputs).map(|it| format!(" {} {}", it.name, it.bits));
        let identity =
            Hash::Sha256.digest(numbers.fold(name.clone(), |all, it| all + &it).as_bytes());
        let scheme =
            if let Task::Engine(design) = &block.task { Some(&design.scheme) } else { None };
        let is_rsa_signer = scheme.is_none() && block.purpose() == Purpose::Sign;
        domain.insert(0, ("bits", block.bits.to_string()));
        Self {
            verb: ["sign", "verify", "agree"][block.purpose() as usize],
            bus: block.bus.name(),
            copies,
            stride,
            address_bits: counter_width(copies * stride - 1),
            fingerprint: u32::from_be_bytes(std::array::from_fn(|place| identity[place])),
            valid: VALID,
            registers: entries(&REGISTERS, WORD_BYTES),
            commands: entries(&COMMANDS, 1),
            status: entries(&STATUS, 1),
            key: fields(key, REGIONS[1]),
            job: fields(job, REGIONS[1]),
            outputs: fields(&map.outputs, REGIONS[2]),
            is_little_endian: scheme.is_some_and(|it| it.curve().is_none()),
            cycles: cycles.map(grouped),
            most_cycles: cycles.into_iter().max().unwrap_or(0),
            digest_info: (is_rsa_signer && block.bits >= Padding::Pkcs1.least_bits(Hash::Sha256))
                .then(|| Hash::Sha256.digest_info()),
            has_verdict_field: !is_rsa_signer && scheme != Some(&Scheme::X25519),
            name,
            does: block.does(),
            op,
            domain,
        }
    }

    /// The comment at the head of its top module.
    pub(super) fn head(&self) -> [String; 2] {
        [
            format!("// This block {}.", self.does),
            "// README.md has its registers. `cryptosim rtl` has set every module's parameters; they go together, so change none.".to_owned(),
        ]
    }
}
