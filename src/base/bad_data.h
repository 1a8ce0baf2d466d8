#pragma once

#include <stdexcept>

namespace isolens {

/// Says why an input cannot be read. Whoever knows what the user called the input turns it into an
/// InputError.
class BadData : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace isolens
