// The tables from which the package takes its keywords.
#include "app/backend_flags.h"
#include "io/open/read_flags.h"
#include "python/bindings/bindings.h"
#include "python/bindings/conversions.h"
#include "scene/fields/field_table.h"

namespace isolens::python {
namespace {

nb::list describe_flags(std::span<const Flag> flags) {
  nb::list list;
  for (const Flag& flag : flags)
    list.append(nb::make_tuple(to_python(flag.name), to_python(flag.form), to_python(flag.help)));
  return list;
}

nb::list describe_fields() {
  nb::list list;
  for (const SceneField& field : scene_fields()) {
    if (!field.is_flag) continue;
    list.append(nb::make_tuple(to_python(field.name), to_python(field.form), to_python(field.help),
                               is_per_item(field), field.is_list, field.scope == FieldScope::picture));
  }
  return list;
}

}  // namespace

void bind_keywords(nb::module_& module) {
  module.def("read_flags", [] { return describe_flags(read_flags()); });
  module.def("backend_flags", [] { return describe_flags(app::backend_flags()); });
  module.def("scene_fields", describe_fields);
}

}  // namespace isolens::python
