// These test FreeSurfer's MGH, beyond the ramp of kept_files_test.cpp.
#include <catch2/catch_test_macros.hpp>

#include "tests/io/fixtures.h"

namespace isolens::test {
namespace {

/// Returns a file of 7x5x3 voxels, with big-endian integers in place of the bytes from `offset` on.
std::string changed(size_t offset, const Numbers& integers) {
  return bytes_of(kept_file("files/turned/nibabel.mgh"))
      .replace(offset, 4 * integers.size(), packed<int32_t>(integers, std::endian::big));
}

TEST_CASE("MGH may state an intent, and have long tags after its voxels", "[io]") {
  const std::string tagged = changed(0, {0x101}) + std::string(100000, 'a');
  for (const std::string& file : {tagged, gzipped(tagged)}) {
    const auto volume = open_bytes(file);
    CHECK(volume->format == "MGH");
    CHECK(volume->statistics().max == 14600);
    CHECK(volume->is_lps);
    CHECK(volume->warnings.empty());
  }
}

TEST_CASE("MGH with no geometry is coronal, with a warning", "[io]") {
  const auto volume = open_bytes(changed(26, {0}));
  CHECK(placement_of(*volume) == Numbers{1, 0, 0, -3.5, 0, 0, -1, 1.5, 0, -1, 0, 2.5});
  CHECK_THAT(warnings_of(*volume), ContainsSubstring("no geometry"));
}

TEST_CASE("MGH is held to the limits, and its flaws are named", "[io]") {
  CHECK_THAT(refusal_of_bytes(changed(4, {163842, 1, 1})), ContainsSubstring("list of 163842 value(s)"));
  CHECK_THAT(refusal_of_bytes(changed(4, {5000, 6000, 7000})), ContainsSubstring("truncated"));
  CHECK_THAT(refusal_of_bytes(changed(4, {1e6, 1e6, 1e6})), ContainsSubstring("limit of 16 TiB"));
  CHECK_THAT(refusal_of_bytes(changed(4, {-7}), "a.mgh"), ContainsSubstring("its size is -7x5x3"));
  CHECK_THAT(refusal_of_bytes(changed(20, {5})), ContainsSubstring("type of voxel, 5"));
  CHECK_THAT(refusal_of_bytes(changed(0, {2}), "a.mgz"), ContainsSubstring("not an MGH file"));
  CHECK_THAT(refusal_of_bytes(changed(42, {0, 0, 0})), ContainsSubstring("degenerate"));

  std::string packed_file = gzipped(changed(0, {1}));
  CHECK_THAT(refusal_of_bytes(packed_file + gzipped(std::string(17 << 20, '\0'))),
             ContainsSubstring("inflates far past"));
  packed_file[packed_file.size() - 6] ^= 1;
  CHECK_THAT(refusal_of_bytes(packed_file), ContainsSubstring("corrupt"));
}

}  // namespace
}  // namespace isolens::test
