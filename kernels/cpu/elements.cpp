#include "kernels/cpu/elements.h"

#include "kernels/shared/element_job.h"

namespace isolens::kernels::cpu {

void run_elements(const ElementJob& job, size_t first, size_t end) {
  std::visit(
      [&](const auto kernel) {
        for (size_t element = first; element < end; ++element) kernel(element);
      },
      job.kernel);
}

}  // namespace isolens::kernels::cpu
