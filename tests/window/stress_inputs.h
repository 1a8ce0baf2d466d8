#pragma once

#include <map>
#include <string>

namespace isolens::test {

/// Returns the contents of the random input's files, by their paths in the working folder.
std::map<std::string, std::string> stress_inputs();

}  // namespace isolens::test
