#include "render/labels/label_cache.h"

#include <algorithm>
#include <stdexcept>

#include "kernels/shared/filters/move_vertices.h"
#include "render/detail/tiled_mesh.h"
#include "render/labels/label_extractor.h"
#include "scene/shown_voxels.h"

namespace isolens {

struct LabelCache::Layer {
  struct Frame {
    std::shared_ptr<const Volume> volume;
    uint64_t revision = 0;
    int number = 0;

    bool operator==(const Frame&) const = default;
  };

  struct Looks {
    SharedValue<LabelLooks> looks;
    SharedValue<ShownLabels> shown;
    LabelOverlay on_slices = LabelOverlay::fill;
    bool covers_slices = false;

    bool operator==(const Looks&) const = default;
  };

  Layer(kernels::Backend& owner, Frame shown) : backend(owner), frame(std::move(shown)) {}

  LabelExtractor& extractor() {
    if (!loaded) loaded = std::make_unique<LabelExtractor>(backend, frame.volume, frame.number);
    return *loaded;
  }

  /// Returns whether they are others than before.
  bool choose_tiles(Detail& detail, Subject subject) {
    const std::shared_ptr<const BlockTree> chosen = is_drawn ? detail.tree(subject.recipe) : nullptr;
    if (std::exchange(tree, chosen) == chosen && is_fresh) return false;
    tiled = tree ? std::make_unique<TiledMesh>(
                       detail, TiledMesh::Inputs{tree, std::move(subject), request, cap_lift, palette})
                 : nullptr;
    is_fresh = true;
    return true;
  }

  void upload_palette() {
    if (uploaded == palette) return;
    swatch_of_code.upload(palette->swatch_of_code);
    on_slices.upload(palette->on_slices);
    uploaded = palette;
  }

  bool is_stale() const { return is_drawn && (tiled ? tiled->is_stale() : !is_fresh); }

