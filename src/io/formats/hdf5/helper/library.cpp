#include "io/formats/hdf5/helper/library.h"

#include <array>
#include <string_view>

#include "base/bad_data.h"

namespace isolens {

void reject_hdf5_failure() {
  std::string cause;
  const auto note = [](unsigned /*depth*/, const H5E_error2_t* error, void* text) {
    if (error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, note, &cause);
  throw BadData("it is truncated or corrupt: " + cause);
}

bool read_attribute(hid_t object, const char* name, std::span<double> numbers) {
  if (H5Aexists(object, name) <= 0) return false;
  const Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
  const Handle space(H5Aget_space(*attribute));
  return H5Sget_simple_extent_npoints(*space) == static_cast<hssize_t>(numbers.size()) &&
         H5Aread(*attribute, H5T_NATIVE_DOUBLE, numbers.data()) >= 0;
}

std::vector<double> numbers_attribute(hid_t object, const char* name, size_t max_count) {
  if (H5Aexists(object, name) <= 0) return {};
  const Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
  const auto count = static_cast<size_t>(H5Sget_simple_extent_npoints(*Handle(H5Aget_space(*attribute))));
  if (count == 0 || count > max_count) return {};
  std::vector<double> numbers(count);
  return read_attribute(object, name, numbers) ? numbers : std::vector<double>();
}

std::string text_attribute(hid_t object, const char* name) {
  constexpr size_t max_length = 255;
  if (H5Aexists(object, name) <= 0) return "";
  const Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
  const Handle stored(H5Aget_type(*attribute));
  if (H5Tget_class(*stored) != H5T_STRING) return "";
  const auto count = static_cast<size_t>(H5Sget_simple_extent_npoints(*Handle(H5Aget_space(*attribute))));
  // Imaris writes a text as an array of single letters.
  if (H5Tget_size(*stored) == 1 && count <= max_length) {
    std::array<char, max_length + 1> letters{};
    checked(H5Aread(*attribute, *stored, letters.data()));
    return letters.data();
  }
  if (count != 1) return "";
  // The library converts neither between character sets nor between fixed and variable lengths.
  const Handle type(H5Tcopy(H5T_C_S1));
  checked(H5Tset_cset(*type, H5Tget_cset(*stored)));
  if (H5Tis_variable_str(*stored) <= 0) {
    std::array<char, max_length + 1> letters{};
    checked(H5Tset_size(*type, letters.size()));
    checked(H5Aread(*attribute, *type, letters.data()));
    letters.back() = '\0';
    return letters.data();
  }
  char* letters = nullptr;
  checked(H5Tset_size(*type, H5T_VARIABLE));
  checked(H5Aread(*attribute, *type, static_cast<void*>(&letters)));
  std::string text(std::string_view(letters == nullptr ? "" : letters).substr(0, max_length));
  H5free_memory(letters);
  return text;
}

}  // namespace isolens
