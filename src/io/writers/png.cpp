#include "io/writers/png.h"

#include <fmt/format.h>
#include <libdeflate.h>
#include <zlib-ng.h>

#include <algorithm>
#include <cmath>
#include <new>
#include <vector>

#include "base/chunks.h"
#include "base/errors.h"
#include "base/os/files.h"
#include "io/decode/byte_order.h"

namespace isolens {
namespace {

using namespace std::string_view_literals;

using Write = std::function<void(std::string_view bytes)>;

Write writer_to(os::OutputFile& file) {
  return [&file](std::string_view bytes) { file.write(bytes); };
}

void write_chunk(const Write& write, std::string_view type, std::string_view data) {
  std::string chunk;
  append_number(chunk, static_cast<uint32_t>(data.size()), std::endian::big);
  chunk.append(type).append(data);
  append_number(chunk, libdeflate_crc32(0, chunk.data() + 4, chunk.size() - 4), std::endian::big);
  write(chunk);
}

void write_resolution(const Write& write, double dots_per_inch) {
  constexpr double metres_per_inch = 0.0254;
  constexpr char unit_is_metre = 1;
  std::string one_axis;
  append_number(one_axis, static_cast<uint32_t>(std::lround(dots_per_inch / metres_per_inch)),
                std::endian::big);
  write_chunk(write, "pHYs", one_axis + one_axis + unit_is_metre);
}

void write_header(const Write& write, const PngSource& source) {
  write("\x89PNG\r\n\x1a\n");
  std::string header;
  append_number(header, source.width, std::endian::big);
  append_number(header, source.height, std::endian::big);
  constexpr std::string_view rgba8_not_interlaced = "\x08\x06\0\0\0"sv;
  write_chunk(write, "IHDR", header.append(rgba8_not_interlaced));
  constexpr std::string_view perceptual_intent = "\0"sv;
  write_chunk(write, "sRGB", perceptual_intent);
  if (source.dots_per_inch > 0) write_resolution(write, source.dots_per_inch);
  if (source.scene_text.empty()) return;
  // More programs keep a tEXt chunk, but it cannot hold UTF-8.
  const bool is_ascii =
      std::ranges::all_of(source.scene_text, [](unsigned char byte) { return byte < 0x80; });
  constexpr std::string_view uncompressed_in_no_language = "\0\0\0\0\0"sv;
  const std::string_view separator = is_ascii ? "\0"sv : uncompressed_in_no_language;
  write_chunk(write, is_ascii ? "tEXt" : "iTXt",
              std::string(png_scene_keyword).append(separator) + source.scene_text);
}

/// A strip of rows is compressed by itself, into deflate blocks that others can follow.
struct Strip {
  std::string packed;
  uint32_t checksum = 0;
  size_t size = 0;
};

/// `rows` starts with the row above the strip. Each is stored as its difference from the one above it.
Strip pack_strip(std::span<const Colour> rows, size_t width) {
  constexpr uint8_t filter_up = 2;
  const size_t row_size = width * sizeof(Colour);
  const size_t count = rows.size() / width - 1;
  std::vector<uint8_t> filtered(count * (row_size + 1), filter_up);
  for (size_t y = 0; y < count; ++y) {
    const auto* const above = reinterpret_cast<const uint8_t*>(&rows[y * width]);
    std::transform(above + row_size, above + 2 * row_size, above, &filtered[y * (row_size + 1) + 1],
                   std::minus<uint8_t>());
  }

  // On shaded surfaces, higher levels and other filters take several times as long and save little. zlib-ng's
  // level 1 has no Huffman codes of its own, and gives much larger files.
  constexpr int level = 2;
  constexpr int default_memory_level = 8;
  zng_stream stream{};
  if (zng_deflateInit2(&stream, level, Z_DEFLATED, -MAX_WBITS, default_memory_level, Z_DEFAULT_STRATEGY) !=
      Z_OK)
    throw std::bad_alloc();
  constexpr size_t room_to_flush = 16;
  Strip strip{std::string(zng_deflateBound(&stream, filtered.size()) + room_to_flush, '\0'),
              libdeflate_adler32(1, filtered.data(), filtered.size()), filtered.size()};
  stream.next_in = filtered.data();
  stream.avail_in = static_cast<uint32_t>(filtered.size());
  stream.next_out = reinterpret_cast<uint8_t*>(strip.packed.data());
  stream.avail_out = static_cast<uint32_t>(strip.packed.size());
  zng_deflate(&stream, Z_SYNC_FLUSH);
  strip.packed.resize(stream.total_out);
  zng_deflateEnd(&stream);
  return strip;
}

/// Gathers rows until there are strips enough for many threads.
class RowEncoder {
 public:
  RowEncoder(const Write& write, size_t width)
      : write_(write),
        width_(width),
        strip_rows_(strip_pixels / width + 1),
        rows_(width, Colour{0, 0, 0, 0}) {
    rows_.reserve(capacity());
    constexpr std::string_view zlib_header = "\x78\x01";
    write_chunk(write_, "IDAT", zlib_header);
  }

