// A volume is a description and a source of voxels.
//
//   const FrameVoxels frame = volume.load_frame(3);   // Its voxels live for as long as `frame` does.
//   use(frame.voxels());
//   const double highest = volume.statistics(3).max;  // This is worked out once for each revision.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "volume/statistics.h"
#include "volume/voxel_source.h"

namespace isolens {

class LabelIndex;
struct Pyramid;

/// Holds a whole frame on the host. It keeps its voxels alive, and is cheap to copy.
class FrameVoxels {
 public:
  FrameVoxels() = default;
  FrameVoxels(const VolumeInfo& info, SharedBytes bytes)
      : voxels_{bytes.get(), info.type, info.grid(), info.slope, info.intercept}, bytes_(std::move(bytes)) {}

  const kernels::Voxels& voxels() const& { return voxels_; }
  /// The voxels of a temporary would be freed while they are in use.
  void voxels() const&& = delete;
  const SharedBytes& bytes() const { return bytes_; }

 private:
  kernels::Voxels voxels_;
  SharedBytes bytes_;
};

/// It is shared as const once it is made, and then any thread may call it.
///
/// Where `is_on_demand`, whatever needs voxels may wait for the disk, and throws InputError if a file has
/// changed or is damaged. Calls that take a Progress throw Cancelled when it says so.
class Volume : public VolumeInfo {
 public:
  Volume();
  /// With no source it only describes a volume, and has no statistics.
  explicit Volume(VolumeInfo info, std::shared_ptr<VoxelSource> voxel_source = nullptr);
  Volume(Volume&& other) noexcept;
  Volume& operator=(Volume&& other) noexcept;
  ~Volume();

  /// The source must have been made for the present `dims`, `frames` and `type`.
  void set_source(std::shared_ptr<VoxelSource> voxel_source);
  /// Owns `bytes`, which hold frame after frame of the present `dims` and `type`.
  void set_voxels(std::shared_ptr<std::byte[]> bytes);
  /// Does the same with new memory, which the caller fills.
  std::byte* allocate_voxels();
  /// Returns all frames if the volume owns them, or else null. Call `mark_changed` after writing to them.
  std::shared_ptr<std::byte[]> owned_bytes() const;

  const std::shared_ptr<VoxelSource>& voxel_source() const { return voxel_source_; }
  bool has_voxels() const { return voxel_source_ != nullptr; }
  bool is_on_demand() const { return voxel_source_ && voxel_source_->is_on_demand(); }
  /// Whatever is made from the voxels is valid while this stays the same.
  uint64_t revision() const { return voxel_source_ ? voxel_source_->revision() : 0; }
  /// Says that the voxels were changed in place. Nothing may be reading them while they are written.
  void mark_changed() const { voxel_source_->mark_changed(); }

  /// Nothing is copied from an owned array or a contiguous borrowed one. Other frames are shared by all who
  /// hold them, and the most recent are kept. Throws std::out_of_range for a frame that is not there.
  FrameVoxels load_frame(int frame, const Progress& progress = {}) const;
  /// Does the same, but never waits: it returns nothing unless the frame is at hand.
  std::optional<FrameVoxels> loaded_frame(int frame) const;
  /// Loads a frame for a pass through many of them, and pushes no other frame out of the cache.
  FrameVoxels stream_frame(int frame, const Progress& progress) const;
  /// Fills `destination` with the stored values of a box, x fastest. Throws std::out_of_range.
  void read_box(const FrameId& frame, const IndexBox& box, std::byte* destination,
                const Progress& progress = {}) const;
  /// Shows the same values in parts, and perhaps from several threads.
  void visit_chunks(const FrameId& frame, const IndexBox& box, const ChunkVisitor& visit,
                    const Progress& progress = {}) const;

  /// Returns a voxel's value, which is read alone unless its frame is at hand.
  double value_at(int frame, const glm::ivec3& voxel) const;
  /// Describes a volume that is a box of one of these frames, and lies where that box does.
  VolumeInfo describe_frame(const IndexBox& box) const;

  /// Those of a large volume are the statistics of its stand-in.
  Statistics statistics(int frame = 0, const Progress& progress = {}) const;
  /// Covers all frames together, and streams through them in bounded memory.
  Statistics overall_statistics(const Progress& progress = {}) const;
  /// Covers only those frames whose statistics have been worked out. It never waits or throws, so the
  /// window's thread may call it. After `open_volume` it covers the first frame, or all that are in memory.
  Statistics known_statistics() const;
  /// Returns the presets, or else what suits the first frame that is not constant: always one at least.
  std::vector<SuggestedSurface> suggested_surfaces(const Progress& progress = {}) const;
  /// The same for any frame. Each channel has its own, which a time series keeps throughout. A frame of
  /// unknown kind has its own only if those of the first give no surface in it.
  std::vector<SuggestedSurface> suggested_surfaces_in(int frame, const Progress& progress = {}) const;
  /// Looks at that frame alone.
  Suggestion own_suggestion(int frame, const Progress& progress = {}) const;
  /// Whether the header, or else a guess from the frame or from the first frame, says that it is a label map.
  bool holds_labels(int frame = 0) const;

  /// Takes over the statistics and the guesses of a volume with the same voxels, which may lie elsewhere.
  void take_findings_of(const Volume& other);

  /// A stand-in is a small volume with a sample of these voxels. It takes their place in guesses: what the
  /// values are, which surfaces suit them, and the slices' first window. Measures are never taken from it.
  void set_stand_in(std::shared_ptr<const Volume> stand_in) { stand_in_ = std::move(stand_in); }
  const Volume& for_guesses() const { return stand_in_ ? *stand_in_ : *this; }
  /// Returns the stand-in only where the volume is too large to be loaded.
  const Volume& whole_or_sample() const { return is_large() ? for_guesses() : *this; }

  /// A large volume has a pyramid, whose sample is its stand-in. If it `follows_view`, no frame can be
  /// loaded.
  void set_pyramid(std::shared_ptr<const Pyramid> pyramid);
  bool is_large() const { return pyramid_ != nullptr; }
  const Pyramid& pyramid() const { return *pyramid_; }
  /// Returns the volume with nothing estimated, so that its statistics read every voxel.
  const Volume& for_measures() const;
  /// Throws a SettingError which says that `work` cannot be done on a volume that follows the view.
  [[noreturn]] void reject_whole(std::string_view work) const;

  /// Takes the frame's values for labels. Throws InputError unless they are whole numbers.
  std::shared_ptr<const LabelIndex> label_index(int frame, const Progress& progress = {}) const;
  /// Does the same, but never waits: it returns null unless the index is at hand.
  std::shared_ptr<const LabelIndex> known_label_index(int frame) const;

  /// Returns the volume that `make` gave earlier, if it is still in use and `is_wanted` accepts it.
  std::shared_ptr<const Volume> derived(const std::function<bool(const Volume&)>& is_wanted,
                                        const std::function<std::shared_ptr<const Volume>()>& make) const;

  /// Calls `compute` once for each revision and key. A key is a frame's number, or negative for all frames.
  uint64_t cached_hash(int key, const std::function<uint64_t()>& compute) const;

 private:
  struct Caches;

  void require_frame(int frame) const;
  void require_box(const FrameId& frame, const IndexBox& box) const;

  std::shared_ptr<VoxelSource> voxel_source_;
  std::unique_ptr<Caches> caches_;
  std::shared_ptr<const Volume> stand_in_;
  std::shared_ptr<const Pyramid> pyramid_;
};

}  // namespace isolens
