#include "gui/jobs/mesh_export.h"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <utility>

#include "app/files.h"
#include "base/errors.h"
#include "gui/common/text.h"
#include "gui/jobs/print_size.h"
#include "gui/picture/render_worker.h"
#include "mesh/measures.h"
#include "volume/unit_symbol.h"

namespace isolens::gui {
namespace {

/// What one wants to know before a print.
struct PrintCheck {
  /// The size is empty if there is no mesh.
  std::string size;
  bool is_closed = false;
  std::vector<std::string> warnings;
};

PrintCheck check_for_printing(const Scene& scene, const std::vector<Mesh>& meshes,
                              const MeshOptions& options) {
  const std::optional<glm::dvec3> sides = sides_of(meshes);
  if (!sides) return {};
  const Volume& volume = *scene.first_volume();
  const double factor = printed_per_unit(volume, options);
  PrintCheck check{.size = fmt::format(", {} {}", format_sides(*sides * factor),
                                       factor == 1 && options.scale == 1 ? unit_symbol(volume) : "mm"),
                   .is_closed = std::ranges::all_of(
                       meshes, [](const Mesh& mesh) { return measure(mesh).boundary_edges == 0; })};
  if (!check.is_closed) check.warnings.emplace_back("the surface is open, so it cannot be printed as it is");
  // Whoever has set a scale has chosen the size.
  if (volume.units.empty() && options.scale == 1)
    check.warnings.emplace_back(
        "the unit is unknown, and a printer will take it for mm; set it under Volume, Spacing");
  return check;
}

}  // namespace

MeshExport::MeshExport(std::filesystem::path path, Scene scene, const MeshOptions& options,
                       RenderWorker& worker, Wake wake, const MeshFinish& finish, bool is_split)
    : path_(std::move(path)) {
  extraction_ = worker.submit([path = path_, scene = std::move(scene), options, finish, is_split,
                               progress = progress_, wake = std::move(wake)](app::Engine& engine) {
    app::SceneMeshes made = engine.meshes(scene, *progress, finish.smoothing_passes);
    return std::make_unique<BackgroundJob<Saved>>(
        [path, options, finish, is_split, progress, made = std::move(made)]() mutable {
          return write(path, made.scene, std::move(made.meshes), options, finish, is_split, *progress);
        },
        wake);
  });
}

/// The terminal hears of it too, since the window may have closed by then.
MeshExport::Saved MeshExport::write(const std::filesystem::path& path, const Scene& scene,
                                    std::vector<Mesh> meshes, const MeshOptions& options,
                                    const MeshFinish& finish, bool is_split, Progress& progress) {
  std::optional<std::string> shortfall;
  for (size_t surface = 0; surface < meshes.size(); ++surface) {
    auto warning = finish_mesh(meshes[surface], scene, scene.surfaces()[surface], finish, progress);
    if (!shortfall) shortfall = std::move(warning);
  }
  uint64_t count = 0;
  for (const Mesh& mesh : meshes) count += options.points ? mesh.positions.size() : mesh.faces.size();
  try {
    // The dialog has asked only about the name that these are made from.
    for (const std::filesystem::path& file :
         is_split ? app::split_mesh_paths(scene, path) : std::vector<std::filesystem::path>()) {
      if (std::filesystem::exists(file))
        throw UsageError(fmt::format("'{}' is already there; choose another name", file.string()));
    }
    const PrintCheck check =
        is_for_printing(mesh_format_for(path)) ? check_for_printing(scene, meshes, options) : PrintCheck();
    const auto files = std::ranges::count_if(meshes, [](const Mesh& mesh) { return !mesh.faces.empty(); });
    Saved saved{format_count(count) + (options.points ? " points" : " triangles") +
                    (is_split ? fmt::format(" in {} files", files) : "") + check.size,
                (is_split ? app::save_split_meshes : app::save_meshes)(scene, std::move(meshes), path,
                                                                       options, progress)};
    saved.is_split = is_split;
    saved.is_closed = check.is_closed;
    saved.warnings.insert(saved.warnings.end(), check.warnings.begin(), check.warnings.end());
    if (shortfall) saved.warnings.push_back(*shortfall);
    if (count == 0) saved.warnings.emplace_back("no surface is shown, so the file is empty");
    std::cerr << "isolens: saved " + printable(path.string()) + "\n";
    return saved;
  } catch (const std::exception& error) {
    std::cerr << "isolens: no mesh was saved: " + printable(cause_of(error)) + "\n";
    throw;
  }
}

bool MeshExport::report(Notices& notices, std::string_view topic) {
  try {
    if (is_ready(extraction_)) writing_ = extraction_.get();
    if (!writing_ || !writing_->is_done()) return false;
    const Saved saved = writing_->take();
    std::string detail = (saved.is_split ? path_.parent_path() : path_).string();
    if (saved.is_closed) detail += "; the mesh is closed, as a print needs";
    for (const std::string& warning : saved.warnings) detail += "; " + warning;
    notices.post(saved.warnings.empty() ? Notice::Kind::success : Notice::Kind::hint, topic,
                 "Exported " + saved.amount, detail);
  } catch (const Cancelled&) {
    notices.post(Notice::Kind::hint, topic, "The export was cancelled", "No file was changed.");
  } catch (const std::exception& error) {
    notices.post(Notice::Kind::error, topic, "No mesh was exported", cause_of(error));
  }
  return true;
}

}  // namespace isolens::gui
