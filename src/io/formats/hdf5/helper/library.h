// Wraps the HDF5 library's handles, failures and attributes. Failures throw BadData.
#pragma once

#include <hdf5.h>

#include <span>
#include <string>
#include <vector>

namespace isolens {

/// Throws BadData with the cause that the library noted.
[[noreturn]] void reject_hdf5_failure();

/// Passes a handle or a status on, unless it is a failure.
template <class Result>
Result checked(Result result) {
  if (result < 0) reject_hdf5_failure();
  return result;
}

class Handle {
 public:
  explicit Handle(hid_t id) : id_(checked(id)) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { H5Idec_ref(id_); }
  hid_t operator*() const { return id_; }

 private:
  hid_t id_;
};

/// Leaves `numbers` alone unless the attribute is that many numbers.
bool read_attribute(hid_t object, const char* name, std::span<double> numbers);

/// Returns nothing unless the attribute is numbers, and no more of them than `max_count`.
std::vector<double> numbers_attribute(hid_t object, const char* name, size_t max_count);

/// Returns the start of an attribute that is one string, or else nothing.
std::string text_attribute(hid_t object, const char* name);

}  // namespace isolens
