#include "base/os/graphics_driver.h"

#include <cctype>
#include <fstream>

namespace isolens::os {

std::string nvidia_driver_version() {
  std::ifstream file("/proc/driver/nvidia/version");
  for (std::string word; file >> word;) {
    if (std::isdigit(static_cast<unsigned char>(word.front())) != 0 && word.find('.') != std::string::npos) {
      return word;
    }
  }
  return {};
}

}  // namespace isolens::os
