//! The operations that each generator takes. A generator matches on its own list alone, so a later
//! operation cannot fall into its recipes.

use cryptosim_ops::Op;

macro_rules! taken {
    ($(#[$doc:meta])+ $name:ident: $($op:ident),+) => {
        $(#[$doc])+
        #[derive(Clone, Copy, PartialEq)]
        pub(crate) enum $name {
            $($op,)+
        }

        impl $name {
            /// `None` if the generator does not take `op`.
            pub(crate) fn of(op: Op) -> Option<Self> {
                [$(Self::$op),+].into_iter().find(|it| it.op() == op)
            }

            pub(crate) fn op(self) -> Op {
                match self {
                    $(Self::$op => Op::$op,)+
                }
            }
        }
    };
}

taken! {
    /// The operations of generator 1.
    V1Op: Modexp, Montmul, Modadd, Modsub, RsaCrt, ScalarMult, PointAdd, PointDouble
}

taken! {
    /// The operations of generator 2, which the word-level models watch.
    V2Op: Modexp, Montmul, Modadd, Modsub, RsaCrt, ScalarMult, PointAdd, PointDouble, Modmul,
        Reduce, Modinv, X25519
}
