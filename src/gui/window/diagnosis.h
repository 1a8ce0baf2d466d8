// What the window would find on this machine.
#pragma once

#include <string>

#include "kernels/backend.h"

namespace isolens::gui {

/// A reason is empty where the thing works.
struct DisplayDiagnosis {
  /// These name the OpenGL renderer and its version.
  std::string device, version;
  std::string why_no_window;
  std::string why_no_interop;
};

/// Makes a hidden window, and sends it a picture from `cuda`, which is null when there is no such back end.
DisplayDiagnosis diagnose_display(const kernels::Backend* cuda);

/// Returns the newest CUDA that the driver supports, as in "12.9", or nothing if there is no driver or no
/// CUDA in this build.
std::string cuda_version_of_driver();

}  // namespace isolens::gui
