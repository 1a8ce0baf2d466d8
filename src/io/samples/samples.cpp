#include "io/samples/samples.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/bad_data.h"
#include "io/decode/text.h"
#include "io/samples/generators.h"

namespace isolens {
namespace {

constexpr int max_size = 4096;

/// A second number in a sample's name.
struct SampleCount {
  std::string_view letter, unit;
  int usual = 0, most = 0;
};

struct Sample {
  SampleInfo info;
  int default_size;
  /// Exactly one of these is set.
  Volume (*make)(int size, Progress& progress) = nullptr;
  Volume (*make_counted)(int size, int count, Progress& progress) = nullptr;
  SampleCount count;
};

constexpr auto samples = std::to_array<Sample>({
    {{"orbital", "Hydrogen orbital", "The two signs of an electron's wave function."}, 192, make_orbital},
    {{"head", "Head phantom", "A simulated CT scan: skin near -500, bone near 500, teeth near 1400."},
     192,
     make_head},
    {{"molecule", "Naphthalene", "A molecule's highest occupied orbital, with its atoms."},
     140,
     make_molecule},
    {{"particle", "Density map", "A simulated cryo-EM map, with noise."}, 128, make_particle},
    {{"drops", "Drops", "A time series of drops that join and part."}, 96, make_drops},
    {{"mandelbulb", "Mandelbulb", "A fractal that grows more intricate as the level rises."},
     256,
     make_mandelbulb},
    {{"gyroid", "Gyroid", "A surface that winds through all of space."},
     192,
     nullptr,
     make_gyroid,
     {"P", "periods", 4, max_size}},
    {{"cells", "Cells", "A label map of touching balls."},
     128,
     nullptr,
     make_cells,
     {"C", "cells", 300, UINT16_MAX}},
    {{"sphere", "Sphere", "The signed distance to a sphere, in voxels."}, 128, make_sphere},
});

constexpr auto infos = [] {
  std::array<SampleInfo, samples.size()> list;
  std::ranges::transform(samples, list.begin(), &Sample::info);
  return list;
}();

[[noreturn]] void reject_name(const Sample& sample) {
  const SampleCount& count = sample.count;
  const bool is_counted = sample.make_counted != nullptr;
  throw BadData(fmt::format(
      "this sample is written {}[:N{}], with N from 2 to {} voxels a side{}", sample.info.name,
      is_counted ? fmt::format("[:{}]", count.letter) : "", max_size,
      is_counted ? fmt::format(" and {} from 1 to {} {}", count.letter, count.most, count.unit) : ""));
}

/// `suffix` is empty, or starts with a colon.
std::vector<int> parse_numbers(const Sample& sample, std::string_view suffix) {
  std::vector<int> numbers;
  for (const std::string_view word : split_words(suffix, ":")) {
    const int64_t number = to_number<int64_t>(word).value_or(0);
    if (number < (numbers.empty() ? 2 : 1) || number > (numbers.empty() ? max_size : sample.count.most))
      reject_name(sample);
    numbers.push_back(static_cast<int>(number));
  }
  const auto colons = std::ranges::count(suffix, ':');
  if (colons != std::ssize(numbers) || colons > (sample.make_counted != nullptr ? 2 : 1)) reject_name(sample);
  return numbers;
}

}  // namespace

std::span<const SampleInfo> built_in_samples() { return infos; }

std::optional<Volume> make_sample(std::string_view input, Progress& progress) {
  const std::string_view name = input.substr(0, input.find(':'));
  const auto* const sample =
      std::ranges::find(samples, name, [](const Sample& known) { return known.info.name; });
  if (sample == samples.end()) return std::nullopt;
  const std::vector<int> numbers = parse_numbers(*sample, input.substr(name.size()));
  const int size = numbers.empty() ? sample->default_size : numbers[0];
  Volume volume =
      sample->make != nullptr
          ? sample->make(size, progress)
          : sample->make_counted(size, numbers.size() > 1 ? numbers[1] : sample->count.usual, progress);
  volume.name = input;
  volume.format = Volume::sample_format;
  return volume;
}

}  // namespace isolens
