//! Faults to plant: each replaces one expression of a clean source.

use std::fs;
use std::path::Path;

use crate::shell::{Shell, assert_contains};

#[derive(Clone, Copy)]
pub(crate) struct PlantedFault {
    pub(crate) what: &'static str,
    file: &'static str,
    /// The clean source, with `[[` and `]]` around the expression.
    site: &'static str,
    /// `@` stands for the clean expression.
    wrong: &'static str,
    /// In a loop, an expression that tells its turns apart.
    place: &'static str,
    /// The values of `place` at which the fault is planted, one at a time.
    pub(crate) places: &'static [i32],
}

pub(crate) const fn fault(
    what: &'static str,
    file: &'static str,
    site: &'static str,
    wrong: &'static str,
) -> PlantedFault {
    PlantedFault { what, file, site, wrong, place: "0", places: &[0] }
}

const UNIT: &str = "serial_unit.v";
const CONTROL: &str = "serial_control.v";
const MEMORY: &str = "serial_memory.v";
const TOP: &str = "serial_rsa.v";
const CARRY: &str = "carry <= [[adder_carry]];";

#[rustfmt::skip]
pub(crate) const SERIAL: &[PlantedFault] = &[
    fault("no carry between words", UNIT, "? subtracts : [[carry]];", "1'b0"),
    fault("the carry out ignores the carry in", UNIT, CARRY, "left + right < left"),
    fault("the carry is taken as sum < left", UNIT, CARRY, "adder < left"),
    fault("a carry into two zero words is lost", UNIT, "sum   <= [[adder]];", "(left | right) == 0 ? {S{1'b0}} : adder"),
    fault("the shift loses the bit between words", UNIT, "{[[above]], sum[S-1:1]}", "1'b0"),
    fault("P > N in place of P >= N", UNIT, "subtracts = [[execute_op == OP_COMPARE]] ||", "1'b0"),
    fault("the subtraction lacks its +1", UNIT, "|| [[execute_op == OP_OUTPUT]];", "1'b0"),
    fault("the comparison sees only the top word", UNIT, "carry_in = [[execute_word == 0]] ?", "execute_word == 0 || execute_op == OP_COMPARE"),
    fault("register A skips zero words", UNIT, "loads_a = [[write_op == OP_LOAD]];", "write_op == OP_LOAD && sum != 0"),
    fault("U is not cleared for a product", UNIT, "left  <= [[first_iteration]] ?", "1'b0"),
    fault("zero words from the host are not written", UNIT, "writes_back || [[host_write]])", "host_write && host_data != 0"),
    fault("the final subtraction is skipped", TOP, "result_word <= [[at_least_n]] ?", "1'b0"),
    fault("zero words of the result are not sent", TOP, "result_valid  <= [[p_execute_op == OP_OUTPUT]];", "p_execute_op == OP_OUTPUT && (p_left != 0 || execute_word == M - 1)"),
    fault("zero words of the exponent are dropped", TOP, ".write_exponent([[write]] &&", "write && (write_data != 0 || write_address > 1)"),
    fault("2B loses the bit between words", MEMORY, "&& [[shifted_out]]}", "1'b0"),
    fault("zero words of N are not written", MEMORY, "if ([[host_write]]) n[", "host_write && host_data != 0"),
    fault("one iteration too few", CONTROL, "iteration == [[LAST_ITERATION[COUNT_BITS-1:0]]];", "LAST_ITERATION[COUNT_BITS-1:0] - 1'b1"),
    fault("one exponent bit too few", CONTROL, "last_product <= [[exponent_bits + 1'b1]];", "exponent_bits"),
    fault("the product counter is too narrow", CONTROL, "product <= [[product + 1'b1]];", "product + 1'b1 & 17'h7f"),
    fault("an empty exponent takes one bit", CONTROL, "= [[product == last_product]];", "product >= last_product && product > 1"),
    fault("the drain is one cycle short", CONTROL, "DRAIN ? [[LAST_DRAIN[COUNT_BITS-1:0]]] :", "0"),
];

const CORE: &str = "word_montmul.v";
const MAC: &str = "t[j*W+:W]} <= [[sum[2*W-1:0]]];";
const BORROW: &str = "borrow <= [[difference[W]]];";

