#include "export/surface_measures.h"

#include "mesh/count_pieces.h"
#include "mesh/measures.h"

namespace isolens {
namespace {

Scene without_caps(Scene scene) {
  scene.cap = false;
  return scene;
}

bool has_too_many_triangles(Pipeline& pipeline, const Scene& scene) {
  uint64_t triangles = 0;
  SceneSurfaces surfaces = pipeline.surfaces(scene);
  for (size_t surface = 0; surface < scene.surfaces().size(); ++surface)
    triangles += surfaces.count(surface).faces;
  return triangles > most_measured_triangles;
}

}  // namespace

std::vector<double> areas_without_caps(Pipeline& pipeline, const Scene& scene) {
  // Caps join pieces, so without them a filter would keep other pieces, and such a surface is measured
  // with its caps on. The others are extracted again without them, since saved pictures hold exactly the
  // areas that this gives.
  const auto is_filtered = [&](size_t surface) { return scene.surfaces()[surface].pieces.hides_pieces(); };
  std::vector<double> areas(scene.surfaces().size());
  const Scene uncapped = without_caps(scene);
  SceneSurfaces open = pipeline.surfaces(uncapped);
  for (size_t surface = 0; surface < areas.size(); ++surface) {
    if (!is_filtered(surface)) areas[surface] = measure(open.mesh(surface)).area;
  }
  SceneSurfaces closed = pipeline.surfaces(scene);
  for (size_t surface = 0; surface < areas.size(); ++surface) {
    if (is_filtered(surface)) areas[surface] = closed.summarise(surface).area;
  }
  return areas;
}

std::vector<SurfaceMeasures> measure_surfaces(Pipeline& pipeline, const Scene& scene) {
  // A picture of a large volume reads only a part of it, and that must be enough to save it.
  if (std::ranges::any_of(scene.surfaces(),
                          [&](const Surface& surface) { return scene.volume(surface.source)->is_large(); }))
    return {};
  // The capped surfaces come last, so that the picture finds them extracted.
  if (has_too_many_triangles(pipeline, without_caps(scene))) return {};
  const std::vector<double> areas = scene.cap ? areas_without_caps(pipeline, scene) : std::vector<double>();
  if (scene.cap && has_too_many_triangles(pipeline, scene)) return {};
  std::vector<SurfaceMeasures> all;
  SceneSurfaces surfaces = pipeline.surfaces(scene);
  for (size_t surface = 0; surface < scene.surfaces().size(); ++surface) {
    const Mesh mesh = surfaces.mesh(surface);
    const MeshMeasures measures = measure(mesh);
    all.push_back({mesh.positions.size(), mesh.faces.size(), count_pieces(mesh),
                   scene.cap ? areas[surface] : measures.area, measures.volume});
  }
  return all;
}

SceneRecord measured_record(Pipeline& pipeline, const Scene& scene) {
  SceneRecord record = record_scene(scene);
  record.measures = measure_surfaces(pipeline, scene);
  return record;
}

}  // namespace isolens
