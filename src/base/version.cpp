#include "base/version.h"

namespace isolens {

std::string_view program_version() { return ISOLENS_VERSION; }

}  // namespace isolens
