#!/bin/sh
# Makes the throw-away keys in this folder. They protect nothing.
set -eu
cd "$(dirname "$0")"
openssl genrsa -traditional -out pkcs1.pem 512
openssl rsa -in pkcs1.pem -traditional -outform DER -out pkcs1.der
openssl pkcs8 -topk8 -nocrypt -in pkcs1.pem -out pkcs8.pem
openssl pkcs8 -topk8 -nocrypt -in pkcs1.pem -outform DER -out pkcs8.der
openssl rsa -in pkcs1.pem -pubout -out public.pem
openssl rsa -in pkcs1.pem -pubout -outform DER -out public.der
openssl rsa -in pkcs1.pem -RSAPublicKey_out -out pkcs1-public.pem
openssl req -new -x509 -key pkcs1.pem -subj /CN=test -out certificate.pem
openssl x509 -in certificate.pem -outform DER -out certificate.der
openssl rsa -in pkcs1.pem -noout -modulus | sed 's/.*=/0x/' >modulus.txt

openssl genrsa -primes 3 -out three-primes.pem 1024
openssl genpkey -quiet -algorithm RSA-PSS -pkeyopt rsa_keygen_bits:512 -out pss.pem

openssl rsa -in pkcs1.pem -traditional -aes128 -passout pass:test -out encrypted-pkcs1.pem
openssl pkcs8 -topk8 -in pkcs1.pem -passout pass:test -outform DER -out encrypted-pkcs8.der
openssl ecparam -name prime256v1 -genkey -out ec.pem
openssl pkcs8 -topk8 -nocrypt -in ec.pem -outform DER -out ec-pkcs8.der
openssl ec -in ec.pem -pubout -conv_form compressed -out ec-compressed.pem
openssl ec -in ec.pem -param_enc explicit -outform DER -out ec-explicit.der
openssl req -new -x509 -key ec.pem -subj /CN=test -out ec-certificate.pem
openssl ec -in ec.pem -pubout -outform DER | tail -c 64 | od -An -v -tx1 | tr -d ' \n' >ec-point.txt

# OpenSSL makes no primes of unequal length, so these two keys are put together from their parts.
python3 - "$(openssl prime -generate -bits 200)" "$(openssl prime -generate -bits 312)" <<'END'
import subprocess, sys
short, long = map(int, sys.argv[1:])
for name, p, q in ("short-p", short, long), ("short-q", long, short):
    d = pow(65537, -1, (p - 1) * (q - 1))
    parts = [0, p * q, 65537, d, p, q, d % (p - 1), d % (q - 1), pow(q, -1, p)]
    fields = "".join(f"f{i}=INTEGER:{part}\n" for i, part in enumerate(parts))
    encode = "openssl asn1parse -genconf /dev/stdin -noout -out /dev/stdout"
    convert = f"openssl rsa -inform DER -out {name}.pem"
    subprocess.run(f"{encode} | {convert}", shell=True, check=True,
                   input=f"asn1=SEQUENCE:key\n[key]\n{fields}".encode())
END
