#include "render/draw/built_meshes.h"

#include <functional>

namespace isolens {

BuiltMeshes::Built::Built(const Mesh& mesh, const std::shared_ptr<kernels::Memory>& memory)
    : positions(memory), normals(memory), faces(memory) {
  positions.upload(mesh.positions);
  normals.upload(mesh.normals);
  faces.upload(mesh.faces);
}

bool BuiltMeshes::RecipeOrder::operator()(const MeshRecipe& a, const MeshRecipe& b) const {
  if (a.build != b.build) return std::less<>()(a.build, b.build);
  return a.volume != b.volume ? a.volume < b.volume : a.parameters < b.parameters;
}

void BuiltMeshes::drop_unused() {
  std::erase_if(built_, [](const auto& entry) { return !entry.second.is_used; });
  for (auto& [recipe, built] : built_) built.is_used = false;
}

void BuiltMeshes::keep(const MeshRecipe& recipe) {
  if (const auto found = built_.find(recipe); found != built_.end()) found->second.is_used = true;
}

kernels::MeshView BuiltMeshes::get(const MeshRecipe& recipe) {
  auto found = built_.find(recipe);
  if (found == built_.end()) found = built_.try_emplace(recipe, recipe.build(recipe), memory_).first;
  const Built& built = found->second;
  return {.positions = built.positions.data(),
          .normals = built.normals.data(),
          .faces = built.faces.data(),
          .capacity = {static_cast<uint32_t>(built.positions.capacity()),
                       static_cast<uint32_t>(built.faces.capacity())}};
}

}  // namespace isolens
