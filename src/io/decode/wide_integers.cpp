#include "io/decode/wide_integers.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/chunks.h"

namespace isolens {
namespace {

constexpr size_t values_per_chunk = 1 << 18;

/// Calls `use` with the values as a span of their own type.
template <class Use>
void with_integers(std::span<const std::byte> values, ElementType element, Use use) {
  const size_t count = values.size() / sizeof(uint64_t);
  if (element.kind == ElementType::Kind::signed_integer) {
    use(std::span(reinterpret_cast<const int64_t*>(values.data()), count));
  } else {
    use(std::span(reinterpret_cast<const uint64_t*>(values.data()), count));
  }
}

template <class Narrow>
bool fits(const IntegerRange& range) {
  return std::in_range<Narrow>(range.min) && std::in_range<Narrow>(range.max);
}

}  // namespace

void IntegerRange::add(const IntegerRange& other) {
  min = std::min(min, other.min);
  max = std::max(max, other.max);
}

IntegerRange range_of_integers(std::span<const std::byte> values, ElementType element) {
  IntegerRange range;
  with_integers(values, element, [&]<class Wide>(std::span<const Wide> wide) {
    const auto chunks = map_chunks(wide.size(), values_per_chunk, [&](size_t first, size_t end) {
      return std::ranges::minmax(wide.subspan(first, end - first));
    });
    for (const auto& [min, max] : chunks)
      range.add(
          {static_cast<int64_t>(std::min<Wide>(min, 0)), static_cast<uint64_t>(std::max<Wide>(max, 0))});
  });
  return range;
}

void narrow_integers(std::span<const std::byte> values, ElementType element, ScalarType type,
                     std::byte* destination) {
  with_integers(values, element, [&]<class Wide>(std::span<const Wide> wide) {
    for_each_chunk(wide.size(), values_per_chunk, [&](size_t first, size_t end) {
      kernels::with_stored_type(type, [&]<class Narrow>(Narrow) {
        if constexpr (std::is_arithmetic_v<Narrow>) {
          std::transform(wide.data() + first, wide.data() + end,
                         reinterpret_cast<Narrow*>(destination) + first,
                         [](Wide value) { return static_cast<Narrow>(value); });
        }
      });
    });
  });
}

ScalarType narrowest_type(const IntegerRange& range, std::vector<std::string>& warnings) {
  using enum ScalarType;
  if (fits<uint8_t>(range)) return u8;
  if (fits<int8_t>(range)) return i8;
  if (fits<uint16_t>(range)) return u16;
  if (fits<int16_t>(range)) return i16;
  if (fits<uint32_t>(range)) return u32;
  if (fits<int32_t>(range)) return i32;
  constexpr int64_t max_exact = int64_t{1} << std::numeric_limits<double>::digits;
  if (range.min < -max_exact || std::cmp_greater(range.max, max_exact))
    warnings.emplace_back("64-bit integers beyond 2^53 were rounded to the nearest f64");
  return f64;
}

}  // namespace isolens
