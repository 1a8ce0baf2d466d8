#pragma once

#include <map>
#include <memory>
#include <utility>

#include "kernels/buffer.h"
#include "scene/draw_list.h"

namespace isolens {

/// The meshes that are built from recipes, such as atoms and the planes of slices, in the back end's memory.
class BuiltMeshes {
 public:
  explicit BuiltMeshes(std::shared_ptr<kernels::Memory> memory) : memory_(std::move(memory)) {}

  /// Frees the meshes that were not kept since this was last called.
  void drop_unused();
  void keep(const MeshRecipe& recipe);
  /// Builds and uploads the mesh unless it is at hand.
  kernels::MeshView get(const MeshRecipe& recipe);

 private:
  struct Built {
    Built(const Mesh& mesh, const std::shared_ptr<kernels::Memory>& memory);

    kernels::Buffer<kernels::Float3> positions, normals;
    kernels::Buffer<kernels::Face> faces;
    bool is_used = false;
  };
  struct RecipeOrder {
    bool operator()(const MeshRecipe& a, const MeshRecipe& b) const;
  };

  std::shared_ptr<kernels::Memory> memory_;
  std::map<MeshRecipe, Built, RecipeOrder> built_;
};

}  // namespace isolens
