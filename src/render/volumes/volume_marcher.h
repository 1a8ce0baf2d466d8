#pragma once

#include <memory>

#include "kernels/backend.h"
#include "render/volumes/volume_inputs.h"

namespace isolens {

class FieldCache;

/// Draws the volumes of one view, together with its fragments.
class VolumeMarcher {
 public:
  VolumeMarcher(kernels::Backend& backend, FieldCache& fields);
  VolumeMarcher(const VolumeMarcher&) = delete;
  VolumeMarcher& operator=(const VolumeMarcher&) = delete;
  ~VolumeMarcher();

  /// Loads and classifies whatever is new, and waits for that.
  void prepare(const VolumeInputs& inputs);
  /// `depths`, when given, gets the depth of what shows most in each pixel.
  void queue(const kernels::Shading& shading, float* depths = nullptr) const;

 private:
  struct Prepared;

  kernels::Backend& backend_;
  FieldCache& fields_;
  std::unique_ptr<Prepared> prepared_;
};

}  // namespace isolens
