#include "io/writers/ply.h"

#include <format>
#include <glm/geometric.hpp>

#include "io/units.h"
#include "io/writers/records.h"

namespace isolens {
namespace {

/// So far from the origin that a float would move a vertex by more than about a hundredth of a voxel.
bool needs_doubles(const glm::dmat4& index_to_world) {
  const double spacing = std::min(
      {glm::length(index_to_world[0]), glm::length(index_to_world[1]), glm::length(index_to_world[2])});
  return glm::length(glm::dvec3(index_to_world[3])) > spacing * 1e5;
}

template <class Real>
void write_vertices(os::OutputFile& file, const Mesh& mesh) {
  write_records(
      file, mesh.positions.size(), 3 * (sizeof(Real) + sizeof(float)), [&](size_t vertex, char* record) {
        store_vector<float>(store_vector<Real>(record, mesh.world_position(vertex)), mesh.normals[vertex]);
      });
}

}  // namespace

void write_ply(os::OutputFile& file, const Mesh& mesh, const Volume& volume) {
  const bool has_doubles = needs_doubles(mesh.index_to_world);
  std::string header = "ply\nformat binary_little_endian 1.0\ncomment isolens\n";
  if (volume.is_lps) header += "comment SPACE=LPS\n";
  if (const auto unit = find_length_unit(volume.units))
    header += std::format("comment units {}\n", unit->symbol);
  header += std::format(
      "element vertex {0}\nproperty {1} x\nproperty {1} y\nproperty {1} z\n"
      "property float nx\nproperty float ny\nproperty float nz\n"
      "element face {2}\nproperty list uchar {3} vertex_indices\nend_header\n",
      mesh.positions.size(), has_doubles ? "double" : "float", mesh.faces.size(),
      mesh.positions.size() > INT32_MAX ? "uint" : "int");
  file.write(header);

  if (has_doubles) {
    write_vertices<double>(file, mesh);
  } else {
    write_vertices<float>(file, mesh);
  }
  write_records(file, mesh.faces.size(), 1 + 3 * sizeof(uint32_t), [&](size_t face, char* record) {
    store_vector<uint32_t>(store_number(record, uint8_t{3}), mesh.faces[face]);
  });
}

}  // namespace isolens
