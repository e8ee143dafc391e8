//! The combiner: it votes, combines, verifies, and names the replicas that are wrong.

use std::collections::BTreeMap;

use cryptosim_reference::rsa::RsaKey;
use num_bigint::BigUint;

use super::keys;
use super::setup::{Faulty, Forgery};
use super::shoup::Scheme;

/// What a replica returns for one request.
#[derive(Clone)]
pub(super) struct Reply {
    pub(super) serial: usize,
    pub(super) text: String,
    pub(super) partial: BigUint,
}

/// The replies to one request, by the numbers of their replicas.
pub(super) type Replies = BTreeMap<usize, Reply>;

/// A certificate that a majority agreed on and whose signature has been verified.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Certificate {
    /// Its serial number.
    pub serial: usize,
    /// What is signed.
    pub text: String,
    /// PKCS #1 v1.5 with SHA-256.
    pub signature: Vec<u8>,
}

pub(super) struct Combiner<'a> {
    pub(super) key: &'a RsaKey,
    /// A majority of all the replicas, whether or not some have been excluded.
    pub(super) needed: usize,
    /// `None` if each replica holds the whole key.
    pub(super) scheme: Option<Scheme>,
}

impl Combiner<'_> {
    /// The certificate and the replicas to blame; `None` if no majority gives a valid signature.
    pub(super) fn judge(&self, replies: &Replies) -> Option<(Certificate, Vec<Faulty>)> {
        let needed = self.needed;
        let agreeing = |text: &str| -> Vec<usize> {
            replies.keys().copied().filter(|it| replies[it].text == text).collect()
        };
        let voters = replies
            .values()
            .map(|reply| agreeing(&reply.text))
            .find(|voters| voters.len() >= needed)?;
        let Reply { serial, text, .. } = replies[&voters[0]].clone();
        let message = keys::encode(self.key, text.as_bytes());
        let sign = |members: &[usize]| {
            let partials: Vec<_> = members.iter().map(|&it| (it, &replies[&it].partial)).collect();
            let signature = match &self.scheme {
                Some(scheme) => scheme.combine(&message, &partials)?,
                None => partials
                    .iter()
                    .all(|it| it.1 == partials[0].1)
                    .then(|| partials[0].1.clone())?,
            };
            (signature.modpow(&self.key.public_exponent, &self.key.modulus) == message)
                .then_some(signature)
        };
        let subset = |mask: u32| -> Vec<usize> {
            voters.iter().enumerate().filter(|it| mask >> it.0 & 1 == 1).map(|it| *it.1).collect()
        };
        let mut majorities = (0..1u32 << voters.len())
            .filter(|mask| mask.count_ones() as usize == needed)
            .map(subset);
        let (signature, trusted) =
            majorities.find_map(|members| Some((sign(&members)?, members)))?;

        // A share is tested in the place of one that is known to be good.
        let fault = |replica: usize| match replica {
            _ if !voters.contains(&replica) => {
                Some(Faulty { replica, fault: Forgery::Certificate })
            }
            _ if trusted.contains(&replica) => None,
            _ => sign(&[&trusted[1..], &[replica]].concat())
                .is_none()
                .then_some(Faulty { replica, fault: Forgery::Share }),
        };
        let digits = signature.to_bytes_be();
        let signature = [vec![0; keys::bytes(self.key) - digits.len()], digits].concat();
        Some((
            Certificate { serial, text, signature },
            replies.keys().copied().filter_map(fault).collect(),
        ))
    }
}

#[cfg(test)]
mod tests {
    use cryptosim_reference::random::Random;

    use super::*;
    use crate::certificates::{shipped_key, shoup};

    #[test]
    fn two_wrong_shares_of_three_give_no_signature() {
        let key = shipped_key(1024).unwrap();
        let (scheme, exponents) = shoup::deal(&key, 3, 2, &mut Random::new(1, "test", 0)).unwrap();
        let reply = |exponent| Reply {
            serial: 1,
            text: "a".into(),
            partial: keys::encode(&key, b"a").modpow(exponent, &key.modulus),
        };
        let mut replies: Replies = exponents.iter().map(reply).enumerate().collect();
        let combiner = Combiner { key: &key, needed: 2, scheme: Some(scheme) };
        replies.get_mut(&0).unwrap().partial += 1u32;
        assert_eq!(
            combiner.judge(&replies).unwrap().1,
            [Faulty { replica: 0, fault: Forgery::Share }]
        );
        replies.get_mut(&2).unwrap().partial = BigUint::ZERO;
        assert!(combiner.judge(&replies).is_none());
    }
}
