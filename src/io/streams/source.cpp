#include "io/streams/source.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/os/files.h"
#include "base/os/large_memory.h"
#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/streams/bzip2_stream.h"
#include "io/streams/gzip_stream.h"

namespace isolens {
namespace {

constexpr size_t buffer_size = 1 << 14;
constexpr size_t bytes_between_reports = 4 << 20;
/// A longer line is surely binary data, and would have to be held whole.
constexpr size_t max_line_length = 16 << 20;
/// Most lines are shorter than this, so the search for their end starts with no more.
constexpr size_t usual_line_length = 256;
/// Writers may pad a compressed stream a little. More than this means that the header is wrong.
constexpr size_t max_inflated_excess = 4096;

class FileStream final : public ByteStream {
 public:
  explicit FileStream(const std::filesystem::path& path) : file_(path) {}

  size_t read(std::span<std::byte> bytes) override {
    const size_t count = read_at(offset_, bytes);
    offset_ += count;
    return count;
  }
  void seek(uint64_t offset) override { offset_ = offset; }
  uint64_t max_size() const override { return file_.size(); }
  bool is_plain_file() const override { return true; }
  size_t read_at(uint64_t offset, std::span<std::byte> bytes) const override {
    return file_.read_at(offset, bytes);
  }

 private:
  os::InputFile file_;
  uint64_t offset_ = 0;
};

[[noreturn]] void throw_truncated(std::string_view what, uint64_t wanted, uint64_t found) {
  refuse("the file is truncated: it has {} of the {} bytes of {}", found, wanted, what);
}

}  // namespace

Source::Source(const std::filesystem::path& path, Progress& progress)
    : Source(std::make_unique<FileStream>(path), path, progress) {}

Source::Source(std::unique_ptr<ByteStream> stream, std::filesystem::path path, Progress& progress)
    : stream_(std::move(stream)), path_(std::move(path)), progress_(&progress) {}

Source open_unpacked(const std::filesystem::path& path, Progress& progress) {
  Source source(path, progress);
  source.start_gzip_if_present();
  return source;
}

uint64_t Source::max_remaining() const { return std::max(stream_->max_size(), position_) - position_; }

void Source::start_gzip(Wrapping wrapping) {
  stream_ = open_gzip_stream(std::move(stream_), position_, buffer_.substr(used_), wrapping);
  buffer_.clear();
  used_ = 0;
  position_ = 0;
}

void Source::start_gzip_if_present() {
  if (is_bzip2(peek(bzip2_signature_size))) *this = through_bzip2(std::move(*this));
  // A format that is gzipped by nature, such as MGZ, may lie inside bzip2.
  if (is_gzip(peek(3))) start_gzip();
}

std::string_view Source::peek(size_t size) {
  if (buffer_.size() - used_ < size) {
    progress_->check();
    buffer_.erase(0, std::exchange(used_, 0));
    const size_t kept = buffer_.size();
    buffer_.resize(size + buffer_size);
    buffer_.resize(kept + stream_->read(std::as_writable_bytes(std::span(buffer_).subspan(kept))));
  }
  return std::string_view(buffer_).substr(used_, size);
}

std::optional<std::string> Source::read_line() {
  for (size_t window = usual_line_length; window <= max_line_length; window *= 2) {
    const std::string_view text = peek(window);
    if (text.empty()) return std::nullopt;
    const size_t end = text.find('\n');
    if (end == std::string_view::npos && text.size() == window) continue;
    std::string line(text.substr(0, end));
    skip_up_to(line.size() + 1);
    if (line.ends_with('\r')) line.pop_back();
    return line;
  }
  refuse("the line at byte {} is longer than {} MiB", position_, max_line_length >> 20);
}

uint64_t Source::skip_up_to(uint64_t size) {
  if (is_plain_file() && size > buffer_.size() - used_) {
    const uint64_t count = std::min(size, max_remaining());
    jump_to(position_ + count);
    return count;
  }
  uint64_t done = 0;
  while (done < size) {
    const size_t count = peek(std::min<uint64_t>(size - done, buffer_size)).size();
    if (count == 0) break;
    used_ += count;
    done += count;
  }
  position_ += done;
  return done;
}

uint64_t Source::skip_byte_order_mark() {
  return peek(byte_order_mark.size()) == byte_order_mark ? skip_up_to(byte_order_mark.size()) : 0;
}

void Source::jump_to(uint64_t position) {
  stream_->seek(position);
  buffer_.clear();
  used_ = 0;
  position_ = position;
}

void Source::seek(uint64_t position) {
  if (position < position_) {
    if (is_plain_file()) {
      jump_to(position);
    } else {
      *this = open_unpacked(path_, *progress_);
    }
  }
  const uint64_t distance = position - position_;
  if (distance > max_remaining() || skip_up_to(distance) < distance) {
    refuse("the file is truncated: it ends before byte {}", position);
  }
}

void Source::finish() {
  // No format keeps more than this after its voxels, and inflating without a limit could take hours.
  constexpr uint64_t max_rest = 16 << 20;
  if (!is_plain_file() && skip_up_to(max_rest) == max_rest)
    throw BadData("it inflates far past its declared size");
}

size_t Source::read_up_to(std::span<std::byte> bytes) {
  size_t count = std::min(bytes.size(), buffer_.size() - used_);
  std::memcpy(bytes.data(), buffer_.data() + used_, count);
  used_ += count;
  count += stream_->read(bytes.subspan(count));
  position_ += count;
  return count;
}

void Source::require(uint64_t size, std::string_view what) const {
  if (size <= max_remaining()) return;
  if (is_plain_file()) throw_truncated(what, size, max_remaining());
  refuse("the file is truncated: it is too short to hold the {} bytes of {}", size, what);
}

void Source::skip(uint64_t size, std::string_view what) {
  require(size, what);
  const uint64_t count = skip_up_to(size);
  if (count < size) throw_truncated(what, size, count);
}

std::string Source::read_text(size_t size, std::string_view what) {
  require(size, what);
  std::string text(peek(size));
  skip(size, what);
  return text;
}

void Source::read_into(std::span<std::byte> bytes, std::string_view what, std::optional<ProgressSpan> span) {
  for (size_t done = 0; done < bytes.size();) {
    const size_t count =
        read_up_to(bytes.subspan(done, std::min(bytes.size() - done, bytes_between_reports)));
    if (count == 0) throw_truncated(what, bytes.size(), done);
    done += count;
    progress_->check();
    if (span) progress_->report(span->at(done, bytes.size()));
  }
}

void Source::read_voxels_into(std::span<std::byte> voxels, ProgressSpan span,
                              std::vector<std::string>& warnings) {
  read_into(voxels, "the voxels", span);
  check_end_of_voxels(voxels.size(), warnings);
}

void Source::skip_voxels(uint64_t size, std::vector<std::string>& warnings) {
  skip(size, "the voxels");
  check_end_of_voxels(size, warnings);
}

void Source::check_end_of_voxels(uint64_t size, std::vector<std::string>& warnings) {
  const std::string_view excess = peek(max_inflated_excess + 1);
  if (!is_plain_file() && excess.size() > max_inflated_excess)
    refuse("it inflates past the {} bytes of voxels that its header declares", size);
  constexpr size_t longest_line_end = 2;
  if (excess.size() <= longest_line_end && trimmed(excess).empty()) return;
  warnings.push_back(fmt::format("{} bytes after the voxels were ignored; check the header's sizes and type",
                                 is_plain_file() ? max_remaining() : excess.size()));
}

std::unique_ptr<std::byte[]> Source::read_voxels(size_t size, std::vector<std::string>& warnings) {
  require(size, "the voxels");
  if (auto whole = stream_->read_whole(position_ + size)) {
    std::memmove(whole.get(), whole.get() + position_, size);
    progress_->report(1);
    return whole;
  }
  auto voxels = os::allocate_large(size);
  read_voxels_into({voxels.get(), size}, {}, warnings);
  return voxels;
}

}  // namespace isolens
