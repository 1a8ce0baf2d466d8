#include "io/formats/png/png_slice.h"

#include <png.h>

#include <algorithm>
#include <csetjmp>
#include <new>

#include "base/os/large_memory.h"
#include "io/decode/message.h"
#include "io/decode/text.h"

namespace isolens {
namespace {

/// libpng's simple interface would convert 16-bit values to linear light.
class Decoder {
 public:
  explicit Decoder(Source& source)
      : source_(source),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, ignore)),
        info_(png_create_info_struct(png_)) {
    if (info_ == nullptr) throw std::bad_alloc();
    png_set_read_fn(png_, this, read);
  }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

  /// libpng leaves `work` with a long jump when it fails, so `work` must own nothing.
  template <class Work>
  void run(Work work) {
    if (setjmp(png_jmpbuf(png_)) != 0) {
      source_.progress().check();
      throw BadData(error_);
    }
    work(png_, info_);
  }

 private:
  static void fail(png_structp png, png_const_charp message) {
    std::string& error = static_cast<Decoder*>(png_get_error_ptr(png))->error_;
    if (error.empty()) error = "the PNG is corrupt: " + printable(message);
    png_longjmp(png, 1);
  }
  static void ignore(png_structp /*png*/, png_const_charp /*message*/) {}
  static void read(png_structp png, png_bytep bytes, size_t size) {
    Decoder& decoder = *static_cast<Decoder*>(png_get_io_ptr(png));
    try {
      return decoder.source_.read_into(std::as_writable_bytes(std::span(bytes, size)), "a part of the PNG");
    } catch (const std::exception& error) {
      decoder.error_ = error.what();
    }
    png_error(png, "");
  }

  Source& source_;
  std::string error_;
  png_structp png_;
  png_infop info_;
};

}  // namespace

Slice read_png_slice(Source& source) {
  const uint64_t file_size = source.max_remaining();
  Decoder decoder(source);
  Slice slice;
  SliceShape& shape = slice.shape;
  int passes = 1;
  png_colorp palette = nullptr;
  int colours = 0;
  decoder.run([&](png_structp png, png_infop info) {
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(png, info);
    png_set_packing(png);
    png_set_strip_alpha(png);
    if (std::endian::native == std::endian::little) png_set_swap(png);
    passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE) png_get_PLTE(png, info, &palette, &colours);
    shape = {png_get_image_width(png, info),
             png_get_image_height(png, info),
             png_get_channels(png, info),
             {.size = png_get_bit_depth(png, info) / 8U}};
  });
  if (shape.size() / 8 / max_deflate_ratio > file_size)
    refuse("the file is truncated: it is too short to hold {}", shape.text());
  require_memory(shape.size());
  slice.values = os::allocate_large(shape.size());
  auto* const values = reinterpret_cast<png_bytep>(slice.values.get());
  decoder.run([&](png_structp png, png_infop /*info*/) {
    for (size_t row = 0; row < shape.height * static_cast<size_t>(passes); ++row) {
      png_read_row(png, values + row % shape.height * (shape.size() / shape.height), nullptr);
    }
    png_read_end(png, nullptr);
  });
  const auto is_grey = [](png_color colour) {
    return colour.red == colour.green && colour.red == colour.blue;
  };
  if (colours > 0 && std::all_of(palette, palette + colours, is_grey)) {
    for (png_byte& value : std::span(values, shape.size()))
      value = palette[std::min<int>(value, colours - 1)].red;
  }
  return slice;
}

PixelDensity read_png_density(Source& source) {
  png_uint_32 across = 0;
  png_uint_32 down = 0;
  int unit = PNG_RESOLUTION_UNKNOWN;
  Decoder(source).run([&](png_structp png, png_infop info) {
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, reinterpret_cast<png_const_bytep>("pHYs"),
                                1);
    png_read_info(png, info);
    png_get_pHYs(png, info, &across, &down, &unit);
  });
  constexpr double millimetres_per_metre = 1000;
  return {{across, down}, unit == PNG_RESOLUTION_METER ? millimetres_per_metre : 0.0};
}

}  // namespace isolens
