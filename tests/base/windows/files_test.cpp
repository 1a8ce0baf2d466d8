#include "base/os/files.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <thread>

#include "base/os/file_stamp.h"
#include "base/os/wildcards.h"
#include "base/os/windows/handle.h"
#include "tests/support/scratch_folder.h"

namespace isolens::test {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;
using os::write_file;

os::Handle hold_open(const fs::path& path, DWORD sharing) {
  return os::owned(CreateFileW(path.c_str(), GENERIC_WRITE, sharing, nullptr, OPEN_EXISTING, 0, nullptr));
}

TEST_CASE("A file that another program is writing is read, if that one shares it", "[base]") {
  const ScratchFolder folder;
  const fs::path path = folder.write("a", "abc");
  os::Handle other = hold_open(path, FILE_SHARE_READ);
  CHECK(os::InputFile(path).size() == 3);
  other.reset();
  other = hold_open(path, 0);
  CHECK_THROWS_WITH(os::InputFile(path), ContainsSubstring("another program has it open"));
}

TEST_CASE("An output waits a moment for another program, and otherwise leaves its file whole", "[base]") {
  const ScratchFolder folder;
  const fs::path path = folder.write("a", "old");
  os::Handle other = hold_open(path, FILE_SHARE_READ);
  CHECK_THROWS_WITH(write_file(path, "new"), ContainsSubstring("another program has it open"));
  CHECK((folder.read("a") == "old" && folder.entries() == 1));
  const std::jthread closer([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    other.reset();
  });
  write_file(path, "new");
  CHECK(folder.read("a") == "new");
}

TEST_CASE("A path may be long, and in any script", "[base]") {
  const ScratchFolder folder;
  const fs::path path = folder / std::string(200, 'a') / std::string(200, 'b') / "Müller 脳.nii";
  write_file(path, "abc");
  CHECK(path.filename().native() == L"M\u00fcller \u8133.nii");
  CHECK(os::InputFile(path).size() == 3);
  CHECK(os::stamp_of(path).size == 3);
}

TEST_CASE("The path of a share is refused, and not taken for one of this drive", "[base]") {
  CHECK_THROWS_WITH(write_file(R"(\\localhost\share\a)", ""), ContainsSubstring("drive letter"));
}

TEST_CASE("Wildcards become the names that match", "[base]") {
  const ScratchFolder folder;
  const std::vector<std::string> maps{folder.write("a.mrc"), folder.write("B.MRC")};
  folder.write("c.mrcs");
  CHECK(os::expand_wildcards({(folder / "*.mrc").string()}) == std::vector{maps[1], maps[0]});
  const std::vector<std::string> others{(folder / "?.nii").string(), "head:64",
                                        "http://localhost/a.zarr?key=1"};
  CHECK(os::expand_wildcards(others) == others);
}

}  // namespace
}  // namespace isolens::test
