// This is the one list of mesh formats. A new format is a file in meshes/ and a line in write_mesh.cpp.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/progress.h"
#include "mesh/mesh.h"
#include "scene/scene.h"

namespace isolens {

class MeshSink;
struct MeshContent;

/// This is the best that a format can do for a position.
enum class MeshPrecision : uint8_t { floats, floats_and_offset, doubles };

struct MeshFormat {
  /// The extension is in lower case, with its dot.
  std::string_view extension;
  std::string_view name;
  std::string_view description;
  /// The format's readers take this unit for granted. It is empty when the volume's own will do.
  std::string_view assumed_unit;
  bool holds_points = true;
  MeshPrecision precision = MeshPrecision::doubles;
  /// This is set when the format's readers may weld vertices by position.
  bool is_welded = true;
  void (*write)(MeshSink& sink, const MeshContent& content) = nullptr;
};

std::span<const MeshFormat> mesh_formats();
/// Throws UsageError unless the extension names one.
const MeshFormat& mesh_format_for(const std::filesystem::path& path);

enum class AnatomicalSpace : uint8_t { lps, ras };
template <>
inline constexpr auto enum_table<AnatomicalSpace> = std::to_array<EnumEntry<AnatomicalSpace>>(
    {{AnatomicalSpace::lps, "lps", "LPS"}, {AnatomicalSpace::ras, "ras", "RAS"}});

struct MeshOptions {
  /// A building and a molecule can both be printed within these.
  static constexpr double least_scale = 1e-9, most_scale = 1e12;

  /// RAS needs an anatomical volume.
  AnatomicalSpace space = AnatomicalSpace::lps;
  /// Writes the vertices alone.
  bool points = false;
  /// Keeps the volume's own units, even where the format assumes others.
  bool keep_units = false;
  /// Every position is multiplied by this.
  double scale = 1;
};

/// Throws UsageError unless the extension names a format that suits the options.
void check_mesh_options(const std::filesystem::path& path, const MeshOptions& options);

/// `meshes` are the scene's surfaces, with their edge ids unless `finish_mesh` took them. Hidden ones are
/// left out. Returns what the user should be warned of. Throws UsageError, OutputError or Cancelled, and then
/// an earlier file of that name is still whole.
std::vector<std::string> write_mesh(const std::filesystem::path& path, const Scene& scene,
                                    std::vector<Mesh> meshes, const MeshOptions& options, Progress& progress);

}  // namespace isolens
