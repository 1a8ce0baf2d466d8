#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "volume/read_options.h"

namespace isolens::gui {

/// The fields in which a user describes raw voxels, or their spacing, as typed.
struct ReadForm {
  /// The counts along x, y and z, and of frames.
  std::array<std::string, 4> dims;
  std::string type = "uint8";
  bool is_big_endian = false;
  std::string header_bytes;
  /// If all are empty, the file's own spacing is kept. The first alone serves all three.
  std::array<std::string, 3> spacing;
  std::string units;

  /// Whether the voxels are described too, and not only their spacing.
  bool is_raw = false;
  /// The options that the form has no field for, which are passed on as they are.
  ReadOptions others;

  static ReadForm from(ReadOptions options, bool is_raw);

  /// Says what must be put right before `options` may be called, or is empty.
  std::string problem() const;
  ReadOptions options() const;
  /// Returns the size of the header and the voxels together, or nothing while a field is wrong.
  std::optional<double> raw_bytes() const;
};

}  // namespace isolens::gui
