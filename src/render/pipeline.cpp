#include "render/pipeline.h"

#include <utility>

#include "base/errors.h"
#include "render/draw/read_layers.h"
#include "render/image_pool.h"
#include "render/memory_retry.h"
#include "render/views/picture_renderer.h"
#include "scene/views/framing.h"

namespace isolens {

struct Pipeline::Parts {
  Parts(std::shared_ptr<kernels::Backend> owned_backend, size_t band_fragments)
      : backend(std::move(owned_backend)), retry(context, band_fragments, [this] {
          picture.trim();
          images.trim();
          context.labels.trim();
        }) {}

  std::shared_ptr<kernels::Backend> backend;
  RenderContext context{*backend};
  PictureRenderer picture{context};
  ImagePool images{backend->memory()};
  MemoryRetry retry;
  /// It has pixels only while they are those of the scene that `picture` has chosen.
  Frame last_frame;
};

Pipeline::Pipeline(std::shared_ptr<kernels::Backend> backend, size_t band_fragments)
    : parts_(std::make_unique<Parts>(std::move(backend), band_fragments)) {}

Pipeline::~Pipeline() = default;

void Pipeline::choose_surfaces(const Scene& scene) {
  parts_->context.fields.choose(scene);
  parts_->context.labels.choose(scene);
  if (parts_->context.surfaces.choose(scene)) parts_->retry.start_over();
}

Frame Pipeline::render(const Scene& scene) {
  const kernels::Viewport viewport = scene_viewport(scene);
  const size_t count = viewport.rect.area();
  const MemoryRetry::Demand demand{scene, viewport, count * sizeof(Colour)};
  Frame& frame = parts_->last_frame;
  auto earlier = std::exchange(frame.pixels, nullptr);
  choose_surfaces(scene);
  const Change change = parts_->picture.choose(scene);

  if (!earlier || change == Change::all) {
    earlier.reset();
    const auto pixels = parts_->retry.run(demand, [&] { return parts_->images.take(count); });
    frame = draw_bands(
        scene, demand.image_bytes,
        [&](int top, int /*bottom*/) { return pixels->data() + static_cast<size_t>(top) * scene.width; }, {});
    frame.pixels = pixels;
  } else if (change == Change::slices) {
    frame.pixels = parts_->retry.run(demand, [&] {
      const auto pixels = parts_->images.take(count);
      parts_->backend->memory()->copy(pixels->data(), earlier->data(), demand.image_bytes);
      parts_->picture.draw_slices(pixels->data());
      return pixels;
    });
  } else {
    frame.pixels = std::move(earlier);
  }
  return frame;
}

Frame Pipeline::render_rows(const Scene& scene, const TakeRows& take_rows) {
  parts_->last_frame.pixels.reset();
  choose_surfaces(scene);
  parts_->picture.choose(scene);
  kernels::Buffer<Colour> pixels(parts_->backend->memory());
  const auto count = [&](int top, int bottom) { return static_cast<size_t>(bottom - top) * scene.width; };
  return draw_bands(
      scene, 0, [&](int top, int bottom) { return pixels.reserve(count(top, bottom)); },
      [&](int top, int bottom) {
        take_rows({scene.width, bottom - top, pixels.download(count(top, bottom))});
      });
}

Frame Pipeline::draw_bands(const Scene& scene, size_t image_bytes,
                           const std::function<Colour*(int, int)>& pixels_for,
                           const std::function<void(int, int)>& on_drawn) {
  const MemoryRetry::Demand demand{scene, scene_viewport(scene), image_bytes};
  RenderContext& context = parts_->context;
  Frame frame{.width = scene.width, .height = scene.height};
  context.timer.start_picture();
  for (int top = 0, bottom = 0; top < scene.height; top = bottom) {
    frame.truncated_pixels += parts_->retry.run(demand, [&] {
      bottom = std::min(top + rows_in_band(demand.viewport, parts_->retry.band_fragments()), scene.height);
      return parts_->picture.draw_rows(top, bottom, pixels_for(top, bottom));
    });
    if (on_drawn) on_drawn(top, bottom);
  }

  frame.milliseconds = context.timer.milliseconds();
  frame.spent_milliseconds = context.timer.spent_milliseconds();
  frame.is_streamed = context.surfaces.is_streaming();
  frame.vertices = context.labels.counts().vertices;
  frame.triangles = context.labels.counts().faces;
  for (size_t surface = 0; surface < scene.surfaces().size(); ++surface) {
    const std::optional<MeshCounts> counts = context.surfaces.known_counts(surface);
    if (!counts) continue;
    frame.vertices += counts->vertices;
    frame.triangles += counts->faces;
    if (counts->faces == 0) frame.empty_surfaces.push_back(surface);
  }
  return frame;
}

std::optional<glm::dvec3> Pipeline::pick(const Scene& scene, glm::ivec2 pixel) {
  const std::optional<size_t> view = view_at(scene, pixel);
  if (!view) return std::nullopt;
  const kernels::PixelRect place = view_place(scene, *view);
  choose_surfaces(scene);
  return parts_->retry.run({scene}, [&] {
    return pick_in_view(parts_->context, isolate_view(scene, *view),
                        pixel - glm::ivec2(place.left, place.top));
  });
}

FragmentLayers Pipeline::layers(const Scene& scene, const kernels::PixelRect& rect) {
  // These arrays are twice the size of a picture's fragments, and are held on the host as well.
  constexpr size_t relative_size = 8;
  const size_t view = view_at(scene, {rect.left, rect.top}).value_or(0);
  const kernels::PixelRect place = view_place(scene, view);
  if (place != kernels::PixelRect{0, 0, scene.width, scene.height} && place.overlap(rect) != rect)
    throw UsageError("fragment arrays are of one view, and no one view of this scene covers the picture");
  const kernels::PixelRect within{rect.left - place.left, rect.top - place.top, rect.right - place.left,
                                  rect.bottom - place.top};
  choose_surfaces(scene);
  return parts_->retry.run({scene, {scene.width, scene.height, rect, relative_size, layer_count(scene)}},
                           [&] {
                             parts_->context.extract();
                             return read_layers(parts_->context, isolate_view(scene, view), within,
                                                parts_->retry.band_fragments() / relative_size);
                           });
}

PerStage<uint64_t> Pipeline::runs() const { return parts_->context.timer.runs(); }

void Pipeline::load_ahead(const Scene& next) { parts_->context.surfaces.load_ahead(next); }

SceneSurfaces Pipeline::surfaces(const Scene& scene) {
  choose_surfaces(scene);
  return {parts_->context, parts_->retry, scene};
}

}  // namespace isolens
