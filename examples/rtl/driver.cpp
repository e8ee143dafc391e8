// Drives a twin's ports from C++, so that Verilator spends its time on the design alone.
// Usage: Vtwin < JOBS
//        Vtwin MEMORY ADDRESS ... < JOBS    with -DHOST_READS, for the elliptic-curve twin
//        Vtwin ADDRESS ... < JOBS           with -DENGINE, for the signature engine
// A job is lines of "operand address hex-word", then "start EXPONENT_BITS". For each, it prints the
// result's words and then the cycles.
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
    VerilatedContext context;
    Vtwin twin(&context);
    context.commandArgs(argc, argv);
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

    unsigned count = 0;
    for (std::string word; std::cin >> word >> count;) {
        if (word != "start") {
            twin.write = 1;
#ifdef ENGINE
            twin.address = count;
#else
            twin.write_operand = std::stoi(word);
            twin.write_address = count;
#endif
            std::cin >> word;
            assign(twin.write_data, word);
            clock();
            continue;
        }
#if !defined(HOST_READS) && !defined(ENGINE)
        twin.exponent_bits = count;
#endif
        twin.write = 0;
        twin.start = 1;
        clock();
        twin.start = 0;

        unsigned long long cycles = 0;
#ifdef HOST_READS
        for (; !twin.done && cycles < limit; ++cycles) clock();
        twin.read = 1;
        for (int argument = 1; argument + 1 < argc; argument += 2) {
            twin.read_memory = std::atoi(argv[argument]);
            twin.read_address = std::atoi(argv[argument + 1]);
            clock();
            print(twin.result_word);
        }
        twin.read = 0;
#elif defined(ENGINE)
        for (; !twin.done && cycles < limit; ++cycles) clock();
        for (int argument = 1; argument < argc; ++argument) {
            twin.address = std::atoi(argv[argument]);
            clock();
            print(twin.read_data);
        }
#else
        for (; !twin.done && cycles < limit; ++cycles) {
            clock();
            if (twin.result_valid) print(twin.result_word);
        }
#endif
        std::printf("%llu\n", cycles);
    }
    twin.final();
    return 0;
}
