#include "render/detail/tiled_mesh.h"

#include <algorithm>
#include <glm/matrix.hpp>
#include <utility>

#include "render/surfaces/compactor.h"
#include "render/to_kernel.h"
#include "volume/labels/label_index.h"

namespace isolens {
namespace {

using kernels::DeviceMesh;

/// A part has room for this many vertices and twice as many faces, unless memory is short.
constexpr size_t usual_part_vertices = size_t{1} << 20;
constexpr size_t free_bytes_per_part_vertex = 1024;

/// Makes the mesh of one tile after another. It keeps its scratch memory between them.
class TileMesher {
 public:
  TileMesher(Detail& detail, const TiledMesh::Inputs& inputs)
      : detail_(detail), backend_(detail.backend()), inputs_(inputs) {}

  /// Returns false if the tile has no faces.
  bool extract(const Tile& tile) {
    const kernels::TileFrame frame = tile.frame(inputs_.subject.kept);
    const kernels::SurfaceOptions options = options_in(tile, frame);
    if (!may_have_faces(tile, frame, options)) return false;
    if (inputs_.palette) {
      extract_labels(tile, options);
    } else {
      const std::shared_ptr<const PreparedVoxels> voxels = detail_.voxels_of(tile);
      backend_.run([&] { voxels->queue_extraction(backend_, options, mesh_); });
    }
    if (mesh_.size.faces == 0) return false;
    backend_.run([&] { queue_placing(frame, options); });
    read_size(mesh_);
    return mesh_.size.faces > 0;
  }

  const kernels::MeshSize& size() const { return mesh_.size; }

  void append_to(DeviceMesh& part) const {
    backend_.run([&] {
      backend_.for_each(std::max(size().vertices, size().faces),
                        {kernels::AppendMesh{mesh_.output(false), part.output(false), size(), part.size,
                                             new_codes_.data()}});
    });
    part.size = {part.size.vertices + size().vertices, part.size.faces + size().faces};
  }

 private:
  kernels::SurfaceOptions options_in(const Tile& tile, const kernels::TileFrame& frame) const {
    const LabelRequest& request = inputs_.request;
    kernels::SurfaceOptions options = request.options;
    options.level = inputs_.subject.level.value_or(options.level);
    options.inside = inputs_.subject.inside;
    options.crop = {frame.first_kept, frame.last_kept};
    options.axes = to_kernel_matrix<double>(
        glm::dmat3(inputs_.subject.recipe.volume->index_to_world * tile.to_finest()));
    if (options.clip) {
      glm::dvec4 plane = to_plane(request.edits.cuts.clip) * tile.to_finest();
      plane /= std::max({std::abs(plane.x), std::abs(plane.y), std::abs(plane.z)});
      // The rim is cut from a mesh that reaches past it, and a seam may move a vertex by a cell.
      if (request.edits.has_rim) plane.w += 2 * (std::abs(plane.x) + std::abs(plane.y) + std::abs(plane.z));
      options.clip = to_form(plane);
    }
    return options;
  }

  bool may_have_faces(const Tile& tile, const kernels::TileFrame& frame,
                      const kernels::SurfaceOptions& options) const {
    if (smallest(frame.last_kept - frame.first_kept) <= 0) return false;
    const kernels::Int3 last = to_kernel<int>(tile.box().dims - 1);
    int kept_corners = 0;
    for (int corner = 0; corner < 8; ++corner) {
      const kernels::Int3 voxel{(corner & 1) * last.x, (corner >> 1 & 1) * last.y, (corner >> 2) * last.z};
      kept_corners += !options.clip || (*options.clip)(kernels::convert<float>(voxel)) >= 0 ? 1 : 0;
    }
    const ValueSpan values = tile.span();
    const bool is_cut = kept_corners < 8 || options.crop != kernels::CropBox{{}, last};
    return kept_corners > 0 &&
           (inputs_.subject.may_show(values) || (options.cap && is_cut && inputs_.subject.encloses(values)));
  }

  void extract_labels(const Tile& tile, const kernels::SurfaceOptions& options) {
    const std::shared_ptr<const Volume> voxels = detail_.assemble(tile);
    LabelExtractor(backend_, voxels, 0)
        .extract({.options = options, .shown = inputs_.request.shown, .layer = inputs_.request.layer}, mesh_);
    const std::shared_ptr<const LabelIndex> index = voxels->label_index(0);
    std::vector<uint32_t> codes(index->code_count());
    for (const LabelRegion& region : index->regions())
      codes[region.code] = inputs_.palette->code_of(region.id);
    new_codes_.upload(codes);
  }

