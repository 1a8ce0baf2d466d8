#include "cli/flag_table.h"

#include <algorithm>

#include "app/backend_flags.h"
#include "app/open.h"
#include "io/open/read_flags.h"
#include "scene/fields/field_values.h"

namespace isolens::cli {
namespace {

using Flags = std::vector<CommandFlag>;
using Text = const std::string&;

constexpr std::string_view general = "OPTIONS";

std::string dashed(std::string_view name) { return "--" + std::string(name); }

void add(Flags& flags, const Flag& flag, decltype(CommandFlag::take) take, std::string_view group = general) {
  flags.push_back({{dashed(flag.name)}, flag.form, flag.help, group, std::move(take)});
}

/// Adds a flag that takes one of an enum's names.
template <class Enum>
void add_choice(Flags& flags, std::string_view name, std::string_view help, void (*take)(Enum, Arguments&)) {
  static const std::string form = enum_form<Enum>();
  add(flags, {name, form, help}, [name, take](Text text, Arguments& arguments) {
    take(to_enum<Enum>({.name = name}, text), arguments);
  });
}

void add_backend_flags(Flags& flags) {
  for (const Flag& flag : app::backend_flags()) {
    add(flags, flag, [&flag](Text text, Arguments& arguments) {
      app::set_backend_flag(arguments.backend, flag.name, text);
    });
  }
}

void add_read_option(Text text, Arguments& arguments) {
  if (arguments.additions.empty())
    throw UsageError("--add-option must follow the --add, --colour-from or --overlay that it is for");
  const size_t equals = text.find('=');
  const std::string name = text.substr(0, equals);
  if (equals == std::string::npos || std::ranges::count(read_flags(), name, &Flag::name) == 0)
    reject_value({.name = "add-option"}, text, "an INPUT flag's name and value, as in array=density");
  arguments.additions.back().options[name] = text.substr(equals + 1);
}

void add_volume_flags(Flags& flags, bool draws) {
  const auto add_volume = [&](const Flag& flag, VolumeRole role) {
    add(
        flags, flag,
        [name = flag.name, role](Text text, Arguments& arguments) {
          if (text.empty()) reject_value({.name = name}, text, "a volume");
          arguments.additions.push_back({.input = text, .role = role});
          // This fits the colour map again once the levels are known.
          if (role == VolumeRole::colours || role == VolumeRole::own_colours)
            arguments.settings["colour-by"].emplace_back("volume");
        },
        "INPUT");
  };
  add_volume({"add", "FILE", "Add another volume to the scene, with its own surfaces. Repeat it for more."},
             VolumeRole::subject);
  add_volume(
      {"model", "FILE", "Add an atomic model, in PDB or mmCIF. A crystal's map is expanded to cover it."},
      VolumeRole::model);
  add_volume({"colour-from", "FILE", "Add another volume, and colour the surfaces by its values."},
             VolumeRole::colours);
  add_volume({"colour-array", "NAME",
              "Colour the surfaces by another array of INPUT, by the magnitude of its vectors, or by a field "
              "that --derive offers."},
             VolumeRole::own_colours);
  if (draws) {
    add_volume({"overlay", "FILE", "Add another volume, and lay it over the slices as a heat map."},
               VolumeRole::heat_map);
  }
  add(
      flags, {"label-names", "FILE", "A table of the labels' names and colours: .txt, .lut, .tsv or .csv."},
      [](Text text, Arguments& arguments) {
        app::add_label_table(text, arguments.settings);
        arguments.own.emplace("label-names", text);
      },
      "INPUT");
  add(flags,
      {"add-option", "NAME=VALUE", "One of the INPUT flags above, for the volume that was added last."},
      add_read_option, "INPUT");
}

void add_scene_flags(Flags& flags, FieldScope scope, std::string_view group) {
  for (const SceneField& field : scene_fields()) {
    if (field.scope != scope || !field.is_flag) continue;
    const std::string name(field.name);
    const bool is_switch = field.is_switch();
    add(
        flags, {name, field.form, field.help},
        [name, is_switch](Text text, Arguments& arguments) {
          arguments.settings[name].push_back(is_switch ? FieldValue(true) : FieldValue(text));
        },
        group);
    if (name == "colour") flags.back().names = {"--color", "--colour"};
    if (!is_switch) continue;
    add(
        flags, {"no-" + name},
        [name](Text, Arguments& arguments) { arguments.settings[name].emplace_back(false); }, group);
  }
}

/// These work out other settings, and only those are stored.
void add_starting_flags(Flags& flags, const Command& command) {
  add(
      flags, {"fit", "", "Frame what is drawn, not the grid. --zoom and --pan then count from that view."},
      [](Text, Arguments& arguments) { arguments.fits_view = true; }, "PICTURE");
  if (command.flags.window || !command.flags.more_volumes) return;
  add(
      flags,
      {"first-picture", "", "Start from what the window first shows: its levels, framing and clean cuts."},
      [](Text, Arguments& arguments) { arguments.defaults = Defaults::window; }, "PICTURE");
}

}  // namespace

std::vector<CommandFlag> flags_of(const Command& command) {
  Flags flags;
  if (!command.output_help.empty()) {
    flags.push_back(
        {{"-o", "--output"}, "FILE", command.output_help, general, [](Text text, Arguments& arguments) {
           arguments.output = text;
         }});
  }
  if (command.flags.json) {
    add(flags, {"json", "", "Print one JSON object on stdout, and nothing else there."},
        [](Text, Arguments& arguments) { arguments.json = true; });
  }
  for (const Flag& flag : command.own_flags) {
    add(flags, flag, [&flag](Text text, Arguments& arguments) { arguments.own.emplace(flag.name, text); });
  }
  if (command.flags.window) {
    add_choice<gui::PresentPath>(
        flags, "present", "How pictures reach the screen: within the GPU, or through host memory.",
        [](gui::PresentPath path, Arguments& arguments) { arguments.present = path; });
  }
  if (command.flags.backend) add_backend_flags(flags);
  for (const Flag& flag : command.flags.input ? read_flags() : std::span<const Flag>()) {
    add(
        flags, flag,
        [&flag](Text text, Arguments& arguments) { arguments.read_options[std::string(flag.name)] = text; },
        "INPUT");
  }
  if (command.flags.input) {
    add(
        flags, {"allow-network", "", "Let a stored scene fetch the URLs that it names."},
        [](Text, Arguments& arguments) { arguments.allows_network = true; }, "INPUT");
  }
  if (command.flags.surface && command.flags.more_volumes) add_volume_flags(flags, command.flags.picture);
  if (command.flags.surface) add_scene_flags(flags, FieldScope::mesh, "SURFACE");
  if (command.flags.picture) {
    add_starting_flags(flags, command);
    add_scene_flags(flags, FieldScope::picture, "PICTURE");
  }
  return flags;
}

}  // namespace isolens::cli
