#pragma once

#include <glm/vec3.hpp>
#include <optional>
#include <string>

#include "core/volume.h"
#include "io/read_request.h"

namespace isolens {

/// --spacing and --units, which suit every input.
class GeometryOverrides {
 public:
  /// Before the input is read, so that a slip costs no time. Throws UsageError.
  explicit GeometryOverrides(ReadRequest& request);

  /// The first voxel stays where it is, and the axes keep their directions.
  void apply(Volume& volume) const;

 private:
  std::optional<glm::dvec3> spacing_;
  std::optional<std::string> units_;
};

}  // namespace isolens
