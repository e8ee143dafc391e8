// A self-checking bench for the elliptic-curve twin: it compares each point and its cycles.
//
// `cryptosim rtl --arch ecc` sets its parameters, and writes its vectors. It reads
// vectors/vectors.txt, and writes results.txt for `cryptosim check vectors results.txt`.
module scalar_mult_tb;
  parameter S = 1;  // 32-bit words in a value
  parameter SCALAR_WORDS = 1;
  parameter WIDTH = 32;  // of the longest number

  // The curve.
  parameter [WIDTH-1:0] P = 0;
  parameter [WIDTH-1:0] P_PRIME = 0;
  parameter [WIDTH-1:0] R_SQUARED = 0;
  parameter [WIDTH-1:0] A = 0;
  parameter [WIDTH-1:0] B = 0;
  parameter [WIDTH-1:0] INVERSION = 0;  // p - 2, where the scalar register holds it

  // The program's memory map.
  parameter FIRST_INPUT = 0;
  parameter X_MEMORY = 0;
  parameter X_SLOT = 0;
  parameter Y_MEMORY = 0;
  parameter Y_SLOT = 0;

  reg clk = 0, reset = 1, write = 0, start = 0, read = 0;
  reg [1:0] write_operand = 0;
  reg [15:0] write_address = 0, read_address = 0;
  reg [31:0] write_data = 0;
  reg [3:0] read_memory = 0;
  wire [31:0] result_word;
  wire zero, done;

  ecc_processor twin (.*);

  always #1 clk = !clk;

  // Inputs change and outputs are read on the falling edge, clear of the core's own edge.
  task load(input [1:0] operand, input integer slot, input [WIDTH-1:0] value);
    integer word;
    for (word = 0; word < (operand == 0 ? S : SCALAR_WORDS); word = word + 1) begin
      {write, write_operand, write_address, write_data} = {1'b1, operand, 16'(32 * slot + word), value[32*word+:32]};
      @(negedge clk) write = 0;
    end
  endtask

  task fetch(input integer memory, input integer slot, output [WIDTH-1:0] value);
    integer word;
    begin
      value = 0;
      for (word = 0; word < S; word = word + 1) begin
        {read, read_memory, read_address} = {1'b1, memory[3:0], 16'(32 * slot + word)};
        @(negedge clk) {read, value[32*word+:32]} = {1'b0, result_word};
      end
    end
  endtask

  reg [WIDTH-1:0] scalar, x, y, expected_x, expected_y, result_x, result_y;
  reg infinity, expected_infinity;
  reg [63:0] expected_cycles, precompute_cycles, cycles;
  integer vectors, results, fields, count = 0, failures = 0;

  task read_vector;
    fields = $fscanf(vectors, "%h %h %h %h %h %h %h %h %h", scalar, x, y, infinity,
                     expected_x, expected_y, expected_infinity, expected_cycles, precompute_cycles);
  endtask

  task run_vector;
    begin
      load(0, 0, P);
      load(0, 1, P_PRIME);
      load(0, FIRST_INPUT, R_SQUARED);
      load(0, FIRST_INPUT + 1, 1);
      load(0, FIRST_INPUT + 2, 0);
      load(0, FIRST_INPUT + 3, A);
      load(0, FIRST_INPUT + 4, B);
      load(0, FIRST_INPUT + 5, x);
      load(0, FIRST_INPUT + 6, y);
      load(0, FIRST_INPUT + 7, WIDTH'(!infinity));
      load(1, 0, INVERSION | scalar);
      {start, cycles} = {1'b1, 64'b0};
      @(negedge clk) start = 0;
      while (done !== 1'b1 && cycles < 2 * (precompute_cycles + expected_cycles)) @(negedge clk) cycles = cycles + 1;
      cycles = cycles - precompute_cycles;
      fetch(X_MEMORY, X_SLOT, result_x);
      fetch(Y_MEMORY, Y_SLOT, result_y);
    end
  endtask

  initial begin
    vectors = $fopen("vectors/vectors.txt", "r");
    results = $fopen("results.txt", "w");
    if (vectors == 0) $fatal(1, "cannot open vectors/vectors.txt");
    repeat (2) @(negedge clk);
    reset = 0;
    read_vector;
    while (fields == 9) begin
      run_vector;
      $fdisplay(results, "result_x=%0h result_y=%0h result_infinity=%0d cycles=%0d", result_x, result_y, zero, cycles);
      if ({result_x, result_y, zero, cycles} !== {expected_x, expected_y, expected_infinity, expected_cycles}) begin
        failures = failures + 1;
        $display("vector %0d: (%0h, %0h) in %0d cycles, expected (%0h, %0h) in %0d",
                 count, result_x, result_y, cycles, expected_x, expected_y, expected_cycles);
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
