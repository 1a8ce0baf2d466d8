// Makes a FieldAccess from the path to a member, whose type decides what the field takes.
#pragma once

#include <fmt/format.h>

#include <glm/common.hpp>
#include <type_traits>

#include "scene/fields/field_values.h"
#include "scene/scene.h"

namespace isolens {

/// Takes the place of a source in the scene's list.
SourceId to_source(const SceneField& field, const FieldValue& value, const Scene& scene);
int to_frame(const SceneField& field, const FieldValue& value, const Scene& scene, SourceId source);
kernels::CropBox to_crop(const SceneField& field, const FieldValue& value, const Scene& scene,
                         SourceId source);
FieldValue crop_value(const kernels::CropBox& crop);

inline constexpr size_t longest_text = 2000;
/// Takes any text of up to that many bytes. Only a value that is none, and not the word, gives an empty one.
std::string to_text(const SceneField& field, const FieldValue& value);

/// Any number of points are one list of numbers, or none.
std::vector<glm::dvec3> to_points(const SceneField& field, const FieldValue& value);
FieldValue points_value(const std::vector<glm::dvec3>& points);

template <class Kind>
concept HasOneSource = std::is_same_v<decltype(Kind::source), SourceId>;

template <class Type>
concept Optional = std::is_same_v<Type, std::optional<typename Type::value_type>>;

template <class Type>
Type from_field_value(const SceneField& field, const FieldValue& value, const Scene& scene) {
  if constexpr (std::is_same_v<Type, bool>) {
    return to_bool(field, value);
  } else if constexpr (std::is_same_v<Type, int>) {
    return to_whole_number(field, value);
  } else if constexpr (std::is_same_v<Type, double>) {
    return to_number(field, value);
  } else if constexpr (std::is_same_v<Type, std::string>) {
    return to_text(field, value);
  } else if constexpr (std::is_same_v<Type, SourceId>) {
    return to_source(field, value, scene);
  } else if constexpr (std::is_enum_v<Type>) {
    return to_enum<Type>(field, value);
  } else if constexpr (std::is_same_v<Type, Colour>) {
    return to_colour(field, value);
  } else if constexpr (std::is_same_v<Type, std::vector<glm::dvec3>>) {
    return to_points(field, value);
  } else if constexpr (Optional<Type>) {
    return is_none(value) ? Type() : from_field_value<typename Type::value_type>(field, value, scene);
  } else {
    const std::vector<FieldValue> parts = split_value(field, value, Type::length());
    Type vector{};
    for (int i = 0; i < Type::length(); ++i)
      vector[i] = from_field_value<typename Type::value_type>(field, parts[i], scene);
    return vector;
  }
}

template <class Type>
FieldValue to_field_value(const Type& value, const Scene& scene) {
  if constexpr (std::is_same_v<Type, bool> || std::is_same_v<Type, std::string>) {
    return value;
  } else if constexpr (std::is_arithmetic_v<Type>) {
    return static_cast<double>(value);

  } else if constexpr (std::is_same_v<Type, SourceId>) {
    return scene.sources.empty() ? 0.0 : static_cast<double>(scene.source_index(value));
  } else if constexpr (std::is_enum_v<Type>) {
    return std::string(enum_entry(value).name);
  } else if constexpr (std::is_same_v<Type, Colour>) {
    return colour_text(value);
  } else if constexpr (std::is_same_v<Type, std::vector<glm::dvec3>>) {
    return points_value(value);
  } else if constexpr (Optional<Type>) {
    return value ? to_field_value(*value, scene) : FieldValue();
  } else {
    return std::vector<double>(&value[0], &value[0] + Type::length());
  }
}

/// The scene itself, or one of its views or items.
template <class Owner>
const Owner& owner_at(const Scene& scene, size_t index) {
  if constexpr (std::is_same_v<Owner, Scene>) {
    return scene;  // NOLINT(bugprone-return-const-ref-from-parameter): every branch returns a part of
                   // `scene`.
  } else if constexpr (std::is_same_v<Owner, View>) {
    return scene.views.at(index);
  } else {
    return scene.items.of<Owner>().at(index);
  }
}

/// The same, but an index just past the end of the list adds one. A new item is made from the first source.
template <class Owner>
Owner& owner_at(Scene& scene, size_t index) {
  if constexpr (std::is_same_v<Owner, Scene>) {
    return scene;
  } else if constexpr (std::is_same_v<Owner, View>) {
    return index == scene.views.size() ? scene.views.emplace_back() : scene.views.at(index);
  } else {
    if (index != scene.items.of<Owner>().size()) return scene.items.of<Owner>().at(index);
    Owner& added = scene.items.add(Owner{});
    if constexpr (HasOneSource<Owner>) {
      if (!scene.sources.empty()) added.source = scene.sources.front().id;
    }
    return added;
  }
}

/// `First` and `Rest` lead from an owner to a member, as in <&View::camera, &Camera::zoom>.
template <auto First, auto... Rest>
struct MemberPath {
  template <class Class, class Member>
  static Class class_of(Member Class::*);
  using Owner = decltype(class_of(First));

  static auto& in(auto& scene, size_t index) { return ((owner_at<Owner>(scene, index).*First).*....*Rest); }
  using Type = std::remove_cvref_t<decltype(((std::declval<Owner&>().*First).*....*Rest))>;

  static void set(const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
    const Type converted = from_field_value<Type>(field, value, scene);
    in(scene, index) = converted;
  }
  static FieldValue get(const Scene& scene, size_t index) { return to_field_value(in(scene, index), scene); }

  static constexpr FieldAccess access() {
    if constexpr (std::is_enum_v<Type> && !std::is_same_v<Type, SourceId>) {
      return {set, get, enum_form<Type>};
    } else if constexpr (requires(Type held) {
                           requires std::is_enum_v<std::remove_cvref_t<decltype(*held)>> &&
                                        !std::is_same_v<Type, std::optional<SourceId>>;
                         }) {
      return {set, get, enum_form<typename Type::value_type>};
    } else {
      return {set, get};
    }
  }
};

/// Access to a member that is simply stored.
template <auto... Path>
constexpr FieldAccess member = MemberPath<Path...>::access();

/// The reading half alone, for a field with a setter of its own.
template <auto... Path>
constexpr auto getter = MemberPath<Path...>::get;

/// Access to an item's `frame` and `crop`, which must suit its source.
template <class Kind>
constexpr FieldAccess frame_of{
    [](const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
      Kind& item = owner_at<Kind>(scene, index);
      item.frame = to_frame(field, value, scene, item.source);
    },
    getter<&Kind::frame>};

template <class Kind>
constexpr FieldAccess crop_of{
    [](const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
      Kind& item = owner_at<Kind>(scene, index);
      item.crop = to_crop(field, value, scene, item.source);
    },
    [](const Scene& scene, size_t index) { return crop_value(owner_at<Kind>(scene, index).crop); }};

template <class Kind>
constexpr FieldAccess name_of_item{
    [](const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
      owner_at<Kind>(scene, index).name = field_text(field, value);
    },
    [](const Scene& scene, size_t index) { return FieldValue(owner_at<Kind>(scene, index).name); }};

}  // namespace isolens
