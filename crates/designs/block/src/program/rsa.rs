//! RSA on one ring of full size.

use cryptosim_kernel::{Bits, Settings};

use super::writer::Writer;
use super::{CHECK, JOIN, LOAD, PREPARE, Program, REPEAT, WORK, crt};
use crate::instruction::Op;
use crate::map::BUS_BITS;
use crate::{Core, Map, Ring};

/// What a block does with RSA. A public exponent has up to 32 bits.
#[derive(Clone, Debug)]
pub enum RsaJob {
    /// The verdict on a signature, under a modulus of just the block's length.
    Verify {
        /// What a signature of a digest of zeros comes to under the public key.
        padding: Bits,
        /// A digest's length.
        digest_bits: usize,
    },
    /// The private operation.
    Sign,
    /// The same in halves.
    SignByCrt {
        /// 2 for both at once, or 1.
        rings: usize,
    },
}

impl Program {
    /// For keys of `bits` bits, on rings with these `settings`.
    pub fn rsa(job: &RsaJob, bits: usize, settings: Settings) -> Self {
        match job {
            RsaJob::Verify { padding, digest_bits } => {
                verify(bits, settings, padding, *digest_bits)
            }
            RsaJob::Sign => sign(bits, settings),
            &RsaJob::SignByCrt { rings } => crt::sign(bits, settings, rings),
        }
    }
}

/// One flipped bit in the ring's modulus or exponent would admit a signature that anyone can make.
/// So each check has a power of its own, from the inputs. A wrong R² only spoils both.
fn verify(bits: usize, settings: Settings, padding: &Bits, digest_bits: usize) -> Program {
    let (sizes, key) = (Ring::new(bits, settings), [("modulus", bits), ("exponent", BUS_BITS)]);
    let map = Map::new(&key, &[("digest", digest_bits), ("signature", bits)], &[]);
    let (mut it, ring) = (Writer::new(Core::Rings(sizes, 1), map), sizes.places(0));
    let [given, exponent, digest, signature] =
        ["modulus", "exponent", "digest", "signature"].map(|name| it.input(name));
    let (modulus, padding) = (it.reserve(ring.a.length), it.constant(padding, ring.a.length));
    it.end_wipe();

    for (check, [loading, working]) in [[&LOAD, &WORK], [&REPEAT; 2]].into_iter().enumerate() {
        it.phase = loading;
        it.load(modulus, given);
        it.set(ring.modulus, modulus);
        if check == 0 {
            it.find_r_squared(&sizes, ring, modulus, bits - 1);
        }
        it.load(ring.a, signature);
        it.pass(Op::Below, ring.a, modulus);
        it.phase = working;
        it.raise_quickly(ring, exponent);
        it.pass(Op::Subtract, ring.a, padding);
        it.pass(Op::Match, ring.a, digest);
        it.check(check);
    }
    it.finish()
}

/// The check reads the answer back from where the host will read it. A base of N or more fails it.
fn sign(bits: usize, settings: Settings) -> Program {
    let key = [("modulus", bits), ("e", BUS_BITS), ("exponent", bits)];
    let (sizes, map) =
        (Ring::new(bits, settings), Map::new(&key, &[("base", bits)], &[("result", bits)]));
    let (mut it, ring) = (Writer::new(Core::Rings(sizes, 1), map), sizes.places(0));
    let [given, public, private, base] =
        ["modulus", "e", "exponent", "base"].map(|name| it.input(name));
    let (modulus, result) = (it.reserve(ring.a.length), it.output("result"));
    it.wipe_own();
    it.wipe_ring(ring);
    it.end_wipe();

    // The ring keeps both from job to job.
    it.phase = &PREPARE;
    it.load(modulus, given);
    it.set(ring.modulus, modulus);
    it.find_r_squared(&sizes, ring, modulus, 0);

    it.begin_job();
    it.phase = &LOAD;
    it.load(ring.a, base);
    it.phase = &WORK;
    it.raise(ring, private, bits);
    it.phase = &JOIN;
    it.reduce_once(ring, modulus);
    it.set(result, ring.a);

    it.phase = &CHECK;
    it.load(ring.a, result);
    it.raise_quickly(ring, public);
    it.reduce_once(ring, modulus);
    for check in 0..2 {
        it.pass(Op::Match, ring.a, base);
        it.check(check);
    }
    it.finish()
}
