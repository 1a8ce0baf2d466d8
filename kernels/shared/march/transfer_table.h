// A transfer function as a table with its running sums. The mean over any range of values is then one
// difference, so a ray's step misses no peak of the function that lies between the values at its ends.
#pragma once

#include "kernels/shared/march/field.h"

namespace isolens::kernels {

/// What a path absorbs, and its colour in linear light times that.
struct alignas(16) Medium {
  Float3 emission{};
  float extinction = 0;

  ISOLENS_SHARED Medium operator+(const Medium& other) const {
    return {emission + other.emission, extinction + other.extinction};
  }
  ISOLENS_SHARED Medium operator-(const Medium& other) const {
    return {emission - other.emission, extinction - other.extinction};
  }
  ISOLENS_SHARED Medium operator*(float factor) const { return {emission * factor, extinction * factor}; }
};

struct TransferBin {
  /// This is for a path of one smallest spacing. In a projection's table, the extinction is the opacity.
  Medium mean;
  /// This is the sum of the means of the bins before it.
  Medium before;
};

/// One bin more at each end holds what lies beyond the function's points.
inline constexpr int transfer_bins = 1024;

struct TransferTable {
  const TransferBin* bins = nullptr;
  /// These take a ScalarField's value to its place, where bin i runs from i to i + 1.
  float scale = 1, offset = 0;

  ISOLENS_SHARED float place_of(float value) const { return value * scale + offset; }
  ISOLENS_SHARED static int bin_of(float place) {
    return static_cast<int>(clamped(place, 0.0F, transfer_bins + 1.0F));
  }
  ISOLENS_SHARED const Medium& at(float value) const { return bins[bin_of(place_of(value))].mean; }

  ISOLENS_SHARED bool is_clear_between(float value, float other) const {
    const TransferBin& one = bins[bin_of(place_of(value))];
    const TransferBin& two = bins[bin_of(place_of(other))];
    return one.mean.extinction == 0 && two.mean.extinction == 0 &&
           one.before.extinction == two.before.extinction;
  }
};

}  // namespace isolens::kernels
