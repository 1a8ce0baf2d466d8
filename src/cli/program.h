#pragma once

#include <string>
#include <vector>

namespace isolens::cli {

/// Runs the command line whose words follow the program's name, and returns the exit code. It takes over the
/// process's signals, so call it before any thread has started.
int run_program(const std::vector<std::string>& words);

}  // namespace isolens::cli
