#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <glm/geometric.hpp>
#include <nlohmann/json.hpp>
#include <ranges>

#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/descriptions.h"
#include "cli/job.h"
#include "scene/fields/field_values.h"
#include "volume/levels/level_profile.h"
#include "volume/positions.h"
#include "volume/structure/structure.h"
#include "volume/type_name.h"

namespace isolens::cli {
namespace {

constexpr auto info_flags = std::to_array<Flag>({
    {"levels", "",
     "Also suggest levels at which the data has boundaries, which takes a pass over the voxels."},
    {"coordinates", "lps|ras", "How the positions of medical data are shown. JSON stays LPS."},
});

/// Adding zero turns -0 into 0.
std::array<double, 4> matrix_row(const Volume& volume, int row) {
  const glm::dmat4& matrix = volume.index_to_world;
  return {matrix[0][row] + 0.0, matrix[1][row] + 0.0, matrix[2][row] + 0.0, matrix[3][row] + 0.0};
}

Json choices_json(const Volume& volume) {
  Json choices = Json::object();
  for (const ReadChoice& choice : volume.read_choices) {
    Json& list = choices[choice.flag] = Json::array();
    for (size_t i = 0; i < choice.alternatives.size(); ++i) {
      const ReadChoice::Alternative& alternative = choice.alternatives[i];
      list.push_back({{"value", alternative.value},
                      {"description", alternative.description},
                      {"chosen", i == choice.chosen}});
    }
  }
  return choices;
}

Json atoms_json(const Volume& volume) {
  Json atoms = Json::array();
  for (const auto& [number, position] : volume.atoms) {
    atoms.push_back({{"atomic_number", number}, {"position", {position.x, position.y, position.z}}});
  }
  return atoms;
}

Json channels_json(const Volume& volume) {
  Json channels = Json::array();
  for (const auto& [name, colour] : volume.channels)
    channels.push_back({{"name", name}, {"colour", colour ? Json(colour_text(*colour)) : Json()}});
  return channels;
}

/// It is null unless the grid is stretched.
Json coordinates_json(const Volume& volume) {
  Json axes;
  for (int axis = 0; axis < 3 && volume.stretch; ++axis) {
    Json& list = axes[std::string(1, "xyz"[axis])];
    for (int voxel = 0; voxel < volume.dims[axis]; ++voxel)
      list.push_back(world_position(volume, glm::dvec3(voxel))[axis]);
  }
  return axes;
}

/// Gives nothing finite for the frames of a store that would take long to read through.
Statistics statistics_of_all_frames(const Volume& volume) {
  constexpr size_t most_bytes_of_store = size_t{4} << 30;
  const bool is_long = volume.follows_view ||
                       (volume.is_store() && volume.bytes_per_frame() * volume.frames > most_bytes_of_store);
  return volume.frames > 1 && is_long ? Statistics() : volume.for_measures().overall_statistics();
}

Json info_json(const Volume& volume) {
  const Statistics overall = statistics_of_all_frames(volume);
  const Statistics first = volume.for_measures().statistics();
  const auto if_any = [&](double value) { return first.finite_count > 0 ? Json(value) : Json(); };
  Json facts{{"name", volume.name},
             {"format", volume.format},
             {"dims", {volume.dims.x, volume.dims.y, volume.dims.z}},
             {"resolutions", sizes_json(volume.stored_resolutions)},
             {"frames", volume.frames},
             {"type", type_name(volume.type)},
             {"min", if_any(first.min)},
             {"max", if_any(first.max)},
             {"mean", if_any(first.mean)},
             {"values_are_estimated", volume.follows_view},
             {"has_geometry", volume.has_geometry},
             {"index_to_world", {matrix_row(volume, 0), matrix_row(volume, 1), matrix_row(volume, 2)}},
             {"coordinates", coordinates_json(volume)},
             {"units", volume.units},
             {"range_of_all_frames", overall.finite_count > 0 ? Json{overall.min, overall.max} : Json()},
             {"frame_names", volume.frame_names},
             {"time_steps", volume.time_steps()},
             {"channels", channels_json(volume)},
             {"periodic", volume.is_periodic},
             {"atoms", atoms_json(volume)},
             {"choices", choices_json(volume)},
             {"warnings", volume.warnings}};
  if (!volume.structure) return facts;
  facts["atom_count"] = volume.atoms.size();
  facts["chains"] = volume.structure->chains.size();
  facts["residues"] = volume.structure->count_residues();
  return facts;
}

std::string values_text(const Volume& volume) {
  const Statistics statistics = volume.statistics();
  std::string text =
      statistics.finite_count == 0
          ? "none is finite"
          : fmt::format("{:.7g} to {:.7g}, mean {:.7g}", statistics.min, statistics.max, statistics.mean);
  if (volume.frames > 1) text += " (frame 0)";
  if (volume.follows_view)
    return "about " + text + ", from a sample; with --resolution 0 all voxels are read";
  const uint64_t others = volume.voxels_per_frame() - statistics.finite_count;
  if (others > 0) text += fmt::format("; {} NaN or infinite", with_commas(others));
  const Statistics overall = statistics_of_all_frames(volume);
  if (volume.frames > 1 && overall.finite_count > 0) {
    text += fmt::format("; {:.7g} to {:.7g} in all frames", overall.min, overall.max);
  }
  return text;
}

std::string stretched_axes_text(const Volume& volume) {
  std::string text;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [least, most] = volume.stretch->step_range(axis);
    const double step = std::abs(volume.index_to_world[axis][axis]);
    text += labelled(axis == 0 ? "Stretched grid" : "",
                     fmt::format("{} from {:.7g} to {:.7g}{}, in steps of {:.4g}{}", "xyz"[axis],
                                 world_position(volume, {0, 0, 0})[axis],
                                 world_position(volume, volume.dims - 1)[axis], units_suffix(volume.units),
                                 least * step, least == most ? "" : fmt::format(" to {:.4g}", most * step)));
  }
  return text;
}

std::string geometry_text(const Volume& volume, Coordinates coordinates) {
  if (!volume.has_geometry)
    return labelled("Geometry", "none in the file; world coordinates are voxel indices");
  if (volume.stretch) return stretched_axes_text(volume);
  const auto spacing = [&](int axis) { return glm::length(glm::dvec3(volume.index_to_world[axis])); };
  std::string text = labelled("Spacing", fmt::format("{:.6g} x {:.6g} x {:.6g}{}", spacing(0), spacing(1),
                                                     spacing(2), units_suffix(volume.units)));
  const bool is_ras = volume.is_lps && coordinates == Coordinates::ras;
  if (volume.is_lps)
    text += labelled("World axes",
                     is_ras ? "right, anterior, superior (RAS)" : "left, posterior, superior (LPS)");
  for (int row = 0; row < 3; ++row) {
    std::string numbers;
    for (const double number : matrix_row(volume, row))
      numbers += fmt::format(" {:>12.6g}", is_ras && row < 2 ? 0 - number : number);
    text += labelled(row == 0 ? "Index to world" : "", numbers.substr(1));
  }
  return text;
}

std::string frames_text(const Volume& volume) {
  const std::vector<std::string>& names = volume.frame_names;
  if (names.empty()) return std::to_string(volume.frames);
  if (names.size() == 1) return fmt::format("1 ({})", names.front());
  return fmt::format("{} ({} {} {})", volume.frames, names.front(), names.size() == 2 ? "and" : "to",
                     names.back());
}

std::string channels_text(const Volume& volume) {
  if (volume.channel_count() == 1) return "";
  std::string names;
  for (const Channel& channel : volume.channels) {
    if (!channel.name.empty()) names.append(names.empty() ? "" : ", ").append(channel.name);
  }
  return labelled("Channels",
                  std::to_string(volume.channel_count()) + (names.empty() ? "" : " (" + names + ")"));
}

/// Lists what else could be read, with a star at what was.
std::string choices_text(const Volume& volume) {
  std::string text;
  for (const ReadChoice& choice : volume.read_choices) {
    for (size_t i = 0; i < choice.alternatives.size(); ++i) {
      const auto& [value, description] = choice.alternatives[i];
      text += labelled(i == 0 ? "--" + choice.flag : "",
                       fmt::format("{} {}: {}", i == choice.chosen ? '*' : ' ',
                                   value.empty() ? "(none)" : value, description));
    }
  }
  return text;
}

std::string model_text(const Volume& volume) {
  constexpr size_t most_listed = 40;
  const Structure& structure = *volume.structure;
  std::vector<std::string> ligands;
  for (size_t residue = 0; residue < structure.residues.size(); ++residue) {
    if (structure.residues[residue].kind == Residue::Kind::ligand)
      ligands.push_back(structure.title_of(residue));
  }
  const auto listed = [&](const std::vector<std::string>& names) {
    return fmt::format("{}{}", fmt::join(names | std::views::take(most_listed), ", "),
                       names.size() > most_listed ? " and more" : "");
  };
  return labelled("Atoms", with_commas(volume.atoms.size())) +
         labelled("Residues", with_commas(structure.count_residues())) +
         labelled("Chains", listed(structure.chains)) +
         (ligands.empty() ? "" : labelled("Ligands", listed(ligands)));
}

std::string info_text(const Volume& volume, Coordinates coordinates) {
  if (volume.structure)
    return labelled("Name", volume.name) + labelled("Format", volume.format) + model_text(volume) +
           choices_text(volume);
  std::string type = type_name(volume.type);
  if (volume.slope != 1 || volume.intercept != 0) {
    type += fmt::format(", with slope {:.7g} and intercept {:.7g}", volume.slope, volume.intercept);
  }
  return labelled("Name", volume.name) + labelled("Format", volume.format) +
         labelled("Voxels", size_text(volume.dims)) +
         (volume.stored_resolutions.size() > 1
              ? labelled("Resolutions", sizes_text(volume.stored_resolutions))
              : "") +
         labelled("Frames", frames_text(volume)) + channels_text(volume) + labelled("Type", type) +
         labelled("Values", values_text(volume.for_measures())) + geometry_text(volume, coordinates) +
         (volume.is_periodic ? labelled("Periodic", "the grid is one whole cell") : "") +
         (volume.atoms.empty() ? "" : labelled("Atoms", with_commas(volume.atoms.size()))) +
         choices_text(volume);
}

struct Levels {
  LevelProfile profile;
  std::vector<SuggestedLevel> suggested;
};

Levels find_levels(const Volume& volume, Progress& progress) {
  const Survey survey = survey_all_frames(volume, progress);
  Levels levels{profile_levels(volume, 0, survey, useful_range(volume, survey), progress)};
  levels.suggested = suggest_levels(volume, survey, levels.profile);
  return levels;
}

std::string_view name_of(Inside inside) { return enum_entry(inside).name; }

void add_levels(Json& object, const Levels& levels) {
  Json& list = object["suggested_levels"] = Json::array();
  for (const auto& [level, inside, name] : levels.suggested)
    list.push_back({{"level", level}, {"inside", name_of(inside)}, {"name", name}});
  object["area_curve"] = {{"levels", levels.profile.levels},
                          {"areas", levels.profile.areas},
                          {"gradients", levels.profile.gradients}};
}

std::string levels_text(const Levels& levels) {
  std::string text;
  for (const auto& [level, inside, name] : levels.suggested) {
    text += fmt::format("{}{}", text.empty() ? "" : ", ", level);
    if (inside != Inside::above || !name.empty())
      text += fmt::format(" ({})", name.empty() ? name_of(inside) : name);
  }
  return labelled("Levels", text);
}

void run_info(const Arguments& arguments) {
  const auto coordinates =
      to_enum<Coordinates>({.name = "coordinates"}, arguments.value("coordinates").value_or("lps"));
  Progress progress;
  const auto volume = load_scene(arguments.inputs.front(), arguments, progress).first_volume();
  std::optional<Levels> levels;
  if (arguments.has("levels"))
    levels = find_levels(volume->follows_view ? volume->for_guesses() : volume->for_measures(), progress);
  if (arguments.json) {
    Json object = info_json(*volume);
    if (levels) add_levels(object, *levels);
    print_json(object);
  } else {
    print_result(info_text(*volume, coordinates) + (levels ? levels_text(*levels) : ""));
  }
}

}  // namespace

const Command info_command{
    .name = "info",
    .operands = "INPUT",
    .summary = "Describe a volume: its size, type, values, place in the world, and what else it holds.",
    .examples =
        "  isolens info brain.nii.gz\n"
        "  isolens info scan.nrrd --levels --json\n",
    .flags = {.json = true},
    .own_flags = info_flags,
    .run = run_info,
};

}  // namespace isolens::cli
