// Clocks a bench that `cryptosim test --keep` wrote until it ends, and prints the rising edges that it took.
#include <cstdio>

#include "Vbench.h"

int main(int argc, char** argv) {
    VerilatedContext context;
    context.commandArgs(argc, argv);
    Vbench bench(&context);
    bench.clk = bench.powered = bench.other_clocks = 0;
    bench.eval();
    bench.powered = 1;
    bench.eval();
    unsigned long edges = 0;
    while (!context.gotFinish()) {
        bench.clk ^= 1;
        edges += bench.clk;
        bench.eval();
    }
    std::printf("\n%lu\n", edges);
}
