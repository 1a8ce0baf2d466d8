// The meshes of a scene, as arrays and as files.
#include <algorithm>

#include "app/export_values.h"
#include "app/files.h"
#include "base/chunks.h"
#include "python/bindings/bindings.h"
#include "python/bindings/conversions.h"
#include "python/bindings/long_calls.h"
#include "scene/fields/field_values.h"

namespace isolens::python {
namespace {

using app::MeasuredMeshes;

/// Fills in the rows of one surface. The package allocates them, so that all surfaces can share one array.
void copy_surface(const MeasuredMeshes& meshes, size_t surface, uint32_t first_vertex,
                  const nb::ndarray<double, nb::shape<-1, 3>, nb::c_contig>& positions,
                  const nb::ndarray<float, nb::shape<-1, 3>, nb::c_contig>& normals,
                  const nb::ndarray<int64_t, nb::shape<-1, 3>, nb::c_contig>& faces) {
  constexpr size_t rows_per_chunk = 1 << 16;
  const Mesh& mesh = meshes.meshes.at(surface);
  if (positions.shape(0) != mesh.positions.size() || normals.shape(0) != mesh.normals.size() ||
      faces.shape(0) != mesh.faces.size())
    throw std::invalid_argument("the arrays do not have the mesh's size");
  const ReleasedGil released;
  std::ranges::copy(mesh.normals, reinterpret_cast<kernels::Float3*>(normals.data()));
  for_each_chunk(mesh.positions.size(), rows_per_chunk, [&](size_t first, size_t end) {
    for (size_t vertex = first; vertex < end; ++vertex)
      reinterpret_cast<glm::dvec3*>(positions.data())[vertex] = mesh.world_position(vertex);
  });
  for_each_chunk(mesh.faces.size(), rows_per_chunk, [&](size_t first, size_t end) {
    for (size_t face = first; face < end; ++face) {
      for (int corner = 0; corner < 3; ++corner)
        faces.data()[3 * face + corner] = int64_t{first_vertex} + component(mesh.faces[face], corner);
    }
  });
}

nb::list describe_surfaces(const MeasuredMeshes& meshes) {
  nb::list list;
  for (const app::SurfaceReport& report : meshes.reports) {
    const Surface& surface = meshes.scene.surfaces()[report.surface];
    list.append(nb::make_tuple(report.surface, report.vertices, report.triangles, surface.level,
                               to_python(surface.name), colour_text(surface.colour), report.pieces,
                               report.measures.area, report.measures.volume));
  }
  return list;
}

nb::list save_surfaces(const MeasuredMeshes& meshes, const std::filesystem::path& path,
                       const std::string& space, bool points, bool keep_units, bool is_split, double scale) {
  const MeshOptions options{to_enum<AnatomicalSpace>({.name = "space"}, space), points, keep_units,
                            app::to_mesh_scale(scale)};
  check_mesh_options(path, options);
  const std::vector<std::string> warnings = long_call([&](Progress& progress) {
    return (is_split ? app::save_split_meshes : app::save_meshes)(meshes.scene, meshes.meshes, path, options,
                                                                  progress);
  });
  app::Notes notes;
  for (const std::string& warning : warnings) notes.push_back({warning});
  return to_python(notes);
}

}  // namespace

void bind_meshes(nb::module_& module) {
  nb::class_<MeasuredMeshes>(module, "Meshes")
      .def("surfaces", describe_surfaces)
      .def("copy_surface", copy_surface)
      .def("save", save_surfaces);
}

}  // namespace isolens::python
