#include "io/writers/write_mesh.h"

#include <array>
#include <utility>

#include "base/errors.h"
#include "io/decode/text.h"
#include "io/writers/meshes/mesh_content.h"
#include "io/writers/meshes/mesh_sink.h"
#include "io/writers/meshes/mesh_writers.h"

namespace isolens {

std::span<const MeshFormat> mesh_formats() {
  static constexpr auto formats = std::to_array<MeshFormat>({
      {.extension = ".ply",
       .name = "PLY",
       .description = "For MeshLab, Blender and CloudCompare.",
       .write = write_ply},
      {.extension = ".stl",
       .name = "STL",
       .description = "For 3D printing and CAD. No colours.",
       .assumed_unit = "mm",
       .holds_points = false,
       .precision = MeshPrecision::floats,
       .write = write_stl},
      {.extension = ".obj",
       .name = "OBJ",
       .description = "Text that almost any program reads.",
       .write = write_obj},
      {.extension = ".glb",
       .name = "glTF",
       .description = "For the web, slides and game engines.",
       .assumed_unit = "m",
       .precision = MeshPrecision::floats_and_offset,
       .write = write_glb},
      {.extension = ".vtp",
       .name = "VTP",
       .description = "For ParaView, VTK and 3D Slicer.",
       .write = write_vtp},
      {.extension = ".npz",
       .name = "NumPy",
       .description = "Arrays of vertices, normals and faces.",
       .is_welded = false,
       .write = write_mesh_npz},
  });
  return formats;
}

const MeshFormat& mesh_format_for(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  std::string known;
  for (const MeshFormat& format : mesh_formats()) {
    if (format.extension == extension) return format;
    known.append(" ").append(format.extension);
  }
  throw UsageError("cannot tell a mesh format from the name " + path.string() +
                   "; end it in one of:" + known);
}

void check_mesh_options(const std::filesystem::path& path, const MeshOptions& options) {
  const MeshFormat& format = mesh_format_for(path);
  if (options.points && !format.holds_points) {
    throw UsageError(std::string(format.name) +
                     " holds only triangles; use another format, such as .ply, for points");
  }
}

std::vector<std::string> write_mesh(const std::filesystem::path& path, const Scene& scene,
                                    std::vector<Mesh> meshes, const MeshOptions& options,
                                    Progress& progress) {
  check_mesh_options(path, options);
  const MeshFormat& format = mesh_format_for(path);
  Scene shown = scene;
  std::erase_if(shown.surfaces(), [](const Surface& surface) { return !surface.visible; });
  std::vector<Mesh> shown_meshes;
  for (size_t surface = 0; surface < meshes.size(); ++surface) {
    if (scene.surfaces()[surface].visible) shown_meshes.push_back(std::move(meshes[surface]));
  }
  const MeshContent content = prepare_content(shown, std::move(shown_meshes), format, options);
  MeshSink sink(path, progress);
  if (!content.is_in_range) sink.fail("its coordinates are past the range of the format's 32-bit floats");
  format.write(sink, content);
  sink.commit();
  return content.warnings;
}

}  // namespace isolens
