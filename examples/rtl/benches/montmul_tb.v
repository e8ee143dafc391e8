// A self-checking bench for a Montgomery multiplier, fed by $readmemh.
//
//   cryptosim vectors --op montmul --bits 128 --word-bits 32 --format readmemh \
//       --exclude operand-unreduced --fields modulus,a,b,result,n_prime_word --out vectors
//
// It reads vectors/vectors.memh, and writes results.txt for `cryptosim check vectors results.txt`.
module montmul_tb;
  parameter W = 32;
  parameter WORDS = 4;
  parameter COUNT = 16384;  // the most vectors that it has room for

  localparam STRIDE = 4 * WORDS + 1;
  localparam TIMEOUT = 4 * (WORDS + 2) * (WORDS + 2);

  reg [W-1:0] memory[0:COUNT*STRIDE-1];
  reg clk = 0, reset = 1, start = 0;
  reg [W*WORDS-1:0] n, a, b, expected;
  reg [W-1:0] n_prime;
  wire [W*WORDS-1:0] result;
  wire done;

  word_montmul #(.W(W), .WORDS(WORDS)) core (
      .clk(clk), .reset(reset), .start(start),
      .a(a), .b(b), .n(n), .n_prime(n_prime), .result(result), .done(done)
  );

  always #1 clk = !clk;

  function [W*WORDS-1:0] field(input integer vector, input integer position);
    integer word;
    for (word = 0; word < WORDS; word = word + 1)
      field[word*W+:W] = memory[vector*STRIDE+position*WORDS+word];
  endfunction

  integer file, first, last, count, results, vector, cycles, failures = 0;

  initial begin
    // The file's first line says how many vectors it has.
    file = $fopen("vectors/vectors.memh", "r");
    if (file == 0) $fatal(1, "FAIL: cannot open vectors/vectors.memh");
    count = $fscanf(file, "// cryptosim montmul vectors %d to %d", first, last);
    $fclose(file);
    count = count == 2 ? last - first + 1 : COUNT;
    if (count > COUNT) $fatal(1, "FAIL: set COUNT to %0d", count);
    $readmemh("vectors/vectors.memh", memory, 0, count * STRIDE - 1);
    results = $fopen("results.txt", "w");
    repeat (2) @(negedge clk);
    reset = 0;
    for (vector = 0; vector < count; vector = vector + 1) begin
      {n, a, b, expected} = {field(vector, 0), field(vector, 1), field(vector, 2), field(vector, 3)};
      n_prime = memory[vector*STRIDE+4*WORDS];
      // A short file would otherwise pass, with every value unknown or zero.
      if (n[0] !== 1'b1) $fatal(1, "FAIL: cannot read vector %0d", vector);
      start = 1;
      @(negedge clk) start = 0;
      for (cycles = 0; done !== 1'b1 && cycles < TIMEOUT; cycles = cycles + 1) @(negedge clk);
      $fdisplay(results, "%h", result);
      if (result !== expected || done !== 1'b1) begin
        failures = failures + 1;
        $display("vector %0d: %h, expected %h", vector, result, expected);
      end
    end
    $fclose(results);
    if (failures > 0) $fatal(1, "FAIL: %0d of %0d vectors", failures, count);
    $display("PASS: %0d vectors", count);
    $finish;
  end
endmodule
