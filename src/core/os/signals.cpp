#include "core/os/signals.h"

#include <csignal>

namespace isolens::os {

void ignore_file_size_signal() { std::signal(SIGXFSZ, SIG_IGN); }

}  // namespace isolens::os
