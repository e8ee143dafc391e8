"""A self-checking cocotb bench: it runs each vector on the twin and compares result and cycles.

    cryptosim vectors --arch serial --s 8 --op modexp --bits 24 --out vectors
    python modexp_bench.py vectors

The twin's parameters come from the manifest. To test your own core, change `run` and `main`.
"""

import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cocotb
from cocotb.clock import Clock
from cocotb.simtime import get_sim_time
from cocotb.triggers import FallingEdge, RisingEdge, with_timeout
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

PERIOD_NS = 10
TWIN = Path(__file__).resolve().parent.parent / "serial"


@dataclass(frozen=True)
class Vector:
    """One line of vectors.jsonl."""

    index: int
    tags: list[str]
    operands: list[int]  # in the order of the twin's operand codes
    exponent_bits: int
    raw: int
    cycles: int


def read_vectors(folder: Path) -> list[Vector]:
    """Every vector of the set in `folder`."""
    lines = (folder / "vectors.jsonl").read_text().splitlines()
    return [
        Vector(
            index=line["index"],
            tags=line["tags"],
            operands=[int(line[name], 16) for name in ("modulus", "base", "r2_mod_n", "exponent")],
            exponent_bits=line["exponent_bits"],
            raw=int(line["raw"], 16),
            cycles=line["cycles"],
        )
        for line in map(json.loads, lines)
    ]


async def run(dut: Any, vector: Vector) -> tuple[int, int]:
    """Load and run one vector. Inputs change and outputs are read on falling edges."""
    word_bits = int(dut.S.value)
    lengths = [int(dut.K.value) + 3] * 3 + [int(dut.E_BITS.value)]
    dut.write.value = 1
    for code, (value, bits) in enumerate(zip(vector.operands, lengths, strict=True)):
        for address, low in enumerate(range(0, bits, word_bits)):
            dut.write_operand.value = code
            dut.write_address.value = address
            dut.write_data.value = (value >> low) % (1 << word_bits)
            await FallingEdge(dut.clk)
    dut.write.value = 0

    dut.exponent_bits.value = vector.exponent_bits
    dut.start.value = 1
    await FallingEdge(dut.clk)
    dut.start.value = 0
    started = get_sim_time("ns")

    # Sleeping until the first word keeps Python out of the long loop.
    await RisingEdge(dut.result_valid)
    words: list[int] = []
    while not words or not dut.done.value:
        await FallingEdge(dut.clk)
        if dut.result_valid.value:
            words.append(int(dut.result_word.value))
    result = sum(word << (position * word_bits) for position, word in enumerate(words))
    return result, round((get_sim_time("ns") - started) / PERIOD_NS)


@cocotb.test()
async def every_vector(dut: Any) -> None:
    """The twin gives each vector's raw result in its cycles."""
    vectors = read_vectors(Path(os.environ["VECTORS"]))
    assert vectors, "the set is empty"
    Clock(dut.clk, PERIOD_NS, unit="ns").start()
    dut.reset.value = 1
    dut.write.value = 0
    dut.start.value = 0
    for _ in range(2):
        await FallingEdge(dut.clk)
    dut.reset.value = 0

    for vector in vectors:
        limit_ns = (2 * vector.cycles + 10_000) * PERIOD_NS
        found = await with_timeout(run(dut, vector), limit_ns, "ns")
        assert found == (vector.raw, vector.cycles), f"vector {vector.index} {vector.tags}"


def main(folder: Path) -> int:
    """Build the twin for the set in `folder` under Icarus, and run the test."""
    parameters = json.loads((folder / "manifest.json").read_text())["parameters"]
    runner = get_runner("icarus")
    runner.build(
        sources=sorted(TWIN.glob("*.v")),
        includes=[TWIN],
        hdl_toplevel="serial_rsa",
        parameters={
            "K": parameters["bits"],
            "S": parameters["design"]["s"],
            "E_BITS": max(1, *(vector.exponent_bits for vector in read_vectors(folder))),
            "CILARDO": int(parameters["design"]["variant"] == "cilardo"),
        },
        timescale=("1ns", "1ps"),
        always=True,
    )
    results = runner.test(
        hdl_toplevel="serial_rsa",
        test_module=Path(__file__).stem,
        extra_env={"VECTORS": str(folder.resolve())},
    )
    tests, failures = get_results(results)
    return 0 if tests > 0 and failures == 0 else 1


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1])))
