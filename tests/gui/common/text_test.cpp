#include <catch2/catch_test_macros.hpp>

#include "gui/common/text.h"

namespace isolens::gui {

TEST_CASE("Any file name is shown as one line of valid UTF-8", "[gui]") {
  CHECK(printable("crâne %s ## 頭 🧠.nii") == "crâne %s ## 頭 🧠.nii");
  CHECK(printable("a\nb\t\x7f") == R"(a\x0ab\x09\x7f)");
  CHECK(printable("caf\xe9.nii") == R"(caf\xe9.nii)");
  CHECK(printable("\xc0\x80 \xed\xa0\x80 \xe2\x82") == R"(\xc0\x80 \xed\xa0\x80 \xe2\x82)");
}

TEST_CASE("Counts, sizes and times read at a glance", "[gui]") {
  CHECK(format_count(999) == "999");
  CHECK(format_count(100000) == "100,000");
  CHECK(format_count(2016042) == "2,016,042");
  CHECK(format_bytes(999) == "999 B");
  CHECK(format_bytes(999999) == "1.0 MB");
  CHECK(format_bytes(35192920) == "35 MB");
  CHECK(format_milliseconds(0.254) == "0.25 ms");
  CHECK(format_milliseconds(12.34) == "12.3 ms");
  CHECK(format_milliseconds(1234.4) == "1234 ms");
  CHECK(format_number(-0.0) == "0");
  CHECK(format_range({}) == "no finite values");
}

TEST_CASE("A typed number is read whole or refused", "[gui]") {
  CHECK(parse_typed_number(" +80.5 ") == 80.5);
  CHECK(parse_typed_number("-2e-3") == -0.002);
  for (const char* text : {"", " ", "1,500", "12px", "nan", "inf", "1e999", "+-1"}) {
    CAPTURE(text);
    CHECK_FALSE(parse_typed_number(text));
  }
}

}  // namespace isolens::gui
