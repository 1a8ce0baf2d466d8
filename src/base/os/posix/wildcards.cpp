#include "base/os/wildcards.h"

namespace isolens::os {

std::vector<std::string> expand_wildcards(const std::vector<std::string>& names) { return names; }

}  // namespace isolens::os
