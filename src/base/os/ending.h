// What interrupts.cpp needs from the system. A signal's handler may call all but the first.
#pragma once

#include <filesystem>

namespace isolens::os {

/// Has `handler` called for Ctrl+C and for requests to end, unless they are being ignored.
void handle_interrupts(void (*handler)(int signal));

void kill_and_wait(int process_id);
void remove_file(const std::filesystem::path::value_type* file);
/// Ends the program in the way that tells a shell why, so that a loop of commands stops too.
void end_by(int signal);

}  // namespace isolens::os
