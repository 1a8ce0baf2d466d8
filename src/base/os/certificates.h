#pragma once

#include <filesystem>
#include <optional>

namespace isolens::os {

/// Returns the file of certificates that SSL_CERT_FILE names, or else the system's. The one that libcurl
/// knows of by itself lies where libcurl was built.
std::optional<std::filesystem::path> trusted_certificates();

}  // namespace isolens::os
