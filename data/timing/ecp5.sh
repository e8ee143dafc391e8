#!/usr/bin/env bash
# Makes ecp5.toml in the current folder, or adds what it lacks. Delete it first if a twin has changed.
# Further arguments go to `cryptosim synth`, such as --jobs 4.
set -euo pipefail

while read -r designs; do
    # shellcheck disable=SC2086 # a line is several flags
    cryptosim synth $designs --device ecp5-85k --out ecp5.toml "$@" >/dev/null
done <<'DESIGNS'
--arch dsp --bits 2048 --dsps 1 --window 1..6
--arch dsp --bits 512,1024,2048,3072,4096 --dsps 1,4 --window 4
--arch dsp --bits 2048,3072 --dsps 1,2,4 --window 1
--arch dsp --bits 1024,2048 --dsps 8 --window 1,4
--arch dsp --bits 1024,2048,4096 --dsps 16 --window 4
--arch dsp --bits 2048 --dsps 32 --window 4
--arch dsp --bits 2048 --dsps 2 --depth 1,2 --window 1
--arch dsp --bits 2048 --dsps 2 --s 8,16,18,19,20,32,36,37,54,64 --window 1
--arch dsp --bits 1024 --dsps 13 --s 18 --window 4
--arch dsp --bits 1024 --dsps 13 --s 19 --window 3,5
--arch serial --bits 512,1024,2048,4096 --s 32,64,128,256
--arch serial --bits 1024 --s 16
--arch serial --bits 3072 --s 32,64
--arch serial --variant cilardo
--arch carry-save --bits 128,256,512
--arch systolic --bits 256,512,1024
--arch ecc --curve P-256 --multipliers 1,2,4
--arch ecc --curve P-256 --algorithm ladder
--arch ecc --curve secp160r1,P-384,P-521
--arch pka --curve P-256 --dsps 1,2,4,8,9,16,18,32
--arch pka --curve P-384,P-521 --dsps 4,16,32
--arch pka --curve P-192 --dsps 4,16
DESIGNS
