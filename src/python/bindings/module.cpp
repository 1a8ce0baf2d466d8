#include <string>
#include <vector>

#include "base/version.h"
#include "cli/program.h"
#include "kernels/threads.h"
#include "python/bindings/bindings.h"
#include "python/bindings/conversions.h"
#include "python/bindings/long_calls.h"
#include "python/bindings/shared_backends.h"

// NOLINTNEXTLINE(performance-unnecessary-value-param): nanobind's macro takes the module by value.
NB_MODULE(_native, module) {
  using namespace isolens;
  using namespace isolens::python;
  // A daemon thread may well hold a scene when the interpreter ends, and that is no leak.
  nb::set_leak_warnings(false);
  module.attr("version") = to_python(program_version());
  module.def("stop_other_threads", stop_other_threads);
  module.def("forget_parent", [] {
    kernels::forget_threads();
    forget_other_threads();
    forget_backends();
  });
  module.def("keep_for_ever", [](nb::handle value) { value.inc_ref(); });
  module.def("run_program", [](const std::vector<nb::bytes>& words) {
    std::vector<std::string> texts;
    texts.reserve(words.size());
    for (const nb::bytes& word : words) texts.push_back(bytes_of(word));
    return cli::run_program(texts);
  });
  bind_errors();
  bind_keywords(module);
  bind_volumes(module);
  bind_scenes(module);
  bind_images(module);
  bind_meshes(module);
  bind_engine(module);
  bind_window(module);
  bind_tensor_kernels(module);
}
