//! Blocks behind their C drivers, against OpenSSL.

use std::fs;

use cryptosim::BigUint;
use cryptosim_reference::signature::bytes;

use super::Written;
use super::host::{Host, digits};
use crate::shell::{hex, number};
use crate::twin::run;

const RSA_BITS: usize = 1024;

/// The write of START ends this many clocks after the steward starts, less those from its end to `irq`.
const OVERLAP: u64 = 1;

impl Written {
    fn openssl(&self, arguments: &str) -> Vec<u8> {
        run(&mut self.shell.tool(&format!("openssl {arguments}").replace("OUT", "-out output")));
        fs::read(self.shell.path("output")).unwrap_or_default()
    }

    /// Writes the file `message`, and gives its SHA-256.
    fn digest(&self, message: &str) -> Vec<u8> {
        self.shell.write("message", message);
        self.openssl("dgst -sha256 -binary OUT message")
    }

    /// Writes a new `key.pem`, and gives its parts of these `names` as the driver takes them.
    fn rsa_key(&self, names: &str) -> String {
        self.openssl(&format!(
            "genpkey -quiet -algorithm RSA -pkeyopt rsa_keygen_bits:{RSA_BITS} -out key.pem"
        ));
        let report =
            self.shell.json("run --arch dsp --key key.pem --op verify --mode fast --show-private");
        let part = |name| match name {
            "n" => bytes(&number(&report["modulus"]), RSA_BITS / 8),
            "e" => bytes(&65537u32.into(), 4),
            _ => bytes(&number(&report["private_key"][name]), RSA_BITS / 16),
        };
        names.split(' ').map(|name| digits(&[&part(name)])).collect()
    }

    /// Writes a new `key.pem` on P-256, and gives its scalar and its point.
    fn ec_key(&self) -> [Vec<u8>; 2] {
        self.openssl("genpkey -quiet -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out key.pem");
        let der = self.openssl("ec -in key.pem -outform DER OUT");
        [der[7..39].to_vec(), der[der.len() - 64..].to_vec()]
    }

    /// The model's cycles for a later job and for a key's first, with these `flags` of `run`.
    fn cycles(&self, flags: &str) -> [u64; 2] {
        let job = &self.shell.json(&format!("run {flags} --mode fast"))["runs"][0];
        let [cycles, prepare] = ["cycles", "prepare_cycles"].map(|it| job[it].as_u64().unwrap());
        [cycles, cycles + prepare].map(|it| it - OVERLAP)
    }
}

/// After a wipe or a reset, at any time, the whole state must be the same for any two of these keys and jobs.
fn assert_forgets(host: &mut Host, secrets: [(String, String); 2], job_cycles: u64) {
    for (ending, clocks) in [
        ("wipe", 2 * job_cycles),
        ("reset", 2 * job_cycles),
        ("wipe", job_cycles / 3),
        ("reset", job_cycles * 2 / 3),
    ] {
        let [one, other] = secrets.each_ref().map(|(key, job)| {
            host.load_key(key);
            host.start(job);
            host.ask(&format!("await {clocks}"));
            let before = host.ask("state");
            assert_eq!(host.ask(ending), "0");
            assert_eq!(host.ask(&format!("start {job}")), "-1");
            [before, host.ask("state")]
        });
        let differences = |moment: usize| {
            one[moment].bytes().zip(other[moment].bytes()).filter(|(a, b)| a != b).count()
        };
        assert!(differences(0) > 32, "the state does not show the key");
        assert_eq!(differences(1), 0, "after a {ending} at {clocks}");
    }
}

#[test]
#[ignore = "needs Verilator and OpenSSL"]
fn rsa_signs_as_openssl_does_and_guards_its_key() {
    let flags =
        format!("--arch dsp --bits {RSA_BITS} --crt --dsps 3 --s 32 --window 3 --bus axi4-lite");
    let written = Written::new(&format!("{flags} --cores 2"));
    let (mut host, [later, first]) = (Host::new(&written), written.cycles(&flags));
    let signed = |host: &mut Host, message: &str, cycles| {
        written.digest(message);
        let signature = written.openssl("dgst -sha256 -sign key.pem OUT message");
        written.shell.write("signature", &signature);
        let padded = written.openssl("pkeyutl -verifyrecover -inkey key.pem -pkeyopt rsa_padding_mode:none -in signature OUT");
        assert_eq!(host.run(&digits(&[&padded])), (cycles, Some(signature)));
        digits(&[&padded])
    };
    let secrets = [0, 1].map(|copy| {
        let key = written.rsa_key("n e p q dp dq qinv");
        host.ask(&format!("copy {copy}"));
        host.load_key(&key);
        signed(&mut host, "one", first);
        (key, signed(&mut host, "two", later))
    });
    assert_keeps_its_rules(&mut host, &secrets[1]);
    host.ask("reset");
    assert_forgets(&mut host, secrets, first);
}

