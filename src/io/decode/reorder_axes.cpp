#include "io/decode/reorder_axes.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

#include "base/chunks.h"
#include "base/os/large_memory.h"
#include "io/decode/stored_array.h"

namespace isolens {
namespace {

/// A square of this many doubles each way fits the first-level cache twice over.
constexpr size_t tile_side = 32;

struct Axis {
  size_t size, from_stride, to_stride;
};

/// Copies up to `tile_side` rows, in squares that stay in the cache on both sides.
template <class Stored>
void copy_band(const Stored* from, Stored* to, const Axis& columns, const Axis& rows, size_t row_count) {
  for (size_t first = 0; first < columns.size; first += tile_side) {
    const size_t end = std::min(columns.size, first + tile_side);
    for (size_t row = 0; row < row_count; ++row) {
      for (size_t column = first; column < end; ++column) {
        to[row * rows.to_stride + column] = from[row * rows.from_stride + column * columns.from_stride];
      }
    }
  }
}

}  // namespace

void reorder_axes(std::unique_ptr<std::byte[]>& data, ScalarType type, std::span<const uint64_t> sizes,
                  std::span<const size_t> order, Progress& progress) {
  std::vector<Axis> axes;
  size_t count = 1;
  for (const size_t axis : order) {
    const auto faster = sizes.first(axis);
    const size_t stride = std::accumulate(faster.begin(), faster.end(), size_t{1}, std::multiplies());
    if (sizes[axis] > 1) axes.push_back({sizes[axis], stride, count});
    count *= sizes[axis];
  }
  if (std::ranges::is_sorted(axes, {}, &Axis::from_stride)) return;

  // Columns are adjacent in the result, and rows as nearly as possible in the original.
  std::ranges::sort(axes.begin() + 1, axes.end(), {}, &Axis::from_stride);
  const Axis& columns = axes[0];
  const Axis& rows = axes[1];
  const size_t bands_per_plane = (rows.size + tile_side - 1) / tile_side;

  require_memory(2 * count * kernels::size_of(type));
  auto result = os::allocate_large(count * kernels::size_of(type));
  for_each_chunk(count / columns.size / rows.size * bands_per_plane, 1, [&](size_t band, size_t /*end*/) {
    progress.check();
    const size_t first_row = band % bands_per_plane * tile_side;
    size_t from = first_row * rows.from_stride;
    size_t to = first_row * rows.to_stride;
    size_t plane = band / bands_per_plane;
    for (const Axis& axis : std::span(axes).subspan(2)) {
      from += plane % axis.size * axis.from_stride;
      to += plane % axis.size * axis.to_stride;
      plane /= axis.size;
    }
    kernels::with_stored_type(type, [&]<class Stored>(Stored) {
      copy_band(reinterpret_cast<const Stored*>(data.get()) + from,
                reinterpret_cast<Stored*>(result.get()) + to, columns, rows,
                std::min(tile_side, rows.size - first_row));
    });
  });
  data = std::move(result);
}

}  // namespace isolens
