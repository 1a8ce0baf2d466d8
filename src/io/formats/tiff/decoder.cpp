#include "io/formats/tiff/decoder.h"

#include <fmt/format.h>
#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <memory>
#include <new>
#include <string_view>
#include <utility>
#include <vector>

#include "base/os/large_memory.h"
#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/formats/tiff/libtiff.h"

namespace isolens {
namespace {

/// libtiff may take twice the file's size at once, and this much more. The size counts only up to a limit,
/// since a compressed file's is a loose bound.
constexpr uint64_t spare_allocation = 64 << 20;
constexpr uint64_t max_counted_size = uint64_t{1} << 40;

ElementType element_of(TIFF* handle) {
  using enum ElementType::Kind;
  const auto bits = tiff_field<uint16_t>(handle, TIFFTAG_BITSPERSAMPLE);
  const auto format = tiff_field<uint16_t>(handle, TIFFTAG_SAMPLEFORMAT);
  const bool is_whole = bits == 8 || bits == 16 || bits == 32 || bits == 64;
  const bool is_unsigned = format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID;
  if (is_unsigned && bits > 0 && bits < 16) return {unsigned_integer, bits <= 8 ? 1U : 2U};
  if (is_unsigned && is_whole) return {unsigned_integer, bits / 8U};
  if (format == SAMPLEFORMAT_INT && is_whole) return {signed_integer, bits / 8U};
  if (format == SAMPLEFORMAT_IEEEFP && is_whole && bits > 8) return {real, bits / 8U};
  refuse("its samples, of {} bits in SampleFormat {}, are not supported", bits, format);
}

/// Copies `count` samples of `bits` each to every `stride`th element. Narrow ones start at a byte's top.
void copy_samples(const std::byte* from, size_t bits, size_t count, std::byte* to, size_t element_size,
                  size_t stride) {
  if (bits == 8 * element_size && stride == 1) {
    std::memcpy(to, from, count * element_size);
    return;
  }
  for (size_t i = 0; i < count; ++i) {
    std::byte* const place = to + i * stride * element_size;
    if (bits == 8 * element_size) {
      std::memcpy(place, from + i * element_size, element_size);
      continue;
    }
    uint16_t value = 0;
    for (size_t bit = i * bits; bit < (i + 1) * bits; ++bit) {
      value = static_cast<uint16_t>(value << 1 | (static_cast<int>(from[bit / 8]) >> (7 - bit % 8) & 1));
    }
    if (element_size == 1) *place = static_cast<std::byte>(value);
    if (element_size == 2) std::memcpy(place, &value, 2);
  }
}

/// Whether the strips of an uncompressed page follow one another, and libtiff would hand them on unchanged.
bool has_contiguous_strips(TIFF* handle, const TiffPage& page) {
  const uint64_t rows =
      std::min<uint64_t>(tiff_field<uint32_t>(handle, TIFFTAG_ROWSPERSTRIP), page.shape.height);
  if (rows == 0 || page.plain_offset.value_or(0) == 0 || (page.is_planar && page.shape.channels > 1) ||
      tiff_field<uint16_t>(handle, TIFFTAG_FILLORDER) != FILLORDER_MSB2LSB ||
      tiff_field<uint16_t>(handle, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR)
    return false;
  const uint64_t row_size = page.shape.size() / page.shape.height;
  for (uint64_t row = 0; row < page.shape.height; row += rows) {
    const auto strip = static_cast<uint32_t>(row / rows);
    if (TIFFGetStrileOffset(handle, strip) != *page.plain_offset + row * row_size ||
        TIFFGetStrileByteCount(handle, strip) < std::min(rows, page.shape.height - row) * row_size)
      return false;
  }
  return true;
}

/// Tells whether a strip or a tile is not there, or too short to give `size` bytes.
bool is_missing(TIFF* handle, uint32_t block, uint64_t size) {
  return TIFFGetStrileOffset(handle, block) == 0 ||
         TIFFGetStrileByteCount(handle, block) < size / max_tiff_compression_ratio + 1;
}

}  // namespace

/// libtiff is C, so no exception may pass through it.
struct TiffDecoder::Callbacks {
  static TiffDecoder& self(thandle_t handle) { return *static_cast<TiffDecoder*>(handle); }

