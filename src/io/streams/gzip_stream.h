#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/streams/byte_stream.h"

namespace isolens {

inline bool is_gzip(std::string_view head) { return head.starts_with("\x1f\x8b\x08"); }

/// Inflates gzip members, or a zlib stream, from `offset` in `packed` on. `read_ahead` holds the bytes from
/// there on that were already taken from `packed`.
std::unique_ptr<ByteStream> open_gzip_stream(std::unique_ptr<ByteStream> packed, uint64_t offset,
                                             std::string read_ahead, Wrapping wrapping);

}  // namespace isolens
