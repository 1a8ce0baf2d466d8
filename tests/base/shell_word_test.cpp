#include "base/shell_word.h"

#include <catch2/catch_test_macros.hpp>

namespace isolens::test {
namespace {

TEST_CASE("A word is quoted for the shells of Windows", "[base]") {
  const auto quoted = [](std::string_view word) { return shell_word(word, Shell::windows); };
  CHECK(quoted(R"(C:\scans\a.nii)") == R"(C:\scans\a.nii)");
  CHECK(quoted(R"(C:\Tom's scans\a.nii)") == R"("C:\Tom's scans\a.nii")");
  CHECK(quoted("1,2,3") == R"("1,2,3")");
  CHECK(quoted("-0.5") == R"("-0.5")");
  CHECK(quoted("#ff0000") == R"("#ff0000")");
  CHECK(quoted("$5 isn't 5%") == "'$5 isn''t 5%'");
  CHECK(quoted("“it’s”") == "'“it’’s”'");
}

}  // namespace
}  // namespace isolens::test
