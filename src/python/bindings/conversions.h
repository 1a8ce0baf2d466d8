// Texts, notes and arrays on their way to and from Python.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "app/notes.h"
#include "base/image.h"

namespace isolens::python {

namespace nb = nanobind;

/// Bytes that are not UTF-8, as a file may hold, become U+FFFD.
nb::str to_python(std::string_view text);
nb::object to_python(const FieldValue& value);
nb::list to_python(const app::Notes& notes);
inline nb::str to_python(const std::string& text) { return to_python(std::string_view(text)); }

inline std::string bytes_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

/// Spells the flags that a message names as keywords, so that --min-piece becomes min_piece.
std::string in_keywords(std::string_view message);

/// A Python object that keeps `held` alive.
template <class Held>
nb::capsule owner_of(Held held) {
  return {new Held(std::move(held)), [](void* address) noexcept { delete static_cast<Held*>(address); }};
}

using Pixels = nb::ndarray<nb::numpy, uint8_t, nb::shape<-1, -1, 4>, nb::c_contig, nb::device::cpu>;
using ConstPixels = nb::ndarray<const uint8_t, nb::shape<-1, -1, 4>, nb::c_contig, nb::device::cpu>;

Pixels to_pixels(Image image);
Image to_image(const ConstPixels& pixels);

}  // namespace isolens::python
