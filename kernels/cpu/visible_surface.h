#pragma once

#include <vector>

#include "kernels/cpu/lazy_bricks.h"
#include "kernels/cpu/tile_raster.h"
#include "kernels/cpu/workers.h"

namespace isolens::kernels::cpu {

/// Bins the boxes of a surface's bricks to tiles. A tile goes through them from front to back, and a brick is
/// extracted when a tile first finds that it may be seen. It keeps its scratch memory between calls.
class VisibleSurface {
 public:
  explicit VisibleSurface(const std::shared_ptr<Memory>& memory) : bricks_(memory) {}

  void draw(Workers& workers, const SurfaceDraw& draw, const Viewport& viewport,
            const FragmentMerger& merger);
  void trim();

 private:
  /// Returns the bricks that are in view, whose places in that list the boxes get.
  std::vector<uint32_t> bin_boxes(Workers& workers, const SurfaceDraw& draw, const Extraction& extraction,
                                  const Screen& screen);
  void draw_boxes(int tile, const FragmentMerger& merger);

  /// A box is a Group whose `first` is the place of its brick, and whose `mask` has the bit of its cube.
  std::vector<Bins> runs_;
  LazyBricks bricks_;
};

}  // namespace isolens::kernels::cpu
