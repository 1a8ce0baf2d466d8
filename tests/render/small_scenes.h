#pragma once

#include "scene/scene.h"

namespace isolens::testing {

/// A small volume of each kind, as the scene that it opens with. All but `head` lie in about the same place,
/// so that they are seen together.
struct SmallScenes {
  SmallScenes();

  Scene gyroid, orbital, molecule, drops, cells;
  /// This one keeps its own place and scale, in millimetres.
  Scene head;
  Scene following_head;
  /// These two have two time steps. The first has two channels, and the second has labels.
  Scene dyes, regions;
  Scene supercell;
  /// Chain A has the residues 1 to 3, and chain B has 4 to 6.
  Scene protein;
};

}  // namespace isolens::testing