/// The host has just read a valid answer to this `job`.
fn assert_keeps_its_rules(host: &mut Host, (key, job): &(String, String)) {
    let (inputs, outputs, words) = (1024, 2048, (key.len() + job.len()) / 8);
    for word in 0..words {
        assert_eq!(host.ask(&format!("read {}", inputs + 4 * word)), "refused 0");
    }
    // A later word of the key, a part of its first, a job's second word, and a start with the last job's inputs.
    for write in [
        format!("{} 1", inputs + 4),
        format!("{inputs} 1 7"),
        format!("{} 1", inputs + key.len() / 2 + 4),
        "0 1".to_owned(),
    ] {
        assert_eq!(host.ask(&format!("write {write}")), "refused 0");
    }
    assert_eq!(host.ask("read 8"), "0");
    host.start(job);
    for access in [format!("read {outputs}"), format!("write {inputs} 1"), "write 0 1".to_owned()] {
        assert_eq!(host.ask(&access), "refused 0");
    }
    assert!(host.ask("finish").starts_with("5ac3a53c"));

    assert_eq!(host.run(&key[..job.len()]).1, None, "a base of N");
    assert_eq!(host.ask(&format!("read {outputs}")), "refused 0");
    let wrong_qinv = format!("{}{}", &key[..key.len() - 1], if key.ends_with('0') { 1 } else { 0 });
    host.load_key(&wrong_qinv);
    assert_eq!(host.run(job).1, None);
    // Its first word drops the key.
    assert_eq!(host.ask(&format!("write {inputs} 1")), "0");
    assert_eq!(host.ask(&format!("start {job}")), "-1");
}

#[test]
#[ignore = "needs Verilator and OpenSSL"]
fn rsa_accepts_what_openssl_signs_and_nothing_else() {
    let flags = format!("--arch dsp --bits {RSA_BITS} --op verify --dsps 2 --bus apb");
    let written = Written::new(&flags);
    let (mut host, key, digest) =
        (Host::new(&written), written.rsa_key("n e"), written.digest("firmware"));
    let signature = written.openssl("dgst -sha256 -sign key.pem OUT message");
    host.load_key(&key);
    assert_eq!(
        host.run(&digits(&[&digest, &signature])),
        (written.cycles(&flags)[0], Some(Vec::new()))
    );
    let modulus = hex(&key[..RSA_BITS / 4]);
    let negated = bytes(&(&modulus - BigUint::from_bytes_be(&signature)), RSA_BITS / 8);
    for job in [[&written.digest("malware"), &signature], [&digest, &negated]] {
        assert_eq!(host.run(&digits(&job.map(Vec::as_slice))).1, None);
    }
}

#[test]
#[ignore = "needs Verilator and OpenSSL"]
fn openssl_accepts_what_the_engine_signs_and_the_reverse() {
    let flags = "--arch pka --curve P-256 --op sign --bus apb";
    let (signer, verifier) =
        (Written::new(flags), Written::new("--arch pka --curve P-256 --op verify --bus axi4-lite"));
    let (mut host, cycles, digest) =
        (Host::new(&signer), signer.cycles(flags)[0], signer.digest("firmware"));
    let secrets = [(); 2].map(|()| {
        let job = digits(&[&signer.ec_key()[0], &digest]);
        (digits(&[&signer.ec_key()[0]]), job)
    });
    host.load_key(&secrets[1].0);
    let (clocks, signature) = host.run(&secrets[1].1);
    let [r, s] = [0, 32].map(|start| digits(&[&signature.as_ref().unwrap()[start..][..32]]));
    signer
        .shell
        .write("pair", format!("asn1=SEQUENCE:pair\n[pair]\nr=INTEGER:0x{r}\ns=INTEGER:0x{s}\n"));
    signer.openssl("asn1parse -genconf pair -out signature");
    signer.openssl("dgst -sha256 -prverify key.pem -signature signature message");
    assert_eq!(clocks, cycles);
    assert_eq!(host.run(&digits(&[&[0; 32], &digest])).1, None, "a nonce of 0");
    assert_forgets(&mut host, secrets, cycles);

    let (mut host, [_, point]) = (Host::new(&verifier), verifier.ec_key());
    verifier.digest("firmware");
    verifier.openssl("dgst -sha256 -sign key.pem -out signature message");
    let parsed = run(&mut verifier.shell.tool("openssl asn1parse -inform DER -in signature"));
    let pair: String = parsed
        .lines()
        .skip(1)
        .map(|it| digits(&[&bytes(&hex(it.rsplit(':').next().unwrap()), 32)]))
        .collect();
    host.load_key(&digits(&[&point]));
    assert!(host.run(&(digits(&[&digest]) + &pair)).1.is_some());
    assert!(host.run(&(digits(&[&verifier.digest("malware")]) + &pair)).1.is_none());
}

/// Their byte strings run the other way.
#[test]
#[ignore = "needs Verilator and OpenSSL"]
fn the_engine_agrees_on_openssls_x25519_secret() {
    let written = Written::new("--arch pka --op x25519 --dsps 9 --bus apb");
    let [scalar, _, _, point] = ["own", "other"]
        .map(|name| {
            written.openssl(&format!("genpkey -algorithm X25519 -out {name}.pem"));
            ["", "-pubout"]
                .map(|it| written.openssl(&format!("pkey -in {name}.pem {it} -outform DER OUT")))
        })
        .concat()
        .try_into()
        .unwrap();
    written.openssl("pkey -in other.pem -pubout -out peer.pem");
    let secret = written.openssl("pkeyutl -derive -inkey own.pem -peerkey peer.pem OUT");
    let (mut host, ending) =
        (Host::new(&written), |der: Vec<u8>| digits(&[&der[der.len() - 32..]]));
    host.load_key(&ending(scalar));
    assert_eq!(host.run(&ending(point)).1, Some(secret));
}
