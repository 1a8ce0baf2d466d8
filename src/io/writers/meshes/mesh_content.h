// Describes what a mesh file is to hold, whatever its format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/writers/write_mesh.h"

namespace isolens {

struct MeshPart {
  /// The mesh is in the chosen space and the volume's own units. It has no faces when only points are wanted.
  Mesh mesh;
  /// This is the part's place among the scene's surfaces.
  uint32_t index = 0;
  /// It is one line of UTF-8. A surface that has no name gets one that tells its level.
  std::string name;
  double level = 0;
  /// Alpha is the opacity.
  Colour colour;
  double opacity = 1;
  /// A surface that takes a colour map has a colour at each vertex, and any other has none.
  std::vector<Colour> vertex_colours;
  /// The earlier parts have this many vertices.
  uint64_t first_vertex = 0;
  /// This is zero, or a point nearby if the mesh lies so far from the origin that floats would blur it.
  glm::dvec3 anchor{0};
};

struct MeshContent {
  std::vector<MeshPart> parts;
  uint64_t vertices = 0;
  uint64_t faces = 0;
  bool is_points = false;
  /// Some surface has a name of its own.
  bool has_names = false;
  /// The space is "LPS", "RAS" or empty.
  std::string_view space;
  /// This is the symbol of the file's unit of length, or empty when it is unknown.
  std::string_view units;
  /// This converts the volume's units to the file's. It is 1 unless the format assumes a unit.
  double scale = 1;
  /// This is set when some part has an anchor.
  bool needs_doubles = false;
  bool is_in_range = true;
  std::vector<std::string> warnings;

  /// Returns a text such as "isolens SPACE=LPS UNITS=mm".
  std::string signature() const;
};

/// Throws UsageError.
MeshContent prepare_content(const Scene& scene, std::vector<Mesh> meshes, const MeshFormat& format,
                            const MeshOptions& options);

}  // namespace isolens
