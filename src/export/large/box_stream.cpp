#include "export/large/box_stream.h"

#include <algorithm>
#include <utility>

#include "base/host_memory.h"
#include "kernels/device_mesh.h"
#include "render/to_kernel.h"
#include "scene/sources.h"
#include "volume/large/picked_source.h"
#include "volume/large/pyramid.h"

namespace isolens {
namespace {

/// A box is cut this far beyond its own cells, so that they get their usual normals and rims.
constexpr int mesh_margin = 3;
/// A box takes at most this many times the bytes that a pyramid's overview may take.
constexpr size_t overviews_in_box = 8;
/// It also takes at most one part in this many of the free memory.
constexpr size_t parts_of_memory = 6;

glm::ivec3 voxel_of(const kernels::EdgeId& edge) { return {edge.voxel.x, edge.voxel.y, edge.voxel.z}; }

/// Starts from a chunk, and doubles or halves the shortest or the longest side.
glm::ivec3 box_sides(const Volume& volume, size_t free_bytes) {
  constexpr int least_side = 16;
  const size_t most_voxels =
      std::min(overviews_in_box * volume.pyramid().sizes.most_overview_bytes, free_bytes / parts_of_memory) /
      kernels::size_of(volume.type);
  const auto count = [&](const glm::ivec3& sides) {
    return IndexBox{.dims = glm::min(sides, volume.dims)}.count();
  };
  glm::ivec3 sides = glm::min(volume.voxel_source()->chunk_dims(0), volume.dims);
  const auto is_shorter = [&](int one, int other) {
    return std::pair(sides[one] >= volume.dims[one], sides[one]) <
           std::pair(sides[other] >= volume.dims[other], sides[other]);
  };
  while (count(sides) < volume.voxels_per_frame()) {
    const int shortest = std::ranges::min({0, 1, 2}, is_shorter);
    if (2 * count(sides) > most_voxels && sides[shortest] >= least_side) break;
    sides[shortest] *= 2;
  }
  while (count(sides) > most_voxels && std::max({sides.x, sides.y, sides.z}) >= 2 * least_side) {
    int& longest = sides[std::ranges::max({0, 1, 2}, {}, [&](int axis) { return sides[axis]; })];
    longest = (longest + 1) / 2;
  }
  return sides;
}

}  // namespace

kernels::CropBox StreamedBox::crop_within(const kernels::CropBox& crop) const {
  const kernels::Int3 first = to_kernel<int>(loaded.first);
  return {crop.first - first, crop.last - first};
}

void StreamedBox::keep_own_faces(Mesh& mesh) const {
  std::erase_if(mesh.faces, [&](const kernels::Face& face) {
    const glm::ivec3 least = glm::min(voxel_of(mesh.edges[face.x]),
                                      glm::min(voxel_of(mesh.edges[face.y]), voxel_of(mesh.edges[face.z])));
    // The edge of a cap at the volume's border starts outside it.
    return !owned.holds(glm::max(least + loaded.first, 0));
  });
}

void for_each_box(const BoxStream& stream, size_t free_bytes, Progress& progress,
                  const std::function<void(StreamedBox&)>& visit) {
  const Volume& volume = stream.volume;
  const IndexBox all{.dims = volume.dims};
  const int margin = mesh_margin + stream.reach;
  const glm::ivec3 sides = box_sides(volume, free_bytes);
  const IndexBox grid{.dims = (volume.dims - 1) / sides + 1};
  for (size_t number = 0; number < grid.count(); ++number) {
    progress.report(static_cast<double>(number) / static_cast<double>(grid.count()));
    // What is loaded ends with a chunk, so only the margin on one side costs further chunks.
    const glm::ivec3 place = grid.voxel_at(number);
    const glm::ivec3 end =
        glm::mix((place + 1) * sides - margin, volume.dims, glm::equal(place + 1, grid.dims));
    const IndexBox owned = IndexBox::between(place * sides - margin, end).overlap(all);
    StreamedBox box{{.clip_plane = stream.scene.clip_plane,
                     .cap = stream.scene.cap,
                     .drop_nan = stream.scene.drop_nan,
                     .clean_cuts = stream.scene.clean_cuts},
                    owned.widened(margin).overlap(all),
                    owned};
    if (owned.count() == 0 || (volume.voxel_source()->is_blank(volume.frame_id(stream.frame), box.loaded) &&
                               stream.is_empty(volume.value_at(stream.frame, owned.first))))
      continue;
    add_source(box.scene, loaded_box(volume, stream.frame, box.loaded, progress));
    visit(box);
  }
}

void MeshWelder::add(const StreamedBox& box, const Mesh& mesh) {
  require_host_memory(2 * (mesh_.faces.size() + mesh.faces.size()) * sizeof(kernels::Face), "the whole mesh");
  std::vector<uint32_t> places(mesh.positions.size(), UINT32_MAX);
  const auto place_of = [&](uint32_t vertex) {
    uint32_t& place = places[vertex];
    if (place != UINT32_MAX) return place;
    if (mesh_.positions.size() >= kernels::DeviceMesh::max_count)
      throw kernels::BackendError("a whole mesh holds fewer than 2^31 vertices");
    place = static_cast<uint32_t>(mesh_.positions.size());
    const glm::ivec3 voxel = voxel_of(mesh.edges[vertex]) + box.loaded.first;
    if (!IndexBox::between(box.owned.first + 1, box.owned.end()).holds(voxel)) {
      const auto [known, is_new] =
          shared_.try_emplace({voxel.x, voxel.y, voxel.z, mesh.edges[vertex].axis}, place);
      if (!is_new) return place = known->second;
    }
    mesh_.positions.push_back(mesh.positions[vertex] + to_kernel(box.loaded.first));
    mesh_.normals.push_back(mesh.normals[vertex]);
    mesh_.edges.push_back({to_kernel<int>(voxel), mesh.edges[vertex].axis});
    return place;
  };
  for (const auto& [a, b, c] : mesh.faces) mesh_.faces.push_back({place_of(a), place_of(b), place_of(c)});
}

Mesh MeshWelder::take(const glm::dmat4& index_to_world) {
  mesh_.index_to_world = index_to_world;
  shared_.clear();
  return std::move(mesh_);
}

}  // namespace isolens
