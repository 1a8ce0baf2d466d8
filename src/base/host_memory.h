#pragma once

#include <cstdint>
#include <string_view>

namespace isolens {

/// Throws an Error unless the machine has that many bytes beside what this program holds. The system would
/// grant them, and kill the program once it used them. `what` starts the message, as in "the mesh".
void require_host_memory(uint64_t bytes, std::string_view what);

}  // namespace isolens
