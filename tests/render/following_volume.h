// Makes a small volume behave as one that is too large to be held.
#pragma once

#include <atomic>

#include "base/bad_data.h"
#include "scene/scene.h"
#include "volume/large/pyramid.h"

namespace isolens::testing {

/// Gives the voxels of another volume as a file would, and counts them.
class WatchedSource final : public VoxelSource {
 public:
  explicit WatchedSource(std::shared_ptr<const Volume> whole)
      : VoxelSource(*whole), whole_(std::move(whole)) {}

  void read(const FrameId& frame, const IndexBox& box, std::byte* destination,
            const Progress& progress) const override {
    if (fails) throw BadData("the disk has gone");
    voxels_read += box.count();
    whole_->read_box(frame, box, destination, progress);
  }
  bool is_on_demand() const override { return true; }
  glm::ivec3 chunk_dims(int /*resolution*/) const override { return chunk; }
  bool shows_chunks() const override { return true; }
  void visit_chunks(const FrameId& frame, const IndexBox& box, const ChunkVisitor& visit,
                    const Progress& progress) const override {
    progress.check();
    const IndexBox chunks = IndexBox::between(box.first / chunk, (box.end() - 1) / chunk + 1);
    for (size_t number = 0; number < chunks.count(); ++number)
      VoxelSource::visit_chunks(frame, box.overlap({chunks.voxel_at(number) * chunk, chunk}), visit,
                                progress);
  }

  glm::ivec3 chunk{8};
  mutable std::atomic<size_t> voxels_read = 0;
  std::atomic<bool> fails = false;

 private:
  std::shared_ptr<const Volume> whole_;
};

inline WatchedSource& source_of(const Scene& scene) {
  return dynamic_cast<WatchedSource&>(*scene.first_volume()->voxel_source());
}

/// Returns the same scene, with a first volume that is read in blocks of 16 voxels.
inline Scene following_view(Scene scene) {
  const std::shared_ptr<const Volume> whole = scene.first_volume();
  const auto large = std::make_shared<Volume>(VolumeInfo(*whole), std::make_shared<WatchedSource>(whole));
  large->follows_view = true;
  large->set_pyramid(make_pyramid(*large, {.block_side = 16, .most_overview_bytes = 1 << 15}));
  scene.sources.front().volume = large;
  return scene;
}

}  // namespace isolens::testing
