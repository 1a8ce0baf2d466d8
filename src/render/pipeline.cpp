#include "render/pipeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "render/draw/band_renderer.h"
#include "render/draw/kernel_inputs.h"
#include "render/draw/read_layers.h"
#include "render/draw/slice_renderer.h"
#include "render/image_pool.h"

namespace isolens {
namespace {

/// A fragment, and the rasterizer's key for it.
constexpr size_t bytes_per_fragment = 24;

}  // namespace

class Pipeline::Stages {
 public:
  Stages(std::shared_ptr<kernels::Backend> backend, size_t band_fragments)
      : backend_(std::move(backend)), usual_band_fragments_(band_fragments) {}

  Frame render(const Scene& scene) {
    const RasterInputs raster = raster_inputs(scene);
    const ShadeInputs shade = shade_inputs(scene);
    choose_surfaces(scene);
    const bool has_new_slices = slices_.choose(scene);
    if (raster == drawn_ && shade == shaded_) {
      if (has_new_slices) repaint_slices(scene);
      return frame_;
    }
    shaded_.reset();
    frame_.pixels.reset();

    const Demand demand{scene, raster.viewport, raster.viewport.rect.area() * sizeof(Colour)};
    const auto pixels = with_room(demand, [&] { return images_.take(raster.viewport.rect.area()); });
    draw_bands(
        demand, raster, shade,
        [&](const Band& band) { return pixels->data() + static_cast<size_t>(band.top) * scene.width; },
        [](const Band&) {});
    frame_.pixels = pixels;
    shaded_ = shade;
    return frame_;
  }

  Frame render_rows(const Scene& scene, const TakeRows& take_rows) {
    const RasterInputs raster = raster_inputs(scene);
    const ShadeInputs shade = shade_inputs(scene);
    choose_surfaces(scene);
    slices_.choose(scene);
    shaded_.reset();
    frame_.pixels.reset();
    kernels::Buffer<Colour> pixels(backend_->memory());
    draw_bands(
        {scene, raster.viewport}, raster, shade,
        [&](const Band& band) { return pixels.reserve(band.pixel_count()); },
        [&](const Band& band) {
          take_rows({scene.width, band.bottom - band.top, pixels.download(band.pixel_count())});
        });
    return frame_;
  }

  Mesh mesh(const Scene& scene, size_t surface, bool with_edges) {
    choose_surfaces(scene);
    return with_room({scene}, [&] {
      if (!with_edges) extract_surfaces();
      return surfaces_.download(scene, surface, with_edges);
    });
  }

  uint64_t count_triangles(const Scene& scene, size_t surface) {
    choose_surfaces(scene);
    return with_room({scene}, [&] {
      extract_surfaces();
      surfaces_.for_each_piece(scene, surface, [](const MeshPiece&) {});
      return surfaces_.counts(surface).faces;
    });
  }

  std::optional<glm::dvec3> pick(const Scene& scene, glm::ivec2 pixel) {
    if (pixel.x < 0 || pixel.y < 0 || pixel.x >= scene.width || pixel.y >= scene.height) return std::nullopt;
    choose_surfaces(scene);
    const float depth = with_room({scene}, [&] {
      extract_surfaces();
      const kernels::Buffer<kernels::Fragment> nearest(backend_->memory(), 1);
      const kernels::Viewport viewport{
          scene.width, scene.height, {pixel.x, pixel.y, pixel.x + 1, pixel.y + 1}};
      const RasterInputs raster = raster_inputs(scene);
      const SceneDrawing drawing = prepare_drawing(scene, raster);
      backend_->run([&] { drawing.queue_all(viewport, nearest.data()); });
      return nearest.download(1).front().depth;
    });
    if (!std::isfinite(depth)) return std::nullopt;
    return Lens(scene).world_position(pixel, depth);
  }

  FragmentLayers layers(const Scene& scene, const kernels::PixelRect& rect) {
    // These arrays are twice the size of a picture's fragments, and are held on the host as well.
    constexpr size_t relative_size = 8;
    choose_surfaces(scene);
    return with_room({scene, {scene.width, scene.height, rect, relative_size, layer_count(scene)}}, [&] {
      extract_surfaces();
      return read_layers(*backend_, surfaces_, scene, rect, band_fragments_ / relative_size);
    });
  }

  PerStage<uint64_t> runs() const { return runs_; }

