#include "cli/benchmarks/timing.h"

#include <algorithm>
#include <chrono>

namespace isolens {

double time_once(const Repeat& run, int repeat) {
  const auto start = std::chrono::steady_clock::now();
  run(repeat);
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

int repeats_for(double milliseconds) {
  constexpr double enough_milliseconds = 1000;
  return static_cast<int>(std::clamp(enough_milliseconds / std::max(milliseconds, 1.0), 1.0, 201.0));
}

StageTiming summarise(std::vector<double> times) {
  std::ranges::sort(times);
  return {.milliseconds = (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2,
          .fastest = times.front(),
          .slowest = times.back(),
          .repeats = static_cast<int>(times.size())};
}

StageTiming time_repeats(int repeats, const Repeat& run) {
  // The first run allocates, and is not counted.
  run(1);
  std::vector<double> times{time_once(run, 2)};
  if (repeats == 0) repeats = repeats_for(times.front());
  while (std::ssize(times) < repeats) times.push_back(time_once(run, static_cast<int>(times.size()) + 2));
  return summarise(times);
}

StageTiming time_stage(kernels::Backend& backend, std::string_view stage, size_t volume_bytes,
                       const std::function<StageTiming()>& time) {
  kernels::Memory& memory = *backend.memory();
  backend.trim();
  memory.take_peak();
  StageTiming timing = time();
  timing.stage = stage;
  // The CPU reads the volume where it was loaded.
  timing.peak_bytes = memory.take_peak() + (memory.is_host() ? volume_bytes : 0);
  return timing;
}

}  // namespace isolens
