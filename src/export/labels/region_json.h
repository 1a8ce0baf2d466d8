#pragma once

#include <nlohmann/json_fwd.hpp>

#include "export/labels/region_table.h"

namespace isolens {

/// A list with an object for each row. docs/reference/commands.md lists the keys.
nlohmann::ordered_json region_table_json(const Scene& scene, const RegionTable& table);

}  // namespace isolens
