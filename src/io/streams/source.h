// A Source reads a file from front to back, perhaps through gzip. Every call may throw BadData or Cancelled.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bad_data.h"
#include "base/progress.h"
#include "io/decode/message.h"
#include "io/streams/byte_stream.h"

namespace isolens {

/// One read fills this part of the progress bar.
struct ProgressSpan {
  double from = 0;
  double to = 1;

  double at(uint64_t done, uint64_t total) const {
    return from + (to - from) * static_cast<double>(done) / static_cast<double>(total);
  }
};

class Source {
 public:
  Source(const std::filesystem::path& path, Progress& progress);
  /// Reads a member of the archive at `path`.
  Source(std::unique_ptr<ByteStream> stream, std::filesystem::path path, Progress& progress);

  const std::filesystem::path& path() const { return path_; }
  Progress& progress() const { return *progress_; }
  bool is_plain_file() const { return stream_->is_plain_file(); }
  /// The position counts from the start of the innermost layer.
  uint64_t position() const { return position_; }
  /// It is exact for a plain file, and otherwise an upper bound.
  uint64_t max_remaining() const;

  /// Says that what follows is compressed.
  void start_gzip(Wrapping wrapping = Wrapping::gzip_or_zlib);
  /// Takes off a layer of gzip or bzip2 that is around the whole file.
  void start_gzip_if_present();

  /// The text is shorter than `size` only at the end, and is valid until the next call.
  std::string_view peek(size_t size);
  /// Returns the line without its LF or CRLF, or nothing at the end.
  std::optional<std::string> read_line();
  /// Returns how many bytes there were to skip.
  uint64_t skip_up_to(uint64_t size);
  /// Skips UTF-8's byte-order mark if it comes next, and returns how many bytes that was.
  uint64_t skip_byte_order_mark();

  // These throw when the bytes are not there. `what` names them for the message, as in "the header".
  void require(uint64_t size, std::string_view what) const;
  void skip(uint64_t size, std::string_view what);
  std::string read_text(size_t size, std::string_view what);
  void read_into(std::span<std::byte> bytes, std::string_view what, std::optional<ProgressSpan> span = {});
  /// The file must be plain or gzipped as a whole. Going back in the latter inflates it again.
  void seek(uint64_t position);
  /// Checks any checksum, where the format lets other data follow the voxels.
  void finish();

  // The voxels come last. These check any checksum, and what lies beyond: a little is worth a warning, but a
  // stream that inflates far past its declared size is refused.
  void read_voxels_into(std::span<std::byte> voxels, ProgressSpan span, std::vector<std::string>& warnings);
  std::unique_ptr<std::byte[]> read_voxels(size_t size, std::vector<std::string>& warnings);
  void skip_voxels(uint64_t size, std::vector<std::string>& warnings);

 private:
  void check_end_of_voxels(uint64_t size, std::vector<std::string>& warnings);
  size_t read_up_to(std::span<std::byte> bytes);
  void jump_to(uint64_t position);

  std::unique_ptr<ByteStream> stream_;
  std::filesystem::path path_;
  Progress* progress_;
  uint64_t position_ = 0;
  std::string buffer_;
  /// This much of the buffer lies before the position.
  size_t used_ = 0;
};

/// Opens a file, and takes off any gzip or bzip2 that is around it.
Source open_unpacked(const std::filesystem::path& path, Progress& progress);

/// Runs `read`, and puts the name of a file that a header refers to into the message if it fails.
template <class Read>
auto in_data_file(const std::string& shown_name, Read read) {
  return within("its data file " + shown_name, read);
}

}  // namespace isolens
