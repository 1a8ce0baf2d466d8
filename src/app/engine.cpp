#include "app/engine.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/check_outputs.h"
#include "export/labels/label_meshes.h"
#include "export/large/finest_sources.h"
#include "export/large/large_meshes.h"
#include "export/large/large_regions.h"
#include "export/picture.h"
#include "export/surface_measures.h"
#include "io/writers/layers_npz.h"
#include "mesh/count_pieces.h"

namespace isolens::app {
namespace {

void require_visible_surface(const Scene& scene) {
  if (scene.surfaces().empty())
    throw SettingError(
        {"the scene has no surface, so there is no mesh; ", SettingName{"level"}, " makes one"});
  if (std::ranges::none_of(scene.surfaces(), &Surface::visible))
    throw SettingError(
        {"every surface is hidden, so there is no mesh; ", SettingName{"visible"}, " true shows them"});
}

}  // namespace

Picture Engine::render(const Scene& scene) {
  Picture picture;
  picture.image = render_image(pipeline_, scene, &picture.counts);
  return picture;
}

SceneMeshes Engine::meshes(const Scene& scene, Progress& progress, int smoothing_passes) {
  auto [rest, exported] = make_exported_meshes(pipeline_, scene, smoothing_passes, true, progress);
  auto& [with_labels, made] = exported;
  std::vector<Mesh> all(with_labels.surfaces().size());
  SceneSurfaces surfaces = pipeline_.surfaces(rest);
  for (size_t index = 0; index < all.size(); ++index) {
    progress.check();
    all[index] = made.contains(index) ? std::move(made[index].mesh) : surfaces.mesh(index, true);
  }
  return {std::move(with_labels), std::move(all)};
}

MeasuredRegions Engine::measure_regions(const Scene& scene, const IntensitySource& intensity,
                                        Progress& progress) {
  MeasuredRegions result;
  if (scene.label_maps().empty()) {
    require_visible_surface(scene);
    std::vector<size_t> visible;
    for (size_t index = 0; index < scene.surfaces().size(); ++index) {
      if (scene.surfaces()[index].visible) visible.push_back(index);
    }
    result.table = measure_pieces(pipeline_, with_finest_sources(scene), visible, intensity, progress);
    for (const size_t index : visible) {
      if (is_inside_out(scene, scene.surfaces()[index]))
        result.notes.push_back(note_on_inside_out(scene.surfaces()[index]));
    }
  } else if (const Volume& labelled = *scene.volume(scene.label_maps().front().source);
             labelled.is_large() && !labelled.has_label_layers) {
    result.table = measure_large_labels(pipeline_, scene, intensity, progress);
    if (scene.clip_plane)
      result.notes.push_back({"labels are measured whole, whatever ", SettingName{"clip"}, " hides"});
    if (scene.label_maps().front().crop != kernels::CropBox{})
      result.notes.push_back({"the labels of a large volume are measured within ", SettingName{"crop"}});
    if (scene.label_maps().front().style == LabelStyle::smooth)
      result.notes.push_back(
          {"the meshes of a large volume's labels are measured in the exact ", SettingName{"label-style"}});
  } else {
    result.table = measure_labels(scene, 0, intensity, progress);
    add_mesh_measures(pipeline_, scene, result.table);
    if (scene.clip_plane || scene.label_maps().front().crop != kernels::CropBox{})
      result.notes.push_back({"labels are measured whole, whatever ", SettingName{"crop"}, " and ",
                              SettingName{"clip"}, " hide"});
  }
  const auto partial = std::ranges::count_if(
      result.table.rows, [](const RegionRow& row) { return row.intensity.samples < row.region.voxels; });
  if (intensity.volume && partial > 0) {
    result.notes.push_back(
        {fmt::format("warning: {} has no value at some voxels of {} of the {} regions, and those voxels are "
                     "left out of the intensities",
                     intensity.volume->name, partial, result.table.rows.size())});
  }
  if (result.table.masked_rows > 0) {
    result.notes.push_back({fmt::format(
        "warning: {} is masked with zeros, which count in the intensities of {} of the {} regions; "
        "nonzero_mean leaves them out",
        intensity.volume->name, result.table.masked_rows, result.table.rows.size())});
  }
  return result;
}

MeasuredMeshes Engine::measure(const Scene& given, const MeshRequest& request, Progress& progress) {
  const bool is_finished = request.finish != MeshFinish{};
  const bool with_edges = request.keeps_meshes || is_finished;
  auto [rest, exported] =
      make_exported_meshes(pipeline_, given, request.finish.smoothing_passes, with_edges, progress);
  auto& [with_labels, made] = exported;
  if (with_labels.surfaces().empty() && !given.label_maps().empty())
    throw SettingError({"no label is shown, so there is no mesh; ", SettingName{"labels"}, " chooses them"});
  MeasuredMeshes result{.scene = std::move(with_labels)};
  const auto smooth_maps = [](const Scene& scene) {
    return std::ranges::count(scene.label_maps(), LabelStyle::smooth, &LabelMap::style);
  };
  if (smooth_maps(rest) < smooth_maps(given))
    result.notes.push_back({"these labels are too large to be smoothed, unless you choose a ",
                            SettingName{"crop"}, " or one ", SettingName{"resolution"}});
  const Scene& scene = result.scene;
  require_visible_surface(scene);
  // Caps close a surface, but are no part of its area.
  const std::vector<double> areas = scene.cap ? areas_without_caps(pipeline_, rest) : std::vector<double>();
  if (request.keeps_meshes) result.meshes.resize(scene.surfaces().size());
  SceneSurfaces surfaces = pipeline_.surfaces(rest);
  for (size_t index = 0; index < scene.surfaces().size(); ++index) {
    const Surface& surface = scene.surfaces()[index];
    if (!surface.visible) continue;
    progress.check();
    const auto label = made.extract(index);
    Mesh mesh = label ? std::move(label.mapped().mesh) : surfaces.mesh(index, with_edges);
    // Empty labels get no note, since a cut through a label map may leave out thousands of them.
    if (mesh.faces.empty() && index < rest.surfaces().size())
      result.notes.push_back(note_on_empty_surface(scene, surface));
    MeshMeasures measures = isolens::measure(mesh);
    if (measures.volume ? *measures.volume < 0 : is_inside_out(scene, surface))
      result.notes.push_back(note_on_inside_out(surface));
    double area = index < areas.size() ? areas[index] : measures.area;
    if (label) area = label.mapped().area;
    if (is_finished) {
      const double of_caps = measures.area - area;
      if (const auto warning = finish_mesh(mesh, scene, surface, request.finish, progress))
        result.notes.push_back({"warning: " + *warning});
      measures = isolens::measure(mesh);
      area = std::max(measures.area - of_caps, 0.0);
    }
    measures.area = area;
    result.reports.push_back({index, mesh.positions.size(), mesh.faces.size(), count_pieces(mesh), measures,
                              label && label.mapped().is_smooth});
    if (request.keeps_meshes) result.meshes[index] = std::move(mesh);
  }
  return result;
}

std::vector<SurfaceSummary> Engine::summarise(const Scene& scene) {
  std::vector<SurfaceSummary> all(scene.surfaces().size());
  SceneSurfaces surfaces = pipeline_.surfaces(scene);
  for (size_t index = 0; index < all.size(); ++index) all[index] = surfaces.summarise(index);
  return all;
}

SceneRecord Engine::record(const Scene& scene) { return measured_record(pipeline_, scene); }

Frame Engine::save_picture(const Scene& scene, const std::filesystem::path& path, const PngOptions& options,
                           Progress& progress) {
  check_output(scene, path);
  return isolens::save_picture(pipeline_, scene, path, options, progress);
}

NewPicture Engine::save_new_picture(const Scene& scene, const std::filesystem::path& folder,
                                    std::string_view stem, const PngOptions& options) {
  NewPicture saved;
  std::string text = options.embeds_scene ? embedded_scene(pipeline_, scene, folder) : "";
  PngSource source = picture_source(pipeline_, scene, std::move(text), {}, &saved.counts);
  source.dots_per_inch = options.dots_per_inch;
  saved.path = stream_new_png(folder, stem, source);
  return saved;
}

Frame Engine::save_animation(const Scene& scene, const Animation& animation,
                             const std::filesystem::path& path, const PngOptions& options,
                             Progress& progress) {
  check_outputs(scene, animation_paths(scene, animation, path));
  return isolens::save_animation(pipeline_, scene, animation, path, options, progress);
}

void Engine::save_layers(const Scene& scene, const std::filesystem::path& path) {
  check_output(scene, path);
  write_layers_npz(path, pipeline_.layers(scene, {0, 0, scene.width, scene.height}));
}

}  // namespace isolens::app
