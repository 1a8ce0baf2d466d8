#include "render/pipeline.h"

#include <chrono>
#include <utility>

#include "base/errors.h"
#include "render/draw/read_layers.h"
#include "render/image_pool.h"
#include "render/memory_retry.h"
#include "render/views/picture_renderer.h"
#include "scene/views/framing.h"

namespace isolens {

namespace {

/// At a zoom of one, the scene spans the short side of its view.
double pixels_across(const Scene& scene) {
  double most = 0;
  const std::vector<kernels::PixelRect> places = view_places(scene);
  for (size_t view = 0; view < places.size(); ++view) {
    const kernels::PixelRect& place = places[view];
    most = std::max(most, std::min(place.width(), place.height()) * camera_of(scene, view).zoom);
  }
  return most;
}

/// Adds a visible surface to the frame's counts.
void add_counts(size_t surface, const MeshCounts& counts, Frame& frame) {
  frame.vertices += counts.vertices;
  frame.triangles += counts.faces;
  if (counts.faces == 0) frame.empty_surfaces.push_back(surface);
}

/// Counts the frame if that takes no work. So far it counts only its labels.
void add_known_counts(const SurfaceCache& surfaces, const Scene& scene, Frame& frame) {
  frame.is_counted = true;
  // Streaming a surface that was not drawn, just to count it, could take minutes.
  for (size_t surface = 0; surface < scene.surfaces().size(); ++surface)
    frame.is_counted &=
        !scene.surfaces()[surface].visible || frame.is_streamed || surfaces.known_counts(surface).has_value();
  for (size_t surface = 0; frame.is_counted && surface < scene.surfaces().size(); ++surface) {
    if (const auto counts = surfaces.known_counts(surface)) add_counts(surface, *counts, frame);
  }
}

}  // namespace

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
  bool last_picture_streamed = false;
};

Pipeline::Pipeline(std::shared_ptr<kernels::Backend> backend, size_t band_fragments)
    : parts_(std::make_unique<Parts>(std::move(backend), band_fragments)) {}

Pipeline::~Pipeline() = default;

void Pipeline::choose_surfaces(const Scene& scene) {
  parts_->context.detail.choose(scene);
  parts_->context.fields.choose(scene);
  parts_->context.labels.choose(scene);
  if (parts_->context.surfaces.choose(scene)) parts_->retry.start_over();
}

Frame Pipeline::render(const Scene& scene) {
  Frame frame = draw(scene);
  count(scene, frame);
  return frame;
}

Frame Pipeline::draw(const Scene& scene) {
  parts_->context.detail.finish(scene);
  return draw_as_planned(scene);
}

Frame Pipeline::draw(const Scene& scene, std::shared_ptr<const DetailPlan> plan) {
  parts_->context.detail.choose(scene);
  parts_->context.detail.use(std::move(plan));
  return draw_as_planned(scene);
}

const std::shared_ptr<BlockCache>& Pipeline::blocks() const { return parts_->context.detail.blocks(); }

void Pipeline::borrow_blocks(std::shared_ptr<BlockCache> blocks) {
  parts_->context.detail.borrow_blocks(std::move(blocks));
}

size_t Pipeline::memory_size() const {
  const kernels::Memory& memory = *parts_->backend->memory();
  return std::max(memory.available(), memory.available() + memory.used());
}

Frame Pipeline::draw_as_planned(const Scene& scene) {
  const kernels::Viewport viewport = scene_viewport(scene);
  const size_t area = viewport.rect.area();
  const MemoryRetry::Demand demand{scene, viewport, area * sizeof(Colour)};
  Frame& frame = parts_->last_frame;
  auto earlier = std::exchange(frame.pixels, nullptr);
  choose_surfaces(scene);
  const Change change = parts_->picture.choose(scene);

  if (!earlier || change == Change::all) {
    earlier.reset();
    const auto pixels = parts_->retry.run(demand, [&] { return parts_->images.take(area); });
    frame = draw_bands(
        scene, demand.image_bytes,
        [&](int top, int /*bottom*/) { return pixels->data() + static_cast<size_t>(top) * scene.width; }, {});
    frame.pixels = pixels;
  } else if (change == Change::slices) {
    frame.pixels = parts_->retry.run(demand, [&] {
      const auto pixels = parts_->images.take(area);
      parts_->backend->memory()->copy(pixels->data(), earlier->data(), demand.image_bytes);
      parts_->picture.draw_slices(pixels->data());
      return pixels;
    });
  } else {
    frame.pixels = std::move(earlier);
  }
  frame.is_detail_limited = parts_->context.detail.plan()->is_limited;
  if (!frame.is_counted) add_known_counts(parts_->context.surfaces, scene, frame);
  return frame;
}

