// The parts of isolens._native. The package beside this folder checks the arguments and is the public face,
// and _native.pyi there gives the signatures.
#pragma once

#include <nanobind/nanobind.h>

namespace isolens::python {

namespace nb = nanobind;

void bind_errors();
void bind_keywords(nb::module_& module);
void bind_volumes(nb::module_& module);
void bind_scenes(nb::module_& module);
void bind_images(nb::module_& module);
void bind_meshes(nb::module_& module);
void bind_engine(nb::module_& module);
void bind_window(nb::module_& module);
void bind_tensor_kernels(nb::module_& module);

}  // namespace isolens::python
