// Toggles a bench's clock until it finishes. Built with --trace, it writes +wave=FILE.
#include <memory>
#include <string>

#include "Vsimulation.h"
#if VM_TRACE
#include "verilated_vcd_c.h"
#endif

int main(int argc, char** argv) {
    const auto context = std::make_unique<VerilatedContext>();
    context->commandArgs(argc, argv);
    context->traceEverOn(VM_TRACE);
    const auto bench = std::make_unique<Vsimulation>(context.get());
#if VM_TRACE
    VerilatedVcdC wave;
    bench->trace(&wave, 99);
    const std::string option = "+wave=";
    for (int index = 1; index < argc; ++index) {
        const std::string word = argv[index];
        if (word.rfind(option, 0) == 0) wave.open(word.substr(option.size()).c_str());
    }
#endif
    for (bench->clk = 0; !context->gotFinish(); bench->clk ^= 1) {
        bench->eval();
#if VM_TRACE
        wave.dump(context->time());
#endif
        context->timeInc(5000);
    }
    bench->final();
    return 0;
}
