// Opens an array that is already in memory, by the rules of a .npy file of the same shape.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/decode/stored_array.h"
#include "kernels/backend.h"

namespace isolens {

struct MemoryArray {
  /// Messages call it this.
  std::string name;
  /// This is the address of its first element. Values are in this machine's byte order.
  const void* data = nullptr;
  ElementType element;
  /// The slowest axis comes first, as NumPy shows it. Strides are in bytes.
  std::vector<uint64_t> shape;
  std::vector<int64_t> strides;
  /// These are as in BorrowedArray and `borrow_device_array`. An array on the host has no downloader.
  std::shared_ptr<const void> owner;
  std::shared_ptr<kernels::Backend> downloader;
  std::optional<void*> stream;
};

/// Says how closely the values are looked at when an array is opened.
enum class FirstLook : uint8_t {
  /// They are looked at as closely as a file's are.
  whole,
  /// The levels are known, so a sparse sample will do for the other guesses. An array on a GPU then stays
  /// there.
  sparse,
  /// It takes another volume's place in a scene, so there is nothing to guess.
  none,
};

struct ArrayOpening {
  FirstLook look = FirstLook::whole;
  /// The volume gets a copy of its own, in the same memory, so that the owner may go on writing the array.
  bool copies = false;
};

inline constexpr std::string_view memory_array_format = "array";

/// The array is borrowed unless it holds 64-bit integers, which are narrowed on the host. Throws UsageError
/// for an array that is no volume, or an option that does not suit it, and Cancelled.
std::shared_ptr<const Volume> open_memory_array(const MemoryArray& array, const ReadOptions& options,
                                                const ArrayOpening& opening, Progress& progress);

}  // namespace isolens
