#include "scene/fields/field_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "base/setting_error.h"
#include "scene/fields/colouring_fields.h"

namespace isolens {
namespace {

std::vector<SceneField> gather_fields() {
  std::vector<SceneField> all;
  const auto add = [&](std::vector<SceneField> fields, std::string_view list, bool is_repeated = false) {
    for (SceneField& field : fields) {
      field.list = list;
      field.is_repeated = is_repeated;
      if (field.access.choices != nullptr) field.form = field.access.choices();
      if (field.key.empty()) field.key = spell_setting(field.name, Spelling::keyword);
      all.push_back(std::move(field));
    }
  };
  add(Surface::fields(), Surface::kind.list);
  add(own_colouring_fields(), Surface::kind.list);
  add(Scene::fields(), {});
  add(shared_colouring_fields(), {});
  add(Figure::fields(), {});
  add(View::fields(), View::list);
  Items().for_each_list([&]<class Kind>(const std::vector<Kind>&) {
    if (Kind::kind.list != Surface::kind.list) add(Kind::fields(), Kind::kind.list, Kind::kind.is_repeated);
  });
  return all;
}

Scene one_of_each_kind() {
  Scene scene;
  scene.items.for_each_list([](auto& list) { list.resize(1); });
  return scene;
}

}  // namespace

std::span<const SceneField> scene_fields() {
  static const std::vector<SceneField> fields = gather_fields();
  return fields;
}

std::span<const SceneField* const> fields_by_stage() {
  static const std::vector<const SceneField*> sorted = [] {
    std::vector<const SceneField*> fields;
    for (const SceneField& field : scene_fields()) fields.push_back(&field);
    std::ranges::stable_sort(fields, {}, &SceneField::stage);
    return fields;
  }();
  return sorted;
}

const SceneField* find_scene_field(std::string_view name) {
  const auto found = std::ranges::find(scene_fields(), name, &SceneField::name);
  return found == scene_fields().end() ? nullptr : &*found;
}

const SceneField& scene_field(std::string_view name) {
  if (const SceneField* const field = find_scene_field(name)) return *field;
  throw std::logic_error(fmt::format("no scene field is named {}", name));
}

size_t list_size(const Scene& scene, std::string_view list) {
  size_t size = list == View::list ? scene.views.size() : 1;
  scene.items.for_each_list([&]<class Kind>(const std::vector<Kind>& items) {
    if (Kind::kind.list == list) size = items.size();
  });
  return size;
}

FieldValue field_value(const SceneField& field, const Scene& scene, size_t index) {
  if (field.access.get == nullptr || index >= list_size(scene, field.list)) return {};
  return field.access.get(scene, index);
}

bool is_changed(const SceneField& field, const Scene& scene, size_t index) {
  static const Scene defaults = one_of_each_kind();
  return index < list_size(scene, field.list) &&
         (field.is_required || field_value(field, scene, index) != field_value(field, defaults));
}

}  // namespace isolens
