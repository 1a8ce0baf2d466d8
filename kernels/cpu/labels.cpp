#include "kernels/cpu/labels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/labels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace isolens::kernels::cpu::HWY_NAMESPACE {

// Each takes a copy of its job, so that the compiler knows that no store changes the job's members.
#define ISOLENS_DEFINE_ROWS(Job)                                         \
  HWY_FLATTEN void run_##Job(const Job job, size_t first, size_t end) {  \
    for (size_t element = first; element < end; ++element) job(element); \
  }
ISOLENS_LABEL_JOBS(ISOLENS_DEFINE_ROWS)
#undef ISOLENS_DEFINE_ROWS

}  // namespace isolens::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace isolens::kernels::cpu {

#define ISOLENS_DISPATCH_ROWS(Job)                          \
  HWY_EXPORT(run_##Job);                                    \
  void run_rows(const Job& job, size_t first, size_t end) { \
    HWY_DYNAMIC_DISPATCH(run_##Job)(job, first, end);       \
  }
ISOLENS_LABEL_JOBS(ISOLENS_DISPATCH_ROWS)

}  // namespace isolens::kernels::cpu
#endif
