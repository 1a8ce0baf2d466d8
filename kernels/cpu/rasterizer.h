#pragma once

#include "kernels/buffer.h"
#include "kernels/cpu/tile_raster.h"
#include "kernels/cpu/workers.h"

namespace isolens::kernels::cpu {

/// Bins primitives to tiles, and gives each tile to one thread, which draws from front to back. It keeps its
/// scratch memory between calls.
class Rasterizer {
 public:
  explicit Rasterizer(const std::shared_ptr<Memory>& memory) : vertices_(memory) {}

  void draw(Workers& workers, const Screen& screen, const Resolver& resolver);
  void trim();

 private:
  Buffer<BinnedVertex> vertices_;
  std::vector<Bins> runs_;
};

}  // namespace isolens::kernels::cpu
