#include "cli/manual/manual.h"

#include <catch2/catch_test_macros.hpp>
#include <fstream>
#include <sstream>

#include "scene/fields/field_table.h"

namespace isolens::cli {
namespace {

TEST_CASE("The reference of flags is what the program's tables give", "[cli]") {
  std::ostringstream stored;
  stored << std::ifstream(ISOLENS_FLAGS_PAGE).rdbuf();
  INFO("Write it again with: ./run manual markdown > docs/reference/flags.md");
  CHECK((stored.str() == markdown_page()));
}

TEST_CASE("The reference of flags names every setting", "[cli]") {
  const std::string page = markdown_page();
  for (const SceneField& field : scene_fields()) {
    CAPTURE(field.name);
    CHECK((page.find(field.is_flag ? "--" + std::string(field.name) : '`' + field.key) != std::string::npos));
  }
}

}  // namespace
}  // namespace isolens::cli
