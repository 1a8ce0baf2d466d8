#include "export/measure_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <glm/geometric.hpp>

#include "base/os/files.h"

namespace isolens {
namespace {

using Row = std::array<std::string, 10>;

/// A spreadsheet would run what starts like a formula, unless an apostrophe comes first.
std::string text_cell(std::string_view text) {
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return text.find_first_of(",;\"\t\r\n") == std::string_view::npos ? cell : '"' + cell + '"';
}

std::string number_cell(std::optional<double> value) { return value ? fmt::format("{:.10g}", *value) : ""; }

}  // namespace

std::string measure_table(const Scene& scene, const std::vector<SurfaceSummary>& summaries, char separator) {
  std::vector<Row> rows{
      {"surface", "file", "frame", "inside", "level", "pieces", "area", "volume", "distance", "unit"}};
  for (size_t index = 0; index < scene.surfaces().size(); ++index) {
    const Surface& surface = scene.surfaces()[index];
    if (!surface.visible) continue;
    const Volume& volume = *scene.volume(surface.source);
    const SurfaceSummary& summary = summaries.at(index);
    rows.push_back({fmt::to_string(index + 1), text_cell(volume.name), fmt::to_string(surface.frame),
                    std::string(enum_entry(surface.inside).name), fmt::to_string(surface.level),
                    fmt::to_string(summary.pieces), number_cell(summary.area), number_cell(summary.volume),
                    "", text_cell(volume.units)});
  }
  for (const Ruler& ruler : scene.rulers()) {
    const Volume& volume = *scene.first_volume();
    rows.push_back({"ruler", text_cell(volume.name), "", "", "", "", "", "",
                    number_cell(glm::distance(ruler.from, ruler.to)), text_cell(volume.units)});
  }
  std::string table;
  for (const Row& row : rows) table += fmt::format("{}\n", fmt::join(row, {&separator, 1}));
  return table;
}

void write_measure_csv(const std::filesystem::path& path, const Scene& scene,
                       const std::vector<SurfaceSummary>& summaries) {
  os::OutputFile file(path);
  file.write(measure_table(scene, summaries, ','));
  file.commit();
}

}  // namespace isolens
