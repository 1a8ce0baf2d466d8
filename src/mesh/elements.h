// The chemical elements. An atomic number that is no element's, such as a ghost atom's 0, is allowed
// everywhere.
#pragma once

#include <string_view>

#include "base/image.h"

namespace isolens {

/// Ignores case, and returns 0 for a symbol that is no element's.
int atomic_number_of(std::string_view symbol);

/// Returns the radius in ångströms.
double covalent_radius(int atomic_number);
double van_der_waals_radius(int atomic_number);

Colour element_colour(int atomic_number);

/// Returns whether release 0.1 drew such an atom with another colour and radius, which were wrong.
bool is_corrected_element(int atomic_number);

}  // namespace isolens
