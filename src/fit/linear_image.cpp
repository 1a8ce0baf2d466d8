#include "fit/linear_image.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "base/chunks.h"
#include "kernels/shared/shade/pixel.h"

namespace isolens::fit {
namespace {

void blend(const glm::vec3* before, const glm::vec3* own, const glm::vec3* after, glm::vec3* out,
           size_t count) {
  for (size_t i = 0; i < count; ++i) out[i] = (before[i] + after[i]) * 0.25F + own[i] * 0.5F;
}

/// Averages each row down to `width` cells of `cell` pixels, and makes it a column.
LinearImage shrunk_and_transposed(const LinearImage& image, int width, double cell) {
  LinearImage result{image.height, width, std::vector<glm::vec3>(static_cast<size_t>(width) * image.height)};
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < width; ++x) {
      const double left = image.width / 2.0 + (x - width / 2.0) * cell;
      glm::vec3 sum(0);
      for (auto source = static_cast<int>(std::floor(left)); source < left + cell; ++source) {
        const double share = std::min(source + 1.0, left + cell) - std::max<double>(source, left);
        sum += image.at(std::clamp(source, 0, image.width - 1), y) * static_cast<float>(share / cell);
      }
      result.pixels[static_cast<size_t>(x) * result.width + y] = sum;
    }
  }
  return result;
}

}  // namespace

glm::vec3 to_linear(const Colour& colour) {
  static const std::array<float, 256> decoded = [] {
    std::array<float, 256> table{};
    for (size_t code = 0; code < table.size(); ++code)
      table[code] = kernels::decode_srgb(static_cast<uint8_t>(code));
    return table;
  }();
  return {decoded[colour.red], decoded[colour.green], decoded[colour.blue]};
}

Colour to_colour(const glm::vec3& linear) {
  return {kernels::encode_srgb(linear.r), kernels::encode_srgb(linear.g), kernels::encode_srgb(linear.b)};
}

float brightness(const glm::vec3& linear) { return glm::dot(linear, glm::vec3(1.0F / 3)); }

LinearImage to_linear(const Image& image, const Colour& background) {
  const glm::vec3 behind = to_linear(background);
  LinearImage result{image.width, image.height};
  result.pixels.reserve(image.pixels.size());
  for (const Colour& pixel : image.pixels) {
    result.pixels.push_back(glm::mix(behind, to_linear(pixel), static_cast<float>(pixel.alpha) / 255));
  }
  return result;
}

LinearImage shrunk(const LinearImage& image, int short_side) {
  const double cell = static_cast<double>(std::min(image.width, image.height)) / short_side;
  const auto cells_in = [&](int side) { return static_cast<int>(std::lround(side / cell)); };
  return shrunk_and_transposed(shrunk_and_transposed(image, cells_in(image.width), cell),
                               cells_in(image.height), cell);
}

void blur(LinearImage& image, int passes) {
  constexpr size_t rows_per_chunk = 64;
  const size_t width = image.width;
  const size_t height = image.height;
  std::vector<glm::vec3> across(image.pixels.size());
  for (int pass = 0; pass < passes; ++pass) {
    for_each_chunk(height, rows_per_chunk, [&](size_t first, size_t end) {
      for (size_t y = first; y < end; ++y) {
        const glm::vec3* row = &image.pixels[y * width];
        glm::vec3* out = &across[y * width];
        const size_t step = width > 1 ? 1 : 0;
        blend(row, row, row + step, out, 1);
        if (width > 2) blend(row, row + 1, row + 2, out + 1, width - 2);
        blend(row + width - 1 - step, row + width - 1, row + width - 1, out + width - 1, 1);
      }
    });
    for_each_chunk(height, rows_per_chunk, [&](size_t first, size_t end) {
      for (size_t y = first; y < end; ++y) {
        blend(&across[(y > 0 ? y - 1 : y) * width], &across[y * width],
              &across[std::min(y + 1, height - 1) * width], &image.pixels[y * width], width);
      }
    });
  }
}

}  // namespace isolens::fit
