// A scene's measures as a table, for a spreadsheet.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "mesh/measures.h"
#include "scene/scene.h"

namespace isolens {

/// The table has a heading, and a row for each visible surface and each ruler. `summaries` has one for
/// each surface. The separator is a comma for CSV, and a tab for the clipboard.
std::string measure_table(const Scene& scene, const std::vector<SurfaceSummary>& summaries, char separator);

/// Throws OutputError.
void write_measure_csv(const std::filesystem::path& path, const Scene& scene,
                       const std::vector<SurfaceSummary>& summaries);

}  // namespace isolens
