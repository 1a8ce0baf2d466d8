#pragma once

#include <string>
#include <type_traits>

#include "kernels/shared/scalar_type.h"

namespace isolens {

/// Returns NumPy's name for the type.
inline std::string type_name(kernels::ScalarType type) {
  return kernels::with_stored_type(type, []<class Stored>(Stored) {
    const char* const integer = std::is_signed_v<Stored> ? "int" : "uint";
    return (std::is_integral_v<Stored> ? integer : "float") + std::to_string(8 * sizeof(Stored));
  });
}

}  // namespace isolens
