// Reads mesh files back by their formats' rules, with none of the writers' code.
#pragma once

#include <array>
#include <cstdint>
#include <glm/vec3.hpp>
#include <string>
#include <vector>

namespace isolens::test {

struct MeshFile {
  /// For glTF, with its nodes' transforms applied, and turned back to z up.
  std::vector<glm::dvec3> positions;
  /// Empty for STL.
  std::vector<glm::dvec3> normals;
  /// For each vertex: sRGB, from 0 to 255. Empty for STL.
  std::vector<glm::ivec3> colours;
  /// STL's have three vertices of their own each.
  std::vector<std::array<uint32_t, 3>> faces;
  /// What is text in the file, apart from the vertices and faces.
  std::string header;
};

/// `extension` has its dot.
MeshFile read_mesh_file(const std::string& bytes, const std::string& extension);

}  // namespace isolens::test