  void add(std::span<const Colour> rows) {
    while (!rows.empty()) {
      const auto part = rows.first(std::min(rows.size(), capacity() - rows_.size()));
      rows_.insert(rows_.end(), part.begin(), part.end());
      rows = rows.subspan(part.size());
      if (rows_.size() == capacity()) flush();
    }
  }

  void finish() {
    flush();
    constexpr std::string_view empty_last_block = "\x03\0"sv;
    std::string end(empty_last_block);
    append_number(end, checksum_, std::endian::big);
    write_chunk(write_, "IDAT", end);
  }

 private:
  /// Smaller strips would compress worse, since each starts with an empty dictionary.
  static constexpr size_t strip_pixels = 1 << 16;
  static constexpr size_t strips_at_once = 64;

  size_t capacity() const { return (strips_at_once * strip_rows_ + 1) * width_; }

  void flush() {
    const auto strips = map_chunks(rows_.size() / width_ - 1, strip_rows_, [&](size_t first, size_t end) {
      return pack_strip(std::span(rows_).subspan(first * width_, (end - first + 1) * width_), width_);
    });
    for (const Strip& strip : strips) {
      write_chunk(write_, "IDAT", strip.packed);
      checksum_ = zng_adler32_combine(checksum_, strip.checksum, static_cast<z_off64_t>(strip.size));
    }
    rows_.erase(rows_.begin(), rows_.end() - static_cast<std::ptrdiff_t>(width_));
  }

  const Write& write_;
  size_t width_;
  size_t strip_rows_;
  /// This holds the last row that was written, then those that wait.
  std::vector<Colour> rows_;
  uint32_t checksum_ = 1;
};

void encode(const Write& write, const PngSource& source, const std::filesystem::path& path) {
  if (source.width < 1 || source.height < 1) throw OutputError(path.string(), "there is no picture to save");
  write_header(write, source);
  RowEncoder encoder(write, static_cast<size_t>(source.width));
  size_t pixels = 0;
  source.draw([&](std::span<const Colour> rows) {
    encoder.add(rows);
    pixels += rows.size();
  });
  if (pixels != static_cast<size_t>(source.width) * static_cast<size_t>(source.height)) {
    throw OutputError(path.string(), "the picture's pixels do not match its size");
  }
  encoder.finish();
  write_chunk(write, "IEND", {});
}

PngSource source_of(const Image& image, std::string_view scene_text) {
  return {image.width, image.height, [&image](const TakeRows& take) { take(image.pixels); },
          std::string(scene_text)};
}

}  // namespace

void stream_png(const std::filesystem::path& path, const PngSource& source) {
  os::OutputFile file(path);
  encode(writer_to(file), source, path);
  file.commit();
}

void write_png(const std::filesystem::path& path, const Image& image, std::string_view scene_text,
               double dots_per_inch) {
  PngSource source = source_of(image, scene_text);
  source.dots_per_inch = dots_per_inch;
  stream_png(path, source);
}

std::string encode_png(const Image& image) {
  std::string file;
  encode([&](std::string_view bytes) { file += bytes; }, source_of(image, {}), "a PNG");
  return file;
}

std::filesystem::path stream_new_png(const std::filesystem::path& folder, std::string_view stem,
                                     const PngSource& source) {
  std::error_code error;
  const std::filesystem::path base =
      folder.empty() ? std::filesystem::current_path(error) : std::filesystem::absolute(folder, error);
  if (error) throw OutputError(folder.string(), error.message());
  // Samples have colons in their names, which many file systems refuse.
  std::string name(stem);
  std::ranges::replace_if(
      name, [](char letter) { return "/\\:"sv.find(letter) != std::string_view::npos; }, '-');
  const auto numbered = [&](int number) { return base / fmt::format("{}-{:03}.png", name, number); };

  os::OutputFile file(numbered(1), os::OutputFile::Mode::add);
  encode(writer_to(file), source, numbered(1));
  int number = 1;
  while (!file.commit_if_free(numbered(number))) ++number;
  return numbered(number);
}

}  // namespace isolens
