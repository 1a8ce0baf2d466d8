#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "gui/picture/render_worker.h"
#include "io/open/open_volume.h"
#include "render/interruptible_backend.h"

namespace isolens::gui {
namespace {

Scene small_scene() {
  Progress progress;
  Scene scene = make_scene(open_volume("sphere:24", progress));
  scene.width = 61;
  scene.height = 40;
  return scene;
}

/// A CPU back end that lets a test act just before each kernel.
class HookedBackend final : public InterruptibleBackend {
 public:
  HookedBackend() : InterruptibleBackend(kernels::make_cpu_backend(1)) {}

  std::function<void()> before_kernel = [] {};

  const Progress& progress() const override {
    before_kernel();
    return InterruptibleBackend::progress();
  }
};

}  // namespace

TEST_CASE("The render worker renders only the latest of the requests that queued up", "[gui]") {
  std::promise<void> gate;
  RenderWorker worker(kernels::make_cpu_backend(1), [] {});
  worker.submit([opened = gate.get_future()](app::Engine&) { opened.wait(); });
  Scene scene = small_scene();
  for (int level = 1; level <= 3; ++level) {
    scene.surfaces().front().level = level;
    worker.request(scene);
  }
  gate.set_value();

  Image image;
  while (worker.is_busy()) {
    worker.collect(std::chrono::seconds(1),
                   [&](const RenderWorker::Result& result) { image = result.frame->download(); });
  }
  CHECK(image == Pipeline(kernels::make_cpu_backend(1)).render(scene).download());
  CHECK(worker.submit([](app::Engine& engine) { return engine.pipeline().runs().extract; }).get() == 1);
}

TEST_CASE("The render worker gives up a picture for another file, but not for another level", "[gui]") {
  const bool is_other_file = GENERATE(false, true);
  const auto backend = std::make_shared<HookedBackend>();
  std::promise<void> started;
  std::promise<void> gate;
  backend->before_kernel = [&, is_first = true]() mutable {
    if (!std::exchange(is_first, false)) return;
    started.set_value();
    gate.get_future().wait();
  };
  RenderWorker worker(backend, [] {});
  Scene scene = small_scene();
  worker.request(scene);
  started.get_future().wait();
  Progress progress;
  if (is_other_file) scene.sources.front().volume = open_volume("sphere:20", progress);
  scene.surfaces().front().level += 0.125;
  worker.request(scene);
  gate.set_value();

  Image image;
  while (worker.is_busy()) {
    worker.collect(std::chrono::seconds(1), [&](const RenderWorker::Result& result) {
      REQUIRE(result.frame);
      image = result.frame->download();
    });
  }
  CHECK((image == Pipeline(kernels::make_cpu_backend(1)).render(scene).download()));
  CHECK(worker.submit([](app::Engine& engine) { return engine.pipeline().runs().shade; }).get() ==
        (is_other_file ? 1 : 2));
}

TEST_CASE("The render worker counts a picture of visible bricks after it has handed that over", "[gui]") {
  RenderWorker worker(kernels::make_cpu_backend(1), [] {});
  worker.submit([](app::Engine& engine) { engine.pipeline().set_path(SurfacePath::visible_bricks); });
  const Scene scene = small_scene();
  worker.request(scene);
  std::optional<RenderWorker::Result> shown;
  while (!shown)
    worker.collect(std::chrono::seconds(1), [&](const RenderWorker::Result& result) { shown = result; });
  CHECK_FALSE(shown->frame->is_counted);
  CHECK(worker.is_counting());
  std::optional<RenderWorker::Result> counted;
  while (!counted) counted = worker.take_counted();
  CHECK_FALSE(worker.is_counting());
  CHECK(counted->number == shown->number);
  CHECK(counted->frame->is_counted);
  CHECK(counted->frame->triangles == Pipeline(kernels::make_cpu_backend(1)).mesh(scene, 0).faces.size());
}

TEST_CASE("The render worker outlives a failed task, and finishes its tasks before it stops", "[gui]") {
  std::future<int> failed;
  std::future<int> width;
  {
    RenderWorker worker(kernels::make_cpu_backend(1), [] {});
    failed = worker.submit([](app::Engine&) -> int { throw kernels::BackendError("no room"); });
    width = worker.submit(
        [scene = small_scene()](app::Engine& engine) { return engine.pipeline().render(scene).width; });
  }
  CHECK_THROWS_AS(failed.get(), kernels::BackendError);
  CHECK(width.get() == 61);
}

TEST_CASE("A pipeline gives the right picture after an interruption at any kernel", "[gui]") {
  Scene scene = small_scene();
  scene.view().slices.shown = true;
  scene.view().slices.zoom = 2;
  scene.softness = 1;
  scene.surfaces().front().smoothing = 1;
  scene.surfaces().front().pieces.keep = Keep::largest;
  const Image expected = Pipeline(kernels::make_cpu_backend(1)).render(scene).download();
  const Image earlier = Pipeline(kernels::make_cpu_backend(1)).render(small_scene()).download();

  int interruptions = 0;
  for (;; ++interruptions) {
    const auto hooked = std::make_shared<HookedBackend>();
    const auto backend = std::make_shared<InterruptibleBackend>(hooked);
    Pipeline pipeline(backend);
    Scene plain = small_scene();
    plain.sources = scene.sources;
    pipeline.render(plain);
    int calls = 0;
    hooked->before_kernel = [&] { backend->set_interrupted(calls++ == interruptions); };
    try {
      pipeline.render(scene);
      break;
    } catch (const Cancelled&) {
      backend->set_interrupted(false);
    }
    if (interruptions % 2 == 0) CHECK((pipeline.render(plain).download() == earlier));
    CHECK((pipeline.render(scene).download() == expected));
  }
  CHECK(interruptions > 10);
}

}  // namespace isolens::gui
