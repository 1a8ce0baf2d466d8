// libFuzzer's target for every reader. As for a user's file, the bytes pick the reader.
#include <tbb/global_control.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <glm/matrix.hpp>

#include "base/bad_data.h"
#include "base/errors.h"
#include "io/formats/nifti/mat_file.h"
#include "io/open/open_volume.h"
#include "io/streams/lz_blocks.h"
#include "tests/support/scratch_folder.h"

namespace isolens {
namespace {

/// With the files that headers among the seeds name.
struct Surroundings : test::ScratchFolder {
  Surroundings() {
    std::filesystem::copy(std::filesystem::path(__FILE__).parent_path() / "../io/text_files", path(),
                          std::filesystem::copy_options::recursive);
  }
  tbb::global_control one_thread{tbb::global_control::max_allowed_parallelism, 1};
};

void check_reading(const std::string& input, const ReadOptions& options = {}) {
  Progress progress;
  try {
    const auto volume = open_volume(input, progress, options);
    const bool is_sound = std::min({volume->dims.x, volume->dims.y, volume->dims.z}) >= 2 &&
                          volume->frames >= 1 && std::isnormal(glm::determinant(volume->index_to_world)) &&
                          std::isfinite(volume->suggested_surfaces().at(0).level);
    if (!is_sound) std::abort();
  } catch (const Error&) {
    return;
  }
}

/// Such a file is read only when it lies beside an Analyze image.
void check_mat_file(std::string_view bytes) {
  try {
    find_mat_array(bytes, "M");
  } catch (const BadData&) {
    return;
  }
}

void check(std::string_view bytes) {
  static const Surroundings folder;
  if (bytes.starts_with("\x89PNG")) {
    folder.write("slices/1", bytes);
    folder.write("slices/2", bytes);
    check_reading(folder / "slices");
  } else if (bytes.size() < 64 && bytes.find_first_of(std::string_view("/\0", 2)) == std::string_view::npos) {
    // A short input is the name of a raw file, and the value of each flag.
    const std::string path = folder.write("raw/a" + std::string(bytes) + ".raw", std::string(240, 'a'));
    check_reading(path);
    for (const char* const flag : {"dims", "type", "axes", "spacing", "component"})
      check_reading(path, {{flag, std::string(bytes)}});
    std::filesystem::remove(path);
  } else {
    check_reading(folder.write("fuzzed/input", bytes));
  }
  check_mat_file(bytes);
  // Only the helper program reaches this one.
  std::array<std::byte, 1000> output{};
  decode_lzf(std::as_bytes(std::span(bytes)), output);
}

}  // namespace
}  // namespace isolens

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  isolens::check({bytes, size});
  return 0;
}
