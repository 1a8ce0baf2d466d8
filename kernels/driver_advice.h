// Says what to do when a GPU's driver and the build do not suit each other.
#pragma once

#include <cstdint>
#include <string>

namespace isolens::kernels {

enum class DriverMismatch : uint8_t { older_than_runtime, older_than_ptx, no_code_for_gpu };

/// Both versions are CUDA's own numbers, such as 12090 for 12.9.
inline std::string driver_advice(DriverMismatch mismatch, int driver_version, int build_version) {
  const auto name_of = [](int version) {
    return "CUDA " + std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
  };
  const std::string driver = "the NVIDIA driver supports " + name_of(driver_version);
  if (mismatch == DriverMismatch::older_than_runtime)
    return driver + ", and this build needs one for " + name_of(build_version) + "; update the driver";
  const std::string rebuild = "build isolens on this machine, which compiles the kernels for its GPU";
  if (mismatch == DriverMismatch::no_code_for_gpu) return "this build has no code for this GPU; " + rebuild;
  return driver + ", which is too old to compile this build's PTX for this GPU; update it to one for " +
         name_of(build_version) + ", or " + rebuild;
}

}  // namespace isolens::kernels
