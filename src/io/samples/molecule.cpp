// In Hückel's theory, naphthalene's highest occupied orbital is a 2p orbital across the plane on each carbon.
#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

#include "io/samples/generators.h"
#include "io/samples/grid.h"
#include "kernels/shared/maths/elementary.h"
#include "volume/levels/first_level.h"

namespace isolens {
namespace {

// Lengths are in ångströms.
constexpr double carbon_bond = 1.4;
constexpr double hydrogen_bond = 1.09;
constexpr double ring_offset = carbon_bond * std::numbers::sqrt3 / 2;
/// Slater's exponent for carbon is 1.625 for each bohr.
constexpr double decay = 3.071;

struct Site {
  glm::dvec3 position;
  double weight;
};

/// The two carbons that the rings share lie on a node of the orbital.
std::vector<Site> add_atoms(std::vector<Atom>& atoms) {
  constexpr double alpha_weight = 0.4253;
  constexpr double beta_weight = 0.2629;
  std::vector<Site> sites;
  for (const double y : {-1.0, 1.0}) {
    atoms.push_back({6, {0, y * carbon_bond / 2, 0}});
    for (const double x : {-1.0, 1.0}) {
      const glm::dvec3 centre(x * ring_offset, 0, 0);
      const auto add = [&](const glm::dvec3& outward, double weight) {
        sites.push_back({centre + outward * carbon_bond, weight * x * y});
        atoms.push_back({6, sites.back().position});
        atoms.push_back({1, sites.back().position + outward * hydrogen_bond});
      };
      add({0, y, 0}, alpha_weight);
      add({x * std::numbers::sqrt3 / 2, y / 2, 0}, beta_weight);
    }
  }
  return sites;
}

}  // namespace

Volume make_molecule(int size, Progress& progress) {
  constexpr double length = 10;
  Volume volume = blank_volume({size, std::max(size * 4 / 5, 2), std::max(size * 3 / 5, 2)}, ScalarType::f32);
  centre_volume(volume, length / size);
  volume.units = "angstrom";
  const std::vector<Site> sites = add_atoms(volume.atoms);

  const double norm = decay * decay * std::sqrt(decay / std::numbers::pi);
  fill_field<float>(volume, progress, Symmetry::none, [&](const glm::dvec3& point) {
    double sum = 0;
    for (const Site& site : sites)
      sum += site.weight * kernels::exponential(-decay * glm::distance(point, site.position));
    return norm * point.z * sum;
  });
  volume.preset_surfaces = {{0.07, Inside::above, positive_colour}, {-0.07, Inside::below, negative_colour}};
  volume.suggested_zoom = 1.6;
  volume.suggested_view = {.azimuth = 20, .elevation = 35};
  return volume;
}

}  // namespace isolens
