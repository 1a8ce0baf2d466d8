#include "base/os/certificates.h"

namespace isolens::os {

/// There libcurl asks the system's own store.
std::optional<std::filesystem::path> trusted_certificates() { return std::nullopt; }

}  // namespace isolens::os
