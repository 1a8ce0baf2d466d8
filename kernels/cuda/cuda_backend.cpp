#include <array>

#include "kernels/backend.h"
#include "kernels/cuda/elements.h"
#include "kernels/cuda/marching_cubes.h"
#include "kernels/cuda/raster_kernels.h"

namespace isolens::kernels {
namespace {

using cuda::check;

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(std::optional<void*> callers_stream)
      : device_(std::make_shared<cuda::Device>(callers_stream)) {
    const cuda::RasterCounters zeros{};
    counters_.upload({&zeros, 1});
    for (Event& event : events_) {
      cudaEvent_t created = nullptr;
      check(cudaEventCreate(&created), "create a timer");
      event.reset(created);
    }
    // A GPU that this build has no code for must fail now, while falling back is still possible.
    cuda::shade_pixels(*device_, {});
    check(cudaGetLastError(), "run on this GPU");
  }

  std::string_view name() const override { return "cuda"; }
  std::string device() const override { return device_->name(); }
  std::shared_ptr<Memory> memory() const override { return device_; }
  void* stream() const override { return device_->stream(); }

  void measure_bricks(DeviceVolume& volume) override {
    cuda::measure_bricks(*device_, volume.voxels(), volume.ranges());
    check(cudaGetLastError(), "start measuring bricks");
  }

  void extract(const DeviceVolume& volume, const SurfaceOptions& options, DeviceMesh& mesh) override {
    marching_cubes_.extract(volume, options, mesh);
  }

  void rasterize(const Batch& batch, const Viewport& viewport, const FragmentArrays& arrays) override {
    find_and_resolve(plan_screen(batch, viewport), ArrayWriter{arrays});
  }

  void draw(const Batch& batch, uint32_t batch_index, const Viewport& viewport,
            Fragment* fragments) override {
    check_batch_index(batch_index);
    find_and_resolve(plan_screen(batch, viewport), FragmentMerger{fragments, batch_index});
  }

  void shade(const Shading& shading) override {
    check_viewport(shading.viewport);
    cuda::shade_pixels(*device_, shading);
    check(cudaGetLastError(), "start shading");
  }

  void for_each(size_t count, const ElementJob& job) override {
    cuda::run_elements(*device_, count, job);
    check(cudaGetLastError(), "start a kernel");
  }

  bool finish() override { return marching_cubes_.finish(); }
  void trim() override {
    marching_cubes_.trim();
    keys_.clear();
    deferred_.clear();
    large_faces_.clear();
    chunk_order_.clear();
    limits_.clear();
  }

  void mark_time(int timer) override {
    check(cudaEventRecord(events_.at(timer).get(), device_->stream()), "set a timer");
  }
  double milliseconds_between(int first_timer, int second_timer) const override {
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, events_.at(first_timer).get(), events_.at(second_timer).get()),
          "read a timer");
    return milliseconds;
  }

 private:
  /// Fewer are mostly drawn at once, so that none can hide another in time.
  static constexpr uint32_t fewest_ordered_chunks = 2048;

  struct DestroyEvent {
    void operator()(cudaEvent_t event) const { cudaEventDestroy(event); }
  };
  using Event = std::unique_ptr<CUevent_st, DestroyEvent>;

  template <class Resolve>
  void find_and_resolve(const Screen& screen, const Resolve& resolve) {
    const size_t key_count = screen.viewport.fragment_count();
    if (key_count > keys_.capacity()) {
      keys_.reserve(key_count, key_count / 8);
      check(cudaMemsetAsync(keys_.data(), 0xff, keys_.capacity() * sizeof(HitKey), device_->stream()),
            "clear memory");
    }
    const Batch& batch = screen.batch;
    const bool has_faces = batch.primitive == Primitive::triangles;
    const uint32_t most =
        std::min(has_faces ? batch.mesh.capacity.faces : batch.mesh.capacity.vertices, batch.range.count);
    cuda::RasterWork work{.screen = screen,
                          .keys = keys_.data(),
                          .layer_size = screen.viewport.sample_count(),
                          .counters = counters_.data(),
                          .deferred = deferred_.reserve(most / 32 + 1),
                          .large_faces = large_faces_.reserve(std::min(most, cuda::max_large_faces)),
                          .chunk_count = std::min(most / cuda::shortest_chunk + 1, cuda::max_chunks)};
    if (work.chunk_count >= fewest_ordered_chunks) {
      work.chunk_order = chunk_order_.reserve(work.chunk_count);
      work.limit_columns = (screen.viewport.rect.width() + cuda::limit_side - 1) / cuda::limit_side;
      work.limit_rows = (screen.viewport.rect.height() + cuda::limit_side - 1) / cuda::limit_side;
      work.limits = limits_.reserve(static_cast<size_t>(work.limit_columns) * work.limit_rows);
      cuda::order_chunks(*device_, work);
    }
    cuda::draw_small_primitives(*device_, work);
    if (has_faces) cuda::draw_larger_faces(*device_, work);
    cuda::resolve_hits(*device_, work, resolve);
    check(cudaGetLastError(), "start rasterizing");
  }

  std::shared_ptr<cuda::Device> device_;
  cuda::MarchingCubes marching_cubes_{device_};
  Buffer<HitKey> keys_{device_};
  Buffer<cuda::RasterCounters> counters_{device_};
  Buffer<cuda::DeferredFaces> deferred_{device_};
  Buffer<uint32_t> large_faces_{device_};
  Buffer<uint16_t> chunk_order_{device_};
  Buffer<uint32_t> limits_{device_};
  std::array<Event, timer_count> events_;
};

}  // namespace

std::unique_ptr<Backend> make_cuda_backend(std::optional<void*> stream) {
  return std::make_unique<CudaBackend>(stream);
}

}  // namespace isolens::kernels
