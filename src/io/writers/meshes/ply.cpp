#include <fmt/format.h>

#include "io/writers/meshes/mesh_writers.h"

namespace isolens {

void write_ply(MeshSink& sink, const MeshContent& content) {
  sink.check_count(content.vertices, UINT32_MAX, "vertices");
  sink.expect(content.vertices + content.faces);

  std::string header = "ply\nformat binary_little_endian 1.0\ncomment isolens\n";
  if (!content.space.empty()) header += fmt::format("comment SPACE={}\n", content.space);
  if (!content.units.empty()) header += fmt::format("comment units {}\n", content.units);
  for (const MeshPart& part : content.has_names ? std::span(content.parts) : std::span<const MeshPart>()) {
    // Some readers look for their keywords anywhere in a line.
    std::string name = part.name;
    for (size_t found = 0; (found = name.find("end_header")) != std::string::npos;)
      name[name.find('_', found)] = '-';
    header += fmt::format("comment surface {} {} {}\n", part.first_vertex, part.mesh.positions.size(), name);
  }
  header += fmt::format(
      "element vertex {0}\nproperty {1} x\nproperty {1} y\nproperty {1} z\n"
      "property float nx\nproperty float ny\nproperty float nz\n"
      "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha\n",
      content.vertices, content.needs_doubles ? "double" : "float");
  if (!content.is_points) {
    header += fmt::format("element face {}\nproperty list uchar {} vertex_indices\n", content.faces,
                          content.vertices > INT32_MAX ? "uint" : "int");
  }
  sink.write(header + "end_header\n");

  constexpr size_t vertex_size = 3 * sizeof(double) + 3 * sizeof(float) + 4;
  sink.write_vertices(content, vertex_size, [&](const MeshPart& part, size_t vertex, char* place) {
    place = store_position(place, part, vertex, content.needs_doubles);
    return store_colour(part, vertex, store_normal(part, vertex, place));
  });
  sink.write_faces(content, 1 + 3 * sizeof(uint32_t),
                   [](const MeshPart& part, const kernels::Face& face, char* place) {
                     return store_face<uint32_t>(part, face, store_number(place, uint8_t{3}));
                   });
}

}  // namespace isolens
