#include "render/surfaces/slabs.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/host_memory.h"
#include "base/os/large_memory.h"
#include "render/surfaces/extraction_options.h"
#include "render/voxels/prepared_voxels.h"
#include "render/voxels/slice_stream.h"

namespace isolens {
namespace {

using kernels::brick_side;

/// The slices that one slab loads, and those of its own cells and edges.
struct Slab {
  int first_loaded, end_loaded;
  int first_own, end_own;

  /// It loads from a multiple of the brick's side, so that its bricks are the volume's.
  Slab(int slices, int first_layer, int end_layer)
      : first_loaded(std::max(first_layer - 1, 0) * brick_side),
        end_loaded(std::min(end_layer * brick_side + 1, slices)),
        first_own(first_layer * brick_side - 1),
        end_own(end_layer * brick_side - 1) {}

  kernels::VoxelBox cut_from(kernels::VoxelBox columns) const {
    columns.first.z = first_loaded;
    columns.dims.z = end_loaded - first_loaded;
    return columns;
  }

  /// One cell more on each side decides which edges are in use. Caps that this cut adds lie beyond its own
  /// cells.
  kernels::SurfaceOptions narrow(kernels::SurfaceOptions options) const {
    options.crop.first.z = std::max(options.crop.first.z, first_own - 1);
    options.crop.last.z = std::min(options.crop.last.z, end_own + 1);
    options.edge_ids = true;
    return options;
  }
};

/// The index of the first element in the back end's memory for which `is_earlier` is false.
template <class T, class IsEarlier>
uint32_t partition_point(kernels::Memory& memory, const T* array, uint32_t count, IsEarlier is_earlier) {
  const auto indices = std::views::iota(uint32_t{0}, count);
  const auto found = std::ranges::partition_point(indices, [&](uint32_t index) {
    T element{};
    memory.copy(&element, array + index, sizeof(T));
    return is_earlier(element);
  });
  return static_cast<uint32_t>(found - indices.begin());
}

/// How many vertices and faces the layers of bricks below this slice own. A face's lowest vertex is on its
/// cell's layer.
kernels::MeshSize size_below(kernels::Memory& memory, const kernels::DeviceMesh& mesh, int slice) {
  const uint32_t vertices =
      partition_point(memory, mesh.edge_ids.data(), mesh.size.vertices,
                      [&](const kernels::EdgeId& edge) { return edge.voxel.z < slice; });
  return {vertices, partition_point(memory, mesh.faces.data(), mesh.size.faces,
                                    [&](const kernels::Face& face) { return smallest(face) < vertices; })};
}

template <class T>
std::span<T> append(kernels::Memory& memory, const kernels::Buffer<T>& from, kernels::IndexRange range,
                    std::vector<T>& to) {
  // Left to itself, a vector would grow into small pages, whose faults cost more than the copy does.
  if (to.size() + range.count > to.capacity()) {
    std::vector<T> larger;
    larger.reserve(to.size() + std::max<size_t>(to.size(), range.count));
    os::prefer_large_pages(std::as_writable_bytes(std::span(larger.data(), larger.capacity())));
    larger.assign(to.begin(), to.end());
    to = std::move(larger);
  }
  to.resize(to.size() + range.count);
  const std::span<T> added = std::span(to).last(range.count);
  memory.copy(added.data(), from.data() + range.first, added.size_bytes());
  return added;
}

/// Joins each slab's faces to the vertices of the next.
class SlabWelder {
 public:
  void add(kernels::Memory& memory, const DeviceMeshPart& part, Mesh& mesh, bool with_edges) {
    const kernels::DeviceMesh& slab = part.mesh;
    if (part.before.vertices + part.vertices.count > kernels::DeviceMesh::max_count ||
        part.before.faces + part.faces.count > kernels::DeviceMesh::max_count) {
      throw kernels::BackendError(fmt::format("a whole mesh holds at most {} vertices, and as many triangles",
                                              kernels::DeviceMesh::max_count));
    }
    // An array that grows is copied, and none is much larger than that of the faces.
    require_host_memory((mesh.faces.size() + 4 * size_t{slab.size.faces}) * sizeof(kernels::Face),
                        "the whole mesh");
    std::vector<kernels::EdgeId> edges = slab.edge_ids.download(slab.size.vertices);
    for (kernels::EdgeId& edge : edges) edge.voxel.z += part.first_slice;
    const uint32_t end = part.vertices.first + part.vertices.count;
    const auto shift = static_cast<uint32_t>(part.before.vertices) - part.vertices.first;

    // The loose corners' edges come in the same order here.
    std::ranges::sort(loose_, {}, &LooseCorner::rank);
    uint32_t vertex = part.vertices.first;
    for (const LooseCorner& corner : loose_) {
      while (edges.at(vertex) != corner.edge) ++vertex;
      mesh.faces[corner.face].*corner.member = vertex + shift;
    }
    loose_.clear();

    append(memory, slab.positions, part.vertices, mesh.positions);
    append(memory, slab.normals, part.vertices, mesh.normals);
    if (with_edges)
      mesh.edges.insert(mesh.edges.end(), edges.begin() + part.vertices.first, edges.begin() + end);
    size_t face_index = mesh.faces.size();
    for (kernels::Face& face : append(memory, slab.faces, part.faces, mesh.faces)) {
      for (const auto member : {&kernels::Face::x, &kernels::Face::y, &kernels::Face::z}) {
        if (face.*member >= end) loose_.push_back({face_index, member, face.*member, edges[face.*member]});
        face.*member += shift;
      }
      ++face_index;
    }
  }

