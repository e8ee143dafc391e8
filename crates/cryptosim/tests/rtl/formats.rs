//! Each format through its real reader, which prints what it read. That must equal the JSON.

use cryptosim_simulators::Simulator;

use crate::shell::{Shell, hex, number};
use crate::simulation::BenchFile;
use crate::twin::run;

const FIELDS: [&str; 3] = ["modulus", "n_prime_word", "raw"];

/// Sizes that fill neither words nor hexadecimal digits, and one that needs long literals.
const SIZES: [(usize, usize); 3] = [(521, 17), (6, 3), (2304, 64)];

/// `reader` is given the folder, K and the word width, and prints every field of three vectors.
fn assert_reads_back(
    format: &str,
    sizes: &[(usize, usize)],
    reader: impl Fn(&Shell, usize, usize) -> String,
) {
    for &(bits, word_bits) in sizes {
        let shell = Shell::new();
        let modulus =
            ((cryptosim::BigUint::from(5u32) << bits) / 7u32) | cryptosim::BigUint::from(1u32);
        let set = format!(
            "--op montmul --modulus {modulus} --word-bits {word_bits} --start 300 --count 3"
        );
        let vectors =
            shell.vectors(&format!("{set} --format {format} --fields {}", FIELDS.join(",")));
        let expected: Vec<_> =
            vectors.iter().flat_map(|vector| FIELDS.map(|field| number(&vector[field]))).collect();
        let printed = reader(&shell, bits, word_bits);
        let values: Vec<_> =
            printed.lines().filter_map(|line| line.strip_prefix("value ")).map(hex).collect();
        assert_eq!(values, expected, "{format} at {bits} bits");
    }
}

fn verilog_reads_back(format: &str, body: impl Fn(usize, usize) -> String) {
    for (simulator, sizes) in [(Simulator::Icarus, &SIZES[..]), (Simulator::Verilator, &SIZES[..1])]
    {
        assert_reads_back(format, sizes, |shell, bits, word_bits| {
            shell.write(
                "top.v",
                format!("module top;\ninteger v, w, at;\n{}\nendmodule\n", body(bits, word_bits)),
            );
            let (file, folders) = (shell.path("top.v"), [shell.path("vectors")]);
            run(&mut BenchFile::new(&file, &folders).build(shell, simulator)())
        });
    }
}

