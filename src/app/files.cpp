#include "app/files.h"

#include <fmt/format.h>

#include <set>

#include "app/check_outputs.h"
#include "base/errors.h"
#include "base/lower_case.h"
#include "base/os/files.h"
#include "export/labels/region_text.h"
#include "export/measure_table.h"
#include "io/decode/text.h"
#include "io/open/volume_files.h"
#include "io/scene/scene_file.h"

namespace isolens::app {

void save_scene(const Scene& scene, const std::filesystem::path& path) {
  check_output(scene, path);
  write_scene_file(path, scene);
}

void save_scene_without_hashes(const Scene& scene, const std::filesystem::path& path) {
  os::write_file(path, scene_json(scene, record_without_hashes(scene), path.parent_path()));
}

std::vector<std::string> save_meshes(const Scene& scene, std::vector<Mesh> meshes,
                                     const std::filesystem::path& path, const MeshOptions& options,
                                     Progress& progress) {
  check_output(scene, path);
  return write_mesh(path, scene, std::move(meshes), options, progress);
}

std::vector<std::filesystem::path> split_mesh_paths(const Scene& scene, const std::filesystem::path& path) {
  constexpr size_t longest_name = 80;
  std::vector<std::filesystem::path> paths;
  std::set<std::string> taken;
  for (const Surface& surface : scene.surfaces()) {
    std::string name = printable(surface.name, longest_name);
    std::ranges::replace_if(
        name,
        [](char letter) { return std::string_view(" /\\:*?\"<>|.").find(letter) != std::string_view::npos; },
        '_');
    const std::string stem =
        fmt::format("{}_{}{}{}", path.stem().string(), surface.level, name.empty() ? "" : "_", name);
    std::string unique = stem;
    // Some file systems do not tell the cases apart.
    for (int count = 2; !taken.insert(lower_case(unique)).second; ++count)
      unique = fmt::format("{}_{}", stem, count);
    paths.push_back(path.parent_path() / (unique + path.extension().string()));
  }
  return paths;
}

std::vector<std::string> save_split_meshes(const Scene& scene, std::vector<Mesh> meshes,
                                           const std::filesystem::path& path, const MeshOptions& options,
                                           Progress& progress) {
  const std::vector<std::filesystem::path> paths = split_mesh_paths(scene, path);
  check_outputs(scene, paths);
  Scene alone = scene;
  std::vector<std::string> warnings;
  for (size_t index = 0; index < meshes.size(); ++index) {
    if (meshes[index].faces.empty()) continue;
    alone.surfaces() = {scene.surfaces()[index]};
    std::vector<Mesh> own(1);
    own.front() = std::move(meshes[index]);
    Progress of_file;
    // The warnings are about the volumes and the format, so every file gives the same ones.
    warnings = write_mesh(paths[index], alone, std::move(own), options, of_file);
    progress.report(static_cast<double>(index + 1) / static_cast<double>(meshes.size()));
  }
  return warnings;
}

void save_regions(const Scene& scene, const RegionTable& table, const std::filesystem::path& path) {
  check_output(scene, path);
  os::write_file(path, region_table_text(scene, table, ','));
}

void save_measures(const Scene& scene, std::span<const SurfaceReport> reports,
                   const std::filesystem::path& path, const MeshFinish& finish) {
  std::vector<SurfaceSummary> summaries(scene.surfaces().size());
  for (const SurfaceReport& report : reports)
    summaries.at(report.surface) = {report.pieces, report.measures.area, report.measures.volume,
                                    report.is_smooth_label};
  check_output(scene, path);
  os::write_file(path, measure_table(scene, summaries, ',', finish));
}

void save_measures(const Scene& scene, const std::vector<SurfaceSummary>& summaries,
                   const std::filesystem::path& path) {
  check_output(scene, path);
  os::write_file(path, measure_table(scene, summaries, ','));
}

WrittenStore save_store(const Scene& scene, const std::filesystem::path& path, size_t most_bytes,
                        Progress& progress) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const auto real = [&](const fs::path& name) {
    return fs::weakly_canonical(fs::absolute(name, ignored), ignored);
  };
  const fs::path store = real(path);
  for (const fs::path& input : files_read_by(*scene.first_volume())) {
    // Names are not compared, since a file system may ignore their case.
    for (fs::path holder = real(input); holder.has_relative_path(); holder = holder.parent_path()) {
      if (fs::equivalent(holder, store, ignored))
        throw UsageError(fmt::format("'{}' holds the input, and would be replaced", path.string()));
    }
  }
  return write_ome_zarr(*scene.first_volume(), path, most_bytes, progress);
}

}  // namespace isolens::app
