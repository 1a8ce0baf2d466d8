// The kernels take no 64-bit integers, so those become the smallest type that holds their values.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/decode/stored_array.h"

namespace isolens {

/// It always holds zero, which changes no type's fit, and lets one range serve both signs.
struct IntegerRange {
  int64_t min = 0;
  uint64_t max = 0;

  void add(const IntegerRange& other);
};

// In both of these, `values` are 64-bit integers of the type `element`, in this machine's byte order.
IntegerRange range_of_integers(std::span<const std::byte> values, ElementType element);
void narrow_integers(std::span<const std::byte> values, ElementType element, ScalarType type,
                     std::byte* destination);

/// Past 32 bits the answer is f64, with a warning if that rounds some values.
ScalarType narrowest_type(const IntegerRange& range, std::vector<std::string>& warnings);

}  // namespace isolens
