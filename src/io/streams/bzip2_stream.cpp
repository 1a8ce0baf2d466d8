#include "io/streams/bzip2_stream.h"

#include <bzlib.h>

#include <algorithm>
#include <climits>
#include <new>
#include <utility>

namespace isolens {
namespace {

/// A block of some 40 bytes can hold 46 MB of zeros.
constexpr uint64_t max_bzip2_ratio = 2'000'000;
constexpr size_t bzip2_input_size = 1 << 14;

class Bzip2Stream final : public ByteStream {
 public:
  explicit Bzip2Stream(Source packed)
      : packed_(std::move(packed)),
        max_size_(std::min(packed_.max_remaining(), UINT64_MAX / max_bzip2_ratio) * max_bzip2_ratio) {
    start();
  }
  ~Bzip2Stream() override { BZ2_bzDecompressEnd(&state_); }

  size_t read(std::span<std::byte> bytes) override {
    size_t done = 0;
    while (done < bytes.size() && !has_ended_) {
      const std::string_view input = packed_.peek(bzip2_input_size);
      if (input.empty()) throw BadData("the file is truncated: its bzip2 stream stops short");
      const auto wanted = static_cast<unsigned>(std::min<size_t>(bytes.size() - done, INT_MAX));
      // The library does not write to its input.
      state_.next_in = const_cast<char*>(std::to_address(input.begin()));
      state_.avail_in = static_cast<unsigned>(input.size());
      state_.next_out = reinterpret_cast<char*>(bytes.data() + done);
      state_.avail_out = wanted;
      const int result = BZ2_bzDecompress(&state_);
      if (result != BZ_OK && result != BZ_STREAM_END) throw BadData("its bzip2 stream is corrupt");
      done += wanted - state_.avail_out;
      packed_.skip_up_to(input.size() - state_.avail_in);
      if (result == BZ_OK) continue;
      // Parallel compressors write many streams.
      has_ended_ = packed_.peek(3) != "BZh";
      BZ2_bzDecompressEnd(&state_);
      start();
    }
    return done;
  }

  uint64_t max_size() const override { return max_size_; }

 private:
  void start() {
    state_ = {};
    if (BZ2_bzDecompressInit(&state_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }

  Source packed_;
  uint64_t max_size_;
  bz_stream state_{};
  bool has_ended_ = false;
};

}  // namespace

bool is_bzip2(std::string_view head) {
  // A digit for the block size comes between the letters and the mark of the first block.
  return head.size() > 3 && head.starts_with("BZh") && head[3] >= '1' && head[3] <= '9' &&
         std::string_view("1AY&SY").starts_with(head.substr(4, bzip2_signature_size - 4));
}

Source through_bzip2(Source packed) {
  std::filesystem::path path = packed.path();
  Progress& progress = packed.progress();
  return {std::make_unique<Bzip2Stream>(std::move(packed)), std::move(path), progress};
}

}  // namespace isolens
