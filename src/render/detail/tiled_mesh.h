#pragma once

#include <functional>
#include <optional>

#include "render/detail/detail.h"
#include "render/detail/subject.h"
#include "render/labels/label_extractor.h"
#include "render/labels/label_palette.h"
#include "render/surfaces/slabs.h"

namespace isolens {

/// The mesh of a surface or a label map over the tiles of a tree, in the finest grid's coordinates. Tiles are
/// gathered into a few parts, since each part costs the rasterizer a pass.
class TiledMesh {
 public:
  struct Inputs {
    std::shared_ptr<const BlockTree> tree;
    Subject subject;
    /// These are for the finest grid. A surface uses only their options and edits.
    LabelRequest request;
    float cap_lift = 0;
    /// Only a label map has one. It gives the vertices their codes.
    std::shared_ptr<const LabelPalette> palette;
  };

  TiledMesh(Detail& detail, Inputs inputs) : detail_(detail), inputs_(std::move(inputs)) {}

  /// Whether `build` has work to do. With no room to keep its parts, it makes them whenever they are visited.
  bool is_stale() const { return !parts_ && detail_.keeps_meshes(); }
  void build();
  void drop() { parts_.reset(); }
  void for_each_part(const std::function<void(const DeviceMeshPart&)>& visit);
  /// They are known once it has been built or visited.
  const std::optional<MeshCounts>& counts() const { return counts_; }

 private:
  using Part = std::unique_ptr<kernels::DeviceMesh>;

  /// `take` may move a part away.
  void make_parts(const std::function<void(Part&, const MeshCounts& before)>& take);

  Detail& detail_;
  Inputs inputs_;
  std::optional<std::vector<std::pair<Part, MeshCounts>>> parts_;
  std::optional<MeshCounts> counts_;
};

}  // namespace isolens
