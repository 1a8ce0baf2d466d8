#pragma once

#include "base/progress.h"

namespace isolens::os {

/// From now on a write past the file size limit fails with an error, and does not end the program.
void ignore_file_size_signal();

/// While one lives, Ctrl+C, SIGTERM or SIGHUP cancels a job, which can then remove its unfinished files. A
/// second Ctrl+C ends the program as usual. There may be only one at a time.
class CancelOnInterrupt {
 public:
  explicit CancelOnInterrupt(Progress& progress);
  CancelOnInterrupt(const CancelOnInterrupt&) = delete;
  CancelOnInterrupt& operator=(const CancelOnInterrupt&) = delete;
  ~CancelOnInterrupt();

 private:
  void (*earlier_handler_)(int);
};

/// Ends the program as that signal would have, so that a shell's loop stops too.
[[noreturn]] void exit_as_interrupted();

}  // namespace isolens::os
