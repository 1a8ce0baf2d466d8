#include "render/volumes/transfer_bins.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/vec4.hpp>

#include "kernels/shared/shade/pixel.h"
#include "render/to_kernel.h"

namespace isolens {
namespace {

/// The share is from 0 to 1. Between two codes the curve is as good as straight.
double linear_share(double srgb) {
  static const std::array<float, 256> decoded = [] {
    std::array<float, 256> values{};
    for (size_t code = 0; code < values.size(); ++code)
      values[code] = kernels::decode_srgb(static_cast<uint8_t>(code));
    return values;
  }();
  const int code = std::min(static_cast<int>(srgb * 255), 254);
  return decoded[code] + (double{decoded[code + 1]} - decoded[code]) * (srgb * 255 - code);
}

/// The last component is the extinction.
glm::dvec4 medium_of(const TransferValue& value, VolumeMode mode) {
  // An opacity of 1 has no finite extinction. This lets no light through a sixth of a voxel.
  constexpr double least_transmission = 1e-16;
  const double extinction = mode != VolumeMode::composite || value.opacity == 0
                                ? value.opacity
                                : -kernels::logarithm(std::max(1 - value.opacity, least_transmission));
  return glm::dvec4(linear_share(value.colour.x), linear_share(value.colour.y), linear_share(value.colour.z),
                    1) *
         extinction;
}

kernels::Medium to_medium(const glm::dvec4& medium) {
  return {to_kernel(glm::dvec3(medium)), static_cast<float>(medium.w)};
}

}  // namespace

glm::dvec2 binned_span(const Transfer& transfer) {
  const glm::dvec2 span = span_of(transfer);
  if (std::isnormal(span.y - span.x)) return span;
  constexpr double least_share = 1e-3;
  const double width = std::isnormal(span.x * least_share) ? std::abs(span.x) * least_share : least_share;
  return {span.x - width, span.x + width};
}

glm::dvec2 binned_span(const Volume& volume, const VolumeRendering& rendering) {
  constexpr double most_excess = 2;
  const glm::dvec2 span = binned_span(rendering.transfer);
  // The range of a large volume is only an estimate.
  if (volume.is_large()) return span;
  const Statistics values = volume.statistics(rendering.frame);
  const glm::dvec2 used(std::max(span.x, values.min), std::min(span.y, values.max));
  return used.y > used.x && std::isnormal(used.y - used.x) &&
                 span.y - span.x > most_excess * (used.y - used.x)
             ? used
             : span;
}

std::vector<kernels::TransferBin> transfer_bins(const VolumeRendering& rendering, const glm::dvec2& span) {
  // A value that lies on a bin's edge may be rounded into the next, by about this share of a bin.
  constexpr double slack = 0.02;
  const Transfer& transfer = rendering.transfer;
  const auto value_at = [&](double place) {
    return with_gamma(transfer, rendering.gamma,
                      span.x + (span.y - span.x) * ((place - 1) / kernels::transfer_bins));
  };
  std::vector<kernels::TransferBin> bins;
  glm::dvec4 sum(0);
  for (int bin = 0; bin < kernels::transfer_bins + 2; ++bin) {
    glm::dvec4 mean = medium_of(transfer_at(transfer, value_at(bin + 0.5)), rendering.mode);
    // A background that has exactly the value of a clear point must be clear, or it would be a fog.
    const double low = value_at(bin - slack);
    const double high = value_at(bin + 1 + slack);
    const bool is_end = bin == 0 || bin > kernels::transfer_bins;
    for (auto point = std::ranges::lower_bound(transfer, low, {}, &TransferPoint::value);
         !is_end && point != transfer.end() && point->value <= high; ++point) {
      if (point->opacity == 0 && transfer_at(transfer, point->value).opacity == 0) mean = glm::dvec4(0);
    }
    bins.push_back({to_medium(mean), to_medium(sum)});
    sum += mean;
  }
  return bins;
}

}  // namespace isolens
