-- A right-to-left exponentiator on the one multiplier of montmul.vhd. It has the models' algorithm
-- but not their timing, so compare it by product:
--   cryptosim diff ... --against out.vcd --valid valid --result product
library ieee;
use ieee.std_logic_1164.all;

entity modexp is
  generic (
    K : positive;
    H : positive
  );
  port (
    clk, start   : in  std_logic;
    n, x, r2     : in  std_logic_vector(K - 1 downto 0);  -- R = 2^(K+2)
    e            : in  std_logic_vector(H - 1 downto 0);
    valid, done  : out std_logic;
    result       : out std_logic_vector(K - 1 downto 0)
  );
end entity modexp;

architecture behavioural of modexp is
  subtype number is std_logic_vector(K - 1 downto 0);
  constant ONE : number := (0 => '1', others => '0');
  signal a, b, product : number;
begin
  multiplier : entity work.montmul
    generic map (K => K, R_BITS => K + 2)
    port map (clk => clk, a => a, b => b, n => n, result => product);

  process
    variable z, p : number;

    procedure multiply(left, right : in number; target : out number) is
    begin
      a <= left;
      b <= right;
      wait until rising_edge(clk);
      valid <= '1';
      wait until rising_edge(clk);
      valid <= '0';
      target := product;
    end procedure;
  begin
    wait until rising_edge(clk) and start = '1';
    done <= '0';
    multiply(ONE, r2, p);
    multiply(x, r2, z);
    for i in 0 to H - 1 loop
      if e(i) = '1' then
        multiply(p, z, p);
      end if;
      multiply(z, z, z);
    end loop;
    multiply(p, ONE, p);
    result <= p;
    done   <= '1';
  end process;
end architecture behavioural;
