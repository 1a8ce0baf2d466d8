#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/errors.h"
#include "base/os/files.h"
#include "tests/support/file_size_limit.h"
#include "tests/support/scratch_folder.h"

namespace isolens::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using os::write_file;

TEST_CASE("An output file appears only when it is committed", "[core]") {
  const ScratchFolder folder;
  folder.write("out", "old");
  {
    os::OutputFile abandoned(folder / "out");
    abandoned.write("new");
  }
  CHECK(folder.read("out") == "old");
  CHECK(folder.entries() == 1);
  write_file(folder / "out", "new");
  CHECK(folder.read("out") == "new");
  CHECK(folder.entries() == 1);
}

TEST_CASE("A write that fails leaves the earlier file whole, and gives the cause", "[core]") {
  const ScratchFolder folder;
  folder.write("out", "old");
  std::string message;
  try {
    const FileSizeLimit limit(1000);
    write_file(folder / "out", std::string(5000, 'x'));
  } catch (const OutputError& error) {
    message = error.what();
  }
  CHECK(message == "cannot write " + (folder / "out").string() + ": File too large");
  CHECK(folder.read("out") == "old");
  CHECK(folder.entries() == 1);

  CHECK_THROWS_WITH(write_file(folder / "no/../out", ""), ContainsSubstring("../out: No such file"));
  CHECK(folder.read("out") == "old");
  CHECK_THROWS_WITH(write_file(folder.path(), ""), ContainsSubstring("Is a directory"));
}

TEST_CASE("Replacing a file keeps its permissions and the links to it", "[core][posix]") {
  const ScratchFolder folder;
  using std::filesystem::perms;
  std::filesystem::permissions(folder.write("private", "old"), perms::owner_read | perms::owner_write);
  std::filesystem::create_symlink("private", folder / "link");
  write_file(folder / "link", "new");
  CHECK(std::filesystem::is_symlink(folder / "link"));
  CHECK(folder.read("private") == "new");
  CHECK(std::filesystem::status(folder / "private").permissions() ==
        (perms::owner_read | perms::owner_write));
}

}  // namespace
}  // namespace isolens::test
