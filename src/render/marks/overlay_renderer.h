#pragma once

#include <list>

#include "render/marks/device_sprites.h"
#include "render/marks/mark_list.h"

namespace isolens {

/// Lays marks over finished pixels. Drawing one takes the host longer than a whole frame takes a GPU, so each
/// is kept for as long as it stays the same.
class OverlayRenderer {
 public:
  explicit OverlayRenderer(kernels::Backend& backend) : backend_(backend) {}

  void load(const std::vector<Mark>& marks);
  /// Draws over rows [top, bottom) of an image of that width. `pixels` is the first of row `top`.
  void queue(int width, int top, int bottom, Colour* pixels) const;

 private:
  struct Loaded {
    Loaded(Mark drawn, const std::shared_ptr<kernels::Memory>& memory);

    Mark mark;
    DeviceSprites sprites;
  };

  kernels::Backend& backend_;
  std::list<Loaded> loaded_;
};

}  // namespace isolens
