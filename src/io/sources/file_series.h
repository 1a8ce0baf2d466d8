// Makes one source of the frames of several files. Failures throw BadData.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "io/open/read_request.h"
#include "volume/volume.h"

namespace isolens {

/// Says how stored numbers stand for values.
struct ValueFormat {
  ScalarType type = ScalarType::f32;
  double slope = 1;
  double intercept = 0;

  static ValueFormat of(const VolumeInfo& info) { return {info.type, info.slope, info.intercept}; }
  bool operator==(const ValueFormat&) const = default;
};

/// A step is one file of a series, with any others that it names. There may be very many, so it is small.
struct SeriesStep {
  int frames = 1;
  ValueFormat format;
  /// It is null for a step that must be decoded whole, such as a compressed one.
  std::shared_ptr<const VoxelSource> source;
  /// Such a step is decoded only while these are unchanged.
  StampedFiles files;
  /// Voxels that are at hand already serve its first read, and are then let go.
  SharedBytes decoded;
};

/// Loads all frames of one step. Any thread may call it, for as long as the series lives.
using DecodeStep = std::function<Volume(size_t step)>;

/// Sets the volume's frames, type, slope, intercept and source. All steps have its dims. Unless they all
/// store their values alike, the series has reals, with each step's slope and intercept applied.
void attach_file_series(std::vector<SeriesStep> steps, DecodeStep decode, Volume& volume);

}  // namespace isolens
