#pragma once

#include <unordered_map>

#include "kernels/cuda/device.h"
#include "kernels/shared/element_job.h"

namespace isolens::kernels::cuda {

/// Queues jobs, and remembers the kernel of each type that it has met.
class JobRunner {
 public:
  void run(const Device& device, size_t count, const ElementJob& job);

 private:
  std::unordered_map<const JobType*, cudaKernel_t> kernels_;
};

}  // namespace isolens::kernels::cuda
