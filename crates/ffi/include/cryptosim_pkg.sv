// cryptosim through DPI-C. cryptosim.h describes each function. Link libcryptosim_ffi.
package cryptosim_pkg;
  /* verilator lint_off UNUSEDPARAM */
  localparam int CRYPTOSIM_OK = 0, CRYPTOSIM_MISMATCH = 1, CRYPTOSIM_INVALID = 2, CRYPTOSIM_INTERNAL = 3;
  /* verilator lint_on UNUSEDPARAM */

  // Pass CRYPTOSIM_WORDS as `words`. Define CRYPTOSIM_BITS, a multiple of 32, for longer numbers.
`ifndef CRYPTOSIM_BITS
  `define CRYPTOSIM_BITS 8192
`endif
  localparam int CRYPTOSIM_WORDS = `CRYPTOSIM_BITS / 32;
  typedef bit [32*CRYPTOSIM_WORDS-1:0] number_t;

  import "DPI-C" function string cryptosim_message();

  import "DPI-C" function int cryptosim_create(input string flags, output chandle model);
  import "DPI-C" function void cryptosim_free(input chandle model);
  import "DPI-C" function int cryptosim_load(
    input chandle model, input number_t modulus, exponent, base, input int words, exponent_bits);
  import "DPI-C" function int cryptosim_load_point(
    input chandle model, input string curve, input number_t scalar, x, y, input int words);
  import "DPI-C" function int cryptosim_load_protocol(
    input chandle model, input string op, curve, input number_t inputs[5], input int words, digest_bytes);
  import "DPI-C" function int cryptosim_output(
    input chandle model, input string name, output number_t value, input int words);
  import "DPI-C" function int cryptosim_step(input chandle model, input longint edges);
  import "DPI-C" function int cryptosim_progress(input chandle model, output longint cycle, output int done);
  import "DPI-C" function int cryptosim_read(
    input chandle model, input string path, output number_t value, input int words);
  import "DPI-C" function int cryptosim_probe(
    input chandle model, input int index, output number_t value, input int words);
  import "DPI-C" function int cryptosim_signal(
    input chandle model, input int index, output string path, output int bits);

  // Import the comparison yourself, at the width of your signals, so that a cycle copies no more:
  //   import "DPI-C" function int cryptosim_compare(input chandle model, input bit [BITS-1:0] values);
  import "DPI-C" function int cryptosim_watch(input chandle model, input string signals, input int bits);

  import "DPI-C" function int cryptosim_modexp(
    output number_t result, input number_t modulus, exponent, base, input int words);
  import "DPI-C" function int cryptosim_montmul(
    output number_t result, input number_t modulus, a, b, input int words, r_bits);
  import "DPI-C" function int cryptosim_modadd(output number_t result, input number_t modulus, a, b, input int words);
  import "DPI-C" function int cryptosim_modsub(output number_t result, input number_t modulus, a, b, input int words);
  import "DPI-C" function int cryptosim_scalar_mult(
    output number_t result_x, result_y, output int is_infinity,
    input string curve, input number_t scalar, x, y, input int words);

  // Stops the simulation with the message if a call has failed.
  function automatic void cryptosim_require(input int code);
    if (code != CRYPTOSIM_OK) $fatal(1, "cryptosim: %s", cryptosim_message());
  endfunction
endpackage
