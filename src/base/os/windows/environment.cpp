#include "base/os/environment.h"

#include <cstdlib>

namespace isolens::os {

void set_environment(const std::string& name, const std::string& value) {
  _putenv_s(name.c_str(), value.c_str());
}

}  // namespace isolens::os
