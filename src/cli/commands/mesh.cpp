#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "app/export_values.h"
#include "base/errors.h"
#include "cli/check_paths.h"
#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/descriptions.h"
#include "cli/job.h"
#include "cli/progress_line.h"
#include "io/decode/text.h"
#include "scene/coordinates.h"
#include "scene/fields/field_values.h"

namespace isolens::cli {
namespace {

constexpr auto mesh_flags = std::to_array<Flag>({
    {"space", "lps|ras", "The axes of an anatomical volume's mesh file; lps by default."},
    {"points", "", "Write the vertices alone, as a point cloud."},
    {"split", "", "Write each label or surface to a file of its own, named after it."},
    {"keep-units", "", "Write STL and glTF in the volume's own units, not in millimetres and metres."},
    {"scale", "FACTOR", "Scale the mesh in the file, such as by 0.5 for a print at half size."},
    {"smooth-mesh", "PASSES",
     "Smooth the mesh itself, and hardly change its volume; 10 passes are a good start."},
    {"decimate", "SHARE", "Keep about this share of the triangles, such as 0.25."},
    {"csv", "FILE.csv", "Write each surface's area, volume and number of pieces as a table."},
});

MeshOptions options_from(const Arguments& arguments) {
  MeshOptions options{.points = arguments.has("points"), .keep_units = arguments.has("keep-units")};
  if (const auto space = arguments.value("space")) {
    options.space = to_enum<AnatomicalSpace>({.name = "space"}, *space);
  }
  if (const auto scale = arguments.value("scale")) options.scale = app::to_mesh_scale(*scale);
  if (arguments.output) {
    check_mesh_options(*arguments.output, options);
    return options;
  }
  for (const std::string_view flag : {"space", "points", "split", "keep-units", "scale"}) {
    if (arguments.has(flag))
      throw UsageError(fmt::format("--{} applies to the file that is written, so it needs -o FILE", flag));
  }
  return options;
}

MeshFinish finish_from(const Arguments& arguments) {
  MeshFinish finish;
  if (const auto passes = arguments.value("smooth-mesh"))
    finish.smoothing_passes = app::to_smoothing_passes(*passes);
  if (const auto share = arguments.value("decimate")) finish.kept_share = app::to_kept_share(*share);
  return finish;
}

using app::SurfaceReport;

Json mesh_json(const SurfaceReport& report, const Scene& scene) {
  const MeshMeasures& measures = report.measures;
  Json bounds;
  if (measures.bounds) {
    for (const glm::dvec3& corner : *measures.bounds) bounds.push_back({corner.x, corner.y, corner.z});
  }
  const Surface& surface = scene.surfaces()[report.surface];
  Json object{{"level", surface.level},
              {"vertices", report.vertices},
              {"triangles", report.triangles},
              {"boundary_edges", measures.boundary_edges},
              {"pieces", report.pieces},
              {"area", measures.area},
              {"volume", measures.volume ? Json(*measures.volume) : Json()},
              {"bounds", bounds}};
  if (!surface.name.empty()) object.update({{"name", surface.name}, {"colour", colour_text(surface.colour)}});
  return object;
}

Json mesh_json(const std::vector<SurfaceReport>& reports, const Scene& scene, const Job& job) {
  Json object = mesh_json(reports.front(), scene);
  object["backend"] = job.opened.backend->name();
  object["resolution"] = scene.first_volume()->chosen_resolution;
  for (const SurfaceReport& report : reports) object["surfaces"].push_back(mesh_json(report, scene));
  return object;
}

/// Far from the origin, six digits would make both corners the same.
std::string bounds_text(const Scene& scene, const std::array<glm::dvec3, 2>& bounds,
                        const std::string& units) {
  constexpr int least_digits = 6;
  constexpr int digits_of_extent = 4;
  constexpr int most_digits = 17;
  int digits = least_digits;
  for (int axis = 0; axis < 3; ++axis) {
    const double extent = bounds[1][axis] - bounds[0][axis];
    const double size = std::max(std::abs(bounds[0][axis]), std::abs(bounds[1][axis]));
    if (extent > 0)
      digits = std::max(digits, digits_of_extent + static_cast<int>(std::ceil(std::log10(size / extent))));
  }
  digits = std::min(digits, most_digits);
  // In RAS the two corners swap their x and y.
  auto [low, high] = bounds;
  if (shows_ras(scene)) {
    std::swap(low.x, high.x);
    std::swap(low.y, high.y);
  }
  const std::string_view system = coordinates_name(scene);
  return fmt::format("({}) to ({}){}{}{}", position_text(scene, low, digits),
                     position_text(scene, high, digits), units_suffix(units), system.empty() ? "" : ", ",
                     system);
}

std::string mesh_text(const SurfaceReport& report, const Scene& scene) {
  const Surface& surface = scene.surfaces()[report.surface];
  const std::string& units = scene.volume(surface.source)->units;
  const MeshMeasures& measures = report.measures;
  std::string text = labelled("Level", fmt::format("{}", surface.level)) +
                     (surface.name.empty() ? "" : labelled("Name", printable(surface.name))) +
                     labelled("Vertices", with_commas(report.vertices)) +
                     labelled("Triangles", with_commas(report.triangles)) +
                     labelled("Boundary edges", with_commas(measures.boundary_edges)) +
                     labelled("Pieces", with_commas(report.pieces)) +
                     labelled("Area", fmt::format("{:.7g}{}", measures.area, units_suffix(units, 2)));
  if (measures.volume) {
    text += labelled("Volume", fmt::format("{:.7g}{}", *measures.volume, units_suffix(units, 3)));
  } else {
    text +=
        labelled("Volume", scene.cap ? "none: the surface is open" : "none: the surface is open (try --cap)");
  }
  if (measures.bounds) text += labelled("Bounds", bounds_text(scene, *measures.bounds, units));
  return text;
}

/// Returns the warnings, which must wait until the line of progress is gone.
std::vector<std::string> save_mesh_file(const std::string& path, const Scene& scene, std::vector<Mesh> meshes,
                                        const MeshOptions& options, bool is_split) {
  Progress progress;
  const ProgressLine line("Writing", progress);
  return (is_split ? app::save_split_meshes : app::save_meshes)(scene, std::move(meshes), path, options,
                                                                progress);
}

/// Such a mesh takes long, and a level within the noise would make it huge, so the user hears of it first.
void note_guessed_level(const Job& job, const Arguments& arguments) {
  if (job.is_stored || arguments.settings.contains("level") || job.scene.surfaces().empty()) return;
  const Surface& surface = job.scene.surfaces().front();
  if (!job.scene.volume(surface.source)->is_large()) return;
  print_note(
      fmt::format("the level {} is a guess from a sample of the voxels, and one within the noise makes a "
                  "huge mesh; --level sets another",
                  surface.level));
}

void run_mesh(const Arguments& arguments) {
  const MeshOptions options = options_from(arguments);
  const MeshFinish finish = finish_from(arguments);
  const std::optional<std::string> csv = arguments.value("csv");
  if (csv) check_extension("--csv", *csv, ".csv");
  const Job job = start_job(arguments.inputs.front(), arguments);

  for (const auto& path : {arguments.output, csv}) {
    if (path) app::check_output(job.scene, *path);
  }

  note_long_read(job.scene);
  note_guessed_level(job, arguments);
  auto [scene, reports, meshes, notes] = [&] {
    Progress progress;
    const ProgressLine line("Extracting", progress);
    return app::Engine(job.opened.backend)
        .measure(job.scene, {finish, arguments.output.has_value()}, progress);
  }();
  print_notes(notes);
  if (csv) app::save_measures(scene, reports, *csv, finish);
  if (arguments.output) {
    for (const std::string& warning :
         save_mesh_file(*arguments.output, scene, std::move(meshes), options, arguments.has("split")))
      print_note("warning: " + warning);
  }

  if (arguments.json) {
    print_json(mesh_json(reports, scene, job));
    return;
  }
  std::string text;
  for (const SurfaceReport& report : reports) text += mesh_text(report, scene) + "\n";
  const bool has_surfaces = !job.scene.surfaces().empty();
  text += has_surfaces ? resolution_text(job.scene, job.scene.surfaces().front())
                       : resolution_text(job.scene, job.scene.label_maps().front());
  text += labelled("Back end", describe_backend(job.opened));
  if (options.scale != 1)
    text += labelled("Scale", fmt::format("{} in the mesh file; the measures are not scaled", options.scale));
  if (arguments.has("split")) {
    const std::vector<std::filesystem::path> paths = app::split_mesh_paths(scene, *arguments.output);
    for (const SurfaceReport& report : reports) {
      if (report.triangles > 0) text += labelled("Saved", paths[report.surface].string());
    }
  } else if (arguments.output) {
    text += labelled("Saved", *arguments.output);
  }
  if (csv) text += labelled("Saved", *csv);
  print_result(text);
}

}  // namespace

const Command mesh_command{
    .name = "mesh",
    .operands = "INPUT [-o FILE]",
    .summary = "Extract the surface and measure it, and save it if asked.",
    .examples =
        "  isolens mesh brain.nii.gz --level 80.5 -o brain.ply\n"
        "  isolens mesh ct.nrrd --level 300.5 --cap -o bone.stl\n"
        "  isolens mesh ct.nrrd --level -380.5 --cap --keep largest --decimate 0.25 -o head.stl\n"
        "  isolens mesh brain.nii.gz --space ras --points -o cortex.vtp\n"
        "  isolens mesh organs.seg.nrrd --label-style smooth --split -o organs.stl\n"
        "  isolens mesh ct.nrrd --level -380.5 --level 300 --json\n",
    .output_help = "The mesh file to write, with every surface in it: .ply, .stl, .obj, .glb, .vtp or .npz.",
    .flags = {.json = true, .surface = true},
    .own_flags = mesh_flags,
    .run = run_mesh,
};

}  // namespace isolens::cli
