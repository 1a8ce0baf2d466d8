#pragma once

#include <memory>

#include "kernels/buffer.h"
#include "volume/grid_stretch.h"

namespace isolens {

/// The places of a stretched grid in a back end's memory.
class DeviceStretch {
 public:
  explicit DeviceStretch(std::shared_ptr<kernels::Memory> memory) : places_(std::move(memory)) {}

  /// Takes null for an even grid. The result is valid until the next call with another grid.
  const kernels::Stretch& load(const std::shared_ptr<const GridStretch>& stretch) {
    if (stretch == loaded_) return view_;
    loaded_.reset();
    view_ = {};
    if (!stretch) return view_;
    std::vector<float> all;
    for (const std::vector<float>& places : stretch->places)
      all.insert(all.end(), places.begin(), places.end());
    places_.upload(all);
    view_ = stretch->on_host();
    view_.x.places = places_.data();
    view_.y.places = view_.x.places + view_.x.count;
    view_.z.places = view_.y.places + view_.y.count;
    loaded_ = stretch;
    return view_;
  }

  const kernels::Stretch& view() const { return view_; }

 private:
  std::shared_ptr<const GridStretch> loaded_;
  kernels::Buffer<float> places_;
  kernels::Stretch view_;
};

}  // namespace isolens
