// Decodes the pages of a TIFF file, through libtiff. Failures throw BadData.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "io/decode/slice.h"
#include "io/formats/tiff/file.h"

// NOLINTNEXTLINE(readability-identifier-naming): libtiff's own name.
struct tiff;

namespace isolens {

/// Each thread needs its own handle on a file.
class TiffDecoder {
 public:
  explicit TiffDecoder(TiffFile& file);
  TiffDecoder(const TiffDecoder&) = delete;
  TiffDecoder& operator=(const TiffDecoder&) = delete;
  ~TiffDecoder();

  /// Fills `page.shape.size()` bytes, in this machine's byte order.
  void read(const TiffPage& page, std::byte* slice) {
    read(page, {0, 0, page.shape.width, page.shape.height}, slice);
  }
  /// The same for a rectangle, of which it decodes only the tiles or strips that are needed.
  void read(const TiffPage& page, const SliceRect& rect, std::byte* values);
  TiffPage describe_at(uint64_t offset);

 private:
  friend class TiffFile;
  struct Callbacks;

  [[noreturn]] void fail() const;
  TiffPage describe_page() const;
  void read_blocks(const TiffPage& page, const SliceRect& rect, std::byte* values);

  TiffFile& file_;
  uint64_t position_ = 0;
  /// This is the first error that libtiff reported.
  std::string error_;
  /// This says why bytes could not be had, which is no verdict of libtiff's on the file.
  std::string read_failure_;
  bool has_hit_end_ = false;
  tiff* handle_ = nullptr;
};

}  // namespace isolens
