#pragma once

#include <string>

namespace isolens::os {

/// Returns whether a person, and not a file or a pipe, gets what is written to stderr.
bool stderr_is_terminal();

/// From now on what is printed arrives as it is, in UTF-8.
void prepare_terminal();

/// Closes a console that was opened only for this program, as Windows does after a double click.
void close_own_terminal();

/// Shows a failure in a box, if nothing that is printed can be seen, and returns whether it has.
bool show_without_terminal(const std::string& message);

}  // namespace isolens::os
