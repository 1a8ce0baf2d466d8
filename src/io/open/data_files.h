// Voxels that follow a text header or lie in files that it names, as in NRRD and MetaImage.
// Failures throw BadData.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/decode/stored_array.h"
#include "io/streams/source.h"

namespace isolens {

enum class Encoding : uint8_t { raw, gzip, decimal, hex, bzip2 };

/// How the voxels lie in each file that holds some.
struct Packing {
  Encoding encoding;
  ElementType element;
  /// In bytes, of all files together.
  size_t size;
  // Before inflating.
  int64_t line_skip = 0;
  uint64_t packed_skip = 0;
  /// After inflating. -1 puts the voxels at the end.
  int64_t byte_skip = 0;

  bool is_text() const { return encoding == Encoding::decimal || encoding == Encoding::hex; }
};

/// From where `header` stands.
std::unique_ptr<std::byte[]> read_attached_voxels(Source& header, const Packing& packing,
                                                  std::vector<std::string>& warnings);

/// Each file holds the same number of whole rows, slices or slabs of an array of `sizes`.
std::unique_ptr<std::byte[]> read_data_files(const std::vector<std::string>& names,
                                             const std::vector<uint64_t>& sizes, const Source& header,
                                             Packing packing, std::vector<std::string>& warnings);

/// For "slice%03d.raw first last step [dimension]"; otherwise nothing.
std::optional<std::vector<std::string>> numbered_names(std::string_view text);

/// Finds a file that `header` names. Allows for a header from Windows, and for a file that was gzipped later.
std::filesystem::path locate_data_file(const std::filesystem::path& header, std::string name);

}  // namespace isolens
