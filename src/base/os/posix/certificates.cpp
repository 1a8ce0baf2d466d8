#include "base/os/certificates.h"

#include <cstdlib>

namespace isolens::os {

std::optional<std::filesystem::path> trusted_certificates() {
  if (const char* const named = std::getenv("SSL_CERT_FILE"); named != nullptr && *named != '\0')
    return named;
  // Debian, Red Hat, SUSE and Alpine each have their own place.
  for (const char* file : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                           "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (std::error_code ignored; std::filesystem::exists(file, ignored)) return file;
  }
  return std::nullopt;
}

}  // namespace isolens::os
