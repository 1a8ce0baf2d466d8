// A scene's measures as a table, for a spreadsheet.
#pragma once

#include <string>
#include <vector>

#include "io/writers/mesh_finish.h"
#include "mesh/measures.h"
#include "scene/scene.h"

namespace isolens {

/// The table has a heading, and a row for each visible surface, ruler and measurement. `summaries` has one
/// for each surface. The separator is a comma for CSV, and a tab for the clipboard. A surface's row ends with
/// the smoothing, the cuts and the filter that went into its measures.
std::string measure_table(const Scene& scene, const std::vector<SurfaceSummary>& summaries, char separator,
                          const MeshFinish& finish = {});

}  // namespace isolens
