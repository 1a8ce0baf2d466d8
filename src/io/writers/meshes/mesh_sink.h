#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "base/os/files.h"
#include "base/progress.h"
#include "io/decode/byte_order.h"
#include "io/writers/meshes/mesh_content.h"

namespace isolens {

/// Makes a mesh file a few megabytes at a time, on several threads, and reports its progress.
class MeshSink {
 public:
  MeshSink(const std::filesystem::path& path, Progress& progress)
      : path_(path), file_(path), progress_(progress) {}

  /// Says how many records there will be in all, for the progress.
  void expect(uint64_t records) { expected_ = records; }
  void write(std::string_view bytes);

  /// `fill(index, place)` puts at most `max_size` bytes at `place`, and returns where they end.
  template <class Fill>
  void write_records(size_t count, size_t max_size, Fill fill) {
    write_runs(count, max_size, [&](size_t first, size_t end, char* place) {
      for (size_t index = first; index < end; ++index) place = fill(index, place);
      return place;
    });
  }
  /// Writes a record for each vertex of all parts, with `fill(part, vertex, place)`.
  template <class Fill>
  void write_vertices(const MeshContent& content, size_t max_size, Fill fill) {
    for (const MeshPart& part : content.parts) {
      write_records(part.mesh.positions.size(), max_size,
                    [&](size_t vertex, char* place) { return fill(part, vertex, place); });
    }
  }
  /// Writes a record for each face, with `fill(part, face, place)`. The face's indices count from its own
  /// part.
  template <class Fill>
  void write_faces(const MeshContent& content, size_t max_size, Fill fill) {
    for (const MeshPart& part : content.parts) {
      write_records(part.mesh.faces.size(), max_size,
                    [&](size_t face, char* place) { return fill(part, part.mesh.faces[face], place); });
    }
  }

  /// Passes what `produce` writes to `observe`, and not to the file.
  void dry_run(const std::function<void()>& produce, std::function<void(std::string_view)> observe);

  /// Throws OutputError.
  [[noreturn]] void fail(const std::string& cause) const;
  /// Fails unless a format's field that holds up to `limit` can hold `count`.
  void check_count(uint64_t count, uint64_t limit, std::string_view what) const;
  void commit();

 private:
  void write_runs(size_t count, size_t max_size, const std::function<char*(size_t, size_t, char*)>& fill);

  std::filesystem::path path_;
  os::OutputFile file_;
  Progress& progress_;
  std::function<void(std::string_view)> observe_;
  uint64_t expected_ = 0;
  uint64_t done_ = 0;
};

/// Stores three little-endian numbers, and returns the place after them.
template <class Number, class Vector>
char* store_vector(char* place, const Vector& vector) {
  place = store_number(place, static_cast<Number>(vector.x));
  place = store_number(place, static_cast<Number>(vector.y));
  return store_number(place, static_cast<Number>(vector.z));
}

inline char* store_position(char* place, const MeshPart& part, size_t vertex, bool as_doubles) {
  const glm::dvec3 position = part.mesh.world_position(vertex);
  return as_doubles ? store_vector<double>(place, position) : store_vector<float>(place, position);
}

inline char* store_normal(const MeshPart& part, size_t vertex, char* place) {
  return store_vector<float>(place, part.mesh.normals[vertex]);
}

inline char* store_colour(const MeshPart& part, size_t vertex, char* place) {
  const Colour colour = part.vertex_colours.empty() ? part.colour : part.vertex_colours[vertex];
  for (const uint8_t byte : {colour.red, colour.green, colour.blue, part.colour.alpha})
    place = store_number(place, byte);
  return place;
}

inline char* store_part_index(const MeshPart& part, size_t /*vertex*/, char* place) {
  return store_number(place, part.index);
}

/// Stores a face's indices, counted through the vertices of all parts.
template <class Index>
char* store_face(const MeshPart& part, const kernels::Face& face, char* place) {
  for (const uint32_t vertex : {face.x, face.y, face.z})
    place = store_number(place, static_cast<Index>(part.first_vertex + vertex));
  return place;
}

}  // namespace isolens
