#include "pipeline/pipeline.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/shared/screen.h"
#include "pipeline/image_pool.h"
#include "pipeline/kernel_inputs.h"
#include "pipeline/surface_cache.h"

namespace isolens {
namespace {

using kernels::Batch;
using kernels::Fragment;
using kernels::Viewport;

/// Beside the meshes, all that the fragments depend on. The batches hold no mesh.
struct RasterInputs {
  std::vector<Batch> batches;
  Viewport viewport;

  bool operator==(const RasterInputs&) const = default;
};

/// Beside the fragments, all that the pixels depend on.
struct ShadeInputs {
  std::vector<kernels::Material> materials;
  kernels::Backdrop backdrop;

  bool operator==(const ShadeInputs&) const = default;
};

RasterInputs raster_inputs(const Scene& scene) {
  RasterInputs inputs{.viewport = Viewport::whole(scene.width, scene.height, scene.samples)};
  kernels::check_viewport(inputs.viewport);
  const Lens lens(scene);
  for (const Layer& layer : scene_layers(scene)) {
    inputs.batches.push_back(
        lens.batch(*scene.volumes.at(scene.surfaces[layer.surface].volume), layer.primitive));
  }
  return inputs;
}

ShadeInputs shade_inputs(const Scene& scene) {
  ShadeInputs inputs{.backdrop = scene_backdrop(scene)};
  for (const Layer& layer : scene_layers(scene)) inputs.materials.push_back(layer_material(scene, layer));
  if (inputs.materials.empty()) inputs.materials.emplace_back();
  return inputs;
}

}  // namespace

class Pipeline::Stages {
 public:
  Stages(std::shared_ptr<kernels::Backend> backend, size_t band_samples)
      : backend_(std::move(backend)), band_samples_(band_samples) {}

  Frame render(const Scene& scene) {
    const RasterInputs raster = raster_inputs(scene);
    const ShadeInputs shade = shade_inputs(scene);
    const bool extracts = prepare_surfaces(scene);
    if (raster != drawn_ || shade != shaded_) draw_frame(scene, raster, shade, extracts);
    return frame_;
  }

  Mesh mesh(const Scene& scene, size_t surface) {
    extract_surfaces(scene);
    const kernels::DeviceMesh& mesh = surfaces_.mesh(surface);
    return {mesh.positions.download(mesh.size.vertices), mesh.normals.download(mesh.size.vertices),
            mesh.faces.download(mesh.size.faces),
            scene.volumes[scene.surfaces[surface].volume]->index_to_world};
  }

  std::optional<glm::dvec3> pick(const Scene& scene, glm::ivec2 pixel) {
    if (pixel.x < 0 || pixel.y < 0 || pixel.x >= scene.width || pixel.y >= scene.height) return std::nullopt;
    extract_surfaces(scene);
    const kernels::Buffer<Fragment> nearest(backend_->memory(), 1);
    const Viewport viewport{scene.width, scene.height, {pixel.x, pixel.y, pixel.x + 1, pixel.y + 1}};
    backend_->run([&] { queue_batches(scene, raster_inputs(scene).batches, viewport, nearest.data()); });
    const float depth = nearest.download(1).front().depth;
    if (!std::isfinite(depth)) return std::nullopt;
    return Lens(scene).world_position(pixel, depth);
  }

  PerStage<uint64_t> runs() const { return runs_; }

 private:
  enum Timer : uint8_t { before_extract, before_raster, before_shade, after_shade };

  /// True when a mesh must be extracted.
  bool prepare_surfaces(const Scene& scene) {
    // Forgotten first, in case preparing throws halfway.
    std::optional<RasterInputs> drawn = std::exchange(drawn_, std::nullopt);
    if (surfaces_.prepare(scene)) return true;
    drawn_ = std::move(drawn);
    return false;
  }

  void extract_surfaces(const Scene& scene) {
    if (!prepare_surfaces(scene)) return;
    backend_->run([&] { queue_extractions(); });
    note_extracted();
  }

  void queue_extractions() {
    backend_->mark_time(before_extract);
    surfaces_.queue_extractions();
    backend_->mark_time(before_raster);
  }

  void note_extracted() {
    surfaces_.mark_fresh();
    frame_.milliseconds.extract = backend_->milliseconds_between(before_extract, before_raster);
    ++runs_.extract;
  }

