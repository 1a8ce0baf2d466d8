// The parts of --help that stand around the list of flags.
#pragma once

#include <string>

#include "cli/commands/commands.h"

namespace isolens::cli {

inline constexpr std::string_view switches_help =
    "--no-NAME turns off a switch that a scene has on, as in --no-orthographic.";

std::string inputs_help();
std::string help_opening(const Command& command);
std::string help_closing(const Command& command);

}  // namespace isolens::cli
