// What a mesh file is to hold, whatever its format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/writers/write_mesh.h"

namespace isolens {

struct MeshPart {
  /// In the chosen space and the volume's own units. It has no faces when only points are wanted.
  Mesh mesh;
  /// Its place among the scene's surfaces.
  uint32_t index = 0;
  /// Letters, digits and punctuation that needs no escape in any format.
  std::string name;
  double level = 0;
  /// Alpha is the opacity.
  Colour colour;
  double opacity = 1;
  /// How many vertices the earlier parts have.
  uint64_t first_vertex = 0;
  /// Zero, or a point nearby if the mesh lies so far from the origin that floats would blur it.
  glm::dvec3 anchor{0};
};

struct MeshContent {
  std::vector<MeshPart> parts;
  uint64_t vertices = 0;
  uint64_t faces = 0;
  bool is_points = false;
  /// "LPS", "RAS" or empty.
  std::string_view space;
  /// The symbol of the file's unit of length; empty when unknown.
  std::string_view units;
  /// From the volume's units to the file's. It is 1 unless the format assumes a unit.
  double scale = 1;
  /// Some part has an anchor.
  bool needs_doubles = false;
  bool is_in_range = true;
  std::vector<std::string> warnings;

  /// Such as "isolens SPACE=LPS UNITS=mm".
  std::string signature() const;
};

/// Throws UsageError.
MeshContent prepare_content(const Scene& scene, std::vector<Mesh> meshes, const MeshFormat& format,
                            const MeshOptions& options);

}  // namespace isolens
