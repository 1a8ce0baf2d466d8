#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "base/errors.h"
#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/job.h"
#include "cli/progress_line.h"
#include "export/measure_table.h"
#include "export/surface_measures.h"
#include "io/decode/text.h"
#include "io/scene/stored_scene.h"
#include "io/writers/mesh_finish.h"
#include "io/writers/write_mesh.h"
#include "mesh/count_pieces.h"
#include "mesh/measures.h"
#include "render/pipeline.h"
#include "scene/fields/field_values.h"

namespace isolens::cli {
namespace {

constexpr auto own_flags = std::to_array<Flag>({
    {"space", "lps|ras", "The axes of an anatomical volume's mesh file; lps by default."},
    {"points", "", "Write the vertices alone, as a point cloud."},
    {"keep-units", "", "Write STL and glTF in the volume's own units, not in millimetres and metres."},
    {"smooth-mesh", "PASSES",
     "Smooth the mesh itself, and hardly change its volume; 10 passes are a good start."},
    {"decimate", "SHARE", "Keep about this share of the triangles, such as 0.25."},
    {"csv", "FILE.csv", "Write each surface's area, volume and number of pieces as a table."},
});

MeshOptions options_from(const Arguments& arguments) {
  MeshOptions options{.points = arguments.has("points"), .keep_units = arguments.has("keep-units")};
  if (const auto space = arguments.value("space")) {
    options.space = static_cast<AnatomicalSpace>(
        parse_choice({.name = "space", .form = own_flags[0].form}, lower_case(*space)));
  }
  if (arguments.output) {
    check_mesh_options(*arguments.output, options);
    return options;
  }
  for (const std::string_view flag : {"space", "points", "keep-units"}) {
    if (arguments.has(flag))
      throw UsageError(fmt::format("--{} applies to the file that is written, so it needs -o FILE", flag));
  }
  return options;
}

MeshFinish finish_from(const Arguments& arguments) {
  MeshFinish finish;
  if (const auto passes = arguments.value("smooth-mesh"))
    finish.smoothing_passes =
        parse_whole_number({.name = "smooth-mesh", .max = MeshFinish::most_passes}, *passes);
  if (const auto share = arguments.value("decimate"))
    finish.kept_share = parse_number({.name = "decimate", .min = 0.001, .max = 1}, *share);
  return finish;
}

/// A periodic volume's picture wraps at first, but its mesh is that of the grid as stored.
Job start_mesh_job(const Arguments& arguments) {
  const std::string& input = arguments.inputs.front();
  Job job = start_job(input, arguments);
  if (job.scene.wrap && !arguments.settings.contains("wrap") && !read_stored_scene(input))
    job.scene.wrap = false;
  if (std::ranges::none_of(job.scene.surfaces, &Surface::visible))
    throw UsageError("every surface is hidden, so there is no mesh; --visible true shows them");
  return job;
}

struct SurfaceReport {
  double level = 0;
  uint64_t vertices = 0;
  uint64_t triangles = 0;
  uint64_t pieces = 0;
  MeshMeasures measures;
  std::string units;
};

Json as_json(const SurfaceReport& report) {
  const MeshMeasures& measures = report.measures;
  Json bounds;
  if (measures.bounds) {
    for (const glm::dvec3& corner : *measures.bounds) bounds.push_back({corner.x, corner.y, corner.z});
  }
  return {{"level", report.level},
          {"vertices", report.vertices},
          {"triangles", report.triangles},
          {"boundary_edges", measures.boundary_edges},
          {"pieces", report.pieces},
          {"area", measures.area},
          {"volume", measures.volume ? Json(*measures.volume) : Json()},
          {"bounds", bounds}};
}

Json as_json(const std::vector<SurfaceReport>& reports, const Job& job) {
  Json object = as_json(reports.front());
  object["backend"] = job.opened.backend->name();
  for (const SurfaceReport& report : reports) object["surfaces"].push_back(as_json(report));
  return object;
}

std::string as_text(const SurfaceReport& report, const Scene& scene) {
  const std::string& units = report.units;
  const MeshMeasures& measures = report.measures;
  std::string text = labelled("Level", fmt::format("{}", report.level)) +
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
  if (measures.bounds) {
    const auto& [low, high] = *measures.bounds;
    text += labelled("Bounds", fmt::format("({:.6g}, {:.6g}, {:.6g}) to ({:.6g}, {:.6g}, {:.6g}){}", low.x,
                                           low.y, low.z, high.x, high.y, high.z, units_suffix(units)));
  }
  return text;
}

/// Returns the warnings, which must wait until the line of progress is gone.
std::vector<std::string> save(const std::string& path, const Scene& scene, std::vector<Mesh> meshes,
                              const MeshOptions& options) {
  Progress progress;
  const ProgressLine line("Writing", progress);
  return write_mesh(path, scene, std::move(meshes), options, progress);
}

void run(const Arguments& arguments) {
  const MeshOptions options = options_from(arguments);
  const MeshFinish finish = finish_from(arguments);
  const std::optional<std::string> csv = arguments.value("csv");
  if (csv) check_extension("--csv", *csv, ".csv");
  const Job job = start_mesh_job(arguments);
  const Scene& scene = job.scene;
  Pipeline pipeline(job.opened.backend);

  // Caps close a surface, but are no part of its area.
  const std::vector<double> areas = scene.cap ? areas_without_caps(pipeline, scene) : std::vector<double>();
  const bool is_finished = finish != MeshFinish{};
  std::vector<SurfaceReport> reports;
  std::vector<SurfaceSummary> summaries(scene.surfaces.size());
  std::vector<Mesh> meshes(scene.surfaces.size());
  for (size_t index = 0; index < scene.surfaces.size(); ++index) {
    const Surface& surface = scene.surfaces[index];
    if (!surface.visible) continue;
    Mesh mesh = pipeline.mesh(scene, index, arguments.output || is_finished);
    if (mesh.faces.empty()) note_empty_surface(scene, surface);
    MeshMeasures measures = measure(mesh);
    double area = scene.cap ? areas[index] : measures.area;
    if (is_finished) {
      const double of_caps = measures.area - area;
      if (const auto warning = finish_mesh(mesh, scene, surface, finish, Progress()))
        print_note("warning: " + *warning);
      measures = measure(mesh);
      area = std::max(measures.area - of_caps, 0.0);
    }
    measures.area = area;
    reports.push_back({surface.level, mesh.positions.size(), mesh.faces.size(), count_pieces(mesh), measures,
                       scene.volumes[surface.volume]->units});
    summaries[index] = {reports.back().pieces, area, measures.volume};
    if (arguments.output) meshes[index] = std::move(mesh);
  }
  if (csv) write_measure_csv(*csv, scene, summaries);
  if (arguments.output) {
    for (const std::string& warning : save(*arguments.output, scene, std::move(meshes), options))
      print_note("warning: " + warning);
  }

  if (arguments.json) {
    print_json(as_json(reports, job));
    return;
  }
  std::string text;
  for (const SurfaceReport& report : reports) text += as_text(report, scene) + "\n";
  text += labelled("Back end", describe_backend(job.opened));
  if (arguments.output) text += labelled("Saved", *arguments.output);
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
        "  isolens mesh ct.nrrd --level -380.5 --level 300 --json\n",
    .output_help = "The mesh file to write, with every surface in it: .ply, .stl, .obj, .glb, .vtp or .npz.",
    .flags = {.json = true, .surface = true},
    .own_flags = own_flags,
    .run = run,
};

}  // namespace isolens::cli
