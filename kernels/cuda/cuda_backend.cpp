#include <vector>

#include "kernels/backend.h"
#include "kernels/cuda/job_runner.h"
#include "kernels/cuda/marching_cubes.h"
#include "kernels/cuda/rasterizer.h"
#include "kernels/cuda/shade_pixels.h"
#include "kernels/cuda/visible_surface.h"

namespace isolens::kernels {
namespace {

using cuda::check;

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(std::optional<void*> callers_stream)
      : device_(std::make_shared<cuda::Device>(callers_stream)) {
    events_.reserve(timer_count);
    for (int timer = 0; timer < timer_count; ++timer) events_.push_back(cuda::make_event(cudaEventDefault));
    // A GPU that this build has no code for must fail now, while falling back is still possible.
    cuda::shade_pixels(*device_, {});
  }

  std::string_view name() const override { return "cuda"; }
  std::string device() const override { return device_->name(); }
  std::shared_ptr<Memory> memory() const override { return device_; }
  void* stream() const override { return device_->stream(); }

  void measure_bricks(DeviceVolume& volume) override { cuda::measure_bricks(*device_, volume); }

  void extract(const DeviceVolume& volume, const SurfaceOptions& options, DeviceMesh& mesh) override {
    marching_cubes_.extract(volume, options, mesh);
  }

  void rasterize(const Batch& batch, const Viewport& viewport, const FragmentArrays& arrays) override {
    rasterizer_.draw(plan_screen(batch, viewport), ArrayWriter{arrays});
  }

  void draw(const Batch& batch, uint32_t batch_index, const Viewport& viewport,
            Fragment* fragments) override {
    check_batch_index(batch_index);
    rasterizer_.draw(plan_screen(batch, viewport), FragmentMerger{fragments, batch_index});
  }

  void draw_visible(const SurfaceDraw& draw, uint32_t batch_index, const Viewport& viewport,
                    Fragment* fragments) override {
    check_batch_index(batch_index);
    check_surface_draw(draw);
    visible_surface_.draw(draw, viewport, {fragments, batch_index});
  }

  MeshCounts count(const DeviceVolume& volume, const SurfaceOptions& options) override {
    return marching_cubes_.count(volume, options);
  }

  void shade(const Shading& shading) override {
    check_viewport(shading.viewport);
    cuda::shade_pixels(*device_, shading);
  }

  void for_each(size_t count, const ElementJob& job) override { jobs_.run(*device_, count, job); }

  bool finish() override {
    try {
      return visible_surface_.finish(marching_cubes_.finish());
    } catch (const BackendError&) {
      // The tallies may be gone by the next call.
      static_cast<void>(visible_surface_.finish(false));
      throw;
    }
  }
  void trim() override {
    marching_cubes_.trim();
    rasterizer_.trim();
    visible_surface_.trim();
  }

  bool is_lost() const override { return device_->is_lost(); }

  void mark_time(int timer) override {
    device_->make_current();
    check(cudaEventRecord(events_.at(timer).get(), device_->stream()), "set a timer");
  }
  double milliseconds_between(int first_timer, int second_timer) const override {
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, events_.at(first_timer).get(), events_.at(second_timer).get()),
          "read a timer");
    return milliseconds;
  }

 private:
  std::shared_ptr<cuda::Device> device_;
  cuda::MarchingCubes marching_cubes_{device_};
  cuda::Rasterizer rasterizer_{device_};
  cuda::VisibleSurface visible_surface_{device_, rasterizer_, marching_cubes_.table()};
  cuda::JobRunner jobs_;
  std::vector<cuda::Event> events_;
};

}  // namespace

std::unique_ptr<Backend> make_cuda_backend(std::optional<void*> stream) {
  return std::make_unique<CudaBackend>(stream);
}

std::unique_ptr<Backend> make_cuda_backend_on(int device) {
  cuda::choose_device(device);
  return make_cuda_backend();
}

}  // namespace isolens::kernels
