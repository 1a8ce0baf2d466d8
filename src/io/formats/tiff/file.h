// Lists the pages of a TIFF file, and reads what it says about them. Failures throw BadData.
#pragma once

#include <glm/ext/vector_uint2_sized.hpp>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/decode/pixel_density.h"
#include "io/decode/slice.h"
#include "io/streams/random_access.h"

namespace isolens {

struct TiffPage {
  SliceShape shape;
  /// Its directory starts at this byte.
  uint64_t offset = 0;
  /// It is counted from 0 among all pages of the file.
  size_t number = 0;
  /// Its values start here, if they are uncompressed.
  std::optional<uint64_t> plain_offset;
  /// The channels are stored one after the other.
  bool is_planar = false;
  /// The bytes from `plain_offset` on are the page's values as a slice holds them, in the file's byte order.
  bool is_contiguous = false;
  bool is_rgb = false;
  /// This is the size of its tiles or strips.
  glm::u64vec2 tile{1};
  /// The directories of its smaller copies start at these bytes.
  std::vector<uint64_t> reduced_offsets;
};

class TiffFile {
 public:
  TiffFile(const std::filesystem::path& path, Progress& progress);

  /// Thumbnails and masks are left out.
  const std::vector<TiffPage>& pages() const { return pages_; }
  /// The number counts thumbnails and masks too.
  const TiffPage& page_numbered(size_t number) const;
  bool is_plain_file() const { return bytes_.is_plain_file(); }
  // These describe the first page.
  const std::string& description() const { return description_; }
  const PixelDensity& density() const { return density_; }
  std::endian byte_order() const { return byte_order_; }
  /// These are the blocks of ImageJ's own tag, whose first block lists the others. Most files have none.
  const std::vector<std::string>& imagej_blocks() const { return imagej_blocks_; }
  /// Whether `size` bytes from the start of the page's values can be read with no decoding.
  bool holds_plainly(const TiffPage& page, uint64_t size) const;

  /// Rows and columns are read as stored, as ImageJ reads them, whatever the Orientation tag says.
  void warn_if_turned(std::vector<std::string>& warnings) const;
  /// Refuses a size of voxels that a file of this length cannot hold.
  void require(uint64_t size) const;
  /// Reads values that are not in pages of their own. They keep the file's byte order.
  void read_plain(uint64_t offset, std::span<std::byte> bytes);
  void finish() { bytes_.finish(); }

 private:
  friend class TiffDecoder;

  RandomAccess bytes_;
  Progress* progress_;
  std::vector<TiffPage> pages_;
  std::string description_;
  std::vector<std::string> imagej_blocks_;
  PixelDensity density_;
  int orientation_ = 1;
  std::endian byte_order_ = std::endian::little;
  bool is_compressed_ = false;
};

}  // namespace isolens
