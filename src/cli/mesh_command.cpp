#include <format>
#include <limits>
#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/job.h"
#include "core/errors.h"
#include "core/mesh_measures.h"
#include "io/write_mesh.h"
#include "pipeline/pipeline.h"

namespace isolens::cli {
namespace {

struct SurfaceReport {
  double level = 0;
  uint64_t vertices = 0;
  uint64_t triangles = 0;
  MeshMeasures measures;
};

SurfaceReport report_on(const Mesh& mesh, Pipeline& pipeline, const Scene& scene, size_t surface) {
  SurfaceReport report{scene.surfaces[surface].level, mesh.positions.size(), mesh.faces.size(),
                       measure(mesh)};
  if (scene.cap) {
    Scene uncapped = scene;
    uncapped.cap = false;
    report.measures.area = measure(pipeline.mesh(uncapped, surface)).area;
  }
  return report;
}

/// The surfaces of one volume share one file, each with its own vertices.
void append(Mesh& all, Mesh part, const std::string& file) {
  if (all.positions.empty()) {
    all = std::move(part);
    return;
  }
  using Index = decltype(kernels::Face::x);
  if (all.positions.size() + part.positions.size() > static_cast<size_t>(std::numeric_limits<Index>::max())) {
    throw OutputError(file, "the surfaces have too many vertices for one file; write each to its own");
  }
  const auto first = static_cast<Index>(all.positions.size());
  all.positions.insert(all.positions.end(), part.positions.begin(), part.positions.end());
  all.normals.insert(all.normals.end(), part.normals.begin(), part.normals.end());
  for (const kernels::Face& face : part.faces) {
    all.faces.push_back({face.x + first, face.y + first, face.z + first});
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
  std::string text = labelled("Level", std::format("{}", report.level)) +
                     labelled("Vertices", with_commas(report.vertices)) +
                     labelled("Triangles", with_commas(report.triangles)) +
                     labelled("Boundary edges", with_commas(measures.boundary_edges)) +
                     labelled("Area", std::format("{:.7g}{}", measures.area, units_suffix(units, 2)));
  if (measures.volume) {
    text += labelled("Volume", std::format("{:.7g}{}", *measures.volume, units_suffix(units, 3)));
  } else {
    text +=
        labelled("Volume", scene.cap ? "none: the surface is open" : "none: the surface is open (try --cap)");
  }
  if (measures.bounds) {
    const auto& [low, high] = *measures.bounds;
    text += labelled("Bounds", std::format("({:.6g}, {:.6g}, {:.6g}) to ({:.6g}, {:.6g}, {:.6g}){}", low.x,
                                           low.y, low.z, high.x, high.y, high.z, units_suffix(units)));
  }
  return text;
}

void run(const Arguments& arguments) {
  if (arguments.output) check_mesh_path(*arguments.output);
  const Job job = start_job(arguments.inputs.front(), arguments);
  const Scene& scene = job.scene;
  Pipeline pipeline(job.opened.backend);

  std::vector<SurfaceReport> reports;
  Mesh all;
  for (size_t surface = 0; surface < scene.surfaces.size(); ++surface) {
    Mesh mesh = pipeline.mesh(scene, surface);
    if (mesh.faces.empty()) note_empty_surface(scene, scene.surfaces[surface]);
    reports.push_back(report_on(mesh, pipeline, scene, surface));
    if (arguments.output) append(all, std::move(mesh), *arguments.output);
  }
  if (arguments.output) write_mesh(*arguments.output, all, *scene.volumes.front());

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
        "  isolens mesh ct.nrrd --level -380.5 --level 300 --json\n",
    .output_help = "The mesh file to write, with every surface in it. Its extension picks the format.",
    .flags = {.json = true, .surface = true},
    .run = run,
};

}  // namespace isolens::cli
