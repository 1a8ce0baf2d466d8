#include "app/files.h"

#include "app/check_outputs.h"
#include "base/os/files.h"
#include "export/measure_table.h"
#include "io/scene/scene_file.h"

namespace isolens::app {

void save_scene(const Scene& scene, const std::filesystem::path& path) {
  check_output(scene, path);
  write_scene_file(path, scene);
}

void save_scene_without_hashes(const Scene& scene, const std::filesystem::path& path) {
  SceneRecord record;
  for (const SceneSource& source : scene.sources) record.volumes.push_back(stored_volume(*source.volume));
  os::OutputFile file(path);
  file.write(scene_json(scene, record, path.parent_path()));
  file.commit();
}

std::vector<std::string> save_meshes(const Scene& scene, std::vector<Mesh> meshes,
                                     const std::filesystem::path& path, const MeshOptions& options,
                                     Progress& progress) {
  check_output(scene, path);
  return write_mesh(path, scene, std::move(meshes), options, progress);
}

void save_measures(const Scene& scene, std::span<const SurfaceReport> reports,
                   const std::filesystem::path& path, const MeshFinish& finish) {
  std::vector<SurfaceSummary> summaries(scene.surfaces().size());
  for (const SurfaceReport& report : reports)
    summaries.at(report.surface) = {report.pieces, report.measures.area, report.measures.volume};
  check_output(scene, path);
  write_measure_csv(path, scene, summaries, finish);
}

void save_measures(const Scene& scene, const std::vector<SurfaceSummary>& summaries,
                   const std::filesystem::path& path) {
  check_output(scene, path);
  write_measure_csv(path, scene, summaries, {});
}

}  // namespace isolens::app
