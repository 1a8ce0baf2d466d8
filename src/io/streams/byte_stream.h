// A Source gets its bytes from one of these. Failures throw BadData.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace isolens {

/// No deflate stream grows by more than this factor.
inline constexpr uint64_t max_deflate_ratio = 1032;

/// Says what surrounds a deflate stream.
enum class Wrapping : uint8_t { gzip_or_zlib, none };

class ByteStream {
 public:
  ByteStream() = default;
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;
  virtual ~ByteStream() = default;

  /// Returns fewer bytes than asked for only at the end, and by then any checksum has been checked.
  virtual size_t read(std::span<std::byte> bytes) = 0;
  /// Returns the size of the whole stream. It is exact for a plain file, and otherwise an upper bound.
  virtual uint64_t max_size() const = 0;
  virtual bool is_plain_file() const { return false; }

  /// Only a plain file can do this. It does not move the stream.
  virtual size_t read_at(uint64_t /*offset*/, std::span<std::byte> /*bytes*/) const { return 0; }
  /// Only a plain file can do this.
  virtual void seek(uint64_t /*offset*/) {}
  /// Decodes and checks the whole stream in one quick step if it has exactly this size, or else returns null.
  virtual std::unique_ptr<std::byte[]> read_whole(uint64_t /*size*/) const { return nullptr; }
};

}  // namespace isolens
