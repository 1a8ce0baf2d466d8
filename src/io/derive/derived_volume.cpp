#include "io/derive/derived_volume.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>

#include "base/bad_data.h"
#include "base/errors.h"
#include "base/lower_case.h"
#include "io/decode/text.h"
#include "io/derive/crystal.h"
#include "io/sources/load_all.h"
#include "kernels/shared/maths/elementary.h"
#include "volume/large/pyramid.h"

namespace isolens {
namespace {

/// Returns nothing if the flag is not given.
std::vector<double> take_numbers(ReadRequest& request, std::string_view flag, size_t count,
                                 std::string_view form) {
  constexpr double largest = 1e30;
  const std::string text = request.take(flag).value_or("");
  std::vector<double> numbers;
  for (const std::string_view word : split_words(text, ",x "))
    numbers.push_back(to_number<double>(word).value_or(NAN));
  if (request.has(flag) && (numbers.size() != count || !std::ranges::all_of(numbers, [](double number) {
                              return std::abs(number) < largest;
                            })))
    request.reject(flag, fmt::format("it must be {}", form));
  return numbers;
}

glm::dvec3 as_vector(std::span<const double> numbers) {
  return numbers.empty() ? glm::dvec3(0) : glm::dvec3(numbers[0], numbers[1], numbers[2]);
}

glm::dmat4 turn_about(int axis, double degrees) {
  const auto angle = kernels::sincos_degrees(degrees);
  const int u = (axis + 1) % 3;
  const int v = (axis + 2) % 3;
  glm::dmat4 turn(1);
  turn[u][u] = turn[v][v] = angle.cosine;
  turn[u][v] = angle.sine;
  turn[v][u] = -angle.sine;
  return turn;
}

}  // namespace

VolumeSteps::VolumeSteps(ReadRequest& request) : request_(request) {
  if (request.take("expand") == "cell") {
    expansion_.emplace();
  } else if (request.has("expand")) {
    const std::vector<double> box =
        take_numbers(request, "expand", 6, "cell, or the least and the greatest corner of a box");
    if (!glm::all(glm::lessThan(as_vector(box), as_vector(std::span(box).subspan(3)))))
      request.reject("expand", "the second corner must be beyond the first on each axis");
    expansion_ = box;
  }
  if (request.has("supercell")) {
    constexpr std::string_view form = "three whole numbers from 1 to 100, as in 2,2,1";
    const glm::dvec3 repeats = as_vector(take_numbers(request, "supercell", 3, form));
    if (repeats != glm::clamp(glm::round(repeats), 1.0, 100.0))
      request.reject("supercell", fmt::format("it must be {}", form));
    repeats_ = repeats;
  }
  if (const std::optional<std::string> name = request.take("derive")) {
    derivation_ = find_enum<Derivation>(lower_case(*name));
    if (!derivation_) request.reject("derive", "it must be gradient, vorticity, q-criterion or divergence");
  }
  turn_ = as_vector(take_numbers(request, "turn", 3, "three angles in degrees, as in 0,0,90"));
  shift_ = as_vector(take_numbers(request, "move", 3, "three distances, as in 10,0,0"));
}

std::shared_ptr<Volume> VolumeSteps::derive(std::shared_ptr<Volume> volume, const Progress& progress) const {
  for (const char* flag : {"expand", "supercell", "derive"}) {
    if (volume->structure && request_.has(flag))
      request_.reject(flag, "it applies to a grid, and not to an atomic model");
  }
  // The sizes of atoms and bonds are in ångströms.
  if (volume->structure && volume->units != "angstrom")
    throw UsageError(volume->name +
                     " is an atomic model, which needs a scene in ångströms; give the other volumes "
                     "--convert-units angstrom");
  if (expansion_ && !volume->crystal && !volume->is_periodic)
    request_.reject("expand", volume->name + " is no crystal's map");
  if (expansion_ && !expansion_->empty() && repeats_)
    request_.reject("supercell", "it repeats a whole cell, and not the box of --expand");
  if (expansion_ || repeats_) volume = std::make_shared<Volume>(whole_cell(*volume, progress));
  if (expansion_ && !expansion_->empty()) {
    const IndexBox box =
        voxels_covering(*volume, as_vector(*expansion_), as_vector(std::span(*expansion_).subspan(3)));
    volume = std::make_shared<Volume>(box_of_crystal(*volume, box, progress));
  }
  if (repeats_) volume = std::make_shared<Volume>(supercell_of(*volume, *repeats_, progress));
  if (!derivation_) return volume;
  if (needs_vectors(*derivation_) && volume->channel_count() != 3) {
    request_.reject(
        "derive",
        fmt::format(
            "it needs vectors of three components, and {} has none. Choose them with --array, or name "
            "their axis, as in --axes czyx",
            volume->name));
  }
  volume = std::make_shared<Volume>(derived_field(volume, *derivation_));
  if (!volume->is_on_demand()) load_all_frames(*volume, progress);
  return volume;
}

std::shared_ptr<const Volume> VolumeSteps::move(std::shared_ptr<const Volume> volume) const {
  if (turn_ != glm::dvec3(0) && volume->stretch)
    request_.reject("turn", "a grid with uneven distances cannot be turned");
  return request_.has("turn") || request_.has("move") ? moved_volume(std::move(volume), turn_, shift_)
                                                      : volume;
}

bool derives_from_vectors(const ReadOptions& options) {
  const auto name = options.find("derive");
  return name != options.end() &&
         needs_vectors(find_enum<Derivation>(lower_case(name->second)).value_or(Derivation::gradient));
}

std::shared_ptr<const Volume> moved_volume(std::shared_ptr<const Volume> volume, const glm::dvec3& turn,
                                           const glm::dvec3& shift) {
  if (volume->movement.unmoved) volume = volume->movement.unmoved;
  const glm::dvec3 middle = volume->index_to_world * glm::dvec4(glm::dvec3(volume->dims - 1) / 2.0, 1);
  const glm::dmat4 turning = glm::translate(glm::translate(glm::dmat4(1), middle) * turn_about(2, turn.z) *
                                                turn_about(1, turn.y) * turn_about(0, turn.x),
                                            -middle);
  const glm::dmat4 motion =
      glm::translate(glm::dmat4(1), shift) * (turn == glm::dvec3(0) ? glm::dmat4(1) : turning);
  const auto moved = std::make_shared<Volume>(*volume, volume->voxel_source());
  moved->index_to_world = motion * volume->index_to_world + 0.0;
  moved->has_geometry |= motion != glm::dmat4(1);
  for (Atom& atom : moved->atoms) atom.position = motion * glm::dvec4(atom.position, 1);
  for (const auto& [flag, numbers] : {std::pair("turn", turn), std::pair("move", shift)}) {
    moved->read_options.erase(flag);
    if (numbers != glm::dvec3(0))
      moved->read_options[flag] = fmt::format("{},{},{}", numbers.x, numbers.y, numbers.z);
  }
  moved->take_findings_of(*volume);
  carry_pyramid(*volume, *moved, [&](const std::shared_ptr<const Volume>& level) {
    const auto moved_level = std::make_shared<Volume>(*level, level->voxel_source());
    moved_level->index_to_world = motion * level->index_to_world;
    return moved_level;
  });
  moved->movement = {turn, shift, volume};
  return moved;
}

std::shared_ptr<const Volume> expanded_volume(const Volume& volume, const std::string& expansion,
                                              const Progress& progress) {
  try {
    ReadRequest request(volume.name, {{"expand", expansion}});
    const auto expanded =
        VolumeSteps(request).derive(std::make_shared<Volume>(volume, volume.voxel_source()), progress);
    expanded->read_options["expand"] = expansion;
    expanded->overall_statistics(progress);
    return expanded;
  } catch (const BadData& error) {
    throw InputError(volume.source, error.what());
  }
}

}  // namespace isolens
