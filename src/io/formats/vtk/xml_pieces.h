// Joins the pieces into which VTK's XML files cut a grid. Failures throw BadData.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "io/decode/stored_array.h"
#include "io/decode/xml.h"
#include "io/formats/vtk/grid.h"
#include "io/formats/vtk/mask.h"
#include "io/formats/vtk/xml_file.h"
#include "volume/volume.h"

namespace isolens {

/// Each piece of a rectilinear grid has the coordinates of its own points.
void add_vtk_coordinates(VtkXmlFile& file, pugi::xml_node dataset, VtkGrid& grid);

/// Puts one array together from pieces, which may overlap but must leave no hole.
class VtkAssembly {
 public:
  VtkAssembly(const VtkGrid& grid, VtkArray array);

  /// `node` is the array's DataArray in that piece.
  void add(VtkXmlFile& file, pugi::xml_node piece, pugi::xml_node node, ProgressSpan span);
  void add_all(VtkXmlFile& file, pugi::xml_node image, ProgressSpan span);
  void finish(Volume& volume, Progress& progress);

 private:
  struct Piece {
    std::array<uint64_t, 3> start{};
    std::array<uint64_t, 3> sizes{};
    std::unique_ptr<std::byte[]> values;
    std::vector<uint8_t> no_data;
  };

  size_t voxel_size() const { return array_.components * array_.element.size; }
  pugi::xml_node find_array(pugi::xml_node piece) const;
  /// Where pieces overlap, a voxel has data if any of them gives it some.
  void copy_row(const Piece& piece, size_t row, size_t first, std::byte* whole);
  std::unique_ptr<std::byte[]> joined();

  VtkGrid grid_;
  VtkArray array_;
  StoredArray whole_;
  size_t size_;
  size_t read_size_ = 0;
  std::vector<Piece> pieces_;
  VtkMask mask_;
};

}  // namespace isolens
