-- A self-checking VHDL-2008 bench that reads its vectors as text.
--
--   cryptosim vectors --op montmul --bits 128 --exclude operand-unreduced --format lines --out vectors
--
-- It reads vectors/vectors.txt, and writes results.txt for `cryptosim check vectors results.txt`.
library ieee;
use ieee.std_logic_1164.all;
use std.textio.all;

entity textio_tb is
  generic (
    K      : positive := 128;
    R_BITS : positive := 128
  );
end entity textio_tb;

architecture bench of textio_tb is
  subtype operand is std_logic_vector(K - 1 downto 0);
  signal clk             : std_logic := '0';
  signal a, b, n, result : operand;
begin
  core : entity work.montmul
    generic map (K => K, R_BITS => R_BITS)
    port map (clk => clk, a => a, b => b, n => n, result => result);

  process
    file vectors             : text open read_mode is "vectors/vectors.txt";
    file results             : text open write_mode is "results.txt";
    variable buffered        : line;
    variable expected        : operand;
    variable count, failures : natural := 0;

    impure function next_field return operand is
      variable text_line : line;
      variable value     : operand;
    begin
      readline(vectors, text_line);
      hread(text_line, value);
      return value;
    end function next_field;
  begin
    while not endfile(vectors) loop
      n        <= next_field;
      a        <= next_field;
      b        <= next_field;
      expected := next_field;
      clk      <= '0', '1' after 1 ns;
      wait for 2 ns;
      hwrite(buffered, result);
      writeline(results, buffered);
      if result /= expected then
        failures := failures + 1;
        report "vector " & to_string(count) & ": " & to_hstring(result) severity error;
      end if;
      count := count + 1;
    end loop;
    file_close(results);
    assert count > 0 and failures = 0
      report "FAIL: " & to_string(failures) & " of " & to_string(count) & " vectors" severity failure;
    report "PASS: " & to_string(count) & " vectors";
    wait;
  end process;
end architecture bench;
