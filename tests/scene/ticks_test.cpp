#include "scene/figure/ticks.h"

#include <catch2/catch_test_macros.hpp>

#include "base/typeset.h"

namespace isolens {
namespace {

std::string labels_of(const std::vector<Tick>& ticks) {
  std::string text;
  for (const Tick& tick : ticks) text += (text.empty() ? "" : " ") + tick.label;
  return text;
}

TEST_CASE("Ticks are round, lie within their range, and share their decimals", "[figure]") {
  CHECK(labels_of(round_ticks({0, 1}, 7)) == "0.0 0.2 0.4 0.6 0.8 1.0");
  CHECK(labels_of(round_ticks({0.3, -0.3}, 7)) == "−0.3 −0.2 −0.1 0.0 0.1 0.2 0.3");
  CHECK(labels_of(round_ticks({-1023, 3071}, 5)) == "−1000 0 1000 2000 3000");
  CHECK(labels_of(round_ticks({1000.01, 1000.035}, 3)) == "1000.01 1000.02 1000.03");
  CHECK(labels_of(round_ticks({0, 4e-7}, 3)) == "0 2×10^{−7} 4×10^{−7}");
  CHECK(labels_of(round_ticks({5, 5}, 5)) == "5");
  CHECK(round_ticks({-1e308, 1e308}, 5).size() == 1);
}

TEST_CASE("Logarithmic ticks are decades, with more or fewer as there is room", "[figure]") {
  CHECK(labels_of(logarithmic_ticks({1, 100}, 7)) == "1 2 5 10 20 50 100");
  CHECK(labels_of(logarithmic_ticks({0.01, 100}, 7)) == "0.01 0.1 1 10 100");
  CHECK(labels_of(logarithmic_ticks({1e-6, 1e6}, 5)) == "10^{−6} 10^{−3} 10^{0} 10^{3} 10^{6}");
  CHECK(labels_of(logarithmic_ticks({3, 4}, 3)) == "3.0 3.5 4.0");
}

TEST_CASE("Type has Greek and scripts, and tells what it lacks", "[figure]") {
  const Type type{40};
  CHECK(missing_characters("αβγ Δσω µm Å ° ± × − – “a” (b), 5% [c]; ²³").empty());
  CHECK(missing_characters("a漢b漢") == "漢");
  CHECK(text_extent("H_{2}O", type).x < text_extent("H2O", type).x);
  CHECK(text_extent("H_{2}O", type).x > text_extent("HO", type).x);
  // An underscore in a name, or a brace that never closes, is text like any other.
  CHECK(text_extent("left_lobe", type).x > text_extent("leftlobe", type).x);
  CHECK(text_extent("a^{b", type).x > text_extent("a^b", type).x);
  CHECK(text_extent("a\nb", type).y > 2 * text_extent("a", type).y);
  CHECK(text_extent("\xff", type).x > 0);
}

}  // namespace
}  // namespace isolens
