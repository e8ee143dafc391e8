//! `workload certificates`.

use serde_json::{Value, json};

use crate::shell::{Shell, key_file};

const SMALL: &str = "workload certificates --cores 5 --clients 8 --requests 17";

#[test]
fn replicas_that_diverge_fail_and_a_faulty_one_is_named() {
    let shell = Shell::new();
    let (output, _) = shell.expect(1, &format!("{SMALL} --scheduler none --json"));
    let report: Value = serde_json::from_str(&output).unwrap();
    assert!(report["diverged"].as_u64() > Some(3));
    assert!(report["faulty"][0].is_null() && report["outvoted"][0].is_object(), "{report}");

    let report = shell.json(&format!("{SMALL} --replicas 5 --faulty 1:certificate,4:share"));
    let blame = |replica, fault| json!({ "replica": replica, "fault": fault, "times": 1, "excluded": true });
    assert_eq!(report["faulty"], json!([blame(1, "certificate"), blame(4, "share")]));
}

#[test]
#[ignore = "needs openssl"]
fn openssl_verifies_the_combined_signatures() {
    let shell = Shell::new();
    shell.text(&format!("{SMALL} --faulty 1 --out out"));
    let verifies = |signature: usize, text: usize| {
        let line = format!(
            "openssl dgst -sha256 -verify out/public.pem -signature out/{signature}.sig out/{text}.txt"
        );
        shell.tool(&line).output().unwrap().status.success()
    };
    assert!((1..=17).all(|serial| verifies(serial, serial)) && !verifies(1, 2));
}

#[test]
fn a_timing_table_reaches_figure_7() {
    let shell = Shell::new();
    let table = shell.text("template --arch engine");
    shell.write("slow.toml", table.replace("t_ck_ns = 11.6", "t_ck_ns = 24.6"));
    let rows = shell.json("workload certificates --figure --timing slow.toml")["rows"].take();
    // At half the clock, each of 15 threads takes 466.7 ms to sign and 21.7 ms on the CPU.
    assert!((rows[0]["ours"].as_f64().unwrap() - 15.0 / 0.4884).abs() < 0.05, "{rows:#}");
    assert_eq!(rows[0]["status"], "predicted");
}

#[test]
fn impossible_services_are_refused() {
    let shell = Shell::new();
    shell.write("costs.toml", "\nhost_ms = -1");
    shell.write("public.pem", key_file("public.pem"));
    for (flags, message) in [
        ("--faulty 1,2:certificate --out out", "can mask 1 of them being faulty, not 2"),
        ("--faulty 4", "from 1 to 3"),
        ("--costs costs.toml", "line 2"),
        ("--key public.pem", "private key"),
        ("--bits 512", "give --key"),
        ("--out .", "not empty"),
    ] {
        shell.refuses(&format!("workload certificates {flags}"), message);
    }
}

#[test]
fn the_template_of_costs_is_the_default() {
    let shell = Shell::new();
    shell.write("costs.toml", shell.text("template --costs"));
    assert_eq!(shell.json(&format!("{SMALL} --costs costs.toml")), shell.json(SMALL));
}
