#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/job.h"
#include "cli/progress_line.h"
#include "core/errors.h"
#include "core/field_values.h"
#include "core/mesh_measures.h"
#include "io/text.h"
#include "io/write_mesh.h"
#include "pipeline/pipeline.h"

namespace isolens::cli {
namespace {

constexpr auto own_flags = std::to_array<Flag>({
    {"space", "lps|ras", "The axes of an anatomical volume's mesh file; lps by default."},
    {"points", "", "Write the vertices alone, as a point cloud."},
    {"keep-units", "", "Write STL and glTF in the volume's own units, not in millimetres and metres."},
});

MeshOptions options_from(const Arguments& arguments) {
  MeshOptions options{.points = arguments.has("points"), .keep_units = arguments.has("keep-units")};
  if (const auto space = arguments.value("space")) {
    options.space = static_cast<AnatomicalSpace>(
        parse_choice({.name = "space", .form = own_flags[0].form}, lower_case(*space)));
  }
  if (arguments.output) {
    check_mesh_options(*arguments.output, options);
  } else if (!arguments.own.empty()) {
    throw UsageError(fmt::format("--{} applies to the file that is written, so it needs -o FILE",
                                 arguments.own.begin()->first));
  }
  return options;
}

struct SurfaceReport {
  double level = 0;
  uint64_t vertices = 0;
  uint64_t triangles = 0;
  MeshMeasures measures;
};

/// Caps close a surface, but are no part of its area.
void leave_out_caps(std::vector<SurfaceReport>& reports, Pipeline& pipeline, Scene scene) {
  scene.cap = false;
  for (size_t surface = 0; surface < reports.size(); ++surface) {
    reports[surface].measures.area = measure(pipeline.mesh(scene, surface)).area;
  }
}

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
  const std::string& units = scene.volumes.front()->units;
  const MeshMeasures& measures = report.measures;
  std::string text = labelled("Level", fmt::format("{}", report.level)) +
                     labelled("Vertices", with_commas(report.vertices)) +
                     labelled("Triangles", with_commas(report.triangles)) +
                     labelled("Boundary edges", with_commas(measures.boundary_edges)) +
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
  const Job job = start_job(arguments.inputs.front(), arguments);
  const Scene& scene = job.scene;
  Pipeline pipeline(job.opened.backend);

  std::vector<SurfaceReport> reports;
  std::vector<Mesh> meshes;
  for (size_t surface = 0; surface < scene.surfaces.size(); ++surface) {
    Mesh mesh = pipeline.mesh(scene, surface, arguments.output.has_value());
    if (mesh.faces.empty()) note_empty_surface(scene, scene.surfaces[surface]);
    reports.push_back(
        {scene.surfaces[surface].level, mesh.positions.size(), mesh.faces.size(), measure(mesh)});
    if (arguments.output) meshes.push_back(std::move(mesh));
  }
  if (scene.cap) leave_out_caps(reports, pipeline, scene);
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
        "  isolens mesh brain.nii.gz --space ras --points -o cortex.vtp\n"
        "  isolens mesh ct.nrrd --level -380.5 --level 300 --json\n",
    .output_help = "The mesh file to write, with every surface in it: .ply, .stl, .obj, .glb, .vtp or .npz.",
    .flags = {.json = true, .surface = true},
    .own_flags = own_flags,
    .run = run,
};

}  // namespace isolens::cli
