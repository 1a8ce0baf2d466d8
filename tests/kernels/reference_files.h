// The .npz files of ISOLENS_REFERENCE_DIR, read with zlib alone so that these tests need no file library.
#pragma once

#include <cstring>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace isolens::testing {

/// The values have 32 bits, and are in C order.
struct ReferenceArray {
  std::vector<int> shape;
  std::string bytes;

  template <class T>
  std::vector<T> as() const {
    std::vector<T> values(bytes.size() / sizeof(T));
    std::memcpy(static_cast<void*>(values.data()), bytes.data(), bytes.size());
    return values;
  }
};

/// Returns the largest error, as a share of the largest expected magnitude. NaN gives infinity.
double relative_error(std::span<const float> found, std::span<const float> expected);

template <class T>
std::span<const float> as_floats(const std::vector<T>& values) {
  return {reinterpret_cast<const float*>(values.data()), values.size() * sizeof(T) / sizeof(float)};
}

/// Skips the test when the variable is unset or no file's name has the prefix.
std::vector<std::filesystem::path> reference_files(std::string_view prefix);
std::map<std::string, ReferenceArray> read_reference(const std::filesystem::path& path);

}  // namespace isolens::testing
