#include "scene/fields/colouring_fields.h"

#include <algorithm>
#include <climits>

#include "scene/colours/fit_colouring.h"
#include "scene/fields/field_access.h"

namespace isolens {
namespace {

/// The owner is the scene or a surface.
template <class Owner>
struct ColouringAccess {
  static constexpr bool is_own = std::is_same_v<Owner, Surface>;

  /// A surface that has never had a colouring of its own may name a source that has gone.
  static SourceId source_of(const Scene& scene, size_t index) {
    const SourceId source = owner_at<Owner>(scene, index).colouring.source;
    return scene.sources.empty() || std::ranges::count(scene.sources, source, &SceneSource::id) > 0
               ? source
               : scene.sources.front().id;
  }

  static void set_by(const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
    Colouring& colouring = owner_at<Owner>(scene, index).colouring;
    colouring.by = to_enum<ColourBy>(field, value);
    colouring.source = source_of(scene, index);
    if (scene.sources.empty()) return;
    if (is_own) {
      fit_own_colouring(scene, index);
    } else {
      fit_colouring(scene);
    }
  }

  static void set_source(const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
    Colouring& colouring = owner_at<Owner>(scene, index).colouring;
    colouring.source = to_source(field, value, scene);
    colouring.frame = 0;
  }

  static FieldValue get_source(const Scene& scene, size_t index) {
    return to_field_value(source_of(scene, index), scene);
  }

  static void set_frame(const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
    Colouring& colouring = owner_at<Owner>(scene, index).colouring;
    colouring.frame = to_frame(field, value, scene, source_of(scene, index));
  }

  template <auto Member>
  static constexpr FieldAccess plain = member<&Owner::colouring, Member>;

  /// What fitting chooses is none while a surface has no colouring of its own. So whatever value it has
  /// otherwise counts as changed, and is stored.
  template <auto Member>
  static constexpr FieldAccess fitted{
      [](const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
        if (!is_own || !is_none(value)) plain<Member>.set(field, value, scene, index);
      },
      [](const Scene& scene, size_t index) {
        return is_own && owner_at<Owner>(scene, index).colouring.by == ColourBy::none
                   ? FieldValue()
                   : plain<Member>.get(scene, index);
      },
      plain<Member>.choices};
};

template <class Owner>
std::vector<SceneField> colouring_fields() {
  using Access = ColouringAccess<Owner>;
  using Stage = FieldStage;
  using enum FieldScope;
  constexpr bool is_own = Access::is_own;
  // Release 0.1 wrote its own keys in every file.
  constexpr FieldStorage released = is_own ? FieldStorage::if_changed : FieldStorage::always;
  const auto name = [](std::string_view with_prefix) {
    return with_prefix.substr(is_own ? 0 : with_prefix.find('-') + 1);
  };
  const auto help = [](std::string_view shared, std::string_view own) { return is_own ? own : shared; };
  // clang-format off
  return {
      {.name = name("surface-colour-by"), .help = help("Colour by a volume's values, by world z, or by the distance from the centre.", "Give the surface a colouring of its own, in place of the scene's."),
       .access = {Access::set_by, getter<&Owner::colouring, &Colouring::by>, enum_form<ColourBy>}, .scope = mesh, .stage = Stage::fitted, .storage = released},
      {.name = name("surface-colour-volume"), .form = "N", .help = help("The volume whose values colour the surfaces, counted from 0.", "That colouring's volume."),
       .min = 0, .max = INT_MAX, .access = {Access::set_source, Access::get_source}, .scope = mesh, .stage = Stage::source, .storage = released},
      {.name = name("surface-colour-frame"), .form = "N", .help = help("Its time point or channel; by default, in step with the surface.", "That colouring's frame."),
       .min = 0, .max = INT_MAX, .access = {Access::set_frame, getter<&Owner::colouring, &Colouring::frame>}, .scope = mesh, .stage = Stage::frame, .storage = released},
      {.name = name("surface-colour-map"), .help = help("The colours from low to high. Balance, coolwarm and rdbu are for signed values.", "That colouring's map."),
       .access = Access::template fitted<&Colouring::map>, .scope = mesh, .stage = Stage::after_fitting, .storage = released},
      {.name = name("surface-colour-range"), .form = "LOW,HIGH", .help = help("The values at the map's ends; by default, about those on the surface.", "That colouring's range."),
       .access = Access::template fitted<&Colouring::range>, .scope = mesh, .stage = Stage::after_fitting, .storage = released},
      {.name = name("surface-colour-log"), .help = help("Spread the colours over the logarithm of the value.", "Whether that colouring is logarithmic."),
       .access = Access::template plain<&Colouring::is_logarithmic>, .scope = mesh, .storage = FieldStorage::if_changed},
      {.name = name("surface-colour-threshold"), .form = "VALUE", .help = help("Below this, a surface keeps its own colour; or none. In a range across zero, the value's size counts.", "That colouring's threshold."),
       .access = Access::template plain<&Colouring::threshold>, .scope = mesh, .storage = FieldStorage::if_changed},
      {.name = name("surface-colour-bar"), .help = help("Show the colour map with its values.", "Whether that colouring has a bar."),
       .access = Access::template plain<&Colouring::bar>, .storage = released},
      {.name = name("surface-colour-title"), .form = "TEXT", .help = help("The colour bar's title.", "That bar's title."),
       .access = Access::template plain<&Colouring::title>, .storage = FieldStorage::if_changed},
      {.name = name("surface-colour-unit"), .form = "TEXT", .help = help("The unit of its values.", "That bar's unit."),
       .access = Access::template plain<&Colouring::unit>, .storage = FieldStorage::if_changed},
      {.name = name("surface-colour-place"), .form = "X,Y", .help = help("The bar's middle, as shares of the picture; or none, for the margin.", "That bar's place."),
       .min = 0, .max = 1, .access = Access::template plain<&Colouring::bar_place>, .storage = FieldStorage::if_changed},
  };
  // clang-format on
}

}  // namespace

std::vector<SceneField> shared_colouring_fields() { return colouring_fields<Scene>(); }

std::vector<SceneField> own_colouring_fields() {
  std::vector<SceneField> fields = colouring_fields<Surface>();
  // A switch cannot be given once for each surface.
  for (SceneField& field : fields) {
    if (field.form.empty() && field.access.choices == nullptr) field.form = "true|false";
  }
  return fields;
}

}  // namespace isolens
