#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "kernels/surface_draw.h"
#include "render/frame.h"

namespace isolens {

/// Chooses, picture by picture, whether one surface is drawn from its whole mesh or from its visible bricks.
/// It goes by how many bricks the latest such picture took. Both paths give the same pixels.
class PathChoice {
 public:
  struct Picture {
    bool needs_meshes = false;
    bool is_layered = false;
    /// This is about how many pixels the whole scene would span.
    double pixels_across = 0;
  };
  struct Situation {
    bool is_on_host = false;
    size_t bricks_in_volume = 0;
    /// The mesh is there already, or is needed anyway.
    bool has_mesh = false;
  };

  /// A small volume has too little to skip.
  static bool is_worth_trying(const Situation& situation);

  /// Call it before each picture that is rasterized.
  SurfacePath choose(const Situation& situation, const Picture& picture);
  /// The surface has a new level or other cuts, but much the same is likely to be seen of it.
  void note_change() { pictures_unchanged_ = 0; }

  /// Call it when a whole mesh has been made.
  void note_mesh(uint64_t faces);

  /// The present picture's draws add to this.
  kernels::BrickTally& tally() { return tally_; }
  const kernels::BrickTally& tally() const { return tally_; }

 private:
  kernels::BrickTally tally_;

  /// These triangles are from the latest picture that had a tally. The number of all is an estimate.
  double all_ = 0, visible_ = 0;
  bool has_tried_ = false;
  int pictures_since_tally_ = 0;
  /// This is the size of the first mesh since the latest tally.
  std::optional<uint64_t> first_faces_;
  int pictures_unchanged_ = 0;
};

}  // namespace isolens
