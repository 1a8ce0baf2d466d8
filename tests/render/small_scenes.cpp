#include "tests/render/small_scenes.h"

#include <fmt/format.h>

#include <cmath>
#include <glm/gtc/matrix_transform.hpp>
#include <numbers>

#include "io/derive/crystal.h"
#include "tests/render/following_volume.h"
#include "tests/render/scenes.h"
#include "tests/support/scratch_folder.h"

namespace isolens::testing {
namespace {

/// This is about the size of the molecule and the protein, whose atoms cannot be scaled.
constexpr BoundingSphere common_place{{1, -0.5, 0.25}, 9};

Scene in_common_place(const std::shared_ptr<const Volume>& volume) {
  const BoundingSphere own = bounding_sphere({.sources = {{SourceId{}, volume}}});
  const auto moved = std::make_shared<Volume>(*volume, volume->voxel_source());
  moved->index_to_world = glm::translate(glm::scale(glm::translate(glm::dmat4(1), common_place.centre),
                                                    glm::dvec3(common_place.radius / own.radius)),
                                         -own.centre) *
                          volume->index_to_world;
  return make_scene(moved);
}

Scene sample_in_common_place(const std::string& name) {
  return in_common_place(sample_scene(name).first_volume());
}

/// `value_at` takes a voxel and a frame.
template <class ValueAt>
std::shared_ptr<const Volume> volume_of_frames(VolumeInfo info, ValueAt value_at) {
  const auto volume = std::make_shared<Volume>(std::move(info));
  auto* values = reinterpret_cast<float*>(volume->allocate_voxels());
  const IndexBox all{.dims = volume->dims};
  for (int frame = 0; frame < volume->frames; ++frame) {
    for (size_t voxel = 0; voxel < all.count(); ++voxel)
      *values++ = static_cast<float>(value_at(all.voxel_at(voxel), frame));
  }
  return volume;
}

std::shared_ptr<const Volume> two_dyes() {
  return volume_of_frames({.source = "dyes",
                           .dims = {18, 17, 15},
                           .frames = 4,
                           .channels = {{"one", Colour{0, 255, 0}}, {"two", Colour{255, 0, 255}}},
                           .is_time_series = true,
                           .preset_surfaces = {{.level = 3}}},
                          [](glm::dvec3 voxel, int frame) {
                            return std::max(8 - glm::distance(voxel, {6 + 2 * frame, 8, 7}), 0.0);
                          });
}

/// A ball that is divided into six labels, and moves.
std::shared_ptr<const Volume> six_regions() {
  return volume_of_frames({.source = "regions",
                           .dims = {19, 16, 17},
                           .frames = 2,
                           .is_time_series = true,
                           .quantity = Quantity::labels},
                          [](glm::ivec3 voxel, int frame) {
                            const bool is_in_ball = glm::distance(glm::dvec3(voxel), {8 + frame, 8, 8}) < 7;
                            return is_in_ball ? 1 + voxel.x / 7 + 3 * (voxel.z / 9) : 0;
                          });
}

/// Its two atoms are bonded across a face of the cell.
std::shared_ptr<const Volume> repeated_crystal() {
  constexpr int side = 10;
  const auto cell = volume_of_frames({.source = "supercell",
                                      .dims = glm::ivec3(side),
                                      .index_to_world = glm::scale(glm::dmat4(1), glm::dvec3(0.5)),
                                      .is_periodic = true,
                                      .atoms = {{6, {0.4, 1, 1}}, {8, {4.2, 1, 1}}},
                                      .preset_surfaces = {{.level = 0.4}}},
                                     [](glm::dvec3 voxel, int /*frame*/) {
                                       const glm::dvec3 wave =
                                           glm::cos(voxel * (2 * std::numbers::pi / side));
                                       return wave.x + wave.y + wave.z;
                                     });
  return std::make_shared<Volume>(supercell_of(*cell, {2, 1, 2}, {}));
}

/// The backbone winds around the x axis.
std::shared_ptr<const Volume> short_protein() {
  constexpr auto names = std::to_array<std::string_view>({"N", "CA", "C"});
  std::string text;
  for (int atom = 0; atom < 18; ++atom) {
    const std::string_view name = names[atom % 3];
    text += fmt::format("ATOM  {:5}  {:<3} GLY {}{:4}    {:8.3f}{:8.3f}{:8.3f}  1.00  0.00           {}\n",
                        atom + 1, name, atom < 9 ? 'A' : 'B', atom / 3 + 1, 0.6 * atom - 5,
                        2.6 * std::cos(atom / 2.0), 2.6 * std::sin(atom / 2.0), name.front());
  }
  const test::ScratchFolder folder;
  Progress progress;
  return open_volume(folder.write("protein.pdb", text), progress);
}

}  // namespace

SmallScenes::SmallScenes()
    : gyroid(sample_in_common_place("gyroid:21:2")),
      orbital(sample_in_common_place("orbital:26")),
      molecule(sample_scene("molecule:28")),
      drops(sample_in_common_place("drops:20")),
      cells(sample_in_common_place("cells:24:9")),
      head(sample_scene("head:24")),
      following_head(following_view(sample_in_common_place("head:40"))),
      dyes(in_common_place(two_dyes())),
      regions(in_common_place(six_regions())),
      supercell(make_scene(repeated_crystal())),
      protein(make_scene(short_protein())) {}

}  // namespace isolens::testing
