#include "io/formats/png/read_image.h"

#include <png.h>

#include <memory>
#include <string>
#include <vector>

#include "base/bad_data.h"
#include "base/errors.h"
#include "base/os/files.h"
#include "io/streams/byte_stream.h"

namespace isolens {
namespace {

Image decode(const std::filesystem::path& path) {
  const os::InputFile file(path);
  constexpr uint64_t max_file_size = uint64_t{1} << 32;
  if (file.size() > max_file_size) throw BadData("it is past the limit of 4 GiB for a PNG");
  std::vector<std::byte> bytes(file.size());
  bytes.resize(file.read_at(0, bytes));
  if (bytes.empty()) throw BadData("the file is empty");

  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  const std::unique_ptr<png_image, void (*)(png_image*)> owner(&png, png_image_free);
  const auto check = [&](int succeeded) {
    if (succeeded == 0) throw BadData(std::string("it is not a whole PNG: ") + png.message);
  };
  check(png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()));
  if (png.width > kernels::max_image_side || png.height > kernels::max_image_side) {
    throw BadData("it is past the limit of " + std::to_string(kernels::max_image_side) + " pixels a side");
  }
  const size_t count = size_t{png.width} * png.height;
  if (count / 8 > bytes.size() * max_deflate_ratio) throw BadData("it is too short to hold its pixels");

  png.format = PNG_FORMAT_RGBA;
  // Otherwise 16-bit files that name no colour space are taken as linear, unlike in any image viewer.
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  Image image{static_cast<int>(png.width), static_cast<int>(png.height), std::vector<Colour>(count)};
  check(png_image_finish_read(&png, nullptr, image.pixels.data(), 0, nullptr));
  return image;
}

}  // namespace

Image read_png(const std::filesystem::path& path) {
  try {
    return decode(path);
  } catch (const BadData& error) {
    throw InputError(path.string(), error.what());
  }
}

}  // namespace isolens
