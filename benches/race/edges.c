/* Takes a model through jobs one edge a call, as a scoreboard does.
 * Usage: edges FLAGS CURVE JOBS CYCLES SIGNAL WORDS OP < NUMBERS
 * NUMBERS are three of WORDS little-endian words: a modulus, an exponent and a base, or with a CURVE a
 * scalar, x and y. An OP is the signature engine's. Each job must take CYCLES edges. A SIGNAL is read after each. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cryptosim.h"

enum { MOST_WORDS = 512 };

static void require(int code) {
    if (code == CRYPTOSIM_OK) return;
    fprintf(stderr, "%s\n", cryptosim_message());
    exit(1);
}

int main(int argc, char **argv) {
    static uint32_t all[3 * MOST_WORDS], value[MOST_WORDS];
    if (argc != 8) return 2;
    const char *curve = argv[2], *signal = argv[5], *op = argv[7];
    const long long cycles = atoll(argv[4]);
    const int words = atoi(argv[6]);
    if (words > MOST_WORDS || fread(all, 4 * words, 3, stdin) != 3) return 2;
    const uint32_t *numbers[3] = {all, all + words, all + 2 * words};
    CryptosimModel *model;
    require(cryptosim_create(argv[1], &model));
    for (int jobs = atoi(argv[3]); jobs > 0; --jobs) {
        require(*op      ? cryptosim_load_protocol(model, op, curve, all, words, 0)
                : *curve ? cryptosim_load_point(model, curve, numbers[0], numbers[1], numbers[2], words)
                         : cryptosim_load(model, numbers[0], numbers[1], numbers[2], words, -1));
        int index = -1, bits = 0, done = 0;
        for (const char *path = ""; strcmp(path, signal) != 0;) {
            require(cryptosim_signal(model, ++index, &path, &bits));
        }
        for (long long cycle = 0; cycle < cycles; ++cycle) {
            require(cryptosim_step(model, 1));
            if (bits) require(cryptosim_probe(model, index, value, (bits + 31) / 32));
        }
        long long taken = 0;
        require(cryptosim_progress(model, &taken, &done));
        if (!done || taken != cycles) return 1;
    }
    cryptosim_free(model);
    return 0;
}
