// The rasterizers, and pictures.
#pragma once

#include "backends.h"
#include "extraction.h"
#include "kernels/backend.h"
#include "kernels/draw_options.h"

namespace user {

/// The ball's mesh, and a camera that sees all of it in perspective.
struct Subject {
  std::vector<float> values = ball();
  SurfaceOptions options{.level = 50.5, .edge_ids = true};
  DeviceVolume volume;
  DeviceMesh mesh;
  Batch batch;

  explicit Subject(Backend& backend)
      : volume(backend, {values.data(), ScalarType::f32, dims}), mesh(backend.memory()) {
    backend.run([&] { backend.extract(volume, options, mesh); });
    batch.mesh = mesh.view();
    batch.projection = {.x = {{3, 0.25F, 0}, -20},
                        .y = {{-0.25F, 3, 0}, -16},
                        .z = {{0, 0, 1}, 16},
                        .w = {{0, 0, 1}, 16},
                        .near_plane = 0.5F,
                        .perspective_correct = true};
  }
};

struct Fragments {
  size_t slots;
  Buffer<int32_t> index;
  Buffer<float> zbuf, dists;
  Buffer<Float3> bary;

  Fragments(const std::shared_ptr<Memory>& memory, size_t count)
      : slots(count), index(memory, count), zbuf(memory, count), dists(memory, count), bary(memory, count) {}

  FragmentArrays arrays() const {
    return {.index = index.data(), .zbuf = zbuf.data(), .bary = bary.data(), .dists = dists.data()};
  }

