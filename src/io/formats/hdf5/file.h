// Reads an HDF5 file through the helper program that runs the library. Failures throw BadData.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/formats/hdf5/protocol.h"
#include "io/sources/region_array.h"
#include "io/streams/source.h"

namespace isolens {

/// Returns where HDF5's signature is, or npos. A user block may come first, as in MATLAB's files.
size_t find_hdf5_superblock(std::string_view head);

/// Returns the path of the group that holds an object.
std::string hdf5_parent(const std::string& path);

/// Describes a dataset of plain numbers.
struct Hdf5Entry : Hdf5Dataset {
  std::string path;

  std::string name() const { return path.substr(path.rfind('/') + 1); }
  /// The fastest axis comes first.
  std::vector<uint64_t> sizes() const { return {shape.rend() - static_cast<ptrdiff_t>(rank), shape.rend()}; }
};

class Hdf5File {
 public:
  explicit Hdf5File(Source& source);

  Progress& progress() const { return progress_; }
  /// They are in the order of their paths.
  const std::vector<Hdf5Entry>& datasets() const { return datasets_; }
  /// Returns null if there is no such dataset.
  const Hdf5Entry* find(std::string_view path) const;

  /// Returns one for each axis, fastest first.
  std::vector<Hdf5Dimension> dimensions(const Hdf5Entry& entry) const;
  /// Returns all values, converted to `element`. Their number must be known to be within the limits of a
  /// volume.
  std::unique_ptr<std::byte[]> values(const Hdf5Entry& entry, ElementType element,
                                      ProgressSpan span = {}) const;
  /// Fills in a region of values of the dataset's own type.
  void read_region(const Hdf5Entry& entry, const ArrayRegion& region, std::span<std::byte> values,
                   const Progress& progress) const;
  /// A file that is gzipped as a whole has none.
  const std::optional<std::filesystem::path>& plain_path() const { return plain_path_; }
  /// Returns all values of a small dataset, such as a list of coordinates.
  std::vector<double> numbers(const Hdf5Entry& entry) const;

  /// `path` names a dataset or a group, which need not be there.
  Hdf5Attribute attribute(std::string_view path, std::string_view name) const;
  /// Returns as many numbers as `usual` has, or `usual` itself if the attribute is not that many.
  std::vector<double> attribute_numbers(std::string_view path, std::string_view name,
                                        const std::vector<double>& usual) const;

 private:
  void ask(Hdf5Request request, std::string_view path) const;
  void receive_values(Hdf5Request request, const Hdf5Entry& entry, ElementType element,
                      std::span<std::byte> bytes, std::optional<ProgressSpan> span) const;

  Progress& progress_;
  std::unique_ptr<os::Channel> program_;
  Hdf5Connection helper_;
  std::vector<Hdf5Entry> datasets_;
  std::optional<std::filesystem::path> plain_path_;
};

}  // namespace isolens
