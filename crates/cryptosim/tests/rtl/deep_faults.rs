//! Faults for the cores in `examples/rtl/arithmetic`: one carry or one correction each.
//! A chain's first word has no carry in. Every other place that is left out has its reason.

use crate::faults::{PlantedFault, fault};

/// The carry out of a word is right, except when the carry in passes through it.
const LOST_CARRY: &str = "carry && @ == {1'b1, ZERO} ? 0 : @";
const LOST_BORROW: &str = "borrow && &@ ? @ >> 1 : @";

const P256: &str = "solinas_modmul.v";
const FOLD_WORDS: &[i32] = &[1, 2, 3, 4, 5, 6, 7];

#[rustfmt::skip]
pub(crate) const SOLINAS: &[PlantedFault] = &[
    // The top is −4 to 4, and 0 folds to nothing.
    fault("one value of the sum's top is not folded", P256, "top = [[sum[259:256]]];", "4'd0")
        .at("$signed(sum[259:256]) + 4", &[0, 1, 2, 3, 5, 6, 7, 8]),
    fault("the fold loses a carry", P256, "[[add(sum[j*W+:W], fold[j*W+:W], carry)]]", LOST_CARRY).at("j", FOLD_WORDS),
    fault("a fold that borrows again is not corrected", P256, "[[top[3] && !carry]]", "1'b0"),
    fault("a fold that carries again is not corrected", P256, "[[!top[3] && carry]]", "1'b0"),
    fault("a fold in [p, 2^256) is not corrected", P256, "|| [[!borrow]];", "1'b0"),
    fault("> p in place of >= p", P256, "|| [[!borrow]];", "folded > P"),
    // The carry out of word 7 is not used.
    fault("adding p loses a carry", P256, "[[add(folded[j*W+:W], P[j*W+:W], carry)]]", LOST_CARRY).at("j", &[1, 2, 3, 4, 5, 6]),
    fault("subtracting p loses a borrow", P256, "[[subtract(folded[j*W+:W], P[j*W+:W], borrow)]]", LOST_BORROW).at("j", FOLD_WORDS),
];

const MU: &str = "barrett_modmul.v";
const WORDS: &[i32] = &[1, 2, 3];

#[rustfmt::skip]
pub(crate) const BARRETT: &[PlantedFault] = &[
    fault("no second correction", MU, "result <= [[corrects]] ?", "1'b0"),
    fault("> N in place of >= N", MU, "corrects = [[r[K+:2] != 0 || !borrow]];", "state == DIVIDE ? @ : r > n"),
    fault("the second correction has > in place of >=", MU, "result <= [[corrects]] ?", "r > n"),
    fault("the remainder has K + 1 bits", MU, "{[[left_over]], FIRST}", "{1'b0, left_over[K:0]}"),
    fault("the remainder has K bits", MU, "{[[left_over]], FIRST}", "{2'b0, left_over[K-1:0]}"),
    fault("the first comparison ignores the bits above K", MU, "if ([[corrects]])", "!borrow"),
    fault("the second comparison ignores the bits above K", MU, "result <= [[corrects]] ?", "!borrow"),
    fault("the remainder loses a borrow", MU, "[[subtract(product[j*W+:W], multiple[j*W+:W], borrow)]]", LOST_BORROW).at("j", WORDS),
    fault("a correction loses a borrow", MU, "[[subtract(r[j*W+:W], n[j*W+:W], borrow)]]", LOST_BORROW).at("state == DIVIDE ? 0 : j", WORDS),
];

const BINARY: &str = "binary_modinv.v";

#[rustfmt::skip]
pub(crate) const INVERTER: &[PlantedFault] = &[
    fault("the carry out of x + N is lost", BINARY, "x <= {[[carry]],", "1'b0"),
    fault("x + N loses a carry", BINARY, "[[add(even_x[j*W+:W], n[j*W+:W], carry)]];  // to halve", LOST_CARRY).at("j", WORDS),
    fault("a negative x - y is not corrected", BINARY, "if ([[borrow]])", "1'b0"),
    // The carry out of word 3 is not used.
    fault("correcting x - y loses a carry", BINARY, "[[add(even_x[j*W+:W], n[j*W+:W], carry)]];  // back", LOST_CARRY).at("j", &[1, 2]),
    fault("x - y loses a borrow", BINARY, "[[subtract(even_x[j*W+:W], next_y[j*W+:W], borrow)]]", LOST_BORROW).at("j", WORDS),
    // The smaller is taken from the larger, so no borrow leaves word 3.
    fault("u - v loses a borrow", BINARY, "[[subtract(even_u[j*W+:W], next_v[j*W+:W], borrow)]]", LOST_BORROW).at("j", &[1, 2]),
    fault("the steps run out", BINARY, "[[step == 2 * K]]", "1'b1").at("step", &[384, 448, 496]),
];

const CIOS: &str = "unrolled_montmul.v";
const ROW_AND_WORD: &str = "10 * i + j";

#[rustfmt::skip]
pub(crate) const MONTGOMERY: &[PlantedFault] = &[
    // Row 0 adds to zero, and word 4 is 0 or 1.
    fault("a·b, low chain", CIOS, "[[add(t[j*W+:W], low[j*W+:W], carry)]];  // x", LOST_CARRY)
        .at(ROW_AND_WORD, &[11, 12, 13, 21, 22, 23, 31, 32, 33]),
    // Row 0 is a word times b, so its word 4 is below all ones and it needs no extra word.
    fault("a·b, high chain", CIOS, "[[add(t[j*W+:W], high[j*W+:W], carry)]];  // x", LOST_CARRY)
        .at(ROW_AND_WORD, &[2, 3, 12, 13, 14, 22, 23, 24, 32, 33, 34]),
    // For the same reason no carry passes through word 4 of row 0, to which this chain adds 0.
    fault("q·N, low chain", CIOS, "[[add(t[j*W+:W], low[j*W+:W], carry)]];  // q", LOST_CARRY)
        .at(ROW_AND_WORD, &[1, 2, 3, 11, 12, 13, 14, 21, 22, 23, 24, 31, 32, 33, 34]),
    fault("q·N, high chain", CIOS, "[[add(t[j*W+:W], high[j*W+:W], carry)]];  // q", LOST_CARRY)
        .at(ROW_AND_WORD, &[2, 3, 4, 12, 13, 14, 22, 23, 24, 32, 33, 34]),
    fault("a·b has no extra word", CIOS, "extra = [[carry]];", "1'b0").at("i", WORDS),
    fault("q·N has no extra word", CIOS, "[[carry]] | extra,", "1'b0").at("i", &[0, 1, 2, 3]),
    fault("the subtraction loses a borrow", CIOS, "[[subtract(t[j*W+:W], n[j*W+:W], borrow)]]", LOST_BORROW).at("j", WORDS),
    fault("the comparison ignores the top bit", CIOS, "[[t[W*S]]] ||", "1'b0"),
    fault("only the top bit causes a subtraction", CIOS, "|| [[!borrow]];", "1'b0"),
    fault("> N in place of >= N", CIOS, "|| [[!borrow]];", "t[W*S-1:0] > n"),
];