  void queue_batches(const Scene& scene, const std::vector<Batch>& batches, const Viewport& viewport,
                     Fragment* fragments) {
    if (batches.empty()) backend_->draw({.mesh = no_mesh_.view()}, 0, viewport, fragments);
    const std::vector<Layer> layers = scene_layers(scene);
    for (uint32_t index = 0; index < batches.size(); ++index) {
      Batch batch = batches[index];
      batch.mesh = surfaces_.mesh(layers[index].surface).view();
      backend_->draw(batch, index, viewport, fragments);
    }
  }

  /// Extraction, rasterizing and shading are queued together, with one wait at the end of each band.
  void draw_frame(const Scene& scene, const RasterInputs& raster, const ShadeInputs& shade, bool extracts) {
    const size_t row_samples = static_cast<size_t>(scene.width) * scene.samples;
    const auto band_rows = static_cast<int>(std::clamp<size_t>(band_samples_ / row_samples, 1, scene.height));
    const bool rasterizes = raster != drawn_ || band_rows < scene.height;
    const bool has_new_materials = !shaded_ || shaded_->materials != shade.materials;
    drawn_.reset();
    shaded_.reset();
    frame_.pixels.reset();

    const auto pixels = images_.take(raster.viewport.rect.area());
    fragments_.reserve(row_samples * band_rows, row_samples * band_rows / 8);
    if (has_new_materials) materials_.upload(shade.materials);
    PerStage<double>& milliseconds = frame_.milliseconds;
    if (rasterizes) milliseconds.raster = 0;
    milliseconds.shade = 0;

    for (int top = 0; top < scene.height; top += band_rows) {
      Viewport band = raster.viewport;
      band.rect = band.rect.overlap({0, top, scene.width, top + band_rows});
      backend_->run([&] {
        queue_extractions();
        if (rasterizes) queue_batches(scene, raster.batches, band, fragments_.data());
        backend_->mark_time(before_shade);
        backend_->shade(fragments_.data(), band, materials_.data(), shade.backdrop,
                        pixels->data() + static_cast<size_t>(top) * scene.width);
        backend_->mark_time(after_shade);
      });
      if (std::exchange(extracts, false)) note_extracted();
      if (rasterizes) milliseconds.raster += backend_->milliseconds_between(before_raster, before_shade);
      milliseconds.shade += backend_->milliseconds_between(before_shade, after_shade);
    }

    frame_ = {.width = scene.width, .height = scene.height, .pixels = pixels, .milliseconds = milliseconds};
    for (size_t surface = 0; surface < scene.surfaces.size(); ++surface) {
      frame_.vertices += surfaces_.mesh(surface).size.vertices;
      frame_.triangles += surfaces_.mesh(surface).size.faces;
    }
    drawn_ = raster;
    shaded_ = shade;
    runs_.raster += rasterizes ? 1 : 0;
    ++runs_.shade;
  }

  std::shared_ptr<kernels::Backend> backend_;
  size_t band_samples_;
  SurfaceCache surfaces_{*backend_};
  kernels::DeviceMesh no_mesh_{backend_->memory()};
  kernels::Buffer<Fragment> fragments_{backend_->memory()};
  kernels::Buffer<kernels::Material> materials_{backend_->memory()};
  ImagePool images_{backend_->memory()};

  /// What `frame_` was made from.
  std::optional<RasterInputs> drawn_;
  std::optional<ShadeInputs> shaded_;
  Frame frame_;
  PerStage<uint64_t> runs_;
};

Pipeline::Pipeline(std::shared_ptr<kernels::Backend> backend, size_t band_samples)
    : stages_(std::make_unique<Stages>(std::move(backend), band_samples)) {}

Pipeline::~Pipeline() = default;

Frame Pipeline::render(const Scene& scene) { return stages_->render(scene); }

Mesh Pipeline::mesh(const Scene& scene, size_t surface) { return stages_->mesh(scene, surface); }

std::optional<glm::dvec3> Pipeline::pick(const Scene& scene, glm::ivec2 pixel) {
  return stages_->pick(scene, pixel);
}

PerStage<uint64_t> Pipeline::runs() const { return stages_->runs(); }

}  // namespace isolens
