#include "cli/benchmarks/benchmark.h"

#include <algorithm>

#include "render/pipeline.h"
#include "tests/render/scenes.h"
#include "tests/support/backends.h"

using namespace isolens;
using testing::sample_scene;

TEST_ON_BOTH_BACKENDS("The benchmark times the stages that were asked for", "[cli]") {
  const Scene scene = sample_scene("sphere:32");
  const Benchmark all = run_benchmark(backend, scene, {.repeats = 2});
  CHECK(all.triangles == Pipeline(backend).render(scene).triangles);
  CHECK(std::ranges::equal(all.timings, benchmark_stages(), {}, &StageTiming::stage));
  const std::vector<std::string> one{"raster"};
  CHECK(std::ranges::equal(run_benchmark(backend, scene, {.stages = one, .repeats = 1}).timings, one, {},
                           &StageTiming::stage));
}
