#pragma once

#include <string>
#include <vector>

namespace isolens::os {

/// Does what the shells of Windows leave to each program: a name with * or ? in its last part becomes the
/// names that match. One that matches nothing stays. On other systems the shell has done this already.
std::vector<std::string> expand_wildcards(const std::vector<std::string>& names);

}  // namespace isolens::os
