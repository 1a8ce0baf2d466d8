#pragma once

#include <glm/vec2.hpp>

#include "base/image.h"

namespace isolens::gui {

/// An RGBA8 texture of one level, in the current OpenGL context.
class Texture {
 public:
  Texture();
  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;
  ~Texture();

  /// The longest side that the driver allows.
  static int max_side();

  /// A new size discards the contents. Throws kernels::BackendError, and is then empty.
  void resize(glm::ivec2 size);
  void upload(glm::ivec2 size, const Colour* pixels);
  Image download() const;

  unsigned int id() const { return id_; }
  glm::ivec2 size() const { return size_; }

 private:
  unsigned int id_ = 0;
  glm::ivec2 size_{0};
};

}  // namespace isolens::gui
