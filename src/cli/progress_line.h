#pragma once

#include <string>
#include <thread>

#include "base/progress.h"

namespace isolens::cli {

/// While it lives, shows a slow job's progress on stderr if that is a terminal. It leaves the line empty.
class ProgressLine {
 public:
  ProgressLine(std::string label, const Progress& progress);

 private:
  std::jthread thread_;
};

}  // namespace isolens::cli
