#include "io/decode/real_values.h"

#include <algorithm>
#include <vector>

#include "base/chunks.h"
#include "volume/value_survey.h"

namespace isolens {

ScalarType real_type_for(ScalarType type) {
  return kernels::size_of(type) <= 2 || type == ScalarType::f32 ? ScalarType::f32 : ScalarType::f64;
}

void load_values(const Volume& volume, size_t first, std::span<double> values) {
  read_values({volume.owned_bytes().get(), volume.type, {}, volume.slope, volume.intercept}, first, values);
}

void fill_reals(std::byte* destination, ScalarType type, size_t count,
                const std::function<void(size_t, std::span<double>)>& compute) {
  // The doubles of one chunk fit in a core's own cache.
  constexpr size_t values_per_chunk = 1 << 13;
  for_each_chunk(count, values_per_chunk, [&](size_t first, size_t end) {
    std::vector<double> values(end - first);
    compute(first, values);
    if (type == ScalarType::f32) {
      std::ranges::transform(values, reinterpret_cast<float*>(destination) + first,
                             [](double value) { return static_cast<float>(value); });
    } else {
      std::ranges::copy(values, reinterpret_cast<double*>(destination) + first);
    }
  });
}

}  // namespace isolens
