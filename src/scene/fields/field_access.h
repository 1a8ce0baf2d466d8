// Makes a FieldAccess from the path to a member. The member's type decides how it is parsed and stored.
#pragma once

#include <fmt/format.h>

#include <type_traits>

#include "base/errors.h"
#include "scene/fields/field_values.h"

namespace isolens {

template <class Type>
Type parse_as(const SceneField& field, std::string_view text) {
  if constexpr (std::is_same_v<Type, bool>) {
    return parse_switch(field, text);
  } else if constexpr (std::is_same_v<Type, int>) {
    return parse_whole_number(field, text);
  } else if constexpr (std::is_same_v<Type, double>) {
    return parse_number(field, text);
  } else if constexpr (std::is_enum_v<Type>) {
    return static_cast<Type>(parse_choice(field, text));
  } else if constexpr (std::is_same_v<Type, Colour>) {
    return parse_colour(field, text, field.arity != FieldArity::one_per_surface);
  } else {
    const auto parts = split_value(field, text, ",", Type::length());
    Type vector{};
    for (int i = 0; i < Type::length(); ++i) vector[i] = parse_as<typename Type::value_type>(field, parts[i]);
    return vector;
  }
}

template <class Type>
FieldValue to_field_value(const SceneField& field, const Type& value) {
  if constexpr (std::is_same_v<Type, bool>) {
    return value;
  } else if constexpr (std::is_arithmetic_v<Type>) {
    return static_cast<double>(value);
  } else if constexpr (std::is_enum_v<Type>) {
    return std::string(choice_name(field, static_cast<size_t>(value)));
  } else if constexpr (std::is_same_v<Type, Colour>) {
    return colour_text(value);
  } else {
    return std::vector<double>(&value[0], &value[0] + Type::length());
  }
}

/// `Path` leads from the scene to the member, as in <&Scene::camera, &Camera::zoom>.
template <auto... Path>
constexpr FieldAccess scene_member{
    [](const SceneField& field, std::span<const std::string> values, Scene& scene) {
      auto& member = (scene.*....*Path);
      member =
          parse_as<std::remove_cvref_t<decltype(member)>>(field, values.empty() ? "true" : values.back());
    },
    [](const SceneField& field, const Scene& scene, size_t /*surface*/) {
      return to_field_value(field, (scene.*....*Path));
    }};

template <auto... Path>
constexpr auto scene_value = scene_member<Path...>.value;

inline void check_one_for_each(const SceneField& field, std::span<const std::string> values,
                               const Scene& scene) {
  if (values.size() != 1 && values.size() != scene.surfaces.size()) {
    throw UsageError(
        fmt::format("--{} was given {} times for {} surface(s): give it once, or once for each --level",
                    field.name, values.size(), scene.surfaces.size()));
  }
}

/// Values pair with surfaces in order, and one value serves all. The volume is null until one is loaded.
template <void (*Set)(const SceneField&, std::string_view, const Volume*, Surface&)>
void set_each_surface(const SceneField& field, std::span<const std::string> values, Scene& scene) {
  if (scene.volumes.empty()) {
    Surface unused;
    for (const std::string& value : values) Set(field, value, nullptr, unused);
    return;
  }
  check_one_for_each(field, values, scene);
  for (size_t i = 0; i < scene.surfaces.size(); ++i) {
    Surface& surface = scene.surfaces[i];
    Set(field, values[values.size() == 1 ? 0 : i], scene.volumes[surface.volume].get(), surface);
  }
}

template <auto... Path>
void set_surface_member(const SceneField& field, std::string_view text, const Volume* /*volume*/,
                        Surface& surface) {
  auto& member = (surface.*....*Path);
  member = parse_as<std::remove_cvref_t<decltype(member)>>(field, text);
}

template <auto... Path>
FieldValue surface_value(const SceneField& field, const Scene& scene, size_t surface) {
  return to_field_value(field, (scene.surfaces[surface].*....*Path));
}

template <auto... Path>
constexpr FieldAccess surface_member{set_each_surface<set_surface_member<Path...>>, surface_value<Path...>};

}  // namespace isolens
