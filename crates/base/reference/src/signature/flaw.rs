//! The reasons to refuse.

macro_rules! flaws {
    ($($variant:ident = $tag:literal: $check:literal,)+) => {
        /// A check that some inputs fail.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Flaw {
            $(#[doc = concat!("It is not so that ", $check, ".")] $variant,)+
        }

        impl Flaw {
            /// In the order that they are usually checked.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The tag of a vector that has it.
            pub fn tag(self) -> &'static str {
                match self {
                    $(Self::$variant => $tag,)+
                }
            }

            /// What a core must make sure of.
            pub fn check(self) -> &'static str {
                match self {
                    $(Self::$variant => $check,)+
                }
            }
        }
    };
}

flaws! {
    PrivateKeyZero = "private-key-zero": "the private key is above 0",
    PrivateKeyUnreduced = "private-key-unreduced": "the private key is below n",
    NonceZero = "nonce-zero": "the nonce is above 0",
    NonceUnreduced = "nonce-unreduced": "the nonce is below n",
    KeyInfinity = "key-infinity": "the public key is a finite point",
    KeyUnreduced = "key-unreduced": "the public key's coordinates are below p",
    KeyOffCurve = "key-off-curve": "the public key is on the curve",
    KeyOutsideGroup = "key-outside-group": "the public key is a multiple of the base point",
    KeyNegativeZero = "key-negative-zero": "the public key has no sign on an x of 0",
    RZero = "r-zero": "r is above 0",
    RUnreduced = "r-unreduced": "r is reduced",
    ROffCurve = "r-off-curve": "R is on the curve",
    RNegativeZero = "r-negative-zero": "R has no sign on an x of 0",
    SZero = "s-zero": "s is above 0",
    SUnreduced = "s-unreduced": "s is below the order of the base point",
    SumInfinity = "sum-infinity": "u₁·G + u₂·Q is a finite point",
    SignatureUnreduced = "signature-unreduced": "the signature is below N",
    TrailingBytes = "trailing-bytes": "no bytes follow the digest",
    PaddingWrong = "padding-wrong": "every byte of the padding is right",
    HashNameWrong = "hash-name-wrong": "every byte of the hash's identifier is right",
    Mismatch = "mismatch": "the signature fits the message in every bit",
}
