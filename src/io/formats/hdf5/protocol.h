// This is what isolens and isolens-read-hdf5 say to each other. The exchange starts so:
//
//   isolens: the file's path, then its bytes if it was compressed, or else an empty text
//   helper:  a status, the number of datasets, and a Hdf5Dataset and a path for each
//
// Any number of requests follow. Each is a Hdf5Request and the path of a dataset or a group.
//
// A status is a text that is empty, or else gives the cause of a failure and ends the exchange.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/bad_data.h"
#include "base/os/channel.h"
#include "io/decode/stored_array.h"

namespace isolens {

enum class Hdf5Request : uint8_t {
  /// The answer is a status, and a Hdf5Dimension for each axis.
  dimensions,
  /// The ElementType that is wanted follows. The answer is a status and a text of bytes for each slab in
  /// turn.
  values,
  /// The same holds as for `values`, but a dataset that was never written gives its fill value.
  values_or_fill,
  /// The first index and the length along each axis follow, slowest first. The answer is a status and a text
  /// of bytes, which are values of the dataset's own type.
  region,
  /// An attribute's name follows. The answer is a status and a Hdf5Attribute.
  attribute,
};

/// Both parts are empty if there is no such attribute.
struct Hdf5Attribute {
  static constexpr uint64_t max_numbers = 16;

  std::string text;
  std::vector<double> numbers;
};

struct Hdf5Dataset {
  static constexpr size_t max_rank = 32;

  ElementType element;
  uint64_t rank = 0;
  /// The slowest axis comes first.
  std::array<uint64_t, max_rank> shape{};
  /// A dataset that has no chunks is read by the row.
  std::array<uint64_t, max_rank> chunk{};
  double slope = 1;
  double intercept = 0;
  /// These stored values, _FillValue and missing_value, stand for no data.
  double fill = std::numeric_limits<double>::quiet_NaN();
  double missing = std::numeric_limits<double>::quiet_NaN();
  /// NetCDF's classic model has no unsigned types, and marks signed ones instead.
  enum class Sign : uint64_t { as_typed, unsigned_bits } sign = Sign::as_typed;

  enum class Geometry : uint64_t { none, fiji, vtk } geometry = Geometry::none;
  /// In these, the fastest axis comes first.
  std::array<double, 3> spacing{1, 1, 1};
  std::array<double, 3> origin{};
  /// The matrix is stored row by row.
  std::array<double, 9> directions{1, 0, 0, 0, 1, 0, 0, 0, 1};
  std::array<double, 6> extent{};
};

/// A dimension scale describes one axis. `axis`, `units` and `positive` are attributes of the CF conventions.
struct Hdf5Dimension {
  std::string name;
  std::string axis;
  std::string units;
  std::string positive;
  /// There is one for each voxel along the axis, or none at all.
  std::vector<double> coordinates;
};

/// Throws BadData when the other side has gone or hangs.
struct Hdf5Connection {
  /// No name or attribute of a dimension is longer, so a longer text means that the helper has gone wrong.
  static constexpr uint64_t max_name_size = 1024;

  os::Channel& channel;
  const Progress& progress;
  std::chrono::seconds timeout;

  void send_bytes(std::span<const std::byte> bytes) const { check(channel.send(bytes, progress, timeout)); }
  void receive_bytes(std::span<std::byte> bytes) const { check(channel.receive(bytes, progress, timeout)); }

  template <class Value>
  void send(const Value& value) const {
    send_bytes(std::as_bytes(std::span(&value, 1)));
  }
  template <class Value>
  Value receive() const {
    Value value{};
    receive_bytes(std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }

  void send_text(std::string_view text) const {
    send<uint64_t>(text.size());
    send_bytes(std::as_bytes(std::span(text)));
  }
  std::string receive_text(uint64_t max_size) const {
    const auto size = receive<uint64_t>();
    check(size <= max_size);
    std::string text(size, '\0');
    receive_bytes(std::as_writable_bytes(std::span(text)));
    return text;
  }

  void send_dimension(const Hdf5Dimension& dimension) const {
    for (const std::string* const text :
         {&dimension.name, &dimension.axis, &dimension.units, &dimension.positive})
      send_text(*text);
    send<uint64_t>(dimension.coordinates.size());
    send_bytes(std::as_bytes(std::span(dimension.coordinates)));
  }
  Hdf5Dimension receive_dimension(uint64_t length) const {
    Hdf5Dimension dimension;
    for (std::string* const text : {&dimension.name, &dimension.axis, &dimension.units, &dimension.positive})
      *text = receive_text(max_name_size);
    const auto count = receive<uint64_t>();
    check(count == 0 || count == length);
    dimension.coordinates.resize(count);
    receive_bytes(std::as_writable_bytes(std::span(dimension.coordinates)));
    return dimension;
  }

  void send_attribute(const Hdf5Attribute& attribute) const {
    send_text(attribute.text);
    send<uint64_t>(attribute.numbers.size());
    send_bytes(std::as_bytes(std::span(attribute.numbers)));
  }
  Hdf5Attribute receive_attribute() const {
    Hdf5Attribute attribute{.text = receive_text(max_name_size)};
    const auto count = receive<uint64_t>();
    check(count <= Hdf5Attribute::max_numbers);
    attribute.numbers.resize(count);
    receive_bytes(std::as_writable_bytes(std::span(attribute.numbers)));
    return attribute;
  }

  static void check(bool is_sound) {
    if (!is_sound) throw BadData("it is corrupt: the HDF5 library crashed or hung on it");
  }
};

}  // namespace isolens