  SurfaceSummary summarise(const Scene& scene, size_t surface) {
    choose_surfaces(scene);
    return with_room({scene}, [&] {
      extract_surfaces();
      return surfaces_.summarise(scene, surface);
    });
  }

  void load_ahead(const Scene& next) { surfaces_.load_ahead(next); }

 private:
  enum Timer : uint8_t { before_extract, before_raster, before_shade, after_shade };

  /// What a call must find room for, beside the surfaces.
  struct Demand {
    const Scene& scene;
    kernels::Viewport viewport = kernels::Viewport::whole(1, 1);
    size_t image_bytes = 0;
  };

  /// Tries `work` again with thinner slabs or bands until it fits.
  template <class Work>
  auto with_room(const Demand& demand, Work work) -> decltype(work()) {
    while (true) {
      try {
        return work();
      } catch (const kernels::OutOfMemory& refused) {
        make_room(demand, backend_->memory()->used() + refused.bytes());
      }
    }
  }

  void make_room(const Demand& demand, size_t wanted) {
    drawn_.reset();
    painter_.reset();
    slices_.trim();
    images_.trim();
    backend_->trim();
    const int rows = rows_in_band(demand.viewport, band_fragments_);
    const size_t row_fragments = demand.viewport.fragment_count() / demand.viewport.rect.height();
    const bool is_band_large = rows > 1 && rows * row_fragments * bytes_per_fragment > wanted / 3;
    if (!is_band_large && surfaces_.thin_slabs()) return;
    band_fragments_ = rows / 2 * row_fragments;
    if (rows > 1) return;

    const RasterInputs raster = raster_inputs(demand.scene);
    const size_t margin_rows = 2 * static_cast<size_t>(raster.margin);
    const size_t needed = least_slab_memory(demand.scene) + colour_source_bytes(demand.scene) +
                          (demand.image_bytes + OcclusionMap::bytes_for(raster.occluders.grid) +
                           (1 + margin_rows) * row_fragments * bytes_per_fragment) *
                              9 / 8;
    const size_t available = backend_->memory()->available() + backend_->memory()->used();
    surfaces_.choose({});
    throw kernels::BackendError(fmt::format(
        "out of memory: even in the thinnest slabs this needs about {} MiB, and the {} back end has {} MiB",
        (needed >> 20) + 1, backend_->name(), available >> 20));
  }

  /// The frame that gives the colours does not stream. The CPU reads it in place.
  size_t colour_source_bytes(const Scene& scene) const {
    if (scene.colouring.by != ColourBy::volume || backend_->memory()->is_host()) return 0;
    return scene.volumes.at(scene.colouring.volume)->bytes_per_frame();
  }

  void choose_surfaces(const Scene& scene) {
    if (!surfaces_.choose(scene)) return;
    drawn_.reset();
    band_fragments_ = usual_band_fragments_;
  }