  kernels::Backend& backend;
  Frame frame;
  LabelMesh place;
  LabelRequest request;
  float cap_lift = 0;
  bool is_drawn = false;
  bool is_fresh = false;
  std::unique_ptr<LabelExtractor> loaded;
  std::unique_ptr<kernels::DeviceMesh> mesh;
  /// For a volume that follows the view, these take the place of the two above.
  std::shared_ptr<const BlockTree> tree;
  std::unique_ptr<TiledMesh> tiled;
  Looks looks;
  std::shared_ptr<const LabelPalette> palette, uploaded;
  kernels::Buffer<uint16_t> swatch_of_code{backend.memory()};
  kernels::Buffer<Colour> on_slices{backend.memory()};
};

LabelCache::LabelCache(kernels::Backend& backend, Detail& detail) : backend_(backend), detail_(detail) {}

LabelCache::~LabelCache() = default;

void LabelCache::choose(const Scene& scene) {
  std::vector<std::unique_ptr<Layer>> earlier = std::exchange(layers_, {});
  const auto take_over = [&](const Layer::Frame& frame) {
    const auto same =
        std::ranges::find_if(earlier, [&](const auto& layer) { return layer && layer->frame == frame; });
    return same != earlier.end() ? std::move(*same) : std::make_unique<Layer>(backend_, frame);
  };
  const bool has_camera = std::ranges::any_of(scene.views, has_camera_view);
  for (size_t index = 0; index < scene.label_maps().size(); ++index) {
    const LabelMap& map = scene.label_maps()[index];
    const std::shared_ptr<const Volume> volume = shown_volume(scene, map);
    for (int number = 0; number < label_layers(*volume); ++number) {
      const float cap_lift = label_cap_lift(scene, map, layers_.size());
      Layer& layer = *layers_.emplace_back(
          take_over({volume, volume->revision(), frame_of_layer(*volume, map, number)}));
      const LabelRequest request = label_request(scene, map, number);
      layer.is_fresh &= request == layer.request && cap_lift == layer.cap_lift;
      layer.request = request;
      layer.cap_lift = cap_lift;
      const bool was_drawn = std::exchange(layer.is_drawn, map.visible && has_camera);
      const bool has_moved = std::exchange(layer.place, {index, number}) != LabelMesh{index, number};

      const Layer::Looks looks{map.looks, map.shown, map.on_slices, covers_slices(scene, map)};
      if (std::exchange(layer.looks, looks) != looks) {
        layer.palette.reset();
        layer.tree.reset();
      }
      if (!layer.palette && map.visible)
        layer.palette = std::make_shared<LabelPalette>(label_palette(scene, map, number));
      const bool has_new_tiles =
          volume->follows_view && layer.choose_tiles(detail_, Subject::of(scene, map, number));
      if (layer.is_stale() || has_moved || has_new_tiles || was_drawn != layer.is_drawn) ++generation_;
    }
  }
  // A layer that every view hides is still counted, so no view's draws would tell that it has gone.
  if (layers_.size() != earlier.size()) ++generation_;
}

LabelCache::Layer& LabelCache::layer_of(const LabelMesh& mesh) const {
  const auto found = std::ranges::find(layers_, mesh, &Layer::place);
  if (found == layers_.end()) throw std::out_of_range("the scene has no such label map");
  return **found;
}

bool LabelCache::has_stale_mesh() const { return std::ranges::any_of(layers_, &Layer::is_stale); }

void LabelCache::extract() {
  for (const auto& layer : layers_) {
    if (!layer->is_stale()) continue;
    if (layer->tiled) {
      layer->tiled->build();
      continue;
    }
    if (!layer->mesh) layer->mesh = std::make_unique<kernels::DeviceMesh>(backend_.memory());
    kernels::DeviceMesh& mesh = *layer->mesh;
    layer->extractor().extract(layer->request, mesh);
    if (layer->cap_lift != 0) {
      backend_.for_each(mesh.size.vertices, {kernels::LiftCaps{mesh.positions.data(), mesh.device_size.data(),
                                                               layer->request.edits.cuts, layer->cap_lift}});
    }
    layer->is_fresh = true;
  }
}

void LabelCache::trim() {
  for (const auto& layer : layers_) {
    if (layer->is_drawn) continue;
    layer->mesh.reset();
    layer->is_fresh = false;
  }
}

std::shared_ptr<const LabelPalette> LabelCache::palette(const LabelMesh& mesh) const {
  return layer_of(mesh).palette;
}

void LabelCache::for_each_batch(const LabelMesh& mesh, kernels::Batch batch, bool is_coloured,
                                const std::function<void(const kernels::Batch&)>& draw) {
  Layer& layer = layer_of(mesh);
  if (is_coloured) {
    layer.upload_palette();
    batch.code_materials = layer.swatch_of_code.data();
  }
  const auto draw_part = [&](const DeviceMeshPart& part) {
    if (is_coloured) batch.vertex_codes = part.mesh.codes.data();
    draw(part.in(batch));
  };
  if (layer.tiled) return layer.tiled->for_each_part(draw_part);
  draw_part({*layer.mesh});
}

bool LabelCache::has_parts() const {
  return std::ranges::any_of(layers_, [](const auto& layer) { return layer->tiled != nullptr; });
}

void LabelCache::drop_tiled_meshes() {
  for (const auto& layer : layers_) {
    if (layer->tiled) layer->tiled->drop();
  }
}

const DeviceVoxels& LabelCache::codes(const LabelMesh& mesh) { return layer_of(mesh).extractor().codes(); }

const Colour* LabelCache::slice_colours(const LabelMesh& mesh) {
  Layer& layer = layer_of(mesh);
  layer.upload_palette();
  return layer.on_slices.data();
}

MeshCounts LabelCache::counts(const std::optional<LabelMesh>& only) const {
  MeshCounts counts;
  for (const auto& layer : layers_) {
    if (!layer->is_drawn || !layer->is_fresh || only.value_or(layer->place) != layer->place) continue;
    const MeshCounts own = layer->tiled ? layer->tiled->counts().value_or(MeshCounts{})
                                        : MeshCounts{layer->mesh->size.vertices, layer->mesh->size.faces};
    counts.vertices += own.vertices;
    counts.faces += own.faces;
  }
  return counts;
}

std::vector<Mesh> LabelCache::download(const LabelMesh& mesh, bool with_edges) {
  Layer& layer = layer_of(mesh);
  LabelRequest request = layer.request;
  request.options.edge_ids = with_edges;
  kernels::DeviceMesh scratch(backend_.memory());
  layer.extractor().extract(request, scratch);
  return layer.extractor().download(request, scratch);
}

std::vector<SurfaceSummary> LabelCache::measure(const LabelMesh& mesh) {
  Layer& layer = layer_of(mesh);
  return layer.extractor().measure(layer.request);
}

}  // namespace isolens
