// Steps the word-serial processor from C, and uses the reference operations.
//
//   cargo build --release -p cryptosim-ffi
//   cc examples/step_and_probe.c -Icrates/ffi/include target/release/libcryptosim_ffi.a -lm
#include <stdio.h>
#include <stdlib.h>

#include "cryptosim.h"

static void require(int code) {
    if (code == CRYPTOSIM_OK) return;
    fprintf(stderr, "cryptosim: %s\n", cryptosim_message());
    exit(code);
}

int main(void) {
    const uint32_t modulus = 3233, exponent = 17, base = 65;
    CryptosimModel* model = NULL;
    require(cryptosim_create("--arch serial --s 8", &model));
    require(cryptosim_load(model, &modulus, &exponent, &base, 1, -1));

    uint32_t value = 0;
    require(cryptosim_step(model, 4));
    require(cryptosim_read(model, "z.a", &value, 1));
    printf("z.a on cycle 4: %u\n", value);

    long long cycle = 0;
    int done = 0;
    require(cryptosim_step(model, 1000000));
    require(cryptosim_progress(model, &cycle, &done));
    require(cryptosim_modexp(&value, &modulus, &exponent, &base, 1));
    printf("done: %d after %lld cycles; the result is %u\n", done, cycle, value);

    int code = cryptosim_read(model, "z.b", &value, 1);
    printf("code %d: %s\n", code, cryptosim_message());
    cryptosim_free(model);
    return 0;
}
