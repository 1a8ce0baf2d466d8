#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "volume/read_options.h"

namespace isolens::gui {

/// The fields in which a user describes raw voxels, or their spacing, as typed.
struct ReadForm {
  /// x, y, z and frames.
  std::array<std::string, 4> dims;
  std::string type = "uint8";
  bool is_big_endian = false;
  std::string header_bytes;
  /// All empty keeps the file's own. The first alone serves all three.
  std::array<std::string, 3> spacing;
  std::string units;

  /// Whether the voxels are described too, and not only their spacing.
  bool is_raw = false;
  /// What the rest is added to.
  ReadOptions others;

  static ReadForm from(ReadOptions options, bool is_raw);

  /// What must be put right before `options` may be called; empty when nothing.
  std::string problem() const;
  ReadOptions options() const;
  /// Of the header and the voxels. Nothing while a field is amiss.
  std::optional<double> raw_bytes() const;
};

}  // namespace isolens::gui
