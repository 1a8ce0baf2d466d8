#include "tests/render/random_walk.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "scene/fields/field_values.h"
#include "scene/renderings.h"
#include "scene/sources.h"
#include "scene/views/panels.h"

namespace isolens::testing {
namespace {

bool suits_the_walk(const Scene& scene) {
  // The labels of a scan may turn into thousands of surfaces.
  constexpr size_t most_surfaces = 24;
  // Fractions cannot be labels, which is found only when they are drawn.
  const auto has_whole_numbers = [&](const LabelMap& map) {
    const Volume& volume = *scene.volume(map.source);
    return volume.quantity == Quantity::labels || volume.source.starts_with("head");
  };
  return scene.surfaces().size() <= most_surfaces &&
         std::ranges::all_of(scene.label_maps(), has_whole_numbers);
}

bool has_volume_where(const Scene& scene, bool (*is_wanted)(const Volume&)) {
  return std::ranges::any_of(scene.sources,
                             [&](const SceneSource& source) { return is_wanted(*source.volume); });
}

}  // namespace

std::span<const RandomWalk::Feature> RandomWalk::features() {
  static const auto all = std::to_array<Feature>({
      {"label map", [](RandomWalk& walk) { walk.add_label_map(); },
       [](const Scene& scene) { return !scene.label_maps().empty(); }},
      {"volume rendering",
       [](RandomWalk& walk) {
         walk.scene_.items.add(VolumeRendering{.source = walk.scene_.sources.back().id});
         choose_missing_transfers(walk.scene_);
         walk.change(scene_field("volume-light"));
       },
       [](const Scene& scene) { return !scene.renderings().empty(); }},
      {"channels",
       [](RandomWalk& walk) {
         const std::shared_ptr<const Volume>& dyes = walk.small_.dyes.first_volume();
         const SourceId source = add_source(walk.scene_, dyes);
         for (const VolumeRendering& channel : renderings_like(*dyes, {.source = source}))
           walk.scene_.items.add(channel);
         if (walk.values_.one_in(2)) slice_afresh(walk.scene_, source);
       },
       [](const Scene& scene) {
         return std::ranges::any_of(
             scene.sources, [&](const SceneSource& source) { return shows_channels(scene, source.id); });
       }},
      {"atomic model",
       [](RandomWalk& walk) {
         walk.scene_.model().source = add_source(walk.scene_, walk.small_.protein.first_volume());
         walk.change(scene_field("model-style"));
         if (walk.values_.one_in(2)) walk.change(scene_field("residue"));
       },
       [](const Scene& scene) {
         const SceneSource* const source = atoms_source(scene, scene.model());
         return scene.model().visible && source != nullptr && source->volume->structure != nullptr;
       }},
      {"wire mesh",
       [](RandomWalk& walk) { walk.add_surface_of(walk.small_.orbital).style = SurfaceStyle::wire; },
       [](const Scene& scene) {
         return std::ranges::any_of(scene.surfaces(),
                                    [&](const Surface& surface) { return is_wire(scene, surface); });
       }},
      {"blended steps",
       [](RandomWalk& walk) {
         walk.add_surface_of(walk.small_.drops);
         walk.scene_.step_blend = walk.values_.between(0.1, 0.9);
       },
       [](const Scene& scene) { return scene.step_blend > 0; }},
      {"supercell",
       [](RandomWalk& walk) {
         Model atoms = walk.small_.supercell.model();
         atoms.source = walk.add_surface_of(walk.small_.supercell).source;
         walk.scene_.items.add(atoms);
         walk.scene_.wrap = true;
       },
       [](const Scene& scene) {
         return has_volume_where(scene, [](const Volume& volume) { return volume.repeats != glm::ivec3(1); });
       }},
      {"volume that follows the view",
       [](RandomWalk& walk) { walk.add_surface_of(walk.small_.following_head); },
       has_volume_that_follows_view},
      {"heat map on slices",
       [](RandomWalk& walk) {
         add_volume_as_heat_map(walk.scene_, walk.small_.orbital.first_volume());
         walk.scene_.view().slices.shown = true;
         walk.change(scene_field("slice-planes"));
       },
       [](const Scene& scene) { return !scene.heat_maps().empty() && shows_slices(scene); }},
      {"own colouring",
       [](RandomWalk& walk) {
         walk.apply({{"surface-colour-by", {walk.values_.one_in(2) ? "volume" : "height"}}}, 0);
       },
       [](const Scene& scene) {
         return std::ranges::any_of(
             scene.surfaces(), [](const Surface& surface) { return surface.colouring.by != ColourBy::none; });
       }},
      {"caps",
       [](RandomWalk& walk) {
         walk.scene_.cap = true;
         for (const char* name : {"clip", "clean-cuts", "cap-voxels"}) walk.change(scene_field(name));
       },
       [](const Scene& scene) { return scene.cap; }},
      {"lasso",
       [](RandomWalk& walk) {
         const auto [centre, radius] = bounding_sphere(walk.scene_);
         const double reach = walk.values_.between(0.2, 0.6) * radius;
         walk.scene_.items.add(Lasso{
             .shape = {{centre, centre + glm::dvec3(reach, 0, 0), centre + glm::dvec3(0, reach, reach)}}});
       },
       [](const Scene& scene) { return !scene.lassos().empty(); }},
      {"annotation",
       [](RandomWalk& walk) {
         walk.apply({{"text", {"peak"}}});
         for (const char* name : {"text-point", "legend"}) walk.change(scene_field(name));
       },
       [](const Scene& scene) { return !scene.annotations().empty(); }},
      {"measurement",
       [](RandomWalk& walk) {
         while (walk.scene_.measurements().empty()) walk.change(scene_field("measure"));
       },
       [](const Scene& scene) { return !scene.measurements().empty(); }},
      {"several views", [](RandomWalk& walk) { walk.add_second_view(); },
       [](const Scene& scene) { return scene.views.size() > 1; }},
      {"keyframes",
       [](RandomWalk& walk) {
         while (walk.scene_.keyframes().empty()) walk.change(scene_field("keyframe"));
         walk.change(scene_field("at"));
       },
       [](const Scene& scene) { return !scene.keyframes().empty(); }},
      {"surfaces of several sources", [](RandomWalk& walk) { walk.add_surface_of(walk.small_.gyroid); },
       [](const Scene& scene) {
         return !scene.surfaces().empty() &&
                scene.surfaces().back().source != scene.surfaces().front().source;
       }},
  });
  return all;
}

Scene RandomWalk::step() {
  before_step_ = scene_;
  if (steps_ % episode_steps == 0) {
    start_episode();
  } else {
    for (int changes = 1 + values_.below(3); changes > 0; --changes) change_any_field();
    if (!scene_.keyframes().empty() && values_.one_in(3)) change(scene_field("at"));
  }
  Scene drawn = scene_;
  for (Surface& surface : drawn.surfaces()) {
    // A volume that follows the view has neither wires nor pieces.
    const bool follows_view = drawn.volume(surface.source)->follows_view;
    if (follows_view) surface.style = SurfaceStyle::solid;
    // A surface that hides pieces needs its whole mesh, so most steps draw it with all of them.
    if (follows_view || steps_ % episode_steps < episode_steps * 3 / 4) surface.pieces = {};
  }
  ++steps_;
  return drawn;
}

void RandomWalk::undo() {
  if (!before_step_.sources.empty()) scene_ = before_step_;
  path_ += " (undone)";
}

void RandomWalk::start_episode() {
  const std::array starts{&small_.gyroid, &small_.following_head, &small_.orbital,
                          &small_.head,   &small_.molecule,       &small_.cells,
                          &small_.drops,  &small_.dyes,           &small_.supercell};
  scene_ = *starts[episodes_ % starts.size()];
  scene_.width = 90;
  scene_.height = 61;
  scene_.look = values_.one_in(3) ? first_look : Look();
  path_ = scene_.first_volume()->source;
  for (size_t index = 0; index < features().size(); ++index) {
    if (index != episodes_ % features().size() && !values_.one_in(5)) continue;
    path_ += fmt::format(" ({})", features()[index].name);
    features()[index].add(*this);
  }
  ++episodes_;
}

bool RandomWalk::change(const SceneField& field) {
  // A flag reaches only the first view, and all surfaces alike.
  const size_t count = list_size(scene_, field.list);
  std::optional<size_t> index;
  if ((field.list == View::list || is_per_surface(field)) && count > 1 && values_.one_in(2))
    index = values_.below(count);

  const bool is_repeated = field.name == "level" || (field.is_repeated && field.is_required);
  std::vector<FieldValue> values(is_repeated ? 1 + values_.below(3) : 1);
  std::ranges::generate(values, [&] { return values_.value_for(field, scene_); });
  const Scene before = scene_;
  if (!apply({{std::string(field.name), values}}, index)) return false;
  if (field.access.get == nullptr) return scene_ != before;
  return field_value(field, scene_, index.value_or(0)) != field_value(field, before, index.value_or(0));
}

bool RandomWalk::apply(const SceneSettings& settings, std::optional<size_t> index) {
  Scene next = scene_;
  try {
    index ? apply_settings_at(settings, next, *index) : apply_settings(settings, next);
  } catch (const UsageError&) {
    return false;
  }
  if (!suits_the_walk(next)) return false;
  scene_ = std::move(next);
  for (const auto& [name, values] : settings) {
    for (const FieldValue& value : values)
      path_ +=
          fmt::format(" --{}{} '{}'", name, index ? fmt::format("[{}]", *index) : "", field_text({}, value));
  }
  return true;
}

void RandomWalk::change_any_field() {
  while (true) {
    const SceneField& field = scene_fields()[values_.below(scene_fields().size())];
    // Most changes go to what the scene already has.
    if ((list_size(scene_, field.list) > 0 || values_.one_in(4)) && change(field)) return;
  }
}

Surface& RandomWalk::add_surface_of(const Scene& other) {
  Surface surface = other.surfaces().at(0);
  surface.source = add_source(scene_, other.first_volume());
  return scene_.items.add(std::move(surface));
}

void RandomWalk::add_label_map() {
  const std::array choices{&small_.regions, &small_.regions, &small_.cells, &small_.following_head};
  scene_.items.add(
      LabelMap{.source = add_source(scene_, choices[values_.below(choices.size())]->first_volume())});
  change(scene_field("label-style"));
}

void RandomWalk::add_second_view() {
  if (values_.one_in(2)) change(scene_field("panels"));
  if (scene_.views.size() > 1) return;
  // This one covers a corner of the first, and keeps its camera when that one moves.
  scene_.views.push_back(scene_.view());
  const double corner = values_.between(0.3, 0.8);
  scene_.views.back().place = {corner, 1 - corner, 1, 1};
}

}  // namespace isolens::testing
