-- A self-checking bench that takes its vectors from the generated package.
--
--   cryptosim vectors --op montmul --bits 128 --exclude operand-unreduced --format vhdl --out vectors
library ieee;
use ieee.std_logic_1164.all;
use work.cryptosim_vectors.all;

entity package_tb is
  generic (R_BITS : positive := 128);
end entity package_tb;

architecture bench of package_tb is
  constant K : positive := VECTORS(0).modulus'length;
  signal clk             : std_logic := '0';
  signal a, b, n, result : std_logic_vector(K - 1 downto 0);
begin
  core : entity work.montmul
    generic map (K => K, R_BITS => R_BITS)
    port map (clk => clk, a => a, b => b, n => n, result => result);

  process
  begin
    for i in VECTORS'range loop
      n   <= VECTORS(i).modulus;
      a   <= VECTORS(i).a;
      b   <= VECTORS(i).b;
      clk <= '0', '1' after 1 ns;
      wait for 2 ns;
      assert result = VECTORS(i).result report "FAIL: vector " & integer'image(i) severity failure;
    end loop;
    report "PASS: " & integer'image(VECTOR_COUNT) & " vectors";
    wait;
  end process;
end architecture bench;
