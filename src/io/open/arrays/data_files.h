// Reads voxels that follow a text header or lie in files that it names, as in NRRD and MetaImage. Failures
// throw BadData.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/decode/stored_array.h"
#include "io/open/read_request.h"
#include "io/streams/source.h"

namespace isolens {

enum class Encoding : uint8_t { raw, gzip, decimal, hex, bzip2 };

/// Says how the voxels lie in each file that holds some.
struct Packing {
  Encoding encoding;
  ElementType element;
  /// This counts the bytes of all files together.
  size_t size;
  // These two are skipped before inflating.
  int64_t line_skip = 0;
  uint64_t packed_skip = 0;
  /// This is skipped after inflating. -1 puts the voxels at the end.
  int64_t byte_skip = 0;

  bool is_text() const { return encoding == Encoding::decimal || encoding == Encoding::hex; }
};

// Both of these set the volume's dims, frames, type and source, as `open_array` does.

/// The voxels follow where `header` stands.
void open_attached_voxels(const StoredArray& array, Source& header, const Packing& packing,
                          ReadRequest& request, Volume& volume);

/// Each file holds the same number of whole rows, slices or slabs of the array.
void open_data_files(const StoredArray& array, const std::vector<std::string>& names, const Source& header,
                     const Packing& packing, ReadRequest& request, Volume& volume);

/// Expands "slice%03d.raw first last step [dimension]", and returns nothing for any other text.
std::optional<std::vector<std::string>> numbered_names(std::string_view text);

/// Finds a file that `header` names. Allows for a header from Windows, and for a file that was gzipped later.
std::filesystem::path locate_data_file(const std::filesystem::path& header, std::string name);

}  // namespace isolens
