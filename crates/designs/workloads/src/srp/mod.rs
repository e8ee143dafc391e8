//! The Secure Remote Password protocol, with every exponentiation on simulated hardware.
//!
//! ```text
//! client                                  host
//! v = g^x ──────────── once ────────────►
//! A = g^a ──────────────────────────────►
//!         ◄────────────────────────────── B = kv + g^b
//! S = (B − k·g^x)^(a + ux)                S = (A·v^u)^b
//! M ────────────────────────────────────►
//!         ◄────────────────────────────── H(A, M, K)
//! ```

mod group;
mod hash;

use cryptosim_catalog::host::{Station, length, private_exponent_bits};
use cryptosim_catalog::{Design, Job, Mode};
use cryptosim_text::require;
use num_bigint::BigUint;
use num_traits::Zero;

pub use self::group::Group;
pub use self::hash::{Version, interleave};
use crate::Error;

/// The step that the host of Groen et al. leaves to software, as u has only 32 bits.
pub const SHORT_STEP: &str = "v^u";

/// A registration and a log-on.
#[derive(Clone)]
pub struct Setup {
    /// Each side has one of these.
    pub design: Design,
    /// Whether the designs run every clock.
    pub mode: Mode,
    /// How k and u are made.
    pub version: Version,
    /// The prime N and the generator g that both sides know.
    pub group: Group,
    /// The user's name.
    pub user: String,
    /// The password that is registered, and the one that is typed at the log-on.
    pub passwords: [Vec<u8>; 2],
    /// s, which is hashed with the password.
    pub salt: Vec<u8>,
    /// a and b, the client's and the host's exponents for this log-on.
    pub secrets: [BigUint; 2],
    /// What an attacker puts in the place of A and of B, if anything.
    pub forged: [Option<BigUint>; 2],
}

/// Who computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The client, once, to make the verifier.
    Registration,
    /// The client at a log-on.
    Client,
    /// The host at a log-on.
    Host,
}

/// One exponentiation of the protocol, and what it cost.
#[derive(Clone, Debug)]
pub struct Step {
    /// Whose design ran it, and when.
    pub side: Side,
    /// In the protocol's symbols.
    pub name: &'static str,
    /// What was computed.
    pub job: Job,
    /// The H that the design ran through: its full length.
    pub exponent_bits: usize,
    /// With the transfers.
    pub cycles: u64,
    /// Through the dual-port memory, if the design has one.
    pub transfer_cycles: u64,
    /// The same if the design stopped at the exponent's true length.
    pub short_cycles: u64,
}

/// What a log-on came to.
#[derive(Clone, Debug)]
pub struct Exchange {
    /// In their order.
    pub steps: Vec<Step>,
    /// v = g^x, which the host keeps in place of the password.
    pub verifier: BigUint,
    /// A and B, as the host and the client received them.
    pub publics: [BigUint; 2],
    /// u, a hash of what was sent.
    pub scrambler: BigUint,
    /// The client's S and the host's.
    pub premasters: [BigUint; 2],
    /// The client's K and the host's.
    pub keys: [Vec<u8>; 2],
    /// The client's proof, and the host's answer unless it rejects that.
    pub proofs: (Vec<u8>, Option<Vec<u8>>),
    /// Whether each side accepted the other's proof.
    pub is_accepted: bool,
}

struct Stations<'a> {
    setup: &'a Setup,
    /// The client's, which also registers, and the host's.
    pair: [Station; 2],
    steps: Vec<Step>,
}

impl Stations<'_> {
    fn power(
        &mut self,
        side: Side,
        name: &'static str,
        base: &BigUint,
        exponent: &BigUint,
    ) -> Result<BigUint, Error> {
        let Setup { design, mode, group, .. } = self.setup;
        let job = Job::new(group.n.clone(), exponent.clone(), base.clone())?;
        let exponent_bits = private_exponent_bits(design, exponent);
        let station = &mut self.pair[usize::from(side == Side::Host)];
        let (outcome, transfer_cycles) =
            station.run(&job.clone().with_exponent_bits(exponent_bits)?, *mode)?;
        let short = design.run(&job.clone().with_exponent_bits(length(exponent))?, *mode)?;
        let [cycles, short_cycles] = [outcome.cycles, short.cycles].map(|it| it + transfer_cycles);
        self.steps.push(Step {
            side,
            name,
            job,
            exponent_bits,
            cycles,
            transfer_cycles,
            short_cycles,
        });
        Ok(outcome.result)
    }
}

/// Registers the user, and logs on.
pub fn run(setup: &Setup) -> Result<Exchange, Error> {
    let Setup { version, group: group @ Group { n, g }, user, salt, secrets: [a, b], .. } = setup;
    let mut stations =
        Stations { setup, pair: [setup.design; 2].map(Station::new), steps: Vec::new() };
    let [registered, x] =
        setup.passwords.each_ref().map(|password| hash::private_key(salt, user, password));
    let k = hash::multiplier(*version, group);
    let received = |index: usize, sent: BigUint| {
        let (name, side, forgery) = [("A", "host", "forge_a"), ("B", "client", "forge_b")][index];
        let (value, parameter, advice) = match setup.forged[index].clone() {
            Some(forged) => (forged, forgery, ""),
            None => {
                (sent, "seed", "; in a small group that happens by chance, so try another ‹seed›")
            }
        };
        require!(
            !(&value % n).is_zero(),
            Unusable,
            parameter,
            "the {side} refuses the log-on, as {name} is 0 mod N{advice}"
        );
        Ok::<_, Error>(value)
    };

    let verifier = stations.power(Side::Registration, "g^x", g, &registered)?;
    let public_a = received(0, stations.power(Side::Client, "g^a", g, a)?)?;
    let public_b = received(1, (&k * &verifier + stations.power(Side::Host, "g^b", g, b)?) % n)?;
    let publics = [&public_a, &public_b];
    let u = hash::scrambler(*version, group, publics);
    require!(!u.is_zero(), Unusable, "seed", "the log-on is refused, as u is 0");

    let blinding = k * stations.power(Side::Client, "g^x", g, &x)? % n;
    let client = stations.power(
        Side::Client,
        "(B - k g^x)^(a + ux)",
        &(&public_b + n - blinding),
        &(a + &u * x),
    )?;
    let scrambled = stations.power(Side::Host, SHORT_STEP, &verifier, &u)?;
    let host = stations.power(Side::Host, "(A v^u)^b", &(&public_a * scrambled), b)?;

    let keys = [&client, &host].map(|premaster| interleave(&premaster.to_bytes_be()));
    // The interleaved hash drops an odd leading byte, so every S below 256 gives the same key.
    require!(
        keys[0] != keys[1] || setup.passwords[0] == setup.passwords[1],
        Unusable,
        "group",
        "this group is too small to tell the two passwords apart; use a larger one"
    );
    let [[proof, awaited], [due, answer]] =
        keys.each_ref().map(|key| hash::proofs(group, user, salt, publics, key));
    let answer = (proof == due).then_some(answer);
    Ok(Exchange {
        steps: stations.steps,
        verifier,
        publics: [public_a, public_b],
        scrambler: u,
        premasters: [client, host],
        keys,
        is_accepted: answer == Some(awaited),
        proofs: (proof, answer),
    })
}
