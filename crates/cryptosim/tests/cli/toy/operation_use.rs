//! What a user can do with the operation of `operation.rs`, which no generator takes.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::shell::assert_contains;

/// Packets with leading zeros, a refused one, and a full one that the faulty core refuses.
const PACKETS: &str = "packet\n00abab\n0000\n0102\n0x80c04000\n";

struct User<'a> {
    program: &'a Path,
    folder: TempDir,
}

impl User<'_> {
    /// All that the command prints. It must exit with `status`.
    fn run(&self, status: i32, line: &str) -> String {
        let mut command = Command::new(self.program);
        command.args(line.split(' ')).current_dir(&self.folder);
        let output = command.env("XDG_CACHE_HOME", self.folder.path()).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert_eq!(output.status.code(), Some(status), "{line}: {out}{err}");
        if status == 2 { err } else { out }
    }

    fn json(&self, status: i32, line: &str) -> Value {
        serde_json::from_str(&self.run(status, &format!("{line} --json"))).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.folder.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }
}

pub(super) fn it_gets_layouts_check_and_test(program: &Path) {
    let user = User { program, folder: TempDir::new().unwrap() };
    user.write("packets", PACKETS);
    layouts(&user);
    refusals(&user);
    check(&user);
    test(&user);
}

fn layouts(user: &User<'_>) {
    user.write(
        "list.txt.j2",
        "{% for v in vectors %}{{ v.valid }}:{{ v.digest | hex(16) }} {% endfor %}",
    );
    let formats = "--format readmemh,readmemb,lines,verilog,vhdl,c,csv,nist --template list.txt.j2";
    user.run(0, &format!("vectors --op toy --operands packets {formats} --out set"));
    let tags = r#""tags":["directed","given"]"#;
    for (name, text) in [
        (
            "vectors.jsonl",
            &*format!(
                r#"{{"index":0,{tags},"digest":"5603","packet":"00abab","packet_length":3,"valid":true}}"#
            ),
        ),
        ("vectors.jsonl", r#""digest":"0000","packet":"0102","packet_length":2,"valid":false}"#),
        ("vectors.memh", "0000abab\n00000003\n00000001\n00005603\n"),
        ("vectors.memb", "00000000000000000101011000000011\n"),
        ("vectors.txt", "0000abab\n00000003\n1\n5603\n"),
        ("vectors.vh", "localparam [15:0] V0_DIGEST = 16'h5603;"),
        ("vectors.vhd", "valid => \"1\",\n digest => x\"5603\""),
        ("vectors.h", "{{0x0000abab},\n 3u,\n 1u,\n {0x00005603}}"),
        ("vectors.csv", "1,0x0000,2,1,0x0002,directed given\n"),
        ("vectors.rsp", "packet = 00abab\npacket_length = 3\nvalid = 1\ndigest = 5603\n"),
        ("list.txt", "1:5603 1:0002 0:0000 1:8004"),
    ] {
        assert_contains(&user.read(&format!("set/{name}")), text);
    }
    user.run(0, "vectors --from set --out again");

    user.run(0, "vectors --op toy --case packet= --out empty");
    assert_contains(&user.read("empty/vectors.jsonl"), r#""packet":"","packet_length":0"#);
    user.run(0, "vectors --op toy --operands set/vectors.jsonl --out round");
    assert_eq!(user.read("round/vectors.jsonl"), user.read("set/vectors.jsonl"));
}

fn refusals(user: &User<'_>) {
    for (flags, message) in [
        ("", "no cases are drawn for --op toy; give your own with --operands"),
        ("--operands packets --count 5 ", "yours end at 4"),
        ("--operands packets --generator 1 ", "generator 1 has no toy"),
        ("--operands packets --modulus 11 ", "--op toy has no modulus"),
        ("--case packet=0102030405 ", "packet must be a string of 0 to 4 bytes"),
        ("--case packet=abc ", "packet"),
    ] {
        assert_contains(&user.run(2, &format!("vectors {flags}--op toy --out refused")), message);
    }
}

fn check(user: &User<'_>) {
    // The digest of the refused packet means nothing.
    let right = "valid,digest\n1,5603\n1,0002\n0,dead\n1,8004\n";
    user.write("right.csv", right);
    user.run(0, "check set right.csv");
    user.run(0, "check set set/vectors.jsonl");
    for (old, new, index, field) in
        [("0,dead", "1,0000", 2, "valid"), ("8004", "8005", 3, "digest")]
    {
        user.write("wrong.csv", &right.replace(old, new));
        let failures = &user.json(1, "check set wrong.csv")["failures"];
        assert_eq!(failures.as_array().unwrap().len(), 1, "{failures}");
        assert_eq!((&failures[0]["index"], &failures[0]["field"]), (&json!(index), &json!(field)));
    }
}

fn test(user: &User<'_>) {
    user.write("core.v", include_str!("core.v"));
    let test = "test core.v --top toy --op toy --sim icarus";
    assert_contains(&user.run(2, test), "give your own with --operands");
    assert_contains(&user.run(0, &format!("{test} --operands packets")), "4 vectors");
    user.run(0, &format!("{test} --case packet=0102"));

    // The smallest packet that shows the fault is a full one, with one bit in its first byte.
    let report = user.json(1, &format!("{test} --operands packets --param FAULTY=1"));
    let smallest = &report["smallest"];
    assert_eq!([&smallest["field"], &smallest["packet"]], ["valid", "01000000"], "{report}");
    let repeat = smallest["repeat"].as_str().unwrap();
    assert_contains(repeat, "--case packet=01000000");
    user.run(1, repeat.split_once(' ').unwrap().1);
}
