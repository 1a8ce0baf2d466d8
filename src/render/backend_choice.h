#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/enum_table.h"
#include "kernels/backend.h"

namespace isolens {

struct BackendChoice {
  enum class Kind : uint8_t { automatic, cuda, cpu };

  Kind kind = Kind::automatic;
  /// Zero means every core.
  int threads = 0;
  /// The most bytes that the back end may allocate; zero means all of a GPU's, or half of the host's.
  size_t memory_limit = 0;
  /// CUDA's number for the GPU to use. A GPU that is named is never replaced by the CPU.
  std::optional<int> device;
};

template <>
inline constexpr auto enum_table<BackendChoice::Kind> =
    std::to_array<EnumEntry<BackendChoice::Kind>>({{BackendChoice::Kind::automatic, "auto"},
                                                   {BackendChoice::Kind::cuda, "cuda"},
                                                   {BackendChoice::Kind::cpu, "cpu"}});

struct OpenedBackend {
  std::shared_ptr<kernels::Backend> backend;
  /// Why an automatic choice fell back to the CPU; otherwise empty.
  std::string why_not_cuda;
};

/// Throws kernels::BackendError when CUDA was asked for by name and is not there.
OpenedBackend open_backend(const BackendChoice& choice);

}  // namespace isolens
