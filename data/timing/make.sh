#!/usr/bin/env bash
# Makes the table of one family in the current folder, or adds what it lacks. Delete it first if a twin has changed.
#   make.sh ecp5|ice40|series-7|ultrascale-plus [flags of `cryptosim synth`, such as --jobs 4]
set -euo pipefail

ecp5="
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
"

# A block's rows give its wrapper's figures, whatever its cores, so these have small ones.
blocks="
--arch dsp --bits 2048 --dsps 1 --bus axi4-lite --op verify
--arch dsp --bits 2048 --dsps 1 --bus axi4-lite --crt no,yes
--arch dsp --bits 1024,4096 --dsps 1 --bus axi4-lite --crt
--arch dsp --bits 2048 --dsps 1 --s 8,32 --bus axi4-lite --crt
--arch pka --dsps 4,16 --bus axi4-lite --op verify
--arch pka --dsps 4 --bus axi4-lite --op verify --curve P-521
--arch pka --dsps 4 --bus axi4-lite --op sign
--arch pka --dsps 4 --bus axi4-lite --op ecdh
"

amd="
--arch dsp --bits 2048 --dsps 1 --window 1,4,6
--arch dsp --bits 512,1024,4096 --dsps 4 --window 4
--arch dsp --bits 2048 --dsps 4,16,32 --window 4
--arch dsp --bits 1024 --dsps 16 --window 4
--arch dsp --bits 2048 --dsps 2 --depth 1,2 --window 1
--arch dsp --bits 2048 --dsps 2 --s 8,17,24,34,64 --window 1
--arch serial --bits 1024,4096 --s 32,128
--arch pka --curve P-256 --dsps 1,4,8,16,32
--arch pka --curve P-521 --dsps 4
"

# The chip has 8 DSPs, and a multiplier of 18 bits takes three.
ice40="
--arch dsp --bits 2048 --dsps 1 --s 17 --window 1,3
--arch dsp --bits 512,1024 --dsps 1 --s 17 --window 1
--arch dsp --bits 1024 --dsps 1 --s 8,16,21,32 --window 1
--arch dsp --bits 1024 --dsps 1 --s 17 --depth 1,2 --window 1
--arch dsp --bits 1024 --dsps 2,4,6 --s 17 --window 1
--arch dsp --bits 512 --dsps 1 --s 17 --window 4,6
--arch dsp --bits 1024,2048 --dsps 1 --s 16 --bus axi4-lite --op verify
--arch dsp --bits 1024 --dsps 1 --s 8,17,32 --bus axi4-lite --op verify
--arch dsp --bits 1024 --dsps 1 --s 16 --window 2 --bus axi4-lite --crt no,yes
"

family=$1
shift
case $family in
    ecp5) device=ecp5-85k designs=$ecp5$blocks ;;
    ice40) device=ice40-up5k designs=$ice40 ;;
    series-7) device=kintex7-325t designs=$amd$blocks ;;
    ultrascale-plus) device=virtexup-vu9p designs=$amd$blocks ;;
esac
while read -r flags; do
    # shellcheck disable=SC2086 # a line is several flags
    [ -z "$flags" ] || cryptosim synth $flags --device "$device" --out "$family.toml" "$@" >/dev/null
done <<<"$designs"
