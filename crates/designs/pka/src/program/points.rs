//! Multiples of points, by formulas that are right for any two points. The running point is (x1 : y1 : z1).

use super::field::DIGIT_BITS;
use super::{Coefficient, FINISH, MULTIPLY, TABLE};
use crate::assembler::{Assembler, ENTRIES, code};

/// The names of a point's projective coordinates.
pub(super) type Point = [&'static str; 3];

/// The base point.
pub(super) const G: Point = ["gx", "gy", "p_one"];

/// The public key.
pub(super) const Q: Point = ["qx", "qy", "p_one"];

const ENTRY: Point = ["xs[+0]", "ys[+0]", "zs[+0]"];

/// How points are added.
#[derive(Clone, Copy)]
pub(super) enum Group {
    /// By Renes, Costello and Batina, "Complete addition formulas for prime order elliptic curves".
    /// Only two points whose difference has order 2 fail. They give (0 : 0 : 0), as do all later sums.
    Weierstrass(Coefficient),
    /// On −x² + y² = 1 + d·x²·y², by Bernstein, Birkner, Joye, Lange and Peters, "Twisted Edwards curves".
    Edwards,
}

impl Group {
    fn clear(self, assembler: &mut Assembler<'_>) {
        let z = if matches!(self, Self::Edwards) { "p_one" } else { "0" };
        code!(assembler, "x1 = 0; y1 = p_one; z1 = {z}");
    }

    fn add(self, assembler: &mut Assembler<'_>, [x2, y2, z2]: Point) {
        code!(assembler, "xx = x1*{x2}; yy = y1*{y2}; zz = z1*{z2}; xy = x1*{y2} + y1*{x2}");
        match self {
            Self::Weierstrass(a) => code!(
                assembler,
                "xz = x1*{z2} + z1*{x2}; yz = y1*{z2} + z1*{y2}; {}; z1 = yz*plus + xy*w",
                a.x_and_y()
            ),
            Self::Edwards => code!(
                assembler,
                "t = xx*yy; v = zz*zz; t = d*t; w = xx + yy; minus = v - t; plus = v + t
                 xy = xy*zz; w = w*zz; x1 = xy*minus; y1 = w*plus; z1 = minus*plus"
            ),
        }
    }

    fn double(self, assembler: &mut Assembler<'_>) {
        code!(assembler, "xx = x1*x1; yy = y1*y1; zz = z1*z1; xy = 2*x1*y1");
        match self {
            Self::Weierstrass(a) => code!(
                assembler,
                "xz = 2*x1*z1; yz = 2*y1*z1; {}; t = 2*yy; z1 = 2*yz*t",
                a.x_and_y()
            ),
            Self::Edwards => code!(
                assembler,
                "v = yy - xx; w = -1*xx - yy; t = v - 2*zz; y1 = v*w; x1 = xy*t; z1 = v*t"
            ),
        }
    }

    /// Sets the running point to `scalar`·`point`, for a scalar of `bits` bits.
    pub(super) fn multiply(
        self,
        assembler: &mut Assembler<'_>,
        (scalar, point): (&str, Point),
        bits: usize,
    ) {
        self.sum_of_multiples(assembler, &[(scalar, point)], bits);
    }

    /// The same for one multiple or the sum of two, which then share the doublings and the four bits
    /// of a digit (Straus). Entry 4i + j of the table is then i times the second point and j times the first.
    pub(super) fn sum_of_multiples(
        self,
        assembler: &mut Assembler<'_>,
        multiples: &[(&str, Point)],
        bits: usize,
    ) {
        let (s, width) = (assembler.config.words(), DIGIT_BITS / multiples.len());
        let (turns, stride) = (bits.div_ceil(width), |place| 1usize << (width * place));
        assembler.enter(&TABLE);
        assembler.tables(&["xs", "ys", "zs"]);
        self.clear(assembler);
        code!(assembler, "xs[0] = x1; ys[0] = y1; zs[0] = z1");
        for (place, (scalar, _)) in multiples.iter().enumerate() {
            assembler.align(&format!("digits{place}"), scalar, turns * width);
        }
        for (place, &(_, point)) in multiples.iter().enumerate() {
            let step = stride(place);
            code!(assembler, "$entry = 0");
            assembler.repeat(stride(place + 1).min(ENTRIES) - step, |it| {
                code!(it, "$index = $entry; $entry = $entry + {s}");
                code!(it, "x1 = xs[+0]; y1 = ys[+0]; z1 = zs[+0]");
                self.add(it, point);
                code!(it, "xs[+{step}] = x1; ys[+{step}] = y1; zs[+{step}] = z1");
            });
        }
        assembler.enter(&MULTIPLY);
        self.clear(assembler);
        assembler.repeat(turns, |it| {
            let mut index = Vec::new();
            for place in 0..multiples.len() {
                it.take(&format!("$digit{place}"), &format!("digits{place}"), width);
                index.push(format!("{}*$digit{place}", s * stride(place)));
            }
            code!(it, "$index = {}", index.join(" + "));
            (0..width).for_each(|_| self.double(it));
            self.add(it, ENTRY);
        });
        assembler.enter(&FINISH);
    }
}

impl Coefficient {
    /// What a sum and a double have in common, from the six products of their coordinates.
    fn x_and_y(self) -> String {
        let with_a = match self {
            Self::MinusThree => {
                "minus = yy - b3*zz + 3*xz; v = b3*xz - 3*xx - 9*zz; w = 3*xx - 3*zz"
            }
            Self::Zero => "minus = yy - b3*zz; v = b3*xz; w = 3*xx",
            Self::General => {
                "t = a*xz + b3*zz; minus = yy - t; t = a*zz; w = 3*xx + t; t = xx - t; v = a*t + b3*xz"
            }
        };
        format!("{with_a}; plus = 2*yy - minus; x1 = xy*minus - yz*v; y1 = plus*minus + w*v")
    }
}
