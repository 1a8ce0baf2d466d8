#include "base/os/terminal.h"

#include <unistd.h>

namespace isolens::os {

bool stderr_is_terminal() { return isatty(STDERR_FILENO) != 0; }

}  // namespace isolens::os
