#include "render/self_test.h"

#include <glm/geometric.hpp>

#include "render/pipeline.h"
#include "scene/fields/settings.h"

namespace isolens {
namespace {

Scene scene_of_ball() {
  constexpr int side = 24;
  const auto ball = std::make_shared<Volume>(VolumeInfo{.dims = glm::ivec3(side)});
  auto* const values = reinterpret_cast<float*>(ball->allocate_voxels());
  const IndexBox all{.dims = ball->dims};
  for (size_t voxel = 0; voxel < all.count(); ++voxel)
    values[voxel] = side / 3.0F - glm::length(glm::vec3(all.voxel_at(voxel)) - side / 2.0F);
  ball->preset_surfaces = {{.level = 0}};
  return make_scene(ball);
}

}  // namespace

std::string fault_of_backend(const std::shared_ptr<kernels::Backend>& backend) {
  Scene scene = scene_of_ball();
  Pipeline on_cpu(kernels::make_cpu_backend());
  try {
    Pipeline tested(backend);
    for (const SceneSettings& settings : {SceneSettings{{"size", {"64x48"}}},
                                          {{"mode", {"both"}}, {"opacity", {0.4}}},
                                          {{"transfer", {"-4:red:0,4:white:0.2"}}}}) {
      apply_settings(settings, scene);
      if (tested.render(scene).download() != on_cpu.render(scene).download())
        return "it does not give exactly what the CPU gives";
    }
  } catch (const kernels::BackendError& error) {
    return error.what();
  }
  return {};
}

}  // namespace isolens
