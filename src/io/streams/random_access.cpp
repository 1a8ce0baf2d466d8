#include "io/streams/random_access.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace isolens {
namespace {

/// All that is inflated stays in memory, so a small file must not be able to claim more than this.
constexpr uint64_t max_inflated = uint64_t{1} << 30;

/// A file that inflates past this is measured before more of it is kept.
constexpr uint64_t max_unmeasured = 32 << 20;
constexpr size_t block_size = 1 << 16;

uint64_t measure_inflated(const Source& source) {
  Source again = open_unpacked(source.path(), source.progress());
  const uint64_t size = again.skip_up_to(max_inflated + 1);
  if (size > max_inflated)
    throw BadData("it is past the limit of 1 GiB for this format inside gzip or bzip2; unpack it first");
  return size;
}

void inflate_up_to(Source& source, uint64_t size, std::string& bytes) {
  while (bytes.size() < size && !source.peek(1).empty()) {
    const std::string_view block = source.peek(block_size);
    if (bytes.size() + block.size() > std::max<uint64_t>(bytes.capacity(), max_unmeasured))
      bytes.reserve(measure_inflated(source));
    bytes += block;
    source.skip_up_to(block.size());
  }
}

}  // namespace

std::string inflate_rest(Source& source, uint64_t size) {
  std::string bytes;
  inflate_up_to(source, size, bytes);
  return bytes;
}

RandomAccess::RandomAccess(const std::filesystem::path& path, Progress& progress) {
  Source source = open_unpacked(path, progress);
  max_size_ = source.max_remaining();
  if (source.is_plain_file()) {
    plain_.emplace(path);
  } else {
    gzipped_.emplace(std::move(source));
  }
}

size_t RandomAccess::read_at(uint64_t offset, std::span<std::byte> bytes) {
  if (offset >= max_size_ || bytes.empty()) return 0;
  if (plain_) return plain_->read_at(offset, bytes);
  const std::scoped_lock lock(mutex_);
  inflate_up_to(*gzipped_, offset + bytes.size(), inflated_);
  if (offset >= inflated_.size()) return 0;
  const size_t count = std::min<size_t>(bytes.size(), inflated_.size() - offset);
  std::memcpy(bytes.data(), &inflated_[offset], count);
  return count;
}

void RandomAccess::finish() {
  if (gzipped_) gzipped_->finish();
}

}  // namespace isolens
