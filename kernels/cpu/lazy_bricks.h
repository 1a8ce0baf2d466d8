#pragma once

#include <tbb/spin_mutex.h>

#include <atomic>
#include <span>
#include <vector>

#include "kernels/cpu/binning.h"
#include "kernels/partial_mesh.h"

namespace isolens::kernels::cpu {

/// Some bricks of a surface. Each is extracted and binned by the first thread that asks for it.
class LazyBricks {
 public:
  /// `groups` throws this when a brick finds no room.
  struct Full {};

  explicit LazyBricks(const std::shared_ptr<Memory>& memory) : memory_(memory) {}

  /// The draw and its extraction must last for as long as the bricks are used.
  void start(const SurfaceDraw& draw, const Extraction& extraction, const Viewport& viewport,
             std::vector<uint32_t> bricks);
  /// Forgets what was extracted, and doubles the arrays. If memory is short, they stay as they are for as
  /// long as they are large enough to finish some tiles.
  void make_room(bool has_finished_tiles);
  void trim();

  /// Returns the primitives of the brick at a place in the list. `cubes` has a bit for each of its cubes that
  /// may be seen, and the result is empty if none of those holds a cell. Any thread may ask.
  std::span<const TiledGroup> groups(uint32_t place, uint32_t cubes);
  bool is_full() const { return is_full_; }
  const Screen& screen() const { return screen_; }

 private:
  struct Slot {
    /// A brick takes some microseconds, so another thread that needs it does best to wait awake.
    tbb::spin_mutex mutex;
    bool is_extracted = false;
    /// Once its voxels were read, only the cubes that hold cells keep their bits.
    uint32_t cubes = ~0U;
    std::vector<TiledGroup> groups;
  };

  void restart(MeshSize capacity);
  void extract(uint32_t place, uint32_t cubes, Slot& slot);

  std::shared_ptr<Memory> memory_;
  PartialMesh mesh_{memory_};
  Buffer<BinnedVertex> binned_{memory_};

  const SurfaceDraw* draw_ = nullptr;
  const Extraction* extraction_ = nullptr;
  Screen screen_{};
  std::vector<uint32_t> bricks_;
  std::vector<Slot> slots_;
  /// A brick that is extracted again after a restart counts only once.
  std::vector<uint8_t> is_tallied_;
  std::atomic<uint64_t> vertices_ = 0, faces_ = 0;
  std::atomic<bool> is_full_ = false;
};

}  // namespace isolens::kernels::cpu
