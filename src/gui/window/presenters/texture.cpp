#include "gui/window/presenters/texture.h"

#include <fmt/format.h>
#include <glad/glad.h>

#include "kernels/error.h"

namespace isolens::gui {
namespace {

void forget_earlier_errors() {
  // The loop is bounded, since a lost context may report an error for ever.
  for (int i = 0; i < 16 && glGetError() != GL_NO_ERROR; ++i) {
  }
}

}  // namespace

Texture::Texture() {
  glGenTextures(1, &id_);
  glBindTexture(GL_TEXTURE_2D, id_);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
}

Texture::~Texture() { glDeleteTextures(1, &id_); }

int Texture::max_side() {
  GLint side = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &side);
  return side;
}

void Texture::resize(glm::ivec2 size) {
  if (size == size_) return;
  size_ = {0, 0};
  forget_earlier_errors();
  glBindTexture(GL_TEXTURE_2D, id_);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.x, size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  if (glGetError() != GL_NO_ERROR) {
    throw kernels::BackendError(fmt::format("the display has no room for {} × {} pixels", size.x, size.y));
  }
  size_ = size;
}

void Texture::upload(glm::ivec2 size, const Colour* pixels) {
  resize(size);
  glBindTexture(GL_TEXTURE_2D, id_);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

Image Texture::download() const {
  Image image{size_.x, size_.y, std::vector<Colour>(static_cast<size_t>(size_.x) * size_.y)};
  glBindTexture(GL_TEXTURE_2D, id_);
  glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.data());
  return image;
}

}  // namespace isolens::gui
