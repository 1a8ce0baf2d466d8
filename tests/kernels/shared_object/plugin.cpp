#include "tests/kernels/shared_object/plugin.h"

#include "kernels/rendering.h"

using namespace isolens::kernels;

int64_t count_faces_in_plugin(bool on_gpu) {
  std::unique_ptr<Backend> backend;
  try {
    backend = on_gpu ? make_cuda_backend() : make_cpu_backend();
  } catch (const BackendError&) {
    return -1;
  }
  float values[27]{};
  values[13] = 1;
  const DeviceVolume volume(*backend, {values, ScalarType::f32, {3, 3, 3}});
  DeviceMesh mesh(backend->memory());
  backend->run([&] { backend->extract(volume, {.level = 0.5}, mesh); });
  return mesh.size.faces;
}
