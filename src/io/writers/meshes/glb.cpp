// Writes glTF 2.0 in one binary file.
#include <fmt/format.h>

#include <algorithm>
#include <glm/common.hpp>
#include <nlohmann/json.hpp>

#include "io/writers/meshes/mesh_writers.h"
#include "kernels/shared/shade/pixel.h"

namespace isolens {
namespace {

constexpr size_t triple_size = 12;

glm::vec3 local_position(const MeshPart& part, size_t vertex) {
  return {part.mesh.world_position(vertex) - part.anchor};
}

glm::vec3 linear_colour(Colour colour) {
  return glm::min(glm::vec3(kernels::decode_srgb(colour.red), kernels::decode_srgb(colour.green),
                            kernels::decode_srgb(colour.blue)),
                  1.0F);
}

std::string quoted_name(const MeshPart& part) { return nlohmann::json(part.name).dump(); }

std::string as_array(const glm::dvec3& vector) {
  return fmt::format("[{},{},{}]", vector.x, vector.y, vector.z);
}

/// Builds one of the document's arrays.
class JsonList {
 public:
  /// Returns the item's index.
  size_t add(const std::string& item) {
    items_.append(count_ > 0 ? "," : "").append(item);
    return count_++;
  }
  /// Returns the list with a comma before it, or nothing for an empty list, which glTF forbids.
  std::string as_member(std::string_view key) const {
    return count_ == 0 ? "" : fmt::format(R"(,"{}":[{}])", key, items_);
  }

 private:
  std::string items_;
  size_t count_ = 0;
};

class Document {
 public:
  void add(const MeshPart& part, bool is_points) {
    std::string primitive = fmt::format(R"("material":{},"mode":{})", add_material(part), is_points ? 0 : 4);
    const size_t vertices = part.mesh.positions.size();
    const size_t positions = add_vectors(vertices, bounds_of(part));
    std::string attributes =
        fmt::format(R"("POSITION":{},"NORMAL":{})", positions, add_vectors(vertices, ""));
    if (!part.vertex_colours.empty())
      attributes += fmt::format(R"(,"COLOR_0":{})", add_vectors(vertices, ""));
    if (!is_points) primitive += fmt::format(R"(,"indices":{})", add_faces(part.mesh.faces.size()));
    const size_t mesh = meshes_.add(fmt::format(R"({{"name":{},"primitives":[{{"attributes":{{{}}},{}}}]}})",
                                                quoted_name(part), attributes, primitive));
    children_.add(std::to_string(nodes_.add(fmt::format(R"({{"name":{},"mesh":{},"translation":{}}})",
                                                        quoted_name(part), mesh, as_array(part.anchor)))));
  }

  /// The root turns z up into glTF's y up, and the patient toward +z. It also scales to the file's units.
  std::string finish(const MeshContent& content) {
    const std::string_view rotation = content.space == "RAS" ? "0,0.7071067811865476,0.7071067811865476,0"
                                                             : "-0.7071067811865476,0,0,0.7071067811865476";
    const size_t root =
        nodes_.add(fmt::format(R"({{"name":"isolens","rotation":[{}],"scale":{}{}}})", rotation,
                               as_array(glm::dvec3(content.scale)), children_.as_member("children")));
    JsonList buffers;
    buffers.add(fmt::format(R"({{"byteLength":{}}})", bytes()));
    return fmt::format(
               R"({{"asset":{{"version":"2.0","generator":"{}"}},"scene":0,"scenes":[{{"nodes":[{}]}}])",
               content.signature(), root) +
           nodes_.as_member("nodes") + meshes_.as_member("meshes") + materials_.as_member("materials") +
           accessors_.as_member("accessors") + views_.as_member("bufferViews") +
           buffers.as_member("buffers") + "}";
  }

  /// The size is never zero, since VTK refuses a file with no buffer, and glTF an empty one.
  uint64_t bytes() const { return std::max<uint64_t>(bytes_, 4); }
  bool is_empty() const { return bytes_ == 0; }

