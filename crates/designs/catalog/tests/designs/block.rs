//! Blocks on a bus: their answers, their refusals and their cycles.

use cryptosim_block::{Routine, Steward};
use cryptosim_catalog::block::{Block, Bus, Rsa};
use cryptosim_catalog::host::to_bits;
use cryptosim_catalog::pka::{Purpose, Scheme};
use cryptosim_catalog::{Arch, Choice, Mode, ecc};
use cryptosim_reference::montgomery::ones;
use cryptosim_reference::prime::random_prime;
use cryptosim_reference::random::Random;
use cryptosim_reference::rsa::RsaKey;
use cryptosim_reference::signature::{Hash, Padding};
use num_bigint::BigUint;

fn ring(random: &mut Random) -> Choice {
    let mut from = |least: u32, count: u32| (random.below(&count.into()) + least).to_string();
    let settings =
        [("s", from(8, 57)), ("dsps", from(1, 6)), ("depth", from(1, 3)), ("window", from(1, 4))];
    Choice::parse(Arch::Dsp, settings).unwrap().choice
}

fn signing(key: &RsaKey, base: BigUint) -> Vec<(&'static str, BigUint)> {
    let (RsaKey { modulus, public_exponent, .. }, it) = (key.clone(), key.private.clone().unwrap());
    let names = ["modulus", "e", "exponent", "p", "q", "dp", "dq", "qinv", "base"];
    names
        .into_iter()
        .zip([modulus, public_exponent, it.d, it.p, it.q, it.dp, it.dq, it.qinv, base])
        .collect()
}

/// Both modes must agree with num-bigint, and with the cycles that the program adds up to.
fn is_valid(block: &Block, inputs: Vec<(&str, BigUint)>, exponents: [&BigUint; 2]) -> bool {
    let inputs = block.fitted(inputs).unwrap();
    let [stepped, fast] = [Mode::Step, Mode::Fast].map(|mode| block.run(&inputs, mode).unwrap());
    let cycles: u64 = stepped.phases.iter().map(|it| it.1).sum();
    assert_eq!(stepped.phases, fast.phases);
    assert_eq!(
        cycles + stepped.prepare_cycles,
        block.cycles(Routine::FirstJob, exponents),
        "{:?}",
        block.choice
    );
    stepped.answer.is_some()
}

#[test]
fn signers_take_any_key_that_fits_and_any_base_below_it() {
    for seed in 0..60 {
        let random = &mut Random::new(1, "block", seed);
        let (bits, task) = (
            24 + 3 * seed as usize,
            [Rsa::Sign, Rsa::SignByCrt(1), Rsa::SignByCrt(2)][seed as usize % 3],
        );
        let choice = ring(random);
        // With a window of 1 each half has its own time.
        if task != Rsa::Sign && choice.number("window") == Some(1) {
            continue;
        }
        // Either prime may be far the shorter.
        let lengths = [[bits / 2; 2], [5, bits / 2], [bits / 2, 5], [9, 8]][seed as usize % 4];
        let draw = || {
            RsaKey::from_primes(
                random_prime(random, lengths[0], |_| true),
                random_prime(random, lengths[1], |_| true),
                65537u32.into(),
            )
        };
        let key = std::iter::repeat_with(draw).flatten().next().unwrap();
        let (block, private) =
            (Block::rsa(choice, bits, task, Bus::Apb).unwrap(), key.private.as_ref().unwrap());
        let n = &key.modulus;
        for base in [
            BigUint::ZERO,
            private.p.clone(),
            private.q.clone(),
            n - 1u32,
            random.below(n),
            n.clone(),
            ones(bits),
        ] {
            let is_due = base < *n;
            assert_eq!(
                is_valid(&block, signing(&key, base), [&private.d, &key.public_exponent]),
                is_due
            );
        }
    }
}

#[test]
fn a_key_with_a_wrong_part_signs_nothing() {
    let key = RsaKey::generate(128, &mut Random::new(1, "key", 0));
    for task in [Rsa::Sign, Rsa::SignByCrt(2)] {
        let block = Block::rsa(Choice::usual(Arch::Dsp), 128, task, Bus::Apb).unwrap();
        let right = block.fitted(signing(&key, ones(100))).unwrap();
        // With CRT the modulus only bounds the base.
        for wrong in usize::from(task != Rsa::Sign)..block.program.map.key_fields {
            // Modulo a tiny prime a check passes by chance, so each number keeps its size.
            for spoilt in [2, right[wrong].bits() - 2].map(|bit| &right[wrong] ^ (ones(1) << bit)) {
                let (mut inputs, mut steward) = (
                    Vec::from_iter(right.iter().map(to_bits)),
                    Steward::new(&block.program, false),
                );
                inputs[wrong] = to_bits(&spoilt);
                steward.write(&inputs);
                steward.run(Routine::FirstJob);
                assert!(steward.read().is_none(), "{task:?} with {spoilt} as number {wrong}");
            }
        }
    }
}

#[test]
fn a_verifier_takes_the_one_signature_below_n() {
    for (seed, bits) in (0..).zip([489, 500, 511, 521]) {
        let random = &mut Random::new(1, "verifier", seed);
        let (key, digest) = (RsaKey::generate(bits, random), Hash::Sha256.digest(b"firmware"));
        let block = Block::rsa(ring(random), bits, Rsa::Verify(Hash::Sha256), Bus::Apb).unwrap();
        let padded = BigUint::from_bytes_be(&Padding::pkcs1_block(&digest, bits.div_ceil(8)));
        let right = padded.modpow(&key.private.unwrap().d, &key.modulus);
        for signature in
            [right.clone(), &right + &key.modulus, &right + 1u32, padded, BigUint::ZERO]
        {
            let (is_due, mut steward) = (signature == right, Steward::new(&block.program, false));
            let inputs = [
                key.modulus.clone(),
                key.public_exponent.clone(),
                BigUint::from_bytes_be(&digest),
                signature,
            ];
            // The bus has room for the sum, which the map's bits may not.
            steward.write(&inputs.each_ref().map(to_bits));
            let cycles = steward.run(Routine::Job).total();
            assert_eq!(steward.read().is_some(), is_due);
            assert_eq!(cycles, block.cycles(Routine::Job, [&key.public_exponent; 2]));
        }
    }
}

#[test]
fn an_engine_gives_its_answers_and_its_refusals() {
    let purposes = [Purpose::Sign, Purpose::Verify, Purpose::Agree];
    // The order of secp160r1 fills fewer of the engine's bits than of the bus's.
    let schemes = purposes.map(|it| Scheme::new(it, ecc::Curve::named("secp160r1"), None).unwrap());
    for (scheme, dsps) in schemes
        .into_iter()
        .chain([Scheme::X25519, Scheme::Ed25519Verify])
        .zip(["2", "1", "9", "16", "32"])
    {
        let choice = Choice::parse(Arch::Pka, [("dsps", dsps)]).unwrap().choice;
        let block = Block::engine(&choice.build_pka(scheme.clone(), None).unwrap(), Bus::Apb);
        let mut inputs =
            Vec::from_iter(scheme.inputs().into_iter().map(|it| it.0).zip(scheme.seeded(1)));
        assert!(is_valid(&block, inputs.clone(), [&BigUint::ZERO; 2]));
        inputs[1].1 = BigUint::ZERO;
        assert_eq!(is_valid(&block, inputs, [&BigUint::ZERO; 2]), scheme == Scheme::X25519);
    }
}
