// A self-checking bench: it runs each vector on a twin, and compares the result and the cycles.
//
//% if not top
//   cryptosim vectors --arch serial --s 32 --op modexp --bits 64 --format lines --out vectors
//
// The comments that start with a percent sign are for `cryptosim rtl`, which fits it to one design.
//
//% endif
// It reads vectors/vectors.txt, and writes results.txt for `cryptosim check vectors results.txt`.
// +stop ends it at the first failure. To test your own core, change the instance and `load`.
module modexp_tb;
  //% if not top
  // By default, E_BITS holds the longest directed exponent.
  parameter TWIN = 0;  // 0: serial, 1: carry-save, 2: systolic
  //% endif
  parameter K = 64;
  parameter S = TWIN == 0 ? 32 : TWIN == 1 ? 1 : 8;  // the width of the host port
  parameter E_BITS = (K > 2 * S ? K : 2 * S) + 64;

  localparam WORDS = (K + 3 + S - 1) / S;
  localparam E_WORDS = (E_BITS + S - 1) / S;
  localparam WIDTH = (WORDS > E_WORDS ? WORDS : E_WORDS) * S;

  reg clk = 0, reset = 1, write = 0, start = 0;
  reg [1:0] write_operand = 0;
  reg [15:0] write_address = 0;
  reg [S-1:0] write_data = 0;
  reg [16:0] exponent_bits = 0;
  wire product_valid, result_valid, done;
  wire [S-1:0] result_word;

  //% if top
  //{{ top }} twin (.*);
  //% else
  // All three twins have the same ports.
  generate
    if (TWIN == 0) begin : g_serial
      serial_rsa #(.K(K), .S(S), .E_BITS(E_BITS)) twin (.*);
    end else if (TWIN == 1) begin : g_carry_save
      carry_save_rsa #(.K(K), .E_BITS(E_BITS)) twin (.*);
    end else begin : g_systolic
      systolic_rsa #(.K(K), .E_BITS(E_BITS)) twin (.*);
    end
  endgenerate
  //% endif

  always #1 clk = !clk;

  // Inputs change and outputs are read on the falling edge, clear of the core's own edge.
  task load(input [1:0] operand, input [WIDTH-1:0] value, input integer words);
    integer word;
    for (word = 0; word < words; word = word + 1) begin
      {write, write_operand, write_address, write_data} = {1'b1, operand, word[15:0], value[word*S+:S]};
      @(negedge clk) write = 0;
    end
  endtask

  reg [WIDTH-1:0] modulus, base, r_squared, exponent, expected, result;
  reg [63:0] length, expected_cycles, cycles;
  integer vectors, results, fields, received, count = 0, failures = 0;

  task read_vector;
    fields = $fscanf(vectors, "%h %h %h %h %h %h %h",
                     modulus, base, r_squared, exponent, length, expected, expected_cycles);
  endtask

  task run_vector;
    begin
      load(0, modulus, WORDS);
      load(1, base, WORDS);
      load(2, r_squared, WORDS);
      load(3, exponent, E_WORDS);
      {start, exponent_bits} = {1'b1, length[16:0]};
      @(negedge clk) start = 0;
      {result, received, cycles} = 0;
      while (done !== 1'b1 && cycles < 2 * expected_cycles) begin
        @(negedge clk) cycles = cycles + 1;
        if (result_valid) begin
          result[received*S+:S] = result_word;
          received = received + 1;
        end
      end
    end
  endtask

  initial begin
    vectors = $fopen("vectors/vectors.txt", "r");
    results = $fopen("results.txt", "w");
    if (vectors == 0) $fatal(1, "cannot open vectors/vectors.txt");
    repeat (2) @(negedge clk);
    reset = 0;
    read_vector;
    while (fields == 7 && !(failures > 0 && $test$plusargs("stop"))) begin
      run_vector;
      $fdisplay(results, "%h %0d", result, cycles);
      if (result !== expected || cycles != expected_cycles) begin
        failures = failures + 1;
        $display("vector %0d: %0h in %0d cycles, expected %0h in %0d",
                 count, result, cycles, expected, expected_cycles);
      end
      count = count + 1;
      read_vector;
    end
    $fclose(results);
    if (failures > 0) $fatal(1, "FAIL: %0d of %0d vectors", failures, count);
    if (count == 0 || !$feof(vectors)) $fatal(1, "FAIL: cannot read vector %0d", count);
    $display("PASS: %0d vectors", count);
    $finish;
  end
endmodule
