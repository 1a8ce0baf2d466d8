#pragma once

#include <memory>
#include <vector>

#include "io/scene/stored_scene.h"

namespace isolens {

/// `volumes` stand for the stored ones, in order. A value that does not suit them throws InputError if it
/// stands in a list, and SettingError if it stands at the top, where it is as good as a flag.
Scene build_scene(const StoredScene& stored, std::vector<std::shared_ptr<const Volume>> volumes);

}  // namespace isolens
