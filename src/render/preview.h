#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "render/pipeline.h"

namespace isolens {

/// Draws a scene from fewer voxels, or into fewer pixels, when it is too slow to follow a drag.
class Preview {
 public:
  /// Each step quarters the voxels; a shrink divides each side of the image.
  struct Coarseness {
    int voxel_steps = 0;
    int shrink = 1;

    bool operator==(const Coarseness&) const = default;
  };

  /// Volumes that follow the view are read through `blocks`.
  explicit Preview(std::shared_ptr<kernels::Backend> backend, std::shared_ptr<BlockCache> blocks = nullptr)
      : backend_(std::move(backend)), blocks_(std::move(blocks)) {}

  /// Lets go of volumes that the scene no longer has.
  void follow(const Scene& scene);
  bool is_needed() const { return coarseness_ != Coarseness{}; }
  Coarseness coarseness() const { return coarseness_; }

  /// The frame may be smaller than the scene says, and may not be counted. `plan` is that of the exact
  /// picture.
  Frame render(const Scene& scene, const std::shared_ptr<const DetailPlan>& plan = nullptr);
  /// Averages the frames that `next` shows, so that rendering it need not.
  void load_ahead(const Scene& next);
  /// Takes the time that a frame of one sample a pixel took at the present coarseness.
  void adapt(const Frame& frame, double milliseconds);

 private:
  /// A source, a frame of it, and whether labels are picked from it.
  using FrameKey = std::tuple<SourceId, int, bool>;

  const std::shared_ptr<const Volume>& coarse_for(const Scene& scene, const Surface& surface);

  std::shared_ptr<kernels::Backend> backend_;
  std::shared_ptr<BlockCache> blocks_;
  /// The second was made from the first, for the present coarseness.
  std::shared_ptr<const DetailPlan> exact_plan_, coarse_plan_;
  std::vector<SceneSource> sources_;
  uint64_t revision_ = 0;
  /// It has its own pipeline, so that the exact surface is still there when the drag ends.
  std::optional<Pipeline> pipeline_;
  std::map<FrameKey, std::shared_ptr<const Volume>> coarse_volumes_;
  Coarseness coarseness_;
  int quick_frames_ = 0;
};

}  // namespace isolens
