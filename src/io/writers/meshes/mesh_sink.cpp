#include "io/writers/meshes/mesh_sink.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/chunks.h"
#include "base/errors.h"

namespace isolens {

void MeshSink::write(std::string_view bytes) {
  if (observe_) {
    observe_(bytes);
  } else {
    file_.write(bytes);
  }
}

void MeshSink::write_runs(size_t count, size_t max_size,
                          const std::function<char*(size_t, size_t, char*)>& fill) {
  // A run fits in one core's cache, and a block has runs enough for many threads.
  constexpr size_t run_bytes = size_t{1} << 18;
  constexpr size_t runs_per_block = 16;
  const size_t run_records = run_bytes / max_size;
  const size_t block_records = std::min(count, run_records * runs_per_block);
  std::string block(block_records * max_size, '\0');
  for (size_t start = 0; start < count; start += block_records) {
    const size_t records = std::min(block_records, count - start);
    const auto runs = map_chunks(records, run_records, [&](size_t first, size_t end) {
      char* const place = &block[first * max_size];
      return std::string_view(place, fill(start + first, start + end, place));
    });
    for (const std::string_view run : runs) write(run);
    done_ += records;
    progress_.report(static_cast<double>(done_) / static_cast<double>(std::max(expected_, done_)));
  }
}

void MeshSink::dry_run(const std::function<void()>& produce, std::function<void(std::string_view)> observe) {
  observe_ = std::move(observe);
  produce();
  observe_ = nullptr;
}

void MeshSink::fail(const std::string& cause) const { throw OutputError(path_.string(), cause); }

void MeshSink::check_count(uint64_t count, uint64_t limit, std::string_view what) const {
  if (count <= limit) return;
  fail(fmt::format("it would take {} {}, and the format holds at most {}; try .vtp", count, what, limit));
}

void MeshSink::commit() {
  progress_.check();
  file_.commit();
}

}  // namespace isolens