Frame Pipeline::render_rows(const Scene& scene, const TakeRows& take_rows) {
  parts_->last_frame.pixels.reset();
  parts_->context.detail.finish(scene);
  choose_surfaces(scene);
  parts_->picture.choose(scene);
  kernels::Buffer<Colour> pixels(parts_->backend->memory());
  const auto area = [&](int top, int bottom) { return static_cast<size_t>(bottom - top) * scene.width; };
  Frame frame = draw_bands(
      scene, 0, [&](int top, int bottom) { return pixels.reserve(area(top, bottom)); },
      [&](int top, int bottom) {
        take_rows({scene.width, bottom - top, pixels.download(area(top, bottom))});
      });
  pixels.clear();
  count(scene, frame);
  return frame;
}

Frame Pipeline::draw_bands(const Scene& scene, size_t image_bytes,
                           const std::function<Colour*(int, int)>& pixels_for,
                           const std::function<void(int, int)>& on_drawn) {
  const MemoryRetry::Demand demand{scene, scene_viewport(scene), image_bytes};
  RenderContext& context = parts_->context;
  Frame frame{.width = scene.width, .height = scene.height};
  context.timer.start_picture();
  // A mesh that was needed whole may have turned to slabs, which the picture can perhaps do without.
  if (!parts_->last_picture_streamed) context.surfaces.leave_slabs();
  if (!parts_->picture.keeps_fragments())
    context.surfaces.choose_paths(
        {parts_->picture.needs_meshes(), demand.viewport.layers > 1, pixels_across(scene)});
  for (int top = 0, bottom = 0; top < scene.height; top = bottom) {
    frame.truncated_pixels += parts_->retry.run(demand, [&] {
      bottom = std::min(top + rows_in_band(demand.viewport, parts_->retry.band_fragments()), scene.height);
      return parts_->picture.draw_rows(top, bottom, pixels_for(top, bottom));
    });
    if (on_drawn) on_drawn(top, bottom);
  }
  // Labels are counted from their meshes, which no view has asked for if none has any room.
  if (context.labels.has_stale_mesh()) parts_->retry.run(demand, [&] { context.extract(Purpose::picture); });

  frame.milliseconds = context.timer.milliseconds();
  frame.spent_milliseconds = context.timer.spent_milliseconds();
  frame.is_streamed = parts_->last_picture_streamed = context.surfaces.is_streaming();
  frame.is_detail_limited = context.detail.plan()->is_limited;
  frame.vertices = context.labels.counts().vertices;
  frame.triangles = frame.drawn_triangles = context.labels.counts().faces;
  for (size_t surface = 0; surface < scene.surfaces().size(); ++surface) {
    frame.drawn_triangles += context.surfaces.drawn_triangles(surface);
    frame.skips_bricks |= context.surfaces.skips_bricks(surface, Purpose::picture);
  }
  add_known_counts(context.surfaces, scene, frame);
  return frame;
}

void Pipeline::count(const Scene& scene, Frame& frame) {
  if (frame.is_counted) return;
  const auto start = std::chrono::steady_clock::now();
  SceneSurfaces all = surfaces(scene);
  // So far the frame counts only its labels, and it stays so if counting fails.
  Frame counted = frame;
  for (size_t surface = 0; surface < scene.surfaces().size(); ++surface) {
    if (scene.surfaces()[surface].visible) add_counts(surface, all.count(surface), counted);
  }
  counted.is_counted = true;
  counted.count_milliseconds =
      std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  frame = std::move(counted);
}

std::optional<glm::dvec3> Pipeline::pick(const Scene& scene, glm::ivec2 pixel) {
  const std::optional<size_t> view = view_at(scene, pixel);
  if (!view) return std::nullopt;
  const kernels::PixelRect place = view_place(scene, *view);
  choose_surfaces(scene);
  return parts_->retry.run({scene}, [&] {
    return pick_in_view(parts_->context, isolate_view(scene, *view, place),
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
  parts_->context.detail.finish(scene);
  choose_surfaces(scene);
  return parts_->retry.run({scene, {scene.width, scene.height, rect, relative_size, layer_count(scene)}},
                           [&] {
                             parts_->context.extract();
                             return read_layers(parts_->context, isolate_view(scene, view, place), within,
                                                parts_->retry.band_fragments() / relative_size);
                           });
}

void Pipeline::set_path(SurfacePath path) { parts_->context.surfaces.set_path(path); }

PerStage<uint64_t> Pipeline::runs() const { return parts_->context.timer.runs(); }

void Pipeline::load_ahead(const Scene& next) { parts_->context.surfaces.load_ahead(next); }

SceneSurfaces Pipeline::surfaces(const Scene& scene) {
  choose_surfaces(scene);
  return {parts_->context, parts_->retry, scene};
}

}  // namespace isolens
