// A file that is read from front to back, perhaps through gzip. Every call may throw BadData or Cancelled.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bad_data.h"
#include "base/progress.h"
#include "io/streams/byte_stream.h"

namespace isolens {

/// The part of the progress bar that one read fills.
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
  /// For a member of the archive at `path`.
  Source(std::unique_ptr<ByteStream> stream, std::filesystem::path path, Progress& progress);

  const std::filesystem::path& path() const { return path_; }
  Progress& progress() const { return *progress_; }
  bool is_plain_file() const { return stream_->is_plain_file(); }
  /// Counted from the start of the innermost layer.
  uint64_t position() const { return position_; }
  /// Exact for a plain file.
  uint64_t max_remaining() const;

  /// What follows is compressed.
  void start_gzip(Wrapping wrapping = Wrapping::gzip_or_zlib);
  /// Takes off a layer of gzip or bzip2 that is around the whole file.
  void start_gzip_if_present();

  /// Shorter than `size` only at the end. Valid until the next call.
  std::string_view peek(size_t size);
  /// Without its LF or CRLF; nothing at the end.
  std::optional<std::string> read_line();
  /// Returns how many bytes there were to skip.
  uint64_t skip_up_to(uint64_t size);

  // These throw when the bytes are not there. `what` names them for the message, as in "the header".
  void require(uint64_t size, std::string_view what) const;
  void skip(uint64_t size, std::string_view what);
  std::string read_text(size_t size, std::string_view what);
  void read_into(std::span<std::byte> bytes, std::string_view what, std::optional<ProgressSpan> span = {});
  /// For a file that is plain or gzipped as a whole. Going back in the latter inflates it again.
  void seek(uint64_t position);
  /// Checks any checksum, where the format lets other data follow the voxels.
  void finish();

  // The voxels come last. These check any checksum, and what lies beyond: a little is worth a warning, but a
  // stream that inflates far past its declared size is refused.
  void read_voxels_into(std::span<std::byte> voxels, ProgressSpan span, std::vector<std::string>& warnings);
  std::unique_ptr<std::byte[]> read_voxels(size_t size, std::vector<std::string>& warnings);

 private:
  size_t read_up_to(std::span<std::byte> bytes);
  void jump_to(uint64_t position);

  std::unique_ptr<ByteStream> stream_;
  std::filesystem::path path_;
  Progress* progress_;
  uint64_t position_ = 0;
  std::string buffer_;
  /// How much of the buffer lies before the position.
  size_t used_ = 0;
};

/// Runs `read`, and puts the name of a file that a header refers to into the message if it fails.
template <class Read>
auto in_data_file(const std::string& shown_name, Read read) {
  try {
    return read();
  } catch (const BadData& error) {
    throw BadData("its data file " + shown_name + ": " + error.what());
  }
}

}  // namespace isolens
