// A self-checking bench for the four cores in ../arithmetic. +core=N chooses one, in the order below.
// Each line of vectors.txt has modulus, a, b, n_prime_word and result, in hexadecimal.
// It stops at the first wrong result.
module arithmetic_tb;
  localparam TIMEOUT = 600;

  reg [3:0] clk = 0;  // one for each core, so that the other three cost no time
  reg rst_n = 0, start = 0;
  reg [255:0] modulus, a, b, expected;
  reg [63:0] n_prime;
  wire [255:0] result[0:3];
  wire [3:0] done;

  solinas_modmul solinas (
      .clk(clk[0]), .rst_n(rst_n), .start(start), .a(a), .b(b), .result(result[0]), .done(done[0])
  );
  barrett_modmul barrett (
      .clk(clk[1]), .rst_n(rst_n), .start(start), .a(a), .b(b), .modulus(modulus),
      .result(result[1]), .done(done[1])
  );
  binary_modinv inverter (
      .clk(clk[2]), .rst_n(rst_n), .start(start), .a(a), .modulus(modulus),
      .result(result[2]), .done(done[2])
  );
  unrolled_montmul montgomery (
      .clk(clk[3]), .rst_n(rst_n), .start(start), .a(a), .b(b), .modulus(modulus),
      .n_prime(n_prime), .result(result[3]), .done(done[3])
  );

  integer core, file, cycles, count = 0;
  reg failed = 0;

  task tick;
    begin
      #1 clk = 4'b1 << core;
      #1 clk = 0;
    end
  endtask

  initial begin
    if (!$value$plusargs("core=%d", core)) $fatal(1, "choose a core with +core=N");
    file = $fopen("vectors.txt", "r");
    tick;
    rst_n = 1;
    while (!failed && $fscanf(file, "%h %h %h %h %h", modulus, a, b, n_prime, expected) == 5) begin
      start = 1;
      tick;
      start = 0;
      for (cycles = 0; done[core] !== 1'b1 && cycles < TIMEOUT; cycles = cycles + 1) tick;
      failed = done[core] !== 1'b1 || result[core] !== expected;
      count  = count + 1;
    end
    if (failed || count == 0) $display("FAIL: line %0d", count);
    else $display("PASS: %0d vectors", count);
    $finish;
  end
endmodule