#[test]
#[ignore = "needs Icarus Verilog and Verilator"]
fn simulators_read_both_memory_formats() {
    for (format, file) in [("readmemh", "memh"), ("readmemb", "memb")] {
        verilog_reads_back(format, |bits, w| {
            let words = [bits.div_ceil(w), 1, (bits + 1).div_ceil(w)];
            let show = |count| {
                format!(
                    "value = 0; for (w = 0; w < {count}; w = w + 1) value[w*{w}+:{w}] = memory[at+w]; at = at + {count}; $display(\"value %h\", value);\n"
                )
            };
            format!(
                "reg [{w}-1:0] memory [0:3*{}-1]; reg [{bits}+{w}:0] value;
                 initial begin $readmem{}(\"vectors/vectors.{file}\", memory); at = 0;
                 repeat (3) begin {} end $finish; end",
                words.iter().sum::<usize>(),
                &file[3..],
                words.map(show).concat()
            )
        });
    }
}

#[test]
#[ignore = "needs Icarus Verilog and Verilator"]
fn simulators_read_the_include_file() {
    let show = FIELDS.map(|field| format!("$display(\"value %h\", vector_{field}(v));")).concat();
    verilog_reads_back("verilog", |_, _| {
        format!(
            "`include \"vectors.vh\"\ninitial begin for (v = 0; v < VECTOR_COUNT; v = v + 1) begin {show} end $finish; end"
        )
    });
}

#[test]
#[ignore = "needs GHDL"]
fn ghdl_reads_the_package() {
    assert_reads_back("vhdl", &SIZES, |shell, _, _| {
        let show = FIELDS
            .map(|field| {
                format!("write(output, \"value \" & to_hstring(VECTORS(v).{field}) & LF);")
            })
            .concat();
        shell.write(
            "top.vhd",
            format!(
                "library ieee; use ieee.std_logic_1164.all; use std.textio.all; use work.cryptosim_vectors.all;
                 entity top is end; architecture a of top is begin
                 process begin for v in VECTORS'range loop {show} end loop; wait; end process; end;"
            ),
        );
        run(&mut shell.tool("ghdl -a --std=08 vectors/vectors.vhd top.vhd"));
        run(&mut shell.tool("ghdl --elab-run --std=08 top"))
    });
}

#[test]
#[ignore = "needs gcc and g++"]
fn c_and_cpp_compilers_read_the_header() {
    let show = FIELDS.map(|field| format!("SHOW({field})")).join(" ");
    let program = format!(
        r#"#include <stdio.h>
        #include "vectors/vectors.h"
        #define SHOW(field) printf("value "); \
            for (int bit = (int)(sizeof it->field / sizeof it->field[0] * CRYPTOSIM_WORD_BITS + 3) / 4 * 4, digit = 0; bit-- > 0;) {{ \
                size_t word = (size_t)bit / CRYPTOSIM_WORD_BITS; \
                digit = digit * 2 + (word < sizeof it->field / sizeof it->field[0] && (it->field[word] >> bit % CRYPTOSIM_WORD_BITS & 1)); \
                if (bit % 4 == 0) printf("%x", (unsigned)digit), digit = 0; \
            }} puts("");
        int main(void) {{
            for (int v = 0; v < CRYPTOSIM_VECTOR_COUNT; v++) {{ const struct cryptosim_vector *it = &cryptosim_vectors[v]; {show} }}
            return 0;
        }}"#
    );
    for compiler in ["gcc -std=c99", "g++ -x c++ -std=c++11"] {
        assert_reads_back("c", &SIZES, |shell, _, _| {
            shell.write("main.c", &program);
            run(&mut shell
                .tool(&format!("{compiler} -Wall -Wextra -pedantic -Werror main.c -o main")));
            run(&mut shell.tool("env ./main"))
        });
    }
}

#[test]
#[ignore = "needs python3"]
fn python_reads_csv_and_named_values() {
    let csv = "import csv\nrows = csv.DictReader(open('vectors/vectors.csv'))";
    let nist = "import configparser\n\
                blocks = open('vectors/vectors.rsp').read().strip().split('\\n\\n')\n\
                parser = configparser.ConfigParser()\n\
                parser.read_string(''.join(f'[{i}]\\n{block}\\n' for i, block in enumerate(blocks)))\n\
                rows = [parser[name] for name in parser.sections()]";
    for (format, load) in [("csv", csv), ("nist", nist)] {
        assert_reads_back(format, &SIZES, |shell, _, _| {
            let show = format!(
                "for row in rows:\n for field in {FIELDS:?}: print('value %x' % int(row[field], 16))"
            );
            run(shell.tool("python3 -c").arg(format!("{load}\n{show}")))
        });
    }
}

#[test]
#[ignore = "needs python3"]
fn an_xml_parser_reads_the_junit_report() {
    let shell = Shell::new();
    let vectors = shell.vectors("--op modadd --bits 64 --count 4");
    shell.write("results.txt", format!("{}\nxx\n0\n", vectors[0]["result"].as_str().unwrap()));
    shell.expect(1, "check vectors results.txt --junit report.xml");
    let count = "import xml.etree.ElementTree as T; root = T.parse('report.xml').getroot(); \
                 print(root.get('failures'), [len(case) for case in root.iter('testcase')])";
    assert_eq!(run(shell.tool("python3 -c").arg(count)).trim(), "3 [0, 1, 1, 1]");
}
