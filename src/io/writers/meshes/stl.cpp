#include <algorithm>
#include <glm/geometric.hpp>

#include "io/decode/text.h"
#include "io/writers/meshes/mesh_writers.h"

namespace isolens {

void write_stl(MeshSink& sink, const MeshContent& content) {
  constexpr size_t header_size = 80;
  constexpr size_t record_size = 50;
  sink.check_count(content.faces, UINT32_MAX, "triangles");
  sink.expect(content.faces);

  std::string header = content.signature();
  if (content.has_names && content.parts.size() == 1) {
    // Readers search the header for such as SPACE=RAS.
    std::string name = printable(content.parts.front().name, header_size / 2);
    std::ranges::replace(name, '=', '-');
    header += " NAME=" + name;
  }
  header.resize(header_size, ' ');
  append_number(header, static_cast<uint32_t>(content.faces));
  sink.write(header);

  sink.write_faces(content, record_size, [&](const MeshPart& part, const kernels::Face& face, char* place) {
    const glm::dvec3 a = part.mesh.world_position(face.x) * content.scale;
    const glm::dvec3 b = part.mesh.world_position(face.y) * content.scale;
    const glm::dvec3 c = part.mesh.world_position(face.z) * content.scale;
    const glm::dvec3 normal = glm::cross(b - a, c - a);
    const double length = glm::length(normal);
    place = store_vector<float>(place, length > 0 ? normal / length : normal);
    for (const glm::dvec3& corner : {a, b, c}) place = store_vector<float>(place, corner);
    return store_number(place, uint16_t{0});
  });
}

}  // namespace isolens