 private:
  struct LooseCorner {
    size_t face;
    uint32_t kernels::Face::* member;
    uint32_t rank;
    kernels::EdgeId edge;
  };

  std::vector<LooseCorner> loose_;
};

}  // namespace

kernels::Batch DeviceMeshPart::in(kernels::Batch batch) const {
  const bool has_faces = batch.primitive == kernels::Primitive::triangles;
  batch.mesh = mesh.view();
  batch.range = has_faces ? faces : vertices;
  batch.id_offset = static_cast<uint32_t>(has_faces ? before.faces : before.vertices) - batch.range.first;
  return batch;
}

int brick_layers(int slices) { return slices / brick_side + 1; }

MeshCounts for_each_slab(kernels::Backend& backend, const Scene& scene, size_t surface, int layers_per_slab,
                         const std::function<void(const DeviceMeshPart&)>& visit) {
  const Surface& shown = scene.surfaces().at(surface);
  const VoxelRecipe recipe = voxel_recipe(scene, shown);
  const kernels::VoxelBox columns = columns_of(recipe);
  const int layers = brick_layers(columns.dims.z);
  std::optional<SliceStream> stream;
  int first_thickness = layers_per_slab;
  if (recipe.volume->is_large() && !recipe.wraps) {
    // Thicker slabs are no faster, and one that finds no room for its mesh has the volume read again.
    constexpr int most_streamed_layers = 4;
    layers_per_slab = std::min(layers_per_slab, most_streamed_layers);
    // A slab loads one slice beyond its layers. So where it ends just below a chunk's end, the fewest slices
    // have to be kept for the next.
    first_thickness = std::max(layers_per_slab - 1, 1);
    const int reach = input_box(recipe, {{0, 0, columns.dims.z / 2}, {1, 1, 1}}).dims.z;
    stream.emplace(
        *recipe.volume, recipe.frame, (layers_per_slab + 1) * brick_side + reach, backend,
        recipe.is_plain() ? InsideVoxels::of(*recipe.volume, surface_options(scene, shown)) : std::nullopt);
  }
  kernels::DeviceMesh mesh(backend.memory());
  MeshCounts counts;
  for (int first = 0, past = 0; first < layers; first = past) {
    past = first + std::min(first == 0 ? first_thickness : layers_per_slab, layers - first);
    const Slab slab(columns.dims.z, first, past);
    const kernels::SurfaceOptions options = slab.narrow(surface_options(scene, shown));
    if (options.crop.last.z < options.crop.first.z) continue;
    {
      const kernels::VoxelBox read = input_box(recipe, slab.cut_from(columns));
      const std::optional<HeldSlices> held =
          stream ? stream->slices(read.first.z, read.first.z + read.dims.z) : std::nullopt;
      if (stream && !held) continue;
      const PreparedVoxels voxels(backend, recipe, slab.cut_from(columns), nullptr, held);
      backend.run([&] { voxels.queue_extraction(backend, options, mesh); });
    }
    const kernels::MeshSize start = size_below(*backend.memory(), mesh, slab.first_own - slab.first_loaded);
    const kernels::MeshSize end = size_below(*backend.memory(), mesh, slab.end_own - slab.first_loaded);
    if (start == end) continue;
    const DeviceMeshPart part{mesh,
                              {start.vertices, end.vertices - start.vertices},
                              {start.faces, end.faces - start.faces},
                              counts,
                              slab.first_loaded};
    backend.run([&] { visit(part); });
    counts.vertices += part.vertices.count;
    counts.faces += part.faces.count;
  }
  return counts;
}

Mesh gather_slabs(kernels::Backend& backend, const Scene& scene, size_t surface, int layers_per_slab,
                  bool with_edges) {
  const Volume& volume = *scene.volume(scene.surfaces().at(surface).source);
  Mesh mesh{.index_to_world = volume.index_to_world, .stretch = volume.stretch};
  SlabWelder welder;
  for_each_slab(backend, scene, surface, layers_per_slab,
                [&](const DeviceMeshPart& part) { welder.add(*backend.memory(), part, mesh, with_edges); });
  return mesh;
}

void upload_mesh(std::span<const kernels::Float3> positions, std::span<const kernels::Float3> normals,
                 std::span<const kernels::Face> faces, kernels::DeviceMesh& mesh) {
  mesh.positions.upload(positions);
  mesh.normals.upload(normals);
  mesh.faces.upload(faces);
  mesh.size = {static_cast<uint32_t>(positions.size()), static_cast<uint32_t>(faces.size())};
  mesh.device_size.upload({&mesh.size, 1});
}

MeshCounts for_each_run(kernels::Backend& backend, const Mesh& mesh, size_t runs,
                        const std::function<void(const DeviceMeshPart&)>& visit) {
  kernels::DeviceMesh loaded(backend.memory());
  MeshCounts counts;
  while (counts.faces < mesh.faces.size()) {
    const auto rest = std::span(mesh.faces).subspan(counts.faces);
    const auto run = rest.first(std::min(rest.size(), mesh.faces.size() / runs + 1));
    // It owns the vertices from the end of the previous run's up to the last that it uses.
    const auto first_own = static_cast<uint32_t>(counts.vertices);
    uint32_t first = first_own;
    uint32_t end = first_own;
    for (const kernels::Face& face : run) {
      first = std::min(first, smallest(face));
      end = std::max(end, largest(face) + 1);
    }
    std::vector<kernels::Face> faces(run.begin(), run.end());
    for (kernels::Face& face : faces) face = face - kernels::Face{first, first, first};
    upload_mesh(std::span(mesh.positions).subspan(first, end - first),
                std::span(mesh.normals).subspan(first, end - first), faces, loaded);
    backend.run(
        [&] { visit({loaded, {first_own - first, end - first_own}, {0, loaded.size.faces}, counts}); });
    counts = {end, counts.faces + run.size()};
  }
  return counts;
}

size_t least_slab_memory(const Scene& scene) {
  const auto host = kernels::make_cpu_backend();
  size_t most_voxel_bytes = 0;
  for (size_t surface = 0; surface < scene.surfaces().size(); ++surface) {
    if (!scene.surfaces()[surface].visible) continue;
    const VoxelRecipe recipe = voxel_recipe(scene, scene.surfaces()[surface]);
    kernels::VoxelBox slab = recipe.whole_box();
    slab.first.z = slab.dims.z / 2 - brick_side;
    slab.dims.z = 2 * brick_side + 1;
    most_voxel_bytes = std::max(most_voxel_bytes, bytes_to_prepare(recipe, slab));
    for_each_slab(*host, scene, surface, 1, [](const DeviceMeshPart&) {});
  }
  // A rasterizer's own arrays are smaller than the mesh.
  return most_voxel_bytes + 2 * host->memory()->take_peak();
}

}  // namespace isolens
