// Ctrl+C, or a request to end, stops the program at once, whatever it is doing. These leave nothing behind.
#pragma once

#include <filesystem>

#include "base/progress.h"

namespace isolens::os {

/// From now on such a signal first deals with whatever is registered below. One that is being ignored, as
/// under `nohup`, stays so.
void tidy_up_on_interrupt();

/// While one lives, an interrupt removes the file.
class RemovedOnInterrupt {
 public:
  explicit RemovedOnInterrupt(const std::filesystem::path& file);
  RemovedOnInterrupt(const RemovedOnInterrupt&) = delete;
  RemovedOnInterrupt& operator=(const RemovedOnInterrupt&) = delete;
  ~RemovedOnInterrupt();

 private:
  std::filesystem::path::string_type file_;
};

/// While one lives, an interrupt kills the child process, before any file is removed.
class KilledOnInterrupt {
 public:
  explicit KilledOnInterrupt(int process_id);
  KilledOnInterrupt(const KilledOnInterrupt&) = delete;
  KilledOnInterrupt& operator=(const KilledOnInterrupt&) = delete;
  ~KilledOnInterrupt();

 private:
  int process_id_;
};

/// While one lives, a first interrupt only cancels the work. The program then ends once that has tidied up.
class CancelledOnInterrupt {
 public:
  explicit CancelledOnInterrupt(Progress& progress);
  CancelledOnInterrupt(const CancelledOnInterrupt&) = delete;
  CancelledOnInterrupt& operator=(const CancelledOnInterrupt&) = delete;
  ~CancelledOnInterrupt();
};

}  // namespace isolens::os
