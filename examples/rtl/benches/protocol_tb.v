// A self-checking bench for the signature engine's twin: it compares each answer and its cycles.
//
// `cryptosim rtl --arch pka` sets its parameters, names its fields, and writes its vectors. It reads
// vectors/vectors.txt, and writes results.txt for `cryptosim check vectors results.txt`.
module protocol_tb;
  parameter W = 68;
  parameter ADDRESS_BITS = 9;
  parameter WIDTH = 544;  // of the longest number, in whole words
  parameter CYCLES = 1;  // of every job

  reg clk = 0, reset = 1, write = 0, start = 0;
  reg [ADDRESS_BITS-1:0] address = 0;
  reg [W-1:0] write_data = 0;
  wire [W-1:0] read_data;
  wire done;

  pka_engine twin (.*);

  always #1 clk = !clk;

  reg [WIDTH-1:0] field, number;
  reg [63:0] cycles;
  reg is_read = 1, is_right;
  integer vectors, results, count = 0, failures = 0;

  task read_field;
    if ($fscanf(vectors, "%h", field) != 1) is_read = 0;
  endtask

  // Inputs change and outputs are read on the falling edge, clear of the core's own edge.
  // A string of `reversed` bytes has its lowest first.
  task load(input integer first, input integer words, input integer reversed);
    integer at;
    begin
      read_field;
      number = field;
      for (at = 0; at < reversed; at = at + 1) number[8*at+:8] = field[8*(reversed-1-at)+:8];
      for (at = 0; at < words; at = at + 1) begin
        {write, address, write_data} = {1'b1, ADDRESS_BITS'(first + at), number[W*at+:W]};
        @(negedge clk) write = 0;
      end
    end
  endtask

  task compare(input string name, input integer first, input integer words);
    integer at;
    begin
      number = 0;
      for (at = 0; at < words; at = at + 1) begin
        address = ADDRESS_BITS'(first + at);
        @(negedge clk) number[W*at+:W] = read_data;
      end
      read_field;
      $fwrite(results, "%s=%0h ", name, number);
      if (number !== field) begin
        is_right = 0;
        $display("vector %0d: %s is %0h, expected %0h", count, name, number, field);
      end
    end
  endtask

  task load_vector;
    begin
      //% for input in inputs
      //{{ "load(%d, %d, %d);  // %s"|format(input.address, input.words, input.reversed, input.field) }}
      //% endfor
    end
  endtask

  task run_vector;
    begin
      {start, cycles, is_right} = {1'b1, 64'b0, 1'b1};
      @(negedge clk) start = 0;
      while (done !== 1'b1 && cycles < 2 * CYCLES) @(negedge clk) cycles = cycles + 1;
      //% for output in outputs
      //{{ 'compare("%s", %d, %d);'|format(output.field, output.address, output.words) }}
      //% endfor
      read_field;
      $fdisplay(results, "cycles=%0d", cycles);
      if (WIDTH'(cycles) !== field) $display("vector %0d: %0d cycles, expected %0d", count, cycles, field);
      if (!is_read) $fatal(1, "FAIL: cannot read vector %0d", count);
      if (!is_right || WIDTH'(cycles) !== field) failures = failures + 1;
    end
  endtask

  initial begin
    vectors = $fopen("vectors/vectors.txt", "r");
    results = $fopen("results.txt", "w");
    if (vectors == 0) $fatal(1, "cannot open vectors/vectors.txt");
    repeat (2) @(negedge clk);
    reset = 0;
    load_vector;
    while (is_read) begin
      run_vector;
      count = count + 1;
      load_vector;
    end
    $fclose(results);
    if (failures > 0) $fatal(1, "FAIL: %0d of %0d vectors", failures, count);
    if (count == 0 || !$feof(vectors)) $fatal(1, "FAIL: cannot read vector %0d", count);
    $display("PASS: %0d vectors", count);
    $finish;
  end
endmodule
