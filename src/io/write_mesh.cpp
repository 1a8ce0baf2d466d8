#include "io/write_mesh.h"

#include <array>
#include <string>

#include "core/errors.h"
#include "io/text.h"
#include "io/writers/ply.h"
#include "io/writers/stl.h"

namespace isolens {
namespace {

struct MeshFormat {
  std::string_view extension;
  void (*write)(os::OutputFile& file, const Mesh& mesh, const Volume& volume);
};

constexpr auto mesh_formats = std::to_array<MeshFormat>({
    {".ply", write_ply},
    {".stl", write_stl},
});

const MeshFormat& format_for(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  std::string known;
  for (const MeshFormat& format : mesh_formats) {
    if (format.extension == extension) return format;
    known.append(" ").append(format.extension);
  }
  throw UsageError("cannot tell a mesh format from the name " + path.string() +
                   "; end it in one of:" + known);
}

}  // namespace

void check_mesh_path(const std::filesystem::path& path) { format_for(path); }

void write_mesh(const std::filesystem::path& path, const Mesh& mesh, const Volume& volume) {
  const MeshFormat& format = format_for(path);
  os::OutputFile file(path);
  format.write(file, mesh, volume);
  file.commit();
}

}  // namespace isolens
