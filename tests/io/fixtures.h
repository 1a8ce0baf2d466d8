// Builds small files of each format, and looks at what comes back from them.
#pragma once

#include <bit>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <concepts>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "io/decode/byte_order.h"
#include "tests/support/scratch_folder.h"
#include "volume/volume.h"

namespace isolens::test {

using Catch::Matchers::ContainsSubstring;
using Numbers = std::vector<double>;

/// 0, 1, 2 and so on.
std::vector<double> ramp(size_t count);

template <class Number>
std::string packed(const std::vector<double>& values, std::endian order = std::endian::little) {
  std::string bytes;
  for (const double value : values) append_number(bytes, static_cast<Number>(value), order);
  return bytes;
}

inline std::string repeated(std::string_view text, size_t count) {
  std::string all;
  for (size_t i = 0; i < count; ++i) all += text;
  return all;
}

std::string gzipped(std::string_view bytes);
std::string bzipped(std::string bytes);
std::string zipped(const std::vector<std::pair<std::string, std::string>>& members);
std::string npy_file(const std::string& descr, const std::string& shape, const std::string& data,
                     bool fortran_order = false, int version = 1);

/// A header for 4x3x2 voxels of int16, unless changed.
struct Nifti {
  int version = 1;
  std::endian order = std::endian::little;
  /// '+' for one file, 'i' for a pair, and zero for Analyze.
  char storage = '+';
  std::vector<double> dim{3, 4, 3, 2};
  int datatype = 4;
  std::vector<double> pixdim{1, 2, 3, 4};
  /// Right after the header unless set.
  std::optional<double> vox_offset;
  double slope = 0;
  double intercept = 0;
  int units = 2;
  /// The codes are 1 where these are not empty.
  std::vector<double> quatern{0, 0, 0, 0, 0, 0};
  std::vector<double> srow;

  std::string header() const;
  std::string file() const { return header() + packed<int16_t>(ramp(24), order); }
};

std::shared_ptr<const Volume> open(const std::string& input, const ReadOptions& options = {});
std::shared_ptr<const Volume> open_bytes(std::string_view bytes, std::string_view name = "volume",
                                         const ReadOptions& options = {});
/// The message of the InputError, or "opened".
std::string refusal(const std::string& input, const ReadOptions& options = {});
/// On Windows a path does not turn into a string by itself.
std::shared_ptr<const Volume> open(const std::same_as<std::filesystem::path> auto& input,
                                   const ReadOptions& options = {}) {
  return open(input.string(), options);
}
std::string refusal(const std::same_as<std::filesystem::path> auto& input, const ReadOptions& options = {}) {
  return refusal(input.string(), options);
}
std::string refusal_of_bytes(std::string_view bytes, std::string_view name = "volume");

/// Of the small files that are kept beside the tests.
std::filesystem::path kept_file(std::string_view name);
std::string bytes_of(const std::filesystem::path& path);
/// Every `old_text`, of which there must be one.
std::string replaced(std::string text, std::string_view old_text, std::string_view new_text);
/// The values that pick each alternative, with a star before the chosen one.
std::string choices_of(const Volume& volume, std::string_view flag);

/// Of all frames, after slope and intercept.
std::vector<double> values_of(const Volume& volume);
/// Three rows of four, rounded to six decimals.
std::vector<double> placement_of(const Volume& volume);
/// All in one string.
std::string warnings_of(const Volume& volume);

}  // namespace isolens::test
