#include "kernels/cpu/elements.h"

#include "kernels/cpu/blur.h"
#include "kernels/shared/element_job.h"

namespace isolens::kernels::cpu {

void run_elements(const ElementJob& job, size_t first, size_t end) {
  std::visit(
      [&](const auto kernel) {
        if constexpr (requires { run_rows(kernel, first, end); }) {
          run_rows(kernel, first, end);
        } else {
          for (size_t element = first; element < end; ++element) kernel(element);
        }
      },
      job.kernel);
}

}  // namespace isolens::kernels::cpu
