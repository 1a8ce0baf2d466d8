// libzip would need each array whole, or a file that it can seek in and rename itself. This writer streams.
#include <libdeflate.h>

#include "io/writers/meshes/mesh_writers.h"
#include "io/writers/npy_header.h"

namespace isolens {
namespace {

template <class... Numbers>
std::string pack(Numbers... numbers) {
  std::string bytes;
  (append_number(bytes, numbers), ...);
  return bytes;
}

/// Writes a ZIP64 archive of stored members, whose sizes and offsets all lie in the 64-bit fields.
class NpzStream {
 public:
  explicit NpzStream(MeshSink& sink) : sink_(sink) {}

  /// `write_values` runs twice, since the checksum comes before the bytes.
  void add(const std::string& array, std::string_view type, const std::string& shape,
           const std::function<void()>& write_values) {
    const auto write_member = [&] {
      sink_.write(npy_header(type, shape));
      write_values();
    };
    uint32_t checksum = 0;
    uint64_t size = 0;
    sink_.dry_run(write_member, [&](std::string_view bytes) {
      checksum = libdeflate_crc32(checksum, bytes.data(), bytes.size());
      size += bytes.size();
    });

    // A member has no flags and no compression, and is dated midnight on the first day of 1980.
    const std::string name = array + ".npy";
    const std::string facts = pack(version, uint16_t{0}, uint16_t{0}, uint16_t{0}, uint16_t{0x21}, checksum,
                                   elsewhere, elsewhere, static_cast<uint16_t>(name.size()));
    const std::string local =
        "PK\3\4" + facts + pack(uint16_t{20}) + name + pack(zip64_field, uint16_t{16}, size, size);
    // The entry has no comment and no attributes, and is on the first disk.
    directory_ += "PK\1\2" + pack(version) + facts +
                  pack(uint16_t{28}, uint16_t{0}, uint16_t{0}, uint16_t{0}, uint32_t{0}, elsewhere) + name +
                  pack(zip64_field, uint16_t{24}, size, size, offset_);
    sink_.write(local);
    write_member();
    offset_ += local.size() + size;
    ++members_;
  }

  void add_text(const std::string& array, std::string_view text) {
    std::string characters;
    for (const char character : text) append_number(characters, static_cast<uint32_t>(character));
    if (text.empty()) append_number(characters, uint32_t{0});
    add(array, "<U" + std::to_string(characters.size() / 4), "", [&] { sink_.write(characters); });
  }

  void finish() {
    const uint64_t size = directory_.size();
    const auto members = static_cast<uint16_t>(members_);
    sink_.write(
        directory_ + "PK\6\6" +
        pack(uint64_t{44}, version, version, uint32_t{0}, uint32_t{0}, members_, members_, size, offset_) +
        "PK\6\7" + pack(uint32_t{0}, offset_ + size, uint32_t{1}) + "PK\5\6" +
        pack(uint16_t{0}, uint16_t{0}, members, members, elsewhere, elsewhere, uint16_t{0}));
  }

 private:
  static constexpr uint16_t version = 45;
  static constexpr uint16_t zip64_field = 1;
  static constexpr uint32_t elsewhere = UINT32_MAX;

  MeshSink& sink_;
  std::string directory_;
  uint64_t offset_ = 0;
  uint64_t members_ = 0;
};

}  // namespace

void write_mesh_npz(MeshSink& sink, const MeshContent& content) {
  sink.check_count(content.vertices, INT32_MAX, "vertices");
  const bool has_vertex_colours =
      std::ranges::any_of(content.parts, [](const MeshPart& part) { return !part.vertex_colours.empty(); });
  sink.expect(2 * ((has_vertex_colours ? 4 : 3) * content.vertices + content.faces));
  const std::string vertices = std::to_string(content.vertices);
  const std::string surfaces = std::to_string(content.parts.size());
  std::string levels;
  std::string colours;
  for (const MeshPart& part : content.parts) {
    levels += pack(part.level);
    colours += pack(part.colour.red, part.colour.green, part.colour.blue, part.colour.alpha);
  }

  NpzStream archive(sink);
  archive.add("vertices", "<f8", vertices + ", 3", [&] {
    sink.write_vertices(content, 24, [](const MeshPart& part, size_t vertex, char* place) {
      return store_position(place, part, vertex, true);
    });
  });
  archive.add("normals", "<f4", vertices + ", 3", [&] { sink.write_vertices(content, 12, store_normal); });
  if (!content.is_points) {
    archive.add("faces", "<i4", std::to_string(content.faces) + ", 3",
                [&] { sink.write_faces(content, 12, store_face<int32_t>); });
  }
  archive.add("surface", "<i4", vertices + ",", [&] { sink.write_vertices(content, 4, store_part_index); });
  archive.add("levels", "<f8", surfaces + ",", [&] { sink.write(levels); });
  archive.add("colours", "|u1", surfaces + ", 4", [&] { sink.write(colours); });
  if (has_vertex_colours)
    archive.add("vertex_colours", "|u1", vertices + ", 4",
                [&] { sink.write_vertices(content, 4, store_colour); });
  if (content.has_names) {
    size_t longest = 0;
    for (const MeshPart& part : content.parts) longest = std::max(longest, part.name.size());
    archive.add("names", "|S" + std::to_string(longest), surfaces + ",", [&] {
      for (const MeshPart& part : content.parts)
        sink.write(part.name + std::string(longest - part.name.size(), '\0'));
    });
  }
  archive.add_text("space", content.space);
  archive.add_text("units", content.units);
  archive.finish();
}

}  // namespace isolens
