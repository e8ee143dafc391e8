//! `cryptosim faults`.

use cryptosim_waves::read::Dump;
use serde_json::Value;

use crate::shell::{Shell, assert_contains};
use crate::verdicts::beside;

fn count(report: &Value, outcome: &str) -> u64 {
    report["outcomes"][outcome].as_u64().unwrap()
}

#[test]
#[ignore = "needs Yosys and Icarus Verilog"]
fn unchecked_crt_reveals_its_key() {
    let shell = beside("signatures");
    let [unchecked, checked] = [0, 1].map(|it| {
        shell.json(&format!(
            "faults --core crt_signer.toml --sim icarus --faults 3000 --param CHECK={it}"
        ))
    });
    assert!(
        count(&unchecked, "reveal_key") > 1000
            && unchecked["reveal_key"] == unchecked["outcomes"]["reveal_key"]
    );
    assert!(
        count(&checked, "refused") > 1000
            && count(&checked, "wrong") > 0
            && count(&checked, "reveal_key") == 0
    );

    let [whole, halves] = ["", "--crt"].map(|it| {
        shell.json(&format!("faults --arch systolic --bits 48 --sim icarus --faults 500 {it}"))
    });
    assert!(
        count(&halves, "wrong") > 100 && count(&halves, "reveal_key") == count(&halves, "wrong")
    );
    assert!(count(&whole, "wrong") > 100 && count(&whole, "reveal_key") == 0);
    assert!(
        halves["by_phase"]
            .as_array()
            .unwrap()
            .iter()
            .all(|it| !it["name"].as_str().unwrap().contains("quarter"))
    );
}

#[test]
#[ignore = "needs Yosys and Icarus Verilog"]
fn a_verdict_in_one_bit_can_be_flipped() {
    let shell = beside("signatures");
    let source = shell.read("verifier.v").replace("output wire         valid", "output reg valid");
    let source = source
        .replace("assign valid =", "always @(posedge clk) valid <=")
        .replace("done <= !rst && left == 1;", "{done, ended} <= rst ? 0 : {ended, left == 1};");
    shell
        .write("verifier.v", source.replace("reg [15:0] u1, u2;", "reg [15:0] u1, u2; reg ended;"));
    let report = shell.json("faults verifier.v --top verifier --op ecdsa-verify --curve curve.toml --sim icarus --faults 25000 --timeout 60");
    assert!(count(&report, "accept_forgery") > 0 && count(&report, "refused") > 1000);
    assert_eq!(report["by_register"][0]["name"], "valid");
    assert_eq!(report["examples"][0]["outcome"], "accepts_forgery");
}

#[test]
#[ignore = "needs Yosys and Icarus Verilog"]
fn shards_add_up_and_every_flip_can_be_repeated() {
    let (shell, core) =
        (beside("styles"), "faults --core stream_modadd.toml --sim icarus --seed 7");
    let whole = shell.json(&format!("{core} --faults 40000 --list flips.csv --plots plots"));
    let shards = [1, 2, 3].map(|it| shell.json(&format!("{core} --faults 40000 --shard {it}/3")));
    let outcomes = ["masked", "refused", "hung", "wrong"];
    for outcome in outcomes {
        assert_eq!(shards.iter().map(|it| count(it, outcome)).sum::<u64>(), count(&whole, outcome));
        for rows in ["by_register", "by_phase"].map(|it| whole[it].as_array().unwrap()) {
            assert_eq!(
                rows.iter().map(|it| count(it, outcome)).sum::<u64>(),
                count(&whole, outcome)
            );
        }
    }
    assert_eq!(outcomes.map(|it| count(&whole, it)).iter().sum::<u64>(), 40_000);
    assert_eq!(shell.list("plots"), ["phases.png", "phases.svg", "registers.png", "registers.svg"]);

    let list = shell.read("flips.csv");
    for row in list.lines().skip(1).step_by(4001).map(|it| Vec::from_iter(it.split(','))) {
        let repeated = shell.json(&format!("{core} --vector {} --flip {}", row[0], row[1]));
        assert_eq!([&repeated["phase"], &repeated["outcome"]], [row[2], row[3]]);
    }
    for example in whole["examples"].as_array().unwrap() {
        let repeated = shell
            .json(&example["repeat"].as_str().unwrap()["cryptosim ".len()..].replace('\'', ""));
        assert_eq!(repeated["outcome"], example["outcome"]);
    }
    Dump::open(&shell.path("cryptosim-fault.vcd")).unwrap();
    assert_contains(&shell.read("cryptosim-fault.vcd"), "$scope module faulty");
    shell.refuses(&format!("{core} --flip nothing@3"), "the highest bit of each register is");
}

#[test]
fn what_cannot_apply_is_refused_before_any_tool_runs() {
    let shell = Shell::new();
    for (command, cause) in [
        ("faults --arch serial --faults 0", "--faults from 1"),
        ("faults --arch ecc --crt", "RSA designs"),
        ("faults --arch serial --crt --bits 8", "--bits 32 or more"),
        ("faults --arch serial --count 513", "at most 512"),
        ("faults --arch engine", "no Verilog twin"),
        ("faults --arch serial --keep bench", "--keep does not apply"),
        ("mutate core.v --top core --op modadd --time 5s", "--time does not apply"),
        ("mutate core.v --top core --op modadd --param W=1..4", "one value"),
        ("leakage core.v --top core --op modexp --crt", "--crt does not apply"),
        ("leakage --arch serial --toggles nets", "is for a core"),
    ] {
        shell.refuses(command, cause);
    }
}
