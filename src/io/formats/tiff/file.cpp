#include "io/formats/tiff/file.h"

#include <fmt/format.h>
#include <tiffio.h>

#include <algorithm>

#include "io/decode/message.h"
#include "io/formats/tiff/decoder.h"
#include "io/formats/tiff/libtiff.h"

namespace isolens {
namespace {

/// Returns the values of a tag that libtiff does not know. There are none unless it is there with that type.
template <class Value>
std::span<const Value> private_field(TIFF* handle, uint32_t tag, TIFFDataType type) {
  uint32_t count = 0;
  const Value* values = nullptr;
  const TIFFField* const found = TIFFFindField(handle, tag, type);
  if (found == nullptr || TIFFFieldSetGetCountSize(found) != sizeof(count) ||
      TIFFGetField(handle, tag, &count, &values) == 0 || values == nullptr)
    return {};
  return {values, count};
}

std::vector<std::string> read_imagej_blocks(TIFF* handle) {
  constexpr uint32_t block_sizes_tag = 50838;
  constexpr uint32_t blocks_tag = 50839;
  std::span<const char> rest = private_field<char>(handle, blocks_tag, TIFF_BYTE);
  std::vector<std::string> blocks;
  for (const uint32_t size : private_field<uint32_t>(handle, block_sizes_tag, TIFF_LONG)) {
    if (size > rest.size()) return {};
    blocks.emplace_back(rest.begin(), rest.begin() + size);
    rest = rest.subspan(size);
  }
  return blocks;
}

}  // namespace

TiffFile::TiffFile(const std::filesystem::path& path, Progress& progress)
    : bytes_(path, progress), progress_(&progress) {
  TiffDecoder decoder(*this);
  TIFF* const handle = decoder.handle_;
  const char* description = nullptr;
  if (TIFFGetField(handle, TIFFTAG_IMAGEDESCRIPTION, &description) != 0 && description != nullptr)
    description_ = description;
  imagej_blocks_ = read_imagej_blocks(handle);
  for (int axis = 0; axis < 2; ++axis) {
    float value = 0;
    TIFFGetField(handle, axis == 0 ? TIFFTAG_XRESOLUTION : TIFFTAG_YRESOLUTION, &value);
    density_.pixels[axis] = value;
  }
  const auto unit = tiff_field<uint16_t>(handle, TIFFTAG_RESOLUTIONUNIT);
  if (unit == RESUNIT_INCH) density_.millimetres = 25.4;
  if (unit == RESUNIT_CENTIMETER) density_.millimetres = 10;
  orientation_ = tiff_field<uint16_t>(handle, TIFFTAG_ORIENTATION);
  if (TIFFIsBigEndian(handle) != 0) byte_order_ = std::endian::big;

  for (size_t number = 0;; ++number) {
    progress.check();
    const bool is_last = within(fmt::format("page {}", number + 1), [&] {
      if (number > 0 && TIFFReadDirectory(handle) == 0) decoder.fail();
      // libtiff drops a tag that it cannot read, and takes a link that is cut off for the last.
      if (decoder.has_hit_end_) decoder.fail();
      decoder.error_.clear();
      if ((tiff_field<uint32_t>(handle, TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) ==
          0) {
        pages_.push_back(decoder.describe_page());
        pages_.back().number = number;
        is_compressed_ = is_compressed_ || !pages_.back().plain_offset;
      }
      return TIFFLastDirectory(handle) != 0;
    });
    if (is_last) break;
  }
  if (pages_.empty()) throw BadData("it holds only thumbnails");
}

const TiffPage& TiffFile::page_numbered(size_t number) const {
  const auto found = std::ranges::lower_bound(pages_, number, {}, &TiffPage::number);
  if (found == pages_.end())
    refuse("the file is truncated: it has {} pages, and page {} is needed", pages_.back().number + 1,
           number + 1);
  if (found->number != number) refuse("page {} is needed, and is a thumbnail or a mask", number + 1);
  return *found;
}

void TiffFile::warn_if_turned(std::vector<std::string>& warnings) const {
  if (orientation_ == ORIENTATION_TOPLEFT) return;
  warnings.push_back(
      fmt::format("its Orientation tag, {}, is not applied, so other programs may show it mirrored or turned",
                  orientation_));
}

bool TiffFile::holds_plainly(const TiffPage& page, uint64_t size) const {
  return bytes_.is_plain_file() && page.is_contiguous && size <= bytes_.max_size() &&
         page.plain_offset <= bytes_.max_size() - size;
}

void TiffFile::require(uint64_t size) const {
  if (size / (is_compressed_ ? max_tiff_compression_ratio : 1) > bytes_.max_size()) {
    refuse("the file is truncated: it is too short to hold the {} bytes of the voxels", size);
  }
  require_memory(size);
}

void TiffFile::read_plain(uint64_t offset, std::span<std::byte> bytes) {
  if (bytes_.read_at(offset, bytes) < bytes.size())
    refuse("the file is truncated: it ends before byte {}", offset + bytes.size());
}

}  // namespace isolens