  void queue_placing(const kernels::TileFrame& frame, const kernels::SurfaceOptions& options) {
    const MeshEdits& edits = inputs_.request.edits;
    const bool has_cap = options.cap && options.clip;
    const kernels::LinearForm no_cap{{}, 1};
    const kernels::LinearForm cap_in_tile = has_cap ? *options.clip : no_cap;
    compactor_.queue({.mesh = mesh_.output(false), .size = mesh_.device_size.data()}, {}, mesh_.size,
                     [&](const kernels::Compaction& all, size_t words) {
                       backend_.for_each(words, {kernels::MarkOwned{all, frame, cap_in_tile}});
                     });
    backend_.for_each(mesh_.size.vertices,
                      {kernels::PlaceTileVertices{mesh_.positions.data(), mesh_.device_size.data(), frame,
                                                  cap_in_tile, has_cap ? edits.cuts.clip : no_cap}});
    if (edits.has_rim) editor_.queue(mesh_, false, edits, *inputs_.subject.recipe.volume, nullptr);
    if (inputs_.cap_lift != 0)
      backend_.for_each(mesh_.size.vertices,
                        {kernels::LiftCaps{mesh_.positions.data(), mesh_.device_size.data(), edits.cuts,
                                           inputs_.cap_lift}});
  }

  Detail& detail_;
  kernels::Backend& backend_;
  const TiledMesh::Inputs& inputs_;
  DeviceMesh mesh_{backend_.memory()};
  Compactor compactor_{backend_};
  MeshEditor editor_{backend_};
  kernels::Buffer<uint32_t> new_codes_{backend_.memory()};
};

}  // namespace

void TiledMesh::make_parts(const std::function<void(Part&, const MeshCounts&)>& take) {
  const std::shared_ptr<kernels::Memory> memory = detail_.backend().memory();
  TileMesher mesher(detail_, inputs_);
  MeshCounts counts;
  Part part;
  const auto hand_over = [&] {
    if (!part) return;
    part->device_size.upload({&part->size, 1});
    const MeshCounts before =
        std::exchange(counts, {counts.vertices + part->size.vertices, counts.faces + part->size.faces});
    take(part, before);
    part.reset();
  };
  for (const BlockTree::Node& node : inputs_.tree->nodes()) {
    if (!node.has_leaves() || inputs_.subject.kept.count() == 0 || !mesher.extract(Tile(*inputs_.tree, node)))
      continue;
    const kernels::MeshSize& size = mesher.size();
    if (part && (part->size.vertices + size.vertices > part->capacity(false).vertices ||
                 part->size.faces + size.faces > part->capacity(false).faces))
      hand_over();
    if (!part) {
      const size_t vertices = std::min(usual_part_vertices, memory->available() / free_bytes_per_part_vertex);
      part = std::make_unique<DeviceMesh>(memory);
      part->reserve(std::max<size_t>(vertices, size.vertices), std::max<size_t>(2 * vertices, size.faces),
                    false);
      if (inputs_.palette) part->codes.reserve(part->positions.capacity());
    }
    mesher.append_to(*part);
  }
  hand_over();
  counts_ = counts;
}

void TiledMesh::build() {
  if (!is_stale()) return;
  std::vector<std::pair<Part, MeshCounts>> parts;
  make_parts([&](Part& part, const MeshCounts& before) { parts.emplace_back(std::move(part), before); });
  parts_ = std::move(parts);
}

void TiledMesh::for_each_part(const std::function<void(const DeviceMeshPart&)>& visit) {
  const auto whole = [](const DeviceMesh& mesh, const MeshCounts& before) {
    return DeviceMeshPart{mesh, {0, mesh.size.vertices}, {0, mesh.size.faces}, before};
  };
  build();
  if (parts_) {
    for (const auto& [part, before] : *parts_) visit(whole(*part, before));
  } else {
    make_parts([&](Part& part, const MeshCounts& before) {
      detail_.backend().run([&] { visit(whole(*part, before)); });
    });
  }
}

}  // namespace isolens
