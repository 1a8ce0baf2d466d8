#pragma once

#include "gui/picture/placement.h"
#include "gui/window/presenters/texture.h"

namespace isolens::gui {

/// Copies the image onto the screen. It is resampled only when it or its place changes.
class ImageBlitter {
 public:
  ImageBlitter();
  ImageBlitter(const ImageBlitter&) = delete;
  ImageBlitter& operator=(const ImageBlitter&) = delete;
  ~ImageBlitter();

  void image_changed() { resampled_for_ = {}; }
  void draw(const Texture& image, const Placement& placement, int checker_size, int framebuffer_height);

 private:
  void resample(const Texture& image, const Placement& placement, int checker_size);

  unsigned int program_;
  unsigned int vertex_array_ = 0;
  unsigned int framebuffer_ = 0;
  Texture resampled_;
  Placement resampled_for_;
};

}  // namespace isolens::gui
