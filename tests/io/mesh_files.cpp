#include "tests/io/mesh_files.h"

#include <zip.h>

#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <cstring>
#include <glm/common.hpp>
#include <glm/gtc/quaternion.hpp>
#include <nlohmann/json.hpp>
#include <sstream>

namespace isolens::test {
namespace {

class Cursor {
 public:
  Cursor(std::string bytes, size_t offset) : bytes_(std::move(bytes)), offset_(offset) {}

  template <class Number>
  Number next() {
    if (offset_ + sizeof(Number) > bytes_.size()) FAIL("the file ends early");
    Number number;
    std::memcpy(&number, &bytes_[offset_], sizeof(number));
    offset_ += sizeof(number);
    return number;
  }
  template <class Number>
  glm::dvec3 vector() {
    const auto [x, y, z] = next<std::array<Number, 3>>();
    return {x, y, z};
  }
  glm::ivec3 colour() {
    const glm::ivec3 colour = vector<uint8_t>();
    next<uint8_t>();
    return colour;
  }
  std::array<uint32_t, 3> face() { return next<std::array<uint32_t, 3>>(); }
  bool is_done() const { return offset_ == bytes_.size(); }

 private:
  std::string bytes_;
  size_t offset_;
};

/// Zero when `key` is missing.
size_t number_after(const std::string& text, const std::string& key, size_t from = 0) {
  const size_t place = text.find(key, from);
  return place == std::string::npos ? 0 : std::stoul(text.substr(place + key.size(), 20));
}

MeshFile read_stl(const std::string& bytes) {
  MeshFile file{.header = bytes.substr(0, 80)};
  Cursor cursor(bytes, 80);
  for (uint32_t face = 0, count = cursor.next<uint32_t>(); face < count; ++face) {
    cursor.vector<float>();
    for (int corner = 0; corner < 3; ++corner) file.positions.push_back(cursor.vector<float>());
    cursor.next<uint16_t>();
    file.faces.push_back({3 * face, 3 * face + 1, 3 * face + 2});
  }
  REQUIRE(cursor.is_done());
  return file;
}

MeshFile read_ply(const std::string& bytes) {
  MeshFile file{.header = bytes.substr(0, bytes.find("end_header\n") + 11)};
  const bool has_doubles = file.header.find("property double x") != std::string::npos;
  Cursor cursor(bytes, file.header.size());
  for (size_t left = number_after(file.header, "element vertex "); left > 0; --left) {
    file.positions.push_back(has_doubles ? cursor.vector<double>() : cursor.vector<float>());
    file.normals.push_back(cursor.vector<float>());
    file.colours.push_back(cursor.colour());
  }
  for (size_t left = number_after(file.header, "element face "); left > 0 && cursor.next<uint8_t>() == 3;
       --left) {
    file.faces.push_back(cursor.face());
  }
  REQUIRE(cursor.is_done());
  return file;
}

MeshFile read_obj(const std::string& bytes) {
  MeshFile file;
  std::istringstream text(bytes);
  const auto vector = [&] {
    glm::dvec3 numbers{};
    text >> numbers.x >> numbers.y >> numbers.z;
    return numbers;
  };
  for (std::string word; text >> word;) {
    if (word == "v") {
      file.positions.push_back(vector());
      file.colours.emplace_back(glm::round(vector() * 255.0));
    } else if (word == "vn") {
      file.normals.push_back(vector());
    } else if (word == "f") {
      for (uint32_t& vertex : file.faces.emplace_back()) {
        text >> word;
        vertex = std::stoul(word) - 1;
        if (number_after(word, "//") != vertex + 1) FAIL("a corner has another vertex's normal");
      }
    } else {
      file.header += word + " ";
    }
  }
  REQUIRE(text.eof());
  return file;
}

void read_gltf_node(MeshFile& file, const nlohmann::json& json, const nlohmann::json& root,
                    const nlohmann::json& node, const std::string& buffer) {
  const auto vector = [](const nlohmann::json& list) {
    return glm::dvec3(list[0].get<double>(), list[1].get<double>(), list[2].get<double>());
  };
  const auto item = [&](const char* list, const nlohmann::json& index) {
    return json.at(list).at(index.get<size_t>());
  };
  const auto cursor = [&](const nlohmann::json& accessor) {
    return Cursor(buffer, item("bufferViews", accessor.at("bufferView")).at("byteOffset"));
  };
  const glm::dquat rotation(root.at("rotation")[3].get<double>(), vector(root.at("rotation")));
  const auto turned = [&](const glm::dvec3& local) {
    const glm::dvec3 y_up = rotation * local;
    return glm::dvec3(y_up.x, -y_up.z, y_up.y);
  };

  const auto primitive = item("meshes", node.at("mesh")).at("primitives").at(0);
  const auto first = static_cast<uint32_t>(file.positions.size());
  const auto accessor = item("accessors", primitive.at("attributes").at("POSITION"));
  Cursor positions = cursor(accessor);
  Cursor normals = cursor(item("accessors", primitive.at("attributes").at("NORMAL")));
  const glm::dvec3 linear =
      vector(item("materials", primitive.at("material")).at("pbrMetallicRoughness").at("baseColorFactor"));
  const glm::ivec3 colour = glm::round(255.0 * (1.055 * glm::pow(linear, glm::dvec3(1 / 2.4)) - 0.055));
  const glm::dvec3 translation = vector(node.at("translation"));
  const glm::dvec3 scale = vector(root.at("scale"));
  glm::dvec3 low(INFINITY);
  glm::dvec3 high(-INFINITY);
  for (size_t left = accessor.at("count"); left > 0; --left) {
    const glm::dvec3 position = positions.vector<float>();
    low = glm::min(low, position);
    high = glm::max(high, position);
    file.positions.push_back(turned((position + translation) * scale));
    file.normals.push_back(turned(normals.vector<float>()));
    file.colours.push_back(colour);
  }
  CHECK((low == vector(accessor.at("min")) && high == vector(accessor.at("max"))));
  if (primitive.at("mode") == 0) return;
  const auto indices = item("accessors", primitive.at("indices"));
  Cursor faces = cursor(indices);
  for (size_t left = indices.at("count").get<size_t>() / 3; left > 0; --left) {
    for (uint32_t& vertex : file.faces.emplace_back(faces.face())) vertex += first;
  }
}

MeshFile read_glb(const std::string& bytes) {
  Cursor cursor(bytes, 4);
  REQUIRE(
      (bytes.starts_with("glTF") && cursor.next<uint32_t>() == 2 && cursor.next<uint32_t>() == bytes.size()));
  MeshFile file{.header = bytes.substr(20, cursor.next<uint32_t>())};
  REQUIRE(file.header.size() % 4 == 0);
  const auto json = nlohmann::json::parse(file.header);
  const auto& root = json.at("nodes").at(json.at("scenes").at(0).at("nodes").at(0).get<size_t>());
  for (const size_t child : root.value("children", std::vector<size_t>())) {
    const std::string buffer = bytes.substr(28 + file.header.size());
    REQUIRE(json.at("buffers").at(0).at("byteLength") == buffer.size());
    read_gltf_node(file, json, root, json.at("nodes").at(child), buffer);
  }
  return file;
}

MeshFile read_vtp(const std::string& bytes) {
  MeshFile file{.header = bytes.substr(0, bytes.find("\n_") + 2)};
  const auto array = [&](const std::string& name) {
    const size_t start =
        file.header.size() + number_after(file.header, "offset=\"", file.header.find("Name=\"" + name));
    return Cursor(bytes.substr(start + 8, Cursor(bytes, start).next<uint64_t>()), 0);
  };
  const bool has_doubles = file.header.find(R"(Name="Points" type="Float64")") != std::string::npos;
  for (Cursor points = array("Points"); !points.is_done();)
    file.positions.push_back(has_doubles ? points.vector<double>() : points.vector<float>());
  for (Cursor normals = array("Normals"); !normals.is_done();)
    file.normals.push_back(normals.vector<float>());
  for (Cursor colours = array("RGBA"); !colours.is_done();) file.colours.push_back(colours.colour());
  Cursor corners = array("connectivity");
  Cursor ends = array("offsets");
  for (size_t left = number_after(file.header, "NumberOfPolys=\""); left > 0; --left) {
    file.faces.push_back(corners.face());
    if (ends.next<uint32_t>() != 3 * file.faces.size()) FAIL("a cell is no triangle");
  }
  for (uint32_t point = 0, count = number_after(file.header, "NumberOfVerts=\""); point < count; ++point) {
    if (corners.next<uint32_t>() != point || ends.next<uint32_t>() != point + 1)
      FAIL("a cell is not its point");
  }
  REQUIRE((corners.is_done() && ends.is_done() && bytes.ends_with("</VTKFile>\n")));
  REQUIRE(number_after(file.header, "NumberOfPoints=\"") == file.positions.size());
  return file;
}

MeshFile read_npz(const std::string& bytes) {
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  const std::unique_ptr<zip_t, void (*)(zip_t*)> archive(zip_open_from_source(source, ZIP_CHECKCONS, nullptr),
                                                         zip_discard);
  REQUIRE(archive);
  MeshFile file;
  const auto array = [&](const std::string& name) {
    zip_file_t* member = zip_fopen(archive.get(), (name + ".npy").c_str(), 0);
    if (member == nullptr) return Cursor("", 0);
    std::string content(bytes.size(), '\0');
    const zip_int64_t size = zip_fread(member, content.data(), content.size());
    // Closing reports a wrong checksum.
    REQUIRE((zip_fclose(member) == 0 && size > 0));
    content.resize(size);
    const size_t start = 10 + Cursor(content, 8).next<uint16_t>();
    file.header += name + content.substr(10, start - 10);
    return Cursor(content, start);
  };
  std::vector<glm::ivec3> palette;
  for (Cursor colours = array("colours"); !colours.is_done();) palette.push_back(colours.colour());
  for (Cursor surfaces = array("surface"); !surfaces.is_done();)
    file.colours.push_back(palette.at(surfaces.next<int32_t>()));
  for (Cursor vertices = array("vertices"); !vertices.is_done();)
    file.positions.push_back(vertices.vector<double>());
  for (Cursor normals = array("normals"); !normals.is_done();)
    file.normals.push_back(normals.vector<float>());
  for (Cursor faces = array("faces"); !faces.is_done();) file.faces.push_back(faces.face());
  for (Cursor space = array("space"); !space.is_done();)
    file.header += static_cast<char>(space.next<uint32_t>());
  return file;
}

}  // namespace

MeshFile read_mesh_file(const std::string& bytes, const std::string& extension) {
  if (extension == ".stl") return read_stl(bytes);
  if (extension == ".ply") return read_ply(bytes);
  if (extension == ".obj") return read_obj(bytes);
  if (extension == ".glb") return read_glb(bytes);
  return extension == ".vtp" ? read_vtp(bytes) : read_npz(bytes);
}

}  // namespace isolens::test
