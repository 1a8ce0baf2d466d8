#include "io/streams/gzip_stream.h"

#include <libdeflate.h>
#include <zlib-ng.h>

#include <algorithm>
#include <climits>
#include <new>
#include <utility>

#include "base/bad_data.h"
#include "base/chunks.h"
#include "base/os/large_memory.h"
#include "io/streams/decompressor.h"

namespace isolens {
namespace {

constexpr size_t input_size = 1 << 16;

// libdeflate is faster than zlib-ng, but needs all of its input in memory and cannot be interrupted.
constexpr uint64_t max_whole_input = uint64_t{128} << 20;
constexpr uint64_t max_whole_output = uint64_t{512} << 20;
/// A header that claims more than this may be lying, and must not cost that much memory.
constexpr uint64_t max_prepared_ratio = 32;

class GzipStream final : public ByteStream {
 public:
  GzipStream(std::unique_ptr<ByteStream> packed, uint64_t offset, std::string read_ahead, Wrapping wrapping)
      : packed_(std::move(packed)), offset_(offset), input_(std::move(read_ahead)) {
    constexpr int gzip_or_zlib = MAX_WBITS + 32;
    if (zng_inflateInit2(&state_, wrapping == Wrapping::none ? -MAX_WBITS : gzip_or_zlib) != Z_OK)
      throw std::bad_alloc();
    point_at_input();
  }
  ~GzipStream() override { zng_inflateEnd(&state_); }

  size_t read(std::span<std::byte> bytes) override {
    size_t done = 0;
    while (done < bytes.size() && !has_ended_) {
      if (!has_input()) throw BadData("the file is truncated: its gzip stream stops short");
      const auto wanted = static_cast<uint32_t>(std::min<size_t>(bytes.size() - done, INT_MAX));
      state_.next_out = reinterpret_cast<uint8_t*>(bytes.data() + done);
      state_.avail_out = wanted;
      const int result = zng_inflate(&state_, Z_NO_FLUSH);
      done += wanted - state_.avail_out;
      if (result == Z_STREAM_END) {
        start_next_member();
      } else if (result != Z_OK) {
        throw BadData(std::string("its gzip stream is corrupt: ") +
                      (state_.msg != nullptr ? state_.msg : zng_zError(result)));
      }
    }
    return done;
  }

  uint64_t max_size() const override {
    return std::min(packed_size(), UINT64_MAX / max_deflate_ratio) * max_deflate_ratio;
  }

  std::unique_ptr<std::byte[]> read_whole(uint64_t size) const override {
    if (!packed_->is_plain_file() || packed_size() > max_whole_input || size > max_whole_output)
      return nullptr;
    auto output = os::allocate_large(size);
    bool is_whole = false;
    // Another thread takes the page faults of the fresh memory meanwhile.
    for_each_chunk(2, 1, [&](size_t task, size_t /*end*/) {
      if (task == 0) is_whole = inflate_whole({output.get(), size});
      if (task == 1 && size / max_prepared_ratio < packed_size()) os::prepare_memory({output.get(), size});
    });
    return is_whole ? std::move(output) : nullptr;
  }

 private:
  bool inflate_whole(std::span<std::byte> output) const {
    const auto input = os::allocate_large(packed_size());
    const size_t length = packed_->read_at(offset_, {input.get(), packed_size()});
    const bool has_gzip_header = length > 0 && input[0] == std::byte{0x1f};
    const auto decompress = has_gzip_header ? libdeflate_gzip_decompress_ex : libdeflate_zlib_decompress_ex;
    size_t used = 0;
    return decompress(new_decompressor().get(), input.get(), length, output.data(), output.size(), &used,
                      nullptr) == LIBDEFLATE_SUCCESS &&
           used == length;
  }

  uint64_t packed_size() const { return packed_->max_size() - std::min(offset_, packed_->max_size()); }

  void point_at_input() {
    state_.next_in = reinterpret_cast<uint8_t*>(input_.data());
    state_.avail_in = static_cast<uint32_t>(input_.size());
  }

  bool has_input() {
    if (state_.avail_in == 0) {
      input_.resize(input_size);
      input_.resize(packed_->read(std::as_writable_bytes(std::span(input_))));
      point_at_input();
    }
    return state_.avail_in > 0;
  }

  /// Parallel compressors write many members. As gzip does, this ignores other bytes after the last.
  void start_next_member() {
    has_ended_ = !has_input() || *state_.next_in != 0x1f;
    zng_inflateReset(&state_);
  }

  std::unique_ptr<ByteStream> packed_;
  uint64_t offset_;
  std::string input_;
  zng_stream state_{};
  bool has_ended_ = false;
};

}  // namespace

std::unique_ptr<ByteStream> open_gzip_stream(std::unique_ptr<ByteStream> packed, uint64_t offset,
                                             std::string read_ahead, Wrapping wrapping) {
  return std::make_unique<GzipStream>(std::move(packed), offset, std::move(read_ahead), wrapping);
}

}  // namespace isolens
