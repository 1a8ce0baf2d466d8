#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "io/writers/meshes/mesh_writers.h"

namespace isolens {
namespace {

/// No number takes more characters than this, with the space before it.
constexpr size_t max_number_size = 26;
constexpr size_t max_line_size = 6 * max_number_size + 12;

char* put_text(char* place, std::string_view text) { return std::ranges::copy(text, place).out; }

/// Writes the shortest text that reads back as the same number.
template <class Number>
char* put_number(char* place, Number number) {
  return std::to_chars(place, place + max_number_size, number).ptr;
}

template <class Number, class Vector>
char* put_vector(char* place, const Vector& vector) {
  for (const auto number : {vector.x, vector.y, vector.z})
    place = put_number(put_text(place, " "), static_cast<Number>(number));
  return place;
}

void write_part(MeshSink& sink, const MeshPart& part, const MeshContent& content) {
  const Mesh& mesh = part.mesh;
  // A name is one word, and these two signs would start a comment or join two lines.
  std::string name = part.name;
  std::ranges::replace_if(
      name, [](char letter) { return letter == ' ' || letter == '#' || letter == '\\'; }, '_');
  sink.write("o " + name + "\n");
  const auto as_text = [](Colour colour) {
    return fmt::format(" {:.3f} {:.3f} {:.3f}\n", colour.red / 255.0, colour.green / 255.0,
                       colour.blue / 255.0);
  };
  const std::string colour = as_text(part.colour);
  sink.write_records(mesh.positions.size(), max_line_size, [&](size_t vertex, char* place) {
    const glm::dvec3 position = mesh.world_position(vertex);
    place = put_text(place, "v");
    place = content.needs_doubles ? put_vector<double>(place, position) : put_vector<float>(place, position);
    return part.vertex_colours.empty() ? put_text(place, colour)
                                       : put_text(place, as_text(part.vertex_colours[vertex]));
  });
  sink.write_records(mesh.normals.size(), max_line_size, [&](size_t vertex, char* place) {
    return put_text(put_vector<float>(put_text(place, "vn"), mesh.normals[vertex]), "\n");
  });
  // OBJ counts from 1, through all objects.
  const uint64_t first = part.first_vertex + 1;
  sink.write_records(content.is_points ? mesh.positions.size() : 0, max_line_size,
                     [&](size_t vertex, char* place) {
                       return put_text(put_number(put_text(place, "p "), first + vertex), "\n");
                     });
  sink.write_records(mesh.faces.size(), max_line_size, [&](size_t index, char* place) {
    const kernels::Face& face = mesh.faces[index];
    place = put_text(place, "f");
    for (const uint32_t vertex : {face.x, face.y, face.z}) {
      char* const start = put_text(place, " ");
      char* const end = put_number(start, first + vertex);
      place = put_text(put_text(end, "//"), {start, end});
    }
    return put_text(place, "\n");
  });
}

}  // namespace

void write_obj(MeshSink& sink, const MeshContent& content) {
  sink.expect(content.vertices * (content.is_points ? 3 : 2) + content.faces);
  sink.write("# " + content.signature() + "\n");
  for (const MeshPart& part : content.parts) {
    if (!part.mesh.positions.empty()) write_part(sink, part, content);
  }
}

}  // namespace isolens
