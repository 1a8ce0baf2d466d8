#pragma once

namespace isolens::os {

/// From now on a write past the file size limit fails with an error, and does not end the program.
void ignore_file_size_signal();

/// Returns whether the program ignores the closing of its terminal, as it does under `nohup`.
bool is_hangup_ignored();

/// While one lives, this thread's write to a pipe with no reader fails with an error, and does not end the
/// program. Other threads are left alone, so `isolens ... | head` still ends quietly.
class BrokenPipeGuard {
 public:
  BrokenPipeGuard();
  BrokenPipeGuard(const BrokenPipeGuard&) = delete;
  BrokenPipeGuard& operator=(const BrokenPipeGuard&) = delete;
  ~BrokenPipeGuard();  // NOLINT(performance-trivially-destructible): only on Windows has it nothing to do.

 private:
  bool was_blocked_ = false;
};

}  // namespace isolens::os