#[rustfmt::skip]
pub(crate) const MONTMUL: &[PlantedFault] = &[
    fault("the carry from adding the carry is lost", CORE, MAC, "{sum[2*W-1:W] - {ZERO[W-2:0], sum[W-1:0] < carry}, sum[W-1:0]}"),
    fault("a zero word of b drops the carry", CORE, MAC, "b_word == 0 ? {ZERO, t_word} : sum"),
    fault("a carry into a word of ones stops there", CORE, MAC, "product == 0 && &t_word ? {ZERO, sum[W-1:0]} : sum"),
    fault("the bit above the top word is lost", CORE, "[[overflow]] | top_sum[W]", "1'b0"),
    fault("the reduction's last carry is lost", CORE, "| [[top_sum[W]]]};", "1'b0"),
    fault("word 0 is assumed to carry always", CORE, "carry <= [[sum[2*W-1:W]]];", "j == 0 ? product[2*W-1:W] + 1'b1 : sum[2*W-1:W]"),
    fault("a zero digit of a skips the reduction", CORE, "state <= [[QUOTIENT]];", "a_word == 0 ? SHIFT : QUOTIENT"),
    fault("a zero quotient skips the shift", CORE, "if ([[j > 0]])", "j > 0 && q != 0"),
    fault("the partial product is not cleared", CORE, "t <= [[{WORDS{ZERO}}]];", "t"),
    fault("one row too few", CORE, "last_row = [[i == WORDS - 1]];", "i == WORDS - 2"),
    fault("the comparison ignores the carry out", CORE, "subtracts <= [[top[0]]] ||", "1'b0"),
    fault("t > n in place of t >= n", CORE, "[[t_word >= n_word]];", "t_word > n_word"),
    fault("words are compared as signed", CORE, "[[t_word >= n_word]];", "$signed(t_word) >= $signed(n_word)"),
    fault("the comparison sees only the top word", CORE, "[[t_word != n_word]] ||", "1'b1"),
    fault("the comparison stops a word early", CORE, "|| [[j == 0]])", "j == 1"),
    fault("the subtraction is skipped", CORE, "<= [[subtracts]] ?", "1'b0"),
    fault("no borrow between words", CORE, BORROW, "1'b0"),
    fault("a borrow stops at equal words", CORE, BORROW, "t_word < n_word"),
    fault("equal words always borrow", CORE, BORROW, "t_word <= n_word"),
    fault("n + borrow overflows at a word of ones", CORE, BORROW, "t_word < n_word + {ZERO[W-2:0], borrow}"),
];

/// Copies the Verilog in `clean` to `faulty` with every fault built in. `+fault=N` switches on
/// the Nth, counted from 1, and `+place=P` says where, so that one compilation serves them all.
pub(crate) fn plant(faults: &[PlantedFault], clean: &Path, faulty: &Path) {
    fs::create_dir(faulty).unwrap();
    for entry in fs::read_dir(clean).unwrap() {
        let name = entry.unwrap().file_name();
        let mut source = fs::read_to_string(clean.join(&name)).unwrap();
        let here = faults.iter().zip(1..).filter(|(fault, _)| name == fault.file);
        let mut insertions: Vec<(usize, String)> =
            here.flat_map(|(fault, number)| fault.insertions(&source, number)).collect();
        if !insertions.is_empty() {
            let switch = "/* verilator lint_off WIDTH */ integer fault, place; \
                initial if (!$value$plusargs(\"fault=%d\", fault)) fault = 0; \
                initial if (!$value$plusargs(\"place=%d\", place)) place = 0;\n";
            insertions.push((source.find("\n);\n").unwrap() + 4, switch.to_owned()));
        }
        insertions.sort();
        for (offset, text) in insertions.into_iter().rev() {
            source.insert_str(offset, &text);
        }
        fs::write(faulty.join(name), source).unwrap();
    }
}

/// The planted `faults` with which a core passes the `test` that it passes clean.
pub(crate) fn survivors(shell: &Shell, test: &str, faults: &[PlantedFault]) -> Vec<String> {
    // The score is the vectors' own, so no disturbance or further power-up may help them.
    let test =
        format!("test {test} --fail-fast --no-shrink --no-wave --manner polite --power-up 1");
    assert_contains(&shell.text(&test), "PASS");
    let mut survivors = Vec::new();
    for (fault, number) in faults.iter().zip(1..) {
        for place in fault.places {
            let faulty = format!("{test} --plusarg fault={number} --plusarg place={place}");
            let output = shell.command(&faulty).output().unwrap();
            assert!(matches!(output.status.code(), Some(0 | 1)), "{faulty}: {output:?}");
            survivors
                .extend(output.status.success().then(|| format!("{}, at {place}", fault.what)));
        }
    }
    survivors
}

impl PlantedFault {
    pub(crate) const fn at(self, place: &'static str, places: &'static [i32]) -> Self {
        Self { place, places, ..self }
    }

    fn insertions(&self, source: &str, number: usize) -> [(usize, String); 2] {
        let (before, rest) = self.site.split_once("[[").unwrap();
        let (expression, after) = rest.rsplit_once("]]").unwrap();
        let clean = [before, expression, after].concat();
        assert_eq!(source.matches(&clean).count(), 1, "{clean:?} in {}", self.file);
        let start = source.find(&clean).unwrap() + before.len();
        let (place, wrong) = (self.place, self.wrong.replace('@', expression));
        [
            (start, format!("(fault == {number} && place == ({place}) ? ({wrong}) : (")),
            (start + expression.len(), "))".to_owned()),
        ]
    }
}
