#include "pipeline/pipeline.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/shared/element_job.h"
#include "pipeline/image_pool.h"
#include "pipeline/kernel_inputs.h"
#include "pipeline/read_layers.h"
#include "pipeline/stage_inputs.h"
#include "pipeline/surface_cache.h"

namespace isolens {
using kernels::Batch;
using kernels::Fragment;
using kernels::Viewport;

class Pipeline::Stages {
 public:
  Stages(std::shared_ptr<kernels::Backend> backend, size_t band_fragments)
      : backend_(std::move(backend)), band_fragments_(band_fragments) {}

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

  FragmentLayers layers(const Scene& scene, const kernels::PixelRect& rect) {
    // These arrays are twice the size of a picture's fragments, and are held on the host as well.
    constexpr size_t relative_size = 8;
    extract_surfaces(scene);
    return read_layers(*backend_, surfaces_, scene, rect, band_fragments_ / relative_size);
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
    const std::vector<ScenePart> parts = scene_parts(scene);
    for (uint32_t index = 0; index < batches.size(); ++index) {
      Batch batch = batches[index];
      batch.mesh = surfaces_.mesh(parts[index].surface).view();
      backend_->draw(batch, index, viewport, fragments);
    }
  }

  void queue_fragments(const Scene& scene, const RasterInputs& raster, const Viewport& band) {
    queue_batches(scene, raster.batches, band, fragments_.data());
    if (raster.softness == 0) return;
    const kernels::Feathering feathering{fragments_.data(), band, raster.softness,
                                         feather_steps_.reserve(band.sample_count())};
    backend_->for_each(band.sample_count(), {kernels::FindCoveredInRow{feathering}});
    backend_->for_each(band.sample_count(), {kernels::CopyNearestCovered{feathering}});
  }

  /// Rows [top, bottom) of the band become pixels of `image`.
  void queue_pixels(const ShadeInputs& shade, const Viewport& band, int top, int bottom, Colour* image) {
    kernels::Shading shading{.fragments = fragments_.data(),
                             .viewport = band,
                             .materials = materials_.data(),
                             .backdrop = shade.backdrop,
                             .margin_above = top - band.rect.top,
                             .margin_below = band.rect.bottom - bottom,
                             .pixels = image + static_cast<size_t>(top) * band.width,
                             .compositor = shade.compositor,
                             .shown_layers = shade.shown_layers};
    if (shade.inspection != Inspection::none) {
      backend_->for_each(shading.pixel_count(),
                         {kernels::InspectPixel{shading, shade.inspection, shade.inspected_layer,
                                                shade.depth_range.x, shade.depth_range.y}});
      return;
    }
    if (shade.counts_starved) {
      shading.starved_pixels = starved_pixels_.data();
      backend_->memory()->clear(shading.starved_pixels, sizeof(uint32_t));
    }
    backend_->shade(shading);
  }

  /// Extraction, rasterizing and shading are queued together, with one wait at the end of each band.
  void draw_frame(const Scene& scene, const RasterInputs& raster, const ShadeInputs& shade, bool extracts) {
    const size_t row_fragments = raster.viewport.fragment_count() / scene.height;
    const auto band_rows =
        static_cast<int>(std::clamp<size_t>(band_fragments_ / row_fragments, 1, scene.height));
    const auto margin = static_cast<int>(std::ceil(raster.softness));
    const bool rasterizes = raster != drawn_ || band_rows < scene.height;
    const bool has_new_materials = !shaded_ || shaded_->materials != shade.materials;
    drawn_.reset();
    shaded_.reset();
    frame_.pixels.reset();

    const auto pixels = images_.take(raster.viewport.rect.area());
    const size_t fragment_count = row_fragments * std::min(band_rows + 2 * margin, scene.height);
    fragments_.reserve(fragment_count, fragment_count / 8);
    if (has_new_materials) materials_.upload(shade.materials);
    PerStage<double>& milliseconds = frame_.milliseconds;
    if (rasterizes) milliseconds.raster = 0;
    milliseconds.shade = 0;
    uint64_t starved_pixels = 0;

    for (int top = 0; top < scene.height; top += band_rows) {
      const int bottom = std::min(top + band_rows, scene.height);
      Viewport band = raster.viewport;
      band.rect = band.rect.overlap({0, top - margin, scene.width, bottom + margin});
      backend_->run([&] {
        queue_extractions();
        if (rasterizes) queue_fragments(scene, raster, band);
        backend_->mark_time(before_shade);
        queue_pixels(shade, band, top, bottom, pixels->data());
        backend_->mark_time(after_shade);
      });
      if (shade.counts_starved) starved_pixels += starved_pixels_.download(1).front();
      if (std::exchange(extracts, false)) note_extracted();
      if (rasterizes) milliseconds.raster += backend_->milliseconds_between(before_raster, before_shade);
      milliseconds.shade += backend_->milliseconds_between(before_shade, after_shade);
    }

    frame_ = {.width = scene.width,
              .height = scene.height,
              .pixels = pixels,
              .starved_pixels = starved_pixels,
              .milliseconds = milliseconds};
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
  size_t band_fragments_;
  SurfaceCache surfaces_{*backend_};
  kernels::DeviceMesh no_mesh_{backend_->memory()};
  kernels::Buffer<Fragment> fragments_{backend_->memory()};
  kernels::Buffer<kernels::Material> materials_{backend_->memory()};
  kernels::Buffer<int8_t> feather_steps_{backend_->memory()};
  kernels::Buffer<uint32_t> starved_pixels_{backend_->memory(), 1};
  ImagePool images_{backend_->memory()};

  /// What `frame_` was made from.
  std::optional<RasterInputs> drawn_;
  std::optional<ShadeInputs> shaded_;
  Frame frame_;
  PerStage<uint64_t> runs_;
};

Pipeline::Pipeline(std::shared_ptr<kernels::Backend> backend, size_t band_fragments)
    : stages_(std::make_unique<Stages>(std::move(backend), band_fragments)) {}

Pipeline::~Pipeline() = default;

Frame Pipeline::render(const Scene& scene) { return stages_->render(scene); }

Mesh Pipeline::mesh(const Scene& scene, size_t surface) { return stages_->mesh(scene, surface); }

std::optional<glm::dvec3> Pipeline::pick(const Scene& scene, glm::ivec2 pixel) {
  return stages_->pick(scene, pixel);
}

FragmentLayers Pipeline::layers(const Scene& scene, const kernels::PixelRect& rect) {
  return stages_->layers(scene, rect);
}

PerStage<uint64_t> Pipeline::runs() const { return stages_->runs(); }

}  // namespace isolens
