#include "io/writers/png.h"

#include <libdeflate.h>

#include <algorithm>
#include <format>
#include <memory>
#include <new>
#include <string>

#include "core/chunks.h"
#include "core/errors.h"
#include "core/os/files.h"
#include "core/os/large_memory.h"
#include "io/byte_order.h"

namespace isolens {
namespace {

using namespace std::string_view_literals;

// On shaded surfaces, higher levels and other filters take up to three times as long and save little.
constexpr int compression_level = 1;
constexpr size_t max_chunk_size = 1 << 24;

void write_chunk(os::OutputFile& file, std::string_view type, std::span<const std::byte> data) {
  std::string start;
  append_number(start, static_cast<uint32_t>(data.size()), std::endian::big);
  start += type;
  uint32_t checksum = libdeflate_crc32(0, std::to_address(type.begin()), type.size());
  if (!data.empty()) checksum = libdeflate_crc32(checksum, data.data(), data.size());
  std::string end;
  append_number(end, checksum, std::endian::big);
  file.write(start);
  file.write(data);
  file.write(end);
}

void write_header(os::OutputFile& file, const Image& image, std::string_view scene_text) {
  file.write("\x89PNG\r\n\x1a\n");
  std::string header;
  append_number(header, image.width, std::endian::big);
  append_number(header, image.height, std::endian::big);
  constexpr std::string_view rgba8_not_interlaced = "\x08\x06\0\0\0"sv;
  header += rgba8_not_interlaced;
  write_chunk(file, "IHDR", std::as_bytes(std::span(header)));
  constexpr std::array perceptual_intent{std::byte{0}};
  write_chunk(file, "sRGB", perceptual_intent);
  if (scene_text.empty()) return;
  constexpr std::string_view uncompressed_in_no_language = "\0\0\0\0\0"sv;
  const std::string text =
      std::string(png_scene_keyword).append(uncompressed_in_no_language).append(scene_text);
  write_chunk(file, "iTXt", std::as_bytes(std::span(text)));
}

/// Each row as its difference from the row above, after a byte that says so.
void filter_rows(const Image& image, uint8_t* filtered) {
  constexpr uint8_t filter_up = 2;
  const size_t row_size = static_cast<size_t>(image.width) * sizeof(Colour);
  const auto* const pixels = reinterpret_cast<const uint8_t*>(image.pixels.data());
  for_each_chunk(static_cast<size_t>(image.height), 64, [=](size_t first, size_t end) {
    for (size_t y = first; y < end; ++y) {
      const uint8_t* const row = pixels + y * row_size;
      uint8_t* const result = filtered + y * (row_size + 1);
      result[0] = filter_up;
      if (y == 0) {
        std::copy_n(row, row_size, result + 1);
      } else {
        std::transform(row, row + row_size, row - row_size, result + 1, std::minus<uint8_t>());
      }
    }
  });
}

void encode(os::OutputFile& file, const Image& image, std::string_view scene_text) {
  const size_t filtered_size = image.pixels.size() * sizeof(Colour) + static_cast<size_t>(image.height);
  const auto filtered = os::allocate_large(filtered_size);
  filter_rows(image, reinterpret_cast<uint8_t*>(filtered.get()));

  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(compression_level), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  const size_t capacity = libdeflate_zlib_compress_bound(compressor.get(), filtered_size);
  const auto packed = os::allocate_large(capacity);
  const size_t size =
      libdeflate_zlib_compress(compressor.get(), filtered.get(), filtered_size, packed.get(), capacity);

  write_header(file, image, scene_text);
  for (size_t done = 0; done < size; done += max_chunk_size) {
    write_chunk(file, "IDAT", {packed.get() + done, std::min(max_chunk_size, size - done)});
  }
  write_chunk(file, "IEND", {});
}

void check_image(const std::filesystem::path& path, const Image& image) {
  if (image.width < 1 || image.height < 1 ||
      image.pixels.size() != static_cast<size_t>(image.width) * static_cast<size_t>(image.height)) {
    throw OutputError(path.string(), "there is no picture to save");
  }
}

}  // namespace

void write_png(const std::filesystem::path& path, const Image& image, std::string_view scene_text) {
  check_image(path, image);
  os::OutputFile file(path);
  encode(file, image, scene_text);
  file.commit();
}

std::filesystem::path write_new_png(const std::filesystem::path& folder, std::string_view stem,
                                    const Image& image, std::string_view scene_text) {
  std::error_code error;
  const std::filesystem::path base = std::filesystem::absolute(folder / ".", error).parent_path();
  if (error) throw OutputError(folder.string(), error.message());
  // Samples have colons in their names, which many file systems refuse.
  std::string name(stem);
  std::ranges::replace_if(
      name, [](char letter) { return "/\\:"sv.find(letter) != std::string_view::npos; }, '-');
  const auto numbered = [&](int number) { return base / std::format("{}-{:03}.png", name, number); };

  check_image(numbered(1), image);
  os::OutputFile file(numbered(1), os::OutputFile::Mode::add);
  encode(file, image, scene_text);
  int number = 1;
  while (!file.commit_if_free(numbered(number))) ++number;
  return numbered(number);
}

}  // namespace isolens
