// Writes VTK's XML PolyData, with its arrays appended as raw bytes.
#include <fmt/format.h>

#include <vector>

#include "io/writers/meshes/mesh_writers.h"

namespace isolens {
namespace {

/// Declares each array in the XML, and writes their bytes later in the same order.
class AppendedArrays {
 public:
  std::string declare(std::string_view name, std::string_view type, int components, uint64_t bytes,
                      std::function<void()> write) {
    const std::string element = fmt::format(
        "        <DataArray Name=\"{}\" type=\"{}\" NumberOfComponents=\"{}\" format=\"appended\" "
        "offset=\"{}\"/>\n",
        name, type, components, offset_);
    offset_ += sizeof(uint64_t) + bytes;
    arrays_.push_back({bytes, std::move(write)});
    return element;
  }

  void write(MeshSink& sink) const {
    for (const Array& array : arrays_) {
      std::string size;
      append_number(size, array.bytes);
      sink.write(size);
      array.write();
    }
  }

 private:
  struct Array {
    uint64_t bytes;
    std::function<void()> write;
  };

  std::vector<Array> arrays_;
  uint64_t offset_ = 0;
};

/// VTK spells a string as the codes of its characters and a zero.
std::string text_field(std::string_view name, const std::vector<std::string_view>& texts) {
  if (texts.empty() || texts.front().empty()) return "";
  std::string codes;
  for (const std::string_view text : texts) {
    if (!codes.empty()) codes += " ";
    for (const char character : text) codes += std::to_string(static_cast<int8_t>(character)) + " ";
    codes += "0";
  }
  return fmt::format(
      "      <Array Name=\"{}\" type=\"String\" NumberOfTuples=\"{}\" format=\"ascii\">{}</Array>\n", name,
      texts.size(), codes);
}

std::string field_data(const MeshContent& content) {
  std::string levels;
  std::vector<std::string_view> names;
  for (const MeshPart& part : content.parts) {
    levels += fmt::format(" {}", part.level);
    if (content.has_names) names.emplace_back(part.name);
  }
  return fmt::format(
      "    <FieldData>\n{}{}{}"
      "      <DataArray Name=\"Levels\" type=\"Float64\" NumberOfTuples=\"{}\" format=\"ascii\">{} "
      "</DataArray>\n"
      "    </FieldData>\n",
      text_field("SPACE", {content.space}), text_field("UNITS", {content.units}), text_field("Names", names),
      content.parts.size(), levels);
}

std::string declare_points(AppendedArrays& arrays, MeshSink& sink, const MeshContent& content) {
  const auto declare = [&](std::string_view name, std::string_view type, int components, size_t size,
                           auto fill) {
    return arrays.declare(name, type, components, content.vertices * size,
                          [&sink, &content, size, fill] { sink.write_vertices(content, size, fill); });
  };
  const bool as_doubles = content.needs_doubles;
  std::string xml = "      <PointData Normals=\"Normals\" Scalars=\"RGBA\">\n";
  xml += declare("Normals", "Float32", 3, 12, store_normal);
  xml += declare("RGBA", "UInt8", 4, 4, store_colour);
  xml += declare("Surface", "Int32", 1, 4, store_part_index);
  xml += "      </PointData>\n      <Points>\n";
  xml += declare("Points", as_doubles ? "Float64" : "Float32", 3, as_doubles ? 24 : 12,
                 [as_doubles](const MeshPart& part, size_t vertex, char* place) {
                   return store_position(place, part, vertex, as_doubles);
                 });
  return xml + "      </Points>\n";
}

/// Adds a cell for each triangle, or else for each point, without which VTK would draw nothing.
template <class Index>
std::string declare_cells(AppendedArrays& arrays, MeshSink& sink, const MeshContent& content) {
  const std::string_view type = sizeof(Index) == 4 ? "Int32" : "Int64";
  const std::string_view element = content.is_points ? "Verts" : "Polys";
  const uint64_t cells = content.is_points ? content.vertices : content.faces;
  const uint64_t corners = content.is_points ? 1 : 3;
  const auto write_ramp = [&sink, cells](uint64_t first, uint64_t step) {
    sink.write_records(cells, sizeof(Index), [&](size_t cell, char* place) {
      return store_number(place, static_cast<Index>(first + cell * step));
    });
  };
  std::string xml = fmt::format("      <{}>\n", element);
  xml +=
      arrays.declare("connectivity", type, 1, cells * corners * sizeof(Index), [&sink, &content, write_ramp] {
        if (content.is_points) {
          write_ramp(0, 1);
        } else {
          sink.write_faces(content, 3 * sizeof(Index), store_face<Index>);
        }
      });
  xml += arrays.declare("offsets", type, 1, cells * sizeof(Index), [=] { write_ramp(corners, corners); });
  return xml + fmt::format("      </{}>\n", element);
}

}  // namespace

void write_vtp(MeshSink& sink, const MeshContent& content) {
  const uint64_t point_cells = content.is_points ? content.vertices : 0;
  sink.expect(4 * content.vertices + 2 * (content.faces + point_cells));
  std::string xml = fmt::format(
      "<?xml version=\"1.0\"?>\n"
      "<VTKFile type=\"PolyData\" version=\"1.0\" byte_order=\"LittleEndian\" header_type=\"UInt64\">\n"
      "  <PolyData>\n{}"
      "    <Piece NumberOfPoints=\"{}\" NumberOfVerts=\"{}\" NumberOfPolys=\"{}\">\n",
      field_data(content), content.vertices, point_cells, content.faces);
  AppendedArrays arrays;
  xml += declare_points(arrays, sink, content);
  const bool is_huge = std::max(content.vertices, 3 * content.faces) > INT32_MAX;
  xml +=
      is_huge ? declare_cells<int64_t>(arrays, sink, content) : declare_cells<int32_t>(arrays, sink, content);
  sink.write(xml + "    </Piece>\n  </PolyData>\n  <AppendedData encoding=\"raw\">\n_");
  arrays.write(sink);
  sink.write("\n  </AppendedData>\n</VTKFile>\n");
}

}  // namespace isolens
