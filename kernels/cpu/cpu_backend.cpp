#include <hwy/targets.h>

#include <array>
#include <chrono>
#include <cstring>
#include <new>

#include "kernels/backend.h"
#include "kernels/counted_memory.h"
#include "kernels/cpu/marching_cubes.h"
#include "kernels/cpu/rasterizer.h"
#include "kernels/cpu/shading.h"
#include "kernels/cpu/visible_surface.h"

namespace isolens::kernels {
namespace {

class HostMemory final : public CountedMemory {
 public:
  HostMemory() : CountedMemory("memory") {}

  void copy(void* to, const void* from, size_t bytes) override {
    if (bytes != 0) std::memcpy(to, from, bytes);
  }
  void clear(void* block, size_t bytes) override { std::memset(block, 0, bytes); }
  bool is_host() const override { return true; }

 private:
  static constexpr std::align_val_t cache_line{64};

  void* take_block(size_t bytes) override { return operator new(bytes, cache_line, std::nothrow); }
  void return_block(void* block) noexcept override { operator delete(block, cache_line); }
};

/// Every call finishes its work before it returns, and grows a mesh on the way.
class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(int threads) : workers_(threads) {}

  std::string_view name() const override { return "cpu"; }
  std::string device() const override {
    const int64_t targets = hwy::SupportedTargets() & HWY_TARGETS;
    return "CPU, " + std::to_string(workers_.count()) + (workers_.count() == 1 ? " thread, " : " threads, ") +
           hwy::TargetName(targets & -targets);
  }
  std::shared_ptr<Memory> memory() const override { return memory_; }
  void* stream() const override { return nullptr; }

  void measure_bricks(DeviceVolume& volume) override { cpu::measure_bricks(workers_, volume); }

  void extract(const DeviceVolume& volume, const SurfaceOptions& options, DeviceMesh& mesh) override {
    marching_cubes_.extract(workers_, volume, options, mesh);
  }

  void rasterize(const Batch& batch, const Viewport& viewport, const FragmentArrays& arrays) override {
    rasterizer_.draw(workers_, plan_screen(batch, viewport), ArrayWriter{arrays});
  }

  void draw(const Batch& batch, uint32_t batch_index, const Viewport& viewport,
            Fragment* fragments) override {
    check_batch_index(batch_index);
    rasterizer_.draw(workers_, plan_screen(batch, viewport), FragmentMerger{fragments, batch_index});
  }

  void draw_visible(const SurfaceDraw& draw, uint32_t batch_index, const Viewport& viewport,
                    Fragment* fragments) override {
    check_batch_index(batch_index);
    check_surface_draw(draw);
    visible_surface_.draw(workers_, draw, viewport, {fragments, batch_index});
  }

  MeshCounts count(const DeviceVolume& volume, const SurfaceOptions& options) override {
    return cpu::count_surface(workers_, volume, options);
  }

  void shade(const Shading& shading) override {
    check_viewport(shading.viewport);
    workers_.for_each_run(shading.pixel_count(), elements_per_run,
                          [&](size_t first, size_t end) { cpu::shade_pixels(shading, first, end); });
  }

  void for_each(size_t count, const ElementJob& job) override {
    workers_.for_each_run(count, elements_per_run / job.type->lanes,
                          [&](size_t first, size_t end) { job.type->run_on_host(job.job, first, end); });
  }

  bool finish() override { return true; }
  void trim() override {
    marching_cubes_.trim();
    rasterizer_.trim();
    visible_surface_.trim();
  }

  void mark_time(int timer) override { times_.at(timer) = std::chrono::steady_clock::now(); }
  double milliseconds_between(int first_timer, int second_timer) const override {
    return std::chrono::duration<double, std::milli>(times_.at(second_timer) - times_.at(first_timer))
        .count();
  }

 private:
  /// A task takes this many elements, which repays the cost of scheduling it.
  static constexpr size_t elements_per_run = 4096;

  std::shared_ptr<Memory> memory_ = std::make_shared<HostMemory>();
  cpu::Workers workers_;
  cpu::MarchingCubes marching_cubes_{memory_};
  cpu::Rasterizer rasterizer_{memory_};
  cpu::VisibleSurface visible_surface_{memory_};
  std::array<std::chrono::steady_clock::time_point, timer_count> times_{};
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(int threads) { return std::make_unique<CpuBackend>(threads); }

}  // namespace isolens::kernels