 private:
  static std::string bounds_of(const MeshPart& part) {
    glm::vec3 low = local_position(part, 0);
    glm::vec3 high = low;
    for (size_t vertex = 1; vertex < part.mesh.positions.size(); ++vertex) {
      const glm::vec3 position = local_position(part, vertex);
      low = glm::min(low, position);
      high = glm::max(high, position);
    }
    return fmt::format(R"(,"min":{},"max":{})", as_array(low), as_array(high));
  }

  size_t add_material(const MeshPart& part) {
    // The colours of vertices are multiplied by this one.
    const glm::vec3 colour = part.vertex_colours.empty() ? linear_colour(part.colour) : glm::vec3(1);
    return materials_.add(
        fmt::format(R"({{"name":{},"doubleSided":true,"alphaMode":"{}","pbrMetallicRoughness":)"
                    R"({{"baseColorFactor":[{},{},{},{}],"metallicFactor":0,"roughnessFactor":0.5}}}})",
                    quoted_name(part), part.opacity < 1 ? "BLEND" : "OPAQUE", colour.x, colour.y, colour.z,
                    part.opacity));
  }

  size_t add_view(size_t triples, int target) {
    const size_t view =
        views_.add(fmt::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{},"target":{}}})", bytes_,
                               triples * triple_size, target));
    bytes_ += triples * triple_size;
    return view;
  }

  size_t add_vectors(size_t count, const std::string& more_members) {
    constexpr int array_buffer = 34962;
    constexpr int float_type = 5126;
    return accessors_.add(fmt::format(R"({{"bufferView":{},"componentType":{},"count":{},"type":"VEC3"{}}})",
                                      add_view(count, array_buffer), float_type, count, more_members));
  }

  size_t add_faces(size_t count) {
    constexpr int element_array_buffer = 34963;
    constexpr int unsigned_int_type = 5125;
    return accessors_.add(fmt::format(R"({{"bufferView":{},"componentType":{},"count":{},"type":"SCALAR"}})",
                                      add_view(count, element_array_buffer), unsigned_int_type, 3 * count));
  }

  JsonList nodes_, children_, meshes_, materials_, accessors_, views_;
  uint64_t bytes_ = 0;
};

std::string chunk_header(uint64_t size, std::string_view type) {
  std::string header;
  append_number(header, static_cast<uint32_t>(size));
  return header.append(type);
}

}  // namespace

void write_glb(MeshSink& sink, const MeshContent& content) {
  const auto is_drawn = [&](const MeshPart& part) {
    return content.is_points ? !part.mesh.positions.empty() : !part.mesh.faces.empty();
  };
  Document document;
  for (const MeshPart& part : content.parts) {
    if (is_drawn(part)) document.add(part, content.is_points);
  }
  std::string json = document.finish(content);
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const std::string chunks =
      chunk_header(json.size(), "JSON") + json + chunk_header(document.bytes(), {"BIN\0", 4});

  const uint64_t size = 12 + chunks.size() + document.bytes();
  sink.check_count(size, UINT32_MAX, "bytes");
  sink.expect(document.bytes() / triple_size);
  std::string header = "glTF";
  append_number(header, uint32_t{2});
  append_number(header, static_cast<uint32_t>(size));
  sink.write(header + chunks);
  if (document.is_empty()) sink.write(std::string(document.bytes(), '\0'));

  for (const MeshPart& part : content.parts) {
    if (!is_drawn(part)) continue;
    const Mesh& mesh = part.mesh;
    sink.write_records(mesh.positions.size(), triple_size, [&](size_t vertex, char* place) {
      return store_vector<float>(place, local_position(part, vertex));
    });
    sink.write_records(mesh.normals.size(), triple_size,
                       [&](size_t vertex, char* place) { return store_normal(part, vertex, place); });
    sink.write_records(part.vertex_colours.size(), triple_size, [&](size_t vertex, char* place) {
      return store_vector<float>(place, linear_colour(part.vertex_colours[vertex]));
    });
    sink.write_records(mesh.faces.size(), triple_size, [&](size_t face, char* place) {
      return store_vector<uint32_t>(place, mesh.faces[face]);
    });
  }
}

}  // namespace isolens
