// Loads and stores single numbers in a stated byte order, at any alignment.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <string>
#include <string_view>

namespace isolens {

/// Reads from the start of `bytes`, which must be long enough.
template <class Number>
Number load_number(std::string_view bytes, std::endian order) {
  std::array<char, sizeof(Number)> stored{};
  bytes.copy(stored.data(), stored.size());
  if (order != std::endian::native) std::ranges::reverse(stored);
  return std::bit_cast<Number>(stored);
}

/// Returns the place after the number.
template <class Number>
char* store_number(char* destination, Number value, std::endian order = std::endian::little) {
  auto stored = std::bit_cast<std::array<char, sizeof(Number)>>(value);
  if (order != std::endian::native) std::ranges::reverse(stored);
  return std::ranges::copy(stored, destination).out;
}

template <class Number>
void append_number(std::string& bytes, Number value, std::endian order = std::endian::little) {
  bytes.resize(bytes.size() + sizeof(Number));
  store_number(&bytes[bytes.size() - sizeof(Number)], value, order);
}

}  // namespace isolens