  static tmsize_t read(thandle_t handle, void* bytes, tmsize_t size) {
    TiffDecoder& decoder = self(handle);
    try {
      const size_t count = decoder.file_.bytes_.read_at(
          decoder.position_, {static_cast<std::byte*>(bytes), static_cast<size_t>(size)});
      decoder.position_ += count;
      if (count < static_cast<size_t>(size)) decoder.has_hit_end_ = true;
      return static_cast<tmsize_t>(count);
    } catch (const std::exception& error) {
      decoder.error_ = decoder.read_failure_ = error.what();
      return -1;
    }
  }
  static tmsize_t write(thandle_t /*handle*/, void* /*bytes*/, tmsize_t /*size*/) { return -1; }
  static toff_t size(thandle_t handle) { return self(handle).file_.bytes_.max_size(); }
  static toff_t seek(thandle_t handle, toff_t offset, int whence) {
    if (whence == SEEK_CUR) offset += self(handle).position_;
    if (whence == SEEK_END) offset += size(handle);
    return self(handle).position_ = offset;
  }
  static int close(thandle_t /*handle*/) { return 0; }

  static int note_error(TIFF* /*tiff*/, void* handle, const char* /*module*/, const char* form,
                        va_list values) {
    std::array<char, 256> text{};
    std::vsnprintf(text.data(), text.size(), form, values);
    if (self(handle).error_.empty()) self(handle).error_ = printable(text.data());
    return 1;
  }
  /// libjpeg only warns of damage, and fills the rest with grey. Of a JPEG that is smaller than its strip,
  /// libtiff leaves the rest unwritten; that of a tile may just lack the padding.
  static int note_warning(TIFF* tiff, void* handle, const char* module, const char* form, va_list values) {
    const bool is_damage =
        (module != nullptr && std::string_view(module) == "JPEGLib") ||
        (std::string_view(form).starts_with("Improper JPEG strip") && TIFFIsTiled(tiff) == 0);
    return is_damage ? note_error(tiff, handle, module, form, values) : 1;
  }
};

TiffDecoder::TiffDecoder(TiffFile& file) : file_(file) {
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                             TIFFOpenOptionsFree);
  if (!options) throw std::bad_alloc();
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), Callbacks::note_error, this);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), Callbacks::note_warning, this);
  TIFFOpenOptionsSetMaxSingleMemAlloc(
      options.get(),
      static_cast<tmsize_t>(std::min(file.bytes_.max_size(), max_counted_size) * 2 + spare_allocation));
  // The mode turns off memory mapping, and leaves strips as they are stored.
  handle_ = TIFFClientOpenExt("TIFF", "rmc", this, Callbacks::read, Callbacks::write, Callbacks::seek,
                              Callbacks::close, Callbacks::size, nullptr, nullptr, options.get());
  if (handle_ == nullptr) fail();
}

TiffDecoder::~TiffDecoder() { TIFFClose(handle_); }

void TiffDecoder::fail() const {
  file_.progress_->check();
  if (!read_failure_.empty()) throw BadData(read_failure_);
  refuse("the file is {}: {}", has_hit_end_ ? "truncated" : "corrupt",
         error_.empty() ? "libtiff cannot read it" : error_);
}

