#include "kernels/shared/raster/screen.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>
#include <stdexcept>
#include <string>

namespace isolens::kernels {
namespace {

/// The row of the sample in each column of a count x count grid.
using SampleRows = std::array<int, max_samples>;

/// The squared distance between the two closest samples, those of neighbouring pixels included.
constexpr int closest_pair(const SampleRows& rows, int count) {
  const auto wrapped = [&](int step) { return std::min((step + count) % count, (count - step) % count); };
  int closest = 2 * count * count;
  for (int first = 0; first < count; ++first) {
    for (int second = 0; second < first; ++second) {
      const int across = wrapped(first - second);
      const int down = wrapped(rows[first] - rows[second]);
      closest = std::min(closest, across * across + down * down);
    }
  }
  return closest;
}

/// The most even of the lattices that give each sample a row and a column of its own.
constexpr SampleRows spread_samples(int count) {
  SampleRows best{};
  int best_distance = 0;
  for (int skipped = 0; skipped < 2; ++skipped) {
    const int modulus = count + skipped;
    for (int stride = 1; stride < modulus; ++stride) {
      if (std::gcd(stride, modulus) != 1) continue;
      SampleRows rows{};
      for (int column = 0; column < count; ++column)
        rows[column] = (column + skipped) * stride % modulus - skipped;
      const int distance = closest_pair(rows, count);
      if (distance > best_distance) {
        best = rows;
        best_distance = distance;
      }
    }
  }
  return best;
}

const SampleRows& sample_rows(int count) {
  static const auto patterns = [] {
    std::array<SampleRows, max_samples> all{};
    for (int samples = 1; samples <= max_samples; ++samples) all[samples - 1] = spread_samples(samples);
    return all;
  }();
  return patterns[count - 1];
}

void check_not_negative(float value, const char* name) {
  if (value < 0 || !is_finite(value))
    throw std::invalid_argument(std::string(name) + " must be finite, and 0 or more");
}

LinearForm scaled(const LinearForm& form, float factor) {
  return {form.slope * factor, form.offset * factor};
}

}  // namespace

void check_viewport(const Viewport& viewport) {
  if (std::min(viewport.width, viewport.height) < 1 ||
      std::max(viewport.width, viewport.height) > max_image_side) {
    throw std::invalid_argument("each side of an image must be from 1 to " + std::to_string(max_image_side));
  }
  if (viewport.samples < 1 || viewport.samples > max_samples) {
    throw std::invalid_argument("the number of samples must be from 1 to " + std::to_string(max_samples));
  }
  if (viewport.layers < 1 || viewport.layers > max_layers) {
    throw std::invalid_argument("the number of layers must be from 1 to " + std::to_string(max_layers));
  }
  if (viewport.rect.empty() ||
      viewport.rect.overlap({0, 0, viewport.width, viewport.height}) != viewport.rect) {
    throw std::invalid_argument("the rectangle must hold a pixel and lie inside the image");
  }
}

void check_batch_index(uint32_t batch_index) {
  if (batch_index >= max_batches)
    throw std::invalid_argument("a picture holds at most " + std::to_string(max_batches) + " batches");
}

Screen plan_screen(const Batch& batch, const Viewport& viewport) {
  check_viewport(viewport);
  check_not_negative(batch.projection.near_plane, "the near plane");
  check_not_negative(batch.blur_radius, "the blur radius");
  check_not_negative(batch.point_radius, "the point radius");
  if (std::max(batch.range.first, batch.range.count) > 0x7fffffffU) {
    throw std::invalid_argument("a range's first index and count must be below 2^31");
  }
  Screen screen{.batch = batch, .viewport = viewport};
  screen.pixels_per_ndc = static_cast<float>(std::min(viewport.width, viewport.height)) / 2;
  screen.squared_blur = batch.blur_radius * screen.pixels_per_ndc * screen.pixels_per_ndc;
  screen.blur_reach = std::sqrt(screen.squared_blur);
  screen.to_x = scaled(batch.projection.x, -screen.pixels_per_ndc);
  screen.to_y = scaled(batch.projection.y, -screen.pixels_per_ndc);
  screen.centre = {(viewport.width - 1) * subpixels / 2, (viewport.height - 1) * subpixels / 2};

  const int count = viewport.samples;
  const auto offset = [&](int cell) { return (2 * cell + 1 - count) * subpixels / (2 * count); };
  for (int sample = 0; sample < count; ++sample) {
    screen.sample_offsets[sample] = {offset(sample), offset(sample_rows(count)[sample])};
  }
  screen.sample_reach = offset(count - 1);
  return screen;
}

}  // namespace isolens::kernels
