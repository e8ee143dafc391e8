// Mult-Control's states. The model uses the same values.
/* verilator lint_off UNUSEDPARAM */
localparam [2:0] IDLE = 3'd0, LOAD_N = 3'd1, LOAD_B = 3'd2, ITERATE = 3'd3, UNLOAD = 3'd4, DRAIN = 3'd5;
/* verilator lint_on UNUSEDPARAM */
