// Drives a twin's ports from C++, so that Verilator spends its time on the design alone.
// Usage: Vtwin EXPONENT_BITS < WORDS
//        Vtwin MEMORY ADDRESS ... < WORDS    with -DHOST_READS, for the elliptic-curve twin
// Each input line is "operand address hex-word". Prints the result's words, then the cycles.
// Built with --trace, it writes out.vcd, and stops after +cycles=N if that is given.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string>

#include "Vtwin.h"
#if VM_TRACE
#include "verilated_vcd_c.h"
#endif

template <typename Narrow>
static void assign(Narrow& port, const std::string& hex) {
    port = static_cast<Narrow>(std::stoull(hex, nullptr, 16));
}

template <std::size_t Words>
static void assign(VlWide<Words>& port, std::string hex) {
    hex.insert(0, 8 * Words - hex.size(), '0');
    for (std::size_t word = 0; word < Words; ++word) {
        assign(port[Words - 1 - word], hex.substr(8 * word, 8));
    }
}

template <typename Narrow>
static void print(const Narrow& port) {
    std::printf("%llx\n", static_cast<unsigned long long>(port));
}

template <std::size_t Words>
static void print(const VlWide<Words>& port) {
    for (std::size_t word = Words; word-- > 0;) std::printf("%08x", port[word]);
    std::printf("\n");
}

int main(int argc, char** argv) {
    if (argc < 2) return 2;
    VerilatedContext context;
    Vtwin twin(&context);
    context.commandArgs(argc, argv);
    unsigned long long cycles = 0;
    unsigned long long limit = ~0ULL;
#if VM_TRACE
    VerilatedVcdC wave;
    context.traceEverOn(true);
    twin.trace(&wave, 99);
    wave.open("out.vcd");
    std::sscanf(context.commandArgsPlusMatch("cycles="), "+cycles=%llu", &limit);
#endif
    auto clock = [&] {
        for (int level : {0, 1}) {
            twin.clk = level;
            twin.eval();
#if VM_TRACE
            wave.dump(context.time());
            context.timeInc(5000);
#endif
        }
    };

    twin.reset = 1;
    twin.write = 0;
    twin.start = 0;
    clock();
    twin.reset = 0;

    twin.write = 1;
    unsigned operand = 0;
    unsigned address = 0;
    for (std::string word; std::cin >> operand >> address >> word; clock()) {
        twin.write_operand = operand;
        twin.write_address = address;
        assign(twin.write_data, word);
    }
    twin.write = 0;

#ifndef HOST_READS
    twin.exponent_bits = std::atoi(argv[1]);
#endif
    twin.start = 1;
    clock();
    twin.start = 0;

#ifdef HOST_READS
    for (; !twin.done && cycles < limit; ++cycles) clock();
    twin.read = 1;
    for (int argument = 1; argument + 1 < argc; argument += 2) {
        twin.read_memory = std::atoi(argv[argument]);
        twin.read_address = std::atoi(argv[argument + 1]);
        clock();
        print(twin.result_word);
    }
#else
    for (; !twin.done && cycles < limit; ++cycles) {
        clock();
        if (twin.result_valid) print(twin.result_word);
    }
#endif
    std::printf("%llu\n", cycles);
    twin.final();
    return 0;
}
