-- result = a * b mod modulus, for b < modulus, with valid and ready on both sides.
-- It doubles and adds, one bit of a on each clock.
library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;

entity valid_modmul is
  generic (K : positive := 32);
  port (
    clk, reset_n  : in  std_logic;
    in_valid      : in  std_logic;
    in_ready      : out std_logic;
    a, b, modulus : in  std_logic_vector(K - 1 downto 0);
    out_valid     : out std_logic;
    out_ready     : in  std_logic;
    result        : out std_logic_vector(K - 1 downto 0)
  );
end entity valid_modmul;

architecture rtl of valid_modmul is
  type phase is (idle, working, answering);
  subtype number is unsigned(K - 1 downto 0);
  signal state            : phase;
  signal place            : natural range 0 to K - 1;
  signal x, y, n, product : number;

  function add(left, right, bound : number) return number is
    constant sum : unsigned(K downto 0) := ('0' & left) + right;
  begin
    if sum >= bound then
      return resize(sum - bound, K);
    end if;
    return resize(sum, K);
  end function;
begin
  in_ready  <= '1' when state = idle else '0';
  out_valid <= '1' when state = answering else '0';
  result    <= std_logic_vector(product);

  process (clk)
  begin
    if rising_edge(clk) then
      if reset_n = '0' or (state = answering and out_ready = '1') then
        state <= idle;
      elsif state = idle and in_valid = '1' then
        x       <= unsigned(a);
        y       <= unsigned(b);
        n       <= unsigned(modulus);
        product <= (others => '0');
        place   <= K - 1;
        state   <= working;
      elsif state = working then
        product <= add(add(product, product, n), y and x(place), n);
        if place = 0 then
          state <= answering;
        else
          place <= place - 1;
        end if;
      end if;
    end if;
  end process;
end architecture rtl;
