#include "base/os/environment.h"

#include <cstdlib>

namespace isolens::os {

void set_environment(const std::string& name, const std::string& value) {
  setenv(name.c_str(), value.c_str(), 1);
}

}  // namespace isolens::os
