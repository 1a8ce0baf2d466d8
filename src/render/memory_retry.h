#pragma once

#include <functional>
#include <utility>

#include "render/render_context.h"

namespace isolens {

/// Runs work again when the back end refuses it memory, each time with thinner slabs of voxels or thinner
/// bands of rows. Neither changes a result.
class MemoryRetry {
 public:
  /// What the work needs room for, beside the surfaces.
  struct Demand {
    const Scene& scene;
    kernels::Viewport viewport = kernels::Viewport::whole(1, 1);
    size_t image_bytes = 0;
  };

  /// `trim` frees whatever its owner can make again.
  MemoryRetry(RenderContext& context, size_t band_fragments, std::function<void()> trim)
      : context_(context), usual_band_fragments_(band_fragments), trim_(std::move(trim)) {}

  /// Throws kernels::BackendError, which says how much is needed, when nothing can be made thinner.
  template <class Work>
  auto run(const Demand& demand, Work work) -> decltype(work()) {
    while (true) {
      try {
        return work();
      } catch (const kernels::OutOfMemory& refused) {
        make_room(demand, refused);
      }
    }
  }

  /// The most fragments that a band may hold now.
  size_t band_fragments() const { return band_fragments_; }
  /// Other surfaces may leave more room.
  void start_over() { band_fragments_ = usual_band_fragments_; }

 private:
  void make_room(const Demand& demand, const kernels::OutOfMemory& refused);
  [[noreturn]] void give_up(const Demand& demand, size_t row_bytes, const kernels::OutOfMemory& refused);

  RenderContext& context_;
  size_t usual_band_fragments_;
  size_t band_fragments_ = usual_band_fragments_;
  std::function<void()> trim_;
};

}  // namespace isolens
