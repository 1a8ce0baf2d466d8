// The parts of --help that stand around the list of flags.
#pragma once

#include <string>

#include "cli/commands.h"

namespace isolens::cli {

std::string help_opening(const Command& command);
std::string help_closing(const Command& command);

}  // namespace isolens::cli
