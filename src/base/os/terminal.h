#pragma once

namespace isolens::os {

/// Returns whether a person, and not a file or a pipe, gets what is written to stderr.
bool stderr_is_terminal();

}  // namespace isolens::os
