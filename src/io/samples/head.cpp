// Simple shapes make a head as CT would show it. Lengths are LPS millimetres, so the face is at -y.
// Only the half with x >= 0 is described.
#include <algorithm>
#include <array>
#include <cmath>

#include "io/samples/generators.h"
#include "io/samples/grid.h"
#include "io/samples/shapes.h"

namespace isolens {
namespace {

using namespace shapes;

// These are in Hounsfield units.
constexpr float air = -1000;
constexpr float soft_tissue = 40;
constexpr float bone = 1100;
constexpr float enamel = 1900;

float cranium(const Point& p) {
  const float vault = ellipsoid(p, {0, 12, 44}, {70, 86, 64});
  return blend(vault, ellipsoid(p, {0, -34, 42}, {54, 48, 52}), 12);
}

float ear(const Point& p) {
  const Point flared{p.x - 0.3F * (p.y - 14), p.y - 0.2F * p.z, p.z};
  return carve(ellipsoid(flared, {73, 14, 2}, {7, 16, 28}), ellipsoid(flared, {80, 12, 3}, {7, 10, 19}), 4);
}

float skin(const Point& p) {
  float head = blend(cranium(p) - 6, ellipsoid(p, {0, -31, -8}, {70, 59, 66}), 12);
  head = blend(head, rod(p, {42, -10, -52}, {6, -72, -77}, 18, 18), 16);
  head = blend(head, rod(p, {0, 14, -20}, {0, 26, -130}, 48, 50), 12);
  // Nothing else reaches this far, and most of the volume is spared the details.
  if (head > 36) return head;
  head = blend(head, ellipsoid(p, {40, -54, -8}, {22, 24, 20}), 8);
  head = blend(head, rod(p, {10, -78, 30}, {44, -62, 27}, 9, 11), 10);
  head = carve(head, ellipsoid(p, {31, -93, 13}, {20, 13, 10}), 12);
  head = blend(head, ellipsoid(p, {30, -69, 12}, {16, 14, 11}), 3);
  head = blend(head, rod(p, {0, -83, 18}, {0, -99, -17}, 5, 9), 8);
  head = blend(head, ellipsoid(p, {11, -91, -21}, {8, 9, 7}), 4);
  head = blend(head, ellipsoid(p, {0, -62, -48}, {37, 29, 30}), 10);
  const float upper_lip = rod(p, {4, -90, -43}, {22, -82, -47}, 5.5F, 2.5F);
  const float lower_lip = rod(p, {2, -88, -53}, {21, -82, -49}, 6, 2.5F);
  head = blend(head, std::min(upper_lip, lower_lip), 4);
  return blend(head, ear(p), 4);
}

float upper_skull(const Point& p) {
  const float outer = cranium(p);
  float skull = carve(outer, ellipsoid(p, {78, -32, 16}, {22, 30, 30}), 14);
  skull = blend(skull, ellipsoid(p, {0, -52, -4}, {42, 28, 28}), 10);
  skull = blend(skull, ellipsoid(p, {0, -57, -27}, {28, 27, 16}), 10);
  skull = blend(skull, rod(p, {8, -77, 30}, {40, -65, 30}, 6, 6), 8);
  skull = blend(skull, rod(p, {49, -58, 24}, {48, -58, -6}, 5, 7), 8);
  skull = blend(skull, rod(p, {46, -60, -8}, {22, -72, -8}, 9, 7), 8);
  skull = blend(skull, rod(p, {0, -77, 20}, {0, -86, 2}, 4, 4), 6);
  const float arch =
      std::min(rod(p, {50, -54, -7}, {61, -28, -5}, 6, 3.5F), rod(p, {61, -28, -5}, {56, 2, 0}, 3.5F, 5));
  skull = blend(skull, arch, 5);
  skull = blend(skull, rod(p, {48, 20, 4}, {48, 16, -18}, 12, 5), 10);

  const float orbit = rod(p, {30, -76, 12}, {22, -48, 12}, 18, 11);
  const float nose = rod(p, {1, -84, -2}, {5, -82, -16}, 5, 9);
  const float nasal_passage = rod(p, {6, -78, -13}, {7, -40, -20}, 9, 9);
  const float ear_canal = rod(p, {66, 6, -4}, {46, 6, -4}, 4, 3);
  const float brain = carve(ellipsoid(p, {0, 10, 46}, {61, 80, 55}), std::min(orbit - 4, -skull - 6), 4);
  skull = carve(carve(skull, orbit, 5), blend(nose, nasal_passage, 4), 3);
  return carve(skull, std::min(ear_canal, brain), 3);
}

float mandible(const Point& p) {
  // Stretching x thins the rods into plates.
  const Point thin{47 + (p.x - 47) * 2.2F, p.y, p.z};
  const float ramus = blend(rod(thin, {42, -14, -52}, {54, -6, -14}, 12, 6),
                            rod(thin, {40, -24, -52}, {48, -30, -20}, 11, 4), 10);
  float jaw =
      blend(rod(p, {43, -12, -58}, {24, -58, -73}, 5, 7), rod(p, {24, -58, -73}, {0, -75, -79}, 7, 8), 3);
  const float gums =
      blend(rod(p, {31, -36, -57}, {20, -67, -63}, 6, 6), rod(p, {20, -67, -63}, {0, -76, -65}, 6, 6), 2);
  jaw = blend(jaw, gums, 9);
  return blend(jaw, ramus, 8);
}

float teeth(const Point& p) {
  constexpr std::array<Point, 7> places_and_radii{{{4, -80, 3.8F},
                                                   {11.5F, -78, 3.5F},
                                                   {18, -73.5F, 3.7F},
                                                   {22, -66.5F, 3.9F},
                                                   {24.5F, -59, 4},
                                                   {26.5F, -50.5F, 4.8F},
                                                   {28, -41, 4.8F}}};
  float nearest = 100;
  for (const Point& tooth : places_and_radii) {
    const float upper = ellipsoid(p, {tooth.x, tooth.y, -41}, {tooth.z, tooth.z, 7.5F});
    const float lower = ellipsoid(p, {tooth.x, tooth.y + 1.5F, -55.5F}, {tooth.z, tooth.z, 7});
    nearest = std::min({nearest, upper, lower});
  }
  return nearest;
}

float spine(const Point& p) {
  constexpr float pitch = 18;
  const float height = -24 - pitch * std::clamp(std::round((-24 - p.z) / pitch), 0.0F, 4.0F);
  const Point q{p.x, p.y - 14 + 0.1F * height, p.z - height};
  float vertebra = carve(rod(q, {0, -4, -5}, {0, -4, 5}, 12, 12), 6 - std::abs(q.z), 4);
  vertebra = blend(vertebra, rod(q, {8, 0, 0}, {24, 4, 0}, 4.5F, 3.5F), 4);
  vertebra = blend(vertebra, rod(q, {16, 6, 0}, {0, 22, -1}, 4, 3.5F), 3);
  return blend(vertebra, rod(q, {0, 22, -1}, {0, 36, -3}, 3.5F, 3), 3);
}

/// `blur` is half the width of an edge. Edges a few voxels wide keep the grid from showing in the surface.
float hounsfield(Point p, float blur) {
  p.x = std::abs(p.x);
  const float to_skin = skin(p);
  if (to_skin > 2 * blur) return air;
  const float to_bone = std::min({upper_skull(p), p.z < 10 ? mandible(p) : 100, p.z < 0 ? spine(p) : 100});
  // Tissue grows denser towards bone, so that a rising level melts the face away and does not jump.
  const float flesh = 160 / (1 + std::max(to_bone, 0.0F) / 8) - 100;
  float value = air + (soft_tissue + flesh - air) * coverage(to_skin, 2 * blur);
  value += (bone - value) * coverage(to_bone, blur);
  const bool is_near_mouth = p.y < -25 && p.z < -22 && p.z > -75;
  return is_near_mouth ? value + (enamel - value) * coverage(teeth(p) + 0.3F * blur, blur) : value;
}

}  // namespace

Volume make_head(int size, Progress& progress) {
  constexpr double height = 236;
  const double spacing = height / size;
  Volume volume = blank_volume({std::max(size * 3 / 4, 2), size, size}, ScalarType::i16);
  centre_volume(volume, spacing);
  const auto blur = static_cast<float>(std::max(1.8 * spacing, 1.5));
  fill_field<int16_t>(volume, progress, Symmetry::even_in_x,
                      [=](const glm::dvec3& point) { return std::round(hounsfield(Point(point), blur)); });
  volume.is_lps = true;
  volume.units = "mm";
  volume.preset_surfaces = {{.level = 500.5}};
  volume.suggested_zoom = 1.35;
  return volume;
}

}  // namespace isolens
