#pragma once

#include "kernels/buffer.h"
#include "kernels/cpu/tile_raster.h"
#include "kernels/cpu/workers.h"

namespace isolens::kernels::cpu {

/// Projects, bins primitives to tiles, and gives each tile to one thread. It keeps its scratch memory between
/// calls.
class Rasterizer {
 public:
  explicit Rasterizer(const std::shared_ptr<Memory>& memory) : projected_(memory) {}

  void draw(Workers& workers, const Screen& screen, const Resolver& resolver);
  void trim();

 private:
  Buffer<ScreenVertex> projected_;
  std::vector<Bins> runs_;
};

}  // namespace isolens::kernels::cpu
