// This looks like a cryo-EM map of a chaperonin. It has two rings of seven copies of a random coil, in noise.
#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "base/chunks.h"
#include "base/scramble.h"
#include "io/samples/generators.h"
#include "io/samples/grid.h"
#include "kernels/shared/maths/elementary.h"

namespace isolens {
namespace {

/// All lengths here are in ångströms.
constexpr double box_side = 200;
constexpr int copies_in_ring = 7;

struct Blob {
  glm::dvec3 centre;
  double radius, height;
};

class Dice {
 public:
  /// Returns a number from -1 to 1.
  double roll() { return static_cast<double>(scramble(count_++) >> 40) / (1 << 23) - 1; }
  glm::dvec3 point() { return {roll(), roll(), roll()}; }

 private:
  uint64_t count_ = 0;
};

/// A subunit is made of rods that wander about three lobes.
std::vector<glm::dvec3> subunit(Dice& dice) {
  constexpr int rods_in_lobe = 9;
  constexpr int beads_in_rod = 6;
  std::vector<glm::dvec3> beads;
  glm::dvec3 end(48, 0, 8);
  for (const glm::dvec4& lobe : {glm::dvec4(50, 0, 15, 18), {58, 7, 36, 11}, {43, 4, 55, 16}}) {
    for (int rod = 0; rod < rods_in_lobe; ++rod) {
      const glm::dvec3 start = end;
      end = glm::dvec3(lobe) + glm::normalize(dice.point()) * lobe.w;
      for (int bead = 0; bead < beads_in_rod; ++bead)
        beads.push_back(glm::mix(start, end, 1.0 * bead / beads_in_rod));
    }
  }
  return beads;
}

std::vector<Blob> all_blobs() {
  constexpr int specks = 30'000;
  Dice dice;
  std::vector<Blob> blobs;
  for (const glm::dvec3& bead : subunit(dice)) {
    for (int copy = 0; copy < 2 * copies_in_ring; ++copy) {
      const auto turn = kernels::sincos_turns(1.0 * copy / copies_in_ring);
      const double flip = copy < copies_in_ring ? 1 : -1;
      const glm::dvec3 centre(bead.x * turn.cosine - bead.y * flip * turn.sine,
                              bead.x * turn.sine + bead.y * flip * turn.cosine, bead.z * flip);
      blobs.push_back({centre, 7, 1});
    }
  }
  for (int speck = 0; speck < specks; ++speck)
    blobs.push_back({dice.point() * (box_side / 2), 5.5, 0.42 * dice.roll()});
  return blobs;
}

void add_to_slice(Volume& volume, int k, const Blob& blob) {
  const double spacing = volume.index_to_world[0][0];
  const glm::dvec3 centre = (blob.centre - glm::dvec3(volume.index_to_world[3])) / spacing;
  const double radius = blob.radius / spacing;
  if (std::abs(k - centre.z) >= radius) return;
  const glm::ivec3 first = glm::max(glm::ivec3(glm::ceil(centre - radius)), 0);
  const glm::ivec3 last = glm::min(glm::ivec3(glm::floor(centre + radius)), volume.dims - 1);
  auto* const voxels = reinterpret_cast<float*>(volume.owned_bytes().get());
  for (int j = first.y; j <= last.y; ++j) {
    float* const row = voxels + (static_cast<size_t>(k) * volume.dims.y + j) * volume.dims.x;
    for (int i = first.x; i <= last.x; ++i) {
      const glm::dvec3 offset = (glm::dvec3(i, j, k) - centre) / radius;
      const double inside = std::max(1 - glm::dot(offset, offset), 0.0);
      row[i] += static_cast<float>(blob.height * inside * inside * inside);
    }
  }
}

}  // namespace

Volume make_particle(int size, Progress& progress) {
  Volume volume = blank_volume({size, size, std::max(size * 9 / 10, 2)}, ScalarType::f32);
  centre_volume(volume, box_side / size);
  volume.units = "angstrom";
  std::fill_n(volume.owned_bytes().get(), volume.bytes_per_frame(), std::byte{0});
  const std::vector<Blob> blobs = all_blobs();
  for_each_chunk(volume.dims.z, 1, [&](size_t slice, size_t /*end*/) {
    progress.check();
    for (const Blob& blob : blobs) add_to_slice(volume, static_cast<int>(slice), blob);
  });
  volume.preset_surfaces = {{.level = 0.6, .colour = Colour{0x6c, 0xb8, 0xd0}}};
  volume.suggested_zoom = 1.6;
  return volume;
}

}  // namespace isolens
