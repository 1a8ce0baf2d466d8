#include "export/labels/piece_voxels.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>
#include <tuple>

#include "base/host_memory.h"
#include "kernels/shared/filters/measure.h"
#include "render/surfaces/extraction_options.h"
#include "render/voxels/prepared_voxels.h"

namespace isolens {
namespace {

class DisjointSets {
 public:
  explicit DisjointSets(size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

  uint32_t root(uint32_t member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  void join(uint32_t one, uint32_t other) {
    const auto [low, high] = std::minmax({root(one), root(other)});
    parents_[high] = low;
  }

 private:
  std::vector<uint32_t> parents_;
};

/// The voxels of a row between the vertex at which it enters the surface and the one at which it leaves.
struct EnclosedRun {
  uint32_t entry, exit;
};

std::vector<EnclosedRun> enclosed_runs(const Mesh& mesh) {
  std::vector<uint32_t> crossings;
  for (uint32_t vertex = 0; vertex < mesh.edges.size(); ++vertex) {
    if (mesh.edges[vertex].axis == 0) crossings.push_back(vertex);
  }
  const auto place_of = [&](uint32_t vertex) {
    const auto [x, y, z] = mesh.edges[vertex].voxel;
    return std::pair(std::pair(z, y), x);
  };
  std::ranges::sort(crossings, {}, place_of);
  const auto enters = [&](uint32_t vertex) {
    const auto [x, y, z] = mesh.normals[vertex];
    return glm::dot(glm::dvec3(x, y, z), glm::dvec3(mesh.index_to_world[0])) < 0;
  };
  std::vector<EnclosedRun> runs;
  for (size_t next = 1; next < crossings.size(); ++next) {
    const uint32_t entry = crossings[next - 1];
    if (enters(entry) && !enters(crossings[next]) && place_of(entry).first == place_of(crossings[next]).first)
      runs.push_back({entry, crossings[next]});
  }
  return runs;
}

/// Adds each face to the measures of its piece, whose number `number_of` gives for a vertex.
template <class NumberOf>
void measure_faces(const Scene& scene, const Surface& surface, const Mesh& mesh, NumberOf number_of,
                   std::vector<SurfaceSummary>& pieces) {
  const Volume& volume = *scene.volume(surface.source);
  const kernels::Extraction cuts =
      plan_extraction({.dims = volume.grid()},
                      options_in_box(surface_options(scene, surface), {{}, volume.grid()},
                                     volume.stretch ? volume.stretch->on_host() : kernels::Stretch()));
  for (const kernels::Face& face : mesh.faces) {
    const uint32_t number = number_of(face.x);
    if (number == 0) continue;
    const glm::dvec3 first = mesh.world_position(face.x);
    const glm::dvec3 normal =
        glm::cross(mesh.world_position(face.y) - first, mesh.world_position(face.z) - first);
    SurfaceSummary& piece = pieces[number - 1];
    if (!is_cap_face(cuts, mesh.edges.data(), face)) piece.area += glm::length(normal) / 2;
    piece.volume = piece.volume.value_or(0) + glm::dot(first - mesh.world_position(0), normal) / 6;
  }
}

}  // namespace

PieceVoxels find_piece_voxels(const Scene& scene, const Surface& surface, const Mesh& mesh) {
  const Volume& volume = *scene.volume(surface.source);
  DisjointSets sets(mesh.positions.size());
  for (const auto& [a, b, c] : mesh.faces) {
    sets.join(a, b);
    sets.join(a, c);
  }
  const std::vector<EnclosedRun> runs = enclosed_runs(mesh);
  for (const EnclosedRun& run : runs) sets.join(run.entry, run.exit);
  const auto length_of = [&](const EnclosedRun& run) {
    return mesh.edges[run.exit].voxel.x - mesh.edges[run.entry].voxel.x;
  };
  std::map<uint32_t, uint64_t> sizes;
  for (const EnclosedRun& run : runs) sizes[sets.root(run.entry)] += length_of(run);
  std::vector<std::pair<uint32_t, uint64_t>> by_size(sizes.begin(), sizes.end());
  std::ranges::stable_sort(by_size, std::greater(), &std::pair<uint32_t, uint64_t>::second);
  std::vector<uint32_t> numbers(mesh.positions.size());
  for (uint32_t rank = 0; rank < by_size.size(); ++rank) numbers[by_size[rank].first] = rank + 1;

  PieceVoxels pieces{Volume({.dims = volume.dims,
                             .type = ScalarType::u32,
                             .index_to_world = volume.index_to_world,
                             .stretch = volume.stretch}),
                     std::vector<SurfaceSummary>(by_size.size())};
  require_host_memory(pieces.labels.bytes_per_frame(), "the pieces' voxels");
  auto* const voxels = reinterpret_cast<uint32_t*>(pieces.labels.allocate_voxels());
  std::fill_n(voxels, volume.voxels_per_frame(), 0);
  for (const EnclosedRun& run : runs) {
    std::fill_n(voxels + kernels::BrickGrid{volume.grid()}.offset(mesh.edges[run.entry].voxel) + 1,
                length_of(run), numbers[sets.root(run.entry)]);
  }
  measure_faces(
      scene, surface, mesh, [&](uint32_t vertex) { return numbers[sets.root(vertex)]; }, pieces.meshes);
  // Where a file marks voxels as having no data, the surface stays open.
  if (volume.has_mask) {
    for (SurfaceSummary& piece : pieces.meshes) piece.volume.reset();
  }
  return pieces;
}

}  // namespace isolens
