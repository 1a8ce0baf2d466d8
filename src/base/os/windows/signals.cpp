// Windows has none of these signals. Its calls simply fail.
#include "base/os/signals.h"

namespace isolens::os {

void ignore_file_size_signal() {}

bool is_hangup_ignored() { return false; }

BrokenPipeGuard::BrokenPipeGuard() = default;
BrokenPipeGuard::~BrokenPipeGuard() = default;

}  // namespace isolens::os
