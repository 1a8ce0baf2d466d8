// Goes from the type that a file states to the type in C++. Failures throw BadData.
#pragma once

#include <bit>
#include <span>
#include <vector>

#include "base/bad_data.h"
#include "io/decode/byte_order.h"
#include "io/decode/stored_array.h"

namespace isolens {

/// Calls `use` with a zero of the element's type. C++ has none for reals of 16 bits, so they are refused.
template <class Use>
auto with_element_type(ElementType element, Use use) {
  if (element.kind == ElementType::Kind::real) {
    if (element.size == 2) throw BadData("reals of 16 bits are not supported here");
    return element.size == 4 ? use(float{}) : use(double{});
  }
  const bool is_signed = element.kind == ElementType::Kind::signed_integer;
  if (element.size == 1) return is_signed ? use(int8_t{}) : use(uint8_t{});
  if (element.size == 2) return is_signed ? use(int16_t{}) : use(uint16_t{});
  if (element.size == 4) return is_signed ? use(int32_t{}) : use(uint32_t{});
  return is_signed ? use(int64_t{}) : use(uint64_t{});
}

/// Converts a short array, such as coordinates or a matrix, which may have any alignment.
inline std::vector<double> to_doubles(std::span<const std::byte> bytes, ElementType element,
                                      std::endian order = std::endian::native) {
  const std::string_view stored(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  std::vector<double> numbers(bytes.size() / element.size);
  with_element_type(element, [&]<class Number>(Number) {
    for (size_t i = 0; i < numbers.size(); ++i)
      numbers[i] = static_cast<double>(load_number<Number>(stored.substr(i * sizeof(Number)), order));
  });
  return numbers;
}

}  // namespace isolens
