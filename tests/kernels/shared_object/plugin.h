// A shared object that holds the kernel library, as a Python extension does.
#pragma once

#include <cstdint>

/// Counts the faces around one bright voxel. It returns -1 when the back end cannot start.
extern "C" int64_t count_faces_in_plugin(bool on_gpu);
