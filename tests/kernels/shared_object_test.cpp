// The plugin has its own copy of the library, beside this program's.
#include "tests/kernels/shared_object/plugin.h"
#include "tests/support/backends.h"

TEST_ON_BOTH_BACKENDS("The library works inside a shared object", "[packaging]") {
  // One bright voxel gives an octahedron.
  CHECK(count_faces_in_plugin(backend->name() == "cuda") == 8);
}
