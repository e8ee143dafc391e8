// Powers a bench up and toggles its clocks until it finishes.
//
//   +cryptosim+seed+S +cryptosim+lives+N   N lives in turn, each a new model, with the seeds from S
//   +wave=FILE                             all signals, if it is built with --trace
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "Vsimulation.h"
#if VM_TRACE
#include "verilated_vcd_c.h"
#endif

// Verilator calls this for $error, $fatal, $stop and a failed assertion. Whether that counts depends on
// the reset, so cryptosim decides.
void vl_stop_maybe(const char* file, int line, const char*, bool) {
    std::printf("cryptosim: stop %s:%d\n", file, line);
    std::fflush(stdout);
}

void vl_warn(const char* file, int line, const char*, const char* message) {
    if (std::strstr(message, "file not found")) std::printf("cryptosim: missing %s\n", file);
    else std::printf("%%Warning: %s:%d: %s\n", file, line, message);
    std::fflush(stdout);
}

static std::string option(int argc, char** argv, const std::string& prefix, const char* usual) {
    for (int index = 1; index < argc; ++index) {
        const std::string word = argv[index];
        if (word.rfind(prefix, 0) == 0) return word.substr(prefix.size());
    }
    return usual;
}

static void live(int argc, char** argv, unsigned seed) {
    const auto context = std::make_unique<VerilatedContext>();
    context->threads(1);
    context->commandArgs(argc, argv);
    context->errorLimit(std::numeric_limits<int>::max());
    // Some releases begin with like bits for like seeds, so the seed is spread first. It must not be 0.
    context->randSeed(static_cast<int>(seed * 0x9e3779b1U >> 1 | 1));
    context->traceEverOn(VM_TRACE);
    const auto bench = std::make_unique<Vsimulation>(context.get());
#if VM_TRACE
    VerilatedVcdC wave;
    bench->trace(&wave, 99);
    const std::string path = option(argc, argv, "+wave=", "");
    if (!path.empty()) wave.open(path.c_str());
#endif
    const auto advance = [&](unsigned picoseconds) {
        bench->eval();
#if VM_TRACE
        if (wave.isOpen()) wave.dump(context->time());
#endif
        const uint64_t end = context->time() + picoseconds;
        while (bench->eventsPending() && bench->nextTimeSlot() < end && !context->gotFinish()) {
            context->time(bench->nextTimeSlot());
            bench->eval();
        }
        context->time(end);
    };
    bench->clk = bench->powered = bench->other_clocks = 0;
    advance(1000);
    // The core's own $urandom must not differ between lives.
    context->randSeed(1);
    bench->powered = 1;
    advance(4000);
    // The picoseconds until each clock's next edge. All rise together first.
    std::vector<unsigned> halves{5000};
    for (int other = 0; other < 8 && bench->halves[other] != 0; ++other) halves.push_back(bench->halves[other]);
    std::vector<unsigned> left(halves.size(), 0);
    while (!context->gotFinish() && halves.size() == 1) {
        bench->clk ^= 1;
        advance(5000);
    }
    while (!context->gotFinish()) {
        for (size_t clock = 0; clock < left.size(); ++clock) {
            if (left[clock] != 0) continue;
            if (clock == 0) bench->clk ^= 1;
            else bench->other_clocks ^= 1 << (clock - 1);
            left[clock] = halves[clock];
        }
        const unsigned step = *std::min_element(left.begin(), left.end());
        for (unsigned& own : left) own -= step;
        advance(step);
    }
    bench->final();
}

int main(int argc, char** argv) {
    const unsigned seed = std::stoul(option(argc, argv, "+cryptosim+seed+", "1"));
    const unsigned lives = std::stoul(option(argc, argv, "+cryptosim+lives+", "1"));
    for (unsigned life = 0; life < lives; ++life) live(argc, argv, seed + life);
    return 0;
}