TiffPage TiffDecoder::describe_page() const {
  TiffPage page{.shape = {tiff_field<uint32_t>(handle_, TIFFTAG_IMAGEWIDTH),
                          tiff_field<uint32_t>(handle_, TIFFTAG_IMAGELENGTH),
                          tiff_field<uint16_t>(handle_, TIFFTAG_SAMPLESPERPIXEL), element_of(handle_)},
                .offset = TIFFCurrentDirOffset(handle_),
                .is_planar = tiff_field<uint16_t>(handle_, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE};
  if (std::max(page.shape.width, page.shape.height) > max_volume_side) {
    refuse("its size, {}, is past the limit of {} voxels a side", page.shape.text(), max_volume_side);
  }
  if (tiff_field<uint32_t>(handle_, TIFFTAG_IMAGEDEPTH) > 1)
    throw BadData("pages with an ImageDepth are not supported");
  const auto compression = tiff_field<uint16_t>(handle_, TIFFTAG_COMPRESSION);
  if (TIFFIsCODECConfigured(compression) == 0)
    refuse("its compression, number {}, is not supported", compression);
  if (compression == COMPRESSION_NONE && TIFFIsTiled(handle_) == 0 &&
      tiff_field<uint16_t>(handle_, TIFFTAG_BITSPERSAMPLE) == 8 * page.shape.element.size) {
    page.plain_offset = TIFFGetStrileOffset(handle_, 0);
    page.is_contiguous = has_contiguous_strips(handle_, page);
  }
  const auto photometric = tiff_field<uint16_t>(handle_, TIFFTAG_PHOTOMETRIC);
  page.is_rgb = photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_YCBCR;
  page.tile = {page.shape.width,
               std::min<uint64_t>(tiff_field<uint32_t>(handle_, TIFFTAG_ROWSPERSTRIP), page.shape.height)};
  if (TIFFIsTiled(handle_) != 0)
    page.tile = {tiff_field<uint32_t>(handle_, TIFFTAG_TILEWIDTH),
                 tiff_field<uint32_t>(handle_, TIFFTAG_TILELENGTH)};
  uint16_t count = 0;
  const uint64_t* offsets = nullptr;
  if (TIFFGetField(handle_, TIFFTAG_SUBIFD, &count, &offsets) != 0 && offsets != nullptr)
    page.reduced_offsets.assign(offsets, offsets + count);
  return page;
}

TiffPage TiffDecoder::describe_at(uint64_t offset) {
  if (TIFFCurrentDirOffset(handle_) != offset && TIFFSetSubDirectory(handle_, offset) == 0) fail();
  return describe_page();
}

void TiffDecoder::read(const TiffPage& page, const SliceRect& rect, std::byte* values) {
  within(fmt::format("page {}", page.number + 1), [&] {
    const TiffPage found = describe_at(page.offset);
    if (found.shape != page.shape) throw BadData("the file changed while it was read");
    error_.clear();
    has_hit_end_ = false;
    if (tiff_field<uint16_t>(handle_, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR) {
      if (tiff_field<uint16_t>(handle_, TIFFTAG_COMPRESSION) != COMPRESSION_JPEG)
        throw BadData("YCbCr is read only from JPEG");
      TIFFSetField(handle_, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    }
    // libtiff unpacks these in pairs, and never writes the last of an odd number.
    if (tiff_field<uint16_t>(handle_, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG && TIFFIsTiled(handle_) == 0 &&
        tiff_field<uint16_t>(handle_, TIFFTAG_BITSPERSAMPLE) == 12 && page.shape.width % 2 == 1) {
      throw BadData("strips of 12-bit JPEG are not supported at an odd width");
    }
    read_blocks(found, rect, values);
  });
}

/// A strip is a tile as wide as the page.
void TiffDecoder::read_blocks(const TiffPage& page, const SliceRect& rect, std::byte* values) {
  const SliceShape& shape = page.shape;
  const bool is_tiled = TIFFIsTiled(handle_) != 0;
  const uint64_t width = page.tile.x;
  const uint64_t height = page.tile.y;
  if (width == 0 || height == 0 || std::max(width, height) > max_volume_side)
    refuse("its strips or tiles are {}x{}", width, height);
  const size_t bits = tiff_field<uint16_t>(handle_, TIFFTAG_BITSPERSAMPLE);
  const size_t planes = page.is_planar ? shape.channels : 1;
  const size_t row_size = (width * (shape.channels / planes) * bits + 7) / 8;
  const size_t across = (shape.width + width - 1) / width;
  const size_t per_plane = across * ((shape.height + height - 1) / height);
  file_.require(row_size * height);
  const bool is_whole = rect.width == shape.width && rect.height == shape.height;
  const bool is_direct = is_whole && !is_tiled && planes == 1 && bits == 8 * shape.element.size;
  const auto buffer = os::allocate_large(is_direct ? 0 : row_size * height);
  const size_t pixel_size = shape.channels * shape.element.size;
  std::vector<std::byte> unpacked(width * pixel_size / planes);

  for (size_t block = 0; block < per_plane * planes; ++block) {
    const size_t x = block % per_plane % across * width;
    const size_t y = block % per_plane / across * height;
    const size_t rows = std::min(height, shape.height - y);
    const size_t left = std::max(x, rect.x);
    const size_t right = std::min(x + width, rect.x + rect.width);
    const size_t top = std::max(y, rect.y);
    const size_t bottom = std::min(y + rows, rect.y + rect.height);
    if (left >= right || top >= bottom) continue;
    file_.progress_->check();
    const auto place = [&](size_t row) {
      return values + ((y + row - rect.y) * rect.width + left - rect.x) * pixel_size +
             block / per_plane * shape.element.size;
    };
    const auto index = static_cast<uint32_t>(block);
    const auto size = static_cast<tmsize_t>(row_size * (is_tiled ? height : rows));
    if (is_missing(handle_, index, size)) {
      refuse("the file is corrupt: strip or tile {} is missing or too short", block + 1);
    }
    const auto decode = is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
    if (decode(handle_, index, is_direct ? place(0) : buffer.get(), size) != size || !error_.empty()) fail();
    const size_t samples = shape.channels / planes;
    // Packed samples need not start at a byte, so a row is unpacked from its start.
    const bool is_packed = left > x && bits != 8 * shape.element.size;
    const size_t copied_bits = is_packed ? 8 * shape.element.size : bits;
    for (size_t row = top - y; y + row < bottom && !is_direct; ++row) {
      const std::byte* from = &buffer[row * row_size];
      if (is_packed)
        copy_samples(std::exchange(from, unpacked.data()), bits, (right - x) * samples, unpacked.data(),
                     shape.element.size, 1);
      copy_samples(from + (left - x) * samples * shape.element.size, copied_bits, (right - left) * samples,
                   place(row), shape.element.size, planes);
    }
  }
}

}  // namespace isolens
