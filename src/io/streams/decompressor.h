// libdeflate inflates data that are whole in memory.
#pragma once

#include <libdeflate.h>

#include <memory>
#include <new>

namespace isolens {

using Decompressor = std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)>;

/// One thread at a time may use it.
inline Decompressor new_decompressor() {
  Decompressor decompressor(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  return decompressor;
}

}  // namespace isolens
