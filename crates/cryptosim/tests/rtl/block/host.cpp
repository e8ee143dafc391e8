// A host that drives a block under Verilator through its C driver. It answers each line of its input with one.
// NAME is the block's name, UPPER the same in capitals, and APB and ANSWERS say what it has.
#include <cstdint>
#include <cstring>
#include <iostream>
#include <sstream>
#include <string>

#include "Vblock.h"
#include "Vblock__Syms.h"
#include "Vblock___024root.h"

#define JOINED(left, right) left##_##right
#define EXPANDED(left, right) JOINED(left, right)
#define OWN(name) EXPANDED(NAME, name)

static Vblock *block;
static bool was_refused;

#ifdef APB
#define CLOCK block->pclk
#define RESET_N block->presetn
#else
#define CLOCK block->aclk
#define RESET_N block->aresetn
#endif

static void tick() {
    for (int level : {0, 1}) {
        CLOCK = level;
        block->eval();
    }
}

static uint32_t transfer(uintptr_t address, bool writes, uint32_t word, uint8_t strobes = 15) {
#ifdef APB
    block->psel = 1, block->pwrite = writes, block->paddr = address, block->pwdata = word;
    block->pstrb = writes ? strobes : 0;
    tick();
    block->penable = 1;
    while (!block->pready) tick();
    word = block->prdata, was_refused = block->pslverr;
    tick();
    block->psel = block->penable = 0;
#else
    block->s_axi_awaddr = block->s_axi_araddr = address, block->s_axi_wdata = word, block->s_axi_wstrb = strobes;
    block->s_axi_awvalid = block->s_axi_wvalid = writes, block->s_axi_arvalid = !writes;
    while (!block->s_axi_awready && !block->s_axi_arready) tick();
    tick();
    block->s_axi_awvalid = block->s_axi_wvalid = block->s_axi_arvalid = 0;
    block->s_axi_bready = block->s_axi_rready = 1;
    while (!block->s_axi_bvalid && !block->s_axi_rvalid) tick();
    word = block->s_axi_rdata, was_refused = writes ? block->s_axi_bresp : block->s_axi_rresp;
    tick();
#endif
    return word;
}

// It defines the driver's two macros as calls of `transfer`, and includes the driver.
#include "glue.h"

template <class Bytes> static Bytes parsed(std::istream &line) {
    Bytes bytes;
    std::string digits;
    line >> digits;
    if (digits.size() != 2 * sizeof bytes) std::abort();
    for (size_t place = 0; place < sizeof bytes; place++)
        ((uint8_t *)&bytes)[place] = std::stoi(digits.substr(2 * place, 2), nullptr, 16);
    return bytes;
}

static void print(const void *bytes, size_t length) {
    for (size_t place = 0; place < length; place++) printf("%02x", ((const uint8_t *)bytes)[place]);
}

int main() {
    Verilated::randReset(2);
    block = new Vblock;
#ifdef APB
    block->psel = block->penable = 0;
#else
    block->s_axi_awvalid = block->s_axi_wvalid = block->s_axi_arvalid = 0;
#endif
    uintptr_t base = 0;
    for (std::string text, command; std::getline(std::cin, text); printf("\n"), fflush(stdout)) {
        std::istringstream line(text);
        uint32_t address = 0, word = 0, strobes = 15;
        line >> command;
        if (command == "reset") {
            RESET_N = 0, tick(), tick(), RESET_N = 1;
            printf("%d", wait_until_idle(base));
        } else if (command == "copy") {
            line >> word, base = word * EXPANDED(UPPER, STRIDE);
        } else if (command == "key") {
            auto key = parsed<OWN(key)>(line);
            printf("%d", OWN(load_key)(base, &key));
        } else if (command == "start") {
            auto job = parsed<OWN(job)>(line);
            OWN(enable_interrupt)(base, 1);
            printf("%d", OWN(start)(base, &job));
        } else if (command == "await") {
            line >> word;
            for (address = 0; address < word && !block->irq; address++) tick();
            printf("%u", address);
        } else if (command == "finish") {
#ifdef ANSWERS
            OWN(answer) answer;
            printf("%08x ", OWN(finish)(base, &answer));
            print(&answer, sizeof answer);
#else
            printf("%08x ", OWN(finish)(base));
#endif
        } else if (command == "wipe") {
            // An idle ring counts clocks, so the other copies must start anew too.
            for (address = 0; address < EXPANDED(UPPER, COPIES); address++)
                word |= OWN(wipe)(address * EXPANDED(UPPER, STRIDE));
            printf("%u", word);
        } else if (command == "read" || command == "write") {
            line >> address >> word;
            if (!(line >> strobes)) strobes = 15;
            word = transfer(base + address, command == "write", word, strobes);
            was_refused ? printf("refused %x", word) : printf("%x", word);
        } else if (command == "state") {
            // Every register and memory lies in this one object.
            print(block->rootp->vlSymsp, sizeof *block->rootp->vlSymsp);
        }
    }
}
