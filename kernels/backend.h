// The one interface that both back ends implement. They give bit-identical results.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "kernels/buffer.h"
#include "kernels/draw_options.h"
#include "kernels/error.h"
#include "kernels/shared/element_job.h"
#include "kernels/surface_options.h"

namespace isolens::kernels {

struct DeviceMesh;
class DeviceVolume;
struct SurfaceDraw;

/// Calls queue work, and `finish` waits for it. Arrays are in `memory()`. One thread at a time may call.
class Backend {
 public:
  static constexpr int timer_count = 4;

  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// The name is "cpu" or "cuda".
  virtual std::string_view name() const = 0;
  /// Describes the hardware in words.
  virtual std::string device() const = 0;
  virtual std::shared_ptr<Memory> memory() const = 0;
  /// Returns the cudaStream_t that work is queued on, or null on the CPU.
  virtual void* stream() const = 0;

  /// Fills in the range of values of each brick. DeviceVolume's constructor calls this.
  virtual void measure_bricks(DeviceVolume& volume) = 0;
  /// Runs marching cubes. The mesh may be drawn at once; it and the volume must outlive the next `finish`.
  virtual void extract(const DeviceVolume& volume, const SurfaceOptions& options, DeviceMesh& mesh) = 0;
  /// Finds the nearest primitives of one batch at each sample.
  virtual void rasterize(const Batch& batch, const Viewport& viewport, const FragmentArrays& arrays) = 0;
  /// Merges a batch into `fragments` by (depth, batch, id). Batches come in order, and batch 0 starts afresh.
  virtual void draw(const Batch& batch, uint32_t batch_index, const Viewport& viewport,
                    Fragment* fragments) = 0;
  /// Gives the fragments that `draw` gives for the surface's whole mesh, but extracts only the bricks that
  /// may be seen. surface_draw.h defines the argument.
  virtual void draw_visible(const SurfaceDraw& draw, uint32_t batch_index, const Viewport& viewport,
                            Fragment* fragments);
  /// Counts what `extract` would write, with no memory for the mesh. It waits for the queued work.
  virtual MeshCounts count(const DeviceVolume& volume, const SurfaceOptions& options);
  /// Lights and composites the fragments, and averages each pixel's samples.
  virtual void shade(const Shading& shading) = 0;
  /// Calls `job` with each index below `count`. shared/element_job.h says what a job is.
  virtual void for_each(size_t count, const ElementJob& job) = 0;

  /// Waits for the queued work. False means that a mesh outgrew its arrays: they have grown, and
  /// everything since the previous `finish` must be queued again.
  [[nodiscard]] virtual bool finish() = 0;
  /// Frees the scratch memory that is kept between calls. No work may be queued.
  virtual void trim() {}

  /// Whether an error has left the back end unusable for the rest of the process. Any thread may ask.
  virtual bool is_lost() const { return false; }

  /// Notes the time at which the work queued so far is done; read the timers after `finish`.
  virtual void mark_time(int timer) = 0;
  virtual double milliseconds_between(int first_timer, int second_timer) const = 0;

  /// Calls `queue_work` and waits, again if need be, so that an overflow never shows. Calls may be nested.
  template <class Function>
  void run(Function queue_work) {
    // What an outer call has queued so far may have overflowed, and it is that call which must run again.
    bool* const outer_fits = fits_;
    if (outer_fits != nullptr && !finish()) *outer_fits = false;
    bool fits = false;
    while (!fits) {
      fits = true;
      fits_ = &fits;
      try {
        queue_work();
      } catch (...) {
        fits_ = outer_fits;
        // No queued work may be left pointing at arrays that the caller is about to release.
        static_cast<void>(finish());
        throw;
      }
      fits_ = outer_fits;
      if (!finish()) fits = false;
    }
  }

 private:
  /// This says whether the work of the innermost call of `run` has fitted so far. It is null outside of any.
  bool* fits_ = nullptr;
};

/// Zero threads means every core.
std::unique_ptr<Backend> make_cpu_backend(int threads = 0);
/// Throws BackendError, with the reason, when there is no usable GPU or the build has no CUDA.
/// Work goes to `stream`, a cudaStream_t of the current device that must outlive the back end and its
/// buffers, or else to a stream of its own.
std::unique_ptr<Backend> make_cuda_backend(std::optional<void*> stream = std::nullopt);
/// The same on the GPU that CUDA numbers `device`, with a stream of its own.
std::unique_ptr<Backend> make_cuda_backend_on(int device);

}  // namespace isolens::kernels
