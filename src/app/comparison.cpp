#include "app/comparison.h"

#include <fmt/format.h>

#include <cmath>
#include <iterator>

#include "base/version.h"
#include "io/decode/text.h"
#include "scene/corrections.h"
#include "scene/fields/field_values.h"

namespace isolens::app {
namespace {

const Colour* pixel_at(const Image& image, int x, int y) {
  return x < image.width && y < image.height ? &image.pixels[static_cast<size_t>(y) * image.width + x]
                                             : nullptr;
}

int difference_at(const Image& first, const Image& second, int x, int y) {
  const Colour* const a = pixel_at(first, x, y);
  const Colour* const b = pixel_at(second, x, y);
  if (a == nullptr || b == nullptr) return a == b ? 0 : 255;
  // Programs that shrink PNGs change the colours that cannot be seen.
  if (a->alpha == 0 && b->alpha == 0) return 0;
  return std::max({std::abs(a->red - b->red), std::abs(a->green - b->green), std::abs(a->blue - b->blue),
                   std::abs(a->alpha - b->alpha)});
}

void compare_measure(const std::string& name, std::optional<double> before, std::optional<double> now,
                     const std::optional<Allowance>& allowance, Verdict& verdict) {
  if (before == now) return;
  const auto shown = [](std::optional<double> value) {
    return value ? fmt::format("{:.9g}", *value) : "none (the surface is open)";
  };
  std::string text = fmt::format("{} went from {} to {}", name, shown(before), shown(now));
  if (before && now && *before != 0)
    text += fmt::format(" ({:+.3g}%)", 100 * (*now - *before) / std::abs(*before));
  const bool is_allowed = !allowance || (before && now && allowance->covers(*now - *before, *before));
  (is_allowed ? verdict.changes : verdict.problems).push_back(text);
}

void compare_measures(const std::vector<SurfaceMeasures>& before, const std::vector<SurfaceMeasures>& now,
                      const Tolerances& tolerances, Verdict& verdict) {
  const bool asserts = tolerances.area || tolerances.volume || tolerances.pieces;
  if (asserts && before.empty()) {
    throw InputError(verdict.baseline.string(), "it holds no area, volume or count of pieces to assert");
  }
  if (before.empty()) return;
  if (before.size() != now.size()) {
    (asserts ? verdict.problems : verdict.changes)
        .push_back(now.empty()
                       ? "the surfaces have grown too large to measure"
                       : fmt::format("the number of surfaces went from {} to {}", before.size(), now.size()));
    return;
  }
  for (size_t i = 0; i < now.size(); ++i) {
    const std::string owner = now.size() == 1 ? "the " : fmt::format("surface {}'s ", i + 1);
    if (tolerances.volume && !before[i].volume) {
      throw InputError(verdict.baseline.string(),
                       "a surface is open, so it has no volume to assert; --cap closes it");
    }
    compare_measure(owner + "vertex count", before[i].vertices, now[i].vertices, std::nullopt, verdict);
    compare_measure(owner + "area", before[i].area, now[i].area, tolerances.area, verdict);
    compare_measure(owner + "enclosed volume", before[i].volume, now[i].volume, tolerances.volume, verdict);
    compare_measure(owner + "number of pieces", before[i].pieces, now[i].pieces, tolerances.pieces, verdict);
  }
}

/// One file may be read as several fields, so the flags that choose one follow its name.
std::string field_flags(const Volume& volume) {
  std::string flags;
  for (const char* const flag : {"series", "array", "component", "derive"}) {
    if (const auto option = volume.read_options.find(flag); option != volume.read_options.end())
      flags += fmt::format(" --{} {}", flag, option->second);
  }
  return flags;
}

void compare_sources(const StoredScene& before, const Scene& scene, const SceneRecord& now,
                     Verdict& verdict) {
  for (size_t i = 0; i < std::min(before.record.volumes.size(), now.volumes.size()); ++i) {
    const std::string& hash = before.record.volumes[i].hash;
    if (hash.empty() || hash == now.volumes[i].hash) continue;
    const Volume& volume = *scene.sources[i].volume;
    verdict.changes.push_back(fmt::format("the volume's hash changed: {}{} gives {}, not {}",
                                          now.volumes[i].source, field_flags(volume), now.volumes[i].hash,
                                          hash));
    if (const size_t steps = volume.step_names.size(); steps > 1)
      verdict.changes.push_back(fmt::format("that hash covers all {} files of the series", steps));
    if (auto change = reader_change(volume, before.renderer)) verdict.changes.push_back(std::move(*change));
  }
  if (before.renderer > renderer_version) {
    verdict.changes.push_back(
        fmt::format("the renderer's version went from {} (isolens {}) to {} (isolens {})", before.renderer,
                    before.program, renderer_version, program_version()));
  } else if (verdict.largest_difference > 0) {
    std::ranges::move(renderer_changes(scene, before.renderer), std::back_inserter(verdict.changes));
  }
}

}  // namespace

bool Allowance::covers(double difference, double whole) const {
  return std::abs(difference) <= (is_percentage ? std::abs(whole) * amount / 100 : amount);
}

int parse_steps(const std::string& text) {
  return to_whole_number({.name = "tolerance", .min = 0, .max = 255}, text);
}

Allowance parse_allowance(std::string_view setting, const std::string& text) {
  const bool is_percentage = text.ends_with('%');
  const auto amount = to_number<double>(text.substr(0, text.size() - (is_percentage ? 1 : 0)));
  if (!amount || !std::isfinite(*amount) || *amount < 0) {
    reject_value({.name = setting}, text, "a number from 0 up, or a percentage such as 0.5%");
  }
  return {*amount, is_percentage};
}

void compare_pixels(const Image& baseline, const Image& actual, const Tolerances& tolerances,
                    Verdict& verdict) {
  for (int y = 0; y < std::max(baseline.height, actual.height); ++y) {
    for (int x = 0; x < std::max(baseline.width, actual.width); ++x) {
      const int difference = difference_at(baseline, actual, x, y);
      verdict.largest_difference = std::max(verdict.largest_difference, difference);
      if (difference > tolerances.steps) ++verdict.differing_pixels;
    }
  }
  const auto all = static_cast<double>(baseline.pixels.size());
  const auto differing = static_cast<double>(verdict.differing_pixels);
  if (baseline.width != actual.width || baseline.height != actual.height) {
    verdict.problems.push_back(fmt::format("the size went from {}x{} to {}x{} pixels", baseline.width,
                                           baseline.height, actual.width, actual.height));
  } else if (verdict.differing_pixels > 0) {
    (tolerances.pixels.covers(differing, all) ? verdict.changes : verdict.problems)
        .push_back(fmt::format("{} of {} pixels differ ({:.3g}%), by up to {} of 255",
                               fmt::group_digits(verdict.differing_pixels),
                               fmt::group_digits(baseline.pixels.size()), 100 * differing / all,
                               verdict.largest_difference));
  } else if (verdict.largest_difference > 0) {
    verdict.changes.push_back(fmt::format("pixels are off by up to {} of 255", verdict.largest_difference));
  }
}

Verdict compare(const Baseline& baseline, const Image& actual, const Scene& scene, const SceneRecord& record,
                const Tolerances& tolerances) {
  Verdict verdict{.baseline = baseline.file};
  compare_pixels(baseline.image, actual, tolerances, verdict);
  const StoredScene before = baseline.scene.value_or(StoredScene());
  compare_sources(before, scene, record, verdict);
  compare_measures(before.record.measures, record.measures, tolerances, verdict);
  if (!verdict.problems.empty()) {
    verdict.status = Verdict::Status::failed;
    verdict.exit_code = ExitCode::comparison_failed;
  }
  return verdict;
}

Image difference_image(const Image& baseline, const Image& actual, int steps) {
  Image image{std::max(baseline.width, actual.width), std::max(baseline.height, actual.height)};
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      if (const int difference = difference_at(baseline, actual, x, y); difference > steps) {
        image.pixels.push_back({255, static_cast<uint8_t>(std::max(0, 190 - 3 * difference)), 0});
        continue;
      }
      const Colour* const pixel = pixel_at(baseline, x, y);
      const int darkness =
          pixel == nullptr ? 0 : (765 - pixel->red - pixel->green - pixel->blue) * pixel->alpha / 765;
      const auto grey = static_cast<uint8_t>(255 - darkness / 4);
      image.pixels.push_back({grey, grey, grey});
    }
  }
  return image;
}

std::filesystem::path with_suffix(std::filesystem::path picture, std::string_view suffix) {
  return picture.replace_extension().concat(suffix);
}

}  // namespace isolens::app
