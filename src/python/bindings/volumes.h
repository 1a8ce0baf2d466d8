#pragma once

#include <memory>

#include "volume/volume.h"

namespace isolens::python {

/// This is what Python holds of a volume.
struct VolumeHandle {
  std::shared_ptr<const Volume> volume;
};

}  // namespace isolens::python