  void record(const std::string& name, Primitive primitive, Results& results) const {
    results.bits(name + ".index", index, slots);
    results.bits(name + ".zbuf", zbuf, slots);
    results.bits(name + ".dists", dists, slots);
    if (primitive == Primitive::triangles) results.bits(name + ".bary", bary, slots);
  }
};

inline void record_fragments(const std::string& name, Backend& backend, const Batch& batch,
                             const Viewport& viewport, Results& results) {
  const Fragments fragments(backend.memory(), viewport.fragment_count());
  backend.run([&] { backend.rasterize(batch, viewport, fragments.arrays()); });
  fragments.record(name, batch.primitive, results);
}

inline void use_rasterizers(Backend& backend, const Subject& subject, Results& results) {
  const Viewport whole = Viewport::whole(40, 30, 1, 3);
  const PixelRect rect{.left = 4, .top = 10, .right = 36, .bottom = 20};
  const Viewport band{.width = 40, .height = 30, .rect = rect, .samples = 4, .layers = 2};
  results.exact("viewport.counts", band.sample_count() + band.fragment_count() + whole.rect.area());
  results.exact("viewport.rect", rect.width() == 32 && rect.height() == 10 && !rect.empty() &&
                                     whole.rect.overlap(rect) == rect &&
                                     band == Viewport{40, 30, rect, 4, 2} &&
                                     Viewport::whole(40, 30).fragment_count() == 1200);
  record_fragments("triangles", backend, subject.batch, whole, results);
  record_fragments("band", backend, subject.batch, band, results);

  Batch batch = subject.batch;
  batch.range = {.first = 20, .count = 400};
  batch.cull_backfaces = true;
  batch.blur_radius = 1e-3F;
  batch.clip_barycentric = true;
  record_fragments("soft", backend, batch, whole, results);

  batch = subject.batch;
  batch.primitive = Primitive::points;
  batch.point_radius = 0.08F;
  record_fragments("points", backend, batch, whole, results);

  // A mesh of the user's own, in NDC.
  Buffer<Float3> positions(backend.memory());
  Buffer<Face> faces(backend.memory());
  Buffer<float> radii(backend.memory());
  positions.upload(
      std::vector<Float3>{{-0.8F, -0.7F, 1}, {0.9F, -0.5F, 2}, {0.1F, 0.8F, 3}, {-0.9F, 0.6F, 1}});
  faces.upload(std::vector<Face>{{0, 1, 2}, {1, 3, 0}});
  radii.upload(std::vector<float>{0.1F, 0.2F, 0.3F, 0.4F});
  Batch own{{.positions = positions.data(),
             .normals = nullptr,
             .faces = faces.data(),
             .size = nullptr,
             .capacity = {.vertices = 4, .faces = 2}}};
  const std::vector<IndexRange> images{{0, 1}, {1, 1}};
  const Fragments fragments(backend.memory(), 2 * whole.fragment_count());
  backend.run([&] { rasterize(backend, own, images, whole, fragments.arrays()); });
  fragments.record("two_images", own.primitive, results);
  own.primitive = Primitive::points;
  own.point_radii = radii.data();
  record_fragments("radii", backend, own, whole, results);

  results.exact("batch.equality",
                own != batch && own.projection == Projection{} && own.range == IndexRange{});
  results.exact(
      "invalid_argument", throws<std::invalid_argument>([&] {
        backend.run([&] { backend.rasterize(own, Viewport::whole(4, 4, 1, 0), fragments.arrays()); });
      }));
}

inline void use_pictures(Backend& backend, const Subject& subject, Results& results) {
  const auto memory = backend.memory();
  const Viewport viewport = Viewport::whole(40, 30, 4, 3);
  Buffer<Fragment> fragments(memory, viewport.fragment_count());
  Buffer<Rgba8> pixels(memory, viewport.rect.area());
  Buffer<uint32_t> starved(memory, 1);
  Buffer<Material> materials(memory);
  const Material glass{.colour = {0.8F, 0.3F, 0.1F}, .opacity = 0.5F};
  materials.upload(std::vector<Material>{glass, {{0.1F, 0.4F, 0.9F}, 1}});
  Batch surface = subject.batch;
  surface.normal_to_view = {{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}};
  Batch points = surface;
  points.primitive = Primitive::points;
  points.point_radius = 0.05F;
  points.point_lift = 0.01F;
  points.points_fade = true;
  Shading shading{.fragments = fragments.data(),
                  .viewport = viewport,
                  .materials = materials.data(),
                  .backdrop = {.colour = {0.2F, 0.2F, 0.3F}, .alpha = 0.5F},
                  .margin_above = 2,
                  .margin_below = 1,
                  .pixels = pixels.data(),
                  .compositor = Compositor::alpha,
                  .shown_layers = 2,
                  .starved_pixels = starved.data(),
                  .style = static_cast<const Style*>(nullptr)};
  for (const Compositor compositor : {Compositor::norm, Compositor::sum, Compositor::alpha}) {
    shading.compositor = compositor;
    backend.run([&] {
      memory->clear(starved.data(), sizeof(uint32_t));
      backend.draw(surface, 0, viewport, fragments.data());
      backend.draw(points, 1, viewport, fragments.data());
      backend.shade(shading);
    });
    results.bits("picture." + std::to_string(static_cast<int>(compositor)), pixels, shading.pixel_count());
  }
  constexpr size_t middle = 13 * 40 + 20;
  const auto front_fragment = [&] {
    return fragments.download(viewport.fragment_count())[shading.front(middle, 1) - fragments.data()];
  };
  const Fragment front = front_fragment();
  const Rgba8 pixel = pixels.download(shading.pixel_count())[middle];
  results.exact("picture.starved", starved.download(1).front());
  results.exact("fragment.depth", front.depth);
  results.exact("fragment.normal", front.normal);
  results.exact("fragment.side_and_alpha", front.side * 65536 + front.alpha);
  results.exact("pixel", pixel.red * 1e9 + pixel.green * 1e6 + pixel.blue * 1e3 + pixel.alpha);
  results.exact("picture.equality",
                pixel != Rgba8{} && glass != Material{} && shading.backdrop != Backdrop{});

  surface.id_offset = 7;
  using enum Inspection;
  for (const Inspection inspection : {none, layer, depth, normal, id, bary, edge_distance, count}) {
    surface.inspection = inspection;
    backend.run([&] { backend.draw(surface, 0, viewport, fragments.data()); });
    results.exact("inspection." + std::to_string(static_cast<int>(inspection)), front_fragment().normal);
  }
}

}  // namespace user
