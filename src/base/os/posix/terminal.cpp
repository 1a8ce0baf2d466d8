#include "base/os/terminal.h"

#include <unistd.h>

namespace isolens::os {

bool stderr_is_terminal() { return isatty(STDERR_FILENO) != 0; }

void prepare_terminal() {}

void close_own_terminal() {}

bool show_without_terminal(const std::string& /*message*/) { return false; }

}  // namespace isolens::os