  void extract_surfaces() {
    if (!surfaces_.load()) return;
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

  SceneDrawing prepare_drawing(const Scene& scene, const RasterInputs& raster) {
    props_.load(raster.props, backend_->memory());
    return {*backend_, surfaces_, props_, scene, raster};
  }

  /// Extraction, rasterizing and shading are queued together, with one wait at the end.
  void draw_band(const Scene& scene, const RasterInputs& raster, const ShadeInputs& shade, const Band& band,
                 Colour* pixels) {
    const bool extracts = surfaces_.load();
    const bool is_whole = band.bottom - band.top == scene.height;
    const bool rasterizes = std::exchange(drawn_, std::nullopt) != raster || !is_whole || !has_whole_band_;
    const SceneDrawing drawing = prepare_drawing(scene, raster);
    if (!painter_) painter_.emplace(*backend_, occlusion_);
    painter_->prepare(drawing, band, shade);
    backend_->run([&] {
      queue_extractions();
      if (rasterizes) painter_->queue_fragments(drawing, band);
      backend_->mark_time(before_shade);
      painter_->queue_pixels(shade, band, pixels);
      backend_->mark_time(after_shade);
    });
    drawn_ = raster;
    has_whole_band_ = is_whole;
    if (extracts) note_extracted();

    PerStage<double>& milliseconds = frame_.milliseconds;
    if (band.top == 0) {
      frame_.starved_pixels = 0;
      frame_.spent_milliseconds = 0;
      milliseconds.shade = 0;
      if (rasterizes) milliseconds.raster = 0;
      runs_.raster += rasterizes ? 1 : 0;
      ++runs_.shade;
    }
    frame_.spent_milliseconds += backend_->milliseconds_between(before_extract, after_shade);
    frame_.starved_pixels += painter_->starved_pixels(shade);
    if (rasterizes) milliseconds.raster += backend_->milliseconds_between(before_raster, before_shade);
    milliseconds.shade += backend_->milliseconds_between(before_shade, after_shade);
  }

  /// The rest of the picture is copied from the last one.
  void repaint_slices(const Scene& scene) {
    std::optional<ShadeInputs> shade = std::exchange(shaded_, std::nullopt);
    const kernels::Viewport whole = kernels::Viewport::whole(scene.width, scene.height);
    const size_t bytes = whole.rect.area() * sizeof(Colour);
    frame_.pixels = with_room({scene, whole, bytes}, [&] {
      const auto pixels = images_.take(whole.rect.area());
      backend_->memory()->copy(pixels->data(), frame_.pixels->data(), bytes);
      slices_.paint(surfaces_, scene, 0, scene.height, pixels->data());
      return pixels;
    });
    shaded_ = std::move(shade);
  }

  /// Fills in all of `frame_` but its pixels.
  template <class PixelsFor, class OnDrawn>
  void draw_bands(const Demand& demand, const RasterInputs& raster, const ShadeInputs& shade,
                  PixelsFor pixels_for, OnDrawn on_drawn) {
    const Scene& scene = demand.scene;
    for (int top = 0; top < scene.height;) {
      const Band drawn = with_room(demand, [&] {
        const Band band(raster, top, band_fragments_);
        draw_band(scene, raster, shade, band, pixels_for(band));
        slices_.paint(surfaces_, scene, band.top, band.bottom, pixels_for(band));
        return band;
      });
      on_drawn(drawn);
      top = drawn.bottom;
    }
    frame_.width = scene.width;
    frame_.height = scene.height;
    frame_.is_streamed = surfaces_.is_streaming();
    frame_.vertices = frame_.triangles = 0;
    frame_.empty_surfaces.clear();
    for (size_t surface = 0; surface < scene.surfaces.size(); ++surface) {
      frame_.vertices += surfaces_.counts(surface).vertices;
      frame_.triangles += surfaces_.counts(surface).faces;
      if (scene.surfaces[surface].visible && surfaces_.counts(surface).faces == 0)
        frame_.empty_surfaces.push_back(surface);
    }
  }

  std::shared_ptr<kernels::Backend> backend_;
  size_t usual_band_fragments_;
  size_t band_fragments_ = usual_band_fragments_;
  SurfaceCache surfaces_{*backend_};
  PropMeshes props_;
  OcclusionMap occlusion_{*backend_};
  std::optional<BandRenderer> painter_;
  SliceRenderer slices_{*backend_};
  ImagePool images_{backend_->memory()};

  /// What the painter's fragments, and `frame_`, were made from.
  std::optional<RasterInputs> drawn_;
  bool has_whole_band_ = false;
  std::optional<ShadeInputs> shaded_;
  Frame frame_;
  PerStage<uint64_t> runs_;
};

Pipeline::Pipeline(std::shared_ptr<kernels::Backend> backend, size_t band_fragments)
    : stages_(std::make_unique<Stages>(std::move(backend), band_fragments)) {}

Pipeline::~Pipeline() = default;

Frame Pipeline::render(const Scene& scene) { return stages_->render(scene); }

Frame Pipeline::render_rows(const Scene& scene, const TakeRows& take_rows) {
  return stages_->render_rows(scene, take_rows);
}

Mesh Pipeline::mesh(const Scene& scene, size_t surface, bool with_edges) {
  return stages_->mesh(scene, surface, with_edges);
}

uint64_t Pipeline::count_triangles(const Scene& scene, size_t surface) {
  return stages_->count_triangles(scene, surface);
}

std::optional<glm::dvec3> Pipeline::pick(const Scene& scene, glm::ivec2 pixel) {
  return stages_->pick(scene, pixel);
}

FragmentLayers Pipeline::layers(const Scene& scene, const kernels::PixelRect& rect) {
  return stages_->layers(scene, rect);
}

PerStage<uint64_t> Pipeline::runs() const { return stages_->runs(); }

SurfaceSummary Pipeline::summarise(const Scene& scene, size_t surface) {
  return stages_->summarise(scene, surface);
}

void Pipeline::load_ahead(const Scene& next) { stages_->load_ahead(next); }

}  // namespace isolens
