#pragma once

#include <glm/vec3.hpp>
#include <optional>

#include "io/decode/units.h"
#include "io/open/read_request.h"
#include "volume/volume.h"

namespace isolens {

/// Applies --index-to-world, --spacing, --units, --convert-units and --patient-axes, which suit every input.
class GeometryOverrides {
 public:
  /// Make it before the input is read, so that a mistyped flag costs no time. Throws UsageError.
  explicit GeometryOverrides(ReadRequest& request);

  /// The first voxel stays where it is, and the axes keep their directions.
  void apply(Volume& volume) const;

 private:
  void respace(Volume& volume) const;
  void convert(Volume& volume) const;

  std::optional<glm::dmat4> placement_;
  std::optional<glm::dvec3> spacing_;
  std::optional<LengthUnit> units_;
  std::optional<std::string> patient_axes_;
  std::optional<LengthUnit> converted_units_;
};

/// Returns the options that put a grid where `volume` is. Its voxels must lie at even distances.
ReadOptions options_to_place_like(const VolumeInfo& volume);

}  // namespace isolens
