#include "tests/release/compare/picture.h"

#include <png.h>

#include <stdexcept>
#include <string_view>

namespace isolens::test::release {
namespace {

using namespace std::string_view_literals;

/// The rest of the first chunk whose type and data begin with `start`.
std::string chunk_after(std::string_view png, std::string_view start) {
  constexpr size_t signature_size = 8;
  constexpr size_t field_size = 4;
  // A chunk is its data's size, its type, its data and a checksum.
  for (size_t offset = signature_size; offset + 3 * field_size <= png.size();) {
    const size_t size = png_get_uint_32(reinterpret_cast<png_const_bytep>(png.data() + offset));
    const std::string_view chunk = png.substr(offset + field_size, field_size + size);
    if (chunk.starts_with(start)) return std::string(chunk.substr(start.size()));
    offset += 3 * field_size + size;
  }
  return {};
}

}  // namespace

Picture decode_png(const std::string& bytes) {
  png_image image{.version = PNG_IMAGE_VERSION};
  if (png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()) == 0)
    throw std::runtime_error(image.message);
  image.format = PNG_FORMAT_RGBA;
  Picture picture{image.width, image.height, std::vector<uint32_t>(size_t{image.width} * image.height)};
  if (png_image_finish_read(&image, nullptr, picture.pixels.data(), 0, nullptr) == 0)
    throw std::runtime_error(image.message);
  // A scene is in one kind of chunk or the other. An iTXt chunk has four empty fields before its text.
  picture.scene = chunk_after(bytes, "tEXtisolens\0"sv) + chunk_after(bytes, "iTXtisolens\0\0\0\0\0"sv);
  picture.resolution = chunk_after(bytes, "pHYs");
  return picture;
}

}  // namespace isolens::test::release
