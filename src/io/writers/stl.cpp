#include "io/writers/stl.h"

#include <glm/geometric.hpp>

#include "io/units.h"
#include "io/writers/records.h"

namespace isolens {

void write_stl(os::OutputFile& file, const Mesh& mesh, const Volume& volume) {
  constexpr size_t header_size = 80;
  constexpr size_t record_size = 50;
  const std::optional<LengthUnit> unit = find_length_unit(volume.units);
  const double scale = unit ? unit->millimetres : 1;

  std::string header = "isolens";
  if (volume.is_lps) header += " SPACE=LPS";
  if (unit) header += " UNITS=mm";
  header.resize(header_size, ' ');
  append_number(header, static_cast<uint32_t>(mesh.faces.size()));
  file.write(header);

  write_records(file, mesh.faces.size(), record_size, [&](size_t face, char* record) {
    const glm::dvec3 a = mesh.world_position(mesh.faces[face].x) * scale;
    const glm::dvec3 b = mesh.world_position(mesh.faces[face].y) * scale;
    const glm::dvec3 c = mesh.world_position(mesh.faces[face].z) * scale;
    const glm::dvec3 normal = glm::cross(b - a, c - a);
    const double length = glm::length(normal);
    record = store_vector<float>(record, length > 0 ? normal / length : normal);
    for (const glm::dvec3& corner : {a, b, c}) record = store_vector<float>(record, corner);
    store_number(record, uint16_t{0});
  });
}

}  // namespace isolens
