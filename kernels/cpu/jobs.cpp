// Compiles each job for the CPU, and so defines the job types.
#include "kernels/cpu/blur.h"
#include "kernels/cpu/labels.h"
#include "kernels/cpu/occlusion.h"
#include "kernels/shared/element_job.h"
#include "kernels/shared/job_list.h"

namespace isolens::kernels {
namespace cpu {
namespace {

// The overload below would otherwise hide those of blur.h, labels.h and occlusion.h.
using cpu::run_rows;

/// Finding a voxel's place takes two divisions, which a whole row can share.
void run_rows(const GatherVoxels job, size_t first, size_t end) {
  const size_t width = job.from.dims.x;
  while (first < end) {
    const size_t count = smaller(width - (job.first + first) % width, end - first);
    job.copy_run(first, static_cast<int>(count));
    first += count;
  }
}

template <class Job>
void run_job(const void* any_job, size_t first, size_t end) {
  // With a copy, the compiler knows that no store changes the job's members.
  const Job job = *static_cast<const Job*>(any_job);
  if constexpr (requires { run_rows(job, first, end); }) {
    run_rows(job, first, end);
  } else {
    for (size_t element = first; element < end; ++element) job(element);
  }
}

}  // namespace
}  // namespace cpu

#define ISOLENS_DEFINE_JOB_TYPE(name, ...)                                                 \
  template <>                                                                              \
  const JobType& job_type<__VA_ARGS__>() {                                                 \
    static constexpr JobType type{#name, cpu::run_job<__VA_ARGS__>, lanes_of<__VA_ARGS__>, \
                                  most_at_once_of<__VA_ARGS__>};                           \
    return type;                                                                           \
  }
ISOLENS_JOBS(ISOLENS_DEFINE_JOB_TYPE)
ISOLENS_JOBS_WITH_OWN_KERNELS(ISOLENS_DEFINE_JOB_TYPE)

}  // namespace isolens::kernels
