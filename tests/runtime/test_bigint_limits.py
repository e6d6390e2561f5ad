"""Results past the size limit are rejected before they are computed."""

from harness import run_jsvm, write_file


def test_a_power_just_past_the_limit_is_rejected_without_multiplying(tmp_path):
    source = """
        for (const [base, exponent] of [[3n, 2n ** 30n - 1n], [10n, 340000000n], [-(2n ** 64n - 1n), 17000000n]]) {
          try {
            console.log(`${base ** exponent > 0n}`);
          } catch (error) {
            console.log(error.name);
          }
        }
    """
    assert run_jsvm("run", "-O0", write_file(tmp_path / "powers.js", source)).stdout == "RangeError\n" * 3
