#include "base/os/terminal.h"

#include <unistd.h>

namespace isolens::os {

bool stderr_is_terminal() { return isatty(STDERR_FILENO) != 0; }

void prepare_terminal() {}

void close_own_terminal() {}

}  // namespace isolens::os
